// A table's health, from its map. Bytes are estimates: a file's size is shared out among its columns by their weights.
import { sumOf } from '../../base/collections';
import type { MappedFile, MappedRange, RangeMap } from '../lake';
import { standingOf, versionsOf } from './version-stack';

export interface ColumnHealth {
  bytes: number;
  shadowedBytes: number;
  mostVersions: number;
  /** The rows of ranges in which no file holds it. */
  unwrittenRows: number;
}

export interface Health {
  /** Deleted rows included. */
  rangeRows: number;
  deletedRows: number;
  /** False if some deletion vector doesn't record its count. */
  areDeletesCounted: boolean;
  /** The rows of all normal files, added up. */
  physicalRows: number;
  fileCount: number;
  bytes: number;
  /** The normal files that a read of every column opens, for each range. */
  providersPerRange: number;
  shadowedBytes: number;
  deletedBytes: number;
  violations: number;
  columns: ColumnHealth[];
  /** About how many of a file's bytes one of its columns takes. */
  bytesIn(file: MappedFile, column: number): number;
}

function shareOut({ columns, columnSets }: RangeMap, measured: readonly number[] | undefined): Health['bytesIn'] {
  const known = measured?.filter((weight) => weight > 0) ?? [];
  const usual = known.length > 0 ? sumOf(known, (weight) => weight) / known.length : 1;
  const weights = columns.map((_, column) => measured?.at(column) || usual);
  const totals = columnSets.map((set) => sumOf(set.columns, (column) => weights[column]) + set.dropped * usual);
  return (file, column) => (file.bytes * weights[column]) / totals[file.columnSet];
}

/** A newer BLOB is taken to hide an older one of its own size. */
function shadowedInPieces(map: RangeMap, range: MappedRange, column: number, bytesIn: Health['bytesIn']): number {
  const versions = versionsOf(map, range, column);
  const sizeOf = (files: MappedFile[]): number => sumOf(files, (file) => bytesIn(file, column));
  const hidden = (standing: string): MappedFile[] =>
    versions.flatMap((files, depth) => files.filter((file) => standingOf(versions, depth, file) === standing));
  const inPart = hidden('in part');
  const over = versions
    .flat()
    .filter((file) =>
      inPart.some(
        (old) =>
          old.sequence < file.sequence &&
          old.start < file.start + file.rowCount &&
          file.start < old.start + old.rowCount,
      ),
    );
  return sizeOf(hidden('shadowed')) + Math.min(sizeOf(inPart), sizeOf(over));
}

export function measureHealth(map: RangeMap, weights: readonly number[] | undefined): Health {
  const { ranges, columnSets } = map;
  const bytesIn = shareOut(map, weights);
  const columns = map.columns.map((): ColumnHealth => ({
    bytes: 0,
    shadowedBytes: 0,
    mostVersions: 0,
    unwrittenRows: 0,
  }));
  let [providers, deletedBytes] = [0, 0];
  for (const range of ranges) {
    const versions = new Int32Array(columns.length);
    const inPieces = new Set<number>();
    let liveBytes = 0;
    for (const file of range.files) {
      const held = columnSets[file.columnSet].columns;
      if (
        file.role === 'normal' &&
        held.some((column) => versions[column] === 0 && !map.columns[column].isPartitionKey)
      )
        providers++;
      for (const column of held) {
        const bytes = bytesIn(file, column);
        columns[column].bytes += bytes;
        const isWhole = file.role === 'normal' && !range.problem;
        if (!isWhole) inPieces.add(column);
        if (isWhole && versions[column]++ > 0) columns[column].shadowedBytes += bytes;
        else liveBytes += bytes;
      }
    }
    for (const column of inPieces) {
      const bytes = shadowedInPieces(map, range, column, bytesIn);
      columns[column].shadowedBytes += bytes;
      liveBytes -= bytes;
      versions[column] = versionsOf(map, range, column).length;
    }
    columns.forEach((column, i) => {
      column.mostVersions = Math.max(column.mostVersions, versions[i]);
      if (versions[i] === 0 && !map.columns[i].isPartitionKey) column.unwrittenRows += range.rowCount;
    });
    if (range.deletedRows !== 'unknown') deletedBytes += (liveBytes * range.deletedRows) / range.rowCount;
  }
  const files = ranges.flatMap((range) => range.files);
  const bytes = sumOf(files, (file) => file.bytes);
  return {
    rangeRows: sumOf(ranges, ({ rowCount }) => rowCount),
    deletedRows: sumOf(ranges, ({ deletedRows }) => (deletedRows === 'unknown' ? 0 : deletedRows)),
    areDeletesCounted: ranges.every(({ deletedRows }) => deletedRows !== 'unknown'),
    physicalRows: sumOf(files, ({ role, rowCount }) => (role === 'normal' ? rowCount : 0)),
    fileCount: files.length,
    bytes,
    providersPerRange: providers / Math.max(1, ranges.length),
    // What no column claims belongs to columns since dropped.
    shadowedBytes: Math.max(0, Math.round(bytes - sumOf(columns, (column) => column.bytes - column.shadowedBytes))),
    deletedBytes: Math.round(deletedBytes),
    violations: ranges.filter(({ problem }) => problem).length,
    columns,
    bytesIn,
  };
}
