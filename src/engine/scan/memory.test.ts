import { describe, expect, test } from 'vitest';
import { failureOf, linesOf, observe, prepare, query, values } from '../../testing/engine';
import { fixture, padded, range } from '../../testing/fixtures';
import {
  buildParquet,
  byteArrays,
  CONVERTED,
  ENCODING,
  intPage,
  leaf,
  oneColumn,
  run,
  TYPE,
} from '../../testing/writers/parquet-builder';
import { Scratch } from '../base/scratch';
import { batchBytes } from '../data/vector';
import { BrowsedResult } from './browse';
import { streamResult } from './stream';

const events = padded(fixture('events.parquet'));
const repeated = (count: number, id: number) => ({
  count,
  encoding: ENCODING.RLE_DICTIONARY,
  body: Uint8Array.of(8, ...run(count, id)),
});

describe('batches', () => {
  async function batchesOf(file: Uint8Array) {
    const batches = [];
    for await (const batch of streamResult(await prepare(file)))
      batches.push({ rows: batch.length, bytes: batchBytes(batch) });
    return batches;
  }

  test('start with a small probe, and then grow', async () => {
    const pages = [{ ...intPage(7), isDictionary: true }, repeated(200_000, 0)];
    const [probe, next] = await batchesOf(oneColumn(leaf('required', 'c'), { pages }));
    expect([probe.rows, next.rows]).toEqual([1024, 131_072]);
  });

  test('stay small where the footer hides how large the rows are', async () => {
    const dictionary = { count: 1, body: byteArrays('x'.repeat(5000)), isDictionary: true };
    const plain = { count: 1, body: byteArrays('y') };
    const pages = [dictionary, ...range(0, 30).flatMap(() => [repeated(500, 0), plain])];
    const batches = await batchesOf(
      oneColumn(leaf('required', 'c', TYPE.BYTE_ARRAY, { 6: CONVERTED.UTF8 }), { pages }),
    );
    expect(Math.max(...batches.map(({ bytes }) => bytes))).toBeLessThan(10_000_000);
  });
});

test('a selective term is tested first, once that has been measured', async () => {
  const file = padded(fixture('events.parquet'));
  const sql = "SELECT id FROM t WHERE box.note LIKE '%_' AND token % 500 = 0";
  // So that the row groups are read one after another.
  const [on, off] = [
    await observe(file, `${sql} LIMIT 99`),
    await observe(file, `${sql} LIMIT 99`, { disabled: ['reorder'] }),
  ];
  expect(on.rows).toEqual(off.rows);
  expect(on.counters.FilterReorders).toBe(3);
  const tested = ({ counters }: typeof on) => (counters.PlainFilterRows ?? 0) + (counters.DictionaryFilterRows ?? 0);
  expect(tested(on)).toBeLessThan(0.7 * tested(off));
});

test('a scratch buffer is reused, and let go some uses after an outlier', () => {
  const scratch = new Scratch();
  expect(scratch.int32(100).buffer).toBe(scratch.float64(10).buffer);
  scratch.int32(10_000_000);
  expect(range(0, 5).map(() => scratch.int32(100).buffer.byteLength)).toEqual([4e7, 4e7, 4e7, 400, 400]);
});

describe('past the memory limit', () => {
  const memoryLimit = 20_000;

  test.each([
    ['SELECT * FROM t ORDER BY token', 'ORDER BY'],
    ['SELECT token, count(*) FROM t GROUP BY token', 'GROUP BY'],
    ['SELECT DISTINCT box.note, id FROM t', 'DISTINCT'],
    ['SELECT count(DISTINCT token) FROM t', 'DISTINCT'],
  ])('%s stops, and says why', async (sql, clause) => {
    const { kind, cause } = await failureOf(query(events, sql, { memoryLimit, workers: 2 }));
    expect(kind).toBe('limit');
    expect(cause).toMatch(new RegExp(`${clause}.* memory limit of 0.02 MB`));
  });

  test('what needs little memory still runs', async () => {
    expect(await values(events, 'SELECT token FROM t ORDER BY token LIMIT 2', { memoryLimit })).toEqual([0, 1]);
    expect(await values(events, 'SELECT count(DISTINCT city) FROM t', { memoryLimit })).toEqual([6]);
  });
});

test('scrolling to row 400 million reads only the page that is there', async () => {
  const PAGE_ROWS = 1_000_000;
  const pages = [
    { ...intPage(...range(0, 256)), isDictionary: true },
    ...range(0, 500).map((n) => repeated(PAGE_ROWS, n % 256)),
  ];
  const file = buildParquet({
    fields: [leaf('required', 'c')],
    rows: 500 * PAGE_ROWS,
    chunks: [{ pages, offsetIndex: (all) => all }],
  });
  const scan = await prepare(padded(file), 'SELECT c FROM t', { workers: 2 });
  const result = new BrowsedResult(scan);
  await result.find();
  expect(result.rows.count).toBe(500 * PAGE_ROWS);
  const window = await result.rows.window(400_000_000, 400_000_002, [0]);
  expect(linesOf(scan.fields, window)).toEqual(['{"c":144}', '{"c":144}']);
  expect(scan.run.record.counters.snapshot().PagesDecoded).toBe(1);
});
