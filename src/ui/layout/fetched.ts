// Byte ranges are kept in the same flat pairs as row ranges.
import { partitionPoint } from '../../engine/base/search';
import { appendRange, clip, countRows, type RowRanges } from '../../engine/data/row-ranges';
import { type FileLayout, SEGMENT_KINDS } from '../../engine/formats/description';
import type { RequestRecord } from '../../engine/profile/requests';
import type { FileTableInfo } from '../../engine/tables/table';
import { sayIn } from '../parts/nouns';
import { SEGMENTS } from '../parts/pictures/tones';

export type ByteRanges = RowRanges;

export function fetchedRanges(requests: readonly RequestRecord[]): ByteRanges {
  const ranges: number[] = [];
  for (const { start, bytes } of requests.toSorted((a, b) => a.start - b.start))
    appendRange(ranges, start, start + bytes);
  return ranges;
}

export function fetchedOf(layout: FileLayout, segment: number, fetched: ByteRanges): number {
  return countRows(clip(fetched, layout.starts[segment], layout.ends[segment]));
}

/** The segment that holds a byte, or else the next one. */
export function segmentAt({ ends }: FileLayout, offset: number): number {
  return Math.min(
    ends.length - 1,
    partitionPoint(ends.length, (i) => ends[i] > offset),
  );
}

export const segmentKind = (layout: FileLayout, segment: number): (typeof SEGMENTS)['data'] =>
  SEGMENTS[SEGMENT_KINDS[layout.kinds[segment]]];

export function segmentName(table: FileTableInfo, layout: FileLayout, segment: number): string {
  const say = sayIn(table.file.nouns);
  const [leaf, unit, own] = [layout.leaves[segment], layout.units[segment], layout.names?.[segment]];
  const label = own === undefined ? say(segmentKind(layout, segment).label) : own;
  const owner = leaf < 0 ? '' : ` of ${table.file.leaves[leaf].name}`;
  return label + owner + (unit < 0 ? '' : say(`, {unit} ${unit}`));
}
