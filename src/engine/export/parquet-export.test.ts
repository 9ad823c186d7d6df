import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { expect, test } from 'vitest';
import { failureOf, prepare, query } from '../../testing/engine';
import { expectedRows, fixture, range } from '../../testing/fixtures';
import { concatBytes, toUtf8 } from '../base/bytes';
import { vectorOf } from '../data/scalar';
import { type DataType, decimal, DOUBLE, type Field, INT32, STRING, typeName, WIDE_TIMESTAMP } from '../data/types';
import type { Batch, Vector } from '../data/vector';
import { streamResult } from '../scan/stream';
import { ParquetExport } from './parquet-export';

async function piecesOf(fields: Field[], batches: AsyncIterable<Batch> | Batch[]) {
  const pieces: Uint8Array[] = [];
  const writer = new ParquetExport(fields, (bytes) => void pieces.push(bytes));
  for await (const batch of batches) await writer.write(batch);
  await writer.finish();
  return pieces;
}

const field = (type: DataType, name = 'x'): Field => ({ name, type, nullable: true });
const oneColumn = (vector: Vector) => piecesOf([field(vector.type)], [{ length: vector.length, columns: [vector] }]);
const bufferOf = (pieces: Uint8Array[]) => concatBytes(pieces).buffer as ArrayBuffer;

test.each([
  'primitives.plain.parquet',
  'primitives.dictionary-v2.parquet',
  'logical.plain.parquet',
  'nested.v2.parquet',
  'floats.indexed.parquet',
  'mixed.indexed.parquet',
  'empty.pyarrow.parquet',
  'variant/docs.shredded.parquet',
])('%s is written with its types, and the rows that pyarrow gave', async (name) => {
  const scan = await prepare(fixture(name));
  const written = concatBytes(await piecesOf(scan.fields, streamResult(scan)));
  const typesOf = (fields: Field[]) => fields.map(({ name, type }) => `${name} ${typeName(type)}`);
  expect(typesOf((await prepare(written)).fields)).toEqual(typesOf(scan.fields));
  expect(await query(written)).toEqual(expectedRows(name));
});

test('row groups leave as they fill, and another reader finds them all', async () => {
  const ids = range(0, 1_100_000);
  const pieces = await oneColumn(vectorOf(INT32, ids.map(BigInt)));
  expect(pieces).toHaveLength(4);
  const file = bufferOf(pieces);
  expect(parquetMetadata(file).row_groups.map(({ num_rows }) => num_rows)).toEqual([500_000n, 500_000n, 100_000n]);
  expect(await parquetReadObjects({ file, rowStart: 499_999, rowEnd: 500_001 })).toEqual([
    { x: 499_999 },
    { x: 500_000 },
  ]);
});

test('an integer has no logical type, which the writer would spell in a way that Arrow refuses', async () => {
  const [, element] = parquetMetadata(bufferOf(await oneColumn(vectorOf(INT32, [1n])))).schema;
  expect([element.converted_type, element.logical_type]).toEqual(['INT_32', undefined]);
});

test('a negative zero stays one among many zeros', async () => {
  const zeros = range(0, 200).map((i) => (i === 150 ? -0 : 0));
  const rows = await parquetReadObjects({ file: bufferOf(await oneColumn(vectorOf(DOUBLE, zeros))) });
  expect(rows.map(({ x }) => x)).toEqual(zeros);
});

test('a filter finds text that is too long to be a bound', async () => {
  const texts = ['a', 'z'.repeat(5000)];
  const file = concatBytes(await oneColumn(vectorOf(STRING, texts.map(toUtf8))));
  expect(await query(file, "SELECT length(x) AS n FROM t WHERE x > 'y'")).toEqual(['{"n":5000}']);
});

test.each<[string, Field[]]>([
  ['x cannot be written as Parquet: its type, interval,', [field({ kind: 'interval' })]],
  [
    'x.y cannot be written as Parquet: its type, geometry,',
    [field({ kind: 'struct', fields: [field({ kind: 'binary', flavour: 'geometry' }, 'y')] })],
  ],
  ['a struct with no fields', [field({ kind: 'struct', fields: [] })]],
  ['another has the same name', [field(INT32), field(STRING)]],
])('refuses by name: %s', async (cause, fields) => {
  expect(await failureOf(piecesOf(fields, []))).toMatchObject({
    kind: 'unsupported',
    cause: expect.stringContaining(cause),
  });
});

test('a timestamp beyond 64 bits of nanoseconds is refused, not wrapped', async () => {
  const { cause } = await failureOf(oneColumn(vectorOf(WIDE_TIMESTAMP, [253_402_214_400n * 10n ** 9n])));
  expect(cause).toContain('9999-12-31T00:00:00 lies beyond');
});

test.each([
  [5, 2n ** 40n],
  [20, 2n ** 80n + 5n],
  [20, -(10n ** 20n)],
])('a decimal of more than its %i digits is refused, not cut', async (precision, value) => {
  const { cause } = await failureOf(oneColumn(vectorOf(decimal(precision, 0), [value])));
  expect(cause).toContain(`${value} has too many digits for its type`);
});

test('a NULL in a required field is refused, and not written as its neighbours’ value', async () => {
  const child = vectorOf(
    INT32,
    range(0, 200).map((i) => (i === 150 ? null : 7n)),
  );
  const type: DataType = { kind: 'struct', fields: [{ name: 'a', type: INT32, nullable: false }] };
  const struct: Vector = { shape: 'struct', type, length: 200, validity: undefined, children: [child] };
  expect((await failureOf(oneColumn(struct))).cause).toContain('a is declared NOT NULL, but holds a NULL');
});
