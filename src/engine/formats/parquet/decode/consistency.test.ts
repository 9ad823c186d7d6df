// Parts of a file that are each well formed, but that don't agree.
import { describe, expect, test } from 'vitest';
import { failureOf, query, values } from '../../../../testing/engine';
import { padded } from '../../../../testing/fixtures';
import {
  buildParquet,
  byteArrays,
  CONVERTED,
  ENCODING,
  group,
  idPage,
  int32s,
  int64s,
  intPage,
  leaf,
  levelledPage,
  type Location,
  oneColumn,
  prefixed,
  run,
  TYPE,
} from '../../../../testing/writers/parquet-builder';
import { concatBytes } from '../../../base/bytes';

const causeOf = async (file: Uint8Array, sql?: string) => (await failureOf(query(file, sql))).cause;
const required = leaf('required', 'c');

describe('siblings that disagree about a NULL parent', () => {
  const fields = [leaf('optional', 'a'), leaf('optional', 'b')];
  const none = new Uint8Array(0);

  test.each([
    [0, 1],
    [1, 0],
  ])('a struct, at levels %i and %i', async (...levels) => {
    const chunks = levels.map((level) => ({ pages: [levelledPage([[level]], none)] }));
    const file = buildParquet({ fields: [group('optional', 's', fields)], rows: 1, chunks });
    expect(await causeOf(file)).toMatch(/columns of s disagree/);
  });

  test('a list, NULL for one and empty for the other', async () => {
    const list = group('optional', 'l', [group('repeated', 'array', fields)], CONVERTED.LIST);
    const chunks = [0, 1].map((level) => ({ pages: [levelledPage([[0], [level]], none)] }));
    expect(await causeOf(buildParquet({ fields: [list], rows: 1, chunks }))).toMatch(/columns of l disagree/);
  });
});

test.each([
  [
    /time of day/,
    leaf('required', 'c', TYPE.INT96),
    concatBytes([int64s(0n), int32s(2_440_588), int64s(2n ** 60n), int32s(0)]),
    '1970-01-01T00:00:00',
  ],
  [/no bytes/, leaf('required', 'c', TYPE.BYTE_ARRAY, { 6: CONVERTED.DECIMAL, 8: 5 }), byteArrays([7], []), 7],
])('a bad dictionary entry fails only its own rows: %s', async (cause, field, body, good) => {
  const file = oneColumn(field, { pages: [{ count: 2, body, isDictionary: true }, idPage(0, 0, 1)] });
  expect(await values(file, 'SELECT c FROM t LIMIT 2')).toEqual([good, good]);
  expect(await causeOf(file)).toMatch(cause);
  expect(await causeOf(file, "SELECT c FROM t WHERE c::VARCHAR = 'x'")).toMatch(cause);
});

test('a page of a list with more values than its chunk is refused before its levels are decoded', async () => {
  const count = 2 ** 28;
  const body = concatBytes([prefixed(run(count, 0)), prefixed(run(count, 0))]);
  const chunks = [{ pages: [{ count, body }], metadata: { 5: 1n } }];
  expect(await causeOf(buildParquet({ fields: [leaf('repeated', 'c')], rows: 1, chunks }))).toMatch(/its chunk has 1/);
});

test.each([2, 3])('a v1 header on a page of kind %i', async (kind) => {
  const pages = [{ ...intPage(1), header: { 1: kind } }, idPage(0)];
  expect(await causeOf(oneColumn(required, { pages }))).toMatch(/not those of its kind/);
});

describe('a data offset before the dictionary', () => {
  const pages = [{ ...intPage(10, 20), isDictionary: true }, idPage(0), idPage(1)];

  test('is refused if it is negative', async () => {
    expect(await causeOf(oneColumn(required, { pages, metadata: { 9: -4n } }))).toMatch(/outside the file's data/);
  });

  test('does not lead the offset index out of its chunk', async () => {
    const offsetIndex = ([, second]: Location[]): Location[] => [[0, 4, 0], second];
    const file = oneColumn(required, { pages, metadata: { 9: 0n }, offsetIndex });
    expect(await values(padded(file), 'SELECT c FROM t WHERE _row_position = 0')).toEqual([10]);
  });
});

test.each([
  [/no valid exponent/, 1, [19, 0]],
  [/no valid exponent/, 1, [0, 19]],
  [/ALP data is cut short|no valid exponent/, 2 ** 28, [0, 0]],
])('ALP: %s', async (cause, count, powers) => {
  const body = concatBytes([Uint8Array.of(0, 0, 10), int32s(count, 4), Uint8Array.from(powers), new Uint8Array(11)]);
  const pages = [{ count, body, encoding: ENCODING.ALP }];
  expect(await causeOf(oneColumn(leaf('required', 'c', TYPE.DOUBLE), { pages }))).toMatch(cause);
});
