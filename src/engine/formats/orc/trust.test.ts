// Each case falsifies an index, so that believing it loses rows, and then names a writer that must not be believed.
import { describe, expect, test } from 'vitest';
import { observe, query } from '../../../testing/engine';
import { edited, Footer, Kind, type OrcParts, PostScript, statisticsOf, streamsOf } from '../../../testing/writers/orc';
import { Proto } from '../../../testing/writers/protobuf';

type Edit = (parts: OrcParts) => unknown;

/** The ids of the columns of `mixed`. */
const COLUMN = { id: 1, i8: 2, i32: 3, f32: 7, f64: 8, d9: 9, s: 12, day: 14, ts: 15 };
const [JAVA, CPP, PRESTO, TRINO, UNLISTED] = [0, 1, 2, 4, 99];

const by =
  (writer: number, version: number, software?: string): Edit =>
  ({ footer, postscript }) => {
    footer.set(Footer.writer, writer).set(Footer.software, software);
    postscript.set(PostScript.writerVersion, version);
  };
const unchanged: Edit = () => undefined;

async function outcome(term: string, ...edits: Edit[]) {
  const file = await edited('mixed.java-blooms', (parts) => edits.forEach((edit) => edit(parts)));
  const sql = `SELECT id FROM t WHERE ${term}`;
  const { rows, pruning } = await observe(file, sql);
  const all = await query(file, sql, { disabled: ['all'] });
  expect(all).not.toEqual([]);
  return {
    isWhole: rows.join() === all.join(),
    reasons: pruning.units.flatMap(({ checks }) => checks.map(({ reason }) => reason)),
  };
}

const everyStatistic =
  (column: number, edit: (statistics: Proto) => unknown): Edit =>
  (parts) =>
    statisticsOf(parts, column).forEach(edit);

/** Sets the fields of the message that holds a type's bounds. */
const bounds = (column: number, holder: number, fields: Record<number, number | string>): Edit =>
  everyStatistic(column, (statistics) => {
    const message = new Proto();
    for (const [id, value] of Object.entries(fields)) message.set(Number(id), value);
    statistics.set(holder, message);
  });

describe('bounds', () => {
  const strings = bounds(COLUMN.s, 4, { 1: 'x', 2: 'y' });
  const decimals = bounds(COLUMN.d9, 6, { 1: '100', 2: '101' });
  const days = bounds(COLUMN.day, 7, { 1: 20, 2: 22 });
  const times = bounds(COLUMN.ts, 9, { 3: 2e10, 4: 2e10 });
  const AFTER_2020 = "ts > '2020-01-01'";

  test.each<[string, string, Edit, Edit]>([
    ['strings of the first Hive writers', "s = 'ab'", strings, by(JAVA, 0)],
    ['dates of the first Hive writers', "day = '2024-02-29'", days, by(JAVA, 0)],
    ["short decimals of Java's version 6", 'd9 = 2.5', decimals, by(JAVA, 6)],
    ['timestamps from before they were in UTC', AFTER_2020, times, by(JAVA, 5)],
    ["Presto's timestamps", AFTER_2020, times, by(PRESTO, 6)],
    ['text that Java could not decode', "s = 'ab'", strings, bounds(COLUMN.s, 4, { 1: 'x', 2: 'y\ufffd' })],
    ['a min above the max', "s = 'ab'", strings, bounds(COLUMN.s, 4, { 1: 'y', 2: 'x' })],
    ['a decimal that is no number', 'd9 = 2.5', decimals, bounds(COLUMN.d9, 6, { 1: '100', 2: 'many' })],
    // Signed values are zigzagged, so 510 is 255: what -1 is as an unsigned byte.
    [
      'an integer beyond its type',
      'i8 = -1',
      bounds(COLUMN.i8, 2, { 1: 0, 2: 2 }),
      bounds(COLUMN.i8, 2, { 1: 0, 2: 510 }),
    ],
    ['a date beyond its type', "day = '2024-02-29'", days, bounds(COLUMN.day, 7, { 1: 2 ** 40, 2: 2 ** 41 })],
  ])('are not believed: %s', async (_, term, falsify, discredit) => {
    expect(await outcome(term, falsify)).toMatchObject({ isWhole: false });
    expect(await outcome(term, falsify, discredit)).toEqual({
      isWhole: true,
      reasons: expect.arrayContaining(['untrusted-bounds']),
    });
  });

  test('those of floats exclude NaN only where there is a sum that is not NaN', async () => {
    const noSum = everyStatistic(COLUMN.f64, (statistics) => statistics.all(3).forEach((own) => own.set(3)));
    expect((await outcome("f64 = 'NaN'", unchanged)).reasons).toContain('ends-before');
    expect(await outcome("f64 = 'NaN'", noSum)).toEqual({
      isWhole: true,
      reasons: expect.not.arrayContaining(['ends-before']),
    });
  });

  test("Trino's string bounds prune, but are not taken for the least value", async () => {
    const cut = bounds(COLUMN.s, 4, { 1: 'a!', 2: '😁' });
    const file = await edited('mixed.java-blooms', (parts) => [cut(parts), by(TRINO, 6)(parts)]);
    const { fates } = await observe(file, 'SELECT min(s) FROM t');
    expect(fates).not.toContain('metadata');
    expect((await observe(file, "SELECT id FROM t WHERE s < 'a'")).fates).not.toContain('read');
  });

  test('a count of values that disagrees with the flag for NULLs is not believed', async () => {
    const countsNulls = everyStatistic(COLUMN.i32, (statistics) => statistics.set(1, 60));
    expect(await outcome('i32 IS NULL', countsNulls)).toMatchObject({ isWhole: true });
    const unflagged = everyStatistic(COLUMN.i32, (statistics) => statistics.set(10, 0));
    expect(await outcome('i32 IS NULL', countsNulls, unflagged)).toMatchObject({ isWhole: false });
  });
});

describe('bloom filters', () => {
  const filters =
    (column: number, edit: (index: Proto) => unknown): Edit =>
    (parts) =>
      streamsOf(parts, column, Kind.BLOOM_UTF8).forEach(({ content }) => edit(content as Proto));
  const emptied = (column: number) =>
    filters(column, (index) => index.all(1).forEach((filter) => filter.set(3, new Uint8Array(64))));
  const asOld =
    (column: number): Edit =>
    (parts) =>
      streamsOf(parts, column, Kind.BLOOM_UTF8).forEach((stream) => (stream.kind = Kind.BLOOM));
  const inTokyo: Edit = ({ stripes }) => stripes.forEach(({ footer }) => footer.set(3, 'Asia/Tokyo'));

  test.each<[string, keyof typeof COLUMN, string, Edit, string]>([
    ['C++ 1.6.11', 'i32', '7', by(CPP, 6, '1.6.11'), 'untrusted-bloom'],
    ['C++ 1.7.0', 'i32', '7', by(CPP, 6, '1.7.0'), 'untrusted-bloom'],
    ['C++ of no version', 'i32', '7', by(CPP, 6), 'untrusted-bloom'],
    ["C++'s tinyints", 'i8', '-1', by(CPP, 6, '2.1.0'), 'untrusted-bloom'],
    ["C++'s floats", 'f32', '1.5', by(CPP, 6, '2.1.0'), 'untrusted-bloom'],
    ["Trino's numbers", 'i32', '7', by(TRINO, 6), 'untrusted-bloom'],
    ['an unlisted writer', 's', "'ab'", by(UNLISTED, 6), 'untrusted-bloom'],
    ['decimals in the first kind of filter', 'd9', '2.5', asOld(COLUMN.d9), 'untrusted-bloom'],
    ['text beyond ASCII in the first kind of filter', 's', "'é'", asOld(COLUMN.s), 'untrusted-bloom'],
    ['timestamps in another zone than UTC', 'ts', "'2024-02-29 12:00:00'", inTokyo, 'untrusted-bloom'],
    ['no hash functions', 'i32', '7', filters(COLUMN.i32, (index) => index.all(1)[0].set(1, 0)), 'in-bloom'],
    ['too few filters', 'i32', '7', filters(COLUMN.i32, (index) => index.set(1).set(9, 1)), 'bad-bloom'],
  ])('are not believed: %s', async (_, name, literal, discredit, reason) => {
    const [term, falsify] = [`${name} = ${literal}`, emptied(COLUMN[name])];
    expect(await outcome(term, falsify)).toMatchObject({ isWhole: false });
    expect(await outcome(term, falsify, discredit)).toEqual({
      isWhole: true,
      reasons: expect.arrayContaining([reason]),
    });
  });

  test('a list of no filters, in a file with no strides, rules out nothing', async () => {
    const noFilters = filters(COLUMN.i32, (index) => index.set(1).set(9, 1));
    expect(await outcome('i32 = 7', noFilters, ({ footer }) => footer.set(Footer.stride, 0))).toMatchObject({
      isWhole: true,
    });
  });
});

test.each<[string, (index: Proto) => unknown]>([
  ['an entry too few', (index) => index.fields.pop()],
  ['a position too few', (index) => index.all(1)[1].set(1)],
  ['a position beyond the stream', (index) => index.all(1)[2].set(1, Uint8Array.of(255, 255, 127))],
  ['positions out of order', (index) => index.all(1)[3].set(1, Uint8Array.of(0))],
])('a row index with %s is not sought by', async (_, falsify) => {
  const RATIO = 8;
  const file = await edited('strides.cpp', (parts) => {
    const [{ content }] = streamsOf(parts, RATIO, Kind.ROW_INDEX);
    falsify(content as Proto);
  });
  const { rows, counters } = await observe(file, 'SELECT ratio * 4 AS key FROM t WHERE id = 3001');
  expect(rows).toEqual([`{"key":${(3001 * 7919) % 4500}}`]);
  expect(counters.OrcRowIndexesDiscarded).toBe(1);
});
