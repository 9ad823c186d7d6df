// Version 1 of a saved scan, from the top. Only the members that its shapes name are written. docs/export.md describes it.
// Their names are the file's. When one of the engine's types changes, convert to it in its shape, and leave the names alone.
import { fileShape, type SavedFile } from './files';
import { profileShape, type SavedProfile } from './profile';
import { list, number, oneOf, optional, record, text } from './shape';
import { type SavedTable, tableShape } from './table';
import { ms, prose } from './values';

export interface SavedRun {
  savedAtMs: number;
  sql: string;
  /** The optimisations that were off. */
  disabled: string[];
  /** A failure's cause is not kept: it may quote a row. */
  outcome: 'done' | 'stopped' | 'failed';
  rowCount: number;
  elapsedMs: number;
  notices: string[];
  /** What did not fit, or could not be read, as sentences. */
  leftOut: string[];
}

export interface SavedScan {
  run: SavedRun;
  profile: SavedProfile;
  /** Absent where the source is one file. */
  table?: SavedTable;
  files: SavedFile[];
}

export const documentShape = record<SavedScan>({
  run: record<SavedRun>({
    savedAtMs: number,
    sql: text,
    disabled: list(text),
    outcome: oneOf(['done', 'stopped', 'failed']),
    rowCount: number,
    elapsedMs: ms,
    notices: list(prose),
    leftOut: list(text),
  }),
  profile: profileShape,
  table: optional(tableShape),
  files: list(fileShape),
});
