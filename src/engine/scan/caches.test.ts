// Whatever the caches hold, the rows are those of a run without them.
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { drain, failureOf, newRuntime, observe, prepare, query, values } from '../../testing/engine';
import { answers, fixture, padded, range } from '../../testing/fixtures';
import { casesOf } from '../../testing/paimon';
import { intPage, leaf, oneColumn } from '../../testing/writers/parquet-builder';
import { serve, serveTables } from '../../testing/servers/server';
import { ByteCache } from '../io/cache/byte-cache';
import { IoService } from '../io/service';
import { cacheReport, clearCaches } from './reports/cache-report';

const CACHES = ['byte-cache', 'metadata-cache', 'delete-cache', 'condition-cache'];
const events = padded(fixture('events.parquet'));
const mixed = padded(fixture('mixed.indexed.parquet'));
/** No index helps with this. It matches ids 5 and 3005. */
const SPARSE = 'SELECT id FROM t WHERE id % 3000 = 5';

type Observed = Awaited<ReturnType<typeof observe>>;
const dataRequests = ({ requests }: Observed) => requests.filter(({ purpose }) => purpose !== 'open');

describe.each([1, 4])('on %i workers', (workers) => {
  test("cold, warm and disabled caches all give DuckDB's answers", async () => {
    const [{ url }, runtime] = [await serve(mixed), newRuntime(workers)];
    for (const { sql, rows } of answers().filter((_, i) => i % 4 === workers % 4)) {
      for (const disabled of [[], [], CACHES]) expect(await query(url, sql, { runtime, disabled }), sql).toEqual(rows);
    }
  });

  test('a repeated query fetches no data, and the profile says where the bytes came from', async () => {
    const [{ url }, runtime] = [await serve(events), newRuntime(workers)];
    const sql = "SELECT * FROM t WHERE city = 'M2' AND id % 7 = 0";
    const [cold, warm] = [await observe(url, sql, { runtime }), await observe(url, sql, { runtime })];
    expect(warm.rows).toEqual(cold.rows);
    expect(dataRequests(cold)).not.toEqual([]);
    expect(dataRequests(warm)).toEqual([]);
    expect(warm.counters.BytesFromMemory).toBeGreaterThan(0);
    expect(warm.counters.MetadataCacheHits).toBeGreaterThan(0);
    expect(dataRequests(await observe(url, sql, { runtime, disabled: ['byte-cache'] }))).not.toEqual([]);
  });

  test('an object overwritten with one of the same size is read afresh', async () => {
    const fileOf = (first: number) => padded(oneColumn(leaf('required', 'c'), { pages: [intPage(first, 2, 3)] }));
    const [server, runtime] = [await serve(fileOf(1)), newRuntime(workers)];
    const sql = 'SELECT c FROM t WHERE c % 7 = 0';
    expect(await values(server.url, sql, { runtime })).toEqual([]);
    Object.assign(server, { object: fileOf(7), etag: '"2"' });
    expect(await values(server.url, sql, { runtime })).toEqual([7]);
  });

  test('a cancelled run leaves nothing false behind', async () => {
    const [server, runtime] = [await serve(events), newRuntime(workers)];
    const options = { runtime, disabled: ['page-index'] };
    const scan = await prepare(server.url, SPARSE, options);
    server.habit = ({ request }) => (request.headers.range?.startsWith('bytes=4-') ? undefined : null);
    const failure = failureOf(drain(scan));
    await vi.waitFor(() => expect(scan.run.record.units[0].matchedRows).toBe(1));
    await scan.run.cancel();
    expect((await failure).kind).toBe('cancelled');
    server.habit = undefined;
    expect(await values(server.url, SPARSE, options)).toEqual([5, 3005]);
  });
});

test('a cache too small for the file, with ranges that partly overlap, changes no row', async () => {
  const { url } = await serve(events);
  const runtime = newRuntime(2, new IoService(undefined, new ByteCache(9000)));
  const windows = fc.tuple(fc.nat(3999), fc.nat(1200));
  await fc.assert(
    fc.asyncProperty(windows, async ([first, count]) => {
      const sql = `SELECT token FROM t WHERE id >= ${first} AND id < ${first + count}`;
      const tokens = range(first, Math.min(4000, first + count)).map((id) => (id * 7919) % 4000);
      expect(await values(url, sql, { runtime })).toEqual(tokens);
    }),
    { seed: 5, numRuns: 40 },
  );
  const { bytes } = await cacheReport(runtime);
  expect(bytes.bytes).toBeLessThanOrEqual(9000);
  expect(Math.min(bytes.hits, bytes.evictions)).toBeGreaterThan(0);
});

test.each([
  ['no validator', {}],
  ['a weak ETag', { etag: 'W/"1"' }],
  ['a Last-Modified of a moment ago', { 'last-modified': new Date().toUTCString() }],
])('with %s, nothing is cached', async (_, validators) => {
  const server = await serve(events, ({ reply }) => ({
    headers: { 'content-range': reply.headers['content-range'], ...validators },
  }));
  const runtime = newRuntime(2);
  expect(await values(server.url, SPARSE, { runtime })).toEqual([5, 3005]);
  const { bytes, metadata, conditions } = await cacheReport(runtime);
  expect([bytes.entries, metadata.entries, conditions.entries]).toEqual([0, 0, 0]);
});

describe('the condition cache', () => {
  test('skips the row groups in which the same filter found nothing, whatever is selected', async () => {
    const [{ url }, runtime] = [await serve(events), newRuntime()];
    await query(url, SPARSE, { runtime });
    const { rows, fates } = await observe(url, SPARSE.replace('id', 'token'), { runtime });
    expect(rows).toHaveLength(2);
    expect(fates).toEqual(['read', 'condition-cache', 'condition-cache', 'read']);
    expect(await values(url, SPARSE.replace('5', '1005'), { runtime })).toEqual([1005]);
  });

  test.each(['LIMIT 1', 'ORDER BY token LIMIT 1'])('learns nothing from a read that %s cut short', async (ending) => {
    const file = oneColumn(leaf('required', 'token'), {
      pages: range(0, 9).map((n) => intPage(...range(2000 * n, 2000 * n + 2000))),
    });
    const [{ url }, runtime] = [await serve(file), newRuntime()];
    const sql = 'SELECT token FROM t WHERE token % 8000 = 1';
    expect(await values(url, `${sql} ${ending}`, { runtime })).toEqual([1]);
    expect(await values(url, sql, { runtime })).toEqual([1, 8001, 16001]);
  });

  test('tells one list of keys from another', async () => {
    const [{ url }, runtime] = [await serve(events), newRuntime()];
    const sql = 'SELECT id FROM t WHERE id + 0 IN $keys';
    expect(await values(url, sql, { runtime, keys: ['1'] })).toEqual([1]);
    expect(await values(url, sql, { runtime, keys: ['3000'] })).toEqual([3000]);
  });
});

const TABLE = 'deletes64';

test("a table's snapshots share the caches, and each keeps its own deletes", async () => {
  const [{ url }, runtime] = [await serveTables(), newRuntime(2)];
  for (const { sql, version, rows } of [...casesOf(TABLE), ...casesOf(TABLE).reverse()]) {
    expect((await query(`${url}/${TABLE}/`, sql, { runtime, version })).sort(), sql).toEqual(rows.toSorted());
  }
  expect((await cacheReport(runtime)).deletes.hits).toBeGreaterThan(0);
});

test('clearing empties every cache', async () => {
  const [{ url }, runtime] = [await serve(events), newRuntime(2)];
  const entries = async () => {
    const { bytes, metadata, conditions } = await cacheReport(runtime);
    return [bytes.entries, metadata.entries, conditions.entries];
  };
  await query(url, SPARSE, { runtime });
  expect(await entries()).not.toContain(0);
  await clearCaches(runtime);
  expect(await entries()).toEqual([0, 0, 0]);
});
