import { Writable } from 'node:stream';
import { expect, test } from 'vitest';
import { fixture, fixturePath, padded } from '../../testing/fixtures';
import { tablePath } from '../../testing/paimon';
import { serve } from '../../testing/servers/server';
import { main } from '../main';

async function inspect(...args: string[]) {
  const text = { out: '', err: '' };
  const sink = (name: 'out' | 'err') => new Writable({ write: (chunk, _, done) => ((text[name] += chunk), done()) });
  return { code: await main(['inspect', ...args], sink('out'), sink('err')), ...text };
}

const UNINDEXED = [fixturePath('advice/unindexed.before.parquet'), '--sql', 'SELECT * FROM t WHERE minute = 190'];

test('it prints the summary, and each finding with its fix', async () => {
  const { code, out, err } = await inspect(...UNINDEXED);
  expect({ code, err }).toEqual({ code: 0, err: '' });
  expect(out).toMatch(/^stored rows {2}400,000$/m);
  expect(out).toMatch(/^query +500 rows/m);
  expect(out).toMatch(/^1\. minute has no page index$/m);
  expect(out).toMatch(/Estimated saving: [\d.]+ kB of/);
  expect(out).toContain('pq.write_table(table, "out.parquet", write_page_index=True)');
});

test('--json is versioned', async () => {
  expect(JSON.parse((await inspect(...UNINDEXED, '--json')).out)).toMatchObject({
    format: 'lakeglass-inspect',
    version: 1,
    source: { format: 'Parquet', storedRows: 400_000, rowGroups: 2 },
    query: { rows: 500 },
    findings: [{ kind: 'no-page-index', columns: ['minute'], remedies: [{ writer: 'pyarrow', isOwn: true }, {}, {}] }],
    notes: [],
  });
});

test('without --sql it only opens the file, and prints no signature', async () => {
  const server = await serve(padded(fixture('advice/unindexed.before.parquet')));
  const { out } = await inspect(`${server.url}?sig=secret`);
  expect(out).toContain('No findings.');
  expect(out).not.toContain('secret');
  expect(server.requests).toBe(2);
});

test('a table is inspected as of a snapshot', async () => {
  const { source, findings } = JSON.parse(
    (await inspect(tablePath('../advice/neglected'), '--snapshot', '13', '--json')).out,
  );
  expect(source).toMatchObject({ format: 'Paimon', snapshot: '13', files: 1, storedRows: 2400, isPartial: false });
  expect(findings).toMatchObject([
    { kind: 'deleted-rows', remedies: [{ code: "CALL sys.materialize_deletion_vectors(table => '`neglected`');" }] },
  ]);
});

test.each([
  [/inspect takes a SOURCE/, []],
  [/Put the query after --sql/, [UNINDEXED[0], 'SELECT 1 FROM t']],
  [/--verify is not for lakeglass inspect/, [UNINDEXED[0], '--verify']],
  [/no column named minuet.*\^{6}/s, [UNINDEXED[0], '--sql', 'SELECT minuet FROM t']],
  [/no such file/, ['absent.parquet']],
])('%s', async (message, args) => {
  expect(await inspect(...args)).toEqual({ code: 1, out: '', err: expect.stringMatching(message) });
});
