// The hand-off to apache-arrow. Buffers are shared, except where Arrow's type is narrower or wider than our storage.
import * as arrow from 'apache-arrow';
import { packBits } from '../base/bits';
import { copySpan } from '../base/bytes';
import { fail, toFailure } from '../base/failure';
import { flatten } from './gather';
import { scalarAt } from './scalar';
import { childFields, type DataType, type Field, type TimeUnit, typeName } from './types';
import { UNSHREDDED, unshredded } from './variant/unshredded';
import {
  type Batch,
  type BytesVector,
  type FlatVector,
  isValid,
  type ListVector,
  type NumberVector,
  type StructVector,
  type Vector,
  type WordVector,
} from './vector';

export const MAX_ARROW_PRECISION = 76;
const UUID_BYTES = 16;

interface Options {
  /** For other programs: UUIDs and JSON take their extension types. */
  isForFile?: boolean;
}

const UNITS: Record<TimeUnit, arrow.TimeUnit> = {
  ms: arrow.TimeUnit.MILLISECOND,
  us: arrow.TimeUnit.MICROSECOND,
  ns: arrow.TimeUnit.NANOSECOND,
};

export const unfitForArrow = (column: string, why: string, advice?: string): Error =>
  fail('unsupported', `The column ${column} cannot be written as Arrow: ${why}`, { advice });

/** ORC and Paimon let a map's key be NULL. Arrow's readers refuse even a type that would. */
function withRequiredKey(entry: Field): Field {
  const [key, value] = childFields(entry.type);
  return { ...entry, nullable: false, type: { kind: 'struct', fields: [{ ...key, nullable: false }, value] } };
}

function arrowType(type: DataType, options: Options): arrow.DataType {
  const child = (field: Field): arrow.Field => arrowField(field, options);
  switch (type.kind) {
    case 'null':
      return new arrow.Null();
    case 'boolean':
      return new arrow.Bool();
    case 'int':
      return new arrow.Int(type.signed, type.bits);
    case 'float':
      return type.bits === 64 ? new arrow.Float64() : new arrow.Float32();
    case 'decimal':
      if (type.precision > MAX_ARROW_PRECISION) {
        throw fail('unsupported', `Arrow has no type for ${typeName(type)}`, { advice: 'CAST it AS VARCHAR.' });
      }
      return new arrow.Decimal(type.scale, type.precision, type.precision > 38 ? 256 : 128);
    case 'date':
      return new arrow.DateDay();
    case 'time':
      return new arrow.Time(UNITS[type.unit], type.unit === 'ms' ? 32 : 64);
    case 'timestamp':
      return new arrow.Timestamp(UNITS[type.unit], type.utc ? 'UTC' : null);
    case 'string':
      return new arrow.Utf8();
    case 'uuid':
      return options.isForFile ? new arrow.FixedSizeBinary(UUID_BYTES) : new arrow.Binary();
    case 'binary':
    case 'interval':
      return new arrow.Binary();
    case 'variant':
      return arrowType(UNSHREDDED, options);
    case 'list':
      return new arrow.List(child(type.element));
    case 'map':
      return new arrow.Map_(child(withRequiredKey(type.element)) as ConstructorParameters<typeof arrow.Map_>[0]);
    case 'struct':
      return new arrow.Struct(type.fields.map(child));
  }
}

function extensionOf(type: DataType, { isForFile }: Options): string | undefined {
  if (type.kind === 'variant') return 'arrow.parquet.variant';
  if (isForFile && type.kind === 'uuid') return 'arrow.uuid';
  return isForFile && type.kind === 'string' && type.flavour === 'json' ? 'arrow.json' : undefined;
}

function arrowField({ name, type, nullable }: Field, options: Options): arrow.Field {
  const extension = extensionOf(type, options);
  const metadata = extension === undefined ? undefined : new Map([['ARROW:extension:name', extension]]);
  return new arrow.Field(name, arrowType(type, options), nullable, metadata);
}

/** With room for the NULLs. */
function uuidBuffer({ length, offsets, bytes }: BytesVector): Uint8Array {
  const buffer = new Uint8Array(UUID_BYTES * length);
  for (let row = 0; row < length; row++) copySpan(bytes, offsets[row], offsets[row + 1], buffer, UUID_BYTES * row);
  return buffer;
}

function numberBuffer({ type, values }: NumberVector): ArrayBufferView {
  if (type.kind === 'boolean') return packBits(values as Uint8Array);
  if (type.kind !== 'int' || type.bits > 16) return values;
  return type.bits === 8 ? new Int8Array(values) : new Int16Array(values);
}

function wordBuffer(vector: WordVector): ArrayBufferView {
  const { type, words, width, length } = vector;
  if (type.kind === 'timestamp' && type.wide) {
    return BigInt64Array.from({ length }, (_, row) => {
      const nanos = (scalarAt(vector, row) ?? 0n) as bigint;
      if (BigInt.asIntN(64, nanos) === nanos) return nanos;
      throw fail('unsupported', "an INT96 timestamp lies outside the years of Arrow's nanoseconds, 1677 to 2262", {
        advice: 'CAST it AS VARCHAR.',
      });
    });
  }
  if (type.kind !== 'decimal' || width > 2) return words;
  const widened = new Int32Array(4 * length);
  for (let row = 0; row < length; row++) {
    widened[4 * row] = words[2 * row];
    widened[4 * row + 1] = words[2 * row + 1];
    widened[4 * row + 2] = widened[4 * row + 3] = words[2 * row + 1] >> 31;
  }
  return widened;
}

function refuseNullKeys({ offsets, length, child }: ListVector): void {
  const [keys] = (child as StructVector).children;
  for (let at = offsets[0]; keys.validity && at < offsets[length]; at++) {
    if (!isValid(keys, at)) throw fail('unsupported', 'a map has a NULL key', { advice: 'Leave it out.' });
  }
}

function buffersOf(vector: FlatVector, type: arrow.DataType): object {
  const childData = (child: Vector, i: number): arrow.Data => arrowData(child, type.children[i].type as arrow.DataType);
  switch (vector.shape) {
    case 'number':
      return { data: numberBuffer(vector) };
    case 'words':
      return { data: wordBuffer(vector) };
    case 'bytes':
      if (arrow.DataType.isFixedSizeBinary(type)) return { data: uuidBuffer(vector) };
      return { valueOffsets: vector.offsets, data: vector.bytes };
    case 'list':
      if (vector.type.kind === 'map') refuseNullKeys(vector);
      return { valueOffsets: vector.offsets, child: childData(vector.child, 0) };
    case 'struct':
      return { children: vector.children.map(childData) };
  }
}

function arrowData(source: Vector, type: arrow.DataType): arrow.Data {
  // Flat, because a column's encoding may change between batches while its Arrow type may not.
  const vector = source.type.kind === 'variant' ? unshredded(source) : flatten(source);
  return arrow.makeData({ type, length: vector.length, nullBitmap: vector.validity, ...buffersOf(vector, type) });
}

function columnData(column: Vector, field: arrow.Field): arrow.Data {
  try {
    return arrowData(column, field.type as arrow.DataType);
  } catch (error) {
    const { kind, cause, advice } = toFailure(error);
    throw kind === 'unsupported' ? unfitForArrow(field.name, cause, advice) : error;
  }
}

export const arrowSchema = (fields: readonly Field[], options: Options = {}): arrow.Schema =>
  new arrow.Schema(fields.map((field) => arrowField(field, options)));

export function toArrow(fields: readonly Field[], batch: Batch, schema = arrowSchema(fields)): arrow.RecordBatch {
  const children = batch.columns.map((column, i) => columnData(column, schema.fields[i]));
  const type = new arrow.Struct(schema.fields);
  return new arrow.RecordBatch(schema, arrow.makeData({ type, length: batch.length, children }));
}
