import { describe, expect, test } from 'vitest';
import { layoutOf, observe, prepare, query, values } from '../../../testing/engine';
import { answers, expectedRows, fixture } from '../../../testing/fixtures';
import { edited, Footer, orcFixtures } from '../../../testing/writers/orc';
import { asDropped } from '../../../testing/warehouse';
import { streamResult } from '../../scan/stream';
import { SEGMENT_KINDS } from '../description';

const PLACES = [1, 7, 8, 28, 49, 50, 85, 134, 999, 1000, 2079, 3499, 3500, 4499];

describe.each(orcFixtures('(?!mixed|long)[^.]+'))('%s', (file) => {
  const bytes = fixture(file);
  const isLarge = file.includes('strides');
  const written = isLarge ? query(fixture('orc/strides.parquet')) : Promise.resolve(expectedRows(file));

  test('gives the rows that were written', async () => {
    expect(await query(bytes, undefined, { workers: 2 })).toEqual(await written);
  });

  test('gives the same rows under a selection, with and without its row index', async () => {
    const rows = await written;
    const sql = `SELECT * FROM t WHERE _row_position IN (${PLACES.join()})`;
    for (const disabled of [[], ['page-index']]) {
      expect(await query(bytes, sql, { disabled })).toEqual(PLACES.flatMap((row) => rows.at(row) ?? []));
      expect(await query(bytes, 'SELECT * FROM t LIMIT 40 OFFSET 17', { disabled })).toEqual(rows.slice(17, 57));
    }
  });
});

test('a file with every index answers as DuckDB does', async () => {
  const bytes = fixture('orc/mixed.indexed.orc');
  for (const { sql, rows } of answers()) expect(await query(bytes, sql), sql).toEqual(rows);
});

test.each(orcFixtures('mixed'))('%s holds the rows of the Parquet table', async (file) => {
  // Java cannot write the last second before 1970.
  const sql = `SELECT * FROM t WHERE ts IS NULL OR ts NOT BETWEEN '1969-12-31 23:59:58' AND '1969-12-31 23:59:59.999999'`;
  expect(await query(fixture(file), sql)).toEqual(await query(fixture('mixed.indexed.parquet'), sql));
});

test('the fixtures cover every version, codec and encoding', async () => {
  const scans = await Promise.all(orcFixtures().map((file) => prepare(fixture(file))));
  const totals = (await Promise.all(scans.map(layoutOf))).flatMap((layout) => layout.totals);
  expect(new Set(totals.flatMap(({ codecs }) => codecs))).toEqual(
    new Set(['NONE', 'ZLIB', 'SNAPPY', 'LZO', 'LZ4', 'ZSTD', 'BROTLI']),
  );
  expect(new Set(totals.flatMap(({ encodings }) => encodings))).toEqual(
    new Set(['DIRECT', 'DIRECT_V2', 'DICTIONARY', 'DICTIONARY_V2']),
  );
  const versions = scans.map(({ table: { info } }) => info.kind === 'file' && info.file.writer?.slice(-4));
  expect(new Set(versions)).toEqual(new Set(['0.11', '0.12']));
});

test('with no index, a far row is reached by passing through, forward and back', async () => {
  const file = fixture('orc/long.java.orc');
  expect(await query(file, 'SELECT * FROM t WHERE id IN (3, 70000, 149999)')).toEqual([
    '{"id":3,"list":[0]}',
    '{"id":70000,"list":null}',
    '{"id":149999,"list":[150]}',
  ]);
  expect(await values(file, 'SELECT list FROM t ORDER BY id % 140001 DESC LIMIT 2')).toEqual([null, [140]]);
});

test("a struct's field, and a path into a union, are read alone", async () => {
  const boxes = expectedRows('orc/nested').map((row) => JSON.parse(row).box);
  for (const file of orcFixtures('nested')) {
    expect(await values(fixture(file), 'SELECT box.inner.label FROM t')).toEqual(
      boxes.map((box) => box?.inner?.label ?? null),
    );
  }
  const sql = 'SELECT u.b AS b, u.c AS c, u FROM t WHERE u.b > 1 OR u.c = 3';
  expect(await query(fixture('orc/unions.java.orc'), sql, { workers: 1 })).toEqual([
    '{"b":15e-1,"c":null,"u":{"a":[1,null],"b":15e-1}}',
    '{"b":null,"c":3,"u":{"c":3}}',
  ]);
});

test('a day before 1582 moves only where the file says that its calendar is Julian', async () => {
  const unmarked = await edited('clocks.utc', ({ footer }) => footer.set(Footer.calendar));
  expect(await values(unmarked, 'SELECT day FROM t LIMIT 2 OFFSET 2')).toEqual(['1582-10-14', '1582-10-15']);
});

test('an encrypted column comes with a notice, and no other file does', async () => {
  const noticesOf = async (name: string) => (await prepare(fixture(`orc/${name}.orc`))).table.info.notices;
  expect(await noticesOf('masked.java')).toEqual([expect.stringMatching(/^Encrypted.*masked copy.*: card, pay\.$/)]);
  expect(await noticesOf('texts.java')).toEqual([]);
});

test('an encrypted file among others gives its notice when it is scanned', async () => {
  const scan = await prepare(asDropped(new Map([['a.orc', fixture('orc/masked.java.orc')]])), 'SELECT card FROM t');
  for await (const batch of streamResult(scan)) expect(batch.length).toBeGreaterThan(0);
  expect([...scan.run.record.notices]).toEqual([expect.stringMatching(/masked copy.*: card, pay\.$/)]);
});

describe('the description of a file', () => {
  test.each([
    ['mixed.indexed', ['data', 'dictionary', 'bloom', 'row-index', 'unit-footer', 'footer']],
    ['masked.java', ['data', 'encrypted', 'row-index', 'unit-footer', 'footer']],
  ])('the segments of %s tile it after the magic bytes', async (name, expected) => {
    const bytes = fixture(`orc/${name}.orc`);
    const { starts, ends, kinds } = await layoutOf(await prepare(bytes));
    expect([...starts, bytes.length]).toEqual([3, ...ends]);
    expect(new Set(Array.from(kinds, (kind) => SEGMENT_KINDS[kind]))).toEqual(new Set(expected));
  });

  test('a column lists its streams, and its strides with their bounds', async () => {
    const { run, table } = await prepare(fixture('orc/strides.java.orc'));
    const column = await run.withIo((io) => table.describeChunk(0, 0, io));
    expect(column).toMatchObject({ min: 0n, max: 3499n, nulls: 0, hasPageIndex: true, streams: [{ name: 'DATA' }] });
    expect(column.pages).toHaveLength(4);
    expect(column.pages[3]).toMatchObject({ id: 3, firstRow: 3000, rowCount: 500, min: 3000n, max: 3499n });
  });

  test('a stride that is read counts for every leaf of a nested column', async () => {
    const { pruning } = await observe(fixture('orc/nested.cpp.orc'), 'SELECT box FROM t WHERE _row_position = 15');
    expect(pruning.units[0].reads.map(({ pages }) => pages)).toEqual([[2], [2], [2]]);
  });
});
