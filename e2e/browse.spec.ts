import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { range } from '../src/testing/fixtures';
import { KEYS, mockBuckets, type Objects } from '../src/testing/servers/mock-store';
import { allRowsOf, filesNamed, merged, tableUnder, under } from '../src/testing/objects';
import { filesOf, WAREHOUSE } from '../src/testing/paimon';
import { expectIds, fill, openTyped, test } from './connecting';
import { drop } from './fixtures';

const folderView = (page: Page) => page.getByRole('treegrid', { name: 'Folder' });
const sidebar = (page: Page) => page.getByRole('treegrid', { name: 'Sources' });

function write(folder: string, objects: Objects) {
  for (const [path, bytes] of objects) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
}

test('a dropped warehouse is browsed, by keyboard too, and a view reaches the table beside it', async ({
  app,
  page,
}) => {
  await drop(page, [WAREHOUSE]);
  await page.getByLabel('Find a name').fill('media');
  await expect(folderView(page).getByRole('row', { name: /media\.db/ })).toContainText('Database');
  for (const key of ['ArrowDown', 'ArrowRight']) await folderView(page).press(key);
  await expect(folderView(page).getByRole('row', { name: /^views(?!\.)/ })).toContainText('Paimon table');
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter']) await folderView(page).press(key);
  await app.expectRows(allRowsOf('media.db/views').length);
  await sidebar(page).locator('.tree-toggle.closed').click();
  await sidebar(page).getByText('blobs', { exact: true }).click();
  await expect(page).toHaveURL(/local%3Apaimon%2Fblobs%2F/);
  await app.expectRows(allRowsOf('blobs').length);
  await page.goBack();
  await app.expectRows(allRowsOf('media.db/views').length);

  await page.reload();
  await expect(page.getByRole('alert')).toContainText('Drop or choose it again');
  await page.locator('input[webkitdirectory]').setInputFiles(WAREHOUSE);
  await app.expectRows(allRowsOf('media.db/views').length);
});

test('folders of over 100 files, dropped together with a file, are one table', async ({ app, page, folder }) => {
  write(folder, filesNamed([...range(0, 250).map((n) => `several/day=${n % 2}/${n}.parquet`), 'several/last.parquet']));
  await drop(
    page,
    ['day=0', 'day=1', 'last.parquet'].map((name) => join(folder, 'several', name)),
  );
  await expectIds(app, 251);
});

test('a picked file counts whatever its name, but a marker beside it does not', async ({ app, page, folder }) => {
  const objects = merged(
    filesNamed(['picked/a.parquet', 'picked/_b.parquet']),
    new Map([['picked/_SUCCESS', new Uint8Array(1)]]),
  );
  write(folder, objects);
  await drop(
    page,
    [...objects.keys()].map((path) => join(folder, path)),
  );
  await expectIds(app, 2);
});

test('a copied table is told where its files went, and the link keeps that', async ({ app, page, store, folder }) => {
  write(
    folder,
    new Map(
      Array.from(filesOf('external'), ([path, bytes]) => [
        `copied/${path.startsWith('part=') ? 'data/' : ''}${path}`,
        bytes,
      ]),
    ),
  );
  await app.open({ source: `${store.url}/copied/` });
  await expect(page.getByRole('alert')).toContainText('paimon-external');
  await fill(
    page.getByRole('form', { name: 'Moved files' }),
    { 'Moved from': 'file:///tmp/paimon-external', 'Moved to': 'data' },
    'Look there',
  );
  await app.expectRows(allRowsOf('external').length);
  await page.reload();
  await app.expectRows(allRowsOf('external').length);
});

test('a bucket is browsed until everything is asked for, and is recent on the next visit', async ({
  app,
  page,
  closing,
}) => {
  const mock = await closing(
    mockBuckets({ lake: filesNamed(['2023/0.parquet', '2024/1.parquet', '<b>x<b>/2.parquet']) }),
  );
  await app.open({ source: 's3://lake', endpoint: mock.url });
  await expect(folderView(page).getByRole('rowheader')).toHaveText(['<b>x<b>', '2023', '2024']);
  await page.getByRole('button', { name: 'Query everything beneath' }).click();
  await expectIds(app, 3);
  await page.goto('');
  const recent = page.getByRole('region', { name: 'Recent' });
  await recent.getByRole('button', { name: 's3://lake/**' }).click();
  await app.expectRows(3);
  await page.goto('');
  await recent.getByRole('button', { name: 'Forget these' }).click();
  await page.reload();
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
  await expect(recent).toHaveCount(0);
});

test('recent sources of version 1 open, and those of a later version are left alone', async ({ app, page, store }) => {
  const put = (value: object) =>
    page.evaluate((text) => localStorage.setItem('lakeglass.recent', text), JSON.stringify(value));
  await page.goto('');
  await put({ version: 1, sources: [{ source: `${store.url}/hostile.parquet` }, { source: 7 }] });
  await page.reload();
  await page.getByRole('region', { name: 'Recent' }).getByRole('listitem').getByRole('button').click();
  await app.expectRows(4);
  await put({ version: 2 });
  await page.reload();
  await app.expectRows(4);
  expect(await page.evaluate(() => localStorage.getItem('lakeglass.recent'))).toBe('{"version":2}');
});

test("the command serves a bucket that has no CORS, with the shell's keys", async ({ app, page, closing, context }) => {
  const lake = under(
    'wh/',
    merged(tableUnder('shop.db/orders/', 'partitions_cast'), filesNamed(['logs/0.parquet', 'logs/1.parquet'])),
  );
  const mock = await closing(mockBuckets({ lake }, { needs: 'keys' }));
  mock.cors = undefined;
  const env = {
    AWS_ACCESS_KEY_ID: KEYS.accessKeyId,
    AWS_SECRET_ACCESS_KEY: KEYS.secretAccessKey,
    AWS_ENDPOINT_URL: mock.url,
  };
  const command = spawn(process.execPath, ['dist/cli/lakeglass.js', 's3://lake/wh', '--no-open'], { env });
  try {
    await page.goto(/http\S+/.exec(String((await once(command.stdout, 'data'))[0]))![0]);
    for (const name of ['shop.db', 'orders']) await folderView(page).getByText(name, { exact: true }).click();
    await app.expectRows(allRowsOf('partitions_cast').length);
    expect(page.url()).not.toContain('token');
    await openTyped(page, 'served://wh/logs/*.parquet');
    await page.reload();
    await expectIds(app, 2);
    const otherTab = await context.newPage();
    await otherTab.goto(page.url());
    await expect(otherTab.getByRole('alert')).toContainText('Open the link that the command printed');
  } finally {
    command.kill();
  }
});
