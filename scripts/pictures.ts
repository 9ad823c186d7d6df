// Takes the pictures in docs/images from the built app: npm run pictures [-- NAME…]
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { ensureBrowser } from './browser';
import { serveFolder } from './range-server';

const ROOT = join(import.meta.dirname, '..');
const SETTLE_MS = 1500;

interface Picture {
  /** The page's URL parameters. `fixtures/` at the start of a source is that folder. */
  link: Record<string, string>;
  act?: (page: Page) => Promise<void>;
}

const EVENTS = 'samples/events.parquet';
const ONE_HOUR = "SELECT * FROM t WHERE ts >= '2025-03-09 10:00' AND ts < '2025-03-09 11:00'";

const PICTURES: Record<string, Picture> = {
  schema: {
    link: { source: EVENTS, view: 'schema' },
    async act(page) {
      await page.getByRole('button', { name: 'Values' }).click();
      await page.getByRole('button', { name: 'Read a sample' }).click();
      await page.getByRole('grid', { name: 'Fields' }).getByText('amount').click();
    },
  },
  pruning: {
    link: { source: EVENTS, sql: ONE_HOUR, view: 'pruning' },
    act: (page) =>
      page
        .getByRole('img', { name: /^ts in row group \d+: [1-9]/ })
        .first()
        .click(),
  },
  profile: { link: { source: EVENTS, sql: 'SELECT country, sum(amount) FROM t GROUP BY country', view: 'profile' } },
  layout: { link: { source: EVENTS, sql: 'SELECT * FROM t ORDER BY ts DESC LIMIT 20', view: 'layout' } },
  advice: {
    link: {
      source: 'samples/activity.parquet',
      sql: 'SELECT id, event.kind FROM t WHERE event.build = 4125',
      view: 'advice',
    },
    act: (page) => page.getByText('DuckDB', { exact: true }).click(),
  },
  providers: { link: { source: 'samples/photos/', view: 'providers' } },
  indexes: {
    link: { source: 'fixtures/data/paimon/global_indexes/', snapshot: '12', view: 'providers' },
    act: (page) => page.getByRole('img', { name: /^code: .*B-tree index, stale/ }).click(),
  },
  buckets: { link: { source: 'samples/stock/', sql: 'SELECT * FROM t WHERE sku = 4217', view: 'buckets' } },
  variant: {
    link: { source: 'samples/activity.parquet', sql: "SELECT * FROM t WHERE event.kind = 'checkout'", view: 'variant' },
  },
  history: { link: { source: 'samples/shipments/', view: 'history' } },
  fate: { link: { source: 'samples/shipments/', view: 'history', show: 'fate', trace: 'id = 2417' } },
};

const wanted = process.argv.slice(2);
const [app, project] = [await serveFolder(join(ROOT, 'dist', 'app')), await serveFolder(ROOT)];
const browser = await chromium.launch({ executablePath: ensureBrowser() });
try {
  for (const [name, { link, act }] of Object.entries(PICTURES)) {
    if (wanted.length > 0 && !wanted.includes(name)) continue;
    const page = await browser.newPage({ viewport: { width: 1440, height: 840 } });
    const source = link.source.startsWith('fixtures/') ? `${project.url}/${link.source}` : link.source;
    await page.goto(`${app.url}/index.html?${new URLSearchParams({ ...link, source })}`);
    await page.locator('[data-scan-state=done]').waitFor();
    await act?.(page);
    await page.waitForTimeout(SETTLE_MS);
    await page.screenshot({ path: join(ROOT, 'docs', 'images', `${name}.png`) });
    await page.close();
  }
} finally {
  await browser.close();
  for (const server of [app, project]) server.close();
}
