// Paimon's indexes and row sidecars, damaged behind their checksums and their compression.
import { concatBytes, viewOf } from '../../src/engine/base/bytes';
import { unpack } from '../../src/engine/base/codecs/unsized';
import { crc32 } from '../../src/engine/base/hashes/crc32';
import { readDeltas } from '../../src/engine/base/cursor';
import { JavaCursor } from '../../src/engine/base/java-cursor';
import { varint } from '../../src/testing/writers/thrift';
import type { AvroFile } from './mutate-avro';
import { mutateBytes, mutateInPlace, replaced, zigzag } from './mutate-bytes';
import type { Random } from './random';

const FILE_INDEX_MAGIC = Buffer.from('00054e4ed01a35ae', 'hex');
const MAX_BLOCK_BYTES = 1200;
const MAX_BLOCKS_PASSED = 8;
const ROW_FOOTER_BYTES = 32;

const withDamage = (bytes: Uint8Array, start: number, end: number, random: Random): Uint8Array =>
  replaced(bytes, start, end, mutateInPlace(bytes.subarray(start, end), random));

/** An entry's index is all but the last few bytes of it. */
export function mutateEmbeddedIndex(file: AvroFile, random: Random): AvroFile {
  const start = Buffer.from(file.records).indexOf(FILE_INDEX_MAGIC);
  let { records } = file;
  for (let left = 8; left > 0; left--) {
    const at = start + random.below(records.length - start - 32);
    records = withDamage(records, at, at + 8, random);
  }
  return { ...file, records };
}

/** A block ends where a CRC of it follows. */
function endOfBlock(file: Uint8Array, start: number): number | undefined {
  const view = viewOf(file);
  for (let end = start + 2; end < Math.min(start + MAX_BLOCK_BYTES, file.length - 4); end++) {
    if (view.getInt32(end, true) === crc32(file.subarray(start, end))) return end;
  }
  return undefined;
}

/** A B-tree starts with its blocks. In either kind the footer leads to the index block. */
function pickBlock(file: Uint8Array, random: Random): [start: number, end: number] {
  const view = viewOf(file);
  const isBTree = view.getUint32(file.length - 4, true) === 0x50425449;
  const at = file.length - (isBTree ? 32 : 24);
  const index = Number(view.getBigInt64(at, isBTree));
  let block: [number, number] = [index, index + view.getInt32(at + 8, isBTree) + 1];
  for (let [start, left] = [0, isBTree ? random.below(MAX_BLOCKS_PASSED) : 0]; left > 0; left--) {
    const end = endOfBlock(file, start);
    if (end === undefined) break;
    [block, start] = [[start, end], end + 4];
  }
  return block;
}

export function mutateGlobalIndex(file: Uint8Array, random: Random): Uint8Array {
  if (random.oneIn(3)) return mutateBytes(file, random);
  const [start, end] = pickBlock(file, random);
  const mutated = withDamage(file, start, end, random);
  viewOf(mutated).setInt32(end, crc32(mutated.subarray(start, end)), true);
  return mutated;
}

/** A zstd frame with a window of 128 KiB, and one block that is not compressed. */
function rawFrame(bytes: Uint8Array): Uint8Array {
  const header = (bytes.length << 3) | 1;
  return concatBytes([Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, header, header >> 8, header >> 16), bytes]);
}

function deltas(values: readonly number[]): Uint8Array {
  const bytes = concatBytes(values.map((value, i) => zigzag(value - (i > 0 ? values[i - 1] : 0))));
  return concatBytes([varint(BigInt(bytes.length)), bytes]);
}

/** Every block is damaged, near its start, since a query reads few rows of few blocks. */
export async function mutateRowFile(file: Uint8Array, random: Random): Promise<Uint8Array> {
  const footer = file.slice(-ROW_FOOTER_BYTES);
  const indexStart = Number(viewOf(footer).getBigInt64(12, true));
  if (random.oneIn(3)) return replaced(file, indexStart, file.length, mutateBytes(file.subarray(indexStart), random));
  const index = new JavaCursor(file.subarray(indexStart), 'a fixture');
  const [sizes, ...others] = index.repeat(3, () => readDeltas(index.counted(), 'a fixture'));
  const [stored, frames] = [new JavaCursor(file, 'a fixture'), new Array<Uint8Array>()];
  for (const size of sizes) {
    const block = await unpack('zstd', stored.take(size));
    frames.push(rawFrame(withDamage(block, 0, Math.min(block.length, random.pick([256, 4096, Infinity])), random)));
  }
  const [body, listed] = [
    concatBytes(frames),
    concatBytes([frames.map(({ length }) => length), ...others].map(deltas)),
  ];
  viewOf(footer).setBigInt64(12, BigInt(body.length), true);
  viewOf(footer).setUint32(20, listed.length, true);
  return concatBytes([body, listed, footer]);
}
