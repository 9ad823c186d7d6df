// How much a scan will read, by its metadata alone.
import { sumOf } from '../base/collections';
import { slotsOf, type Slot } from '../query/plan';
import type { Scan } from './scan';

/** Past this, the user is told before the wait. */
export const LARGE_SCAN_BYTES = 2_000_000_000;

/** The grid finds its rows by the filter and the order alone, and fetches the other columns as they are shown. */
function slotsRead({ query, isUncounted }: Scan, isBrowsed: boolean): Slot[] {
  if (!isBrowsed || isUncounted || query.grouping) return query.columns.map((_, slot) => slot as Slot);
  return slotsOf([query.filter, ...query.order.map(({ expr }) => expr)]);
}

/** The stored bytes of its columns in the units not ruled out so far. Indexes or a limit may spare most of them. */
export function mostBytes(scan: Scan, { isBrowsed = false } = {}): number {
  const { query, projection, run } = scan;
  // With no filter or order, a limit leaves the first units. The one that it ends in is not counted.
  let wanted = !scan.isFiltered && !query.grouping && query.order.length === 0 ? query.limit + query.offset : Infinity;
  const left = run.record.units.filter(
    ({ fate, rowCount }) => (fate === 'read' || fate === 'not-reached') && (wanted -= rowCount) >= 0,
  );
  if (left.length === 0) return 0;
  // Text must be read even to be counted.
  const leaves = scan.isUncounted && !projection.lake ? [0] : projection.leavesOf(slotsRead(scan, isBrowsed));
  return sumOf(left, ({ index }) => projection.compressedBytes(index, leaves));
}
