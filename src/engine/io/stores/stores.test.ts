import { describe, expect, onTestFinished, test } from 'vitest';
import { failureOf, newRun, observe, prepare, query, values } from '../../../testing/engine';
import { range } from '../../../testing/fixtures';
import {
  type BucketRules,
  KEYS,
  type Mock,
  mockBuckets,
  mockHub,
  mockServer,
  objectAnswer,
  type Objects,
  s3Error,
  TOKEN,
  xmlAnswer,
} from '../../../testing/servers/mock-store';
import { allRowsOf, filesNamed, merged, ODD_NAMES, parquetOf, tableUnder } from '../../../testing/objects';
import { browse, classify } from '../../tables/opening/browse';
import { rootOf } from '../address';
import type { Access, SourceLocation } from '../store';
import { addressOfEntry } from '../url-patterns';
import type { Credential } from './connection';

const IDS = 'SELECT id FROM t ORDER BY id';
const keys: Credential = { kind: 'keys', ...KEYS };
const bearer: Credential = { kind: 'bearer', token: TOKEN };

function reach<M extends Mock>(mock: M, usual?: Credential) {
  onTestFinished(() => mock.close());
  const at = (url: string, credential = usual, access?: Access): SourceLocation => ({
    kind: 'url',
    url,
    connections: [{ root: rootOf(url), endpoint: mock.url, credential }],
    ...access,
  });
  return { mock, at };
}

const lake = async (objects: Objects, rules?: BucketRules) =>
  reach(await mockBuckets({ lake: objects }, { needs: 'keys', ...rules }), keys);

describe('a bucket', () => {
  test.each([false, true])('is listed through every page, with any key (unordered: %s)', async (listsUnordered) => {
    const names = ODD_NAMES.map((name) => `d ir+/${name}/${name}.parquet`);
    const objects = merged(
      filesNamed(names),
      new Map([
        ['d ir+/', new Uint8Array(0)],
        ['d ir+2.parquet', parquetOf([99])],
      ]),
    );
    const { at } = await lake(objects, { pageSize: 4, listsUnordered });
    expect(await values(at('s3://lake/d ir+'), IDS)).toEqual(range(0, names.length));
    expect(await values(at('s3://lake/d ir+/'), 'SELECT _file FROM t')).toEqual(
      names.map((name) => `s3://lake/${name}`).sort(),
    );
    for (const [id, name] of names.entries()) expect(await values(at(addressOfEntry('s3://lake', name)))).toEqual([id]);
  });

  test.each<[string, number[]]>([
    ['*.parquet', [0]],
    ['a/*', [1, 2]],
    ['a/x*.parquet', [1]],
    ['**/x.parquet', [0, 1, 3, 4]],
    ['{a,b}/**', [1, 2, 3, 4]],
    ['*/{x,z}.parquet', [1, 4]],
    ['{a,b}/x.parquet', [1, 4]],
    ['a/{deep,_temporary}/*', [3, 5]],
    ['*/_t*/*', [5]],
  ])('the pattern %s', async (pattern, ids) => {
    const names = [
      'x.parquet',
      'a/x.parquet',
      'a/y.parquet',
      'a/deep/x.parquet',
      'b/x.parquet',
      'a/_temporary/x.parquet',
      'xxparquet',
    ];
    expect(await values((await lake(filesNamed(names))).at(`s3://lake/${pattern}`), IDS)).toEqual(ids);
  });

  test('a pattern for one folder lists no deeper, and folders cannot be listed together', async () => {
    const { at, mock } = await lake(filesNamed(['d/0.parquet', ...range(0, 9).map((n) => `d/e/${n}.parquet`)]), {
      pageSize: 2,
    });
    expect(await values(at('s3://lake/d/*.parquet'))).toEqual([0]);
    expect(mock.calls.filter(({ url }) => url.searchParams.has('list-type'))).toHaveLength(1);
    expect((await failureOf(query(at('s3://lake/{d,d/e}/'), IDS, { skipsMissing: true }))).cause).toMatch(
      /one of several/,
    );
  });

  test.each([
    ['t/**/*.parquet', 'a Paimon table'],
    ['t/part=a/', 'a Paimon table'],
    ['delta/**/*.parquet', 'a Delta Lake table'],
  ])("%s says that its rows are not the table's", async (path, title) => {
    const { at } = await lake(
      merged(tableUnder('t/', 'append_deletes'), filesNamed(['delta/0.parquet', 'delta/_delta_log/0.json'])),
    );
    expect((await prepare(at(`s3://lake/${path}`))).table.info).toMatchObject({
      notices: [expect.stringContaining(`files of ${title}`)],
    });
  });

  test('a folder opens where a missing key is denied, although listing is not', async () => {
    const { at, mock } = await lake(filesNamed(['d/0.parquet']));
    mock.habit = (_, usual) => (usual().status === 404 ? s3Error(403, 'AccessDenied') : undefined);
    expect(await values(at('s3://lake/d/'))).toEqual([0]);
  });

  test('a folder named like a file opens, and what is missing is named', async () => {
    const { at } = await lake(filesNamed(['out.parquet/part-0.parquet', 'out.parquet/part-1.parquet']));
    expect(await values(at('s3://lake/out.parquet'), IDS)).toEqual([0, 1]);
    for (const url of ['s3://lake/no.parquet', 's3://lake/no/', 's3://lake/no*', 's3://none/k']) {
      expect(await failureOf(query(at(url)))).toMatchObject({ kind: 'not-found' });
    }
  });

  test.each([false, true])('holds a Paimon table (listing denied: %s)', async (deniesListing) => {
    const { at } = await lake(tableUnder('wh/t/', 'partitions_java'), { deniesListing });
    expect((await query(at('s3://lake/wh/t'))).sort()).toEqual(allRowsOf('partitions_java').sort());
  });

  test('that may not be listed says so of a plain folder', async () => {
    const { at } = await lake(filesNamed(['d/0.parquet']), { deniesListing: true });
    expect(await failureOf(query(at('s3://lake/d/')))).toMatchObject({
      kind: 'denied',
      advice: expect.stringContaining('s3:ListBucket'),
    });
  });

  test('in another region is signed for again, at the same host', async () => {
    const { at, mock } = await lake(filesNamed(['d/0.parquet', 'd/1.parquet']), { region: 'eu-west-1' });
    expect(await values(at('s3://lake/d/'), IDS)).toEqual([0, 1]);
    expect(mock.calls.filter(({ url }) => url.search.includes('us-east-1'))).toHaveLength(1);
  });

  test('refuses a wrong secret in words that hold no secret or signature', async () => {
    const { at, mock } = await lake(filesNamed(['k.parquet']));
    const failure = await failureOf(
      query(at('s3://lake/k.parquet', { ...keys, secretAccessKey: 'hunter2', sessionToken: 'hunter3' })),
    );
    expect(failure).toMatchObject({
      kind: 'denied',
      object: 's3://lake/k.parquet',
      advice: expect.stringContaining('secret key is wrong'),
    });
    expect(mock.calls[0].url.searchParams.get('X-Amz-Security-Token')).toBe('hunter3');
    expect(JSON.stringify(failure)).not.toMatch(/hunter|[0-9a-f]{64}/);
  });

  test('an object replaced since the listing is not read by its old size', async () => {
    const objects = filesNamed(['d/0.parquet']);
    const { at, mock } = await lake(objects);
    mock.habit = ({ url }) => void (url.pathname.endsWith('.parquet') && objects.set('d/0.parquet', parquetOf([1, 2])));
    expect(await failureOf(query(at('s3://lake/d/')))).toMatchObject({ kind: 'changed' });
  });

  test('a key with .. in it is refused, and not taken for another', async () => {
    const objects = filesNamed(['d/../k.parquet', 'k.parquet', 'd/0.parquet']);
    expect((await failureOf(query((await lake(objects)).at('s3://lake/d/')))).cause).toMatch(/\. or \.\./);
  });

  test.each<[RegExp, string]>([
    [/gives no token/, '<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>'],
    [
      /circle/,
      '<ListBucketResult><IsTruncated>true</IsTruncated><NextContinuationToken>t</NextContinuationToken></ListBucketResult>',
    ],
    [/cut short/, '<ListBucketResult><Contents><Key>d/0.parquet</Key>'],
    [/strays/, '<ListBucketResult><Contents><Key>e/0.parquet</Key></Contents></ListBucketResult>'],
    [/not a ListBucketResult/, '<html/>'],
  ])('a listing that %s fails, and gives no rows', async (cause, body) => {
    const { at, mock } = await lake(filesNamed(['d/0.parquet']));
    mock.habit = ({ url }) => (url.searchParams.has('list-type') ? xmlAnswer(200, body) : undefined);
    expect((await failureOf(query(at('s3://lake/d/')))).cause).toMatch(cause);
  });

  test('a redirect to the right region names it', async () => {
    const { at, mock } = await lake(new Map());
    mock.habit = () => ({ ...s3Error(301, 'PermanentRedirect'), headers: { 'x-amz-bucket-region': 'eu-north-1' } });
    expect((await failureOf(query(at('s3://lake/k.parquet')))).advice).toBe(
      'The bucket is in eu-north-1: give that region.',
    );
  });
});

test('Google takes a bearer token', async () => {
  const { at } = reach(
    await mockBuckets({ lake: filesNamed(['d/0.parquet', 'd/1.parquet']) }, { needs: 'bearer' }),
    bearer,
  );
  expect(await values(at('gs://lake/d/'), IDS)).toEqual([0, 1]);
  expect(await failureOf(query(at('gs://lake/d/', { kind: 'bearer', token: 'old' })))).toMatchObject({
    kind: 'denied',
  });
});

test('the Hub is listed by its links, and its token does not follow a redirect', async () => {
  const names = range(0, 8).map((n) => `data/train ${n}.parquet`);
  const { at, mock } = reach(
    await mockHub({ main: filesNamed(names), 'refs/convert/parquet': filesNamed(['0.parquet']) }),
    bearer,
  );
  expect(await values(at('hf://datasets/lake/set/data'), IDS)).toEqual(range(0, 8));
  expect(await values(at('hf://datasets/lake/set@~parquet/*.parquet'), IDS)).toEqual([0]);
  expect(mock.cdn.calls.map(({ headers }) => headers.authorization)).toEqual(Array(9).fill(undefined));
  expect((await failureOf(query(at('hf://datasets/lake/set@v9/0.parquet')))).advice).toBe('Check the revision.');
});

test('a bearer token goes to its own origin alone, and into no record', async () => {
  const file = parquetOf([7]);
  const other = reach(await mockServer(({ headers }) => objectAnswer(file, headers.range))).mock;
  const { mock } = reach(await mockServer(() => ({ status: 307, headers: { location: `${other.url}/k` } })));
  const items = [`${mock.url}/a.parquet`, `${other.url}/b.parquet`].map((url) => ({ kind: 'url' as const, url }));
  const { rows, requests } = await observe({
    kind: 'list',
    name: 'two',
    items,
    connections: [{ root: mock.url, credential: bearer }],
  });
  expect(rows).toEqual(['{"id":7}', '{"id":7}']);
  expect(new Set(mock.calls.map(({ headers }) => headers.authorization))).toEqual(new Set([`Bearer ${TOKEN}`]));
  expect(JSON.stringify([other.calls, requests])).not.toContain(TOKEN);
});

describe('browsing', () => {
  const marker = (key: string): Objects => new Map([[key, new Uint8Array(1)]]);
  const warehouse = merged(
    tableUnder('wh/sales.db/orders/', 'partitions_java'),
    filesNamed([
      'wh/logs/day=1/0.parquet',
      'wh/misc/deeper/0.parquet',
      'wh/ice/data/0.parquet',
      'wh/notes/schema/a.txt',
    ]),
    marker('wh/ice/metadata/v1.metadata.json'),
    marker('wh/delta/_delta_log/0.json'),
  );

  test.each([1000, 1])('tells tables and databases from folders, in pages of %i', async (pageSize) => {
    const { at } = await lake(warehouse, { pageSize });
    const kindOf = (path: string) => newRun().withIo((io) => classify(at(`s3://lake/wh/${path}/`), io));
    expect(
      await Promise.all(['sales.db', 'sales.db/orders', 'logs', 'misc', 'notes', 'ice', 'delta'].map(kindOf)),
    ).toEqual([
      { kind: 'database' },
      { kind: 'table', format: 'Paimon', isReadable: true },
      { kind: 'files' },
      { kind: 'folder' },
      { kind: 'folder' },
      { kind: 'table', format: 'Iceberg', isReadable: true },
      { kind: 'table', format: 'Delta', isReadable: false },
    ]);
  });

  test('lists buckets', async () => {
    const { at } = await lake(warehouse);
    expect(await newRun().withIo((io) => browse(at('s3://'), undefined, io))).toEqual({ entries: [{ name: 'lake/' }] });
  });

  test('a warehouse is not walked past its first table', async () => {
    const { at, mock } = await lake(warehouse, { pageSize: 2 });
    expect(await failureOf(query(at('s3://lake/wh')))).toMatchObject({ remedy: 'browse' });
    const listed = mock.calls.filter(({ url }) => url.searchParams.has('list-type'));
    expect(listed.map(({ url }) => url.searchParams.get('prefix'))).toEqual(['wh/metadata/', 'wh/']);
  });

  test("in the app, a bucket's unrelated folders become one table only when asked", async () => {
    const { at } = await lake(filesNamed(['a/0.parquet', 'b/0.parquet']));
    expect(await failureOf(query(at('s3://lake'), IDS, { mayBrowse: true }))).toMatchObject({ remedy: 'browse' });
    expect(await values(at('s3://lake/**'), IDS, { mayBrowse: true })).toEqual([0, 1]);
  });
});
