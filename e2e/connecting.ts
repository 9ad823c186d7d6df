// Steps that the tests of stores share.
import { readFileSync } from 'node:fs';
import { expect, type Locator, type Page } from '@playwright/test';
import type { Mock } from '../src/testing/servers/mock-store';
import { type AppPage, test as base } from './fixtures';

export const SUM = 'SELECT count(*) AS n, sum(id) AS total FROM t';

export const test = base.extend<{ closing: <M extends Mock>(mock: Promise<M>) => Promise<M> }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  closing: async ({}, provide) => {
    const mocks: Promise<Mock>[] = [];
    await provide((mock) => (mocks.push(mock), mock));
    for (const mock of mocks) (await mock).close();
  },
});

export const keyFields = ({ accessKeyId, secretAccessKey, sessionToken = '' }: Record<string, string>) => ({
  'Access key': accessKeyId,
  'Secret key': secretAccessKey,
  'Session token': sessionToken,
});

export async function fill(form: Locator, fields: Record<string, string>, button = 'Connect') {
  for (const [label, value] of Object.entries(fields)) await form.getByLabel(label, { exact: true }).fill(value);
  await form.getByRole('button', { name: button }).click();
}

/** From the first screen, or the top bar, by the Access menu. */
export async function connect(page: Page, address: string, fields: Record<string, string>) {
  if (page.url() === 'about:blank') await page.goto('');
  await page.getByLabel('Source URL').fill(address);
  await page.getByRole('button', { name: 'Access…' }).click();
  await fill(page.getByRole('dialog', { name: 'Access' }), fields);
}

export async function openTyped(page: Page, address: string) {
  await page.getByLabel('Source URL').fill(address);
  await page.getByLabel('Source URL').press('Enter');
}

/** For files that hold the ids from 0, each once. */
export async function expectIds(app: AppPage, count: number) {
  await app.expectRows(count);
  await app.run(SUM);
  await expect(app.cells(1)).toHaveText([String(count), String((count * (count - 1)) / 2)]);
}

export const checkStep = (page: Page, step: string) =>
  page.getByRole('region', { name: 'Connection check' }).locator(`[data-step=${step}]`);

export async function expectSteps(page: Page, outcomes: Record<string, string>) {
  for (const [step, outcome] of Object.entries(outcomes))
    await expect(checkStep(page, step)).toHaveAttribute('data-outcome', outcome);
}

/** Serves the built app at a made-up origin, with no request leaving the browser. */
export async function hostAppAt(page: Page, base: string) {
  await page.context().route(`${new URL(base).origin}/**`, (route) => {
    const path = route.request().url().replace(/\?.*/, '');
    return path.startsWith(base)
      ? route.fulfill({ path: `dist/app/${path.slice(base.length) || 'index.html'}` })
      : route.fulfill({ status: 404 });
  });
}

/** The link, every entry of the history, the markup and all that is stored, as one text. */
export async function allTraces(page: Page): Promise<string> {
  const { entries } = await (await page.context().newCDPSession(page)).send('Page.getNavigationHistory');
  const stored = await page.evaluate(async () => {
    const texts = [
      JSON.stringify([
        { ...localStorage },
        { ...sessionStorage },
        await indexedDB.databases(),
        await caches.keys(),
        document.cookie,
      ]),
    ];
    const visit = async (folder) => {
      for await (const entry of folder.values()) {
        texts.push(entry.name);
        if (entry.kind === 'directory') await visit(entry);
        else texts.push(await entry.getFile().then((file) => file.text(), String));
      }
    };
    await visit(await navigator.storage.getDirectory());
    return [
      ...texts,
      ...Array.from(document.querySelectorAll('input'), ({ type, value }) => (type === 'password' ? '' : value)),
    ];
  });
  return [page.url(), ...entries.flatMap(({ url, title }) => [url, title]), await page.content(), ...stored].join('\n');
}

export async function savedText(page: Page, button: string): Promise<string> {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: button }).click(),
  ]);
  return readFileSync(await download.path(), 'utf8');
}
