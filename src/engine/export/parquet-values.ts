// Vectors as the values that hyparquet-writer takes. Exact types go as integers and text as bytes, so nothing is converted twice.
import { flatten } from '../data/gather';
import { scalarAt } from '../data/scalar';
import { scalarText } from '../data/scalar-text';
import { childFields, type DataType, exactRange, type Field, typeName } from '../data/types';
import { isValid, type ListVector, type StructVector, type Vector } from '../data/vector';
import { unpack } from '../variant/packed';
import { isOptional, unwritable } from './parquet-schema';

type Reader = (row: number) => unknown;

function structReader({ children }: StructVector, type: DataType, column: string): Reader {
  const members = childFields(type).map((field, i) => ({
    name: field.name,
    read: readerOf(children[i], field, column),
  }));
  return (row) => {
    // With no prototype, a field may be named __proto__.
    const struct = Object.create(null) as Record<string, unknown>;
    for (const { name, read } of members) struct[name] = read(row);
    return struct;
  };
}

function entryReader({ children: [keys, values] }: StructVector, type: DataType, column: string): Reader {
  const [key, value] = childFields(type);
  const [keyAt, valueAt] = [readerOf(keys, key, column), readerOf(values, value, column)];
  return (row) => {
    if (isValid(keys, row)) return { key: keyAt(row), value: valueAt(row) };
    throw unwritable(column, 'a map has a NULL key', 'Leave it out, or choose JSON Lines.');
  };
}

function listReader({ offsets }: ListVector, element: Reader): Reader {
  return (row) => Array.from({ length: offsets[row + 1] - offsets[row] }, (_, i) => element(offsets[row] + i));
}

function scalarReader(vector: Vector, type: DataType, column: string): Reader {
  if (type.kind === 'variant') {
    return (row) => {
      const { bytes, start, end, keys } = unpack(scalarAt(vector, row) as Uint8Array);
      return { metadata: keys.bytes.subarray(keys.start, keys.end), value: bytes.subarray(start, end) };
    };
  }
  if (type.kind === 'timestamp' && type.wide) {
    return (row) => {
      const nanos = scalarAt(vector, row) as bigint;
      if (BigInt.asIntN(64, nanos) === nanos) return nanos;
      throw unwritable(column, `${scalarText(type, nanos)} lies beyond what 64 bits of nanoseconds reach`);
    };
  }
  if (type.kind === 'decimal') {
    // A source may hold more digits than it declares. The writer would cut them to the declared width.
    const [least, most] = exactRange(type);
    return (row) => {
      const unscaled = scalarAt(vector, row) as bigint;
      if (unscaled >= least && unscaled <= most) return unscaled;
      const why = `${scalarText(type, unscaled)} has too many digits for its type, ${typeName(type)}`;
      throw unwritable(column, why, 'CAST it AS VARCHAR.');
    };
  }
  if (vector.shape !== 'number') return (row) => scalarAt(vector, row);
  return type.kind === 'boolean' ? (row) => vector.values[row] !== 0 : (row) => vector.values[row];
}

function readerOf(given: Vector, field: Field, column: string): Reader {
  const [vector, { type }] = [flatten(given), field];
  let read: Reader;
  if (vector.shape === 'struct') read = structReader(vector, type, column);
  else if (vector.shape !== 'list') read = scalarReader(vector, type, column);
  else if (type.kind === 'list') read = listReader(vector, readerOf(vector.child, type.element, column));
  else read = listReader(vector, entryReader(vector.child as StructVector, type, column));
  return (row) => {
    if (isValid(vector, row)) return read(row);
    if (isOptional(field)) return null;
    // The writer does not always notice, and then counts the NULL as a value.
    throw unwritable(
      column,
      `${field.name} is declared NOT NULL, but holds a NULL`,
      'Leave it out, or choose JSON Lines.',
    );
  };
}

export function parquetValues(vectors: readonly Vector[], field: Field): unknown[] {
  return vectors.flatMap((vector) => {
    const read = readerOf(vector, field, field.name);
    return Array.from({ length: vector.length }, (_, row) => read(row));
  });
}
