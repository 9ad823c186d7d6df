import { afterEach, describe, expect, test, vi } from 'vitest';
import { type Options, query, type Source } from '../../../testing/engine';
import { casesOf, dropped, tablesWithCases } from '../../../testing/paimon';
import { serveTables } from '../../../testing/servers/server';

/** Java prints a schema's options in the order of a hash table. */
function parseOptions(line: string): string {
  const row = JSON.parse(line);
  return JSON.stringify({ ...row, options: Object.entries(JSON.parse(row.options)).sort() });
}

/** So it does with the members of a set or a map that it has merged. */
function sortUnordered(line: string): string {
  const row = JSON.parse(line);
  for (const name of ['unordered_set', 'unordered_map'])
    row[name] &&= row[name].map((one) => JSON.stringify(one)).sort();
  return JSON.stringify(row);
}

const normalised = (sql: string) => (line: string) =>
  sql.includes('$schemas') ? parseOptions(line) : line.includes('"unordered_') ? sortUnordered(line) : line;

async function expectCases(table: string, source: Source, options: Options, skipped = /^$/) {
  const cases = casesOf(table).filter(({ sql }) => !skipped.test(sql));
  expect(cases.length).toBeGreaterThan(0);
  for (const { sql, version, rows, ordered } of cases) {
    const found = await query(source, sql, { ...options, version });
    const [ours, theirs] = [found, rows].map((lines) => lines.map(normalised(sql)));
    const arranged = (lines: unknown[]) => (ordered ? lines : lines.toSorted());
    expect(arranged(ours), `${sql} ${JSON.stringify(version)}`).toEqual(arranged(theirs));
  }
}

afterEach(() => void vi.unstubAllGlobals());

describe.each(tablesWithCases().filter((table) => !table.startsWith('media.db')))("%s gives Java's rows", (table) => {
  test('on two workers', () => expectCases(table, dropped(table), { workers: 2 }));
  test('with every optimisation off', () => expectCases(table, dropped(table), { disabled: ['all'] }));
});

test.each(['partitions_java', 'partitions_cast', 'tags_branches', 'fallback', 'media.db/originals', 'media.db/views'])(
  "%s gives Java's rows over HTTP, with no listing",
  async (table) => expectCases(table, `${(await serveTables()).url}/${table}`, { workers: 1 }, /\$tags/),
);

test('descriptors lead to the bytes that they name, once that is allowed', async () => {
  const { url } = await serveTables();
  const realFetch = fetch;
  vi.stubGlobal('fetch', (target: URL, init: RequestInit) =>
    realFetch(target.href.replace('https://lake.invalid', url), init),
  );
  await expectCases('media.db/descriptors', { ...dropped('media.db/descriptors'), allowOutside: true }, { workers: 1 });
});
