import { afterEach, expect, test, vi } from 'vitest';
import { prepare, query, values } from '../../../testing/engine';
import { asDropped, casesOf, dropped, filesOf, withOption } from '../../../testing/paimon';
import { serveTables } from '../../../testing/servers/server';
import type { LakeTable } from '../lake';

afterEach(() => void vi.unstubAllGlobals());

test.each([
  ["at < TIMESTAMP '2024-05-01 10:00:00'", []],
  ["at >= TIMESTAMP '2024-05-01 12:30:00'", [2, 3, 4]],
  ["at = TIMESTAMP '2024-06-01 13:00:00'", [4]],
])('bounds that PyPaimon 1 wrote in local time lose no row: %s', async (filter, ids) => {
  expect(await values(dropped('local_time_bounds'), `SELECT id FROM t WHERE ${filter} ORDER BY id`)).toEqual(ids);
});

test('a branch made from a tag, with no commit or hint of its own, is found over HTTP', async () => {
  const url = `${(await serveTables()).url}/tags_branches`;
  const realFetch = fetch;
  const isLater = (path: string) => /branch-draft\/(snapshot\/(?!snapshot-3$)|schema\/schema-1)/.test(path);
  vi.stubGlobal('fetch', (target: URL, init: RequestInit) =>
    isLater(target.pathname) ? new Response(null, { status: 404 }) : realFetch(target, init),
  );
  const atFork = await query(url, undefined, { version: { tag: 'fork' } });
  expect(atFork).not.toEqual([]);
  expect(await query(url, undefined, { version: { branch: 'draft' } })).toEqual(atFork);
});

test('a branch that lacks its first schemas, as Paimon 0.9 leaves it, takes them from the main branch', async () => {
  const files = filesOf('tags_branches');
  files.delete('branch/branch-draft/schema/schema-0');
  const main = JSON.parse(new TextDecoder().decode(files.get('schema/schema-0')));
  files.set('schema/schema-1', new TextEncoder().encode(JSON.stringify({ ...main, id: 1 })));
  const cases = casesOf('tags_branches').filter(({ version, sql }) => version.branch === 'draft' && !sql.includes('$'));
  expect(cases).not.toEqual([]);
  for (const { sql, version, rows } of cases) {
    expect((await query(asDropped(files), sql, { version })).toSorted()).toEqual(rows.toSorted());
  }
});

test('a default value that only older readers apply is named in a notice', async () => {
  const { table } = await prepare(asDropped(withOption(filesOf('compacted'), 'fields.id.default-value', '7')));
  expect((table as LakeTable).info.notices).toEqual([expect.stringContaining('fields.id.default-value')]);
});
