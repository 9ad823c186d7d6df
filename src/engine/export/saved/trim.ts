// Keeps a huge scan's file small enough to send. Whatever is cut is counted, so that the funnel still adds up.
import { sumOf } from '../../base/collections';
import type { GroupReport, Judged, PruningReport } from '../../scan/reports/report';
import { unitShape } from './evidence';
import type { Shape } from './shape';

/** What a unit's sizes and names take, beside its evidence. */
const BYTES_FOR_EACH_SIZE = 8;
const BYTES_FOR_EACH_GROUP = 80;

/** Room in the file, which is spent in order. */
export class Room {
  constructor(private bytes: number) {}

  get isFull(): boolean {
    return this.bytes < 0;
  }

  /** False once it is full, even for a value that is smaller than the one refused. */
  takes<T>(shape: Shape<T>, value: T, extraBytes = 0): boolean {
    if (!this.isFull) this.bytes -= JSON.stringify(shape.write(value)).length + extraBytes;
    return !this.isFull;
  }
}

function firstUnits(
  { units }: Judged,
  room: Room,
  extraBytes: number,
  bytesFrom: (unit: number) => Float64Array,
): Pick<Judged, 'units' | 'unlisted'> {
  const cut = units.findIndex((unit) => !room.takes(unitShape, unit, extraBytes));
  if (cut < 0) return { units };
  const rows = sumOf(units.slice(cut), ({ rowCount }) => rowCount);
  const unlisted = { units: units.length - cut, rows, bytes: sumOf(bytesFrom(cut), (bytes) => bytes) };
  return { units: units.slice(0, cut), unlisted };
}

export function trimFileReport(report: PruningReport, room: Room): PruningReport {
  const { chunkBytes, leaves } = report;
  const kept = firstUnits(report, room, BYTES_FOR_EACH_SIZE * leaves.length, (unit) =>
    chunkBytes.subarray(unit * leaves.length),
  );
  return { ...report, ...kept, chunkBytes: chunkBytes.subarray(0, kept.units.length * leaves.length) };
}

export function trimGroupReport(report: GroupReport, room: Room): GroupReport {
  const kept = firstUnits(report, room, BYTES_FOR_EACH_GROUP, (unit) => report.unitBytes.subarray(unit));
  const { length } = kept.units;
  return {
    ...report,
    ...kept,
    names: report.names.slice(0, length),
    fileCounts: report.fileCounts.subarray(0, length),
    unitBytes: report.unitBytes.subarray(0, length),
    opened: report.opened.slice(0, length),
  };
}
