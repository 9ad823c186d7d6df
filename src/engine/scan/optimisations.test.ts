// `events` has four row groups of ten pages of 100 rows. `id` counts the rows, `token` is id × 7919 mod 4000 with a
// bloom filter, and every third `city` is M0 to M3 by row group, between Athens and Zagreb.
import { describe, expect, test } from 'vitest';
import { observe } from '../../testing/engine';
import { fixture, padded, range } from '../../testing/fixtures';
import { leaf, oneColumn } from '../../testing/writers/parquet-builder';
import { bytesOf } from '../base/bytes';
import { REASON_CODES } from '../profile/evidence';

const events = padded(fixture('events.parquet'));
const ids = (...numbers: number[]) => numbers.map((id) => `{"id":${id}}`);

type Observed = Awaited<ReturnType<typeof observe>>;

const bytesPastFooter = ({ requests }: Observed) =>
  requests
    .filter(({ purpose }) => purpose !== 'open' && purpose !== 'footer')
    .reduce((sum, { bytes }) => sum + bytes, 0);

/** The run with the optimisation on, once it is shown to give the same rows from under half the bytes. */
async function savesBytes(name: string, sql: string, alsoOff: string[] = []): Promise<Observed> {
  // In so small a file, merging would fetch the gaps that were skipped.
  const disabled = ['merge', ...alsoOff];
  const on = await observe(events, sql, { disabled });
  const off = await observe(events, sql, { disabled: [...disabled, name] });
  expect(on.rows).toEqual(off.rows);
  expect(bytesPastFooter(on)).toBeLessThan(bytesPastFooter(off) / 2);
  return on;
}

describe('pruning', () => {
  test('statistics', async () => {
    const { rows, fates, pruning, counters } = await savesBytes('statistics', 'SELECT id FROM t WHERE id = 1234', [
      'page-index',
    ]);
    expect(rows).toEqual(ids(1234));
    expect(fates).toEqual(['statistics', 'read', 'statistics', 'statistics']);
    expect(pruning.units.map(({ checks }) => checks[0])).toMatchObject([
      { reason: 'ends-before', min: 0n, max: 999n },
      { reason: 'overlaps' },
      { reason: 'starts-after', min: 2000n },
      { reason: 'starts-after' },
    ]);
    const [first, , third, fourth] = pruning.chunkBytes;
    expect(pruning.funnel[0]).toEqual({ stage: 'statistics', units: 3, rows: 3000, bytes: first + third + fourth });
    expect(counters).toMatchObject({ RowGroupsFilteredByStatistics: 3, FilteredBytes: first + third + fourth });
  });

  test('a row group that matches whole is not filtered', async () => {
    const { pruning, counters } = await observe(events, 'SELECT token FROM t WHERE id >= 3000');
    expect(pruning.units[3]).toMatchObject({
      checks: [{ reason: 'all-inside' }],
      matchedRows: 1000,
      reads: [{ leaf: 2 }],
    });
    expect(counters.PredicateTime).toBe(0);
  });

  test('dictionary', async () => {
    const { rows, fates, removed, pruning } = await savesBytes(
      'dictionary',
      "SELECT id FROM t WHERE city = 'M1' AND token >= 0",
      ['page-index', 'lazy'],
    );
    expect(rows).toEqual(ids(...range(1000, 2000).filter((id) => id % 3 === 2)));
    expect(fates).toEqual(['dictionary', 'read', 'dictionary', 'dictionary']);
    expect(pruning.units[0].checks.at(-1)).toEqual({ term: 0, level: 'dictionary', reason: 'absent-from-dictionary' });
    expect(removed).toEqual({ dictionary: 3000, 'row-filter': 667 });
  });

  test('bloom', async () => {
    const sql = `SELECT id FROM t WHERE token = ${(2500 * 7919) % 4000}`;
    const { rows, fates, pruning, requests } = await savesBytes('bloom', sql, ['page-index', 'lazy']);
    expect(rows).toEqual(ids(2500));
    expect(fates).toEqual(['bloom', 'bloom', 'read', 'bloom']);
    expect(pruning.units[2].checks).toContainEqual({ term: 0, level: 'bloom', reason: 'in-bloom' });
    // A header and a block from each filter.
    expect(requests.filter(({ purpose }) => purpose === 'bloom').map(({ bytes }) => bytes)).toEqual(Array(8).fill(32));
  });

  test('page-index', async () => {
    const { removed, pruning, counters } = await savesBytes('page-index', 'SELECT * FROM t WHERE id = 1234');
    expect(removed).toEqual({ statistics: 3000, 'page-index': 900, 'row-filter': 99 });
    const { skippedByPageIndex, visited, pageChecks, reads } = pruning.units[1];
    expect({ skippedByPageIndex, visited }).toEqual({ skippedByPageIndex: [0, 200, 300, 1000], visited: [200, 300] });
    const reasons = Array.from(pageChecks[0].reasons, (code) => REASON_CODES[code]);
    expect(reasons.slice(1, 4)).toEqual(['ends-before', 'overlaps', 'starts-after']);
    expect(reads.map(({ pages }) => pages.length)).toEqual([1, 1, 1, 1, 1]);
    expect(counters.PagesFilteredByIndex).toBe(9);
  });

  test('a dearer level is read only for what the cheaper ones left', async () => {
    const { fates, requests } = await observe(events, "SELECT * FROM t WHERE id < 2000 AND city = 'M3' AND token = 5");
    expect(fates).toEqual(['dictionary', 'dictionary', 'statistics', 'statistics']);
    expect(new Set(requests.map(({ purpose }) => purpose))).toEqual(new Set(['open', 'footer', 'dictionary']));
  });

  test('rows outside the wanted positions count as filtered', async () => {
    const { removed } = await observe(events, 'SELECT id FROM t WHERE _row_position = 1234');
    expect(removed).toEqual({ statistics: 3000, 'row-filter': 999 });
  });
});

describe('reading', () => {
  test.each(['lazy', 'row-filter'])('%s', async (name) => {
    const { removed, counters } = await savesBytes(name, 'SELECT box.note FROM t WHERE id % 1000 = 7');
    expect(removed).toEqual({ 'row-filter': 3996 });
    expect(counters).toMatchObject({ LazyReadFilteredRows: 3996, PagesDecoded: 40 + 4 });
  });

  test('dictionary-filter', async () => {
    const counters = async (disabled: string[]) =>
      (await observe(events, "SELECT id FROM t WHERE city LIKE '%e%s'", { disabled })).counters;
    expect(await counters([])).toMatchObject({
      DictionaryFilterRows: 4000,
      PlainFilterRows: 0,
      DictionariesDecoded: 4,
    });
    expect(await counters(['dictionary-filter'])).toMatchObject({ DictionaryFilterRows: 0, PlainFilterRows: 4000 });
  });

  test('subfield', async () => {
    const { pruning } = await savesBytes('subfield', 'SELECT box.n FROM t');
    expect(pruning.units[0].reads.map(({ leaf }) => leaf)).toEqual([3]);
  });

  test('without an offset index, large pages are hopped over by their headers', async () => {
    const count = 50_000;
    const pages = range(0, 10).map((page) => ({ count, body: bytesOf(new Int32Array(count).fill(page)) }));
    const file = oneColumn(leaf('required', 'id'), { pages });
    const observed = await observe(file, 'SELECT id FROM t WHERE _row_position IN (100000, 449999)');
    expect(observed).toMatchObject({ rows: ids(2, 8), counters: { PagesDecoded: 2, PagesSkippedByHeader: 7 } });
    expect(bytesPastFooter(observed)).toBeLessThan(file.length / 2);
  });

  test('merge', async () => {
    const requests = async (disabled: string[]) => (await observe(events, undefined, { disabled })).counters.Requests;
    expect(await requests([])).toBe(2 + 4);
    expect(await requests(['merge'])).toBe(2 + 4 * 5);
  });
});

describe('stopping short', () => {
  test.each([
    ['count', 'SELECT count(*) AS a, count(city) AS b FROM t', '{"a":4000,"b":4000}'],
    ['min-max', 'SELECT min(id) AS a, max(city) AS b FROM t', '{"a":0,"b":"Zagreb"}'],
  ])('%s', async (name, sql, row) => {
    const on = await savesBytes(name, sql);
    expect(on).toMatchObject({ rows: [row], removed: { metadata: 4000 } });
    expect(bytesPastFooter(on)).toBe(0);
  });

  test('metadata answers for the row groups that a filter keeps whole', async () => {
    const { rows, fates } = await observe(events, 'SELECT count(*) AS n FROM t WHERE id >= 1500');
    expect(rows).toEqual(['{"n":2500}']);
    expect(fates).toEqual(['statistics', 'read', 'metadata', 'metadata']);
  });

  test('limit', async () => {
    expect(await savesBytes('limit', 'SELECT id FROM t WHERE box.n = 3 LIMIT 2')).toMatchObject({
      rows: ids(3, 13),
      fates: ['read', 'not-reached', 'not-reached', 'not-reached'],
    });
    expect(await savesBytes('limit', 'SELECT id FROM t LIMIT 1 OFFSET 2500')).toMatchObject({
      rows: ids(2500),
      counters: { PagesDecoded: 1 },
    });
  });

  test('top-n', async () => {
    const { rows, fates, removed, pruning } = await savesBytes('top-n', 'SELECT id FROM t ORDER BY id DESC LIMIT 2');
    expect(rows).toEqual(ids(3999, 3998));
    expect(fates).toEqual(['top-n', 'top-n', 'top-n', 'read']);
    expect(removed).toEqual({ 'top-n': 3900 });
    expect(pruning.units[2].bound).toEqual({ best: 2999n, needed: 3998n });
  });

  test('a top N fetches its other columns for the winners alone', async () => {
    const { counters } = await observe(events, 'SELECT box.note FROM t ORDER BY id DESC LIMIT 2');
    expect(counters).toMatchObject({ RowsFetchedById: 2, PagesDecoded: 2 });
  });
});
