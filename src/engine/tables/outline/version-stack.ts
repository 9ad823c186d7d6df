// The files that hold one column of one range, read off the map.
import { groupBy } from '../../base/collections';
import type { MappedFile, MappedRange, RangeMap } from '../lake';

const membership = new WeakMap<RangeMap['columnSets'], Set<number>[]>();

export function holds({ columnSets }: RangeMap, file: MappedFile, column: number): boolean {
  const sets = membership.get(columnSets) ?? columnSets.map(({ columns }) => new Set(columns));
  membership.set(columnSets, sets);
  return sets[file.columnSet].has(column);
}

/** Newest first. A version is one normal file, or dedicated files that lie side by side. */
export function versionsOf(map: RangeMap, range: MappedRange, column: number): MappedFile[][] {
  const files = range.files.filter((file) => holds(map, file, column));
  const placed: { start: number; end: number; depth: number }[] = [];
  const versions: MappedFile[][] = [];
  for (const together of groupBy(files, (file) => (file.role === 'normal' ? file : file.sequence)).values()) {
    const start = together.reduce((least, file) => Math.min(least, file.start), Infinity);
    const end = together.reduce((most, file) => Math.max(most, file.start + file.rowCount), 0);
    const depth = placed.reduce(
      (most, above) => (above.start < end && start < above.end ? Math.max(most, above.depth + 1) : most),
      0,
    );
    placed.push({ start, end, depth });
    versions[depth] = [...(versions.at(depth) ?? []), ...together];
  }
  return versions;
}

export type Standing = 'provides' | 'in part' | 'shadowed';

/** A newer BLOB file hides only the rows for which it has no placeholder, which its manifest entry doesn't tell. */
export function standingOf(
  versions: readonly MappedFile[][],
  depth: number,
  { start, rowCount }: MappedFile,
): Standing {
  const above = versions.slice(0, depth).flat();
  const overlap = (file: MappedFile): number =>
    Math.max(0, Math.min(start + rowCount, file.start + file.rowCount) - Math.max(start, file.start));
  if (!above.some((file) => overlap(file) > 0)) return 'provides';
  const isCovered = (version: MappedFile[]): boolean =>
    version[0].role !== 'blob' && version.reduce((rows, file) => rows + overlap(file), 0) === rowCount;
  return versions.slice(0, depth).some(isCovered) ? 'shadowed' : 'in part';
}

export function columnAt({ columns }: RangeMap, path: readonly number[] | undefined): number {
  return path
    ? columns.findIndex((column) => column.path.every((index, depth) => (path.at(depth) ?? index) === index))
    : -1;
}
