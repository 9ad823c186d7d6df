// Unpacks a whole file as it arrives, in bounded memory.
import { Gunzip } from 'fflate/browser';
import { Decompress } from 'fzstd';
import { concatBytes, viewOf } from '../bytes';
import { crc32 } from '../hashes/crc32';
import { corrupt, fail, LakeError, messageOf } from '../failure';

/** Takes the next packed bytes, and returns what they complete. */
export type Unpacker = (packed: Uint8Array, isLast: boolean) => Uint8Array[];

/** A member's header may hold this much, so its predecessor's trailer may lie that far back. */
const KEPT_BYTES = 128 * 1024;
const TRAILER_BYTES = 8;
/** The farthest that fzstd looks back. */
const MAX_WINDOW_LOG = 25;

/** The platform refuses a second member, and fflate checks no CRC. */
function gunzipper(): Unpacker {
  let [pieces, recent]: [Uint8Array[], Uint8Array] = [[], new Uint8Array(0)];
  let [pushed, crc] = [0, 0];
  const checkMember = (end: number): void => {
    const trailer = recent.length - (pushed - end) - TRAILER_BYTES;
    if (trailer < 0 || viewOf(recent).getInt32(trailer, true) !== crc) throw new Error('it fails its checksum');
    crc = 0;
  };
  const stream = new Gunzip((piece) => {
    crc = crc32(piece, crc);
    pieces.push(piece);
  });
  stream.onmember = checkMember;
  return (packed, isLast) => {
    [pieces, recent] = [[], concatBytes([recent.subarray(-KEPT_BYTES), packed])];
    pushed += packed.length;
    stream.push(packed, isLast);
    if (isLast) checkMember(pushed);
    return pieces;
  };
}

function checkWindow(frame: Uint8Array): void {
  const isOneSegment = frame[4] & 32;
  const sizeAt = 5 + [0, 1, 2, 4][frame[4] & 3];
  const isWide = isOneSegment
    ? frame[4] >>> 6 >= 2 && viewOf(frame).getUint32(sizeAt, true) > 2 ** MAX_WINDOW_LOG
    : frame[5] > (MAX_WINDOW_LOG - 10) << 3;
  if (frame[0] !== 0x28 || !isWide) return;
  throw fail('unsupported', 'a large zstd file with a window over 32 MiB is not supported', {
    advice: 'Unpack it, or pack it again without --long or --ultra.',
  });
}

function unzstder(): Unpacker {
  let [pieces, isFirst] = [new Array<Uint8Array>(), true];
  const stream = new Decompress((piece) => pieces.push(piece));
  return (packed, isLast) => {
    if (isFirst) checkWindow(packed);
    [pieces, isFirst] = [[], false];
    stream.push(packed, isLast);
    return pieces;
  };
}

export function streamUnpacker(codec: 'gzip' | 'zstd'): Unpacker {
  const unchecked = codec === 'gzip' ? gunzipper() : unzstder();
  return (packed, isLast) => {
    try {
      return unchecked(packed, isLast);
    } catch (error) {
      throw error instanceof LakeError ? error : corrupt(`the ${codec} data is corrupt (${messageOf(error)})`);
    }
  };
}
