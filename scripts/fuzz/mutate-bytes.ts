// Mutations that know no format.
import { bytesOf, concatBytes } from '../../src/engine/base/bytes';
import { thrift, varint } from '../../src/testing/writers/thrift';
import type { Random } from './random';

const EDGES = [0, 1, 3, 5, 7, 8, 15, 16, 24, 27, 28, 30, 31, 32, 40, 52, 53, 63].map((bits) => 1n << BigInt(bits));

/** A number near the one given, or at the edge of a width. It fits 64 bits. */
export function mutateInteger(value: bigint, random: Random): bigint {
  const edge = random.pick(EDGES) - BigInt(random.below(2));
  const small = BigInt(random.below(12));
  return BigInt.asIntN(64, random.pick([edge, edge, -edge, value + 1n, value - 1n, value * 2n, value / 2n, small]));
}

export const zigzag = (value: number | bigint): Uint8Array => thrift(BigInt(value));

export function replaced(bytes: Uint8Array, start: number, end: number, ...parts: Uint8Array[]): Uint8Array {
  return concatBytes([bytes.subarray(0, start), ...parts, bytes.subarray(end)]);
}

function mutateOnce(bytes: Uint8Array, random: Random): Uint8Array {
  // Lengths, widths and counts gather at the two ends.
  const nearEnd = random.below(Math.min(bytes.length, 16));
  const anywhere = random.below(bytes.length);
  const at = random.pick([anywhere, anywhere, anywhere, nearEnd, Math.max(0, bytes.length - 1 - nearEnd)]);
  const span = 1 + random.below(random.pick([4, 16, 256]));
  const from = random.below(bytes.length);
  const integer = mutateInteger(BigInt(bytes.at(at) ?? 0), random);
  const overwrite = (part: Uint8Array): Uint8Array => replaced(bytes, at, at + part.length, part);
  return random.pick([
    () => overwrite(Uint8Array.of(bytes[at] ^ (1 << random.below(8)))),
    () => overwrite(Uint8Array.of(random.below(256))),
    () => overwrite(Uint8Array.of(random.pick([0, 1, 0x7f, 0x80, 0xff]))),
    () => overwrite(bytesOf(BigInt64Array.of(integer)).subarray(0, random.pick([2, 4, 4, 8]))),
    () => overwrite(bytesOf(BigInt64Array.of(integer)).subarray(0, 4).reverse()),
    () => overwrite(new Uint8Array(span).fill(random.pick([0, 0xff]))),
    () => overwrite(bytes.subarray(from, from + span)),
    () => replaced(bytes, at, at + 1, varint(BigInt.asUintN(64, integer))),
    () => replaced(bytes, at, at, bytes.subarray(from, from + span)),
    () => replaced(bytes, at, at, ...Array<Uint8Array>(random.pick([1, 8, 300])).fill(bytes.subarray(at, at + span))),
    () => replaced(bytes, at, at + span),
    () => bytes.slice(0, at),
  ])();
}

export function mutateBytes(bytes: Uint8Array, random: Random): Uint8Array {
  let mutated = bytes;
  for (let left = random.edits(); left > 0; left--) mutated = mutateOnce(mutated, random);
  return mutated;
}

/** Keeps the length, for bytes that other offsets point past. */
export function mutateInPlace(bytes: Uint8Array, random: Random): Uint8Array {
  const mutated = new Uint8Array(bytes.length);
  mutated.set(mutateBytes(bytes, random).subarray(0, bytes.length));
  return mutated;
}
