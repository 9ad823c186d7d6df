import { afterEach, describe, expect, test, vi } from 'vitest';
import { failureOf, prepare, query, values } from '../../../testing/engine';
import { asDropped, dropped, editText, type Files, filesOf, pathsLike, withOption } from '../../../testing/paimon';
import { serveTables } from '../../../testing/servers/server';
import { toFailure } from '../../base/failure';
import type { LakeTable } from '../lake';

const FILES = 'SELECT count(*) FROM t$files';

function without(files: Files, path: string) {
  files.delete(path);
  return asDropped(files);
}

afterEach(() => void vi.unstubAllGlobals());

describe('what cannot be read is refused by name, while the metadata still opens', () => {
  test.each([
    ['a merge engine', asDropped(withOption(filesOf('keyed.db/thin'), 'merge-engine', 'vote')), /merge-engine vote/],
    [
      'a merge option',
      asDropped(withOption(filesOf('keyed.db/thin'), 'sequence.new-trick', 'on')),
      /sequence\.new-trick/,
    ],
    ['an aggregate function', dropped('keyed.db/sketches'), /rows is merged by nested_update/],
    [
      'an unknown option',
      asDropped(withOption(filesOf('compacted'), 'data-evolution.new-trick', 'on')),
      /data-evolution\.new-trick/,
    ],
    ['a pinned snapshot', asDropped(withOption(filesOf('compacted'), 'scan.snapshot-id', '2')), /scan\.snapshot-id/],
    ['a chain table', asDropped(withOption(filesOf('compacted'), 'chain-table.enabled', 'true')), /chain-table/],
    [
      'a map layout',
      asDropped(withOption(filesOf('compacted'), 'fields.m.map.storage-layout', 'shared')),
      /storage-layout/,
    ],
    [
      'a written column that its schema lacks',
      asDropped(editText(filesOf('compacted'), /^schema\//, (text) => text.replace('"score"', '"points"'))),
      /the column score, which cannot be resolved/,
    ],
  ])('%s', async (_, source, message) => {
    expect(await failureOf(query(source))).toMatchObject({
      kind: 'unsupported',
      cause: expect.stringMatching(message),
    });
    expect((await values(source, FILES))[0]).toBeGreaterThan(0);
  });

  test('an option that only steers writers is ignored', async () => {
    const source = asDropped(withOption(filesOf('compacted'), 'sink.new-trick', 'on'));
    expect(await query(source)).toEqual(await query(dropped('compacted')));
  });

  test('a type that is unknown stops only the queries that name it', async () => {
    const source = asDropped(
      editText(filesOf('compacted'), /^schema\//, (text) => text.replace('"STRING"', '"TENSOR"')),
    );
    expect((await failureOf(query(source))).cause).toMatch(/name has the type TENSOR/);
    expect(await query(source, 'SELECT id FROM t')).toEqual(await query(dropped('compacted'), 'SELECT id FROM t'));
  });
});

describe('a missing or damaged file is named', () => {
  test('whichever manifest, index or data file goes, no query gives other rows', async () => {
    const whole = await query(dropped('compacted'));
    const named = new Set<string>();
    for (const path of pathsLike(filesOf('compacted'), /^(manifest|index|part=)/)) {
      const outcome = await query(without(filesOf('compacted'), path)).catch(toFailure);
      if (Array.isArray(outcome)) expect(outcome).toEqual(whole);
      else expect(outcome).toMatchObject({ kind: 'not-found', object: `table/${path}` });
      if (!Array.isArray(outcome)) named.add(/^[a-z]+/.exec(path)![0]);
    }
    expect([...named].sort()).toEqual(['index', 'manifest', 'part']);
  });

  test.each(['deletes32', 'deletes64'])('a flipped bit in a deletion vector of %s', async (table) => {
    const files = filesOf(table);
    for (const path of pathsLike(files, /^index\//)) files.get(path)![14] ^= 1;
    expect(await failureOf(query(asDropped(files), 'SELECT * FROM t LIMIT 1000000'))).toMatchObject({
      cause: expect.stringMatching(/deletion vector's CRC/),
      object: expect.stringContaining('index/'),
    });
  });

  test('a flipped bit in a BLOB', async () => {
    const files = filesOf('blobs');
    for (const path of pathsLike(files, /\.blob$/)) files.get(path)![5] ^= 1;
    expect(await failureOf(query(asDropped(files)))).toMatchObject({
      kind: 'corrupt',
      object: expect.stringMatching(/\.blob$/),
    });
  });

  test('a data file of another size', async () => {
    const files = filesOf('compacted');
    for (const path of pathsLike(files, /\.parquet$/)) files.set(path, files.get(path)!.subarray(1));
    expect((await failureOf(query(asDropped(files)))).cause).toMatch(
      /size is not the \d+ bytes that the table records/,
    );
  });

  test('a NOT NULL column that no file holds', async () => {
    const files = filesOf('compacted');
    files.set('schema/schema-1', files.get('schema/schema-0')!);
    editText(files, /schema-1$/, (text) => {
      const schema = JSON.parse(text);
      return JSON.stringify({
        ...schema,
        id: 1,
        fields: [...schema.fields, { id: 9, name: 'must', type: 'INT NOT NULL' }],
      });
    });
    expect((await failureOf(query(asDropped(files), 'SELECT must FROM t'))).cause).toMatch(
      /must is NOT NULL, but no file/,
    );
  });
});

describe('JSON of an unexpected shape', () => {
  const edited = (pattern: RegExp, edit: (text: string) => string) =>
    asDropped(editText(filesOf('tags_branches'), pattern, edit));
  const withMember = (pattern: RegExp, member: string) =>
    edited(pattern, (text) => text.replace(/}\s*$/, `,${member}}`));

  test.each([
    ['corrupt', /option a is not text/, '"options":{"a":{"toString":0}}'],
    ['limit', /nests more than 512/, `"comment":${'['.repeat(20_000)}${']'.repeat(20_000)}`],
    ['corrupt', /not JSON/, `"comment":"${'\\"'.repeat(500_000)}`],
  ])('%s: %s', async (kind, cause, member) => {
    const failure = await failureOf(query(withMember(/^schema\//, member)));
    expect(failure).toMatchObject({ kind, cause: expect.stringMatching(cause) });
  });

  test.each([
    ['a long string', `"comment":"${'[1'.repeat(10_000_000)}"`],
    ['a long fraction', '"later":1234567890123456789.5e-1234567890123456'],
  ])('%s is read', async (_, member) => {
    expect(await query(withMember(/^schema\/schema-0/, member))).toEqual(await query(dropped('tags_branches')));
  });

  test("a tag's time that is not of numbers is NULL", async () => {
    const source = withMember(/^tag\//, '"tagCreateTime":[{"toString":0}]');
    expect(await values(source, 'SELECT DISTINCT create_time FROM t$tags')).toEqual([null]);
  });

  test('a schema id too high to list up to', async () => {
    const id = 2 ** 40;
    const files = editText(filesOf('compacted'), /^snapshot\/snapshot-/, (text) =>
      JSON.stringify({ ...JSON.parse(text), schemaId: id }),
    );
    files.set(`schema/schema-${id}`, files.get('schema/schema-0')!);
    editText(files, /schema-\d\d/, (text) => JSON.stringify({ ...JSON.parse(text), id }));
    expect((await failureOf(query(asDropped(files), 'SELECT * FROM t$schemas'))).cause).toMatch(/100000 schemas/);
  });
});

test('files that overlap in part are an error, and the map shows where', async () => {
  // These manifests are not compressed. The bytes are a first row id of 4, and then the written columns ['score'].
  const files = filesOf('tags_branches');
  for (const path of pathsLike(files, /^manifest\//)) {
    const bytes = files.get(path)!;
    const at = Buffer.from(bytes).indexOf('\x02\x08\x02\x02\x0ascore');
    if (at >= 0) bytes[at + 1] = 2 * 5;
  }
  const source = asDropped(files);
  const cause = expect.stringMatching(/row ids 4 to 5.*row ids 5 to 6.*overlap in part/);
  expect(await failureOf(query(source, 'SELECT count(*) FROM t'))).toMatchObject({ kind: 'corrupt', cause });
  const { run, table } = await prepare(source, FILES);
  const { ranges } = await run.withIo((io) => (table as LakeTable).rangeMap(io));
  expect(ranges.map(({ problem }) => problem?.cause)).toEqual([undefined, cause]);
});

describe('versions', () => {
  const table = dropped('tags_branches');

  test.each([
    [{ snapshot: '2' }, /no snapshot 2/],
    [{ snapshot: 'x' }, /whole number/],
    [{ tag: 'v9' }, /no tag v9/],
    [{ tag: '../v2' }, /cannot be the name of a tag/],
    [{ branch: 'none' }, /no branch none/],
    [{ asOf: '2001-01-01' }, /no snapshot as old as/],
    [{ asOf: 'noon' }, /not a time/],
    [{ tag: 'v2', snapshot: '6' }, /Choose one/],
  ])('%o is explained', async (version, message) => {
    expect((await failureOf(query(table, undefined, { version }))).cause).toMatch(message);
  });

  test('a time gives the last snapshot committed by then', async () => {
    const photos = dropped('photos');
    const times = (await values(photos, 'SELECT commit_time FROM t$snapshots')) as string[];
    const idAt = async (asOf: string) =>
      ((await prepare(photos, undefined, { version: { asOf } })).table as LakeTable).info.snapshot?.id;
    for (const [i, time] of times.entries()) {
      expect(await idAt(time)).toBe(i + 1);
      if (i > 0) expect(await idAt(new Date(Date.parse(`${time}Z`) - 1).toISOString())).toBe(i);
    }
  });
});

describe('over HTTP', () => {
  /** Serves the fixtures, but answers some paths otherwise. */
  async function serveWith(answer: (path: string, real: Response) => Response | undefined) {
    const { url } = await serveTables();
    const realFetch = fetch;
    vi.stubGlobal('fetch', async (target: URL, init: RequestInit) => {
      const real = await realFetch(target, init);
      return answer(target.pathname, real) ?? real;
    });
    return `${url}/compacted`;
  }
  const denied = () => new Response(null, { status: 403 });

  test.each([
    ['lags', () => new Response('1')],
    ['is missing', () => new Response(null, { status: 404 })],
    ['is garbled', () => new Response('\u0000')],
  ])('the latest snapshot is found when its hint %s', async (_, hint) => {
    const url = await serveWith((path) => (path.endsWith('LATEST') ? hint() : undefined));
    expect(await query(url)).toEqual(await query(dropped('compacted')));
  });

  test('a 403 beside a file that was read counts as missing, and the user is told', async () => {
    const { table } = await prepare(await serveWith((_, real) => (real.status === 404 ? denied() : undefined)));
    expect((table as LakeTable).info).toMatchObject({
      snapshot: { id: 11 },
      notices: expect.arrayContaining([expect.stringMatching(/denied a look for a further snapshot/)]),
    });
  });

  test('a 403 with no sibling read is an error', async () => {
    const url = await serveWith((path) => (path.includes('/snapshot/') ? denied() : undefined));
    expect(await failureOf(query(url))).toMatchObject({
      kind: 'denied',
      object: expect.stringContaining('/snapshot/'),
    });
  });

  test.each(['tags', 'branches'])('t$%s says that it needs listing', async (name) => {
    const failure = await failureOf(query(await serveWith(() => undefined), `SELECT * FROM t$${name}`));
    expect(failure.cause).toMatch(/can only be found by listing/);
  });

  test('an address that is neither a file nor a table is not found', async () => {
    const url = `${await serveWith(() => undefined)}-nothing`;
    expect(await failureOf(query(url))).toMatchObject({ kind: 'not-found', object: url });
  });

  test('a descriptor that leads to another host needs consent, and nothing is sent there', async () => {
    const { url } = await serveTables();
    const hosts = new Set<string>();
    const realFetch = fetch;
    vi.stubGlobal(
      'fetch',
      (target: URL, init: RequestInit) => (
        hosts.add(target.origin),
        target.origin === url ? realFetch(target, init) : denied()
      ),
    );
    expect(await failureOf(query(`${url}/media.db/descriptors`))).toMatchObject({ kind: 'denied', needs: 'outside' });
    expect([...hosts]).toEqual([url]);
  });
});
