// Larger files, which Arrow's JavaScript writer makes on the spot.
import { Int32, Table, tableToIPC, Utf8, vectorFromArray } from 'apache-arrow';
import { describe, expect, test } from 'vitest';
import { observe, prepare, values } from '../../../testing/engine';
import { range } from '../../../testing/fixtures';
import { serve } from '../../../testing/servers/server';

const ROWS = 120_000;
const noteOf = (id: number) => `note ${id} `.padEnd(100, '.');

function written(form: 'file' | 'stream', batchRows: number): Uint8Array {
  const batches = range(0, ROWS / batchRows).flatMap((batch) => {
    const ids = range(batch * batchRows, (batch + 1) * batchRows);
    const columns = { id: vectorFromArray(ids, new Int32()), note: vectorFromArray(ids.map(noteOf), new Utf8()) };
    return new Table(columns).batches;
  });
  return tableToIPC(new Table(batches), form);
}

describe.each([
  ['file', ROWS],
  ['file', 10_000],
  ['stream', 10_000],
] as const)('a %s in batches of %i rows', (form, batchRows) => {
  const file = written(form, batchRows);

  test.each([
    ['SELECT count(*) FROM t', ROWS, 0.02],
    ['SELECT sum(id) FROM t', (ROWS * (ROWS - 1)) / 2, 0.06],
    ['SELECT note FROM t LIMIT 1 OFFSET 77777', noteOf(77_777), 0.02],
    ['SELECT note FROM t WHERE id = 99999', noteOf(99_999), 0.06],
  ])('%s fetches only what it needs', async (sql, answer, share) => {
    const server = await serve(file);
    expect(await values(server.url, sql)).toEqual([answer]);
    expect(server.bodyBytes).toBeLessThan(share * file.length);
  });

  test('comes whole and in order from several workers, in bounded batches', async () => {
    const { rows, counters } = await observe(file, 'SELECT * FROM t', { workers: 3 });
    expect(rows.length).toBe(ROWS);
    expect(rows.findIndex((row, id) => row !== `{"id":${id},"note":"${noteOf(id)}"}`)).toBe(-1);
    expect(counters.Batches).toBeGreaterThan(2);
  });
});

test('small batches make units of a few megabytes', async () => {
  const { info } = (await prepare(written('stream', 100))).table;
  expect(info.kind === 'file' && [info.rowCount, info.units.length]).toEqual([ROWS, 4]);
});
