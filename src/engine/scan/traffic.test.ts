// Ceilings on bytes and requests, for each kind of query in the benchmark. hyparquet says where the pages lie.
import { isDeepStrictEqual } from 'node:util';
import { parquetMetadata, readOffsetIndex } from 'hyparquet';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { linesOf, newRuntime, observe, prepare, query } from '../../testing/engine';
import { allEvents, type Event, eventLog, GROUP_EVENTS } from '../../testing/writers/event-log';
import { range } from '../../testing/fixtures';
import { serve } from '../../testing/servers/server';
import { sumOf } from '../base/collections';
import { streamResult } from './stream';

const events = allEvents();
const log = eventLog(events);
const footer = parquetMetadata(log.buffer as ArrayBuffer);
const COLUMNS = Object.keys(events[0]);

/** The pages of some columns that hold any of the rows, with their dictionaries. */
function pageBytes(columns: string[], rows: Event[]): number {
  const chunks = footer.row_groups.flatMap((group, i) =>
    group.columns.filter((_, j) => columns.includes(COLUMNS[j])).map((chunk) => ({ chunk, first: i * GROUP_EVENTS })),
  );
  const ids = new Set(rows.map(({ id }) => id));
  return sumOf(chunks, ({ chunk: { offset_index_offset: at, meta_data: metadata }, first }) => {
    const holdsAny = (start: number, end: number) => range(first + start, first + end).some((id) => ids.has(id));
    const all = Number(metadata!.total_compressed_size);
    if (!holdsAny(0, GROUP_EVENTS)) return 0;
    if (at === undefined) return all;
    const pages = readOffsetIndex({ view: new DataView(log.buffer), offset: Number(at) }).page_locations;
    const starts = [...pages.map((page) => Number(page.first_row_index)), GROUP_EVENTS];
    const unneeded = pages.filter((_, i) => !holdsAny(starts[i], starts[i + 1]));
    return all - sumOf(unneeded, (page) => page.compressed_page_size);
  });
}

const lines = (rows: Event[], columns = COLUMNS) =>
  rows.map((row) => Object.fromEntries(Object.entries(row).filter(([name]) => columns.includes(name))));

const parsed = (rows: string[]) => rows.map((row): unknown => JSON.parse(row));

/** Long enough that what is fetched ahead is at its cap, however busy the machine is. */
const slowly = () => new Promise<void>((wake) => setTimeout(wake, 70));

const thirdGroup = events.slice(2 * GROUP_EVENTS, 3 * GROUP_EVENTS);
const sought = events[100_123];
const lowScores = events.filter(({ score }) => score < 0.01);

describe.each([
  { sql: 'SELECT * FROM t LIMIT 100', rows: events.slice(0, 100), requests: [8, 7] },
  { sql: `SELECT * FROM t WHERE id = ${sought.id}`, rows: [sought], requests: [9, 8] },
  { sql: 'SELECT * FROM t WHERE id >= 50000 AND id < 51000', rows: events.slice(50_000, 51_000), requests: [9, 8] },
  {
    sql: `SELECT * FROM t WHERE "user" = ${sought.user}`,
    rows: [sought],
    scanned: pageBytes(['user'], thirdGroup),
    requests: [16, 15],
  },
  {
    sql: "SELECT * FROM t WHERE kind = 'refund'",
    rows: events.filter(({ kind }) => kind === 'refund'),
    scanned: pageBytes(['kind'], thirdGroup),
    requests: [14, 13],
  },
  { sql: 'SELECT * FROM t ORDER BY id DESC LIMIT 100', rows: events.slice(-100).reverse(), requests: [12, 9] },
  { sql: 'SELECT * FROM t WHERE score < 0.01', rows: lowScores, requests: [46, 22] },
])('$sql', ({ sql, rows, scanned = 0, requests }) => {
  const [onFastLink, onSlowLink] = requests;
  const ceiling = 1.2 * (footer.metadata_length + scanned + pageBytes(COLUMNS, rows)) + 200_000;

  test('fetches little more than its pages', async () => {
    const observed = await observe(log, sql);
    expect(parsed(observed.rows)).toEqual(rows);
    expect(sumOf(observed.requests, ({ bytes }) => bytes)).toBeLessThanOrEqual(ceiling);
    expect(observed.requests.length).toBeLessThanOrEqual(onFastLink);
  });

  test('keeps to that on a slow link, in fewer requests', async () => {
    const server = await serve(log, slowly);
    expect(parsed(await query(server.url, sql))).toEqual(rows);
    expect(server.bodyBytes).toBeLessThanOrEqual(ceiling);
    expect(server.requests).toBeLessThanOrEqual(onSlowLink);
  });
});

test('a count takes two requests', async () => {
  const server = await serve(log, slowly);
  expect(await query(server.url, 'SELECT count(*) AS n FROM t')).toEqual([`{"n":${events.length}}`]);
  expect(server.requests).toBe(2);
});

test('a few columns of every row cost those columns, and a request for each run of them', async () => {
  const columns = ['id', 'user', 'score'];
  const { rows, requests } = await observe(log, 'SELECT id, "user", score FROM t');
  expect(parsed(rows)).toEqual(lines(events, columns));
  expect(sumOf(requests, ({ bytes }) => bytes)).toBeLessThanOrEqual(pageBytes(columns, events) + 200_000);
  expect(requests.length).toBeLessThanOrEqual(2 + 2 * footer.row_groups.length);
});

test.each([0, 2])('with %i workers, rows outlast the reused buffers that they came in', async (workers) => {
  const { url } = await serve(log);
  const scan = await prepare(url, 'SELECT * FROM t', { runtime: newRuntime(workers), isStreamed: true });
  const batches = [];
  for await (const batch of streamResult(scan)) batches.push(batch);
  const rows = batches.flatMap((batch) => linesOf(scan.fields, batch));
  expect(rows).toHaveLength(events.length);
  expect(rows.filter((row, i) => !isDeepStrictEqual(JSON.parse(row), events[i])).slice(0, 3)).toEqual([]);
});

test('the last column of a row group is fetched with the first of the next', async () => {
  const [groups, groupRows] = [60, 100];
  const ids = range(0, groups * groupRows);
  const wide = parquetWriteBuffer({
    codec: 'UNCOMPRESSED',
    rowGroupSize: groupRows,
    columnData: [
      { name: 'first', type: 'INT32', data: ids },
      { name: 'middle', type: 'STRING', data: ids.map(() => 'x'.repeat(6000)), encoding: 'PLAIN', statistics: false },
      { name: 'last', type: 'INT32', data: ids.map((id) => -id - 1) },
    ],
  });
  const server = await serve(new Uint8Array(wide), slowly);
  const rows = await query(server.url, 'SELECT "first", "last" FROM t');
  expect(parsed(rows)).toEqual(ids.map((id) => ({ first: id, last: -id - 1 })));
  expect(server.requests).toBeLessThan(1.5 * groups);
});

describe('fetching ahead of the filter on a slow link', () => {
  test('is all on record when nothing matches', async () => {
    const server = await serve(log, slowly);
    const { rows, counters } = await observe(server.url, `SELECT * FROM t WHERE id = ${sought.id} AND id % 2 = 0`);
    expect(rows).toEqual([]);
    expect(counters).toMatchObject({ Requests: server.requests, BytesFetched: server.bodyBytes });
  });

  test('is left out under a LIMIT', async () => {
    const server = await serve(log, slowly);
    const rows = await query(server.url, 'SELECT * FROM t WHERE id >= 50000 AND id < 53000 LIMIT 1');
    expect(parsed(rows)).toEqual([events[50_000]]);
    expect(server.bodyBytes).toBeLessThanOrEqual(pageBytes(COLUMNS, [events[50_000]]) + 200_000);
  });
});
