import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { int32s, intPage, leaf, oneColumn } from '../src/testing/writers/parquet-builder';
import { savedText } from './connecting';
import { READINGS, test } from './fixtures';

const SEVENS = "SELECT id FROM t WHERE note LIKE '%sensor 7'";

async function openMenu(page: Page, title: string) {
  await page.getByRole('button', { name: new RegExp(`^${title}`) }).click();
  return page.getByRole('dialog', { name: title });
}

const saved = async (page: Page, button: string) => JSON.parse(await savedText(page, button));

test('a list of 100,000 keys filters, and prunes the row groups that hold none', async ({ app, page, store }) => {
  await app.open({
    source: `${store.url}/readings.parquet`,
    sql: 'SELECT id FROM t WHERE id IN $keys',
    view: 'profile',
  });
  await app.expectState('failed');
  const keys = Array.from({ length: 100_000 }, (_, i) => READINGS - 500 + i).join('\r\n');
  const menu = await openMenu(page, 'Keys');
  await menu
    .getByLabel('A file of keys')
    .setInputFiles({ name: 'keys.txt', mimeType: 'text/plain', buffer: Buffer.from(keys) });
  await expect(menu).toContainText('100,000 keys');
  await page.keyboard.press('Escape');
  await app.expectRows(500);
  const { pruning } = await saved(page, 'Save as JSON');
  expect(pruning.rowGroups.filter(({ fate }) => fate === 'statistics')).toHaveLength(7);
});

test('an optimisation is turned off from the page, and two runs are compared', async ({ app, page, store }) => {
  await app.open({ source: `${store.url}/readings.parquet`, sql: 'SELECT note FROM t WHERE id = 5', view: 'profile' });
  await app.expectRows(1);
  const pruned = Number(await app.status.getAttribute('data-bytes'));
  await (await openMenu(page, 'Optimisations')).getByRole('button', { name: 'All off' }).click();
  await page.keyboard.press('Escape');
  await expect(page).toHaveURL(/disable=all/);
  await expect.poll(async () => Number(await app.status.getAttribute('data-bytes'))).toBeGreaterThan(10 * pruned);
  await app.expectRows(1);
  await page.getByRole('button', { name: 'All runs' }).click();
  await expect(page.getByRole('region', { name: 'Runs' })).toContainText('2 runs');
  await expect(page.getByRole('table', { name: 'Two runs compared' })).toContainText('BytesFetched');
});

test('the trace holds the workers and every request', async ({ app, page, store }) => {
  await app.open({ source: `${store.url}/readings.parquet`, sql: SEVENS, view: 'profile' });
  await app.expectRows(READINGS / 40);
  const { traceEvents } = await saved(page, 'Save a trace');
  expect(traceEvents.filter(({ args }) => args?.object?.endsWith('readings.parquet'))).toHaveLength(
    store.counts.requests,
  );
  expect(traceEvents.some(({ args }) => /worker/i.test(args?.name))).toBe(true);
});

test('the disk cache outlasts the page, until it is cleared', async ({ app, page, store }) => {
  const bytesOf = async (action: () => Promise<unknown>) => {
    const before = store.counts.bytes;
    await action();
    await app.expectRows(READINGS / 40);
    return store.counts.bytes - before;
  };
  await app.open({ source: `${store.url}/readings.parquet`, sql: 'SELECT count(*) FROM t' });
  const menu = await openMenu(page, 'Caches');
  await menu.getByRole('checkbox').click();
  await expect(menu).toContainText('Bytes, on disk');
  expect(await page.evaluate(() => localStorage['lakeglass.settings'])).toBe('{"version":1,"diskCache":true}');
  const cold = await bytesOf(() => app.open({ source: `${store.url}/readings.parquet`, sql: SEVENS }));
  await openMenu(page, 'Caches');
  const held = (name: string) => menu.getByRole('row', { name }).getByRole('cell').first();
  await expect(held('on disk')).toHaveText(await held('in memory').innerText());
  expect(await bytesOf(() => page.reload())).toBeLessThan(cold / 20);
  await (await openMenu(page, 'Caches')).getByRole('button', { name: 'Clear all' }).click();
  await expect(held('on disk')).toHaveText('0 B');
  expect(await bytesOf(() => page.reload())).toBeGreaterThan(cold / 2);
});

test('Verify passes an honest file, and names the statistic that lies', async ({ app, page, store, folder }) => {
  const verify = async () => {
    const menu = await openMenu(page, 'Verify');
    await expect(menu).toContainText(/reads up to [\d.]+ [kM]?B/);
    await menu.getByRole('button', { name: 'Start' }).click();
    return menu.getByRole('alert');
  };
  await app.open({ source: `${store.url}/readings.parquet`, sql: SEVENS });
  await app.expectRows(READINGS / 40);
  await expect(await verify()).toContainText('Verified. The 10,000 rows');
  const metadata = { 12: { 3: 0n, 5: int32s(6), 6: int32s(5) } };
  writeFileSync(
    join(folder, 'liar.parquet'),
    oneColumn(leaf('required', 'c'), { pages: [intPage(5, 99, 6)], metadata }),
  );
  await app.open({ source: `${store.url}/liar.parquet`, sql: 'SELECT c FROM t WHERE c = 99' });
  await app.expectRows(0);
  await expect(await verify()).toContainText(/liar\.parquet.*statistics of c in row group 0/);
  await page.getByRole('button', { name: 'Show the true rows' }).click();
  await app.expectRows(1);
});

for (const role of ['scanner', 'io', 'coordinator']) {
  test(`the death of a ${role} worker fails the query, and the next one works`, async ({ app, page, store }) => {
    store.habits.stallAfter = 2;
    await app.open({ source: `${store.url}/readings.parquet`, sql: SEVENS });
    await expect.poll(() => store.counts.stalled).toBeGreaterThan(0);
    const watched = () => page.evaluate(async () => (await navigator.locks.query()).pending?.length);
    await expect.poll(watched).toBe(page.workers().length);
    const names = await Promise.all(page.workers().map((worker) => worker.evaluate(() => self.name)));
    await page.workers()[names.indexOf(role)].evaluate(() => void setTimeout(() => close()));
    await expect(page.getByRole('alert')).toContainText('A worker stopped');
    store.habits.stallAfter = Infinity;
    await page.getByRole('button', { name: 'Try again' }).click();
    await app.expectRows(READINGS / 40);
  });
}

test('a missing file fails a list of URLs, until the user skips it', async ({ app, page, store }) => {
  await app.open({ source: `${store.url}/{readings,gone}.parquet`, sql: 'SELECT id FROM t WHERE id < 9' });
  await expect(page.getByRole('alert')).toContainText('gone.parquet');
  await page.getByRole('button', { name: 'Skip missing files' }).click();
  await app.expectRows(9);
  await expect(page.getByRole('note')).toContainText(/Skipped, as missing: .*gone\.parquet/);
});

test('a picked folder of Hive partitions is one table', async ({ app, page }) => {
  await page.goto('');
  await page.locator('input[webkitdirectory]').setInputFiles('fixtures/data/sets/hive');
  await app.expectState('done');
  await app.run("SELECT DISTINCT year, city FROM t WHERE city LIKE 'S%' ORDER BY year");
  await app.expectRows(2);
  await expect(app.cells(2)).toHaveText(['2024', 'São Paulo']);
});
