import { expect, test } from 'vitest';
import { query, values } from '../../testing/engine';
import { range } from '../../testing/fixtures';
import { ENCODING, int32s, intPage, leaf, oneColumn, run } from '../../testing/writers/parquet-builder';

test('a sum stays exact past 2^53', async () => {
  const [value, count] = [2 ** 31 - 1, 6_000_001];
  const ids = { count, encoding: ENCODING.RLE_DICTIONARY, body: Uint8Array.of(8, ...run(count, 0)) };
  const file = oneColumn(leaf('required', 'c'), { pages: [{ ...intPage(value), isDictionary: true }, ids] });
  expect(await values(file, 'SELECT CAST(sum(c) AS VARCHAR) FROM t')).toEqual([String(BigInt(value) * BigInt(count))]);
});

test('every group is found again while the table of keys grows', async () => {
  const GROUPS = 70_000;
  // Each key comes back twice: at once, and much later.
  const keys = [...range(0, 2 * GROUPS).map((i) => i >> 1), ...range(0, GROUPS)];
  const pages = range(0, 21).map((n) => ({ count: 10_000, body: int32s(...keys.slice(10_000 * n, 10_000 * (n + 1))) }));
  const sql = 'SELECT c, count(*) AS n, sum(c) AS s, max(c) AS m FROM t GROUP BY c';
  const rows = await query(oneColumn(leaf('required', 'c'), { pages }), sql, { workers: 2 });
  expect(rows.map((row) => JSON.parse(row))).toEqual(range(0, GROUPS).map((c) => ({ c, n: 3, s: 3 * c, m: c })));
});
