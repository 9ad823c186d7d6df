import { appendFileSync, copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { afterAll, describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { OPTIMISATIONS } from '../engine/base/optimisations';
import { expectedRows, fixture, fixturePath, padded } from '../testing/fixtures';
import { casesOf, fileSet, tablePath } from '../testing/paimon';
import { int32s, intPage, leaf, oneColumn } from '../testing/writers/parquet-builder';
import { canonical } from '../testing/rows';
import { serve } from '../testing/servers/server';
import { main } from './main';

const events = fixturePath('events.parquet');
const folder = mkdtempSync(join(tmpdir(), 'lakeglass-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** `onWrite` may return the error with which standard output fails. */
async function lakeglass(args: string[], onWrite?: () => Error | void) {
  const text = { out: '', err: '' };
  const sink = (name: 'out' | 'err') =>
    new Writable({
      write(chunk, _, done) {
        text[name] += chunk;
        done((name === 'out' && onWrite?.()) || null);
      },
    });
  const code = await main(args, sink('out'), sink('err'));
  return { code, ...text };
}

const scan = (sql: string, ...flags: string[]) => lakeglass(['scan', events, '--sql', sql, ...flags]);

describe('formats', () => {
  test.each(['primitives.plain', 'logical.plain', 'nested.v2'])(
    'jsonl of %s, from a path and from a URL',
    async (name) => {
      const { url } = await serve(fixture(`${name}.parquet`));
      for (const source of [fixturePath(`${name}.parquet`), url]) {
        const { code, out, err } = await lakeglass(['scan', source, '--format', 'jsonl']);
        expect({ code, err }).toEqual({ code: 0, err: '' });
        expect(out.trimEnd().split('\n').map(canonical)).toEqual(expectedRows(name));
      }
    },
  );

  test('a table aligns numbers right and text left', async () => {
    const { out } = await scan("SELECT id, city, '中' AS w, NULL AS z FROM t LIMIT 2 OFFSET 99");
    expect(out.split('\n')).toEqual([
      ' id  city    w   z',
      '───  ──────  ──  ────',
      ' 99  Athens  中  NULL',
      '100  Zagreb  中  NULL',
      '(2 rows)',
      '',
    ]);
  });

  test('a table spells out control characters', async () => {
    expect((await scan("SELECT '\u001b[2J\n' AS x FROM t LIMIT 1")).out).toContain('\n\\u001b[2J\\n\n');
  });

  test('csv quotes where it must, and tells NULL from empty text', async () => {
    const { out } = await scan(`SELECT 'a,"b"' AS "x,y", '' AS e, NULL AS n, -1 AS i FROM t LIMIT 1`, '--format=csv');
    expect(out).toBe('"x,y",e,n,i\n"a,""b""","",,-1\n');
  });

  test('csv keeps text from running as a formula, unless told not to', async () => {
    const sql = "SELECT '=1+1' AS x FROM t LIMIT 1";
    expect((await scan(sql, '--format=csv')).out).toBe("x\n'=1+1\n");
    expect((await scan(sql, '--format=csv', '--verbatim')).out).toBe('x\n=1+1\n');
  });

  test.each([
    ['table', 'id\n──\n(0 rows)\n'],
    ['csv', 'id\n'],
    ['jsonl', ''],
  ])('no rows as %s', async (format, out) => {
    expect(await scan('SELECT id FROM t WHERE id < 0', '--format', format)).toEqual({ code: 0, out, err: '' });
  });
});

test('--help lists every optimisation, and --version gives the version', async () => {
  const { code, out } = await lakeglass(['scan', '--help']);
  expect(code).toBe(0);
  for (const name of Object.keys(OPTIMISATIONS)) expect(out).toContain(`\n  ${name} `);
  expect((await lakeglass(['--version'])).out).toBe(`${version}\n`);
});

describe('--profile', () => {
  const path = join(folder, 'profile.json');
  const profileOf = async (sql: string, ...flags: string[]) => {
    await scan(sql, '--profile', path, ...flags);
    return JSON.parse(readFileSync(path, 'utf8'));
  };
  const fatesIn = ({ pruning }: { pruning: { rowGroups: { fate: string }[] } }) =>
    pruning.rowGroups.map(({ fate }) => fate);

  test('holds the layers, the pruning and the requests', async () => {
    const profile = await profileOf('SELECT id FROM t WHERE id = 5');
    const io = { layer: 'IO', counters: { Requests: profile.requests.length } };
    const fileReader = {
      layer: 'FileReader',
      counters: { RowGroupsRead: 1 },
      children: [{ layer: 'ParquetReader' }, io],
    };
    expect(profile.profile).toMatchObject({
      layer: 'Scanner',
      children: [{ layer: 'TableReader', children: [fileReader] }],
    });
    expect(fatesIn(profile)).toEqual(['read', 'statistics', 'statistics', 'statistics']);
  });

  test('shows what --disable did', async () => {
    const sql = 'SELECT id FROM t WHERE id = 5';
    expect(fatesIn(await profileOf(sql, '--disable', 'bloom,statistics')).at(-1)).toBe('page-index');
    expect(fatesIn(await profileOf(sql, '--disable', 'all')).at(-1)).toBe('read');
  });

  test('is written when the scan fails', async () => {
    expect((await profileOf('SELECT CAST(city AS INT) FROM t')).failure.kind).toBe('bad-query');
  });

  test('never overwrites the source', async () => {
    const copy = join(folder, 'copy.parquet');
    copyFileSync(events, copy);
    expect((await lakeglass(['scan', copy, '--profile', copy])).code).toBe(1);
    expect(readFileSync(copy).equals(readFileSync(events))).toBe(true);
  });
});

describe('a failure is one plain line, and exit code 1', () => {
  test.each([
    [/missing\.parquet: no such file/, ['scan', join(folder, 'missing.parquet')]],
    [
      /no Paimon or Iceberg table, and holds no Parquet, ORC, Avro, Arrow, CSV or JSON file/,
      ['scan', mkdtempSync(join(folder, 'bare-'))],
    ],
    [/no file matches/, ['scan', join(folder, '*.none')]],
    [
      /GROUP BY.* memory limit of 0.01 MB/,
      ['scan', events, '--sql', 'SELECT DISTINCT id FROM t', '--memory-limit', '0.01'],
    ],
    [/logo\.svg: not a Parquet, .* file: it looks like XML/, ['scan', fixturePath('../../public/logo.svg')]],
    [/Did you mean --format\?/, ['scan', events, '--fromat']],
    [/Did you mean bloom\?/, ['scan', events, '--disable', 'blom']],
    [/no format named xml/, ['scan', events, '--format', 'xml']],
    [/--sql needs a value/, ['scan', events, '--sql']],
    [/takes a SOURCE/, ['scan']],
    [/only commands are scan, inspect and load/, ['read', events]],
    [/profile cannot be written/, ['scan', events, '--profile', join(folder, 'no', 'profile.json')]],
  ])('%s', async (message, args) => {
    const { code, out, err } = await lakeglass(args);
    expect({ code, out }).toEqual({ code: 1, out: '' });
    expect(err).toMatch(/^lakeglass: .*\n$/);
    expect(err).toMatch(message);
  });

  test('a fault in the query is pointed at', async () => {
    expect(await scan('SELECT id\nFROM t WHERE citty = 1')).toEqual({
      code: 1,
      out: '',
      err: 'lakeglass: There is no column named citty. Did you mean city?\n  FROM t WHERE citty = 1\n               ^^^^^\n',
    });
  });

  test('a full download names its flag', async () => {
    const { url } = await serve(new Uint8Array(9), () => ({ status: 200, headers: { 'content-length': 70e6 } }));
    expect((await lakeglass(['scan', url])).err).toMatch(/70 MB\. Pass --allow-full-download/);
  });

  test('a file that changes under the scan', async () => {
    const path = join(folder, 'growing.parquet');
    writeFileSync(path, padded(fixture('events.parquet')));
    const args = ['scan', path, '--sql', 'SELECT id FROM t WHERE box.n = 0 LIMIT 999'];
    const { code, err } = await lakeglass(args, () => appendFileSync(path, 'x'));
    expect({ code, err }).toEqual({ code: 1, err: expect.stringMatching(/changed while it was being read/) });
  });

  test('a full disk, but not a closed pipe', async () => {
    const failing = (code: string) =>
      lakeglass(['scan', events], () => Object.assign(new Error(code), { code, syscall: 'write' }));
    expect(await failing('ENOSPC')).toMatchObject({
      code: 1,
      err: expect.stringMatching(/cannot be written \(ENOSPC\)/),
    });
    expect(await failing('EPIPE')).toMatchObject({ code: 0, err: '' });
  });
});

describe('many files', () => {
  const set = tablePath(fileSet('evolved'));
  const count = async (...args: string[]) =>
    JSON.parse((await lakeglass(['scan', ...args, '--sql', 'SELECT count(*) AS n FROM t', '--format', 'jsonl'])).out).n;

  test('are named by a folder, a glob or a list', async () => {
    expect(await count(set)).toBe(120);
    expect(await count(join(set, '[01].*'))).toBe(80);
    expect(await count(join(set, '0.parquet'), join(set, '2.parquet'))).toBe(80);
    expect(await count(join(tablePath(fileSet('hive')), 'year=2023/**'))).toBe(48);
  });

  test('a missing one needs --skip-missing, and is then reported', async () => {
    const args = ['scan', join(set, '0.parquet'), join(set, '9.parquet')];
    expect(await lakeglass(args)).toMatchObject({ code: 1, out: '', err: expect.stringContaining('--skip-missing') });
    expect(await lakeglass([...args, '--skip-missing'])).toMatchObject({
      code: 0,
      err: expect.stringMatching(/missing: .*9\.parquet/),
    });
  });
});

test('--keys gives $keys its values', async () => {
  const path = join(folder, 'keys.txt');
  writeFileSync(path, '7\r\n3999\r\n');
  expect((await scan('SELECT id FROM t WHERE id IN $keys', '--keys', path, '--format', 'csv')).out).toBe(
    'id\n7\n3999\n',
  );
});

test('--verify passes an honest file, and fails one whose statistics lie', async () => {
  expect(await scan('SELECT id FROM t WHERE id = 7', '--verify')).toMatchObject({
    code: 0,
    err: expect.stringMatching(/will read up to \d+ bytes[^]*verified: all 1 rows/),
  });
  const path = join(folder, 'liar.parquet');
  writeFileSync(
    path,
    oneColumn(leaf('required', 'c'), { pages: [intPage(9)], metadata: { 12: { 5: int32s(2), 6: int32s(1) } } }),
  );
  expect(await lakeglass(['scan', path, '--sql', 'SELECT c FROM t WHERE c = 9', '--verify'])).toMatchObject({
    code: 1,
    err: expect.stringMatching(/liar\.parquet: by the statistics of c .* holds 9/),
  });
});

test('--trace writes complete events, which never overlap on one track', async () => {
  const path = join(folder, 'trace.json');
  await scan('SELECT sum(token) FROM t', '--trace', path);
  const slices = JSON.parse(readFileSync(path, 'utf8')).traceEvents.filter(({ ph }) => ph === 'X');
  expect(slices.map(({ name }) => name)).toEqual(expect.arrayContaining(['busy', 'split 3', 'whole-object']));
  const ends = new Map();
  for (const { tid, ts, dur } of slices) {
    expect(ts).toBeGreaterThanOrEqual(ends.get(tid) ?? 0);
    ends.set(tid, ts + dur);
  }
});

describe('a Paimon table', () => {
  test('--snapshot, --tag and --branch choose its version', async () => {
    const cases = casesOf('tags_branches').filter(({ sql }) => sql === 'SELECT * FROM t');
    expect(new Set(cases.flatMap((each) => Object.keys(each.version)))).toEqual(new Set(['snapshot', 'tag', 'branch']));
    for (const { version: chosen, rows } of cases) {
      const flags = Object.entries(chosen).flatMap(([flag, value]) => [`--${flag}`, value]);
      const { out } = await lakeglass(['scan', tablePath('tags_branches'), '--format', 'jsonl', ...flags]);
      expect(out.trimEnd().split('\n').map(canonical).sort(), flags.join(' ')).toEqual(rows.toSorted());
    }
  });

  test('a view into the table beside it needs --allow-outside', async () => {
    const args = ['scan', tablePath('media.db/views'), '--format', 'jsonl'];
    expect(await lakeglass(args)).toMatchObject({ code: 1, out: '', err: expect.stringContaining('--allow-outside') });
    expect(await lakeglass([...args, '--allow-outside'])).toMatchObject({ code: 0, err: '' });
  });

  test('the profile lists its manifests and groups', async () => {
    const path = join(folder, 'paimon.json');
    await lakeglass([
      'scan',
      tablePath('photos'),
      '--sql',
      "SELECT id FROM t WHERE place = 'desert'",
      '--profile',
      path,
    ]);
    const { manifests, groups } = JSON.parse(readFileSync(path, 'utf8')).pruning;
    expect(manifests).toContainEqual(expect.objectContaining({ isRead: false }));
    expect(groups).toContainEqual(
      expect.objectContaining({ partition: 'place=desert', fate: 'read', opened: [expect.any(String)] }),
    );
  });

  test('a file has no versions', async () => {
    expect((await scan('SELECT 1 FROM t', '--snapshot', '1')).err).toMatch(/A file has no snapshots/);
  });
});
