// Data files and their column files, in the terms that the views share with other table formats.
import { obtain } from '../../../base/collections';
import type { DataFile, MappedColumn, MappedFile, RangeMap, RangeName } from '../../lake';
import { deletedRowsOf } from '../deletes/sources';
import type { ColumnFile, ContentFile } from '../metadata/manifests';
import { nameOf } from '../metadata/paths';
import type { Task } from '../plan/planning';
import type { TableState } from '../metadata/state';
import type { ManifestStore } from '../metadata/store';

export function rangeNameOf(store: ManifestStore, { path, partition }: ContentFile): RangeName {
  // A rewritten file stores its rows' own ids, so its first id says nothing of them.
  return { key: store.paths.idOf(path), firstRowId: undefined, partition: partition.label };
}

export function describeFile(
  store: ManifestStore,
  own: ContentFile | ColumnFile,
  data: ContentFile,
): DataFile & MappedBasics {
  const { metadata, paths } = store;
  const snapshot = metadata.snapshot(own.snapshot);
  const isOverlaid = own === data && data.columnFiles !== undefined;
  return {
    id: paths.idOf(own.path),
    name: nameOf(own.path),
    role: 'normal',
    format: own.format,
    bytes: own.bytes ?? 0,
    start: 0,
    rowCount: data.rowCount,
    // A column file raises its data file's sequence number.
    sequence: isOverlaid ? (snapshot?.sequence ?? 0) : data.sequence,
    schemaId: (snapshot ? metadata.schemaOf(snapshot) : metadata.currentSchema).id,
    snapshot: snapshot?.id,
    isCompacted: snapshot?.summary.get('operation') === 'replace',
  };
}

type MappedBasics = Pick<MappedFile, 'sequence' | 'schemaId'>;

/** Newest first. */
export const filesOf = (data: ContentFile): (ContentFile | ColumnFile)[] => [...(data.columnFiles ?? []), data];

export function mapRanges({ store, schema }: TableState, tasks: readonly Task[]): RangeMap {
  const columns = schema.fields.map(({ id, name, nullable, fallback }, index): MappedColumn => ({
    name,
    path: [index],
    storedPath: [name],
    id,
    isPartitionKey: false,
    isNullable: nullable || fallback !== undefined,
    holdsBlobs: false,
  }));
  const columnSets: RangeMap['columnSets'] = [];
  const setIndexes = new Map<string, number>();
  const mapFile = (own: ContentFile | ColumnFile, data: ContentFile): MappedFile => {
    const file = describeFile(store, own, data);
    const columnSet = obtain(setIndexes, 'fieldIds' in own ? own.fieldIds.join() : `schema ${file.schemaId}`, () => {
      const ids = new Set(
        'fieldIds' in own ? own.fieldIds : store.metadata.schema(file.schemaId).fields.map(({ id }) => id),
      );
      const held = schema.fields.flatMap(({ id }, column) => (ids.has(id) ? [column] : []));
      return columnSets.push({ columns: held, dropped: ids.size - held.length }) - 1;
    });
    return { ...file, columnSet };
  };
  const ranges = tasks.map((task) => {
    const { file } = task;
    const files = filesOf(file).map((own) => mapFile(own, file));
    return {
      ...rangeNameOf(store, file),
      rowCount: file.rowCount,
      files,
      anchor: files.length - 1,
      deletedRows: deletedRowsOf(task) ?? 0,
    };
  });
  return { columns, columnSets, ranges, compactions: [] };
}
