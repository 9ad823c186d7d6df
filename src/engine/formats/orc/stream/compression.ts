// Everything but the postscript is compressed in chunks, each after a header of three bytes.
import { concatBytes } from '../../../base/bytes';
import { type BoundedCodec, loadBoundedCodec } from '../../../base/codecs/bounded';
import { corrupt, fail } from '../../../base/failure';
import type { ObjectReader } from '../../../io/object-reader';
import type { ByteRange } from '../../../io/store';
import type { Counters } from '../../../profile/counters';
import type { Purpose } from '../../../profile/requests';

export const HEADER_BYTES = 3;
const MAX_SECTION_BYTES = 512 * 1024 * 1024;

export interface Compression {
  /** Absent where there are no chunks. */
  codec: BoundedCodec | undefined;
  /** The most that a chunk holds. */
  blockBytes: number;
}

export function readChunkHeader(bytes: Uint8Array): { length: number; isPlain: boolean } {
  const header = bytes[0] | (bytes[1] << 8) | (bytes[2] << 16);
  return { length: header >>> 1, isPlain: (header & 1) === 1 };
}

export const chunkOverrun = (offset: number): Error => corrupt('a compressed chunk runs past its stream', { offset });

function checkSectionSize(bytes: number): void {
  if (bytes <= MAX_SECTION_BYTES) return;
  throw fail('limit', 'a footer or index is over the limit of 512 MiB', { advice: 'Write smaller files.' });
}

/** A footer or an index, which starts at `offset` in the file, whole and in a buffer of its own. */
export async function unpackSection(
  bytes: Uint8Array,
  offset: number,
  { codec, blockBytes }: Compression,
  counters: Counters,
): Promise<Uint8Array> {
  if (!codec) return bytes.slice();
  const unpack = await loadBoundedCodec(codec);
  return counters.time('DecompressTime', () => {
    const parts: Uint8Array[] = [];
    for (let at = 0, total = 0; at < bytes.length;) {
      const { length, isPlain } = readChunkHeader(bytes.subarray(at));
      if (at + HEADER_BYTES + length > bytes.length) throw chunkOverrun(offset + at);
      const body = bytes.subarray(at + HEADER_BYTES, (at += HEADER_BYTES + length));
      const part = isPlain ? body : unpack(body, blockBytes).slice();
      checkSectionSize((total += part.length));
      parts.push(part);
    }
    return concatBytes(parts);
  });
}

export async function readSection(
  { start, end }: ByteRange,
  purpose: Purpose,
  compression: Compression,
  { object, counters }: { object: ObjectReader; counters: Counters },
): Promise<Uint8Array> {
  checkSectionSize(end - start);
  return unpackSection(await object.read(start, end, purpose), start, compression, counters);
}
