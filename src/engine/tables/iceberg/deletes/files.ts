// Reads deletion vectors and position delete files, as positions in one data file.
import { compareSpans, fromUtf8 } from '../../../base/bytes';
import { obtain, sumOf } from '../../../base/collections';
import { corrupt, locate } from '../../../base/failure';
import { toDoubles } from '../../../data/doubles';
import { flatten } from '../../../data/gather';
import { rangesOfSorted, type RowRanges, union } from '../../../data/row-ranges';
import { type DataType, INT64, STRING } from '../../../data/types';
import { type Batch, type BytesVector, type FixedVector, isValid } from '../../../data/vector';
import type { IoContext } from '../../../io/object-reader';
import { cached } from '../../caches';
import { readVector, type StoredVector } from '../../decoding/deletion-vector';
import type { StitchHooks } from '../../lake';
import { openNamed } from '../../stitch/open-part';
import type { Part, PositionDeletes, StitchedColumn } from '../../stitch/plan';
import { readSideFile } from '../../stitch/side-file';
import { isTarget, nameOf, type Target } from '../metadata/paths';

export const FILE_PATH_ID = 2147483546;
const POSITION_ID = 2147483545;

export interface PositionFile extends PositionDeletes {
  kind: 'positions';
  part: Part;
  target: Target;
}

/** By a data file's name, each address with that name and its positions. */
type Positions = Map<string, [address: string, rows: RowRanges][]>;

function reserved(id: number, name: string, type: DataType): StitchedColumn {
  const field = { id, name, type, nullable: false, children: [], aliases: [name] };
  return { provider: { kind: 'by-id', part: 0, fields: [field] }, type, within: [] };
}

const COLUMNS = [reserved(FILE_PATH_ID, 'file_path', STRING), reserved(POSITION_ID, 'pos', INT64)];

function addRuns({ columns, length }: Batch, runs: Map<string, Float64Array[]>): void {
  const [{ bytes, offsets }, positions] = [
    flatten(columns[0]) as BytesVector,
    toDoubles(flatten(columns[1]) as FixedVector),
  ];
  for (let row = 0; row < length; row++) {
    if (!positions || positions[row] < 0 || !columns.every((column) => isValid(column, row))) {
      throw corrupt('it holds a delete with no file, or an impossible position');
    }
  }
  const isAsBefore = (row: number): boolean =>
    compareSpans(bytes, offsets[row - 1], offsets[row], bytes, offsets[row], offsets[row + 1]) === 0;
  for (let start = 0, end = 1; positions && start < length; start = end++) {
    while (end < length && isAsBefore(end)) end++;
    obtain(runs, fromUtf8(bytes.subarray(offsets[start], offsets[start + 1])), () => []).push(
      positions.slice(start, end),
    );
  }
}

/** Writers must sort the rows, but nothing here relies on it. */
async function readPositions(part: Part, hooks: StitchHooks, context: IoContext): Promise<Positions> {
  const runs = new Map<string, Float64Array[]>();
  for await (const batch of readSideFile(part, COLUMNS, hooks, context)) {
    context.counters.time('DeleteTime', () => addRuns(batch, runs));
  }
  const positions: Positions = new Map();
  for (const [address, own] of runs) {
    const all = new Float64Array(sumOf(own, ({ length }) => length));
    own.reduce((at, run) => (all.set(run, at), at + run.length), 0);
    obtain(positions, nameOf(address), () => []).push([address, rangesOfSorted(all.sort())]);
  }
  return positions;
}

const weigh = (positions: Positions): number =>
  sumOf([...positions.values()].flat(), ([address, rows]) => address.length + 8 * rows.length);

export async function readDeletes(
  deletes: PositionDeletes,
  hooks: StitchHooks,
  context: IoContext,
): Promise<RowRanges> {
  if (deletes.kind === 'vector') return readVector(deletes as StoredVector, context);
  const { part, target } = deletes as PositionFile;
  const object = await openNamed(part.file, context);
  const load = (): Promise<Positions> =>
    readPositions(part, hooks, context).catch((error: unknown) =>
      Promise.reject(locate(error, { object: object.name })),
    );
  const positions = await cached({ kind: 'deletes', object, detail: 'positions', load, bytesOf: weigh }, context);
  const own = positions.get(nameOf(target.recorded))?.filter(([address]) => isTarget(address, target)) ?? [];
  return own.map(([, rows]) => rows).reduce(union, []);
}
