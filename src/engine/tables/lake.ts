// A table of many files and versions, in terms that any table format can fill.
import type { Failure } from '../base/failure';
import type { RowRanges } from '../data/row-ranges';
import type { Vector } from '../data/vector';
import type { IoContext } from '../io/object-reader';
import type { TextSummary } from '../formats/description';
import type { FolderInfo } from '../io/service';
import type { ManifestEvidence, Reason } from '../profile/evidence';
import type { Slot, Term } from '../query/plan';
import type { Keyed } from './outline/buckets';
import type { Deletes, IndexSource, Part, PositionDeletes, StitchedColumn } from './stitch/plan';
import type { OpenTable, Relation, TableBasics } from './table';
import type { SnapshotName, TableVersion, Versions } from './versions';

export interface LakeTableInfo extends TableBasics {
  kind: 'lake';
  format: string;
  /** Such as "Data Evolution". */
  flavour: string;
  /** Whether one row's columns may come from several files. */
  isStitched: boolean;
  /** Absent for a set of files, which has no versions. */
  branch?: string;
  /** Absent until the first commit. */
  snapshot?: SnapshotName;
  /** The columns that tell one row from another across snapshots, each as names from the root. Absent if none do. */
  rowKey?: string[][];
  /** Where rows are merged by that key: how, and whether a row is put together from its records or chosen among them. */
  merge?: { engine: string; folds: boolean };
  partitionKeys: string[];
  /** The suffixes that may follow `t$`. */
  systemTables: string[];
  facts: [string, string][];
  properties: [string, string][];
  /** What the user should know of how this version was found. */
  notices: string[];
  /** For a set of text files: the first one's dialect, and the columns of them all. */
  text?: TextSummary;
}

export interface DataFile {
  /** Its path, which the scan's evidence also uses. */
  id: string;
  name: string;
  role: 'normal' | 'blob' | 'vector';
  format: string;
  bytes: number;
  /** Its first row, counted from its range's first. */
  start: number;
  rowCount: number;
  /** These two are absent for a file that no table format describes. */
  sequence?: number;
  schemaId?: number;
  /** The snapshot that added it, if that is known. */
  snapshot: number | undefined;
  isCompacted: boolean;
  /** In a table that merges by key: its level, and whether it is left unread until it is compacted. */
  level?: number;
  isPending?: boolean;
  /** The id of its row-oriented copy, if it has one. */
  sidecar?: string;
}

export interface RangeName {
  /** The same for one range in every plan of a snapshot. */
  key: string;
  /** Absent where the table has no row ids. */
  firstRowId: number | undefined;
  /** Empty where the table has none. */
  partition: string;
  /** How many sorted runs are merged by key, if any are. */
  runs?: number;
}

export interface MappedFile extends DataFile {
  sequence: number;
  schemaId: number;
  /** An index into `RangeMap.columnSets`. */
  columnSet: number;
  /** For each column of its set, the sequence number at which that last changed, where the file records them. */
  columnSequences?: number[];
}

export interface MappedRange extends RangeName {
  rowCount: number;
  /** Newest first. */
  files: MappedFile[];
  /** The file under whose name deletes are kept; -1 if there is none. */
  anchor: number;
  deletedRows: number | 'unknown';
  problem?: Failure;
  /** The global indexes that span any of its rows. */
  coverage?: Coverage[];
}

/** One build of a global index: the files that between them list one column over one run of row ids. */
export interface MappedIndex {
  kind: string;
  /** A top-level field's position. */
  field: number;
  /** Whether queries can use this kind. */
  isSearchable: boolean;
  firstRowId: number;
  rowCount: number;
  fileCount: number;
  bytes: number;
  /** The snapshot that it was built from, if it records that. */
  builtFrom: number | undefined;
}

/** Only a `fresh` index is used. `stale`: the column was written later. `unproven`: nothing shows that it wasn't. */
export type Freshness = 'fresh' | 'stale' | 'unproven';

export interface Coverage {
  /** Its place in `RangeMap.indexes`. */
  index: number;
  /** Counted from the range's first row. */
  start: number;
  end: number;
  freshness: Freshness;
  /** A sentence. */
  because: string;
}

export interface MappedColumn {
  name: string;
  /** Field positions: a top-level field, or one child of it where children have different providers. */
  path: number[];
  /** Its name in files of the current schema. */
  storedPath: string[];
  /** Its field id, where files are read by those. */
  id?: number;
  isPartitionKey: boolean;
  isNullable: boolean;
  holdsBlobs: boolean;
}

/** Every live file of a snapshot, by the rows and the columns that it holds. */
export interface RangeMap {
  columns: MappedColumn[];
  /** Indexes into `columns`. Columns since dropped are counted in `dropped`. */
  columnSets: { columns: number[]; dropped: number }[];
  ranges: MappedRange[];
  /** The runs of neighbouring ranges, ends excluded, that a compaction would join now. */
  compactions: [start: number, end: number][];
  indexes?: MappedIndex[];
}

/** What one file holds of one column. */
export interface ColumnVersion {
  file: DataFile;
  part: Part;
  /** As if that were the only part. */
  column: StitchedColumn;
  /** Whether it provides any of the column, where it has no placeholder. */
  canProvide: boolean;
}

export interface LakeProjection {
  manifests: ManifestEvidence[];
  describe(unit: number): RangeName & { files: DataFile[] };
  deletes(unit: number): readonly Deletes[];
  /** Newest first. Words in place of files say where else the value comes from. */
  versionsOf(unit: number, slot: Slot): ColumnVersion[] | string;
  /** In a set of files: whether the unit's file has no such column, as against one that is all NULL. */
  lacks?(unit: number, slot: Slot): boolean;
}

export interface LakeTable extends OpenTable {
  readonly info: LakeTableInfo;
  readonly folder: FolderInfo;
  /** Absent for a set of files. */
  readonly versions?: Versions;
  /** Present where `info.merge` is. */
  readonly keyed?: Keyed;
  systemTable(name: string, io: IoContext): Promise<Relation>;
  rangeMap(io: IoContext): Promise<RangeMap>;
  /** For a range of the map. */
  deletesOf(range: number, io: IoContext): Promise<readonly Deletes[]>;
  partOf(file: string, io: IoContext): Promise<Part>;
  /** What a writer gives a top-level column that it has no value for. One row: of the column's type, or its text. */
  writeDefault?(column: string): Vector | undefined;
}

/** Where the user or a catalog has said which of a table's metadata is meant. */
export type TableEntry = { path: string } | { load(io: IoContext, branch?: string): Promise<Uint8Array> };

/** A table format. It is loaded in the coordinator to open a table, and in a scanner for the rest. */
export interface TableFormat extends StitchHooks {
  /** Undefined if the folder is not such a table. From then on, the table owns the folder. */
  recognise(
    folder: FolderInfo,
    io: IoContext,
    entry?: TableEntry,
  ): Promise<((version: TableVersion) => Promise<LakeTable>) | undefined>;
}

/** What an index says of one term. */
export interface IndexAnswer {
  /** The index, as its table format names it. Absent if it could not be told. */
  kind?: string;
  reason: Reason;
  /** No other row of the unit passes the term. Absent if the index rules nothing out. */
  rows?: RowRanges;
  /** A sentence on what the reason leaves unsaid. */
  note?: string;
}

/** An answer that is already known, or the search that finds it. */
export type IndexProbe = IndexAnswer | (() => Promise<IndexAnswer>);

/** What the stitcher leaves to a table format. */
export interface StitchHooks {
  /** Positions counted from the unit's first row. */
  readDeletes(deletes: PositionDeletes, io: IoContext): Promise<RowRanges>;
  /** Carries out a step that the format put in a column's shape. */
  adapt(vector: Vector, step: unknown, io: IoContext): Vector | Promise<Vector>;
  /** For a test of one of the source's columns. Undefined if that turns out to have no index. */
  probeIndex?(source: IndexSource, slot: Slot, term: Term, io: IoContext): Promise<IndexProbe | undefined>;
}
