// LZ4's frame format. Every checksum that a frame has is checked.
import { Cursor } from '../cursor';
import { xxhash32 } from '../hashes/xxhash32';
import { decodeBlock } from './lz4';

const FRAME_MAGIC = 0x184d2204;
const SKIPPABLE_MAGIC = 0x184d2a5;
const IS_STORED = 2 ** 31;
const Flag = { dictionary: 1, contentChecksum: 4, contentSize: 8, blockChecksums: 16, independentBlocks: 32 };

function check(stored: number, computed: number): void {
  if (stored !== computed) throw new Error('a checksum is wrong');
}

/** Decodes the frame after its magic into output[start, …), and returns where it ended. */
function decodeFrame(input: Cursor, output: Uint8Array, start: number): number {
  const descriptorAt = input.position;
  const [flags] = input.take(2);
  if (flags >>> 6 !== 1 || flags & Flag.dictionary) throw new Error('a frame has an unknown version, or a dictionary');
  if (flags & Flag.contentSize) input.skip(8);
  const descriptor = input.bytes.subarray(descriptorAt, input.position);
  check(input.uint8(), (xxhash32(descriptor) >>> 8) & 255);
  let written = start;
  for (let size = input.uint32(); size !== 0; size = input.uint32()) {
    const block = input.take(size % IS_STORED);
    if (flags & Flag.blockChecksums) check(input.uint32(), xxhash32(block));
    if (size < IS_STORED) {
      written = decodeBlock(block, output, written, flags & Flag.independentBlocks ? written : start);
      if (written < 0) throw new Error('a sequence points outside its block');
    } else {
      if (written + block.length > output.length) throw new Error('it is longer than declared');
      output.set(block, written);
      written += block.length;
    }
  }
  if (flags & Flag.contentChecksum) check(input.uint32(), xxhash32(output.subarray(start, written)));
  return written;
}

export function unpackLz4Frames(bytes: Uint8Array, size: number): Uint8Array {
  const [input, output] = [new Cursor(bytes, 'the LZ4 data'), new Uint8Array(size)];
  let written = 0;
  while (input.remaining > 0) {
    const magic = input.uint32();
    if (magic >>> 4 === SKIPPABLE_MAGIC) input.skip(input.uint32());
    else if (magic === FRAME_MAGIC) written = decodeFrame(input, output, written);
    else throw new Error('a frame has no signature');
  }
  return output.subarray(0, written);
}
