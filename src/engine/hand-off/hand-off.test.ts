import { describe, expect, it } from 'vitest';
import { parquetOf } from '../../testing/advice';
import { prepare } from '../../testing/engine';
import { fixture, fixturePath } from '../../testing/fixtures';
import { serve } from '../../testing/servers/server';
import { bytesOf } from '../../testing/text';
import { asDropped, warehouseAt } from '../../testing/warehouse';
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
    ["ts <= '9999-12-31 23:59:59.999999'", `"ts" <= CAST('9999-12-31 23:59:59.999999' AS TIMESTAMP(6))`],
    ["day > '9999-12-31'", `"day" > DATE '9999-12-31'`],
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

  it('names a Paimon tag, since its snapshot may have expired', async () => {
    const table = warehouseAt(fixturePath('paimon')).dropped('tags_branches');
    const { sql } = await form('spark', table, 'SELECT * FROM t', { version: { tag: 'fork' } });
    expect([sql.includes("'scan.tag-name' 'fork'"), sql.includes('snapshot-id')]).toEqual([true, false]);
  });

  it('keeps DuckDB from skipping NaN, and constant keys from making a group of no rows', async () => {
    const { sql } = await form('duckdb', MIXED, "SELECT count(*) FROM t WHERE f64 > 1 GROUP BY 'a'");
    expect(sql).toMatch(/can_have_nan = true.*HAVING count\(\*\) > 0/s);
  });

  it('is refused where it would mean something else', async () => {
    const twins = blob(parquetOf({ a: { data: [1] }, A: { data: [2] } }), 'twins.parquet');
    expect((await form('duckdb', twins, 'SELECT "A" FROM t')).refusal.cause).toContain('only in case');
    expect((await form('spark', MIXED, 'SELECT TRY_CAST(i32 AS UTINYINT) FROM t')).refusal.cause).toContain('unsigned');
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

describe('a set of files that is handed off', () => {
  const folder = (...paths) => asDropped(new Map(paths.map((path) => [path, bytesOf('id,v\n1,x\n')])));
  const sqlOf = async (engine, location) => (await form(engine, location, 'SELECT * FROM t')).sql;

  it('has its inner folders, and no hidden or stray file', async () => {
    const nested = folder('a.csv', 'deep/b.csv', '_temporary/c.csv', 'notes.txt');
    expect(await sqlOf('spark', nested)).toContain("'pathGlobFilter' '*.csv', 'recursiveFileLookup' 'true'");
    expect(await sqlOf('duckdb', nested)).toMatch(/glob\('table\/\*\*\/\*\.csv'\)\s+WHERE NOT regexp_matches/);
  });

  it('keeps the types of its partition keys', async () => {
    const keyed = folder('zip=007/n=1/a.csv', 'zip=010/n=2/a.csv');
    expect(await sqlOf('duckdb', keyed)).toContain("hive_types = {'zip': 'VARCHAR', 'n': 'BIGINT'}");
    expect(await sqlOf('spark', keyed)).toMatch(/TypeInference.enabled = false.*CAST\(`n` AS BIGINT\)/s);
  });

  it('has no name that would be taken for a pattern', async () => {
    const file = blob(fixture('mixed.indexed.parquet'), 'a[1].parquet');
    expect(await sqlOf('duckdb', file)).toContain("'a[[]1].parquet'");
    expect(await sqlOf('spark', file)).toContain(String.raw`'a\\[1\\].parquet'`);
  });

  it.each([
    ['every partition key', folder('a.csv', 'n=1/a.csv'), {}],
    ['beyond ASCII', folder('city=S%C3%A3o/a.csv'), {}],
    ['by name', folder('a.csv', 'b.csv'), { matching: 'position' }],
  ])('is refused where Spark would find other rows: %s', async (cause, location, options) => {
    expect((await form('spark', location, 'SELECT * FROM t', options)).refusal.cause).toContain(cause);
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
  expect(await most('SELECT * FROM t LIMIT 1000000000')).toBe(all);
  expect([await most('SELECT * FROM t LIMIT 5'), await most('SELECT * FROM t', { isBrowsed: true })]).toEqual([0, 0]);
});
