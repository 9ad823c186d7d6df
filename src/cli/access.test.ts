import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { CLIENT, mockIceberg, vendedKeys } from '../testing/servers/mock-catalog';
import { type BucketRules, KEYS, mockBuckets, TOKEN } from '../testing/servers/mock-store';
import { filesNamed } from '../testing/objects';
import { tinyFiles, tinyMetadata } from '../testing/writers/tiny-iceberg';
import type { Environment } from './access';
import { main } from './main';
import { RemoteOrigin } from './serve/remote-origin';

const ROWS = '{"id":0}\n{"id":1}\n';
const SHELL = { AWS_ACCESS_KEY_ID: KEYS.accessKeyId, AWS_SECRET_ACCESS_KEY: KEYS.secretAccessKey };

const folder = mkdtempSync(join(tmpdir(), 'lakeglass-'));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.unstubAllGlobals());

async function scan(args: string[], environment: Environment) {
  const streams = [new PassThrough(), new PassThrough()];
  const texts = Promise.all(streams.map((stream) => text(stream)));
  const code = await main(['scan', ...args, '--format', 'jsonl'], streams[0], streams[1], environment);
  for (const stream of streams) stream.end();
  const [out, err] = await texts;
  return { code, out, err };
}

async function store(rules: BucketRules) {
  const objects = filesNamed(['d/0.parquet', 'd/1.parquet']);
  const mock = await mockBuckets({ lake: objects, public: objects }, rules);
  onTestFinished(() => mock.close());
  return mock;
}

test('the AWS variables give the keys, the region and the endpoint, and no file that it writes holds them', async () => {
  const mock = await store({ needs: 'keys', region: 'eu-west-2' });
  const shell = {
    ...SHELL,
    AWS_SESSION_TOKEN: 'hunter+2/=',
    AWS_DEFAULT_REGION: 'eu-west-2',
    AWS_ENDPOINT_URL_S3: mock.url,
  };
  const [profile, trace] = ['profile', 'trace'].map((name) => join(folder, name));
  expect(await scan(['s3://lake/d', '--profile', profile, '--trace', trace], shell)).toEqual({
    code: 0,
    out: ROWS,
    err: '',
  });
  expect(await scan(['s3://lake/d/0.parquet', 's3://lake/d/1.parquet'], shell)).toMatchObject({ out: ROWS });
  expect(mock.calls.every(({ url }) => url.search.includes('eu-west-2') && url.search.includes('hunter'))).toBe(true);
  expect(readFileSync(profile, 'utf8')).toContain('s3://lake/d/1.parquet');
  for (const path of [profile, trace]) expect(readFileSync(path, 'utf8')).not.toMatch(/hunter|AKID|sEcReT|X-Amz/);
});

test('--anonymous leaves the keys unused, and half a pair is an error', async () => {
  const mock = await store({ needs: 'keys' });
  expect(await scan(['s3://public/d/', '--endpoint', mock.url, '--anonymous'], SHELL)).toMatchObject({ out: ROWS });
  expect(mock.calls.map(({ url }) => url.search).join()).not.toContain('X-Amz');
  expect((await scan(['s3://lake/d/', '--endpoint', mock.url], { AWS_ACCESS_KEY_ID: 'a' })).err).toMatch(/Only one of/);
});

test.each([
  ['gs://lake/k.parquet'],
  ['oss://lake/k.parquet', '--region', 'cn-beijing'],
  ['hf://datasets/o/r/k.parquet'],
  ['https://host.test/k.parquet'],
])("%s is sent nothing of the shell's", async (...args) => {
  const fetch = vi.fn(async () => new Response('', { status: 403 }));
  vi.stubGlobal('fetch', fetch);
  expect((await scan(args, { ...SHELL, HF_TOKEN: 'hunter2' })).code).toBe(1);
  expect(fetch).toHaveBeenCalled();
  expect(JSON.stringify(fetch.mock.calls)).not.toMatch(/AKID|hunter2/);
});

test("the shell's keys stay with the shell's endpoint, and a URL with no scheme is not echoed", async () => {
  const fetch = vi.fn(async () => new Response('', { status: 403 }));
  vi.stubGlobal('fetch', fetch);
  await scan(['oss://lake.oss-cn-beijing.aliyuncs.com/k.parquet'], { ...SHELL, AWS_ENDPOINT_URL: 'http://minio.test' });
  expect(JSON.stringify(fetch.mock.calls)).toMatch(/aliyuncs\.com\/k\.parquet"/);
  expect((await scan(['host.test/k.parquet?X-Amz-Signature=hunter2'], {})).err).toBe(
    'lakeglass: host.test/k.parquet: no such file. A URL starts with https://.\n',
  );
});

test('--token-file is for one bucket', async () => {
  const [mock, path] = [await store({ needs: 'bearer' }), join(folder, 'token')];
  writeFileSync(path, `${TOKEN}\n`);
  const flags = ['--endpoint', mock.url, '--token-file', path];
  expect(await scan(['gs://lake/d/*.parquet', ...flags], SHELL)).toMatchObject({ out: ROWS });
  expect((await scan(['gs://lake/d/0.parquet', 'gs://public/d/0.parquet', ...flags], {})).err).toMatch(
    /for one bucket or host/,
  );
});

async function catalogOf(needs: 'bearer' | 'oauth', config: (endpoint: string) => Record<string, string>) {
  const bucket = await mockBuckets({ lake: tinyFiles('s3://lake', 2) }, { needs: 'keys' });
  const table = { names: ['shop', 'orders'], metadata: tinyMetadata('s3://lake', 2), config: config(bucket.url) };
  const catalog = await mockIceberg([table], { needs });
  onTestFinished(() => [bucket, catalog].forEach((mock) => mock.close()));
  const secret = join(folder, needs);
  writeFileSync(secret, `${needs === 'oauth' ? CLIENT.clientSecret : TOKEN}\n`);
  const credential =
    needs === 'oauth' ? ['--client-id', CLIENT.clientId, '--client-secret-file', secret] : ['--token-file', secret];
  return { bucket, catalog, secret, args: ['iceberg://-/shop/orders', '--endpoint', catalog.url, ...credential] };
}

test("a catalog's table is read with a client's secret from a file, and the profile holds no secret", async () => {
  const { args, secret } = await catalogOf('oauth', vendedKeys);
  const profile = join(folder, 'catalog-profile');
  expect(await scan([...args, '--profile', profile], {})).toEqual({ code: 0, out: ROWS, err: '' });
  expect(JSON.parse(readFileSync(profile, 'utf8')).source).toBe('iceberg://-/shop/orders');
  expect(readFileSync(profile, 'utf8')).not.toMatch(/s3cret|issued-token|vended-session|AKID/);
  expect((await scan([...args, '--profile', secret], {})).code).toBe(1);
  expect(readFileSync(secret, 'utf8')).toContain(CLIENT.clientSecret);
  expect((await scan(['iceberg://-/shop', ...args.slice(1)], {})).err).toContain('It holds orders.');
});

test("the shell's keys serve a catalog's table only in a bucket that --storage names", async () => {
  const { args, bucket, catalog } = await catalogOf('bearer', () => ({}));
  const shell = { ...SHELL, AWS_ENDPOINT_URL: bucket.url };
  expect((await scan(args, shell)).err).toContain('The catalog gave no credential');
  expect(JSON.stringify(bucket.calls)).not.toContain(KEYS.accessKeyId);
  expect(await scan([...args, '--storage', 's3://lake'], shell)).toEqual({ code: 0, out: ROWS, err: '' });
  expect(JSON.stringify(catalog.calls)).not.toContain(KEYS.accessKeyId);
});

test.each([
  [['iceberg://-/a/b'], 'does not say where the catalog is'],
  [['iceberg://localhost:8181/a/b'], "cannot be a warehouse's name"],
  [['iceberg://s3://lake/a/b'], "cannot be a warehouse's name"],
  [['iceberg://-/a/b?token=abc'], 'credentials do not belong in the address'],
  [['iceberg://-/a/b', 'iceberg://-/a/c'], "a catalog's address names no file"],
  [['iceberg://-/a/b', '--client-id', 'x'], 'needs both --client-id and --client-secret-file'],
  [['iceberg://-/a/b', '--storage', 'lake'], '--storage takes the address of a bucket'],
  [['a.parquet', '--storage', 's3://lake'], 'are for a catalog'],
])('%j is explained', async (args, message) => {
  expect(await scan(args, {})).toMatchObject({ code: 1, err: expect.stringContaining(message) });
});

test('a catalog is not served', () => {
  expect(() => new RemoteOrigin('iceberg://-/shop/orders', [])).toThrow('a catalog cannot be served');
});
