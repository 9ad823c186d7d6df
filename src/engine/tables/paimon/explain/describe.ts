// Groups and their files, in the terms that the views share with other table formats.
import { obtain, sumOf } from '../../../base/collections';
import { holdsBlobs } from '../../../data/blob-reference';
import type { DataFile, MappedColumn, MappedFile, RangeMap, RangeName } from '../../lake';
import { idOf } from '../../stitch/plan';
import type { Group, GroupFile } from '../plan/groups';
import { isKeyed } from '../keyed/keys';
import { isPending } from '../keyed/sections';
import { sidecarFileOf } from '../indexes/extra-files';
import { memorySize } from '../metadata/options';
import { columnSequenceOf, formatOf, partOf } from '../plan/providers';
import { isEvolving, type Schema, tracksRows } from '../metadata/schema';
import type { Written } from '../plan/written';

const MIB = 1024 * 1024;

export function nameOf({ origin, partition, firstRowId, files }: Group): RangeName {
  const place = firstRowId !== undefined && isEvolving(origin.schema) ? firstRowId : files[0].entry.name;
  return { key: `${origin.branch.name}/${partition.label}/${place}`, firstRowId, partition: partition.label };
}

export function describeFile(group: Group, file: GroupFile): DataFile & Pick<MappedFile, 'sequence' | 'schemaId'> {
  const { entry, role, start } = file;
  const { name, bytes, rowCount, maxSequence: sequence, schemaId, isCompacted } = entry;
  // Under row tracking, a commit stamps its new files with its own id. Compaction keeps the numbers of its inputs.
  const snapshot = tracksRows(group.origin.schema) && !isCompacted ? sequence : undefined;
  return {
    id: idOf(partOf(group, file)),
    name,
    role,
    format: formatOf(entry),
    bytes,
    start,
    rowCount,
    sequence,
    snapshot,
    schemaId,
    isCompacted,
    ...(isKeyed(group.origin.schema) && { level: entry.level, isPending: isPending(group) }),
    sidecar: sidecarFileOf(group, file)?.paths[0],
  };
}

/** A struct is drawn child by child if any file holds only some of it. */
function columnsOf(schema: Schema, groups: readonly Group[]): MappedColumn[] {
  const writings = new Set(groups.flatMap(({ files }) => files.map(({ written }) => written)));
  return schema.fields.flatMap((field, index) => {
    const column = {
      name: field.name,
      path: [index],
      storedPath: [field.name],
      isPartitionKey: schema.partitionKeys.includes(field),
      isNullable: field.nullable,
      holdsBlobs: holdsBlobs(field.type),
    };
    if (![...writings].some(({ fields }) => fields.get(field.id)?.children)) return [column];
    return field.children.map(({ name }, child) => ({
      ...column,
      name: `${field.name}.${name}`,
      path: [index, child],
      storedPath: [field.name, name],
    }));
  });
}

function columnSetOf(
  written: Written,
  { fields }: Schema,
  columns: readonly MappedColumn[],
): RangeMap['columnSets'][number] {
  const held = columns.flatMap(({ path }, column) => {
    const top = fields[path[0]];
    const had = written.fields.get(top.id);
    const child = path.length > 1 ? top.children[path[1]].id : undefined;
    return had &&
      (child === undefined || (had.children?.has(child) ?? had.field.children.some(({ id }) => id === child)))
      ? [column]
      : [];
  });
  const ids = new Set(fields.map(({ id }) => id));
  return { columns: held, dropped: [...written.fields.keys()].filter((id) => !ids.has(id)).length };
}

function columnSequencesOf(file: GroupFile, schema: Schema, columns: readonly MappedColumn[]): number[] | undefined {
  const sequences = columns.map(({ path }) => columnSequenceOf(file, schema.fields[path[0]].id));
  return sequences.every((sequence) => sequence !== undefined) ? sequences : undefined;
}

/** Paimon packs neighbouring ranges of a partition into bins of the target size, and rewrites those with enough files. */
function compactionsOf(groups: readonly Group[], schema: Schema): RangeMap['compactions'] {
  const target = memorySize(schema, 'target-file-size', 256 * MIB);
  const leastWeight = memorySize(schema, 'source.split.open-file-cost', 4 * MIB);
  const leastFiles = Number(schema.options.get('compaction.min.file-num') ?? 5);
  const runs: RangeMap['compactions'] = [];
  let [start, weight, fileCount] = [0, 0, 0];
  const close = (end: number): void => {
    if (end - start > 1 && fileCount >= leastFiles) runs.push([start, end]);
    [start, weight, fileCount] = [end, 0, 0];
  };
  groups.forEach(({ files, partition, firstRowId }, i) => {
    const normal = files.filter(({ role }) => role === 'normal');
    const own = sumOf(normal, ({ entry }) => Math.max(entry.bytes, leastWeight));
    const before = i > 0 ? groups[i - 1] : undefined;
    const follows =
      before?.partition.label === partition.label && (before.firstRowId ?? NaN) + before.rowCount === firstRowId;
    if (!follows || own > target) close(i);
    weight += own;
    fileCount += normal.length;
    if (weight > target) close(i + 1);
  });
  close(groups.length);
  return runs;
}

/** `addedIn` gives the snapshots that added compacted files, by name. */
export function mapRanges(groups: readonly Group[], schema: Schema, addedIn: ReadonlyMap<string, number>): RangeMap {
  const columns = columnsOf(schema, groups);
  const columnSets: RangeMap['columnSets'] = [];
  const setIndexes = new Map<Written, number>();
  const mapFile = (group: Group, file: GroupFile): MappedFile => {
    const own = group.origin.schema;
    const columnSet = obtain(
      setIndexes,
      file.written,
      () => columnSets.push(columnSetOf(file.written, own, columns)) - 1,
    );
    const described = describeFile(group, file);
    const held = file.entry.isCompacted ? columnSets[columnSet].columns.map((column) => columns[column]) : undefined;
    return {
      ...described,
      snapshot: described.snapshot ?? addedIn.get(described.name),
      columnSet,
      columnSequences: held && columnSequencesOf(file, own, held),
    };
  };
  const ranges = groups.map((group) => ({
    ...nameOf(group),
    rowCount: group.rowCount,
    files: group.files.map((file) => mapFile(group, file)),
    anchor: group.anchor ? group.files.indexOf(group.anchor) : -1,
    deletedRows: group.deletes ? (group.deletes.cardinality ?? ('unknown' as const)) : 0,
    problem: group.problem,
  }));
  return { columns, columnSets, ranges, compactions: compactionsOf(groups, schema) };
}
