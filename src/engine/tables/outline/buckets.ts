// A table that merges by key, as the LSM tree of each bucket, in terms that any table format can fill.
import type { IoContext } from '../../io/object-reader';
import type { DataFile, LakeTable } from '../lake';

export interface LevelFile extends DataFile {
  level: number;
  /** Its least and greatest key as text, and their places from 0 to 1 along the bucket's keys. */
  keys: [string, string];
  span: [number, number];
  firstSequence: number;
  /** Absent where the writer doesn't count them. */
  retractions: number | undefined;
  deletedRows: number | 'unknown';
}

/** Files whose keys overlap, so that they are merged whenever they are read. */
export interface Overlap {
  /** Places among the bucket's files. */
  files: number[];
  runs: number;
}

export interface Bucket {
  key: string;
  partition: string;
  number: number;
  /** By level; at level 0 newest first, and above it in key order. */
  files: LevelFile[];
  overlaps: Overlap[];
  /** Whether places are in proportion to the keys, or only in their order. */
  isToScale: boolean;
}

/** The hidden columns of `Keyed.records`. */
export const RECORD_COLUMNS = ['_SEQUENCE_NUMBER', '_VALUE_KIND', '_LEVEL'] as const;

export interface Keyed {
  /** The table with every record of every file as a row. */
  records(): LakeTable;
  buckets(io: IoContext): Promise<Bucket[]>;
}
