// What browsers meet at real servers and stores, each played by a loopback server.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from '@playwright/test';
import { range } from '../src/testing/fixtures';
import {
  KEYS,
  type Mock,
  mockBuckets,
  mockHub,
  mockServer,
  objectAnswer,
  s3Error,
  TOKEN,
} from '../src/testing/servers/mock-store';
import { allRowsOf, filesNamed, merged, ODD_NAMES, parquetOf, tableUnder } from '../src/testing/objects';
import { checkStep, connect, expectIds, expectSteps, fill, hostAppAt, keyFields, openTyped, test } from './connecting';
import { freePort } from './emulators';

const ROWS = 200_000;
const FILE = parquetOf(range(0, ROWS));

const fileServer = () => mockServer(({ headers }) => objectAnswer(FILE, headers.range));
const withMethod = ({ calls }: Mock, wanted: string) => calls.filter(({ method }) => method === wanted);

test.describe('HTTP', () => {
  test('a signed read is one bounded range within the object, with no preflight', async ({ app, page, closing }) => {
    const mock = await closing(mockBuckets({ lake: new Map([['k.parquet', FILE]]) }, { needs: 'keys' }));
    await connect(page, 's3://lake/k.parquet', { Endpoint: mock.url, ...keyFields(KEYS) });
    await expectIds(app, ROWS);
    expect(withMethod(mock, 'OPTIONS')).toEqual([]);
    for (const { headers } of mock.calls.filter(({ url }) => url.pathname.endsWith('.parquet'))) {
      expect(Number(/^bytes=\d+-(\d+)$/.exec(headers.range!)![1])).toBeLessThan(FILE.length);
    }
  });

  test('with Content-Range hidden, the size comes from a HEAD that is not compressed', async ({ app, closing }) => {
    const mock = await closing(fileServer());
    mock.cors!.exposed = '';
    mock.habit = ({ headers }) =>
      headers['accept-encoding']?.includes('gzip')
        ? { status: 200, headers: { 'content-encoding': 'gzip' }, body: gzipSync(FILE) }
        : undefined;
    await app.open({ source: `${mock.url}/k.parquet` });
    await expectIds(app, ROWS);
    expect(withMethod(mock, 'HEAD').length).toBeGreaterThan(0);
  });

  test('with Content-Range hidden, a presigned URL that refuses HEAD still opens', async ({ app, closing }) => {
    const mock = await closing(fileServer());
    mock.cors!.exposed = '';
    mock.habit = ({ method }) => (method === 'HEAD' ? { status: 403, lacksCors: true } : undefined);
    await app.open({ source: `${mock.url}/k.parquet?X-Amz-Signature=1` });
    await expectIds(app, ROWS);
  });

  test('with the size hidden altogether, the check asks for the header', async ({ app, page, closing }) => {
    const mock = await closing(fileServer());
    mock.cors!.exposed = '';
    mock.habit = ({ headers }) => (headers.range === 'bytes=0-' ? { status: 403 } : undefined);
    await app.open({ source: `${mock.url}/k.parquet` });
    await expectSteps(page, { credentials: 'passed', range: 'passed', size: 'failed', headers: 'weak' });
    await expect(page.getByRole('region', { name: 'CORS rule' })).toContainText('Expose-Headers: Content-Range');
  });

  test('an empty object answers 416, and is called empty', async ({ app, page, closing }) => {
    const mock = await closing(mockBuckets({ lake: new Map([['k.parquet', new Uint8Array(0)]]) }));
    await app.open({ source: 's3://lake/k.parquet', endpoint: mock.url });
    await expect(page.getByRole('alert')).toContainText('is empty');
  });

  test('a compressed partial answer is not taken for a fault of CORS', async ({ app, page, closing }) => {
    const mock = await closing(fileServer());
    mock.habit = ({ headers }) => {
      const answer = objectAnswer(gzipSync(FILE), headers.range);
      return { ...answer, headers: { ...answer.headers, 'content-encoding': 'gzip' } };
    };
    await app.open({ source: `${mock.url}/k.parquet` });
    await expectSteps(page, { cors: 'passed', range: 'hidden' });
    await expect(page.getByRole('alert')).not.toContainText('CORS');
  });

  test('weak ETags are compared, with no conditional request', async ({ app, page, closing }) => {
    const mock = await closing(fileServer());
    let version = () => 1;
    mock.habit = (_, usual) => ({ ...usual(), headers: { ...usual().headers, etag: `W/"${version()}"` } });
    await app.open({ source: `${mock.url}/k.parquet` });
    await expectIds(app, ROWS);
    version = () => mock.calls.length;
    await app.run('SELECT max(id + 1) FROM t');
    await expect(page.getByRole('alert')).toContainText('changed while it was being read');
    expect(JSON.stringify(mock.calls)).not.toMatch(/if-match|if-range|OPTIONS/);
  });

  test('503 SlowDown, 429 and 408 are retried', async ({ app, closing }) => {
    const mock = await closing(fileServer());
    const refusals = [s3Error(503, 'SlowDown'), { status: 429, headers: { 'retry-after': '1' } }, { status: 408 }];
    mock.habit = () => refusals.shift();
    await app.open({ source: `${mock.url}/k.parquet` });
    await expectIds(app, ROWS);
  });

  test('a bearer token costs one preflight, and ranges of one URL still go together', async ({
    app,
    page,
    closing,
  }) => {
    const mock = await closing(fileServer());
    let [waiting, most] = [0, 0];
    mock.habit = async ({ headers }) => {
      most = Math.max(most, ++waiting);
      await new Promise((wake) => setTimeout(wake, 150));
      waiting--;
      return headers.authorization === `Bearer ${TOKEN}` ? undefined : { status: 401 };
    };
    await connect(page, `${mock.url}/k.parquet`, { 'Bearer token': TOKEN });
    await expectIds(app, ROWS);
    expect(withMethod(mock, 'OPTIONS')).toHaveLength(1);
    expect(most).toBeGreaterThan(1);
  });

  test('a bearer token works where Cache-Control is not allowed, and the check names a forbidden one', async ({
    app,
    page,
    closing,
  }) => {
    const [mock, strict] = [await closing(fileServer()), await closing(fileServer())];
    mock.cors!.allowed = 'Authorization';
    strict.cors!.allowed = 'Range';
    await connect(page, `${mock.url}/k.parquet`, { 'Bearer token': TOKEN });
    await expectIds(app, ROWS);
    await connect(page, `${strict.url}/k.parquet`, { 'Bearer token': TOKEN });
    await expect(checkStep(page, 'cors')).toContainText('do not allow the Authorization header');
  });
});

test.describe('stores', () => {
  test('S3: an unordered listing in pages, with spaces written as +', async ({ app, closing }) => {
    const lake = filesNamed(ODD_NAMES.map((name) => `a b/${name}.parquet`));
    const mock = await closing(mockBuckets({ lake }, { pageSize: 3, listsUnordered: true }));
    await app.open({ source: 's3://lake/a b/', endpoint: mock.url });
    await expectIds(app, ODD_NAMES.length);
  });

  test('S3: without the right to list, a table opens though missing keys give 403', async ({ app, page, closing }) => {
    const mock = await closing(mockBuckets({ lake: tableUnder('t/', 'deletes32') }, { deniesListing: true }));
    await app.open({ source: 's3://lake/t', endpoint: mock.url });
    await app.expectState('done');
    await expect(page.getByRole('note').first()).toContainText('taken to be missing');
    await openTyped(page, 's3://lake/none.parquet');
    await expect(page.getByRole('alert')).toContainText('missing key');
    await expectSteps(page, { credentials: 'failed', listing: 'failed' });
  });

  test('S3: a wrong region is mended, named, or said to be hidden', async ({ app, page, closing }) => {
    const mock = await closing(
      mockBuckets({ lake: filesNamed(['0.parquet']) }, { needs: 'keys', region: 'eu-west-1' }),
    );
    await connect(page, 's3://lake/0.parquet', { Endpoint: mock.url, ...keyFields(KEYS) });
    await app.expectRows(1);
    mock.habit = () => s3Error(301, 'PermanentRedirect', '<Region>eu-north-1</Region>');
    await openTyped(page, 's3://lake/1.parquet');
    await expect(page.getByRole('alert')).toContainText('The bucket is in eu-north-1');
    mock.habit = () => ({ ...s3Error(301, 'PermanentRedirect'), lacksCors: true });
    await openTyped(page, 's3://lake/2.parquet');
    await expect(checkStep(page, 'cors')).toContainText('wrong region');
    await expect(page.getByRole('form', { name: 'Access' }).getByLabel('Region')).toBeVisible();
  });

  test('S3: a dotted bucket goes in the path, and a key with .. is refused', async ({ app, page, context }) => {
    const asked = new Set<string>();
    // Answered within the browser, so nothing reaches Amazon.
    await context.route(/amazonaws\.com/, (route) => {
      asked.add(route.request().url().replace(/\?.*/, ''));
      return route.fulfill({ body: Buffer.from(parquetOf([0])), headers: { 'access-control-allow-origin': '*' } });
    });
    await app.open({ source: 's3://my.lake/a/../k.parquet', region: 'eu-west-1' });
    await expect(page.getByRole('alert')).toContainText('. or ..');
    await openTyped(page, 's3://my.lake/k.parquet');
    await app.expectRows(1);
    expect([...asked]).toEqual(['https://s3.eu-west-1.amazonaws.com/my.lake/k.parquet']);
  });

  test('GCS: a bucket with no CORS gets its rule, and a transcoded object ignores Range', async ({
    app,
    page,
    closing,
  }) => {
    const mock = await closing(mockBuckets({ lake: new Map([['k.parquet', FILE]]) }, { needs: 'bearer' }));
    const { cors } = mock;
    mock.cors = undefined;
    await app.open({ source: 'gs://lake/k.parquet', endpoint: mock.url });
    await expectSteps(page, { 'mixed-content': 'passed', reachable: 'passed', cors: 'failed', credentials: 'untried' });
    await page.getByRole('button', { name: 'Copy the rule' }).click();
    expect(JSON.parse(await page.evaluate(() => navigator.clipboard.readText()))).toMatchObject([
      {
        origin: [new URL(page.url()).origin],
        method: ['GET', 'HEAD'],
        responseHeader: expect.arrayContaining(['Content-Range', 'ETag']),
      },
    ]);
    mock.cors = cors;
    mock.habit = ({ headers }) => void delete headers.range;
    await fill(page.getByRole('form', { name: 'Access' }), { 'Bearer token': TOKEN });
    await expectIds(app, ROWS);
  });

  test('R2: a public domain cannot list, and an expired URL answers without CORS', async ({ app, page, closing }) => {
    const objects = merged(tableUnder('/t/', 'partitions_cast'), filesNamed(['/d/0.parquet']));
    const mock = await closing(
      mockServer(({ url, headers }) => {
        if (url.searchParams.has('X-Amz-Signature')) return { status: 403, lacksCors: true };
        const object = objects.get(decodeURIComponent(url.pathname));
        return object ? objectAnswer(object, headers.range) : { status: 404 };
      }),
    );
    await app.open({ source: `${mock.url}/t` });
    await app.expectRows(allRowsOf('partitions_cast').length);
    await openTyped(page, `${mock.url}/d/`);
    await expect(page.getByRole('alert')).toContainText('cannot list');
    await openTyped(page, `${mock.url}/d/0.parquet?X-Amz-Date=20240131T120000Z&X-Amz-Expires=60&X-Amz-Signature=1`);
    await expectSteps(page, { reachable: 'passed', cors: 'hidden', credentials: 'failed' });
    await expect(checkStep(page, 'credentials')).toContainText('expired at 2024-01-31T12:01:00');
  });

  test('OSS: by host name alone, and a range past the end gives everything', async ({ app, page, closing }) => {
    const lake = merged(filesNamed(['small.parquet']), new Map([['d/k.parquet', FILE]]));
    const mock = await closing(mockBuckets({ lake }, { isOss: true, needs: 'keys', region: 'cn-hangzhou' }));
    await connect(page, 'oss://lake/small.parquet', {
      Endpoint: mock.url.replace('127.0.0.1', 'localhost'),
      Region: 'cn-hangzhou',
      ...keyFields(KEYS),
    });
    await app.expectRows(1);
    await openTyped(page, 'oss://lake/d/');
    await expectIds(app, ROWS);
    await app.show('Profile');
    await expect(page.getByRole('grid', { name: 'Requests' })).toContainText('Listing');
    await expect(page.getByRole('grid', { name: 'Requests' })).not.toContainText('Whole');
  });

  test('Hugging Face: pages by Link, and redirects that keep Range, drop the token and work once', async ({
    app,
    page,
    closing,
  }) => {
    const main = merged(
      filesNamed(range(0, 7).map((n) => `data/${n}.parquet`)),
      new Map([['data/7.parquet', parquetOf(range(7, ROWS))]]),
    );
    const hub = await closing(mockHub({ main }));
    await connect(page, 'hf://datasets/lake/set/data/*.parquet', { Endpoint: hub.url, 'Bearer token': TOKEN });
    await expectIds(app, ROWS);
    for (const { headers } of withMethod(hub.cdn, 'GET')) {
      expect([headers.origin, headers.authorization, headers.range]).toEqual([
        'null',
        undefined,
        expect.stringMatching(/^bytes=/),
      ]);
    }
  });

  test('Hugging Face: a hidden Link header fails the listing, and does not shorten it', async ({ page, closing }) => {
    const hub = await closing(mockHub({ main: filesNamed(range(0, 7).map((n) => `${n}.parquet`)) }));
    hub.cors!.exposed = 'Content-Range, ETag';
    await connect(page, 'hf://datasets/lake/set/*.parquet', { Endpoint: hub.url, 'Bearer token': TOKEN });
    await expect(page.getByRole('alert')).toContainText('hide the Link header');
  });

  test('Hugging Face: a CDN that fails its preflights is read all the same', async ({ app, page, closing }) => {
    const hub = await closing(mockHub({ main: new Map([['k.parquet', FILE]]) }));
    hub.cdn.cors!.allowed = '';
    await connect(page, 'hf://datasets/lake/set/k.parquet', { Endpoint: hub.url, 'Bearer token': TOKEN });
    await expectIds(app, ROWS);
  });
});

test.describe('the page', () => {
  test('over HTTPS, it names mixed content, and the permission that a local address needs', async ({
    page,
    context,
  }) => {
    await hostAppAt(page, 'https://app.test/');
    await context.route('http://store.test/**', (route) => route.abort());
    await page.goto('https://app.test/?source=http://store.test/k.parquet');
    await expect(page.getByRole('alert')).toContainText('may not read a plain HTTP address');
    await expectSteps(page, { 'mixed-content': 'failed', reachable: 'untried' });
    await openTyped(page, `http://127.0.0.1:${await freePort()}/k.parquet`);
    await expect(checkStep(page, 'reachable')).toContainText(
      /browser hides why.*permission to reach the local network/,
    );
  });

  test('where it is not secure, it says why it cannot sign', async ({ page, context }) => {
    await hostAppAt(page, 'http://app.test/');
    await context.route('http://store.test/**', (route) => route.abort());
    await page.goto('http://app.test/');
    await connect(page, 's3://lake/k.parquet', { Endpoint: 'http://store.test', ...keyFields(KEYS) });
    await expect(page.getByRole('alert')).toContainText('only on a secure page');
  });

  test('as plain files under a sub-path, without isolation, it asks no other host for anything', async ({
    app,
    page,
    context,
    store,
    folder,
  }) => {
    cpSync('dist/app', join(folder, 'tools/lake glass'), { recursive: true });
    const base = `${store.url}/tools/lake%20glass/`;
    const strays: string[] = [];
    context.on(
      'request',
      (request) =>
        request
          .url()
          .replace(/^blob:.*/, base)
          .startsWith(base) || strays.push(request.url()),
    );
    await page.goto(`${base}index.html`);
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
    await openTyped(page, 'samples/photos');
    await app.expectState('done');
    for (const view of ['Schema', 'Pruning', 'Providers', 'Profile']) await app.show(view);
    await expect(page.getByRole('grid', { name: 'Requests' })).toBeVisible();
    expect(strays).toEqual([]);
  });
});
