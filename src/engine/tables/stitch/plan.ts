// How one unit's columns are put together from files that line up by position. No table format is known here.
import type { Scalar } from '../../data/scalar';
import type { DataType, Field } from '../../data/types';
import type { Vector } from '../../data/vector';
import type { FileOpening } from '../../formats/file-reader';
import type { FileRef } from '../../io/folders/open-folder';
import type { Slot } from '../../query/plan';
import type { VariantPath } from '../../variant/path';
import type { Within } from '../column-mapper';

/** A file, and the rows of the unit that it covers. A unit that is a part of a file starts after it does. */
export interface Part {
  file: FileRef;
  format: string;
  start: number;
  rowCount: number;
  /** Where a file that doesn't line up is no damage: the id of a field that may give its rows' positions, and what to say. */
  alignment?: { positionId: number; refusal: string };
  sidecar?: Sidecar;
  text?: FileOpening;
}

/** A copy of a file, row by row. */
export interface Sidecar {
  file: FileRef;
  /** Every column of a row, in order. */
  fields: Field[];
  /** It serves no read of more rows than this. */
  maxRows: number;
}

/** From a column as a file holds it to the table's type. BLOBs come out as references. */
export type Shape = { type: DataType } & (
  | {
      kind: 'scalar';
      /** The type that it was written as. */ written: DataType;
      /** `type` is wider than that, and holds each value unchanged. */ isWidened?: boolean;
      /** For `StitchHooks.adapt`. */ step?: unknown;
    }
  /** A field that the file doesn't provide is undefined, and becomes NULL or the one row of its fallback. */
  | { kind: 'struct'; fields: ({ name: string; shape: Shape } | undefined)[]; fallbacks?: (Vector | undefined)[] }
  | { kind: 'list'; element: Shape }
  | { kind: 'map'; key: Shape; value: Shape }
);

/** One file's copy of a column. */
export interface Layer {
  part: number;
  /** Names from the file's root down through structs. */
  path: string[];
  /** A truer copy of the column, which is read instead if the file has it. */
  preferredPath?: string[];
  /** Where that is a Variant: the only path of it to read. */
  steps?: VariantPath;
  shape: Shape;
  /** The file may lack the column, which is then NULL. */
  isOptional?: boolean;
}

/** A table's field, as it is looked for in files whose own schemas the table doesn't record. */
export interface FieldById extends Field {
  id: number;
  /** A struct's fields, a list's element, or a map's key and value. */
  children: FieldById[];
  /** Its names in files that have no ids. Absent if the table maps no names. */
  aliases?: string[];
  /** One row: its value in a file that lacks it. */
  fallback?: Vector;
}

/** What needs no file. */
export type Computed =
  | { kind: 'constant'; value: Scalar | null }
  /** A constant of a nested type. */
  | { kind: 'repeated'; row: Vector }
  /** `first` plus the row's position in the unit. */
  | { kind: 'position'; first: number };

/** It becomes another kind of provider once its file is open. */
export interface SoughtById {
  kind: 'by-id';
  part: number;
  /** From the table's root down through structs. */
  fields: FieldById[];
  steps?: VariantPath;
  /** By field id, values that stand in before any alias or fallback. */
  constants?: [id: number, row: Vector][];
  /** For rows that are NULL in the file too. */
  otherwise?: Computed;
}

export type Provider =
  | Computed
  | SoughtById
  /** One file covers the whole unit. */
  | { kind: 'file'; layer: Layer }
  /** Each row comes from the first layer that covers it with no placeholder; else it is NULL, or `gap` is the error. */
  | { kind: 'layered'; layers: Layer[]; gap?: string }
  /** A struct whose children come from different layers. It is NULL only where it is in all of them. */
  | { kind: 'merged'; layers: Layer[] }
  /** The layer's value unless that is NULL. */
  | { kind: 'fallback'; layer: Layer; otherwise: Computed };

export interface StitchedColumn {
  provider: Provider;
  /** What the provider gives, with its BLOBs resolved. */
  type: DataType;
  /** What to take from that. */
  within: Within;
  /** Whether each of its references gives the BLOB's length. */
  knowsLengths?: boolean;
}

/** A delete file, or one vector in a file of them. */
export interface DeleteSource {
  /** Unique in its table. */
  id: string;
  kind: 'vector' | 'positions' | 'keys';
  name: string;
  /** The rows or keys that it lists. Only a vector's are all in one unit. */
  count: number | undefined;
  /** The snapshot that added it, if that is known. */
  snapshot?: number;
}

/** Its table format adds what it needs to read them. */
export interface PositionDeletes extends DeleteSource {
  kind: 'vector' | 'positions';
  format: string;
  file: FileRef;
  /** The rows of the unit. */
  rowCount: number;
}

export interface KeyDeletes extends DeleteSource {
  kind: 'keys';
  part: Part;
  /** The key columns in the unit, and in the delete file as part 0. Equal names mean equal ids and types. */
  keys: { name: string; own: StitchedColumn[]; listed: StitchedColumn[] };
}

export type Deletes = PositionDeletes | KeyDeletes;

export type IndexLevel = 'global-index' | 'file-index';

/** Where a table may keep indexes of some of a unit's columns. Its format adds what it needs to read them. */
export interface IndexSource {
  level: IndexLevel;
  columns: ReadonlyMap<Slot, unknown>;
  /** It may lack rows that are deleted. */
  omitsDeleted?: boolean;
}

export interface StitchPlan {
  format: string;
  folder: number;
  parts: Part[];
  columns: Map<Slot, StitchedColumn>;
  deletes: readonly Deletes[];
  indexes?: readonly IndexSource[];
}

/** Less what it takes to read them. */
export const sourceOf = ({ id, kind, name, count, snapshot }: Deletes): DeleteSource => ({
  id,
  kind,
  name,
  count,
  snapshot,
});

export const isByKey = (deletes: Deletes): deletes is KeyDeletes => deletes.kind === 'keys';

export const idOf = ({ file }: Pick<Part, 'file'>): string => file.paths[0];
