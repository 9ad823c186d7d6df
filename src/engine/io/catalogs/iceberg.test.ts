import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { disk } from '../../../node/file-system';
import { drain, failureOf, newRun, newRuntime, observe, prepare, values } from '../../../testing/engine';
import { range } from '../../../testing/fixtures';
import {
  CLIENT,
  type IcebergEntry,
  type IcebergRules,
  jsonAnswer,
  mockIceberg,
  vendedKeys,
} from '../../../testing/servers/mock-catalog';
import {
  type BucketRules,
  KEYS,
  type Mock,
  mockBuckets,
  mockServer,
  objectAnswer,
  s3Error,
  TOKEN,
} from '../../../testing/servers/mock-store';
import { ODD_NAMES, under } from '../../../testing/objects';
import { snapshotId, tinyFiles, tinyMetadata } from '../../../testing/writers/tiny-iceberg';
import { Scan } from '../../scan/scan';
import { browse } from '../../tables/opening/browse';
import { lastName } from '../address';
import { IoService } from '../service';
import type { UrlLocation } from '../store';
import type { Connection, Credential } from '../stores/connection';
import { addressOfEntry } from '../url-patterns';

const HOME = 's3://lake/orders';
const IDS = 'SELECT id FROM t ORDER BY id';
const OAUTH: Credential = { kind: 'oauth', ...CLIENT };

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

async function closing<M extends Mock>(starting: Promise<M>): Promise<M> {
  const mock = await starting;
  onTestFinished(() => mock.close());
  return mock;
}

const storeWith = (rules: BucketRules = { needs: 'keys' }, home = HOME) =>
  closing(mockBuckets({ lake: under('orders/', tinyFiles(home, 3)) }, rules));

/** The table shop.orders, at the second of the three commits that its store holds. */
async function lake(rules: IcebergRules = {}, credential?: Credential) {
  const store = await storeWith();
  const entry: IcebergEntry = {
    names: ['shop', 'orders'],
    metadata: tinyMetadata(HOME, 2),
    config: vendedKeys(store.url),
  };
  const entries = [entry];
  const catalog = await closing(mockIceberg(entries, rules));
  const at = (path: string, ...more: Connection[]): UrlLocation => ({
    kind: 'url',
    url: `iceberg://-/${path}`,
    connections: [{ root: 'iceberg://-', endpoint: catalog.url, credential }, ...more],
  });
  return { store, catalog, entry, entries, at, orders: at('shop/orders') };
}

async function listed(location: UrlLocation): Promise<string[]> {
  const [run, names] = [newRun(), [] as string[]];
  let cursor: string | undefined;
  do {
    const page = await run.withIo((context) => browse(location, cursor, context));
    names.push(...page.entries.map(({ name }) => name));
    cursor = page.next;
  } while (cursor !== undefined);
  return names;
}

/** Queries as the page does, keeping the table open in between. */
function requerying(location: UrlLocation) {
  const runtime = newRuntime();
  let table;
  return async () => {
    const run = newRun({ runtime, disabled: ['byte-cache'] });
    table = await run.open(location, {}, table, IDS);
    return (await drain(await Scan.plan(run, table, IDS))).map((line) => JSON.parse(line).id);
  };
}

const sessionTokens = (store: Mock) => [
  ...new Set(store.calls.splice(0).map(({ url }) => url.searchParams.get('X-Amz-Security-Token'))),
];
const posts = (catalog: Mock) => catalog.calls.filter(({ method }) => method === 'POST');
function passTime(ms: number) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms });
}

describe('browsing', () => {
  test('every page of namespaces and then of tables is listed, and no table is loaded for it', async () => {
    const { entries, catalog, at } = await lake({ pageSize: 2 });
    entries.push(
      ...range(0, 5).flatMap((n) =>
        [
          ['shop', `n${n}`, 't'],
          ['shop', `t${n}`],
        ].map((names) => ({ names, metadata: '{}' })),
      ),
    );
    expect(await listed(at(''))).toEqual(['shop/']);
    expect(await listed(at('shop/'))).toEqual([
      'n0/',
      'n1/',
      'n2/',
      'n3/',
      'n4/',
      'orders',
      't0',
      't1',
      't2',
      't3',
      't4',
    ]);
    expect(catalog.calls.filter(({ url }) => url.pathname.includes('/tables/'))).toEqual([]);
  });

  test.each<IcebergRules['overrides']>([{}, { prefix: 'main%7Cwh/one', 'namespace-separator': '%7E%7E' }])(
    'any name is listed, shown and opened, with the overrides %j',
    async (overrides) => {
      const { entries, entry, at } = await lake({ overrides });
      const names = [...ODD_NAMES, 'a/b', 'a.b', ' edge ', 'back\\slash', 'key=1', 'x?token=1', 'a:b@c'];
      entries.splice(0, 1, ...names.map((name) => ({ ...entry, names: [name, name, name] })));
      const top = await listed(at(''));
      expect(top).toHaveLength(names.length);
      for (const [i, first] of top.entries()) {
        let location = at(first);
        for (let depth = 1; depth < 3; depth++)
          location = { ...location, url: addressOfEntry(location.url, (await listed(location))[0]) };
        expect(lastName(location.url)).toBe(names[i]);
        expect(await values(location, IDS)).toEqual([0, 1]);
      }
    },
  );

  test('a warehouse may be an address itself', async () => {
    const { catalog } = await lake({ warehouse: 's3://lake/wh' });
    const named = (root: string): UrlLocation => ({
      kind: 'url',
      url: `${root}/shop/orders`,
      connections: [{ root, endpoint: catalog.url }],
    });
    expect(await values(named('iceberg://s3%3A%2F%2Flake%2Fwh'), IDS)).toEqual([0, 1]);
    expect(await failureOf(prepare(named('iceberg://other')))).toMatchObject({
      kind: 'not-found',
      cause: expect.stringMatching(/no catalog answers for this warehouse.*NoSuchWarehouseException/),
    });
  });

  test('a catalog whose namespaces do not nest still lists its tables', async () => {
    const { catalog, at } = await lake();
    for (const answer of [jsonAnswer({}, 400), jsonAnswer({ namespaces: [['shop'], ['other', 'inner']] })]) {
      catalog.habit = ({ url }) => (url.searchParams.has('parent') ? answer : undefined);
      expect(await listed(at('shop/'))).toEqual(['orders']);
    }
  });

  test('a namespace says what it holds, and a view and a missing table are told apart', async () => {
    const { entries, entry, at } = await lake();
    entries.push({ names: ['shop', 'recent'] }, { ...entry, names: ['shop', 'old', 'carts'] });
    const failureAt = (path: string) => failureOf(prepare(at(path)));
    expect(await failureAt('shop')).toMatchObject({
      remedy: 'browse',
      advice: expect.stringContaining('old/, orders'),
    });
    expect(await failureAt('shop/old')).toMatchObject({ remedy: 'browse', advice: expect.stringContaining('carts') });
    expect(await failureAt('shop/recent')).toMatchObject({
      kind: 'unsupported',
      cause: expect.stringContaining('a view'),
    });
    expect(await failureAt('shop/nothing')).toMatchObject({
      kind: 'not-found',
      object: 'iceberg://-/shop/nothing',
      cause: 'the catalog has no such table (HTTP 404, NoSuchTableException)',
    });
    expect((await failureAt('shop/..')).cause).toContain('cannot be asked for by URL');
  });
});

describe('a table', () => {
  test('is read at the snapshot that the catalog gives, whose id is not rounded', async () => {
    const { orders } = await lake();
    const { rows, requests, scan } = await observe(orders, IDS);
    expect(rows).toEqual(['{"id":0}', '{"id":1}']);
    expect(scan.table.info).toMatchObject({ name: 'iceberg://-/shop/orders', snapshot: { name: snapshotId(1) } });
    expect(requests.filter(({ purpose }) => purpose === 'catalog').map(({ object }) => object)).toEqual([
      'iceberg://-',
      'iceberg://-/shop/orders',
    ]);
    expect(await values(orders, IDS, { version: { snapshot: snapshotId(0) } })).toEqual([0]);
  });

  test('is asked for again by each query, which sees new commits, fresh keys and a new location', async () => {
    const { orders, entry, store } = await lake();
    const query = requerying(orders);
    expect([await query(), sessionTokens(store)]).toEqual([[0, 1], ['vended-session']]);
    Object.assign(entry, { metadata: tinyMetadata(HOME, 3), config: vendedKeys(store.url, 'second') });
    expect([await query(), sessionTokens(store)]).toEqual([[0, 1, 2], ['second']]);
    const other = await closing(
      mockBuckets({ pond: under('again/', tinyFiles('s3://pond/again', 4)) }, { needs: 'keys' }),
    );
    Object.assign(entry, { metadata: tinyMetadata('s3://pond/again', 4), config: vendedKeys(other.url) });
    expect(await query()).toEqual([0, 1, 2, 3]);
  });

  test.each([
    [{ 'scan-planning-mode': 'server' }, /server-side scan planning/],
    [{ 's3.remote-signing-enabled': 'true' }, /only remote signing/],
  ])('with %j is refused by name', async (config, cause) => {
    const { orders, entry, store } = await lake();
    entry.config = { ...config, 's3.endpoint': store.url };
    expect((await failureOf(values(orders, IDS))).cause).toMatch(cause);
    expect(store.calls).toEqual([]);
  });

  test.each([
    ['<html>secret-ish</html>', /not a JSON object/],
    ['{"metadata": {"location": "s3://la', /cut short/],
    ['{"metadata": []}', /metadata in the catalog's answer is missing or malformed/],
    ['{"metadata": {"location": "s3://lake"}, "storage-credentials": [{}]}', /prefix in the catalog's answer/],
    ['{"metadata": {"location": "hdfs://node/t"}}', /cannot be reached/],
    ['{"metadata": {"location": "served://data"}}', /cannot be reached/],
    ['{"metadata": {"location": "iceberg://-/shop/orders"}}', /cannot be reached/],
  ])('that is answered with %s is an error', async (body, cause) => {
    const { orders, catalog } = await lake();
    catalog.habit = ({ url }) => (url.pathname.includes('/tables/') ? jsonAnswer(body) : undefined);
    expect((await failureOf(prepare(orders))).cause).toMatch(cause);
  });

  test("is cut out of the answer whole, whatever the answer's other members hold", async () => {
    const { orders, catalog, entry } = await lake();
    const config = JSON.stringify({ ...entry.config, metadata: '"},"metadata":{', '\\': '[' });
    const body = `{ "config": ${config}, "x": "metadata", "y": [{"metadata": 1}],\n "metadata" : ${entry.metadata} }`;
    catalog.habit = ({ url }) => (url.pathname.includes('/tables/') ? jsonAnswer(body) : undefined);
    expect(await values(orders, IDS)).toEqual([0, 1]);
  });

  test('on this computer is read only with consent, or where the user says that it has moved', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'lakeglass-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const [path, bytes] of tinyFiles(`file:${folder}`, 2)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), bytes);
    }
    const { orders, entry } = await lake();
    const onDisk = (more: object) =>
      values({ ...orders, ...more }, IDS, { runtime: newRuntime(0, new IoService(disk)) });
    entry.metadata = tinyMetadata(`file:${folder}`, 2);
    expect(await failureOf(onDisk({}))).toMatchObject({ kind: 'denied', needs: 'outside' });
    expect(await onDisk({ allowOutside: true })).toEqual([0, 1]);
    expect(await failureOf(prepare({ ...orders, allowOutside: true }))).toMatchObject({ remedy: 'relocate' });

    const web = await storeWith({}, `file:${folder}`);
    const move = { from: folder, to: `${web.url}/lake/orders` };
    expect(await failureOf(onDisk({ move }))).toMatchObject({ needs: 'outside' });
    expect(web.calls).toEqual([]);
    expect(await values({ ...orders, move: { ...move, isOwn: true } }, IDS)).toEqual([0, 1]);

    const relative = await storeWith({}, 'wh/orders');
    entry.metadata = tinyMetadata('wh/orders', 2);
    expect(await values({ ...orders, move: { from: 'wh', to: `${relative.url}/lake`, isOwn: true } }, IDS)).toEqual([
      0, 1,
    ]);
  });
});

describe("the catalog's credential", () => {
  test('a bearer token goes to the catalog alone, and a wrong one is not echoed', async () => {
    const { orders, store, catalog } = await lake({ needs: 'bearer' }, { kind: 'bearer', token: TOKEN });
    expect(await values(orders, IDS)).toEqual([0, 1]);
    expect(JSON.stringify(store.calls)).not.toContain(TOKEN);
    catalog.tokens.length = 0;
    const failure = await failureOf(prepare(orders));
    expect(failure).toMatchObject({
      kind: 'denied',
      cause: 'the catalog denied access (HTTP 401, NotAuthorizedException)',
    });
    expect(JSON.stringify(failure)).not.toContain(TOKEN);
  });

  test("a client's token is kept, and renewed when it expires or is refused", async () => {
    const { orders, catalog } = await lake({ needs: 'oauth' }, OAUTH);
    const query = requerying(orders);
    await query();
    await query();
    expect(posts(catalog).map(({ body }) => new URLSearchParams(body).get('scope'))).toEqual(['catalog']);
    passTime(3_590_000);
    await query();
    expect(catalog.calls.at(-1)?.headers.authorization).toBe('Bearer issued-token-2');
    for (const issued of [3, 4]) {
      catalog.tokens.length = 0;
      expect([await query(), posts(catalog).length]).toEqual([[0, 1], issued]);
    }
    catalog.habit = ({ method }) => (method === 'GET' ? { status: 401 } : undefined);
    expect([(await failureOf(query())).kind, posts(catalog).length]).toEqual(['denied', 5]);
  });

  test("the secret goes to the user's token URL, and follows no redirect", async () => {
    const [issuer, stranger] = await Promise.all([
      closing(mockServer(() => jsonAnswer({ access_token: TOKEN }))),
      closing(mockServer(() => ({ status: 500 }))),
    ]);
    const { orders, catalog } = await lake(
      { needs: 'bearer' },
      { ...OAUTH, scope: 'a b', tokenUrl: `${issuer.url}/token` },
    );
    expect(await values(orders, IDS)).toEqual([0, 1]);
    expect([posts(catalog), new URLSearchParams(issuer.calls[0].body).get('scope')]).toEqual([[], 'a b']);
    issuer.habit = () => ({ status: 307, headers: { location: stranger.url } });
    expect((await failureOf(prepare(orders))).cause).toContain('a redirect');
    expect(stranger.calls).toEqual([]);
  });

  test('a wrong secret is named, and not echoed', async () => {
    const { orders } = await lake({ needs: 'oauth' }, { ...OAUTH, clientSecret: 'hunter2' });
    const failure = await failureOf(prepare(orders));
    expect(failure).toMatchObject({ kind: 'denied', cause: expect.stringContaining('invalid_client') });
    expect(JSON.stringify(failure)).not.toContain('hunter2');
  });

  test("nothing goes to another host that the catalog's settings name, but its own paths and headers are used", async () => {
    const stranger = await closing(mockServer(() => ({ status: 500 })));
    const overrides = {
      uri: `${stranger.url}/`,
      'oauth2-server-uri': stranger.url,
      'header.X-Realm': 'east',
      'header.Authorization': 'Bearer other',
    };
    const { orders, catalog } = await lake({ needs: 'oauth', overrides }, OAUTH);
    const query = requerying(orders);
    await query();
    catalog.tokens.length = 0;
    expect([await query(), stranger.calls, catalog.calls.at(-1)?.headers['x-realm']]).toEqual([[0, 1], [], 'east']);
    overrides.uri = `${catalog.url}/beside`;
    await failureOf(prepare(orders));
    expect(catalog.calls.at(-1)?.url.pathname).toBe('/beside/v1/namespaces/shop/tables/orders');
  });

  test('a catalog that wants SigV4 is refused by name', async () => {
    const { orders, catalog } = await lake({ overrides: { 'rest.sigv4-enabled': 'true' } });
    catalog.habit = ({ url }) => (url.pathname === '/v1/config' ? undefined : { status: 403 });
    expect(await failureOf(prepare(orders))).toMatchObject({
      kind: 'unsupported',
      cause: expect.stringContaining('SigV4'),
    });
  });

  test('a busy catalog is asked again, and a silent one can be cancelled', async () => {
    const { orders, catalog } = await lake();
    catalog.habit = () => (catalog.calls.length < 3 ? { status: 503 } : undefined);
    expect((await observe(orders, IDS)).counters.Retries).toBe(2);
    const run = newRun();
    catalog.habit = () => new Promise(() => void run.cancel());
    expect((await failureOf(run.open(orders))).kind).toBe('cancelled');
  });
});

describe('vended credentials', () => {
  test('each file gets the grant with the longest prefix, and else the config', async () => {
    const { orders, entry, store } = await lake();
    entry.grants = ['s3://lake/orders/data', 's3a://lake/orders/data/1', 's3://lake/other'].map((prefix) => ({
      prefix,
      config: vendedKeys(store.url, prefix),
    }));
    expect(await values(orders, IDS)).toEqual([0, 1]);
    expect(
      Object.fromEntries(store.calls.map(({ url }) => [url.pathname, url.searchParams.get('X-Amz-Security-Token')])),
    ).toEqual({
      '/lake/orders/metadata/snap-1.avro': 'vended-session',
      '/lake/orders/metadata/0.avro': 'vended-session',
      '/lake/orders/metadata/1.avro': 'vended-session',
      '/lake/orders/data/0.parquet': 's3://lake/orders/data',
      '/lake/orders/data/1.parquet': 's3a://lake/orders/data/1',
    });
  });

  test("another bucket needs consent, and does not get the table's keys", async () => {
    const { orders, entry } = await lake();
    const store = await closing(mockBuckets({ public: tinyFiles('s3://public', 1) }, { needs: 'keys' }));
    entry.config = vendedKeys(store.url);
    entry.metadata = tinyMetadata('s3://public', 1).replace('"location":"s3://public"', `"location":"${HOME}"`);
    expect(await failureOf(values(orders, IDS))).toMatchObject({ needs: 'outside' });
    expect(await values({ ...orders, allowOutside: true }, IDS)).toEqual([0]);
    expect(store.calls.map(({ url }) => url.search)).toEqual(['', '', '']);
  });

  test('are renewed within a query, when they are about to lapse or the store says that they have', async () => {
    const { orders, entry, store } = await lake();
    entry.config = { ...entry.config, 's3.session-token-expires-at-ms': String(Date.now() + 600_000) };
    const [lapsing, refused] = [await prepare(orders, IDS), await prepare(orders, IDS)];
    store.calls.length = 0;
    entry.config = vendedKeys(store.url, 'fresh');
    store.habit = ({ url }) => (url.search.includes('fresh') ? undefined : s3Error(400, 'ExpiredToken'));
    expect([(await drain(refused)).length, sessionTokens(store)]).toEqual([2, ['vended-session', 'fresh']]);
    passTime(590_000);
    expect([(await drain(lapsing)).length, sessionTokens(store)]).toEqual([2, ['fresh']]);
    store.habit = () => s3Error(400, 'ExpiredToken');
    expect(await failureOf(values(orders, IDS))).toMatchObject({
      kind: 'denied',
      cause: expect.stringContaining('ExpiredToken'),
    });
  });

  test("the user's own keys go by the user's own route, and never to the catalog's endpoint for the store", async () => {
    const { at, store } = await lake();
    const own = await storeWith();
    const credential: Credential = { kind: 'keys', ...KEYS, sessionToken: 'mine' };
    expect(await values(at('shop/orders', { root: 's3://lake', endpoint: own.url, credential }), IDS)).toEqual([0, 1]);
    expect(sessionTokens(own)).toEqual(['mine']);
    expect(await values(at('shop/orders', { root: 's3://lake', endpoint: own.url }), IDS)).toEqual([0, 1]);
    expect([sessionTokens(own), store.calls]).toEqual([['vended-session'], []]);

    const outward = answerOutwardRequests(() => undefined);
    await failureOf(values(at('shop/orders', { root: 's3://lake', credential }), IDS));
    expect([new Set(outward.map(({ host }) => host)), store.calls]).toEqual([new Set(['lake.s3.amazonaws.com']), []]);
  });

  test("Google's token and Azure's SAS are used", async () => {
    const { orders, entry } = await lake();
    const google = await storeWith({ needs: 'bearer' }, 'gs://lake/orders');
    Object.assign(entry, {
      metadata: tinyMetadata('gs://lake/orders', 2),
      config: { 'gcs.oauth2.token': TOKEN, 'gcs.service.host': google.url },
    });
    expect(await values(orders, IDS)).toEqual([0, 1]);

    const home = 'abfss://lake@acct.dfs.core.windows.net/orders';
    const files = under('/lake/orders/', tinyFiles(home, 2));
    const outward = answerOutwardRequests(({ pathname }) => files.get(pathname));
    const config = {
      'adls.sas-token.other.dfs.core.windows.net': 'sig=other',
      'adls.sas-token.acct.dfs.core.windows.net': 'sig=own',
    };
    Object.assign(entry, { metadata: tinyMetadata(home, 2), config: {}, grants: [{ prefix: home, config }] });
    expect(await values(orders, IDS)).toEqual([0, 1]);
    expect(new Set(outward.map(({ host, search }) => host + search))).toEqual(
      new Set(['acct.blob.core.windows.net?sig=own']),
    );
  });
});

/** Stands in for the makers' hosts, so that no request leaves this computer. */
function answerOutwardRequests(objectAt: (url: URL) => Uint8Array | undefined): URL[] {
  const [realFetch, outward] = [fetch, [] as URL[]];
  vi.stubGlobal('fetch', (url: URL, init: RequestInit) => {
    if (url.hostname === '127.0.0.1') return realFetch(url, init);
    outward.push(url);
    const object = objectAt(url);
    const { body, ...answer } = object ? objectAnswer(object, init.headers?.['Range']) : s3Error(403, 'AccessDenied');
    return Promise.resolve(new Response(body, answer));
  });
  return outward;
}
