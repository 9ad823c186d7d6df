// The member `files` of a saved scan: the inside of each file.
import {
  type ChunkDescription,
  type FileLayout,
  type FileSummary,
  type LeafSummary,
  type LeafTotals,
  type Nouns,
  type PageDescription,
  SEGMENT_KINDS,
} from '../../formats/description';
import type { FileUnit } from '../../formats/file-reader';
import { layoutOf, type Segment } from '../../formats/segments';
import type { PruningReport } from '../../scan/reports/report';
import type { FileTableInfo } from '../../tables/table';
import { judged, LEVELS } from './evidence';
import {
  array,
  converted,
  fixed,
  flag,
  index,
  integer,
  list,
  maybeFlag,
  maybeNumber,
  maybeText,
  number,
  oneOf,
  optional,
  record,
  text,
} from './shape';
import { noProperties, tableBasics } from './source';
import { bounds, byteRange, dataType, doubles, fileName } from './values';

export interface SavedChunk extends ChunkDescription {
  unit: number;
  leaf: number;
  holdsResult: boolean[];
}

export interface SavedFile {
  /** Its path in its table. Empty where it is the source. */
  id: string;
  info: FileTableInfo;
  pruning: PruningReport;
  /** With no segments, if there were too many. */
  layout?: FileLayout;
  chunks: SavedChunk[];
}

const fileInfo = record<FileTableInfo>({
  kind: fixed(() => 'file'),
  ...tableBasics,
  bytes: number,
  rowCount: number,
  units: list(record<FileUnit>({ firstRow: number, rowCount: number, isUncounted: maybeFlag })),
  fieldLeaves: array(array(index)),
  file: record<FileSummary>({
    format: text,
    writer: maybeText,
    footerBytes: number,
    leaves: array(record<LeafSummary>({ name: text, type: dataType, physicalType: text, variant: maybeText })),
    properties: noProperties,
    nouns: optional(record<Nouns>({ unit: text, chunk: text, piece: text, page: text, pageIndex: text })),
    lacksIndexes: maybeFlag,
    isRowWise: maybeFlag,
    levelOrder: optional(array(oneOf(LEVELS))),
    hasEstimatedSizes: maybeFlag,
    isUncounted: maybeFlag,
  }),
});

const totals = record<LeafTotals>({
  compressedBytes: number,
  uncompressedBytes: maybeNumber,
  nulls: maybeNumber,
  codecs: list(text),
  encodings: list(text),
  withStatistics: number,
  withDictionary: number,
  withBloom: number,
  withPageIndex: number,
});

const segment = record<Segment>({
  ...byteRange,
  kind: oneOf(SEGMENT_KINDS),
  unit: integer(-1),
  leaf: integer(-1),
  name: maybeText,
});

const segmentsOf = ({ starts, ends, kinds, units, leaves, names }: FileLayout): Segment[] =>
  Array.from(kinds, (kind, i) => ({
    start: starts[i],
    end: ends[i],
    kind: SEGMENT_KINDS[kind],
    unit: units[i],
    leaf: leaves[i],
    name: names?.[i],
  }));

const layout = converted(
  record<{ segments: Segment[]; totals: LeafTotals[] }>({ segments: list(segment), totals: array(totals) }),
  (known: FileLayout) => ({ segments: segmentsOf(known), totals: known.totals }),
  (stored) => layoutOf(stored.segments, stored.totals),
);

export const chunkShape = record<SavedChunk>({
  unit: index,
  leaf: index,
  ...byteRange,
  ...bounds,
  codec: text,
  encodings: list(text),
  streams: optional(array(record<{ name: string; start: number; end: number }>({ name: text, ...byteRange }))),
  valueCount: maybeNumber,
  uncompressedBytes: maybeNumber,
  dictionaryBytes: maybeNumber,
  hasBloom: flag,
  hasPageIndex: flag,
  hasAllPages: flag,
  pages: list(
    record<PageDescription>({ ...byteRange, ...bounds, id: maybeNumber, firstRow: maybeNumber, rowCount: maybeNumber }),
  ),
  holdsResult: list(flag),
});

export const fileShape = record<SavedFile>({
  id: fileName,
  info: fileInfo,
  pruning: record<PruningReport>({ ...judged, chunkBytes: doubles }),
  layout: optional(layout),
  chunks: list(chunkShape),
});
