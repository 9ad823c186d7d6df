import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import type { SourceLocation } from '../../engine/io/store';
import { failureOf, query, values } from '../../testing/engine';
import { range } from '../../testing/fixtures';
import { KEYS, mockBuckets } from '../../testing/servers/mock-store';
import { allRowsOf, filesNamed, merged, ODD_NAMES, tableUnder, under } from '../../testing/objects';
import { serveTables } from '../../testing/servers/server';
import { parseCommand, type ServeCommand } from '../arguments';
import { runServe } from './serve-command';

const IDS = 'SELECT id FROM t ORDER BY id';
const MANY = 5003;

const home = mkdtempSync(join(tmpdir(), 'lakeglass-'));
afterAll(() => rmSync(home, { recursive: true }));

const files = merged(
  under('lake/odd/', filesNamed(ODD_NAMES.map((name) => `${name}/${name}.parquet`))),
  tableUnder('lake/db.db/t/', 'partitions_python'),
  new Map(range(0, MANY).map((n) => [`lake/many/${n % 7}${n % 2 ? '/' : '-'}${n}.txt`, new Uint8Array(0)])),
  filesNamed(['lake/linked/0.parquet', 'lake/leaky/0.parquet', 'lake/leakier/0.parquet']),
  new Map(
    ['app/index.html', 'private/secret.parquet', 'lake-beside/secret.parquet'].map((path) => [
      path,
      Buffer.from(`text of ${path}`),
    ]),
  ),
);
for (const [path, bytes] of files) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), bytes);
}
symlinkSync('../leaky/0.parquet', join(home, 'lake/linked/1.parquet'));
symlinkSync('../../private', join(home, 'lake/linked/.venv'));
symlinkSync('.', join(home, 'lake/linked/again'));
symlinkSync('../../private/secret.parquet', join(home, 'lake/leaky/1.parquet'));
symlinkSync('../../lake-beside', join(home, 'lake/leakier/out'));

async function start(source: string, environment = {}) {
  const output = new PassThrough();
  const serving = await runServe(
    parseCommand([source, '--no-open']) as ServeCommand,
    join(home, 'app'),
    output,
    environment,
  );
  onTestFinished(() => serving.close());
  const link = new URL(/http\S+/.exec(String(output.read()))![0]);
  const token = link.hash.replace('#token=', '');
  const at = (path = ''): SourceLocation => ({
    kind: 'url',
    url: link.searchParams.get('source') + path,
    connections: [{ root: 'served://', endpoint: link.origin, credential: { kind: 'bearer', token } }],
  });
  /** The path goes as it is written, which fetch would not allow. */
  const ask = async (path: string, headers = {}, method = 'GET') => {
    const options = { path, method, headers: { authorization: `Bearer ${token}`, ...headers } };
    const response = await new Promise<IncomingMessage>((resolve) => request(link.origin, options, resolve).end());
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  };
  return { link, at, ask };
}

describe('a local folder', () => {
  const lake = () => start(join(home, 'lake'));

  test('is read and listed through the server', async () => {
    const { at, link } = await lake();
    expect([link.hostname, link.searchParams.get('source')]).toEqual(['127.0.0.1', 'served://lake/']);
    expect(await values(at('odd'), IDS)).toEqual(range(0, ODD_NAMES.length));
    expect((await query(at('db.db/t'))).sort()).toEqual(allRowsOf('partitions_python').toSorted());
    expect(await values(at('linked/'), IDS)).toEqual([0, 1]);
  });

  test('lists every file once, over several pages', async () => {
    const { ask } = await lake();
    const first = await ask('/listing?prefix=lake/many/&deep=true');
    const second = await ask(`/listing?prefix=lake/many/&deep=true&cursor=${first.headers['lakeglass-cursor']}`);
    const names = [first, second].flatMap(({ body }) => JSON.parse(body).map(({ name }) => name));
    expect(names).toEqual([...files.keys()].filter((path) => path.startsWith('lake/many/')).sort());
    expect(second.headers['lakeglass-cursor']).toBe('');
  });

  test.each(['leaky/', 'leakier/'])('fails a query on %s, which has a link out', async (path) => {
    expect((await failureOf(query((await lake()).at(path)))).cause).toMatch(/leads out of the folder/);
  });

  test.each([
    '/source/lake/../private/secret.parquet',
    '/source/lake/%2e%2e/private/secret.parquet',
    '/source/lake/..%2Fprivate%2Fsecret.parquet',
    '/source/lake/..%5Cprivate%5Csecret.parquet',
    `/source/lake/${home}/private/secret.parquet`,
    '/source/lake-beside/secret.parquet',
    '/source/lake/leaky/1.parquet',
    '/source/lake/leakier/out/secret.parquet',
    '/source/lake/%00',
    '/source/lake/%',
    '/listing?prefix=lake/../',
    '/listing?prefix=lake/leakier/out/',
    '/listing?prefix=',
    '/../private/secret.parquet',
    '/%2e%2e/private/secret.parquet',
  ])('refuses %s', async (path) => {
    const { status, body } = await (await lake()).ask(path);
    expect([403, 404]).toContain(status);
    expect(body).not.toContain('text of');
  });

  test('answers only its own page, with the token, and only reads', async () => {
    const { ask, link } = await lake();
    const file = '/source/lake/linked/0.parquet';
    expect(await ask(file, { range: 'bytes=0-3', origin: link.origin })).toMatchObject({ status: 206, body: 'PAR1' });
    expect(await ask('/', { authorization: '' })).toMatchObject({ status: 200, body: 'text of app/index.html' });
    const strangers = [
      { host: `evil.test:${link.port}` },
      { host: '127.0.0.1:1' },
      { origin: 'http://127.0.0.1:1' },
      { origin: 'null' },
    ];
    for (const headers of [...strangers, { authorization: '' }, { authorization: 'Bearer wrong' }]) {
      for (const path of [file, '/listing?prefix=lake/']) expect((await ask(path, headers)).status).toBe(403);
    }
    for (const headers of strangers) expect((await ask('/', headers)).status).toBe(403);
    for (const method of ['PUT', 'POST', 'DELETE', 'OPTIONS']) expect((await ask(file, {}, method)).status).toBe(405);
    expect(Object.keys((await ask(file)).headers).join()).not.toContain('access-control');
    expect((await lake()).link.hash).not.toBe(link.hash);
  });
});

test('a local file is served without its neighbours', async () => {
  const { at, ask } = await start(join(home, 'lake/linked/0.parquet'));
  expect(await values(at())).toEqual([0]);
  for (const path of ['/source/1.parquet', '/source/0.parquet/../1.parquet'])
    expect((await ask(path)).status).toBe(404);
});

describe('a bucket', () => {
  async function served(source: string, secret = KEYS.secretAccessKey) {
    const lake = merged(
      filesNamed(['d/0.parquet', 'd/a b/1.parquet', 'd2/0.parquet', 'top.parquet']),
      tableUnder('d3/t/', 'blobs'),
    );
    const mock = await mockBuckets({ lake }, { needs: 'keys', pageSize: 1 });
    onTestFinished(() => mock.close());
    const shell = { AWS_ACCESS_KEY_ID: KEYS.accessKeyId, AWS_SECRET_ACCESS_KEY: secret, AWS_ENDPOINT_URL: mock.url };
    return { mock, ...(await start(source, shell)) };
  }

  test("is read with the shell's keys, which the page never sees", async () => {
    expect(await values((await served('s3://lake/d')).at(), IDS)).toEqual([0, 1]);
    expect(await values((await served('s3://lake/top.parquet')).at())).toEqual([3]);
    expect((await query((await served('s3://lake')).at('d3/t'))).sort()).toEqual(allRowsOf('blobs').toSorted());
    const { at, link } = await served('s3://lake/d/', 'hunter2');
    const failure = await failureOf(query(at()));
    expect(failure.advice).toMatch(/secret key is wrong/);
    expect(JSON.stringify([failure, link])).not.toMatch(/hunter2|AKID|[0-9a-f]{64}/);
  });

  test('is reached only beneath the prefix', async () => {
    const { ask, mock } = await served('s3://lake/d');
    const paths = [
      'd/../top.parquet',
      'd2/0.parquet',
      'd/s3://lake/top.parquet',
      `d/${mock.url}/lake/top.parquet`,
      'd//top.parquet',
    ];
    for (const path of paths) expect((await ask(`/source/${path}`)).status).toBe(404);
    for (const prefix of ['', 'd', 'd/../', 'd2/']) expect((await ask(`/listing?prefix=${prefix}`)).status).toBe(404);
    expect((await ask(`${mock.url}/lake/top.parquet`)).status).toBe(404);
    expect(mock.calls).toEqual([]);
  });
});

test('a table on a plain server is served with no listing', async () => {
  const { at } = await start(`${(await serveTables()).url}/partitions_java`);
  expect((await query(at())).sort()).toEqual(allRowsOf('partitions_java').toSorted());
});
