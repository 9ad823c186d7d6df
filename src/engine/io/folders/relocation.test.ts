// Where a table's metadata may lead, and which credential goes there.
import { describe, expect, onTestFinished, test } from 'vitest';
import { failureOf, query } from '../../../testing/engine';
import { KEYS, mockBuckets } from '../../../testing/servers/mock-store';
import { allRowsOf, merged, tableUnder, under } from '../../../testing/objects';
import { asDropped, type Files, filesOf } from '../../../testing/paimon';
import type { Access, SourceLocation } from '../store';

const WRITTEN_UNDER = 'file:///tmp/paimon-external';

const part = (wantsData: boolean): Files =>
  new Map([...filesOf('external')].filter(([path]) => path.startsWith('part=') === wantsData));
const sorted = async (source: SourceLocation) => (await query(source)).sort();
const expected = allRowsOf('external').toSorted();

describe('a dropped copy of a table with external files', () => {
  const apart = asDropped(merged(part(false), under('gathered/', part(true))));

  test('names the file that it cannot reach', async () => {
    expect(await failureOf(query(apart))).toMatchObject({
      remedy: 'relocate',
      object: expect.stringContaining('paimon-external'),
    });
  });

  test.each([WRITTEN_UNDER, '/tmp/paimon-external/', 'file:/tmp/paimon-external'])(
    'is mapped by the prefix %s',
    async (from) => {
      expect(await sorted({ ...apart, move: { from, to: 'gathered' } })).toEqual(expected);
    },
  );

  test.each([
    { from: '/tmp/paimon-ext', to: 'gathered' },
    { from: WRITTEN_UNDER, to: '../gathered' },
  ])('is not mapped by %j', async (move) => {
    expect(await failureOf(query({ ...apart, move }))).toMatchObject({ remedy: 'relocate' });
  });
});

describe('from a private bucket', () => {
  async function lake() {
    const data = under('x/', part(true));
    const mock = await mockBuckets(
      { lake: merged(under('t/', part(false)), data), other: data, public: data },
      { needs: 'keys' },
    );
    onTestFinished(() => mock.close());
    const own = { root: 's3://lake', endpoint: mock.url, credential: { kind: 'keys' as const, ...KEYS } };
    const movedTo = (to: string, access?: Access): SourceLocation => ({
      kind: 'url',
      url: 's3://lake/t',
      connections: [own],
      move: { from: WRITTEN_UNDER, to },
      ...access,
    });
    const callsTo = (bucket: string) => mock.calls.filter(({ url }) => url.pathname.startsWith(`/${bucket}/`));
    return { mock, own, movedTo, callsTo };
  }

  test.each(['s3://lake/x', 's3a://lake/x/', '../x'])('%s is in the same bucket, and is read', async (to) => {
    expect(await sorted((await lake()).movedTo(to))).toEqual(expected);
  });

  test('another bucket needs consent, and then gets no credential', async () => {
    const { mock, movedTo, callsTo } = await lake();
    for (const to of ['s3://public/x', `${mock.url}/public/x`]) {
      expect(await failureOf(query(movedTo(to)))).toMatchObject({ needs: 'outside' });
    }
    expect(await failureOf(query(movedTo('../../public/x', { allowOutside: true })))).toMatchObject({
      kind: 'unsupported',
    });
    expect(callsTo('public')).toEqual([]);
    expect(await sorted(movedTo('s3://public/x', { allowOutside: true }))).toEqual(expected);
    expect(await failureOf(query(movedTo('s3://other/x', { allowOutside: true })))).toMatchObject({ kind: 'denied' });
    expect(new Set([...callsTo('public'), ...callsTo('other')].map(({ url }) => url.search))).toEqual(new Set(['']));
  });

  test("a move of the user's own needs no consent, and a plain server's other paths do", async () => {
    const { mock, movedTo } = await lake();
    expect(await sorted(movedTo('', { move: { from: WRITTEN_UNDER, to: 's3://public/x', isOwn: true } }))).toEqual(
      expected,
    );
    const plain = await mockBuckets({ mine: under('t/', part(false)), theirs: part(true) });
    onTestFinished(() => plain.close());
    for (const to of ['../../theirs', `${plain.url}/theirs`, `${plain.url}/mine/t/..%2F..%2Ftheirs`, mock.url]) {
      const source = { kind: 'url' as const, url: `${plain.url}/mine/t/`, move: { from: WRITTEN_UNDER, to } };
      expect(await failureOf(query(source))).toMatchObject({ needs: 'outside' });
    }
    expect(JSON.stringify(plain.calls)).not.toContain('theirs');
  });

  test('another bucket is read with a credential of its own', async () => {
    const { own, movedTo } = await lake();
    const connections = [own, { ...own, root: 's3://other' }];
    expect(await sorted(movedTo('s3://other/x', { allowOutside: true, connections }))).toEqual(expected);
  });
});

test('descriptors are mapped by a prefix, and by themselves where they lead into a table of the same name', async () => {
  const mock = await mockBuckets({
    lake: merged(
      tableUnder('wh/media.db/descriptors/', 'media.db/descriptors'),
      tableUnder('wh/media.db/originals/', 'media.db/originals'),
      new Map([...tableUnder('copy/originals/', 'media.db/originals')].filter(([key]) => key.endsWith('.blob'))),
      tableUnder('copy/originals/', 'media.db/descriptors'),
    ),
  });
  onTestFinished(() => mock.close());
  const connections = [{ root: 's3://lake', endpoint: mock.url }];
  const move = { from: 'https://lake.invalid/', to: '../..' };
  const rows = allRowsOf('media.db/descriptors').toSorted();
  expect(await sorted({ kind: 'url', url: 's3://lake/wh/media.db/descriptors', connections, move })).toEqual(rows);
  expect(await sorted({ kind: 'url', url: 's3://lake/copy/originals', connections })).toEqual(rows);
});
