// The blocks of a global index. Each is followed by a byte for its compression, and a CRC-32 of both.
import { loadCodec } from '../../../../base/codecs';
import { crc32 } from '../../../../base/hashes/crc32';
import { corrupt, fail } from '../../../../base/failure';
import { JavaCursor } from '../../../../base/java-cursor';
import type { IndexBytes, Span } from '../index-bytes';

const TRAILER_BYTES = 5;
const [NONE, ZSTD, LZ4] = [0, 1, 2];
/** The two lengths before an LZ4 block. */
const LZ4_HEADER_BYTES = 8;
const MAX_BLOCK_BYTES = 64 * 1024 * 1024;

/** Takes what precedes a little-endian CRC-32 at the cursor's end. */
export function checked(cursor: JavaCursor): Uint8Array {
  const bytes = cursor.take(cursor.remaining - 4);
  if ((cursor.uint32() | 0) === crc32(bytes)) return bytes;
  throw corrupt("a block's CRC checksum does not match its bytes");
}

async function unpack(framed: Uint8Array): Promise<Uint8Array> {
  const [compression, cursor] = [framed[framed.length - 1], new JavaCursor(framed.subarray(0, -1), 'a block')];
  if (compression === NONE) return cursor.bytes;
  if (compression !== ZSTD && compression !== LZ4)
    throw fail('unsupported', `its compression ${compression} is not supported`);
  const size = cursor.varint();
  if (size > MAX_BLOCK_BYTES) throw fail('limit', `a block of ${size} bytes is over the limit of 64 MiB`);
  if (compression === LZ4) cursor.skip(LZ4_HEADER_BYTES);
  return (await loadCodec(compression === LZ4 ? 'lz4-raw' : 'zstd'))(cursor.take(cursor.remaining), size);
}

/** The spans leave out the trailers. */
export async function parseBlocks<T>(
  bytes: IndexBytes,
  spans: readonly Span[],
  parse: (cursor: JavaCursor) => T,
): Promise<T[]> {
  const whole = spans.map(({ offset, length }) => ({ offset, length: length + TRAILER_BYTES }));
  const parsed: T[] = [];
  for (const framed of await bytes.parseEach(whole, checked)) {
    const block = await unpack(framed);
    parsed.push(bytes.timed(() => parse(new JavaCursor(block, 'a block'))));
  }
  return parsed;
}
