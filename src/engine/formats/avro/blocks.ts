// Finds and fetches a file's blocks. Nothing lists them: each says only where the next one starts.
import { speculative } from '../../base/async';
import { Cursor } from '../../base/cursor';
import { corrupt, locate } from '../../base/failure';
import { partitionPoint } from '../../base/search';
import { endOf, type RowRanges, touches } from '../../data/row-ranges';
import type { ObjectInfo } from '../../io/service';
import { checkSync, MAX_FRAME_BYTES, readBlock, readFrame, SYNC_BYTES } from './container';
import { type Fetch, Windows } from '../reading/windows';

/** Stepping over a block costs a request, which only pays for a large one. */
const JUMP_BYTES = { remote: 1024 * 1024, local: 256 * 1024 };
const FIRST_LIMITED_BYTES = 64 * 1024;
const RUN_BYTES = 1024 * 1024;
const READ_AHEAD_BYTES = 8 * 1024 * 1024;

/** The blocks found so far. Each array has a last entry for where they end. */
export interface BlockList {
  sync: Uint8Array;
  starts: number[];
  firstRows: number[];
  /** The rows that a table records for the file. With it, the blocks are listed as reads come to them. */
  recordedRows?: number;
}

export interface Block {
  start: number;
  firstRow: number;
  count: number;
  size: number;
  packed: Uint8Array;
}

interface Walk {
  rows: RowRanges;
  until: number;
  from: number;
  before?: number;
  /** Only the blocks' counts are wanted, and they come with no bytes. */
  skipsBodies?: boolean;
}

const miscounted = (found: string | number, recorded: number): Error =>
  corrupt(`it holds ${found} rows, where the table records ${recorded}`);

/** Lists blocks until `until` rows or the offset `before`, and gives those that hold any of `rows`. */
export async function* walkBlocks(
  list: BlockList,
  { name: object, size: fileSize, isRemote }: ObjectInfo,
  windows: Windows,
  { rows, until, from, before = fileSize, skipsBodies = false }: Walk,
): AsyncGenerator<Block, void> {
  const { sync, starts, firstRows, recordedRows = Infinity } = list;
  let [start, firstRow] = [starts[from], firstRows[from]];
  try {
    // A read that reaches the recorded end goes on, to see that the file ends there too.
    for (let index = from; start < before && (firstRow < until || firstRow === recordedRows); index++) {
      const head = new Cursor(await windows.read(start, Math.min(fileSize, start + MAX_FRAME_BYTES)), 'the Avro file');
      const { count, size } = readFrame(head);
      const [bodyAt, endRow] = [start + head.position, firstRow + count];
      const end = bodyAt + size + SYNC_BYTES;
      if (end > fileSize) throw corrupt('the Avro file is cut short');
      if (endRow > recordedRows) throw miscounted(`at least ${endRow}`, recordedRows);
      const isWanted = count > 0 && touches(rows, firstRow, endRow);
      const isRead = isWanted && !skipsBodies;
      if (!isRead && size > JUMP_BYTES[isRemote ? 'remote' : 'local']) windows.expectJump();
      const bytes = await windows.read(isRead ? bodyAt : end - SYNC_BYTES, end);
      checkSync(bytes.subarray(-SYNC_BYTES), sync);
      // Another read of the file may have listed it meanwhile.
      if (index === starts.length - 1) [starts[index + 1], firstRows[index + 1]] = [end, endRow];
      if (isWanted) yield { start, firstRow, count, size, packed: bytes.subarray(0, -SYNC_BYTES) };
      [start, firstRow] = [end, endRow];
    }
  } catch (error) {
    throw locate(error, { object, offset: start });
  }
  if (start === fileSize && firstRow < (list.recordedRows ?? 0)) throw miscounted(firstRow, recordedRows);
}

/** The listed blocks that hold any of the rows, in runs of neighbours: [first, end) pairs of their indexes. */
function runsHolding({ starts, firstRows }: BlockList, rows: RowRanges, firstBytes: number): [number, number][] {
  const [runs, count, endRow] = [new Array<[number, number]>(), starts.length - 1, endOf(rows)];
  let most = firstBytes / 2;
  for (let i = partitionPoint(count, (at) => firstRows[at + 1] > rows[0]); i < count && firstRows[i] < endRow; i++) {
    if (firstRows[i] === firstRows[i + 1] || !touches(rows, firstRows[i], firstRows[i + 1])) continue;
    const last = runs.at(-1);
    if (last?.[1] === i && starts[i] - starts[last[0]] < most) last[1]++;
    else [most, runs[runs.length]] = [Math.min(2 * most, RUN_BYTES), [i, i + 1]];
  }
  return runs;
}

/** The blocks that hold any of `rows`, in order. A reader that may stop early fetches little ahead. */
export async function* blocksHolding(
  list: BlockList,
  object: ObjectInfo,
  fetch: Fetch,
  rows: RowRanges,
  mayStopEarly: boolean,
): AsyncGenerator<Block, void> {
  const { sync, starts, firstRows } = list;
  const [listed, runs] = [starts.length - 1, runsHolding(list, rows, mayStopEarly ? FIRST_LIMITED_BYTES : RUN_BYTES)];
  const sizeOf = ([first, end]: [number, number]): number => starts[end] - starts[first];
  const fetches: Promise<Uint8Array>[] = [];
  let [asked, ahead, passed] = [0, 0, 0];
  for (const run of runs) {
    const allowance = mayStopEarly ? Math.min(passed, READ_AHEAD_BYTES) : READ_AHEAD_BYTES;
    for (; asked < runs.length && ahead <= allowance; ahead += sizeOf(runs[asked++])) {
      fetches.push(speculative(fetch(starts[runs[asked][0]], starts[runs[asked][1]])));
    }
    const file = new Cursor(await (fetches.shift() as Promise<Uint8Array>), 'the Avro file');
    for (let i = run[0]; i < run[1]; i++) yield { ...readBlock(file, sync), start: starts[i], firstRow: firstRows[i] };
    [ahead, passed] = [ahead - sizeOf(run), passed + sizeOf(run)];
  }
  if (list.recordedRows === undefined) return;
  yield* walkBlocks(list, object, new Windows(fetch, object.size), { rows, until: endOf(rows), from: listed });
}
