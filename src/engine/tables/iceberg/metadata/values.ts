// Single values as manifests hold them: bounds in bytes, and partition values in Avro.
import { fromBigEndian, toUtf8, viewOf } from '../../../base/bytes';
import { NANOS_PER_DAY, nanosPerStep } from '../../../data/calendar';
import { parseUuid } from '../../../data/parse-text';
import type { Scalar } from '../../../data/scalar';
import type { DataType } from '../../../data/types';

/** A bound's length tells whether it was written before its column was promoted. Undefined if it is malformed. */
export function fromBound(type: DataType, bytes: Uint8Array): Scalar | undefined {
  const { length } = bytes;
  const integer = (): bigint | undefined =>
    length === 4 || length === 8 ? fromBigEndian(bytes.toReversed()) : undefined;
  switch (type.kind) {
    case 'boolean':
      return length === 1 ? BigInt(bytes[0] !== 0) : undefined;
    case 'int':
    case 'date':
    case 'time':
      return integer();
    case 'timestamp':
      return length === 4 ? ((integer() as bigint) * NANOS_PER_DAY) / nanosPerStep(type) : integer();
    case 'float':
      if (length === 4) return viewOf(bytes).getFloat32(0, true);
      return length === 8 ? viewOf(bytes).getFloat64(0, true) : undefined;
    case 'decimal':
      return length > 0 ? fromBigEndian(bytes) : undefined;
    case 'string':
    case 'uuid':
    case 'binary':
      // A copy, or a report of it would carry its whole manifest between workers.
      return type.kind === 'binary' && type.flavour ? undefined : bytes.slice();
    default:
      return undefined;
  }
}

/** Undefined if it is not of the type. */
export function fromDecoded(type: DataType, value: unknown): Scalar | undefined {
  if (value instanceof Uint8Array)
    return ['decimal', 'string', 'uuid', 'binary'].includes(type.kind) ? fromBound(type, value) : undefined;
  if (typeof value === 'string')
    return type.kind === 'uuid' ? parseUuid(value) : type.kind === 'string' ? toUtf8(value) : undefined;
  if (type.kind === 'float') return typeof value === 'number' ? value : undefined;
  if (typeof value === 'boolean') return type.kind === 'boolean' ? BigInt(value) : undefined;
  const isInteger = typeof value === 'bigint' || Number.isSafeInteger(value);
  return isInteger && ['int', 'decimal', 'date', 'time', 'timestamp'].includes(type.kind)
    ? BigInt(value as number)
    : undefined;
}
