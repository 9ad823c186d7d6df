import { describe, expect, test } from 'vitest';
import { avroFile, blockOf, encode, recordOf } from '../../../testing/writers/avro';
import { failureOf, newRuntime, observe, query, values } from '../../../testing/engine';
import { range } from '../../../testing/fixtures';
import { serve } from '../../../testing/servers/server';
import { tinyTableOf } from '../../../testing/writers/tiny-iceberg';
import { asDropped } from '../../../testing/warehouse';

const SCHEMA = recordOf('row', { text: 'string', id: 'int' });
const ROWS = 12_000;
const textOf = (id: number) => String(id).padEnd(1000, '.');

function fileOf(blockRows: number): Uint8Array {
  const block = (first: number) =>
    blockOf(blockRows, encode(range(first, first + blockRows).flatMap((id) => [textOf(id), id])));
  // Writers leave empty blocks where they flush twice.
  return avroFile(SCHEMA, [...range(0, ROWS / blockRows).map((i) => block(i * blockRows)), blockOf(0, encode([]))]);
}

/** 12 MB each. */
const [smallBlocks, largeBlocks] = [fileOf(10), fileOf(3000)];
const bytesOf = ({ requests }: Awaited<ReturnType<typeof observe>>) =>
  requests.reduce((sum, { bytes }) => sum + bytes, 0);

describe.each([
  ['small', smallBlocks],
  ['large', largeBlocks],
])('a file of %s blocks', (_, file) => {
  const sources = {
    alone: file,
    'in a folder': asDropped(new Map([['a.avro', file]])),
    'in a table': asDropped(tinyTableOf(file, ROWS)),
  };

  test.each(Object.entries(sources))('gives the right rows %s', async (_name, source) => {
    for (const options of [{ workers: 2 }, { disabled: ['all'] }]) {
      const ids = (sql: string) => values(source, sql, options);
      expect(await ids('SELECT sum(id) FROM t')).toEqual([(ROWS * (ROWS - 1)) / 2]);
      expect(await ids('SELECT id FROM t WHERE id % 2999 = 1 AND id = _row_position')).toEqual([
        1, 3000, 5999, 8998, 11_997,
      ]);
      expect(await ids('SELECT id FROM t LIMIT 3 OFFSET 8999')).toEqual([8999, 9000, 9001]);
      expect(await ids('SELECT id FROM t WHERE id > 5000 LIMIT 2')).toEqual([5001, 5002]);
    }
  });

  test('reads the other columns of the rows that pass, across batches', async () => {
    const { rows, counters } = await observe(file, 'SELECT text FROM t WHERE id % 1000 = 24');
    expect(rows).toEqual(range(0, 12).map((i) => JSON.stringify({ text: textOf(1000 * i + 24) })));
    expect(counters.LazyReadFilteredRows).toBe(ROWS - 12);
  });
});

test('a large file is shared among the workers, and only the blocks of the chosen rows are decoded', async () => {
  const { rows, counters } = await observe(smallBlocks, 'SELECT id FROM t WHERE _row_position IN (5, 7777, 11999)');
  expect(rows).toEqual(['{"id":5}', '{"id":7777}', '{"id":11999}']);
  expect(counters).toMatchObject({ SplitsPlanned: 3, PagesDecoded: 3 });
});

test('counting 1,200 small blocks takes a few requests', async () => {
  const server = await serve(smallBlocks);
  expect(await values(server.url, 'SELECT count(*) FROM t')).toEqual([ROWS]);
  expect(server.requests).toBeLessThan(16);
});

test('counting large blocks steps over them', async () => {
  const server = await serve(largeBlocks);
  expect(await values(server.url, 'SELECT count(*) FROM t')).toEqual([ROWS]);
  expect(server.bodyBytes).toBeLessThan(200_000);
});

test('a repeated filter reads only where it found rows', async () => {
  const [{ url }, runtime] = [await serve(smallBlocks), newRuntime()];
  const run = () => observe(url, 'SELECT id FROM t WHERE id = 7777', { runtime });
  expect((await run()).counters.PagesDecoded).toBe(ROWS / 10);
  const again = await run();
  expect(again.rows).toEqual(['{"id":7777}']);
  expect(again.counters.PagesDecoded).toBeLessThan(ROWS / 20);
});

test('a file in a partition that is ruled out gives only its header', async () => {
  const files = new Map([
    ['p=1/a.avro', smallBlocks],
    ['p=2/a.avro', avroFile(SCHEMA, [blockOf(1, encode(['a', 7]))])],
  ]);
  const seen = await observe(asDropped(files), 'SELECT * FROM t WHERE p = 2');
  expect(seen.rows).toEqual(['{"text":"a","id":7,"p":2}']);
  expect(bytesOf(seen)).toBeLessThan(100_000);
});

describe("a table's file", () => {
  test('is read once by a full scan, and hardly at all under a LIMIT', async () => {
    const table = asDropped(tinyTableOf(smallBlocks, ROWS));
    expect(bytesOf(await observe(table, 'SELECT sum(id) FROM t'))).toBeLessThan(1.02 * smallBlocks.length);
    expect(bytesOf(await observe(table, 'SELECT id FROM t LIMIT 100'))).toBeLessThan(400_000);
  });

  test.each([ROWS - 10, ROWS - 1, ROWS + 1])('must hold the %i rows that the table records', async (recorded) => {
    const failure = await failureOf(query(asDropped(tinyTableOf(smallBlocks, recorded)), 'SELECT sum(id) FROM t'));
    expect(failure).toMatchObject({ kind: 'corrupt', cause: expect.stringContaining(`the table records ${recorded}`) });
  });
});
