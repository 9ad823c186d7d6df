import { concatBytes, toUtf8 } from '../../engine/base/bytes';

/** A number is written as i32, a bigint as i64, and an object as a struct keyed by field id. */
export type ThriftValue = boolean | number | bigint | string | Uint8Array | ThriftValue[] | ThriftStruct;
export interface ThriftStruct {
  [id: number]: ThriftValue | undefined;
}

export function varint(value: number | bigint): Uint8Array {
  const bytes = [];
  let rest = BigInt(value);
  for (; rest >= 128n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Uint8Array.of(...bytes, Number(rest));
}

const zigzag = (value: bigint): Uint8Array => varint(value < 0n ? -2n * value - 1n : 2n * value);

function wireType(value: ThriftValue): number {
  if (typeof value === 'boolean') return value ? 1 : 2;
  if (typeof value === 'number') return 5;
  if (typeof value === 'bigint') return 6;
  if (typeof value === 'string' || value instanceof Uint8Array) return 8;
  return Array.isArray(value) ? 9 : 12;
}

/** Thrift's compact protocol. */
export function thrift(value: ThriftValue): Uint8Array {
  if (typeof value === 'boolean') return Uint8Array.of(wireType(value));
  if (typeof value === 'number' || typeof value === 'bigint') return zigzag(BigInt(value));
  if (typeof value === 'string') return thrift(toUtf8(value));
  if (value instanceof Uint8Array) return concatBytes([varint(value.length), value]);
  if (Array.isArray(value)) {
    return concatBytes([Uint8Array.of(0xf0 | wireType(value[0] ?? {})), varint(value.length), ...value.map(thrift)]);
  }
  const fields = Object.entries(value).flatMap(([id, field]) => {
    if (field === undefined) return [];
    return [Uint8Array.of(wireType(field)), zigzag(BigInt(id)), ...(typeof field === 'boolean' ? [] : [thrift(field)])];
  });
  return concatBytes([...fields, Uint8Array.of(0)]);
}
