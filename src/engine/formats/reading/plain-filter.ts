// The row filter of the formats that store whole records, and so test all the terms at once.
import { rowsWhere, take } from '../../data/gather';
import { countRows, keepMasked, type RowRanges, sliceRows } from '../../data/row-ranges';
import type { Vector } from '../../data/vector';
import { matchRows } from '../../query/evaluate/evaluate';
import { frameOf } from '../../query/evaluate/frame';
import type { Slot } from '../../query/plan';
import type { FileBatch, FileScanRequest, ReadContext } from '../file-reader';

/** Reads the outputs that the filter did not need. `places` count among the batch's rows. */
type ReadRest = (places: Int32Array, rows: RowRanges) => Map<Slot, Vector>;

export function filterBatch(
  { rows: entered, columns: decoded }: FileBatch,
  { filter, outputs, limit }: Pick<FileScanRequest, 'filter' | 'outputs' | 'limit'>,
  { counters, trace }: ReadContext,
  readRest: ReadRest | undefined,
): FileBatch {
  const length = countRows(entered);
  const mask = counters.time('PredicateTime', () => matchRows(filter, frameOf(length, decoded)));
  const matches = rowsWhere(mask);
  const dropped = length - matches.length;
  trace.filteredRows += dropped;
  counters.merge({ PlainFilterRows: length, FilteredRows: dropped });
  if (readRest) counters.add('LazyReadFilteredRows', dropped);
  if (matches.length === 0) return { rows: [], columns: new Map() };

  const kept = matches.subarray(0, Math.min(matches.length, limit));
  const rows = sliceRows(keepMasked(entered, mask), 0, kept.length);
  const columns = readRest?.(kept, rows) ?? new Map<Slot, Vector>();
  for (const slot of outputs) {
    const column = decoded.get(slot);
    if (column) columns.set(slot, kept.length === length ? column : take(column, kept));
  }
  return { rows, columns };
}
