import { afterEach, describe, expect, test, vi } from 'vitest';
import { failureOf, query } from '../../testing/engine';
import { KEYS } from '../../testing/servers/mock-store';
import { publicName, rootOf, shareable } from './address';
import type { Connection } from './stores/connection';

afterEach(() => vi.unstubAllGlobals());

/** Nothing is sent: `fetch` is replaced. */
async function firstRequest(url: string, connection: Omit<Connection, 'root'> = {}): Promise<URL> {
  const asked: URL[] = [];
  vi.stubGlobal('fetch', async (target: URL) => (asked.push(target), new Response('<html>', { status: 200 })));
  await failureOf(query({ kind: 'url', url, connections: [{ root: rootOf(url), ...connection }] }));
  return asked[0];
}

describe('an address leads to the URL that its store documents', () => {
  test.each<[string, Omit<Connection, 'root'>, string]>([
    ['s3://lake/a b+c%.parquet', {}, 'https://lake.s3.amazonaws.com/a%20b%2Bc%25.parquet'],
    ['s3a://lake/k?#', { region: 'eu-west-1' }, 'https://lake.s3.eu-west-1.amazonaws.com/k%3F%23'],
    ['s3://my.lake/k', { region: 'eu-west-1' }, 'https://s3.eu-west-1.amazonaws.com/my.lake/k'],
    ['s3://lake/k', { region: 'cn-north-1' }, 'https://lake.s3.cn-north-1.amazonaws.com.cn/k'],
    ['s3://lake/k', { endpoint: 'http://minio.test:9000/' }, 'http://minio.test:9000/lake/k'],
    ['s3://lake/k', { endpoint: 'minio.test', style: 'virtual' }, 'https://lake.minio.test/k'],
    ['oss://lake/k', { region: 'cn-hangzhou' }, 'https://lake.s3.oss-cn-hangzhou.aliyuncs.com/k'],
    ['oss://lake.oss-cn-beijing.aliyuncs.com/k', {}, 'https://lake.oss-cn-beijing.aliyuncs.com/k'],
    ['gs://lake/k', {}, 'https://storage.googleapis.com/lake/k'],
    ['abfss://box@acct.dfs.core.windows.net/k', {}, 'https://acct.blob.core.windows.net/box/k'],
    [
      'wasbs://box@acct.blob.core.windows.net/k?sv=1&sig=a%2Bb',
      {},
      'https://acct.blob.core.windows.net/box/k?sv=1&sig=a%2Bb',
    ],
    [
      'az://box/k',
      { endpoint: 'https://acct.test', credential: { kind: 'sas', token: '?sig=s' } },
      'https://acct.test/box/k?sig=s',
    ],
    ['hf://datasets/o/r/d/k', {}, 'https://huggingface.co/datasets/o/r/resolve/main/d/k'],
    ['hf://datasets/o/r@~parquet/k', {}, 'https://huggingface.co/datasets/o/r/resolve/refs%2Fconvert%2Fparquet/k'],
    ['hf://datasets/o/r@refs/pr/7/k', {}, 'https://huggingface.co/datasets/o/r/resolve/refs%2Fpr%2F7/k'],
    ['https://huggingface.co/datasets/o/r/blob/v1/k', {}, 'https://huggingface.co/datasets/o/r/resolve/v1/k'],
    ['https://lake.s3.eu-west-1.amazonaws.com/a+b%2B', {}, 'https://lake.s3.eu-west-1.amazonaws.com/a%20b%2B'],
    ['https://lake.s3.amazonaws.com/k?versionId=3', {}, 'https://lake.s3.amazonaws.com/k?versionId=3'],
  ])('%s with %j', async (address, route, expected) =>
    expect((await firstRequest(address, route)).href).toBe(expected),
  );

  test.each([
    ['https://a1.r2.cloudflarestorage.com', 'auto'],
    ['https://s3.ap-southeast-2.amazonaws.com', 'ap-southeast-2'],
    ['https://oss-cn-hangzhou-internal.aliyuncs.com', 'cn-hangzhou'],
    ['https://minio.test', 'us-east-1'],
  ])('%s is signed for %s', async (endpoint, region) => {
    const url = await firstRequest('s3://lake/k', { endpoint, credential: { kind: 'keys', ...KEYS } });
    expect(url.searchParams.get('X-Amz-Credential')?.split('/')[2]).toBe(region);
  });
});

test.each<[string, Omit<Connection, 'root'>, RegExp]>([
  ['s3://id:hunter2/x@lake/k', {}, /credentials do not belong/],
  ['s3://lake/k?s3_secret_access_key=hunter2', {}, /credentials do not belong/],
  ['https://me:hunter2@host.test/k', {}, /user name or password/],
  ['s3://lake/a/../k', {}, /\. or \.\./],
  ['s3://host:9000/lake/k', {}, /cannot be a bucket's name/],
  ['s3://lake/k', { region: 'evil.test/#' }, /region is not the name of one/],
  ['s3://lake/k', { endpoint: 'http://127.0.0.1:1', style: 'virtual' }, /before an IP address/],
  ['oss://lake/k', {}, /none was given/],
  ['az://box/k', {}, /which storage account/],
  ['abfss://box@evil.test/k', {}, /cannot be a bucket's name/],
  ['hf://datasets/only', {}, /names no repository/],
  ['hf://datasets/o/r@../k', {}, /names no repository/],
  ['hdfs://node/k', {}, /hdfs:\/\/ addresses are not supported/],
  ['gs://lake/k', { credential: { kind: 'bearer', token: 'hunter2\nX: y' } }, /no header can carry/],
  ['s3://lake/k', { credential: { kind: 'sas', token: 'hunter2' } }, /does not take a SAS/],
])('%s with %j is refused before anything is sent', async (url, connection, cause) => {
  const fetch = vi.fn();
  vi.stubGlobal('fetch', fetch);
  const root = url.replace(/(?<=\/\/[^/]*)\/.*/, '');
  const failure = await failureOf(query({ kind: 'url', url, connections: [{ root, ...connection }] }));
  expect(failure.cause).toMatch(cause);
  expect(JSON.stringify(failure)).not.toContain('hunter2');
  expect(fetch).not.toHaveBeenCalled();
});

test.each([
  ['https://h.test/k?X-Amz-Date=1&X-Amz-Signature=s', 'https://h.test/k'],
  ['https://h.test/k?sv=1&sig=s', 'https://h.test/k'],
  ['https://h.test/k?auth=s', 'https://h.test/k'],
  ['https://h.test/k#access_token=s', 'https://h.test/k'],
  ['https://me:s/s@h.test/k', 'https://h.test/k'],
  ['s3://id:s/s@lake/k', 's3://lake/k'],
  ['az://box/k?sv=1&sig=s', 'az://box/k'],
  ['https://h.test/k?country_code=US', 'https://h.test/k?…'],
  ['https://h.test/k?z=0123456789abcdefghijkl&e=1', 'https://h.test/k?…'],
  ['served://10:00 a@b/k?key=1/', 'served://10:00 a@b/k?key=1/'],
  ['https://h.test/k?id=7', 'https://h.test/k?id=7'],
  ['https://h.test:8443/a@b/k', 'https://h.test:8443/a@b/k'],
  ['abfss://box@acct.dfs.core.windows.net/k', 'abfss://box@acct.dfs.core.windows.net/k'],
  ['s3://lake/what?/k', 's3://lake/what?/k'],
])('%s is shared as %s', (address, shared) => {
  expect(shareable(address)).toBe(shared);
  expect(publicName(address)).toBe(shared.replace(/\?(id=7|…)$/, ''));
});
