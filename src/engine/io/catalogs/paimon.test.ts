import { expect, onTestFinished, test } from 'vitest';
import { failureOf, newRun, prepare, query } from '../../../testing/engine';
import { jsonAnswer, mockPaimon, type PaimonEntry } from '../../../testing/servers/mock-catalog';
import { KEYS, mockBuckets, TOKEN } from '../../../testing/servers/mock-store';
import { allRowsOf, under } from '../../../testing/objects';
import { casesOf, filesOf, pathsLike } from '../../../testing/paimon';
import { fromUtf8 } from '../../base/bytes';
import { browse } from '../../tables/opening/browse';
import type { UrlLocation } from '../store';

const ALL = 'SELECT * FROM t';

/** A fixture as shop.orders, with the catalog at the snapshots that its folder ends with. */
async function lake(fixture: string, needs?: 'keys') {
  const files = filesOf(fixture);
  const lastOf = (start: string) =>
    Math.max(...pathsLike(files, new RegExp(`^${start}\\d+$`)).map((path) => Number(path.slice(start.length))));
  const snapshot = (id: number, folder = '') => fromUtf8(files.get(`${folder}snapshot/snapshot-${id}`)!);
  const snapshots = { main: snapshot(lastOf('snapshot/snapshot-')) };
  for (const path of pathsLike(files, /^branch\/.*\/snapshot-\d+$/)) {
    const [folder, branch] = /^branch\/branch-([^/]+)\//.exec(path)!;
    snapshots[branch] = snapshot(lastOf(`${folder}snapshot/snapshot-`), folder);
  }
  const objects = under('orders/', files);
  const store = await mockBuckets({ lake: objects }, { needs });
  const token = { 's3.endpoint': store.url, 's3.access-key': KEYS.accessKeyId, 's3.secret-key': KEYS.secretAccessKey };
  const entry: PaimonEntry = {
    database: 'shop',
    name: 'orders',
    path: 's3://lake/orders',
    schemaId: lastOf('schema/schema-'),
    snapshots,
    token,
  };
  const entries = [entry];
  const catalog = await mockPaimon(entries);
  onTestFinished(() => [store, catalog].forEach((mock) => mock.close()));
  const at = (path: string): UrlLocation => ({
    kind: 'url',
    url: `paimon://lake/${path}`,
    connections: [
      { root: 'paimon://lake', endpoint: catalog.url, credential: { kind: 'bearer', token: TOKEN } },
      { root: 's3://', endpoint: store.url },
    ],
  });
  return { at, orders: at('shop/orders'), entry, entries, catalog, store, objects, snapshot };
}

const sorted = async (...asked: Parameters<typeof query>) => (await query(...asked)).sort();
const rowsAt = (fixture: string, snapshot: string) =>
  casesOf(fixture)
    .find(({ sql, version }) => sql === ALL && version.snapshot === snapshot)!
    .rows.toSorted();

test('databases and tables are listed by pages', async () => {
  const { at, entry, entries } = await lake('append_deletes');
  entries.push(...['a b', 'c/d'].map((name) => ({ ...entry, name })), { ...entry, database: '数据' });
  const list = (path: string, cursor?: string) => newRun().withIo((context) => browse(at(path), cursor, context));
  expect(await list('')).toEqual({ entries: [{ name: 'shop/' }, { name: '数据/' }], next: undefined });
  const first = await list('shop/');
  expect(first.entries).toEqual([{ name: 'orders' }, { name: 'a b' }]);
  expect(await list('shop/', first.next)).toEqual({ entries: [{ name: 'c%2Fd' }], next: undefined });
  expect(await sorted(at('shop/c%2Fd'))).toEqual(allRowsOf('append_deletes').toSorted());
});

test("snapshots, tags and branches give the writer's answers, with the table's token", async () => {
  const { orders, store, catalog } = await lake('tags_branches', 'keys');
  const cases = casesOf('tags_branches').filter(({ sql }) => sql === ALL);
  expect(cases.some(({ version }) => version.branch)).toBe(true);
  for (const { version, rows } of cases) expect(await sorted(orders, ALL, { version })).toEqual(rows.toSorted());
  expect(catalog.calls.some(({ url }) => /%24branch_.*\/snapshot$/.test(url.pathname))).toBe(true);
  expect(JSON.stringify(store.calls)).not.toContain(TOKEN);
});

test("the latest snapshot is the catalog's, whether the folder is ahead of it or behind", async () => {
  const { orders, entry, objects, snapshot } = await lake('append_deletes');
  entry.snapshots.main = snapshot(3);
  expect(rowsAt('append_deletes', '3')).not.toEqual(allRowsOf('append_deletes').toSorted());
  expect(await sorted(orders)).toEqual(rowsAt('append_deletes', '3'));
  for (const path of pathsLike(objects, /snapshot-([3-9]|\d\d)$/)) objects.delete(path);
  expect(await sorted(orders)).toEqual(rowsAt('append_deletes', '3'));
  expect(await sorted(orders, ALL, { version: { snapshot: '3' } })).toEqual(rowsAt('append_deletes', '3'));
  entry.snapshots = {};
  expect(await query(orders)).toEqual([]);
});

test("the latest schema is the catalog's", async () => {
  const { orders, entry, snapshot } = await lake('schema_changes');
  Object.assign(entry, { schemaId: 0, snapshots: { main: snapshot(1) } });
  expect(await sorted(orders)).toEqual(rowsAt('schema_changes', '1'));
});

test('an external table is read from its folder with no token, and so is one whose catalog keeps no snapshots', async () => {
  const { orders, entry, catalog, store } = await lake('append_deletes');
  Object.assign(entry, { isExternal: true, snapshots: {} });
  expect(await sorted(orders)).toEqual(allRowsOf('append_deletes').toSorted());
  expect(store.calls.filter(({ url }) => url.searchParams.has('X-Amz-Signature'))).toEqual([]);
  entry.isExternal = false;
  catalog.habit = ({ url }) => (url.pathname.endsWith('/snapshot') ? jsonAnswer({}, 501) : undefined);
  expect(await sorted(orders)).toEqual(allRowsOf('append_deletes').toSorted());
  catalog.habit = ({ url }) => (url.pathname.endsWith('/snapshot') ? jsonAnswer({}, 404) : undefined);
  expect((await failureOf(query(orders))).kind).toBe('not-found');
});

test('what cannot be read is refused by name', async () => {
  const { at, orders, entry, catalog } = await lake('append_deletes');
  const causeAt = async (location: UrlLocation) => (await failureOf(prepare(location))).cause;
  expect(await causeAt(at('shop/orders$files'))).toContain('A $ has no place');
  expect(await causeAt(at('shop/orders/more'))).toContain('do not nest');
  expect(await causeAt(at('shop/nothing'))).toBe('the catalog has no such table (HTTP 404, TABLE)');
  catalog.habit = ({ url }) => (url.pathname.includes('/views/') ? jsonAnswer({ schema: {} }) : undefined);
  expect(await causeAt(at('shop/recent'))).toContain('a view');
  entry.options = { type: 'format-table' };
  expect(await causeAt(orders)).toContain('format-table');
  entry.options = { 'query-auth.enabled': 'true' };
  expect(await causeAt(orders)).toContain('query-auth.enabled');
  catalog.habit = ({ url }) =>
    url.pathname === '/v1/config' ? jsonAnswer({ defaults: { 'token.provider': 'dlf' } }) : { status: 401 };
  expect(await causeAt(orders)).toContain('signed with DLF');
});
