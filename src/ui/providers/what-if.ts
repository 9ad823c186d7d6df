// What an UPDATE would write, and what would conflict with it. Nothing is written.
import { sumOf } from '../../engine/base/collections';
import type { MappedRange, RangeMap } from '../../engine/tables/lake';
import type { Health } from '../../engine/tables/outline/health';
import { versionsOf } from '../../engine/tables/outline/version-stack';

export interface Update {
  columns: number[];
  /** The rows that its filter matches, by the key of their range. */
  matched: ReadonlyMap<string, number>;
}

export interface Forecast {
  /** Indexes into the map's. */
  ranges: Set<number>;
  changedRows: number;
  /** A column is written again for every row of a range, changed or not. */
  rewrittenRows: number;
  bytes: number;
  /** The ranges among them whose boundaries a compaction would move now. */
  compacted: number[];
}

/** From the column's newest files here; where it has none, from the rest of the table. */
function bytesToWrite(map: RangeMap, health: Health, range: MappedRange, column: number, changed: number): number {
  const versions = versionsOf(map, range, column);
  const { bytes, shadowedBytes, unwrittenRows } = health.columns[column];
  const usual = (bytes - shadowedBytes) / Math.max(1, health.rangeRows - unwrittenRows);
  // A BLOB file has a placeholder for each row that stays as it was.
  if (map.columns[column].holdsBlobs) return usual * changed;
  return versions.length === 0 ? usual * range.rowCount : sumOf(versions[0], (file) => health.bytesIn(file, column));
}

export function forecast(map: RangeMap, health: Health, { columns, matched }: Update): Forecast {
  const touched = map.ranges.flatMap((range, index) =>
    matched.has(range.key) ? [{ range, index, changed: matched.get(range.key) ?? 0 }] : [],
  );
  const ranges = new Set(touched.map(({ index }) => index));
  return {
    ranges,
    changedRows: sumOf(touched, ({ changed }) => changed),
    rewrittenRows: sumOf(touched, ({ range }) => range.rowCount),
    bytes: Math.round(
      sumOf(touched, ({ range, changed }) =>
        sumOf(columns, (column) => bytesToWrite(map, health, range, column, changed)),
      ),
    ),
    compacted: [...ranges].filter((index) => map.compactions.some(([start, end]) => index >= start && index < end)),
  };
}

/** Two updates conflict where they write a common column of a common range, even for different rows. */
export function overlapOf(a: Update, b: Update): { columns: number[]; ranges: string[]; conflicts: boolean } {
  const columns = a.columns.filter((column) => b.columns.includes(column));
  const ranges = [...a.matched.keys()].filter((key) => b.matched.has(key));
  return { columns, ranges, conflicts: columns.length > 0 && ranges.length > 0 };
}
