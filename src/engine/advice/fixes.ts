// What must change, in no writer's words. `remedies/` puts each into those of a writer.
import type { DataType } from '../data/types';

/** Field names from the root. */
export type ColumnPath = string[];

export interface ShreddedPath {
  keys: string[];
  /** As the query uses it. Absent if it never says. */
  type: DataType | undefined;
}

export type Fix =
  | { kind: 'sort'; columns: ColumnPath[]; addsPageIndex: boolean }
  | { kind: 'statistics'; column: ColumnPath; isInt96: boolean; inManifests?: boolean }
  | { kind: 'page-index' }
  | { kind: 'bloom'; column: ColumnPath; distinctValues: number }
  /** With no limit, the column goes without a dictionary. */
  | { kind: 'dictionary'; column: ColumnPath; limitBytes: number | undefined }
  | { kind: 'shred'; column: ColumnPath; paths: ShreddedPath[] }
  | { kind: 'unit-size'; rows: number; bytes: number }
  | { kind: 'fewer-statistics'; kept: ColumnPath[] }
  | { kind: 'file-size'; rows: number; bytes: number; fileCount: number }
  | TableFix;

/** Only a table format can have these faults. */
export type TableFix =
  { kind: 'compact' } | { kind: 'apply-deletes' } | { kind: 'rebuild-index'; column: ColumnPath; indexKind: string };
