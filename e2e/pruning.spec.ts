import { expect } from '@playwright/test';
import { noteOf, test } from './fixtures';

const SQL = 'SELECT * FROM t WHERE id BETWEEN 123456 AND 123460';

test("a filter's reported bytes and requests equal the server's own count", async ({ app, page, store }) => {
  await app.open({ source: `${store.url}/readings.parquet`, sql: SQL });
  await app.expectRows(5);
  await expect(app.cells(5)).toHaveText(['123460', '20', noteOf(123_460)]);
  await expect(app.status).toHaveAttribute('data-bytes', String(store.counts.bytes));
  await expect(app.status).toHaveAttribute('data-requests', String(store.counts.requests));
  expect(store.counts.bytes).toBeLessThan(250_000);
  await app.show('Profile');
  await expect(page.getByRole('grid', { name: 'Requests' }).getByRole('rowheader')).toHaveCount(store.counts.requests);
  await expect(page.locator('summary')).toContainText(['Scanner', 'TableReader', 'FileReader', 'ParquetReader', 'IO']);
});

test('a click goes from the map down to a page, and on to its request', async ({ app, page, store }) => {
  await app.open({ source: `${store.url}/readings.parquet`, sql: SQL, view: 'pruning' });
  await app.expectRows(5);
  const funnel = page.getByRole('table', { name: 'Pruning funnel' });
  await expect(funnel.getByRole('row', { name: /^Statistics/ })).toContainText('−350,000');
  await expect(funnel.getByRole('row').last().getByRole('cell').last()).toHaveText('5');

  const map = page.getByRole('grid', { name: 'Row groups by column' });
  await map.getByRole('rowheader').first().click();
  await expect(app.inspector).toContainText('Skipped: id here ends at 49999, before your 123456.');

  await map.getByRole('img', { name: /^id in row group 2/ }).click();
  const pages = page.getByRole('grid', { name: 'Pages' });
  await pages.getByRole('rowheader', { name: 'Skipped: page index' }).last().click();
  await expect(app.inspector).toContainText(/id here starts at \d+, after your 123460\./);

  await pages.getByRole('rowheader', { name: 'Read' }).click();
  await expect(app.inspector.getByRole('heading', { level: 2 })).toHaveText('Page 2 of id');
  await app.inspector.getByRole('button', { name: /^Filter pages/ }).click();
  await expect(page.getByRole('grid', { name: 'Requests' }).getByRole('row', { selected: true })).toContainText(
    'Filter pages',
  );
  await app.inspector.getByRole('button', { name: 'Data pages of id, row group 2' }).click();
  await expect(
    page.getByRole('grid', { name: 'Parts of the file' }).getByRole('row', { selected: true }),
  ).toContainText('id');
});

test('a row group stays in view when its pages open beneath the map', async ({ app, page }) => {
  await app.open({ source: 'samples/events.parquet', sql: 'SELECT * FROM t WHERE id = 115000', view: 'pruning' });
  const chunk = page.getByRole('img', { name: /^id in row group 11/ });
  await chunk.click();
  await expect(page.getByRole('grid', { name: 'Pages' }).getByRole('rowheader').first()).toBeVisible();
  await expect(chunk).toBeInViewport({ ratio: 1 });
});

test('a cell leads to its page', async ({ app, page, store }) => {
  await app.open({ source: `${store.url}/readings.parquet`, sql: SQL });
  await app.cells(1).first().click();
  await expect(app.inspector).toContainText('123,456');
  await app.inspector.getByRole('button', { name: 'id', exact: true }).click();
  await expect(page.getByRole('grid', { name: 'Pages' }).getByRole('row', { selected: true })).toContainText('Read');
});

test('a term that no index can test says so', async ({ app, page, store }) => {
  await app.open({
    source: `${store.url}/readings.parquet`,
    sql: 'SELECT id FROM t WHERE id + 1 = 5',
    view: 'pruning',
  });
  await app.expectRows(1);
  await page.getByRole('rowheader', { name: 'could not check' }).first().click();
  await expect(app.inspector).toContainText('a cast or a function');
});

test('with every optimisation off, the rows are the same and nothing is skipped', async ({ app, page, store }) => {
  await app.open({ source: `${store.url}/readings.parquet`, sql: SQL, view: 'pruning', disable: 'all' });
  await app.expectRows(5);
  await expect(page.getByRole('row', { name: /^Row filter/ })).toContainText('−399,995');
});
