// What one commit did, in words, from the files that it left in its own snapshot.
import { sumOf } from '../../engine/base/collections';
import type { RangeMap } from '../../engine/tables/lake';
import type { Commit } from '../../engine/tables/versions';
import { formatList, plural } from '../parts/format';
import { holds } from '../../engine/tables/outline/version-stack';

export function tellCommit(
  map: RangeMap,
  id: number,
  { kind, removedFiles = 0 }: Partial<Commit> = {},
): { title: string; sentence: string } {
  const touched = map.ranges.filter(({ files }) => files.some(({ snapshot }) => snapshot === id));
  const where = plural(touched.length, 'range');
  if (kind === 'delete') {
    const deleted = sumOf(map.ranges, ({ deletedRows }) => (deletedRows === 'unknown' ? NaN : deletedRows));
    return {
      title: 'Delete',
      sentence: `Marked rows in deletion vectors${deleted > 0 ? `, which now hide ${plural(deleted, 'row')}` : ''}. No data file changed.`,
    };
  }
  const removal = removedFiles > 0 ? `Removed ${plural(removedFiles, 'file')}. ` : '';
  if (touched.length === 0)
    return { title: kind === 'overwrite' ? 'Overwrite' : 'Commit', sentence: `${removal}It added no data file.` };
  if (kind === 'compaction') return { title: 'Compaction', sentence: `Rewrote files into ${where}.` };
  const fresh = touched.filter(({ files }) => files.every(({ snapshot }) => snapshot === id));
  if (kind !== 'update' && fresh.length === touched.length) {
    const rows = plural(
      sumOf(fresh, ({ rowCount }) => rowCount),
      'row',
    );
    return { title: kind === 'overwrite' ? 'Overwrite' : 'Append', sentence: `${removal}Added ${rows} in ${where}.` };
  }
  const written = new Set<number>();
  let hidesOlder = false;
  for (const { files } of touched) {
    for (const column of files.flatMap((file) =>
      file.snapshot === id ? map.columnSets[file.columnSet].columns : [],
    )) {
      written.add(column);
      hidesOlder ||= files.some((file) => file.snapshot !== id && holds(map, file, column));
    }
  }
  const names = formatList([...written].sort((a, b) => a - b).map((column) => map.columns[column].name));
  return hidesOlder
    ? { title: 'Update', sentence: `Wrote ${names} again for ${where}, over the older values.` }
    : { title: 'Backfill', sentence: `Wrote ${names} for ${where} that had none.` };
}
