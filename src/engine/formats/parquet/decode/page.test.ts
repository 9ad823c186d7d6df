// Pages that current writers don't make. The bytes and expected values follow Encodings.md and parquet.thrift.
import { crc32, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { FILE_NAME, failureOf, query, values } from '../../../../testing/engine';
import {
  buildParquet,
  byteArrays,
  type Chunk,
  CODEC,
  doubles,
  ENCODING,
  group,
  idPage,
  int32s,
  int64s,
  intPage,
  leaf,
  levelledPage,
  oneColumn,
  type Page,
  prefixed,
  run,
  TYPE,
} from '../../../../testing/writers/parquet-builder';
import { concatBytes } from '../../../base/bytes';

const required = leaf('required', 'c');
const optional = leaf('optional', 'c');
const dictionary: Page = { ...intPage(10, 20), isDictionary: true };
const bytes = (...parts: (number | Uint8Array)[]) =>
  concatBytes(parts.map((part) => (typeof part === 'number' ? Uint8Array.of(part) : part)));

describe('old and rare forms', () => {
  test('BIT_PACKED levels fill each byte from its highest bit', async () => {
    const header = { 5: { 1: 5, 2: ENCODING.PLAIN, 3: ENCODING.BIT_PACKED, 4: ENCODING.BIT_PACKED } };
    const page = { count: 5, body: bytes(0b10_00_01_10, 0b10_000000, int32s(1, 2, 3)), header };
    const file = oneColumn(group('optional', 's', [optional]), { pages: [page] });
    expect(await values(file)).toEqual([{ c: 1 }, null, { c: null }, { c: 2 }, { c: 3 }]);
  });

  test('ALP', async () => {
    // One vector: exponent 1, factor 0, one exception; 15 + the 4-bit deltas 0, 10, 0; the exception at place 2.
    const vector = bytes(1, 0, 1, 0, int64s(15n), 4, 0xa0, 0x00, 2, 0, doubles(Math.PI));
    const page = { count: 3, encoding: ENCODING.ALP, body: bytes(0, 0, 10, int32s(3, 4), vector) };
    expect(await values(oneColumn(leaf('required', 'c', TYPE.DOUBLE), { pages: [page] }))).toEqual([1.5, 2.5, Math.PI]);
  });

  test('empty pages, index pages and pages of an unknown kind are passed over', async () => {
    const other = (kind: number) => ({ count: 0, body: bytes(9, 9), header: { 1: kind, 5: undefined } });
    const pages = [intPage(1), other(1), intPage(), other(77), intPage(2)];
    expect(await values(oneColumn(required, { pages }))).toEqual([1, 2]);
  });

  test('a header with long statistics', async () => {
    const header = { 5: { 1: 1, 2: 0, 3: 3, 4: 3, 5: { 5: new Uint8Array(20_000) } } };
    expect(await values(oneColumn(required, { pages: [{ ...intPage(7), header }, intPage(8)] }))).toEqual([7, 8]);
  });

  test.each([
    ['0', { 9: 4n, 11: 0n }],
    ['absent', { 9: 4n, 11: undefined }],
  ])('a dictionary at the data offset, with its own offset %s', async (_, metadata) => {
    expect(await values(oneColumn(required, { pages: [dictionary, idPage(1, 0)], metadata }))).toEqual([20, 10]);
  });

  test('only old parquet-mr may understate the size of a chunk', async () => {
    const chunk = { pages: [dictionary, idPage(1, 0)], metadata: { 7: 30n } };
    expect(await values(oneColumn(required, chunk, { 6: 'parquet-mr version 1.2.8' }))).toEqual([20, 10]);
    expect((await failureOf(query(oneColumn(required, chunk, { 6: 'parquet-mr version 1.2.9' })))).kind).toBe(
      'corrupt',
    );
  });

  test('a v2 page flagged as uncompressed is so, unless early parquet-cpp wrote it', async () => {
    const header = { 1: 3, 5: undefined, 8: { 1: 1, 2: 0, 3: 1, 4: 0, 5: 0, 6: 0, 7: false } };
    const file = (stored: Uint8Array, writer: string) =>
      oneColumn(required, { pages: [{ ...intPage(7), stored, header }], metadata: { 4: CODEC.GZIP } }, { 6: writer });
    expect(await values(file(int32s(7), 'parquet-cpp-arrow version 3.0.0'))).toEqual([7]);
    expect(await values(file(gzipSync(int32s(7)), 'parquet-cpp version 1.5.1-SNAPSHOT'))).toEqual([7]);
  });

  test("the LZ4 codec takes Hadoop's framing", async () => {
    const stored = bytes(0, 0, 0, 4, 0, 0, 0, 5, 0x40, int32s(7));
    expect(
      await values(oneColumn(required, { pages: [{ ...intPage(7), stored }], metadata: { 4: CODEC.LZ4 } })),
    ).toEqual([7]);
  });
});

describe('INT96', () => {
  const JULIAN_EPOCH = 2_440_588n;
  const MICROS_PER_DAY = 86_400_000_000n;
  const file = (day: bigint, nanos: bigint) =>
    oneColumn(leaf('required', 'c', TYPE.INT96), {
      pages: [{ count: 1, body: bytes(int64s(nanos), int32s(Number(day))) }],
    });

  test('keeps nanoseconds in years that 64 bits of them cannot reach', async () => {
    const last = file(5_373_484n, MICROS_PER_DAY * 1000n - 1n);
    expect(await values(last)).toEqual(['9999-12-31T23:59:59.999999999']);
    expect(await values(last, "SELECT year(c) FROM t WHERE c > '9999-12-31 23:59:59.999999998'")).toEqual([9999]);
    expect(await values(file(0n, 0n))).toEqual(['-004713-11-24T00:00:00']);
  });

  test("undoes Spark's overflow", async () => {
    const micros = BigInt(Date.UTC(2000, 0, 1, 1)) * 1000n + 720n * 146_097n * MICROS_PER_DAY;
    const wrapped = BigInt.asIntN(64, micros + JULIAN_EPOCH * MICROS_PER_DAY);
    expect(wrapped).toBeLessThan(0n);
    const written = file(wrapped / MICROS_PER_DAY, (wrapped % MICROS_PER_DAY) * 1000n);
    expect(await values(written)).toEqual(['+290000-01-01T01:00:00']);
  });

  test('refuses a time beyond its day', async () => {
    expect((await failureOf(query(file(JULIAN_EPOCH, MICROS_PER_DAY * 2000n)))).cause).toMatch(/time of day/);
  });
});

describe('checksums', () => {
  const signed = (page: Page, error: number): Page => ({ ...page, header: { 4: crc32(page.body) ^ error } });
  const file = (inDictionary: number, inData: number) =>
    oneColumn(required, { pages: [signed(dictionary, inDictionary), signed(idPage(1), inData)] });

  test('right ones pass', async () => {
    expect(await values(file(0, 0))).toEqual([20]);
  });

  test('a wrong one names the object, the column and the page', async () => {
    const cause = expect.stringMatching(/column c: .*CRC/);
    expect(await failureOf(query(file(1, 0)))).toMatchObject({ kind: 'corrupt', object: FILE_NAME, offset: 4, cause });
    expect(await failureOf(query(file(0, 1)))).toMatchObject({ kind: 'corrupt', cause });
  });
});

describe('a bad page is refused', () => {
  const text = leaf('required', 'c', TYPE.BYTE_ARRAY);
  const single = (value: number) => bytes(0x80, 1, 4, 1, 2 * value);
  const HUGE = 2 ** 28;

  test.each<[RegExp, typeof required, Page[]]>([
    [/fewer values/, required, [{ count: 3, body: int32s(1, 2) }]],
    [/fewer values/, text, [{ count: HUGE, body: byteArrays('a') }]],
    [/over the limit/, required, [{ count: HUGE + 1, body: int32s(1) }]],
    [/past the end of its page/, text, [{ count: 1, body: bytes(int32s(9), 1) }]],
    [/levels end before/, optional, [{ count: HUGE, body: prefixed(run(5, 0)) }]],
    [/above the schema's maximum/, optional, [levelledPage([[1, 2]], int32s(1, 2))]],
    [/levels are longer/, optional, [{ count: 1, body: int32s(99) }]],
    [/outside the dictionary/, required, [dictionary, idPage(2)]],
    [/has none/, required, [idPage(0)]],
    [/follows other pages/, required, [intPage(1), dictionary, idPage(0)]],
    [/fewer values/, required, [{ ...dictionary, count: HUGE }, idPage(0)]],
    [/bit width of 33/, required, [dictionary, { ...idPage(0), body: bytes(33, 2, 0, 0, 0, 0, 0) }]],
    [/not the 8 declared/, required, [{ ...intPage(1), header: { 2: 8 } }]],
    [/past the end of its column chunk/, required, [{ ...intPage(1), header: { 2: 40, 3: 40 } }]],
    [/out of range/, required, [{ ...intPage(1), header: { 3: -1 } }]],
    [/delta header says 1/, required, [{ count: 2, encoding: ENCODING.DELTA_BINARY_PACKED, body: single(1) }]],
    [/prefix is longer/, text, [{ count: 1, encoding: ENCODING.DELTA_BYTE_ARRAY, body: bytes(single(1), single(0)) }]],
    [/first repetition level/, leaf('repeated', 'c'), [levelledPage([[1], [1]], int32s(1))]],
  ])('%s', async (cause, field, pages) => {
    expect((await failureOf(query(oneColumn(field, { pages })))).cause).toMatch(cause);
  });

  test.each([2, 4])('three values in a row group of %i rows', async (rows) => {
    const file = buildParquet({ fields: [required], rows, chunks: [{ pages: [intPage(1, 2, 3)] }] });
    expect((await failureOf(query(file))).cause).toMatch(/the pages hold 3 rows/);
  });

  test('a list column with more rows than its row group', async () => {
    const page = levelledPage([[0], [1]], int32s(1));
    const file = buildParquet({ fields: [leaf('repeated', 'c')], rows: 1, chunks: [{ pages: [page, page] }] });
    expect((await failureOf(query(file))).cause).toMatch(/the pages hold 2 rows/);
  });
});

test.each<[RegExp, Partial<Chunk>]>([
  [/codec LZO/, { metadata: { 4: CODEC.LZO } }],
  [/codec number 40/, { metadata: { 4: 40 } }],
  [/encoding number 40/, { pages: [{ ...intPage(1), encoding: 40 }] }],
  [/column c is encrypted/, { outer: { 8: { 1: {} } } }],
  [/another file, part-0/, { outer: { 1: 'part-0' } }],
])('what cannot be read is refused by name, and spares the other columns: %s', async (cause, changes) => {
  const chunks = [{ pages: [intPage(1)], ...changes }, { pages: [intPage(2)] }];
  const file = buildParquet({ fields: [required, leaf('required', 'other')], rows: 1, chunks });
  expect(await failureOf(query(file))).toMatchObject({ kind: 'unsupported', cause: expect.stringMatching(cause) });
  expect(await values(file, 'SELECT other FROM t')).toEqual([2]);
});
