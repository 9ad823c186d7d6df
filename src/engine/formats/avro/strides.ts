// Shares out a large file without walking it first. A stride owns the blocks that start in it, and finds them by their marker.
import { fail } from '../../base/failure';
import { searchOf } from '../../base/find-bytes';
import { endOf, type RowRanges } from '../../data/row-ranges';
import type { ObjectInfo } from '../../io/service';
import type { ByteRange } from '../../io/store';
import { type Fetch, Windows } from '../reading/windows';
import { type Block, type BlockList, walkBlocks } from './blocks';
import { SYNC_BYTES } from './container';

const STRIDE_BYTES = 16 * 1024 * 1024;
const MAX_STRIDES = 4096;
const SEARCH_BYTES = 32 * 1024;
/** The ids that a stride is given. All the strides' together stay exact in a double. */
export const STRIDE_ROWS = 2 ** 40;

/** None for a file that is small enough to walk on opening. */
export function stridesOf(firstBlock: number, size: number): ByteRange[] | undefined {
  const count = Math.min(MAX_STRIDES, Math.round((size - firstBlock) / STRIDE_BYTES));
  const edge = (index: number): number => firstBlock + Math.round((index / count) * (size - firstBlock));
  return count === 0 ? undefined : Array.from({ length: count }, (_, i) => ({ start: edge(i), end: edge(i + 1) }));
}

/** The first place within the range that follows a marker. */
async function firstAfterMarker(windows: Windows, sync: Uint8Array, range: ByteRange): Promise<number | undefined> {
  for (let from = range.start; from < range.end; from += SEARCH_BYTES) {
    const bytes = await windows.read(from - SYNC_BYTES, Math.min(range.end, from + SEARCH_BYTES) - 1);
    const found = searchOf(bytes, sync)(0);
    if (found < bytes.length) return from + found;
  }
  return undefined;
}

/** A value may hold the marker's bytes. So each stride checks that the next one starts where its own blocks end. */
export async function* blocksInStride(
  { sync }: BlockList,
  stride: ByteRange,
  object: ObjectInfo,
  fetch: Fetch,
  { rows, wantsAll, skipsBodies }: { rows: RowRanges; wantsAll: boolean; skipsBodies: boolean },
): AsyncGenerator<Block, void> {
  const windows = new Windows(fetch, object.size, { aheadEnd: stride.end, wantsAll });
  // The header ends in the marker too.
  const first = await firstAfterMarker(windows, sync, stride);
  if (first === undefined) return;
  const list = { sync, starts: [first], firstRows: [0] };
  yield* walkBlocks(list, object, windows, { rows, until: endOf(rows), from: 0, before: stride.end, skipsBodies });
  const [end, rowCount] = [list.starts[list.starts.length - 1], list.firstRows[list.firstRows.length - 1]];
  if (rowCount >= STRIDE_ROWS) throw fail('limit', 'its blocks claim too many rows', { offset: first });
  if (end <= stride.end) return;
  const rest = { start: stride.end, end };
  const early = await firstAfterMarker(new Windows(fetch, end, { aheadEnd: 0 }), sync, rest);
  if (early === undefined) return;
  throw fail('unsupported', 'an Avro block holds the file’s sync marker where the file was split', {
    offset: early - SYNC_BYTES,
    advice: 'Have it read in one piece.',
    text: { isUnsplit: true },
  });
}
