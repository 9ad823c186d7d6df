// The contract between the table layer and a file format. Everything here is in file-local columns and rows.
import type { Switches } from '../base/optimisations';
import type { TextOptions } from '../base/text-options';
import type { RowRanges } from '../data/row-ranges';
import type { Scalar } from '../data/scalar';
import type { DataType, Field } from '../data/types';
import type { Vector } from '../data/vector';
import type { ObjectReader } from '../io/object-reader';
import type { Counters } from '../profile/counters';
import type { ChunkRead, UnitTrace } from '../profile/evidence';
import type { Expr, Predicate, Slot, SortOrder } from '../query/plan';
import type { ColumnStatistics } from '../query/pruner';
import type { VariantPath } from '../variant/path';
import type { ChunkDescription, DictionaryFallback, FileLayout, FileSummary } from './description';
import type { Lessons } from './lessons';

/**
 * Field positions from a file's root down through structs. A `VariantPath` may end it: the field is then read as a
 * Variant, annotated or not, and only for that path. Only the column mapper makes one.
 */
export type FilePath = readonly (number | VariantPath)[] & { readonly space: 'file' };

export interface FileColumn {
  slot: Slot;
  path: FilePath;
}

/** A run of rows that can be read by itself: a Parquet row group, or an ORC stripe. */
export interface FileUnit {
  firstRow: number;
  rowCount: number;
  /** Only a read can tell how many rows it has. `rowCount` is the most that it could, and so some ids name no row. */
  isUncounted?: boolean;
}

/** What a reader in another worker needs to read one unit, in place of the whole footer. Opaque outside its format. */
export interface UnitPlan {
  format: string;
}

/** A file whose metadata has been read. */
export interface OpenFile {
  readonly summary: FileSummary;
  readonly fields: Field[];
  readonly units: FileUnit[];
  /** Nothing lists its units, so whoever opens it again must read from its start to find one. */
  readonly isWalked?: boolean;
  /** A unit's `firstRow` is not its place in the file. */
  readonly lacksPositions?: boolean;
  /** For text: the same file, with other types for its columns. Sampled JSON gains `others`, which later rows may hold. */
  retyped?(types: readonly DataType[], others: readonly Pick<Field, 'name' | 'type'>[]): OpenFile;
  /** The physical columns beneath a field, as indexes into `summary.leaves`. One that has its bounds comes first. */
  leavesOf(path: FilePath): number[];
  statistics(unit: number, path: FilePath): ColumnStatistics;
  compressedBytes(unit: number, leaves: readonly number[]): number;
  /** About how much memory a row of these columns takes, decoded. */
  bytesPerRow(unit: number, leaves: readonly number[]): number;
  planUnit(unit: number, columns: readonly FileColumn[]): UnitPlan;
  layout(object: ObjectReader): FileLayout | Promise<FileLayout>;
  describeChunk(unit: number, leaf: number, object: ObjectReader): Promise<ChunkDescription>;
  /** Absent where a format never gives up a dictionary midway. */
  fallbackOf?(unit: number, leaf: number, object: ObjectReader): Promise<DictionaryFallback | undefined>;
}

/** A hint for ORDER BY with LIMIT. It only ever skips rows that sort after the bound. */
export interface BestFirst extends SortOrder {
  slot: Slot;
  /** What is sorted by: the column, or its Variants given a type. */
  key: Expr;
  /** The last value that can still make the result, once that is known. */
  bound(): Scalar | undefined;
}

export interface FileScanRequest {
  /** The columns to return. */
  outputs: Slot[];
  /** Applied exactly. */
  filter: Predicate;
  /** Only for skipping: no row that fails it is wanted, but such rows may still be returned. */
  pruning: Predicate;
  /** Counted from the unit's first row. */
  rows: RowRanges;
  /** From the condition cache: no row outside these passes the whole filter. */
  survivors?: RowRanges;
  limit: number;
  /** Rows, ascending, at which a batch must end, so that it lines up with those of other files. */
  cuts?: readonly number[];
  /** With it, batches may come in any order. */
  bestFirst?: BestFirst;
}

export interface FileBatch {
  /** Counted from the unit's first row. Empty in a batch that only reports progress. */
  rows: RowRanges;
  columns: Map<Slot, Vector>;
}

export interface ReadContext {
  object: ObjectReader;
  switches: Switches;
  signal: AbortSignal;
  counters: Counters;
  trace: UnitTrace;
  lessons: Lessons;
  lendsBatches?: boolean;
  /** The running tally of what is read from one physical column. */
  tally(leaf: number): ChunkRead;
  /** Says how much is about to be fetched. The scheduler hears it with the next batch, and may hold the split back. */
  announce?(bytes: number): void;
}

export interface FileOpening extends TextOptions {
  /** No row's position is wanted, so a file that must be read through to count its rows need not be. */
  skipsCounting?: boolean;
  /** A file of up to this size is read through on opening. */
  wholeBytes?: number;
}

export interface FileFormat {
  open(object: ObjectReader, counters: Counters, opening?: FileOpening): Promise<OpenFile>;
  /** For a format that must read a whole file to count its rows: takes a table's word, and checks it as it reads. */
  openCounted?(object: ObjectReader, counters: Counters, recordedRows: number): Promise<OpenFile>;
  /** The rows that the indexes leave of `request.rows`. No data page is read. */
  prune(plan: UnitPlan, request: FileScanRequest, context: ReadContext): Promise<RowRanges>;
  read(plan: UnitPlan, request: FileScanRequest, context: ReadContext): AsyncGenerator<FileBatch, void>;
}

/** A file of one BLOB for each row. */
export interface BlobFile {
  rowCount: number;
  /** Rows that defer to an older file. */
  placeholders: RowRanges;
  references(rows: RowRanges, path: string): Vector;
}

export interface BlobFormat {
  open(object: ObjectReader): Promise<BlobFile>;
  /** Reads a value, and checks the record around it. */
  readRecord(object: ObjectReader, offset: number, length: number): Promise<Uint8Array>;
}
