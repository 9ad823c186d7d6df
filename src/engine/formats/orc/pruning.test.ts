// `strides` has 4,500 rows in strides of 1,000; Java's file has stripes of 3,500 and 1,000. `id` counts the rows, and
// the columns from `key` to `at` follow from id × 7919 mod 4500, so only their bloom filters can help.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { QUERIES } from '../../../testing/arbitrary-sql';
import { observe, prepare, query, values } from '../../../testing/engine';
import { expectedRows, fixture } from '../../../testing/fixtures';
import { edited, orcFixtures, type OrcParts } from '../../../testing/writers/orc';

const LEVELS = ['statistics', 'page-index', 'bloom', 'dictionary'];
const allBut = (level: string) => LEVELS.filter((other) => other !== level);
const padded = (name: string, edit: (parts: OrcParts) => unknown = () => undefined) =>
  edited(name, edit, { padding: 300_000 });

/** The run with a level on, once it is shown to give the same rows from under half the bytes. */
async function savesBytes(file: Uint8Array, level: string, sql: string, alsoOff: string[] = []) {
  // In so small a file, merging would fetch the gaps that were skipped.
  const disabled = ['merge', 'lazy', ...alsoOff];
  const on = await observe(file, sql, { disabled });
  const off = await observe(file, sql, { disabled: [...disabled, level] });
  const [few, many] = [on, off].map(({ requests }) =>
    requests.reduce((sum, { purpose, bytes }) => sum + (purpose === 'open' || purpose === 'footer' ? 0 : bytes), 0),
  );
  expect(on.rows).toEqual(off.rows);
  expect(few).toBeLessThan(many / 2);
  return on;
}

describe('each level cuts the bytes read', () => {
  test("the file's statistics, where its stripes have none", async () => {
    const file = await padded('strides.java', ({ metadata }) => metadata.set(1));
    const { fates } = await savesBytes(file, 'statistics', 'SELECT * FROM t WHERE id > 4499', allBut('statistics'));
    expect(fates).toEqual(['statistics', 'statistics']);
    expect(await values(file, 'SELECT min(id) FROM t WHERE _row_position >= 3500')).toEqual([3500]);
  });

  test("a stripe's statistics", async () => {
    const sql = 'SELECT * FROM t WHERE id = 4000';
    const { fates, rows } = await savesBytes(await padded('strides.java'), 'statistics', sql, allBut('statistics'));
    expect([fates, rows.length]).toEqual([['statistics', 'read'], 1]);
  });

  test.each(['java', 'cpp'])("a stride's statistics: %s", async (writer) => {
    const sql = 'SELECT * FROM t WHERE id = 2345';
    const { pruning, counters, rows } = await savesBytes(await padded(`strides.${writer}`), 'page-index', sql);
    expect(rows).toHaveLength(1);
    expect(pruning.units[0].visited).toEqual([2000, 3000]);
    expect(counters).toMatchObject({ OrcSeeks: 11, OrcStridesDecoded: 11, OrcRowIndexesDiscarded: 0 });
  });

  // No filter has a false positive for this row.
  const KEY = (4323 * 7919) % 4500;
  const day = new Date(KEY * 86_400_000).toISOString().slice(0, 10);
  const TERMS = [
    `key = ${KEY - 2000}`,
    `text = 'é${KEY}'`,
    `price = ${KEY / 10}`,
    `ratio = ${KEY / 4}`,
    `day = '${day}'`,
  ];

  test.each(['java', 'cpp'])("a stride's bloom filter: %s", async (writer) => {
    const file = await padded(`strides.${writer}`);
    const [at] = await values(file, 'SELECT at FROM t WHERE id = 4323');
    for (const term of [...TERMS, `at = '${at}'`]) {
      const { rows, removed } = await savesBytes(file, 'bloom', `SELECT id, long, int, text FROM t WHERE ${term}`);
      expect(rows, term).toEqual([expect.stringContaining('"id":4323')]);
      expect(removed.bloom, term).toBe(writer === 'java' ? 3500 : 4000);
    }
  });

  test("a stripe's dictionary", async () => {
    const sql = "SELECT * FROM t WHERE s LIKE '%nowhere%'";
    const { removed } = await savesBytes(await padded('mixed.indexed'), 'dictionary', sql, allBut('dictionary'));
    expect(removed).toEqual({ dictionary: 480 });
  });

  test('other columns are read only for the strides with survivors', async () => {
    const { rows, counters } = await observe(fixture('orc/strides.cpp.orc'), 'SELECT text FROM t WHERE id + 1 = 3001');
    expect(rows).toEqual([`{"text":"é${(3000 * 7919) % 4500}"}`]);
    expect(counters.OrcStridesDecoded).toBe(5 + 1);
  });

  test('a top N reads the best stride first', async () => {
    const { rows, removed } = await observe(
      fixture('orc/strides.cpp.orc'),
      'SELECT id FROM t ORDER BY id DESC LIMIT 1',
    );
    expect([rows, removed]).toEqual([['{"id":4499}'], { 'top-n': 4000 }]);
  });
});

test.each([
  ['filter', 25, ['statistics', 'dictionary', 'bloom', 'page-index', 'row-filter']],
  ['limit', 10, ['not-reached']],
  ['top-n', 12, ['top-n']],
  ['aggregate', 15, ['metadata']],
] as const)(
  'random %s queries give the same rows with all levels, each alone, and none',
  async (kind, numRuns, stages) => {
    const seen = new Set<string>();
    const files = orcFixtures('mixed').map(fixture);
    const isEquivalent = fc.asyncProperty(fc.nat(files.length - 1), QUERIES[kind], async (file, sql) => {
      const plain = await query(files[file], sql, { disabled: ['all'] });
      for (const disabled of [[], ...LEVELS.map(allBut)]) {
        const { rows, removed } = await observe(files[file], sql, { disabled });
        expect(rows, `without ${disabled}`).toEqual(plain);
        for (const stage of Object.keys(removed)) seen.add(stage);
      }
    });
    // Few random terms are ones that only a bloom filter can decide.
    const examples: [number, string][] = [[0, 'SELECT id FROM t WHERE i32 = 5']];
    await fc.assert(isEquivalent, { seed: 1, unbiased: true, numRuns, examples });
    expect([...seen]).toEqual(expect.arrayContaining([...stages]));
  },
);

/** A value in a line of JSON, whose numbers `JSON.parse` would round. */
function literalIn(line: string, name: string, kind: string): string | undefined {
  const text = new RegExp(`"${name}":("(?:[^"\\\\]|\\\\.)*"|[^,}]+)`).exec(line)![1];
  if (text === 'null') return undefined;
  const bare: string = text.startsWith('"') ? JSON.parse(text) : text;
  return kind === 'binary' ? `X'${Buffer.from(bare, 'base64').toString('hex')}'` : `'${bare.replaceAll("'", "''")}'`;
}

test.each([...orcFixtures('clocks|hive|texts'), 'orc/primitives.cpp-zlib.orc', 'orc/primitives.java-blooms.orc'])(
  'no bound or bloom filter of %s hides a value that it holds',
  async (name) => {
    const [file, lines] = [fixture(name), expectedRows(name)];
    for (const { name: column, type } of (await prepare(file)).fields) {
      const literals = lines.map((line) => literalIn(line, column, type.kind));
      for (const literal of new Set(literals)) {
        const sql = `SELECT _row_position FROM t WHERE "${column}" ${literal ? `= ${literal}` : 'IS NULL'}`;
        const holders = [...literals.keys()].filter((row) => literals[row] === literal);
        expect(await values(file, sql), sql).toEqual(expect.arrayContaining(holders));
      }
      const sql = `SELECT min("${column}") AS a, max("${column}") AS b, count("${column}") AS n FROM t`;
      expect(await query(file, sql), sql).toEqual(await query(file, sql, { disabled: ['all'] }));
    }
  },
);
