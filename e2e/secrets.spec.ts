import { expect, type Page } from '@playwright/test';
import { range } from '../src/testing/fixtures';
import { KEYS, mockBuckets, mockServer, objectAnswer, s3Error, TOKEN } from '../src/testing/servers/mock-store';
import { parquetOf } from '../src/testing/objects';
import { allTraces, connect, expectIds, expectSteps, fill, keyFields, openTyped, savedText, test } from './connecting';
import type { AppPage } from './fixtures';

const ROWS = 200_000;
const FILE = parquetOf(range(0, ROWS));
const SECRETS = /sEcReT|AKIDLAKE|hunter2|tok_0f8a|X-Amz-/i;

/** All that the user can copy, save or see of a run. */
async function everythingOf(app: AppPage, page: Page): Promise<string> {
  await app.show('Profile');
  await page.getByRole('grid', { name: 'Requests' }).getByRole('rowheader').first().click();
  await page.getByRole('button', { name: 'Copy link' }).click();
  const texts = [
    await page.evaluate(() => navigator.clipboard.readText()),
    await savedText(page, 'Save as JSON'),
    await savedText(page, 'Save a trace'),
  ];
  return [...texts, await allTraces(page)].join('\n');
}

test('no link, history, storage, export or error holds a key, a token or a signature', async ({
  app,
  page,
  closing,
}) => {
  await page.addInitScript(() => localStorage.setItem('lakeglass.settings', '{"version":1,"diskCache":true}'));
  const bucket = await closing(mockBuckets({ lake: new Map([['k.parquet', FILE]]) }, { needs: 'keys' }));
  const web = await closing(mockServer(({ headers }) => objectAnswer(FILE, headers.range)));
  const ways = [
    () =>
      connect(page, 's3://lake/k.parquet', {
        Endpoint: bucket.url,
        ...keyFields({ ...KEYS, sessionToken: 'hunter2' }),
      }),
    () => connect(page, `${web.url}/bearer.parquet`, { 'Bearer token': TOKEN }),
    () => openTyped(page, `${web.url}/signed.parquet?X-Amz-Credential=${KEYS.accessKeyId}&X-Amz-Signature=hunter2`),
  ];
  let seen = '';
  for (const open of ways) {
    bucket.habit = web.habit = undefined;
    await open();
    await expectIds(app, ROWS);
    await app.run('SELECT _file, id FROM t WHERE id = 7');
    await app.expectRows(1);
    seen += await everythingOf(app, page);
    bucket.habit = web.habit = ({ url, headers }) =>
      s3Error(403, 'AccessDenied', `<Message>${url.search} ${headers.authorization}</Message>`);
    await app.run('SELECT min(id + 1) FROM t');
    await expect(page.getByRole('alert')).toContainText('AccessDenied');
    seen += await everythingOf(app, page);
  }
  for (const typed of [
    `s3://${KEYS.accessKeyId}:${KEYS.secretAccessKey}@lake/k`,
    's3://lake/k?secret_key=hunter2',
    `http://me:hunter2@${new URL(web.url).host}/k`,
  ]) {
    await openTyped(page, typed);
    await expect(page.getByRole('alert')).toContainText('Not supported');
    seen += await allTraces(page);
  }
  for (const sent of [KEYS.accessKeyId, TOKEN, 'hunter2'])
    expect(JSON.stringify([bucket.calls, web.calls])).toContain(sent);
  for (const searched of ['lakeglass.recent', 'lakeglass-profile', 'traceEvents', 'signed.parquet'])
    expect(seen).toContain(searched);
  expect(seen).toMatch(/v1-[0-9a-f]{64}/);
  expect(SECRETS.exec(seen)?.[0]).toBeUndefined();
});

test('a link never takes a held credential to another endpoint or bucket, and a reload forgets it', async ({
  app,
  page,
  closing,
}) => {
  const objects = new Map([['k.parquet', parquetOf([0])]]);
  const [own, other] = await Promise.all(
    [1, 2].map(() => closing(mockBuckets({ lake: objects, second: objects }, { needs: 'keys' }))),
  );
  await connect(page, 's3://lake/k.parquet', { Endpoint: own.url, ...keyFields(KEYS) });
  await app.expectRows(1);
  const follow = (parameters: Record<string, string>) =>
    page.evaluate(
      (search) => {
        history.pushState(null, '', search);
        dispatchEvent(new PopStateEvent('popstate'));
      },
      `?${new URLSearchParams(parameters)}`,
    );
  for (const link of [
    { source: 's3://lake/k.parquet', endpoint: other.url },
    { source: 's3://second/k.parquet', endpoint: own.url },
  ]) {
    await follow(link);
    await expectSteps(page, { credentials: 'failed' });
    await follow({ source: 's3://lake/k.parquet', endpoint: own.url });
    await app.expectRows(1);
  }
  expect(other.calls.length).toBeGreaterThan(0);
  expect(JSON.stringify([other.calls, own.calls.filter(({ url }) => url.pathname.startsWith('/second'))])).not.toMatch(
    SECRETS,
  );
  await page.reload();
  await expect(page.getByRole('alert')).toContainText('give access keys');
});

test("a pasted signature does not follow a link's endpoint", async ({ app, page, closing }) => {
  const planted = await closing(mockServer(() => ({ status: 404 })));
  for (const source of ['az://', 'az://box/']) {
    await app.open({ source, endpoint: planted.url });
    await app.expectState('failed');
    await openTyped(page, 'az://box/k.parquet?sv=1&sig=hunter2');
    await expect(page.getByRole('alert')).toContainText('which storage account');
  }
  expect(JSON.stringify(planted.calls)).not.toMatch(SECRETS);
});

test('among several URLs, a token is for the one that was denied', async ({ app, page, closing }) => {
  const [free, locked] = await Promise.all(
    [0, 1].map((id) => closing(mockServer(({ headers }) => objectAnswer(parquetOf([id]), headers.range)))),
  );
  locked.habit = ({ headers }) => (headers.authorization ? undefined : { status: 401 });
  await app.open({ source: `${free.url}/a.parquet ${locked.url}/b.parquet` });
  await fill(page.getByRole('form', { name: 'Access' }), { 'Bearer token': TOKEN });
  await expectIds(app, 2);
  expect(JSON.stringify(free.calls)).not.toMatch(SECRETS);
});

test('a link that lacks a query string asks for it, and reads no other object', async ({ app, page, closing }) => {
  const mock = await closing(
    mockServer(({ url, headers }) =>
      objectAnswer(parquetOf(range(0, Number(url.searchParams.get('code') ?? 9))), headers.range),
    ),
  );
  await app.open({ source: `${mock.url}/k.parquet?code=1` });
  await app.expectRows(1);
  await openTyped(page, `${mock.url}/k.parquet?code=2`);
  await app.expectRows(2);
  await page.goBack();
  await app.expectRows(1);
  await page.reload();
  await expect(page.getByRole('alert')).toContainText('Paste the whole URL');
});
