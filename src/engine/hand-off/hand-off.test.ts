import { describe, expect, it } from 'vitest';
import { prepare } from '../../testing/engine';
import { fixture, fixturePath } from '../../testing/fixtures';
import { serve } from '../../testing/servers/server';
import { bytesOf } from '../../testing/text';
import { warehouseAt } from '../../testing/warehouse';
import { mostBytes } from '../scan/cost';
import { handOff } from '.';

async function form(engine, location, sql, options = {}) {
  const scan = await prepare(location, sql, options);
  return handOff(engine, scan, { location, version: options.version ?? {}, table: scan.table });
}

const blob = (bytes, name) => ({ kind: 'blob', blob: new Blob([bytes]), name });
const MIXED = blob(fixture('mixed.indexed.parquet'), "it's.parquet");
const whereOf = async (engine, condition, options) =>
  /WHERE (.*);/s.exec((await form(engine, MIXED, `SELECT id FROM t WHERE ${condition}`, options)).sql)[1];

// fixtures/hand-off runs Spark's and DuckDB's forms. These hold the spellings that each engine's manual asks for.
describe('a query that is handed off', () => {
  it.each([
    ['spark', "`s` = 'it\\'s \\\\ \\n'"],
    ['doris', "`s` = 'it\\'s \\\\ \\n'"],
    ['duckdb', `"s" = 'it''s \\ \n'`],
    ['trino', `"s" = 'it''s \\ \n'`],
  ])('keeps text as text in %s', async (engine, where) => {
    expect(await whereOf(engine, "s = 'it''s \\ \n'")).toBe(where);
  });

  it('quotes names and paths', async () => {
    const file = blob(bytesOf('"a`""b",n\nx,1\n'), "it's.csv");
    const [spark, duckdb] = await Promise.all(
      ['spark', 'duckdb'].map((engine) => form(engine, file, 'SELECT "a`""b" FROM t')),
    );
    expect(spark.sql).toContain('SELECT `a``"b`');
    expect(duckdb.sql).toMatch(/SELECT "a`""b"\nFROM read_csv\('it''s.csv'/);
    expect(duckdb.notes).toEqual([expect.stringContaining('complete its path')]);
  });

  it.each([
    ['i32 < 99.5', '"i32" < 100'],
    ['i32 NOT IN (1, 5)', '"i32" NOT IN (1, 5)'],
    ['id IN $keys', '"id" IN (3, 7)'],
    ["s LIKE 'a!_%' ESCAPE '!'", `"s" LIKE 'a\\_%' ESCAPE '\\'`],
    ['f64 > 1', '("f64" > 1e0 OR is_nan("f64"))'],
    ['-i8 - -i8 = 0', '(CAST((- CAST("i8" AS BIGINT)) AS DECIMAL(20, 0)) - (- CAST("i8" AS BIGINT))) = 0'],
  ])('means what %s does', async (condition, where) => {
    expect(await whereOf('trino', condition, { keys: ['7', '3'] })).toBe(where);
  });

  it('is pinned to the snapshot that was read, and says whether it has been run', async () => {
    const table = warehouseAt(fixturePath('iceberg')).dropped('references');
    const snapshot = '9108425699922427305';
    const forms = await Promise.all(
      ['spark', 'duckdb', 'trino', 'doris'].map((engine) =>
        form(engine, table, 'SELECT id FROM t', { version: { snapshot } }),
      ),
    );
    expect(forms.map(({ sql, isTested }) => [sql.includes(snapshot), isTested])).toEqual([
      [true, true],
      [true, false],
      [true, false],
      [true, false],
    ]);
    expect((await form('spark', table, 'SELECT * FROM t$files')).refusal.cause).toContain('system tables');
    expect((await form('spark', table, 'SELECT _pos FROM t')).refusal.cause).toContain('_pos');
  });

  it('holds no signature', async () => {
    const { url } = await serve(fixture('mixed.indexed.parquet'));
    const { sql } = await form(
      'duckdb',
      { kind: 'url', url: `${url.replace(/\?.*/, '')}?X-Amz-Signature=secret` },
      'SELECT id FROM t',
    );
    expect([sql.includes('127.0.0.1'), sql.includes('secret')]).toEqual([true, false]);
  });
});

it('the most that a scan may read falls with its columns and its pruning', async () => {
  const most = async (sql, options) => {
    const scan = await prepare(fixture('events.parquet'), sql);
    scan.candidates();
    return mostBytes(scan, options);
  };
  const all = await most('SELECT * FROM t');
  expect(all / fixture('events.parquet').length).toBeGreaterThan(0.5);
  expect(await most('SELECT id FROM t')).toBeLessThan(all);
  expect(await most('SELECT * FROM t WHERE id = 1')).toBeLessThan(all / 2);
  expect([await most('SELECT * FROM t LIMIT 5'), await most('SELECT * FROM t', { isBrowsed: true })]).toEqual([0, 0]);
});
