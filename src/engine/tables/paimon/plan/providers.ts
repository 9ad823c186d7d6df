// Which of a group's files provides each column.
import { toUtf8 } from '../../../base/bytes';
import { obtain } from '../../../base/collections';
import { corrupt, LakeError } from '../../../base/failure';
import { holdsBlobs } from '../../../data/blob-reference';
import type { Scalar } from '../../../data/scalar';
import { type DataType, type Field, INT64, STRING } from '../../../data/types';
import type { ColumnRef, Slot } from '../../../query/plan';
import type { ColumnStatistics } from '../../../query/pruner';
import type { StoredVector } from '../../decoding/deletion-vector';
import { constantStatistics, rangeStatistics } from '../../pruning/known-statistics';
import { idOf, type Layer, type Part, type Provider, type StitchedColumn, type StitchPlan } from '../../stitch/plan';
import type { Group, GroupFile } from './groups';
import { fileIndexesOf, sidecarOf } from '../indexes/extra-files';
import { keyCopyOf, RECORD_FIELDS, recordProvider } from '../keyed/record-columns';
import { unpadded } from '../values/orc-values';
import { isEvolving, type Schema, tracksRows } from '../metadata/schema';
import { blobShape, shapeOf } from './shapes';
import { fileStatistics } from './statistics';
import { isSameScalar, type PaimonField } from '../metadata/types';
import { ROW_ID, SEQUENCE_NUMBER, type WrittenField } from './written';

export type Column = Pick<ColumnRef, 'path' | 'hidden' | 'steps'>;

const ROW_POSITION = '_row_position';
const NULLS: Provider & { kind: 'constant' } = { kind: 'constant', value: null };

/** The `records` of a primary-key table have more of them than its rows. */
export function hiddenFieldsOf(schema: Schema, of: 'rows' | 'records' = 'rows'): Field[] {
  const field = (name: string, type: DataType = INT64): Field => ({ name, type, nullable: false });
  return [
    ...(tracksRows(schema) ? [field(ROW_ID), field(SEQUENCE_NUMBER)] : []),
    field(ROW_POSITION),
    ...(isEvolving(schema) ? [] : [field('_file', STRING)]),
    ...(of === 'records' ? RECORD_FIELDS : []),
  ];
}

export function formatOf({ name }: GroupFile['entry']): string {
  return name.slice(name.lastIndexOf('.') + 1).toLowerCase();
}

export function partOf({ origin }: Group, { entry, role, start }: GroupFile): Part {
  // A BLOB file's index has a few bytes for each row, and the rest of the file is not wanted yet.
  const tailBytes = role === 'blob' ? 16 + 3 * entry.rowCount : undefined;
  return {
    file: { ...origin.partitions.dataFile(entry), tailBytes },
    format: formatOf(entry),
    start,
    rowCount: entry.rowCount,
  };
}

export function deletesOf({ deletes, origin, rowCount }: Group): StoredVector[] {
  if (!deletes) return [];
  const { index, offset, length, cardinality: count } = deletes;
  const [{ name }, file] = [index, origin.partitions.indexFile(index)];
  return [{ id: `${name}@${offset}`, kind: 'vector', name, count, format: 'paimon', file, rowCount, offset, length }];
}

/** The table's fields along a column's path. */
export function fieldsAlong({ origin }: Group, path: readonly number[]): PaimonField[] {
  const fields: PaimonField[] = [];
  for (const index of path) fields.push((fields.at(-1)?.children ?? origin.schema.fields)[index]);
  return fields;
}

/** Undefined if the field is no partition key. */
export function partitionValue({ origin, partition }: Group, field: PaimonField): Scalar | null | undefined {
  const key = origin.schema.partitionKeys.indexOf(field);
  return key < 0 ? undefined : partition.values[key];
}

const heldBy = (file: GroupFile, field: PaimonField): WrittenField => file.written.fields.get(field.id) as WrittenField;

/** The sequence number at which a field last changed, where a compacted file records that. */
export function columnSequenceOf({ entry, written }: GroupFile, fieldId: number): number | undefined {
  const sequences = entry.file.optional('list', '_WRITE_COLS_SEQUENCES');
  const name = written.fields.get(fieldId)?.field.name;
  const sequence =
    sequences?.length === written.names.length ? sequences[written.names.indexOf(name ?? '')] : undefined;
  return typeof sequence === 'number' ? sequence : undefined;
}

function holdsChild(file: GroupFile, top: PaimonField, child: number): boolean {
  const { field, children } = heldBy(file, top);
  return children ? children.has(child) : field.children.some(({ id }) => id === child);
}

/** The files that hold any of a column, newest first, and those of them that provide some of it. */
export function holdersOf(group: Group, fields: readonly PaimonField[]): { all: GroupFile[]; providers: GroupFile[] } {
  const [top, child] = [fields[0], fields.at(1)];
  const all = group.files.filter(({ written }) => written.fields.has(top.id));
  if (all.some(({ role }) => role !== 'normal')) return { all, providers: all };
  if (!all.some((file) => heldBy(file, top).children)) return { all, providers: all.slice(0, 1) };
  const holding = (id: number): GroupFile[] => all.filter((file) => holdsChild(file, top, id));
  if (child !== undefined) return { all: holding(child.id), providers: holding(child.id).slice(0, 1) };
  // A child that has since been dropped still counts towards whether the struct is NULL.
  const winners = new Set(all.flatMap((file) => heldBy(file, top).field.children.map(({ id }) => holding(id).at(0))));
  return { all, providers: all.filter((file) => winners.has(file)) };
}

/** Undefined if the file's schema did not have the struct field yet. */
export function layerOf(
  group: Group,
  file: GroupFile,
  fields: readonly PaimonField[],
  part: number,
  takes?: (child: number) => boolean,
): Layer | undefined {
  const { field: top, children } = heldBy(file, fields[0]);
  const had = [top];
  for (const { id } of fields.slice(1)) {
    const child = had[had.length - 1].children.find((candidate) => candidate.id === id);
    if (!child) return undefined;
    had.push(child);
  }
  const [written, current] = [had[had.length - 1], fields[fields.length - 1]];
  const isTop = fields.length === 1;
  const isHeld = (child: number): boolean => !isTop || ((children?.has(child) ?? true) && (takes?.(child) ?? true));
  const shape =
    isTop && holdsBlobs(current.type) ? blobShape(group, file, written, current) : shapeOf(written, current, isHeld);
  return {
    part,
    path: had.map(({ name }) => name),
    preferredPath: keyCopyOf(file.written.schema, written),
    shape: formatOf(file.entry) === 'orc' ? unpadded(shape, written) : shape,
  };
}

type PartIndex = (file: GroupFile) => number;

function providerOf(group: Group, fields: readonly PaimonField[], indexOf: PartIndex): Provider {
  const [top] = fields;
  const value = partitionValue(group, top);
  if (value !== undefined) return { kind: 'constant', value };
  const { providers } = holdersOf(group, fields);
  const where = (): string => `in ${group.origin.branch.metadata.name}, for the rows of ${group.files[0].entry.name}`;
  if (providers.length === 0 && !top.nullable && !group.files.some(({ written }) => written.fields.has(top.id))) {
    throw corrupt(`The column ${top.name} is NOT NULL, but no file holds it ${where()}`);
  }
  const ownerOf = (child: number): GroupFile | undefined => providers.find((file) => holdsChild(file, top, child));
  const layers = providers.flatMap(
    (file) =>
      layerOf(group, file, fields, indexOf(file), (child) => providers.length === 1 || ownerOf(child) === file) ?? [],
  );
  if (layers.length === 0) return NULLS;
  const [{ role, entry }] = providers;
  if (providers.every((file) => file.role === 'normal'))
    return layers.length === 1 ? { kind: 'file', layer: layers[0] } : { kind: 'merged', layers };
  if (role !== 'blob' && entry.rowCount === group.rowCount) return { kind: 'file', layer: layers[0] };
  const gap = holdsBlobs(top.type)
    ? undefined
    : `The vector files of ${top.name} do not cover their row range ${where()}`;
  return { kind: 'layered', layers, gap };
}

/** A system column as the metadata gives it, and whether a rewritten file may hold other values for it. */
function systemColumn(
  group: Group,
  hidden: number,
): { provider: Provider & { kind: 'constant' | 'position' }; stored?: string } {
  const { firstRowId, files, origin } = group;
  const { name } = hiddenFieldsOf(origin.schema)[hidden];
  const newest = files.find(({ role }) => role === 'normal') ?? files[0];
  if (name === ROW_POSITION) return { provider: { kind: 'position', first: 0 } };
  if (name === '_file') return { provider: { kind: 'constant', value: toUtf8(idOf(partOf(group, newest))) } };
  const { isCompacted, maxSequence } = newest.entry;
  const isRewritten = !isEvolving(origin.schema) && (isCompacted || newest.written.names.includes(name));
  const stored = firstRowId === undefined || isRewritten ? name : undefined;
  if (name === SEQUENCE_NUMBER) return { provider: { kind: 'constant', value: BigInt(maxSequence) }, stored };
  return { provider: firstRowId === undefined ? NULLS : { kind: 'position', first: firstRowId }, stored };
}

function columnOf(
  group: Group,
  { path, hidden, steps }: Column,
  readsSubfields: boolean,
  indexOf: PartIndex,
): StitchedColumn {
  if (hidden) {
    const field = hiddenFieldsOf(group.origin.schema, 'records')[path[0]];
    const { type } = field;
    if (RECORD_FIELDS.includes(field))
      return { provider: recordProvider(group, field, () => indexOf(group.files[0])), type, within: [] };
    const { provider, stored } = systemColumn(group, path[0]);
    if (stored === undefined) return { provider, type, within: [] };
    const layer: Layer = {
      part: indexOf(group.files[0]),
      path: [stored],
      shape: { kind: 'scalar', type, written: type },
      isOptional: true,
    };
    return { provider: { kind: 'fallback', layer, otherwise: provider }, type, within: [] };
  }
  const fields = fieldsAlong(group, readsSubfields ? path : path.slice(0, 1));
  const provider = providerOf(group, fields, indexOf);
  const knowsLengths = provider.kind === 'layered' && holdersOf(group, fields).all.every(({ role }) => role === 'blob');
  const [{ type }, within] = [fields[fields.length - 1], path.slice(fields.length)];
  if (!steps) return { provider, type, within, knowsLengths };
  if (!readsSubfields || provider.kind !== 'file' || type.kind !== 'variant') {
    return { provider, type, within: [...within, steps] };
  }
  return { provider: { kind: 'file', layer: { ...provider.layer, steps } }, type, within };
}

/** Only the files that provide something become parts. */
export function planStitch(group: Group, wanted: ReadonlyMap<Slot, Column>, readsSubfields: boolean): StitchPlan {
  if (group.problem) throw new LakeError(group.problem);
  const used = new Map<GroupFile, number>();
  const indexOf: PartIndex = (file) => obtain(used, file, () => used.size);
  const columns = new Map(
    Array.from(wanted, ([slot, column]) => [slot, columnOf(group, column, readsSubfields, indexOf)]),
  );
  const files = [...used.keys()];
  const parts = files.map((file) => ({ ...partOf(group, file), sidecar: sidecarOf(group, file) }));
  return {
    format: 'paimon',
    folder: group.origin.branch.metadata.folder.id,
    parts,
    columns,
    deletes: deletesOf(group),
    indexes: fileIndexesOf(group, files, columns),
  };
}

/** A column's statistics are its provider's alone. */
export function statisticsOf(group: Group, { path, hidden }: Column): ColumnStatistics {
  const rows = group.rowCount;
  if (hidden && path[0] >= hiddenFieldsOf(group.origin.schema).length) return { rows };
  if (hidden) {
    const { provider, stored } = systemColumn(group, path[0]);
    if (stored !== undefined) return { rows };
    return provider.kind === 'position'
      ? rangeStatistics(provider.first, rows)
      : constantStatistics(provider.value, rows);
  }
  const fields = fieldsAlong(group, path);
  const [top] = fields;
  const value = partitionValue(group, top);
  if (value !== undefined) return constantStatistics(value, rows);
  const { all } = holdersOf(group, fields);
  if (all.length === 0) return top.nullable ? { rows, nulls: rows } : { rows };
  const [provider] = all;
  const { field } = heldBy(provider, top);
  const isTied = all.at(1)?.entry.maxSequence === provider.entry.maxSequence;
  const isDedicated = all.some(({ role }) => role !== 'normal');
  const isOpaque = holdsBlobs(top.type) || top.type.kind === 'variant' || top.unsupported !== undefined;
  return fields.length > 1 || isTied || isDedicated || isOpaque || !isSameScalar(field, top)
    ? { rows }
    : fileStatistics(provider, field);
}
