import { expect, test } from 'vitest';
import { TestPage } from '../../../testing/coordinator';
import { failureOf, locationOf, newRun, observe, values } from '../../../testing/engine';
import { range } from '../../../testing/fixtures';
import { serve } from '../../../testing/servers/server';
import { avroFile, blockOf, encode, recordOf } from '../../../testing/writers/avro';

const SCHEMA = recordOf('row', { text: 'string', id: 'int' });
const MARKER = '0123456789abcdef';
const ROWS = 500;

/** 50 MB, in three strides. */
function fileOf(blockRows: readonly number[], text = '.'.repeat(100_000)): Uint8Array {
  let id = 0;
  const block = (count: number) => blockOf(count, encode(range(0, count).flatMap(() => [text, id++])));
  return avroFile(SCHEMA, blockRows.map(block));
}

const even = fileOf(range(0, ROWS).map(() => 1));

test.each([
  ['small blocks', even],
  ['a block that spans a whole stride', fileOf([100, 0, 300, 99, 1])],
])('a large file of %s gives each row once, in order', async (_, file) => {
  const { rows, counters } = await observe(file, 'SELECT id FROM t', { workers: 2 });
  expect(rows).toEqual(range(0, ROWS).map((id) => `{"id":${id}}`));
  expect(counters.SplitsPlanned).toBe(3);
  expect(await values(file, 'SELECT count(*) FROM t')).toEqual([ROWS]);
  expect(await values(file, 'SELECT id FROM t LIMIT 2 OFFSET 399')).toEqual([399, 400]);
  expect(await values(file, 'SELECT text IS NULL, id FROM t ORDER BY id DESC LIMIT 1')).toEqual([false]);
});

test('no block is lost or read twice, wherever its marker lies about the edge of a stride', async () => {
  const header = avroFile(SCHEMA, []).length;
  const blockWith = (id: number, bytes: number) => blockOf(1, encode(['.'.repeat(bytes), id]));
  const half = 12_600_000;
  for (const shift of [-17, -16, -15, -1, 0, 1, 15, 16, 17]) {
    const [first, last] = [blockWith(1, half + shift), blockWith(2, half - shift)];
    const file = avroFile(SCHEMA, [first, last]);
    expect(header + first.length - (header + file.length) / 2).toBe(shift);
    expect(await values(file, 'SELECT id FROM t')).toEqual([1, 2]);
  }
});

test('the first rows cost little', async () => {
  const server = await serve(even);
  expect(await values(server.url, 'SELECT id FROM t LIMIT 2')).toEqual([0, 1]);
  expect(server.bodyBytes).toBeLessThan(1_000_000);
});

test('a walk on opening pauses at the byte cap, and goes on once that is raised', async () => {
  const [server, run] = [await serve(even), newRun({ byteCap: 5_000_000 })];
  const opening = run.open(locationOf(server.url), {}, undefined, 'SELECT _row_position FROM t');
  await expect.poll(() => run.sync().then(() => run.isPaused), { timeout: 30_000 }).toBe(true);
  expect(server.bodyBytes).toBeLessThanOrEqual(5_000_000);
  await run.setByteCap(Infinity);
  expect((await opening).info).toMatchObject({ rowCount: ROWS });
});

test('a query that wants positions opens the file again, and counts', async () => {
  const page = await new TestPage().run(even, 'SELECT id FROM t', { sourceKey: 'same' });
  await page.run(even, 'SELECT id FROM t WHERE _row_position = id', { sourceKey: 'same' });
  expect(page.status).toMatchObject({ state: 'done', rowCount: ROWS });
});

test('values that hold the marker are never taken for the start of a block', async () => {
  const file = fileOf([ROWS], MARKER.padEnd(100_000, '\0'));
  expect(await failureOf(values(file, 'SELECT count(*) FROM t'))).toMatchObject({ text: { isUnsplit: true } });
  expect(await values(file, 'SELECT count(*) FROM t', { text: { isUnsplit: true } })).toEqual([ROWS]);
});

test('a file that is cut short, or has lost a marker, fails', async () => {
  expect((await failureOf(values(even.subarray(0, -40), 'SELECT count(*) FROM t'))).cause).toContain('cut short');
  const spoilt = even.slice();
  spoilt[Buffer.from(spoilt.buffer).indexOf(MARKER, Math.round(even.length / 3))] = 0;
  expect((await failureOf(values(spoilt, 'SELECT count(*) FROM t'))).cause).toContain('no sync marker');
});
