// What a manifest lists beside a data file: its indexes and its row sidecar. Nothing is read here.
import { type DataType, type Field, INT64, isNested } from '../../../data/types';
import type { FileRef } from '../../../io/folders/open-folder';
import type { Slot } from '../../../query/plan';
import type { IndexSource, Sidecar, StitchedColumn } from '../../stitch/plan';
import type { Group, GroupFile } from '../plan/groups';
import { isEvolving, isOn, type Schema } from '../metadata/schema';
import { type PaimonField, toField } from '../metadata/types';

const SIDECAR_MAX_ROWS = 4096;
const SIDECAR_MAX_RATIO = 0.05;
/** A sidecar's footer, and the index of a few hundred blocks. */
const SIDECAR_TAIL_BYTES = 2048;

/** A column as the file's own schema has it. */
export interface WrittenColumn {
  name: string;
  type: DataType;
  /** What has been done to its type since. */
  change: 'none' | 'widened' | 'cast';
}

export interface FileIndexSource extends IndexSource {
  level: 'file-index';
  columns: Map<Slot, WrittenColumn>;
  stored: Uint8Array | FileRef;
  rowCount: number;
  dataBytes: number;
}

/** The one extra file with this ending. It lies beside the data file. */
function extraFile({ origin }: Group, { entry, role }: GroupFile, ending: string): FileRef | undefined {
  const names = entry.file.optional('texts', '_EXTRA_FILES')?.filter((name) => name.endsWith(ending));
  if (role !== 'normal' || names?.length !== 1) return undefined;
  const { folder, paths } = origin.partitions.dataFile(entry);
  return { folder, paths: paths.map((path) => path.slice(0, path.lastIndexOf('/') + 1) + names[0]) };
}

export const sidecarFileOf = (group: Group, file: GroupFile): FileRef | undefined =>
  isEvolving(group.origin.schema) ? extraFile(group, file, '.row') : undefined;

const isReadable = (field: PaimonField): boolean => field.unsupported === undefined && field.children.every(isReadable);

function sidecarMaxRows({ options }: Schema, rowCount: number): number {
  const rows = Number(options.get('data-evolution.row-sidecar.max-selected-rows') ?? SIDECAR_MAX_ROWS);
  const ratio = Number(options.get('data-evolution.row-sidecar.max-selection-ratio') ?? SIDECAR_MAX_RATIO);
  return Math.min(rows, ratio * rowCount, rowCount - 1) || 0;
}

export function sidecarOf(group: Group, file: GroupFile): Sidecar | undefined {
  const [stored, { schema, names, fields: held }] = [sidecarFileOf(group, file), file.written];
  // A row has no names in it, and nothing records the order of a struct's children where only some were written.
  if (!stored || [...held.values()].some(({ field, children }) => children || !isReadable(field))) return undefined;
  const fields = names.map((name): Field => {
    const field = schema.byName.get(name);
    return field ? toField(field) : { name, type: INT64, nullable: true };
  });
  const maxRows = sidecarMaxRows(group.origin.schema, file.entry.rowCount);
  return { file: { ...stored, tailBytes: SIDECAR_TAIL_BYTES }, fields, maxRows };
}

function storedIndexOf(group: Group, file: GroupFile): Uint8Array | FileRef | undefined {
  // A view would take all of the manifest's block with it to the scanner.
  const embedded = file.entry.file.optional('bytes', '_EMBEDDED_FILE_INDEX')?.slice();
  const own = extraFile(group, file, '.index');
  return embedded ?? (own && { ...own, purpose: 'index', tailBytes: 0 });
}

/** ORC may shift or round a timestamp as it stores it, after the index has seen it. */
export const isStoredExactly = ({ entry }: GroupFile, { kind }: DataType): boolean =>
  kind !== 'timestamp' || !entry.name.endsWith('.orc');

/** `files` are the plan's parts. A file's index speaks only for the columns that the file provides. */
export function fileIndexesOf(
  group: Group,
  files: readonly GroupFile[],
  stitched: ReadonlyMap<Slot, StitchedColumn>,
): FileIndexSource[] {
  if (!isOn(group.origin.schema, 'file-index.read.enabled', true)) return [];
  return files.flatMap((file, part): FileIndexSource[] => {
    const stored = file.role === 'normal' ? storedIndexOf(group, file) : undefined;
    if (!stored) return [];
    const columns = new Map<Slot, WrittenColumn>();
    for (const [slot, { provider, within }] of stitched) {
      if (provider.kind !== 'file' || provider.layer.part !== part || within.length > 0) continue;
      const { path, preferredPath, shape } = provider.layer;
      if (path.length > 1 || preferredPath || shape.kind !== 'scalar' || isNested(shape.written)) continue;
      const change = shape.step !== undefined ? 'cast' : shape.isWidened ? 'widened' : 'none';
      if (isStoredExactly(file, shape.written)) columns.set(slot, { name: path[0], type: shape.written, change });
    }
    const { rowCount, bytes: dataBytes } = file.entry;
    return [{ level: 'file-index', columns, stored, rowCount, dataBytes }];
  });
}
