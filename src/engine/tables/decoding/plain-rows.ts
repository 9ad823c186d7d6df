// Vectors as the plain values that an Avro manifest decodes to, so that a manifest of any format is read one way.
import { fromUtf8 } from '../../base/bytes';
import { floorDivide, nanosPerStep, NANOS_PER_UNIT } from '../../data/calendar';
import { scalarAt } from '../../data/scalar';
import { childFields, type Field, type TimeUnit } from '../../data/types';
import { type Batch, isValid, type Vector } from '../../data/vector';

export type PlainRow = Record<string, unknown>;

const recordAt = (fields: readonly Field[], columns: readonly Vector[], row: number, unit?: TimeUnit): PlainRow =>
  Object.fromEntries(fields.map(({ name }, i) => [name, plainAt(columns[i], row, unit)]));

function plainAt(vector: Vector, row: number, unit?: TimeUnit): unknown {
  if (!isValid(vector, row)) return null;
  const { type } = vector;
  if (vector.shape === 'struct') return recordAt(childFields(type), vector.children, row, unit);
  if (vector.shape === 'list') {
    const { offsets, child } = vector;
    return Array.from({ length: offsets[row + 1] - offsets[row] }, (_, i) => plainAt(child, offsets[row] + i, unit));
  }
  let value = scalarAt(vector, row);
  if (value instanceof Uint8Array) return type.kind === 'string' ? fromUtf8(value) : value.slice();
  if (type.kind === 'boolean') return value === 1n;
  if (unit && type.kind === 'timestamp')
    value = floorDivide((value as bigint) * nanosPerStep(type), NANOS_PER_UNIT[unit]);
  return typeof value === 'bigint' && Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** With a `unit`, timestamps count that, and not their own. */
export function plainRows(fields: readonly Field[], { length, columns }: Batch, unit?: TimeUnit): PlainRow[] {
  return Array.from({ length }, (_, row) => recordAt(fields, columns, row, unit));
}
