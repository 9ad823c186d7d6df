// A data file's deletes, as the stitcher is told of them.
import { obtain } from '../../../base/collections';
import { corrupt, fail } from '../../../base/failure';
import { isNested, typeName } from '../../../data/types';
import type { StoredVector } from '../../decoding/deletion-vector';
import type { Deletes, KeyDeletes, Part } from '../../stitch/plan';
import type { TableUnit } from '../../table';
import type { PositionFile } from './files';
import { keyIdsOf } from './applying';
import type { ContentFile } from '../metadata/manifests';
import { nameOf } from '../metadata/paths';
import type { Task } from '../plan/planning';
import { partOf, required, soughtIn, storedColumn } from '../plan/providers';
import type { ManifestStore } from '../metadata/store';

/** Only a vector's count is of one data file alone, with no position twice. */
export function deletedRowsOf({ deletes }: Task): TableUnit['deletedRows'] {
  if (deletes.length === 0) return undefined;
  return deletes.length === 1 && deletes[0].content === 'vector' ? deletes[0].rowCount : 'unknown';
}

function keysOf(store: ManifestStore, data: ContentFile, file: ContentFile): KeyDeletes['keys'] {
  const object = store.nameOf(file.path);
  const paths = keyIdsOf(file)
    .sort((a, b) => a - b)
    .map((id) => {
      const path = store.metadata.pathOf(id);
      if (!path) throw corrupt(`it deletes by the field ${id}, which no schema of the table has`, { object });
      const { name, type } = path[path.length - 1];
      if (!isNested(type) && type.kind !== 'variant') return path;
      throw fail('unsupported', `it deletes by ${name}, and deletes by a ${type.kind} are not supported`, { object });
    });
  if (paths.length === 0) throw corrupt('it deletes by equality, but names no field', { object });
  if (data.columnFiles?.length) {
    throw fail('unsupported', 'it applies to a data file that has column files, which the spec does not define', {
      object,
    });
  }
  return {
    name: paths.map((path) => `${path[path.length - 1].id} ${typeName(path[path.length - 1].type)}`).join(),
    own: paths.map((path) => storedColumn(store, data, path, true)),
    listed: paths.map((path) => soughtIn(0, path.map(required))),
  };
}

export function deletesOf(store: ManifestStore, { file: data, deletes }: Task): Deletes[] {
  const keySets = new Map<string, KeyDeletes['keys']>();
  return deletes.map((file): KeyDeletes | StoredVector | PositionFile => {
    const plain = partOf(store, file, file);
    const part: Part = { ...plain, file: { ...plain.file, purpose: 'deletes' } };
    const [id, snapshot] = [store.paths.idOf(file.path), store.metadata.snapshot(file.snapshot)?.id];
    const source = { id, name: nameOf(file.path), count: file.rowCount, snapshot };
    if (file.content === 'keys') {
      return {
        ...source,
        kind: 'keys',
        part,
        keys: obtain(keySets, keyIdsOf(file).join(), () => keysOf(store, data, file)),
      };
    }
    const placed = { ...source, format: 'iceberg', file: part.file, rowCount: data.rowCount };
    if (file.content !== 'vector')
      return { ...placed, kind: 'positions', part, target: store.paths.targetOf(data.path) };
    const [offset, length] = [file.record.count('content_offset'), file.record.count('content_size_in_bytes')];
    return { ...placed, kind: 'vector', id: `${id}@${offset}`, offset, length };
  });
}
