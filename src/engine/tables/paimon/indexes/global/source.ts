// What a scanner is told of the global indexes over one group.
import { sumOf } from '../../../../base/collections';
import type { DataType } from '../../../../data/types';
import type { Slot } from '../../../../query/plan';
import type { IndexSource } from '../../../stitch/plan';
import type { Group } from '../../plan/groups';
import type { Cover } from './survey';

export interface GlobalIndexSource extends IndexSource {
  level: 'global-index';
  columns: Map<Slot, { type: DataType; covers: Cover[] }>;
  firstRowId: number;
  rowCount: number;
  /** Of the group's normal files. */
  dataBytes: number;
}

/** `slots` are by top-level field. */
export function globalIndexesOf(
  group: Group,
  all: readonly Cover[],
  slots: ReadonlyMap<number, Slot>,
): GlobalIndexSource {
  const { origin, firstRowId = 0, rowCount, files, deletes } = group;
  const columns: GlobalIndexSource['columns'] = new Map();
  for (const [field, slot] of slots) {
    const covers = all.filter(({ build: { summary } }) => summary.field === field && summary.isSearchable);
    if (covers.length > 0) columns.set(slot, { type: origin.schema.fields[field].type, covers });
  }
  const dataBytes = sumOf(files, ({ role, entry }) => (role === 'normal' ? entry.bytes : 0));
  return { level: 'global-index', columns, firstRowId, rowCount, dataBytes, omitsDeleted: deletes !== undefined };
}
