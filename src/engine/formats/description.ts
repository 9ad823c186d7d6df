// A file's physical make-up, in terms that any columnar format can fill.
import type { TextColumnOf, TextSummaryOf } from '../base/text-options';
import type { DataType } from '../data/types';
import type { ByteRange } from '../io/store';
import type { Bounds, PruningLevel } from '../profile/evidence';

export interface LeafSummary {
  /** Dotted, as the file spells it. */
  name: string;
  type: DataType;
  physicalType: string;
  /** The name of the Variant that it stores a part of. */
  variant?: string;
}

/** What a format calls its parts, in lower case. */
export interface Nouns {
  /** A run of rows that can be read by itself. */
  unit: string;
  /** One column of a unit. */
  chunk: string;
  /** What a chunk's bytes are divided into. */
  piece: string;
  /** A run of a unit's rows that can be skipped, and the index that describes such runs. */
  page: string;
  pageIndex: string;
}

export type TextColumn = TextColumnOf<DataType>;
export type TextSummary = TextSummaryOf<TextColumn>;

export interface FileSummary {
  format: string;
  writer: string | undefined;
  footerBytes: number;
  /** What is kept of a compressed footer, once unpacked. */
  heldBytes?: number;
  leaves: LeafSummary[];
  /** Long values are cut. */
  properties: [string, string][];
  /** Parquet's, if absent. */
  nouns?: Nouns;
  /** The format has no statistics either. */
  lacksIndexes?: boolean;
  /** Its records hold their columns side by side, so its one leaf stands for them all. */
  isRowWise?: boolean;
  /** The order in which a unit's own indexes are asked, where it isn't the funnel's. */
  levelOrder?: PruningLevel[];
  /** The footer doesn't record each column's size in each unit, so `compressedBytes` shares a unit's out. */
  hasEstimatedSizes?: boolean;
  /** What its reader should know before believing the rows. */
  notices?: string[];
  /** Nothing records how many rows it has, so each unit's `rowCount` is only the most that it could hold. */
  isUncounted?: boolean;
  /** How a file of text was understood. */
  text?: TextSummary;
}

export const SEGMENT_KINDS = [
  'data',
  'dictionary',
  'bloom',
  'column-index',
  'offset-index',
  'footer',
  'row-index',
  'unit-footer',
  'encrypted',
  'header',
] as const;
export type SegmentKind = (typeof SEGMENT_KINDS)[number];

export interface LeafTotals {
  compressedBytes: number;
  uncompressedBytes: number | undefined;
  nulls: number | undefined;
  codecs: string[];
  encodings: string[];
  /** How many units have each aid to pruning. */
  withStatistics: number;
  withDictionary: number;
  withBloom: number;
  withPageIndex: number;
}

/** The file's segments in byte order, as parallel arrays. `units` and `leaves` are -1 for the footer. */
export interface FileLayout {
  starts: Float64Array;
  ends: Float64Array;
  /** Indexes into `SEGMENT_KINDS`. */
  kinds: Uint8Array;
  units: Int32Array;
  leaves: Int32Array;
  /** The format's own names for them, such as those of ORC's streams. */
  names?: (string | undefined)[];
  totals: LeafTotals[];
}

export interface PageDescription extends ByteRange, Bounds {
  /** What `ChunkRead.pages` calls it, where pages share bytes, so that `start` would not do. */
  id?: number;
  /** Within the unit. Unknown for a repeated column that has no index. */
  firstRow?: number;
  rowCount?: number;
}

export interface ChunkDescription extends ByteRange, Bounds {
  codec: string;
  encodings: string[];
  /** Its parts, where it has several that need not lie together. */
  streams?: (ByteRange & { name: string })[];
  valueCount: number | undefined;
  uncompressedBytes: number | undefined;
  dictionaryBytes: number | undefined;
  hasBloom: boolean;
  hasPageIndex: boolean;
  pages: PageDescription[];
  /** False if there were too many pages to find without an index. */
  hasAllPages: boolean;
}

/** A chunk whose dictionary filled up, so that its later values are stored plain. */
export interface DictionaryFallback {
  /** NULLs left out. */
  values: number;
  /** About how many of them came before that. */
  encodedValues: number;
  entries: number;
  /** An entry's mean size, unpacked and as stored. */
  entryBytes: number;
  storedEntryBytes: number;
}
