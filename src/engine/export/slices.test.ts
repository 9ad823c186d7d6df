import { parquetMetadata } from 'hyparquet';
import { expect, test } from 'vitest';
import { sumOf } from '../base/collections';
import { concatBytes, toUtf8 } from '../base/bytes';
import { sequence } from '../data/gather';
import { constantVector, vectorOf } from '../data/scalar';
import { BOOLEAN, type DataType, STRING } from '../data/types';
import { type Batch, fixedVector, type Vector } from '../data/vector';
import { ParquetExport } from './parquet-export';
import { inSlices, sliceWithin } from './slices';

const MIB = 1024 * 1024;
const batchOf = (column: Vector): Batch => ({ length: column.length, columns: [column] });
const repeated = (bytes: number, rows: number) => batchOf(constantVector(STRING, new Uint8Array(bytes), rows));

test('a dictionary’s value weighs at each of its uses', async () => {
  const batches = async function* () {
    yield repeated(MIB, 1000);
  };
  const lengths: number[] = [];
  for await (const { length } of inSlices(batches())) lengths.push(length);
  expect(Math.max(...lengths)).toBeLessThanOrEqual(32);
  expect(sumOf(lengths, (length) => length)).toBe(1000);
});

test('and so in a Parquet row group, which gathers many batches', async () => {
  const pieces: Uint8Array[] = [];
  const writer = new ParquetExport([{ name: 'x', type: STRING, nullable: true }], (bytes) => void pieces.push(bytes));
  for (let i = 0; i < 4; i++) await writer.write(repeated(MIB, 5));
  await writer.finish();
  const { row_groups } = parquetMetadata(concatBytes(pieces).buffer as ArrayBuffer);
  expect(row_groups.map(({ num_rows }) => num_rows)).toEqual([16n, 4n]);
});

test('a list’s elements weigh more than their bytes', () => {
  const type: DataType = { kind: 'list', element: { name: 'item', type: BOOLEAN, nullable: true } };
  const [offsets, child] = [sequence(0, 101).map((row) => 1000 * row), fixedVector(BOOLEAN, 100_000)];
  const batch = batchOf({ shape: 'list', type, length: 100, validity: undefined, offsets, child });
  expect(sliceWithin(batch, 0, Infinity, 200_000).slice.length).toBeLessThan(20);
});

test('a row over the cap goes alone', () => {
  const batch = batchOf(vectorOf(STRING, ['a', 'b'.repeat(1000), 'c', 'd'].map(toUtf8)));
  expect([0, 1, 2].map((start) => sliceWithin(batch, start, Infinity, 100).slice.length)).toEqual([1, 1, 2]);
});
