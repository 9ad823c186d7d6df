import { expect, type Page } from '@playwright/test';
import { fromUtf8 } from '../src/engine/base/bytes';
import { range } from '../src/testing/fixtures';
import { CLIENT, type IcebergEntry, mockIceberg, mockPaimon, vendedKeys } from '../src/testing/servers/mock-catalog';
import { KEYS, mockBuckets, TOKEN } from '../src/testing/servers/mock-store';
import { tableUnder } from '../src/testing/objects';
import { casesOf } from '../src/testing/paimon';
import { tinyFiles, tinyMetadata } from '../src/testing/writers/tiny-iceberg';
import { allTraces, checkStep, connect, expectIds, expectSteps, fill, keyFields, test } from './connecting';

const HOME = 's3://lake';
const ORDERS = 'iceberg://-/shop/orders';
const SECRETS = /s3cret|issued-token|vended-session|AKID|tok_0f8a/;

const folderView = (page: Page) => page.getByRole('treegrid', { name: 'Folder' });
const sidebar = (page: Page) => page.getByRole('treegrid', { name: 'Sources' });
const privateStore = () => mockBuckets({ lake: tinyFiles(HOME, 3) }, { needs: 'keys' });
const tableAt = (names: string[], config?: IcebergEntry['config']) => ({
  names,
  metadata: tinyMetadata(HOME, 2),
  config,
});

test('an Iceberg catalog is browsed with OAuth, and a table is read with vended keys', async ({
  app,
  page,
  closing,
}) => {
  const store = await closing(privateStore());
  const table = tableAt(['shop', 'eu/west', 'órdenes 2024'], vendedKeys(store.url));
  const many = range(0, 70).map((n) => tableAt(['logs', `day_${n}`]));
  const catalog = await closing(mockIceberg([table, ...many], { needs: 'oauth', warehouse: 'prod', pageSize: 20 }));
  await connect(page, 'iceberg://prod', {
    Endpoint: catalog.url,
    'Client id': CLIENT.clientId,
    'Client secret': CLIENT.clientSecret,
  });
  const folder = folderView(page);
  await expect(folder.getByRole('row', { name: /logs/ })).toContainText('Namespace');
  await folder.getByText('logs', { exact: true }).click();
  await expect(async () => {
    await folder.press('End');
    await expect(folder.getByRole('row', { name: /day_69/ })).toContainText('Iceberg table', { timeout: 500 });
  }).toPass();
  await folder.press('Home');
  for (const name of ['logs', 'shop', 'eu/west']) await folder.getByText(name, { exact: true }).click();
  await expect(folder.getByText('órdenes 2024')).toBeVisible();
  expect(catalog.calls.filter(({ url }) => url.pathname.includes('/tables/'))).toEqual([]);

  await folder.getByText('órdenes 2024').click();
  await app.expectRows(2);
  expect(Object.fromEntries(new URL(page.url()).searchParams)).toEqual({
    source: 'iceberg://prod/shop/eu%2Fwest/órdenes 2024',
    endpoint: catalog.url,
  });
  await expect(sidebar(page).getByRole('row', { name: /órdenes 2024/ })).toContainText('Iceberg');
  table.metadata = tinyMetadata(HOME, 3);
  await app.run('SELECT id FROM t');
  await expectIds(app, 3);
  await app.show('Profile');
  await expect(page.getByText('Catalog', { exact: true }).first()).toBeVisible();
  expect(catalog.tokens).toHaveLength(1);
  expect(await allTraces(page)).not.toMatch(SECRETS);
});

test("a link asks for the catalog's token, which a link to another endpoint does not get", async ({
  app,
  page,
  closing,
}) => {
  const store = await closing(privateStore());
  const start = () => closing(mockIceberg([tableAt(['shop', 'orders'], vendedKeys(store.url))], { needs: 'bearer' }));
  const [catalog, other] = [await start(), await start()];
  await app.open({ source: ORDERS, endpoint: catalog.url });
  await expect(page.getByRole('alert')).toContainText('Give a credential for the catalog');
  await expectSteps(page, { reachable: 'passed', cors: 'passed', credentials: 'failed' });
  await expect(checkStep(page, 'range')).toHaveCount(0);
  await fill(page.getByRole('form', { name: 'Access' }), { 'Bearer token': TOKEN });
  await app.expectRows(2);
  await page.evaluate(
    (search) => {
      history.pushState(null, '', search);
      dispatchEvent(new PopStateEvent('popstate'));
    },
    `?${new URLSearchParams({ source: ORDERS, endpoint: other.url })}`,
  );
  await expect(page.getByRole('alert')).toContainText('Give a credential for the catalog');
  expect(JSON.stringify(other.calls)).not.toContain(TOKEN);
});

test("CORS is told apart for the catalog and for its table's store", async ({ app, page, closing }) => {
  const store = await closing(privateStore());
  const catalog = await closing(mockIceberg([tableAt(['shop', 'orders'], vendedKeys(store.url))]));
  const [rule, { cors }] = [page.getByRole('region', { name: 'CORS rule' }), catalog];
  [catalog.cors, store.cors] = [{ exposed: '', allowed: 'Authorization' }, undefined];
  await app.open({ source: ORDERS, endpoint: catalog.url });
  await expect(page.getByRole('alert')).toContainText(/CORS.*X-Iceberg-Access-Delegation/);
  await expectSteps(page, { reachable: 'passed', cors: 'failed' });
  await expect(rule).toContainText('Access-Control-Allow-Headers: Authorization, X-Iceberg-Access-Delegation');

  catalog.cors = cors;
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByRole('region', { name: 'Connection check' })).toContainText(new URL(store.url).host);
  await expectSteps(page, { cors: 'failed' });
  await expect(rule).toContainText('AllowedOrigins');
});

test('where the catalog vends nothing, the user gives keys for the bucket', async ({ app, page, closing }) => {
  const store = await closing(privateStore());
  const catalog = await closing(mockIceberg([tableAt(['shop', 'orders'], { 's3.endpoint': store.url })]));
  await app.open({ source: ORDERS, endpoint: catalog.url });
  await expect(page.getByRole('alert')).toContainText('The catalog gave no credential');
  await fill(page.getByRole('form', { name: 'Access to the store' }), { Endpoint: store.url, ...keyFields(KEYS) });
  await expectIds(app, 2);
  expect(new URL(page.url()).searchParams.get('endpoint')).toBe(catalog.url);
  expect(await allTraces(page)).not.toMatch(SECRETS);
});

test("a Paimon catalog has the same browser, and its table is read at the catalog's snapshot", async ({
  app,
  page,
  closing,
}) => {
  const objects = tableUnder('orders/', 'append_deletes');
  const store = await closing(mockBuckets({ lake: objects }, { needs: 'keys' }));
  const token = { 's3.endpoint': store.url, 's3.access-key': KEYS.accessKeyId, 's3.secret-key': KEYS.secretAccessKey };
  const snapshots = { main: fromUtf8(objects.get('orders/snapshot/snapshot-3')!) };
  const catalog = await closing(
    mockPaimon([{ database: 'shop', name: 'orders', path: `${HOME}/orders`, schemaId: 0, snapshots, token }]),
  );
  await connect(page, 'paimon://lake', { Endpoint: catalog.url, 'Bearer token': TOKEN });
  await expect(folderView(page).getByRole('row', { name: /shop/ })).toContainText('Database');
  await folderView(page).getByText('shop').click();
  await expect(folderView(page).getByRole('row', { name: /orders/ })).toContainText('Paimon table');
  await folderView(page).getByText('orders').click();
  const third = casesOf('append_deletes').find(
    ({ sql, version }) => sql === 'SELECT * FROM t' && version.snapshot === '3',
  )!;
  await app.expectRows(third.rows.length);
  expect(await allTraces(page)).not.toMatch(SECRETS);
});
