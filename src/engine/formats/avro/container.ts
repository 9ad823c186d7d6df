// The object container file: a header, then blocks that each give their count and size and end in the header's marker.
import { compareBytes, fromUtf8, viewOf } from '../../base/bytes';
import { loadUnpacker, type Unpack } from '../../base/codecs/unsized';
import { crc32 } from '../../base/hashes/crc32';
import type { Cursor } from '../../base/cursor';
import { corrupt, fail } from '../../base/failure';
import { readLength, readMap } from './decoder';

export const SYNC_BYTES = 16;
/** A block's count and size. */
export const MAX_FRAME_BYTES = 20;

export interface Header {
  entries: Map<string, Uint8Array>;
  schema: string;
  codec: string;
  sync: Uint8Array;
}

export const textIn = (entries: Header['entries'], key: string): string =>
  fromUtf8(entries.get(key) ?? new Uint8Array(0));

export function readHeader(file: Cursor): Header {
  if (fromUtf8(file.take(4)) !== 'Obj\u0001') throw corrupt('it is not an Avro file');
  const entries = readMap(file) as Header['entries'];
  const [schema, codec] = [textIn(entries, 'avro.schema'), textIn(entries, 'avro.codec') || 'null'];
  return { entries, schema, codec, sync: file.take(SYNC_BYTES).slice() };
}

/** What precedes a block's bytes. */
export function readFrame(file: Cursor): { count: number; size: number } {
  const [count, size] = [readLength(file), readLength(file)];
  if (count < 0 || count >= 2 ** 31 || size < 0) throw corrupt('an Avro block has an impossible count or size');
  return { count, size };
}

export function checkSync(found: Uint8Array, sync: Uint8Array): void {
  if (compareBytes(found, sync) !== 0) throw corrupt('an Avro block has no sync marker');
}

export function readBlock(file: Cursor, sync: Uint8Array): { count: number; size: number; packed: Uint8Array } {
  const { count, size } = readFrame(file);
  const packed = file.take(size);
  checkSync(file.take(SYNC_BYTES), sync);
  return { count, size, packed };
}

export function checkSpent(block: Cursor): void {
  if (block.remaining > 0) throw corrupt('an Avro block is longer than its records');
}

/** `count(*)` takes the blocks' word, so a count that is plainly false must not pass. For blocks that are not packed. */
export function checkCount(count: number, bytes: number, offset: number): void {
  if (count > bytes) throw corrupt('an Avro block is shorter than its records', { offset });
}

export async function loadBlockCodec(codec: string): Promise<Unpack> {
  if (codec === 'null') return (block) => block;
  if (codec === 'deflate') return loadUnpacker('deflate');
  if (codec === 'zstandard') return loadUnpacker('zstd');
  if (codec !== 'snappy') {
    throw fail('unsupported', `the Avro codec ${codec.slice(0, 40)} is not supported`, {
      advice: 'Write it with zstandard, snappy or deflate.',
    });
  }
  const unsnappy = await loadUnpacker('snappy');
  return (block) => {
    const bytes = unsnappy(block.subarray(0, -4));
    if (crc32(bytes) >>> 0 !== viewOf(block).getUint32(block.length - 4)) throw corrupt("a block's checksum is wrong");
    return bytes;
  };
}
