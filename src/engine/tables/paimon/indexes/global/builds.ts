// The global index files of a snapshot, gathered into the builds that wrote them.
import { viewOf } from '../../../../base/bytes';
import { groupBy, sumOf } from '../../../../base/collections';
import { corrupt } from '../../../../base/failure';
import type { FileRef } from '../../../../io/folders/open-folder';
import type { MappedIndex } from '../../../lake';
import type { Origin } from '../../plan/groups';
import type { IndexFile } from '../../metadata/manifests';

const SEARCHABLE = ['btree', 'bitmap'];
/** "DEIX", and version 1. */
const SOURCE_SIGNATURE = 0x44454958_00000001n;
const SOURCE_BYTES = 16;
/** The footer, and the index of some dozens of blocks. */
const TAIL_BYTES = 1024;

export interface GlobalFile {
  file: FileRef;
  /** Its least and greatest key, as its kind of index records them. */
  meta: Uint8Array | undefined;
}

/** Its files share the keys out between them, so it can only be used whole. */
export interface Build {
  summary: MappedIndex;
  partition: string;
  files: GlobalFile[];
  /** How many rows its files list. */
  listedRows: number;
}

function snapshotIn(source: Uint8Array | undefined): number | undefined {
  const view = source?.length === SOURCE_BYTES ? viewOf(source) : undefined;
  return view?.getBigUint64(0) === SOURCE_SIGNATURE ? Number(view.getBigInt64(8)) : undefined;
}

/** A global index lies in `index/` even where deletion vectors lie beside the data. */
function referTo({ name, bytes, externalPath }: IndexFile, { branch }: Origin): FileRef {
  const { folder, root } = branch.metadata;
  const paths = [...(externalPath === undefined ? [] : [externalPath]), `${root}index/${name}`];
  return { folder: folder.id, paths, size: bytes, purpose: 'index', tailBytes: TAIL_BYTES };
}

function buildOf(file: IndexFile, origin: Origin): Build {
  const { type: kind, bytes, entry } = file;
  const meta = entry.record('_GLOBAL_INDEX');
  const [firstRowId, last] = [meta.count('_ROW_RANGE_START'), meta.count('_ROW_RANGE_END')];
  if (last < firstRowId) throw corrupt('a global index ends before it starts');
  const [fieldId, isComposite] = [meta.number('_INDEX_FIELD_ID'), meta.optional('list', '_EXTRA_FIELD_IDS')?.length];
  return {
    summary: {
      kind,
      field: origin.schema.fields.findIndex(({ id }) => id === fieldId),
      isSearchable: SEARCHABLE.includes(kind) && !isComposite,
      firstRowId,
      rowCount: last + 1 - firstRowId,
      fileCount: 1,
      bytes,
      builtFrom: snapshotIn(meta.optional('bytes', '_SOURCE_META')),
    },
    partition: origin.partitions.of(file).label,
    files: [{ file: referTo(file, origin), meta: meta.optional('bytes', '_INDEX_META')?.slice() }],
    listedRows: entry.count('_ROW_COUNT'),
  };
}

/** Those of columns since dropped are left out. */
export function buildsOf(files: readonly IndexFile[], origin: Origin): Build[] {
  const singles = files.map((file) => buildOf(file, origin)).filter(({ summary }) => summary.field >= 0);
  const alike = groupBy(singles, ({ summary, partition }) => JSON.stringify([{ ...summary, bytes: 0 }, partition]));
  return Array.from(alike.values(), (same) => ({
    ...same[0],
    summary: { ...same[0].summary, fileCount: same.length, bytes: sumOf(same, ({ summary }) => summary.bytes) },
    files: same.flatMap((build) => build.files),
    listedRows: sumOf(same, ({ listedRows }) => listedRows),
  }));
}
