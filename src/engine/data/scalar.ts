import { newBitmap, setBit } from '../base/bits';
import { compareBytes, concatBytes } from '../base/bytes';
import { floorDivide, NANOS_PER_DAY } from './calendar';
import { type DataType, isBytes, isNested } from './types';
import { packBoxed } from './variant/pack';
import {
  bytesVector,
  dictionaryVector,
  fixedVector,
  isValid,
  nullVector,
  type ScalarVector,
  type Vector,
} from './vector';

/**
 * One value, read with its type. A float is a number; a string, binary, UUID or interval is its bytes, and a
 * Variant its packed form. All else is a bigint that counts the type's own step: 0 or 1, an unscaled decimal, days, or the time unit.
 */
export type Scalar = bigint | number | Uint8Array;

/** SQL's order: NaN equals NaN and exceeds every number, and -0 equals 0. */
export function compareFloats(a: number, b: number): number {
  if (a < b) return -1;
  if (a > b) return 1;
  return Number(a !== a) - Number(b !== b);
}

/** Both must be of one type. */
export function compareScalars(a: Scalar, b: Scalar): number {
  if (typeof a === 'number') return compareFloats(a, b as number);
  if (typeof a === 'bigint') return Number(a > (b as bigint)) - Number(a < (b as bigint));
  return compareBytes(a, b as Uint8Array);
}

export function isUnsigned(type: DataType): boolean {
  return type.kind === 'int' && !type.signed;
}

function readWords(type: DataType, words: Int32Array, width: number, row: number): bigint {
  const base = row * width;
  const top = words[base + width - 1];
  if (type.kind === 'timestamp' && type.wide) {
    return BigInt(top) * NANOS_PER_DAY + BigInt(words[base + 1] * 2 ** 32 + (words[base] >>> 0));
  }
  let value = BigInt(isUnsigned(type) ? top >>> 0 : top);
  for (let word = width - 2; word >= 0; word--) value = (value << 32n) | BigInt(words[base + word] >>> 0);
  return value;
}

export function writeWords(type: DataType, words: Int32Array, width: number, row: number, value: bigint): void {
  let rest = value;
  if (type.kind === 'timestamp' && type.wide) {
    const days = floorDivide(value, NANOS_PER_DAY);
    rest = (days << 64n) | (value - days * NANOS_PER_DAY);
  }
  for (let word = 0; word < width; word++, rest >>= 32n) words[row * width + word] = Number(rest & 0xffffffffn);
}

/** The least and greatest value that a fixed-width exact type's storage can hold. */
export function storageRange(type: DataType, width: number): [bigint, bigint] {
  if (type.kind === 'timestamp' && type.wide) return [-(2n ** 31n) * NANOS_PER_DAY, 2n ** 31n * NANOS_PER_DAY - 1n];
  const span = 1n << BigInt(32 * Math.max(1, width));
  return isUnsigned(type) ? [0n, span - 1n] : [-span / 2n, span / 2n - 1n];
}

export function scalarAt(vector: Vector, row: number): Scalar | null {
  if (!isValid(vector, row)) return null;
  switch (vector.shape) {
    case 'number':
      return vector.type.kind === 'float' ? vector.values[row] : BigInt(vector.values[row]);
    case 'words':
      return readWords(vector.type, vector.words, vector.width, row);
    case 'bytes':
      return vector.bytes.subarray(vector.offsets[row], vector.offsets[row + 1]);
    case 'dictionary':
      return scalarAt(vector.dictionary, vector.ids[row]);
    case 'boxed':
      return packBoxed(vector, row, row + 1).bytes.slice();
    default:
      throw new Error(`a ${vector.type.kind} is not a scalar`);
  }
}

export function vectorOf(type: DataType, values: readonly (Scalar | null)[]): ScalarVector {
  let validity: Uint8Array | undefined;
  if (values.includes(null)) {
    const bitmap = (validity = newBitmap(values.length));
    values.forEach((value, row) => value !== null && setBit(bitmap, row));
  }
  if (isBytes(type)) {
    const offsets = new Int32Array(values.length + 1);
    values.forEach((value, row) => (offsets[row + 1] = offsets[row] + ((value as Uint8Array | null)?.length ?? 0)));
    return bytesVector(type, offsets, concatBytes(values.filter((value) => value instanceof Uint8Array)), validity);
  }
  const vector = fixedVector(type, values.length, validity);
  values.forEach((value, row) => {
    if (value === null) return;
    if (vector.shape === 'number') vector.values[row] = Number(value);
    else writeWords(type, vector.words, vector.width, row, value as bigint);
  });
  return vector;
}

export function constantVector(type: DataType, value: Scalar | null, length: number): Vector {
  if (value === null || isNested(type)) return nullVector(type, length);
  return dictionaryVector(new Int32Array(length), vectorOf(type, [value]));
}
