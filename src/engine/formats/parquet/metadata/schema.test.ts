// The expected values follow LogicalTypes.md.
import { describe, expect, test } from 'vitest';
import { failureOf, prepare, query, values } from '../../../../testing/engine';
import {
  buildParquet,
  byteArrays,
  CONVERTED,
  group,
  int32s,
  int64s,
  intPage,
  leaf,
  levelledPage,
  oneColumn,
  type Schema,
  TYPE,
} from '../../../../testing/writers/parquet-builder';
import { typeName } from '../../../data/types';

const { LIST, MAP, MAP_KEY_VALUE } = CONVERTED;

describe('lists and maps', () => {
  /** Four rows: two entries, no entries, NULL, one entry. Every leaf holds 1, 2, 3. */
  function collection(field: Schema, leaves = 1): Uint8Array {
    const repetition = [0, 1, 0, 0, 0];
    const chunk = { pages: [levelledPage([repetition, [2, 2, 1, 0, 2]], int32s(1, 2, 3))] };
    return buildParquet({ fields: [field], rows: 4, chunks: Array(leaves).fill(chunk) });
  }
  const x = leaf('required', 'x');
  const pair = [leaf('required', 'k'), leaf('required', 'v')];
  const bare = (n: number) => n;
  const entry = (n: number) => ({ key: n, value: n });

  test.each<[string, Schema, number, number, (n: number) => unknown]>([
    ['three levels with any names', group('repeated', 'bag', [x]), LIST, 1, bare],
    ['a repeated primitive', leaf('repeated', 'element'), LIST, 1, bare],
    ['a repeated group of two fields', group('repeated', 'element', pair), LIST, 2, (n) => ({ k: n, v: n })],
    ['a repeated group named array', group('repeated', 'array', [x]), LIST, 1, (n) => ({ x: n })],
    ['a repeated group named c_tuple', group('repeated', 'c_tuple', [x]), LIST, 1, (n) => ({ x: n })],
    ['a map with any names', group('repeated', 'map', pair), MAP, 2, entry],
    ['a map whose entries are annotated', group('repeated', 'map', pair, MAP_KEY_VALUE), MAP, 2, entry],
    ['MAP_KEY_VALUE in place of MAP', group('repeated', 'map', pair), MAP_KEY_VALUE, 2, entry],
    ['a map of keys alone', group('repeated', 'key_value', [x]), MAP, 1, (key) => ({ key, value: null })],
  ])('%s', async (_, repeated, annotation, leaves, element) => {
    const file = collection(group('optional', 'c', [repeated], annotation), leaves);
    expect(await values(file)).toEqual([[element(1), element(2)], [], null, [element(3)]]);
  });

  test('a two-level list of lists', async () => {
    const field = group('required', 'c', [group('repeated', 'array', [leaf('repeated', 'array')], LIST)], LIST);
    const repetition = [0, 2, 1, 1, 0];
    const pages = [levelledPage([repetition, [2, 2, 1, 2, 0]], int32s(1, 2, 3))];
    expect(await values(buildParquet({ fields: [field], rows: 2, chunks: [{ pages }] }))).toEqual([
      [[1, 2], [], [3]],
      [],
    ]);
  });

  test('a bare repeated field is a list that is never NULL, and a row may span pages', async () => {
    const pages = [
      levelledPage(
        [
          [0, 0, 1],
          [0, 1, 1],
        ],
        int32s(1, 2),
      ),
      levelledPage([[1], [1]], int32s(3)),
      levelledPage(
        [
          [1, 0],
          [1, 1],
        ],
        int32s(4, 5),
      ),
    ];
    const file = buildParquet({ fields: [leaf('repeated', 'c')], rows: 3, chunks: [{ pages }] });
    expect(await values(file)).toEqual([[], [1, 2, 3, 4], [5]]);
    expect(await values(file, 'SELECT c FROM t LIMIT 1 OFFSET 1')).toEqual([[1, 2, 3, 4]]);
    expect(await values(file, 'SELECT c FROM t OFFSET 2')).toEqual([[5]]);
  });

  test('a map whose keys and values disagree about its shape is corrupt', async () => {
    const chunk = (repetition: number[]) => ({ pages: [levelledPage([repetition, [1, 1, 1]], int32s(1, 2, 3))] });
    const fields = [group('required', 'c', [group('repeated', 'key_value', pair)], MAP)];
    const file = buildParquet({ fields, rows: 2, chunks: [chunk([0, 1, 0]), chunk([0, 0, 1])] });
    expect(await failureOf(query(file))).toMatchObject({ kind: 'corrupt', cause: expect.stringMatching(/disagree/) });
  });
});

describe('annotations that current writers leave out', () => {
  const converted = (name: keyof typeof CONVERTED) => ({ 6: CONVERTED[name] });
  const decimal = { ...converted('DECIMAL'), 7: 2, 8: 9 };
  const { INT32, INT64, BYTE_ARRAY, FIXED } = TYPE;

  test.each([
    ['enum', BYTE_ARRAY, converted('ENUM'), byteArrays('red'), 'red'],
    ['bson', BYTE_ARRAY, converted('BSON'), byteArrays([5, 0, 0, 0, 0]), 'BQAAAAA='],
    ['geometry', BYTE_ARRAY, { 10: { 17: {} } }, byteArrays([1, 2, 3]), 'AQID'],
    ['geography', BYTE_ARRAY, { 10: { 18: {} } }, byteArrays([1, 2, 3]), 'AQID'],
    ['string', BYTE_ARRAY, { 10: { 1: {} } }, byteArrays('é'), 'é'],
    ['binary', BYTE_ARRAY, { 10: { 999: {} } }, byteArrays('abc'), 'YWJj'],
    ['interval', FIXED, { ...converted('INTERVAL'), 2: 12 }, int32s(14, 3, 1500), 'P14M3DT1.5S'],
    ['decimal(9,2)', BYTE_ARRAY, decimal, byteArrays([0xff, 0x7f]), -1.29],
    ['decimal(9,2)', BYTE_ARRAY, decimal, byteArrays([...Array(19).fill(0), 0x80]), 1.28],
    ['time(ms)', INT32, converted('TIME_MILLIS'), int32s(3_600_001), '01:00:00.001'],
    ['timestamp(ms, UTC)', INT64, converted('TIMESTAMP_MILLIS'), int64s(-1n), '1969-12-31T23:59:59.999Z'],
    ['timestamp(us, UTC)', INT64, converted('TIMESTAMP_MICROS'), int64s(1n), '1970-01-01T00:00:00.000001Z'],
    ['uint8', INT32, converted('UINT_8'), int32s(-1), 255],
  ])('%s', async (name, physical, annotation, body, value) => {
    const file = oneColumn(leaf('required', 'c', physical, annotation), { pages: [{ count: 1, body }] });
    expect(typeName((await prepare(file)).fields[0].type)).toBe(name);
    expect(await values(file)).toEqual([value]);
  });

  test('an annotation that cannot apply is refused by name', async () => {
    const file = oneColumn(leaf('required', 'c', TYPE.FLOAT, converted('DATE')), { pages: [intPage(0)] });
    expect(await failureOf(query(file))).toMatchObject({
      kind: 'unsupported',
      cause: expect.stringMatching(/column c .*DATE.*FLOAT/),
    });
  });
});
