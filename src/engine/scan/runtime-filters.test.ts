// `events` is described in optimisations.test.ts.
import { describe, expect, test } from 'vitest';
import { failureOf, observe, query, values } from '../../testing/engine';
import { fixture, padded, range } from '../../testing/fixtures';
import { asDropped } from '../../testing/paimon';
import { int32s, intPage, leaf, oneColumn } from '../../testing/writers/parquet-builder';
import { toUtf8 } from '../base/bytes';
import { decodeKeys, parseKeys } from '../query/keys';

const events = padded(fixture('events.parquet'));

test.each([1, 4])('the top-N bound keeps files from being started, on %i workers', async (workers) => {
  const fileOf = (n: number) =>
    oneColumn(leaf('required', 'c'), {
      pages: [intPage(...range(10 * n, 10 * n + 10))],
      metadata: { 12: { 3: 0n, 5: int32s(10 * n + 9), 6: int32s(10 * n) } },
    });
  const folder = asDropped(new Map(range(0, 40).map((n) => [`${n}.parquet`, fileOf((n * 7) % 40)])));
  const { rows, counters } = await observe(folder, 'SELECT c FROM t ORDER BY c DESC LIMIT 15', { workers });
  expect(rows.map((row) => JSON.parse(row).c)).toEqual(range(385, 400).reverse());
  expect(counters.GroupsFilteredByTopN).toBeGreaterThanOrEqual(37);
});

describe('a list of keys', () => {
  test('of 100,000 prunes row groups and pages, as IN does', async () => {
    const keys = [...range(5000, 104_998), 1234, 1250].map(String);
    const { rows, fates, removed } = await observe(events, 'SELECT id FROM t WHERE id IN $keys', { keys, workers: 2 });
    expect(rows).toEqual(['{"id":1234}', '{"id":1250}']);
    expect(fates).toEqual(['statistics', 'read', 'statistics', 'statistics']);
    expect(removed['page-index']).toBe(900);
  });

  test('takes the type of what it is compared with, and can be negated', async () => {
    const keys = ['Athens', 'Zagreb', 'M0', 'M1', 'M3', "it's"];
    const sql = 'SELECT city FROM t WHERE city NOT IN $keys GROUP BY city';
    expect(await values(events, sql, { keys })).toEqual(['M2']);
  });

  test('that is absent, or holds a key of another type, is an error that says so', async () => {
    const sql = 'SELECT id FROM t WHERE id IN $keys';
    expect(await failureOf(query(events, sql))).toMatchObject({ kind: 'bad-query' });
    expect((await failureOf(query(events, sql, { keys: ['1', 'seven'] }))).cause).toContain('seven');
  });

  test.each([
    ['1\r\n2\r\n\r\n 3 \r\n', ['1', '2', '3']],
    ['1, 2,3', ['1', '2', '3']],
    [`'a,b', "c ""d""", 'it''s'`, ['a,b', 'c "d"', "it's"]],
    ['Doe, Jane\n" padded "', ['Doe, Jane', ' padded ']],
  ])('is read from %j', (text, keys) => {
    expect(parseKeys(text)).toEqual(keys);
  });

  test('may be saved with a BOM or as UTF-16, but not in a code page', () => {
    expect(decodeKeys(toUtf8('\ufeffé'))).toBe('é');
    expect(decodeKeys(Uint8Array.of(0xff, 0xfe, 0xe9, 0))).toBe('é');
    expect(() => decodeKeys(Uint8Array.of(0xe9, 10))).toThrow(/UTF-8/);
  });
});
