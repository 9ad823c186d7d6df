// These servers send no CORS headers, so they are read through the library, and the page only says why it cannot.
import { expect } from '@playwright/test';
import type { Connection, OpenOptions } from '../../src/library/api';
import { range } from '../../src/testing/fixtures';
import { CLIENT } from '../../src/testing/servers/mock-catalog';
import { type Mock, mockBuckets, TOKEN } from '../../src/testing/servers/mock-store';
import { snapshotId, tinyFiles, tinyMetadata } from '../../src/testing/writers/tiny-iceberg';
import { expectSteps, test } from '../connecting';
import { CATALOG_JARS, startIceberg, startPaimon } from './servers';

test.skip(!CATALOG_JARS, "the catalogs' jars were not found");

async function idsIn(address: string, options: OpenOptions): Promise<number[]> {
  const { open } = await import('lakeglass');
  const ids: number[] = [];
  for await (const batch of (await open(address, options)).scan('SELECT id FROM t ORDER BY id'))
    ids.push(...batch.getChild('id')!);
  return ids;
}

test.describe("Iceberg's server", () => {
  const HOME = 's3://lake';
  const FILE = `${HOME}/metadata/00001-first.metadata.json`;
  let server: Awaited<ReturnType<typeof startIceberg>>;
  let store: Mock;
  let connections: Connection[];

  const register = (namespace: string, name: string) =>
    server.post(`namespaces/${namespace}/register`, { name, 'metadata-location': FILE });

  test.beforeAll(async () => {
    server = await startIceberg(FILE, tinyMetadata(HOME, 3));
    store = await mockBuckets({ lake: tinyFiles(HOME, 3) });
    connections = [
      { endpoint: server.url, credential: { kind: 'oauth', ...CLIENT } },
      { for: HOME, endpoint: store.url },
    ];
    await server.post('namespaces', { namespace: ['shop'] });
    await register('shop', 'orders');
  });
  test.afterAll(async () => {
    store?.close();
    await server?.close();
  });

  test('a table is read with an OAuth token, at any snapshot, and a commit is seen', async () => {
    const orders = 'iceberg://-/shop/orders';
    expect(await idsIn(orders, { connections })).toEqual([0, 1, 2]);
    expect(await idsIn(orders, { connections, snapshot: snapshotId(0) })).toEqual([0]);
    const update = `{"action":"set-snapshot-ref","ref-name":"main","type":"branch","snapshot-id":${snapshotId(1)}}`;
    await server.post('namespaces/shop/tables/orders', `{"requirements":[],"updates":[${update}]}`);
    expect(await idsIn(orders, { connections })).toEqual([0, 1]);
  });

  test('nested namespaces with odd names are listed and opened', async () => {
    await server.post('namespaces', { namespace: ['a b+c'] });
    await server.post('namespaces', { namespace: ['a b+c', '数据/100%'] });
    await register(encodeURIComponent('a b+c\x1f数据/100%'), 'x.y z?');
    await expect(idsIn('iceberg://-', { connections })).rejects.toThrow('It holds a b+c/, shop/.');
    await expect(idsIn('iceberg://-/a b+c', { connections })).rejects.toThrow('It holds 数据%2F100%25/.');
    await expect(idsIn('iceberg://-/a b+c/数据%2F100%25', { connections })).rejects.toThrow('It holds x.y z%3F.');
    expect(await idsIn('iceberg://-/a b+c/数据%2F100%25/x.y z%3F', { connections })).toEqual([0, 1, 2]);
    await expect(idsIn('iceberg://-/shop/nothing', { connections })).rejects.toThrow('NoSuchTableException');
  });

  test('the page names CORS as the cause, and through a proxy it lists every page', async ({ app, page }) => {
    await server.post('namespaces', { namespace: ['many'] });
    for (const n of range(1000, 1510)) await register('many', `t${n}`);
    await app.open({ source: 'iceberg://-/many/', endpoint: server.url });
    await expectSteps(page, { reachable: 'passed', cors: 'failed' });

    await page.context().route(`${server.url}/**`, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, headers: { ...response.headers(), 'access-control-allow-origin': '*' } });
    });
    await page.getByRole('button', { name: 'Try again' }).click();
    await expect(app.status).toContainText('500 names so far');
    await page.getByLabel('Find a name').fill('t1509');
    await expect(page.getByRole('treegrid', { name: 'Folder' }).getByRole('row', { name: /t1509/ })).toContainText(
      'Iceberg table',
    );
    await expect(app.status).toContainText('510 names.');
  });
});

test("Paimon's server lists its tables, and gives each branch's latest snapshot", async () => {
  const server = await startPaimon();
  const using = (token: string): OpenOptions => ({
    connections: [{ endpoint: server.url, credential: { kind: 'bearer', token } }],
  });
  const [orders, options] = ['paimon://lake/shop/orders', { ...using(TOKEN), allowOutside: true }];
  try {
    await expect(idsIn('paimon://lake', options)).rejects.toThrow('It holds shop/.');
    await expect(idsIn('paimon://lake/shop', options)).rejects.toThrow('It holds no rows, orders.');
    expect(await idsIn(orders, options)).toEqual([0, 1]);
    expect(await idsIn(orders, { ...options, tag: 'first' })).toEqual([0]);
    expect(await idsIn(orders, { ...options, branch: 'trial' })).toEqual([0, 7]);
    expect(await idsIn('paimon://lake/shop/no rows', options)).toEqual([]);
    await expect(idsIn(orders, using(TOKEN))).rejects.toThrow('a folder on this computer');
    await expect(idsIn(orders, using('wrong'))).rejects.toThrow('denied access (HTTP 401)');
  } finally {
    await server.close();
  }
});
