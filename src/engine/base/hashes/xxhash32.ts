import { viewOf } from '../bytes';

const [PRIME_1, PRIME_2, PRIME_3, PRIME_4, PRIME_5] = [0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f, 0x165667b1];
const STRIPE_BYTES = 16;

const rotate = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

/** With the seed 0, unsigned. */
export function xxhash32(bytes: Uint8Array): number {
  const [view, { length }] = [viewOf(bytes), bytes];
  let [at, hash] = [0, PRIME_5];
  if (length >= STRIPE_BYTES) {
    const lanes = Int32Array.of(PRIME_1 + PRIME_2, PRIME_2, 0, -PRIME_1);
    for (const end = length - (length % STRIPE_BYTES); at < end; at += 4) {
      const lane = (at >>> 2) & 3;
      lanes[lane] = Math.imul(rotate(lanes[lane] + Math.imul(view.getInt32(at, true), PRIME_2), 13), PRIME_1);
    }
    hash = rotate(lanes[0], 1) + rotate(lanes[1], 7) + rotate(lanes[2], 12) + rotate(lanes[3], 18);
  }
  hash += length;
  for (; at + 4 <= length; at += 4) {
    hash = Math.imul(rotate(hash + Math.imul(view.getInt32(at, true), PRIME_3), 17), PRIME_4);
  }
  for (; at < length; at++) hash = Math.imul(rotate(hash + Math.imul(bytes[at], PRIME_5), 11), PRIME_1);
  hash = Math.imul(hash ^ (hash >>> 15), PRIME_2);
  hash = Math.imul(hash ^ (hash >>> 13), PRIME_3);
  return (hash ^ (hash >>> 16)) >>> 0;
}
