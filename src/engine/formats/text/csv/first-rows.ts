// The first records of a file under a dialect that may be wrong, for judging it.
import { fail } from '../../../base/failure';
import type { Dialect } from '../../../base/text-options';
import { capacityFor, countLineEnds } from '../cutter';
import { Kind, textAt } from '../values/spans';
import { Tally } from '../values/tally';
import { CsvCutter } from './cutter';

const MAX_COLUMNS = 20_000;
const MAX_ROWS = 999;
/** Enough for a title, a header, and some rows to compare it with. */
const [LEAST_READ_ROWS, MAX_READ_ROWS] = [25, 101];

export interface Row {
  /** Trimmed. A malformed row has none. */
  cells: string[];
  kinds: number[];
  line: number;
  lastLine: number;
  start: number;
  end: number;
}

export interface Head {
  bytes: Uint8Array;
  /** It is all of the file. */
  isLast: boolean;
}

/** How many cells each has; 0 if it is malformed. */
export function cellCounts({ bytes, isLast }: Head, dialect: Dialect): number[] {
  const cutter = new CsvCutter(dialect, 1, 'any', MAX_ROWS);
  cutter.cut(bytes, 0, isLast);
  return Array.from(cutter.cellCounts.subarray(0, cutter.count));
}

/** Whether all of the head is free of misplaced quotes. */
export function isWellQuoted({ bytes, isLast }: Head, dialect: Dialect): boolean {
  const cutter = new CsvCutter(dialect, 1, 'any');
  let at = 0;
  do at = cutter.cut(bytes, at, isLast);
  while (cutter.count > 0 && cutter.faults.size === 0);
  return cutter.faults.size === 0;
}

export function firstRows(head: Head, dialect: Dialect): Row[] {
  const width = Math.max(1, ...cellCounts(head, dialect).slice(0, MAX_READ_ROWS));
  if (width > MAX_COLUMNS) {
    throw fail('limit', `it has ${width} columns, over the limit of ${MAX_COLUMNS}`, {
      advice: 'Check its delimiter.',
    });
  }
  const capacity = Math.max(LEAST_READ_ROWS, Math.min(MAX_READ_ROWS, capacityFor(width) >>> 3));
  const cutter = new CsvCutter({ ...dialect, nulls: [] }, width, 'any', capacity);
  cutter.cut(head.bytes, 0, head.isLast);
  const columns = Array.from({ length: width }, (_, index) => cutter.spans(index));
  return Array.from({ length: cutter.count }, (_, row) => {
    const own = columns.slice(0, cutter.cellCounts[row]);
    return {
      cells: own.map((spans) => (spans.kinds[row] === Kind.missing ? '' : textAt(spans, row).trim())),
      kinds: own.map(({ kinds }) => kinds[row]),
      line: cutter.lines[row],
      lastLine: cutter.lines[row] + countLineEnds(head.bytes, cutter.starts[row], cutter.ends[row]),
      start: cutter.starts[row],
      end: cutter.ends[row],
    };
  });
}

/** Whether it is a number, a date or the like. A column may well be named NaN or Inf. */
export function isTyped(cell: string): boolean {
  return /\d|^(true|false)$/i.test(cell) && new Tally({}).sortOfText(cell) !== 'words';
}

/** The commonest count of cells; of two as common, the greater. */
export function usualCount(counts: readonly number[]): number {
  const times = new Map<number, number>();
  for (const count of counts) if (count > 0) times.set(count, (times.get(count) ?? 0) + 1);
  return [...times].sort(([a, often], [b, oftener]) => oftener - often || b - a).at(0)?.[0] ?? 1;
}
