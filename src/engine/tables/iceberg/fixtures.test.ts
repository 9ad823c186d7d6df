import { describe, expect, test } from 'vitest';
import { type Options, query, type Source } from '../../../testing/engine';
import { casesOf, dropped, tablesWithCases, WAREHOUSE } from '../../../testing/iceberg';
import { serveTables } from '../../../testing/servers/server';
import { SAMPLES } from '../../../testing/warehouse';

const BY_FIELD_ID = /\[\{"key":\d[^\]]*\]/g;

/** A map by field id has no order, and Spark prints a manifest's missing bound as the word null. */
function comparable(line: string): string {
  return line
    .replace(BY_FIELD_ID, (map) => `[${map.match(/\{.*?\}/g)!.sort()}]`)
    .replaceAll('"lower_bound":"null","upper_bound":"null"', '"lower_bound":null,"upper_bound":null');
}

async function expectCases(table: string, source: Source, options: Options) {
  const cases = casesOf(table);
  expect(cases.length).toBeGreaterThan(0);
  for (const { sql, version, rows, ordered } of cases) {
    const found = await query(source, sql, { ...options, version });
    const [ours, theirs] = [found, rows].map((lines) => (sql.includes('"t$') ? lines.map(comparable) : lines));
    const arranged = (lines: string[]) => (ordered ? lines : lines.toSorted());
    expect(arranged(ours), `${sql} ${JSON.stringify(version)}`).toEqual(arranged(theirs));
  }
}

describe.each(tablesWithCases())("%s gives its writer's rows", (table) => {
  test('on two workers', () => expectCases(table, dropped(table), { workers: 2 }));
  test('with every optimisation off', () => expectCases(table, dropped(table), { disabled: ['all'] }));
});

test.each([
  ['shipments', SAMPLES],
  ['version_1', WAREHOUSE],
  ['moved', WAREHOUSE],
])("%s gives its writer's rows over HTTP, with no listing", async (table, folder) =>
  expectCases(table, `${(await serveTables(folder)).url}/${table}/`, { workers: 1 }),
);
