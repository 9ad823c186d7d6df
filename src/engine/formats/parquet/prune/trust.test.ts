// Each file's metadata would lose rows if it were believed.
import { describe, expect, test } from 'vitest';
import { failureOf, observe, query, values } from '../../../../testing/engine';
import {
  byteArrays,
  type Chunk,
  CONVERTED,
  doubles,
  ENCODING,
  group,
  idPage,
  int32s,
  intPage,
  leaf,
  levelledPage,
  type Location,
  oneColumn,
  type Page,
  type Schema,
  TYPE,
} from '../../../../testing/writers/parquet-builder';
import { thrift, type ThriftStruct } from '../../../../testing/writers/thrift';
import { concatBytes } from '../../../base/bytes';

const int = leaf('required', 'c');
const bounds = (min: Uint8Array | string, max: Uint8Array | string) => ({ 5: max, 6: min });
const legacyBounds = (min: Uint8Array | string, max: Uint8Array | string) => ({ 1: max, 2: min });

async function judged(file: Uint8Array, condition: string, level: string) {
  const { rows, pruning } = await observe(file, `SELECT * FROM t WHERE ${condition}`);
  return { rows: rows.length, reason: pruning.units[0].checks.find((check) => check.level === level)?.reason };
}

describe('statistics', () => {
  const text = leaf('required', 'c', TYPE.BYTE_ARRAY, { 6: CONVERTED.UTF8 });
  const unsigned = leaf('required', 'c', TYPE.INT32, { 6: CONVERTED.UINT_32 });
  const double = leaf('required', 'c', TYPE.DOUBLE);
  const decimal = leaf('required', 'c', TYPE.FIXED, { 2: 1, 6: CONVERTED.DECIMAL, 7: 0, 8: 2 });
  const words = { count: 2, body: byteArrays('a', 'é') };
  const withNan = { count: 3, body: doubles(1, NaN, 2) };
  const file = (field: Schema, page: Page, statistics: ThriftStruct, footer?: ThriftStruct) =>
    oneColumn(field, { pages: [page], metadata: { 12: statistics } }, footer);
  const falseBounds = bounds(int32s(5), int32s(6));

  test('sound bounds are believed, which is what the other cases must avoid', async () => {
    expect(await judged(file(int, intPage(1), falseBounds), 'c = 1', 'statistics')).toEqual({
      rows: 0,
      reason: 'starts-after',
    });
  });

  test.each([
    ['deprecated string bounds', file(text, words, legacyBounds('a', 'a')), "c = 'é'"],
    ['deprecated unsigned bounds', file(unsigned, intPage(1, -1), legacyBounds(int32s(1), int32s(1))), 'c > 5'],
    ['string bounds with no column order', file(text, words, bounds('a', 'a'), { 7: undefined }), "c = 'é'"],
    [
      'string bounds from Arrow 11',
      file(text, words, bounds('a', 'a'), { 6: 'parquet-cpp-arrow version 11.0.0' }),
      "c = 'é'",
    ],
    ['an unknown column order', file(int, intPage(1), falseBounds, { 7: [{ 9: {} }] }), 'c = 1'],
    [
      'an unknown annotation',
      file(leaf('required', 'c', TYPE.INT32, { 10: { 99: {} } }), intPage(1), falseBounds),
      'c = 1',
    ],
    ['a min above the max', file(int, intPage(1), bounds(int32s(6), int32s(5))), 'c = 1'],
    ['bounds of the wrong width', file(int, intPage(1), bounds(Uint8Array.of(5), Uint8Array.of(6))), 'c = 1'],
    ['a NaN bound', file(double, withNan, bounds(doubles(2), doubles(NaN))), 'c = 1'],
    [
      'INT96 bounds',
      file(
        leaf('required', 'c', TYPE.INT96),
        { count: 1, body: int32s(0, 0, 2_440_588) },
        bounds(int32s(0, 0, 1), int32s(0, 0, 1)),
      ),
      "c = '1970-01-01'",
    ],
    [
      'decimal bounds from early parquet-cpp',
      file(decimal, { count: 1, body: Uint8Array.of(1) }, bounds(Uint8Array.of(5), Uint8Array.of(6)), {
        6: 'parquet-cpp version 1.5.1',
      }),
      'c = 1',
    ],
  ])('not trusted: %s', async (_, bytes, condition) => {
    expect(await judged(bytes, condition, 'statistics')).toEqual({ rows: 1, reason: 'untrusted-bounds' });
  });

  test('NaN lies outside the bounds, unless a count rules it out', async () => {
    const uncounted = file(double, withNan, bounds(doubles(1), doubles(2)));
    expect(await judged(uncounted, 'c > 5', 'statistics')).toEqual({ rows: 1, reason: 'might-be-nan' });
    expect(await values(uncounted, 'SELECT c FROM t WHERE c < 5')).toEqual([1, 2]);
    expect(await values(uncounted, 'SELECT max(c) FROM t')).toEqual(['NaN']);
    const counted = file(double, { count: 1, body: doubles(1) }, { ...bounds(doubles(1), doubles(1)), 9: 0n });
    expect(await judged(counted, 'c > 5', 'statistics')).toEqual({ rows: 0, reason: 'ends-before' });
  });

  test('a zero bound does not give MIN its sign', async () => {
    const zeros = file(double, { count: 1, body: doubles(0) }, bounds(doubles(-0), doubles(0)));
    expect(await query(zeros, 'SELECT min(c) AS m FROM t')).toEqual(['{"m":0}']);
  });

  test('string bounds answer MIN and MAX only when flagged as exact', async () => {
    const page = { count: 2, body: byteArrays('apple', 'pear') };
    const sql = 'SELECT min(c) AS lo, max(c) AS hi FROM t';
    const rows = ['{"lo":"apple","hi":"pear"}'];
    expect(await observe(file(text, page, bounds('a', 'q')), sql)).toMatchObject({ rows, fates: ['read'] });
    const exact = file(text, page, { ...bounds('apple', 'pear'), 7: true, 8: true });
    expect(await observe(exact, sql)).toMatchObject({ rows, fates: ['metadata'] });
  });

  test.each([undefined, -1n, 3n])('a null count of %s, in two rows, says nothing', async (nulls) => {
    const bytes = file(leaf('optional', 'c'), levelledPage([[1, 0]], int32s(1)), { 3: nulls });
    expect(await judged(bytes, 'c IS NULL', 'statistics')).toEqual({ rows: 1, reason: 'no-null-count' });
    expect(await values(bytes, 'SELECT count(c) FROM t')).toEqual([1]);
  });

  test.each(['parquet-cpp version 1.5.1-SNAPSHOT', 'parquet-cpp-arrow version 5.0.0', 'Arrow2 - Native Rust'])(
    'the null count of a dictionary column from %s may be too low',
    async (writer) => {
      const field = leaf('optional', 'c', TYPE.BYTE_ARRAY, { 6: CONVERTED.UTF8 });
      const bytes = file(field, levelledPage([[1, 0]], byteArrays('a')), { ...bounds('a', 'a'), 3: 0n }, { 6: writer });
      expect(await values(bytes, 'SELECT c FROM t WHERE c IS NULL')).toEqual([null]);
      expect(await values(bytes, "SELECT c FROM t WHERE c = 'a'")).toEqual(['a']);
      expect(await values(bytes, 'SELECT count(c) FROM t')).toEqual([1]);
    },
  );

  test("an unknown writer's null count may leave out NULL structs", async () => {
    const bytes = file(group('optional', 's', [leaf('optional', 'c')]), levelledPage([[2, 0]], int32s(1)), { 3: 0n });
    expect(await judged(bytes, 's.c IS NULL', 'statistics')).toEqual({ rows: 1, reason: 'no-null-count' });
  });
});

describe('dictionaries', () => {
  const dictionary = { ...intPage(10, 20), isDictionary: true, encoding: ENCODING.PLAIN_DICTIONARY };

  test('one that covers every page is believed', async () => {
    const file = oneColumn(int, { pages: [dictionary, idPage(0, 1)] });
    expect(await judged(file, 'c = 15', 'dictionary')).toEqual({ rows: 0, reason: 'absent-from-dictionary' });
  });

  const pageCounts = [ENCODING.RLE_DICTIONARY, ENCODING.PLAIN].map((encoding) => ({ 1: 0, 2: encoding, 3: 1 }));
  test.each([undefined, pageCounts])('one that the chunk fell back from is not (%#)', async (counts) => {
    const file = oneColumn(int, { pages: [dictionary, idPage(0, 1), intPage(15)], metadata: { 13: counts } });
    expect(await judged(file, 'c = 15', 'dictionary')).toEqual({ rows: 1, reason: 'dictionary-incomplete' });
  });
});

describe('bloom filters', () => {
  const header = { 1: 32, 2: { 1: {} }, 3: { 1: {} }, 4: { 1: {} } };
  const emptyFilter = (changes?: ThriftStruct) => concatBytes([thrift({ ...header, ...changes }), new Uint8Array(32)]);
  const probe = (chunk: Partial<Chunk>) => judged(oneColumn(int, { pages: [intPage(1)], ...chunk }), 'c = 1', 'bloom');

  test('a sound one is believed, even with no length in the footer', async () => {
    expect(await probe({ bloom: emptyFilter() })).toEqual({ rows: 0, reason: 'absent-from-bloom' });
  });

  test.each<[string, Partial<Chunk>]>([
    ['an unknown algorithm', { bloom: emptyFilter({ 2: { 2: {} } }) }],
    ['an unknown hash', { bloom: emptyFilter({ 3: { 2: {} } }) }],
    ['a size that is not whole blocks', { bloom: emptyFilter({ 1: 16 }) }],
    ['a size beyond the file', { bloom: emptyFilter({ 1: 2 ** 20 }) }],
    ['a length that disagrees', { bloom: emptyFilter(), metadata: { 15: 40 } }],
    ['an offset beyond the file', { metadata: { 14: 9999n } }],
  ])('not used: %s', async (_, chunk) => {
    expect(await probe(chunk)).toEqual({ rows: 1, reason: 'bad-bloom' });
  });
});

describe('page indexes', () => {
  const pages = [intPage(1, 2), intPage(3, 4), intPage(5, 6)];
  const ints = (...numbers: number[]) => numbers.map((number) => int32s(number));
  // The middle page's bounds are false, so a reader that uses the index loses its rows.
  const columnIndex = { 1: [false, false, false], 2: ints(1, 8, 5), 3: ints(2, 9, 6), 4: 0, 5: [0n, 0n, 0n] };
  const file = (chunk: Partial<Chunk>) => oneColumn(int, { pages, offsetIndex: (all) => all, columnIndex, ...chunk });
  const moved = (page: number, part: number, by: number): Partial<Chunk> => ({
    offsetIndex: (all) => all.with(page, all[page].with(part, all[page][part] + by) as Location),
  });
  const changed = (changes: ThriftStruct) => ({ columnIndex: { ...columnIndex, ...changes } });

  test('a well-formed one is believed', async () => {
    expect((await observe(file({}), 'SELECT c FROM t WHERE c = 3')).fates).toEqual(['page-index']);
  });

  test.each<[string, Partial<Chunk>]>([
    ['a first row that is not 0', moved(0, 2, 1)],
    ['a first page that is not at the data offset', moved(0, 0, -1)],
    ['rows that do not ascend', moved(2, 2, -2)],
    ['a row beyond the row group', moved(2, 2, 2)],
    ['pages that overlap', moved(0, 1, 1)],
    ['a negative size', moved(1, 1, -99)],
    ['a page beyond the chunk', moved(2, 1, 1)],
    ['no pages', { offsetIndex: () => [] }],
    ['too few bounds', changed({ 2: ints(1, 8) })],
    ['NULL pages in a required column', changed({ 1: [false, true, false] })],
    ['a negative null count', changed({ 5: [-1n, 0n, 0n] })],
    ['bytes that are not Thrift', { columnIndex: Uint8Array.of(255, 255, 255) }],
  ])('discarded whole: %s', async (_, chunk) => {
    const { rows, counters, pruning } = await observe(file(chunk), 'SELECT c FROM t WHERE c = 3');
    expect(rows).toEqual(['{"c":3}']);
    expect(counters.PageIndexesDiscarded).toBe(1);
    expect(pruning.units[0].checks.at(-1)).toMatchObject({ level: 'page-index', reason: 'bad-page-index' });
  });

  test('an offset index that its pages contradict is an error, which says how to read on', async () => {
    const shifted = file(moved(2, 2, 1));
    const sql = 'SELECT c FROM t OFFSET 5';
    expect(await failureOf(query(shifted, sql))).toMatchObject({ advice: expect.stringMatching(/page-index/) });
    expect(await values(shifted, sql, { disabled: ['page-index'] })).toEqual([6]);
  });
});
