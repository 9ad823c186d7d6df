// Checksummed frames. The checksum is made right again, so that the damage is believed.
import { viewOf } from '../../src/engine/base/bytes';
import { crc32 } from '../../src/engine/base/hashes/crc32';
import { readDeltas } from '../../src/engine/base/cursor';
import { mutateBytes, mutateInPlace, replaced } from './mutate-bytes';
import type { Random } from './random';

/** From `first` to `last`, each vector lies between its size and its CRC. */
function mutateVectors(file: Uint8Array, first: number, last: number, random: Random): Uint8Array {
  if (random.oneIn(6)) return mutateBytes(file, random);
  const frames: [number, number][] = [];
  for (let at = first; at < last; at = frames[frames.length - 1][1] + 4) {
    frames.push([at + 4, at + 4 + viewOf(file).getUint32(at)]);
  }
  const [start, end] = random.pick(frames);
  const mutated = replaced(file, start, end, mutateInPlace(file.subarray(start, end), random));
  viewOf(mutated).setInt32(end, crc32(mutated.subarray(start, end)));
  return mutated;
}

/** Paimon's vectors follow a version. */
export const mutateDeletionVectors = (file: Uint8Array, random: Random): Uint8Array =>
  mutateVectors(file, 1, file.length, random);

/** A signature, the vectors, and a footer: a signature, JSON, its length, flags and a signature. */
export const mutatePuffin = (file: Uint8Array, random: Random): Uint8Array =>
  mutateVectors(file, 4, file.length - 16 - viewOf(file).getUint32(file.length - 12, true), random);

/** Records that each end in a CRC, an index of their lengths, the index's length and a version. */
export function mutateBlobFile(file: Uint8Array, random: Random): Uint8Array {
  const indexStart = file.length - 5 - viewOf(file).getUint32(file.length - 5, true);
  const lengths = readDeltas(file.subarray(indexStart, -5), 'a fixture').filter((length) => length > 0);
  if (lengths.length === 0 || random.oneIn(3)) {
    return replaced(file, indexStart, file.length, mutateBytes(file.subarray(indexStart), random));
  }
  const record = random.below(lengths.length);
  const start = lengths.slice(0, record).reduce((sum, length) => sum + length, 0);
  const end = start + lengths[record];
  const mutated = replaced(file, start + 4, end - 12, mutateInPlace(file.subarray(start + 4, end - 12), random));
  viewOf(mutated).setInt32(end - 4, crc32(mutated.subarray(start, end - 4)), true);
  return mutated;
}
