import type { Switches } from '../base/optimisations';
import type { TextOptions } from '../base/text-options';
import type { ChunkDescription, DictionaryFallback, FileLayout, FileSummary } from '../formats/description';
import type { FileUnit } from '../formats/file-reader';
import type { IoContext } from '../io/object-reader';
import type { PruningLevel, TermCheck } from '../profile/evidence';
import type { TableSchema } from '../query/bind/names';
import type { Query, Slot } from '../query/plan';
import type { ColumnStatistics } from '../query/pruner';
import type { LakeProjection, LakeTable, LakeTableInfo } from './lake';
import type { Split } from './split';
import type { TableVersion } from './versions';

export interface TableBasics extends TableSchema {
  name: string;
  isRemote: boolean;
}

/** A table that is one file. */
export interface FileOptions {
  text?: TextOptions;
  /** The query wants no row's position, so a lone file need not be read through to count its rows. */
  skipsCounting?: boolean;
}

export interface FileTableInfo extends TableBasics {
  kind: 'file';
  bytes: number;
  /** No count, but a bound, where `file.isUncounted`. */
  rowCount: number;
  file: FileSummary;
  notices: string[];
  units: FileUnit[];
  /** For each top-level field, its physical columns. */
  fieldLeaves: number[][];
}

/** What a view may know of a source. */
export type TableInfo = FileTableInfo | LakeTableInfo;

/** A run of rows that becomes one split. `firstRow` is the global id of its first; deleted rows have ids too. */
export interface TableUnit extends FileUnit {
  /** Absent where there are none; `unknown` where only reading the deletes would tell. */
  deletedRows?: number | 'unknown';
  /** Some of its deletes name rows by their values, so that only a scan can tell which are live. */
  hasKeyDeletes?: boolean;
  /** Its partition values rule it out, so its rows were not even counted. */
  isExcluded?: boolean;
}

/** A table seen through one query's columns. */
export interface Projection {
  readonly units: readonly TableUnit[];
  readonly lake?: LakeProjection;
  /** The physical columns that these slots need. A table of many files has one for each top-level field. */
  leavesOf(slots: readonly Slot[]): number[];
  compressedBytes(unit: number, leaves: readonly number[]): number;
  /** The level at which a column's statistics speak. With no column, the last level that judges whole units. */
  levelOf(slot: Slot | undefined): PruningLevel;
  statistics(unit: number, slot: Slot): ColumnStatistics;
  /** What a unit's partition proves of a column, where that is kept apart from its statistics. They are asked second. */
  partitionStatistics?(unit: number, slot: Slot): ColumnStatistics | undefined;
  /** Where rows are dealt into buckets by a hash: what the unit's bucket says of the filter's terms. */
  bucketChecks?(unit: number): TermCheck[];
  /** Equal only where the unit has the same rows, with the same values in these columns. Absent if that is unknown. */
  identityOf?(unit: number, slots: readonly Slot[]): string | undefined;
  split(unit: number, slots: readonly Slot[]): Split;
}

/** What stands after FROM. */
export interface Relation {
  readonly info: TableBasics;
  project(query: Query, switches: Switches, io: IoContext): Promise<Projection>;
}

export interface OpenTable extends Relation {
  /** The same source at `version`, reusing what was read: itself if provably unchanged. Undefined to open it afresh. */
  refresh(version: TableVersion, io: IoContext, options?: FileOptions): Promise<Table | undefined>;
  close(): Promise<void>;
}

export interface SingleFileTable extends OpenTable {
  readonly info: FileTableInfo;
  compressedBytes(unit: number, leaves: readonly number[]): number;
  layout(io: IoContext): Promise<FileLayout>;
  describeChunk(unit: number, leaf: number, io: IoContext): Promise<ChunkDescription>;
  fallbackOf(unit: number, leaf: number, io: IoContext): Promise<DictionaryFallback | undefined>;
}

export type Table = SingleFileTable | LakeTable;

export const isLake = (table: Table): table is LakeTable => table.info.kind === 'lake';
