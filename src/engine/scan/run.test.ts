import { describe, expect, test, vi } from 'vitest';
import { drain, failureOf, locationOf, newRun, prepare, values } from '../../testing/engine';
import { fixture, padded, range } from '../../testing/fixtures';
import { buildParquet, ENCODING, intPage, leaf, run as rleRun } from '../../testing/writers/parquet-builder';
import { serve } from '../../testing/servers/server';
import { BrowsedResult } from './browse';

const events = padded(fixture('events.parquet'));
const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 5 });

test('rows keep file order when later row groups arrive first', async () => {
  const server = await serve(events);
  const scan = await prepare(server.url, 'SELECT id FROM t', { workers: 2 });
  server.habit = async ({ request }) => {
    if (request.headers.range?.startsWith('bytes=4-'))
      await eventually(() => expect(scan.run.record.units[3].fate).toBe('read'));
  };
  expect(await drain(scan)).toEqual(range(0, 4000).map((id) => `{"id":${id}}`));
});

describe('a row group of many batches', () => {
  const PAGE_ROWS = 100_003;
  const rowsOf = (id: number) => ({
    count: PAGE_ROWS,
    encoding: ENCODING.RLE_DICTIONARY,
    body: Uint8Array.of(8, ...rleRun(PAGE_ROWS - 1, 0), ...rleRun(1, id)),
  });
  /** All 0, but the last row of the n-th page is n. */
  const pages = [{ ...intPage(...range(0, 8)), isDictionary: true }, ...range(1, 8).map(rowsOf)];
  const fields = [leaf('required', 'a'), leaf('required', 'b')];
  const file = buildParquet({ fields, rows: 7 * PAGE_ROWS, chunks: [{ pages }, { pages, offsetIndex: (all) => all }] });

  test.each([
    ['SELECT b FROM t WHERE a > 0', range(1, 8)],
    ['SELECT a FROM t WHERE b > 0 LIMIT 2 OFFSET 4', [5, 6]],
    ['SELECT _row_position FROM t ORDER BY a DESC LIMIT 2', [7 * PAGE_ROWS - 1, 6 * PAGE_ROWS - 1]],
    ['SELECT sum(a + b) FROM t', [56]],
  ])('keeps its columns aligned: %s', async (sql, expected) => {
    expect(await values(file, sql, { workers: 1 })).toEqual(expected);
  });

  test('can be cancelled while it only computes', async () => {
    const endless = buildParquet({ fields, rows: 2 ** 50, chunks: [{ pages }, { pages }] });
    const scan = await prepare(endless, 'SELECT count(*) FROM t WHERE _row_position % 2 = 0');
    const failure = failureOf(drain(scan));
    await eventually(() => expect(scan.run.record.units[0].matchedRows).toBeGreaterThan(0));
    await scan.run.cancel();
    expect((await failure).kind).toBe('cancelled');
  });
});

describe('cancel', () => {
  test('aborts the requests in flight, and puts them on record', async () => {
    const server = await serve(events);
    const scan = await prepare(server.url, 'SELECT * FROM t', { workers: 2 });
    server.habit = () => null;
    const failure = failureOf(drain(scan));
    await eventually(() => expect(server.open).toBe(4));
    await scan.run.cancel();
    expect((await failure).kind).toBe('cancelled');
    await eventually(() => expect(server.open).toBe(0));
    expect(scan.run.record.requests.filter(({ outcome }) => outcome === 'cancelled')).toHaveLength(4);
  });

  test('stops an open that is waiting to retry', async () => {
    const server = await serve(events, () => ({ status: 503, headers: { 'retry-after': '600' } }));
    const run = newRun();
    const failure = failureOf(run.open(locationOf(server.url)));
    await eventually(async () => {
      await run.sync();
      expect(run.record.requests).toHaveLength(1);
    });
    await run.cancel();
    expect((await failure).kind).toBe('cancelled');
    expect(server.requests).toBe(1);
  });

  test('leaves the rows found so far readable', async () => {
    const server = await serve(events);
    const scan = await prepare(server.url, 'SELECT id FROM t WHERE id % 500 = 1', { disabled: ['page-index'] });
    const result = new BrowsedResult(scan);
    server.habit = ({ request }) => (request.headers.range?.startsWith('bytes=4-') ? undefined : null);
    const failure = failureOf(result.find());
    await eventually(() => expect(result.rows.count).toBe(2));
    await scan.run.cancel();
    expect((await failure).kind).toBe('cancelled');
    server.habit = undefined;
    expect((await result.rows.window(0, 9, [0])).columns).toMatchObject([{ values: Int32Array.of(1, 501) }]);
  });
});

describe('the byte cap', () => {
  const CAP = 100_000;

  async function pausedScan() {
    const server = await serve(events);
    const scan = await prepare(server.url, "SELECT count(*) AS n FROM t WHERE box.note LIKE '%_'", { byteCap: CAP });
    server.bodyBytes = 0;
    const rows = drain(scan);
    await eventually(async () => {
      await scan.run.sync();
      expect(scan.run.isPaused).toBe(true);
    });
    return { server, run: scan.run, rows };
  }

  test('pauses the pass short of the cap, until it is raised', async () => {
    const { server, run, rows } = await pausedScan();
    expect(server.bodyBytes).toBeLessThanOrEqual(CAP);
    await run.setByteCap(Infinity);
    expect(await rows).toEqual(['{"n":4000}']);
    expect(server.bodyBytes).toBeGreaterThan(CAP);
  });

  test('a paused pass can be cancelled', async () => {
    const { run, rows } = await pausedScan();
    const [failure] = await Promise.all([failureOf(rows), run.cancel()]);
    expect(failure.kind).toBe('cancelled');
    expect(run.isPaused).toBe(false);
  });

  test('does not apply to a local file', async () => {
    expect(await values(events, 'SELECT sum(id) FROM t', { byteCap: 1 })).toEqual([(3999 * 4000) / 2]);
  });

  test("the grid's own fetches count towards it", async () => {
    const scan = await prepare((await serve(padded(events))).url, 'SELECT * FROM t');
    await scan.run.setByteCap(1);
    const result = new BrowsedResult(scan);
    await result.find();
    const window = result.rows.window(0, 10, [0]);
    await expect.poll(() => scan.run.sync().then(() => scan.run.isPaused)).toBe(true);
    await scan.run.setByteCap(Infinity);
    expect((await window).length).toBe(10);
  });
});

test('an open table is reused only while its object is unchanged', async () => {
  const server = await serve(events);
  const run = newRun();
  const location = locationOf(server.url);
  const table = await run.open(location);
  expect(await run.open(location, {}, table)).toBe(table);
  Object.assign(server, { object: fixture('nested.v1.parquet'), etag: '"2"' });
  expect((await run.open(location, {}, table)).info).toMatchObject({ rowCount: 90 });
});
