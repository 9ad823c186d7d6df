import { expect } from '@playwright/test';
import { range } from '../src/testing/fixtures';
import { KEYS } from '../src/testing/servers/mock-store';
import { allRowsOf, filesNamed, merged, ODD_NAMES, parquetOf, tableUnder } from '../src/testing/objects';
import { allTraces, checkStep, connect, expectIds, expectSteps, fill, keyFields, test } from './connecting';
import { MINIO, startMinio } from './emulators';

const MANY = 1100;

test.skip(!MINIO, 'MinIO was not found');

let minio: Awaited<ReturnType<typeof startMinio>>;

test.beforeAll(async () => {
  test.setTimeout(120_000);
  const lake = merged(
    filesNamed(range(0, MANY).map((n) => `many/part-${String(n).padStart(4, '0')}.parquet`)),
    filesNamed(ODD_NAMES.map((name) => `odd keys+/${name}.parquet`)),
    tableUnder('wh/shop.db/orders/', 'partitions_java'),
    tableUnder('wh/shop.db/tagged/', 'tags_branches'),
    new Map([['big/a b+c 数据.parquet', parquetOf(range(0, 200_000))]]),
  );
  minio = await startMinio({ lake, empty: new Map() });
});
test.afterAll(() => minio?.close());

const access = (keys = KEYS) => ({ Endpoint: minio.url, ...keyFields(keys) });

test('a folder of over 1,000 keys is one table', async ({ app, page }) => {
  await connect(page, 's3://lake/many', access());
  await expect(app.status).toHaveAttribute('data-scan-state', 'done', { timeout: 45_000 });
  await app.expectRows(MANY);
  await app.run("SELECT id FROM t WHERE _file = 's3://lake/many/part-1099.parquet'");
  await expect(app.cells(1)).toHaveText(['1099']);
});

test('keys with spaces, +, % and Chinese are listed and read', async ({ app, page }) => {
  await connect(page, 's3://lake/odd keys+/', access());
  await expectIds(app, ODD_NAMES.length);
  await app.run('SELECT _file FROM t ORDER BY id');
  for (const [i, name] of ODD_NAMES.entries())
    await expect(app.cells(i + 1)).toHaveText([`s3://lake/odd keys+/${name}.parquet`]);
});

test('the buckets are browsed down to a Paimon table, and through a long listing', async ({ app, page }) => {
  await connect(page, 's3://', access());
  const folder = page.getByRole('treegrid', { name: 'Folder' });
  for (const name of ['lake', 'wh', 'shop.db']) await folder.getByText(name, { exact: true }).click();
  await expect(folder.getByRole('row', { name: /shop\.db/ })).toContainText('Database');
  await expect(folder.getByRole('row', { name: /orders/ })).toContainText('Paimon table');
  await folder.getByRole('row', { name: /many/ }).locator('.tree-toggle').click();
  await expect(async () => {
    await folder.press('End');
    await expect(folder.getByText('part-1099.parquet')).toBeVisible({ timeout: 500 });
  }).toPass();
  await folder.getByText('orders', { exact: true }).click();
  await app.expectRows(allRowsOf('partitions_java').length);
  expect(new URL(page.url()).searchParams.get('source')).toBe('s3://lake/wh/shop.db/orders/');
});

test('temporary keys read a table by its host name, and listing finds its tags', async ({ app, page }) => {
  await app.open({
    source: 's3://lake/wh/shop.db/tagged',
    endpoint: minio.url.replace('127.0.0.1', 'localhost'),
    style: 'virtual',
  });
  const keys = await minio.temporaryKeys();
  await fill(page.getByRole('form', { name: 'Access' }), keyFields(keys));
  await app.expectRows(allRowsOf('tags_branches').length);
  await app.run('SELECT tag_name FROM t$tags');
  await expect(app.cells(1)).toHaveCount(1);
  expect(await allTraces(page)).not.toContain(keys.sessionToken.slice(-30));
});

test('a presigned URL opens, and its signature is kept nowhere', async ({ app, page }) => {
  await app.open({ source: await minio.presign('lake/big/a b+c 数据.parquet') });
  await expectIds(app, 200_000);
  expect(await allTraces(page)).not.toMatch(/X-Amz|AKID/i);
});

test('a wrong secret is named, and the right one then works', async ({ app, page }) => {
  await connect(page, 's3://lake/odd keys+/', access({ ...KEYS, secretAccessKey: 'hunter2-hunter2' }));
  await expect(page.getByRole('alert')).toContainText(/SignatureDoesNotMatch.*secret key is wrong/);
  await expectSteps(page, { reachable: 'passed', cors: 'passed', credentials: 'failed', range: 'untried' });
  await expect(checkStep(page, 'credentials')).toContainText('secret key is wrong');
  expect(await allTraces(page)).not.toContain('hunter2');
  await fill(page.getByRole('form', { name: 'Access' }), keyFields(KEYS));
  await app.expectRows(ODD_NAMES.length);
});
