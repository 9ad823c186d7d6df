// A snapshot seen through one query: the manifests that it needs, and their data files as units.
import { obtain, sumOf } from '../../../base/collections';
import type { Switches } from '../../../base/optimisations';
import { rangeOf } from '../../../data/row-ranges';
import type { IoContext } from '../../../io/object-reader';
import type { ManifestEvidence } from '../../../profile/evidence';
import { fingerprint } from '../../../query/fingerprint';
import type { Query, Slot } from '../../../query/plan';
import type { ColumnStatistics } from '../../../query/pruner';
import { constantStatistics, rangeStatistics } from '../../pruning/known-statistics';
import type { ColumnVersion } from '../../lake';
import { judgeUnit, witnessOf } from '../../pruning/prune-units';
import type { Computed } from '../../stitch/plan';
import type { Projection, TableUnit } from '../../table';
import { deletedRowsOf, deletesOf } from '../deletes/sources';
import { describeFile, filesOf, rangeNameOf } from '../explain/describe';
import type { ContentFile, Manifest } from '../metadata/manifests';
import { countOf } from '../metadata/metrics';
import { nameOf } from '../metadata/paths';
import { planTasks } from './planning';
import {
  type Column,
  columnOf,
  fieldsAlong,
  type HiddenField,
  partHolding,
  partOf,
  partsOf,
  soughtIn,
} from './providers';
import { type IcebergField, idsWithin } from '../metadata/schema';
import type { TableState } from '../metadata/state';
import { fileStatistics, identityValue, manifestStatistics, partitionStatistics } from './statistics';

function judgeManifest(
  manifest: Manifest,
  { filter }: Query,
  paths: readonly IcebergField[][],
  isOn: boolean,
): ManifestEvidence {
  const { path, bytes = 0, addedFiles, keptFiles, removedFiles = 0, holdsDeletes } = manifest;
  const known = new Map<Slot, ColumnStatistics | undefined>();
  const witness = witnessOf('manifest', (slot) =>
    isOn ? obtain(known, slot, () => manifestStatistics(manifest, paths[slot])) : undefined,
  );
  const { verdict, checks } = judgeUnit(filter, witness);
  const isSpent = isOn && addedFiles === 0 && keptFiles === 0;
  const counts = { addedFiles: addedFiles ?? 0, keptFiles: keptFiles ?? 0, removedFiles };
  const because = isSpent ? 'it lists only files that have been removed' : undefined;
  return {
    name: nameOf(path),
    bytes,
    ...counts,
    holdsDeletes,
    isRead: verdict !== 'none' && !isSpent,
    because,
    checks,
  };
}

function computedStatistics(provider: Computed, rows: number): ColumnStatistics {
  if (provider.kind === 'position') return rangeStatistics(provider.first, rows);
  return provider.kind === 'constant' ? constantStatistics(provider.value, rows) : { rows };
}

function hiddenStatistics(file: ContentFile, field: HiddenField): ColumnStatistics {
  const { rowCount: rows, firstRowId } = file;
  const stored = field.isInherited && firstRowId !== undefined ? fileStatistics(file, [field]) : { rows, nulls: rows };
  if (stored.nulls === rows) return computedStatistics(field.of(file), rows);
  // Where some values are inherited, the bounds leave those out.
  return stored.nulls === 0 ? stored : { rows, nulls: 0 };
}

function versionsOf(state: TableState, file: ContentFile, column: Column): ColumnVersion[] | string {
  if (column.hidden)
    return "It is a metadata column, which comes from the table's manifests unless a rewrite stored it.";
  const fields = fieldsAlong(state, column);
  if (identityValue(file.partition, fields[fields.length - 1]) !== undefined) {
    return 'It is a partition key, whose value comes from the manifest.';
  }
  const holder = partHolding(file, fields[0]);
  return [...(holder > 0 ? [filesOf(file)[holder - 1]] : []), file].map((own, i) => ({
    file: describeFile(state.store, own, file),
    part: partOf(state.store, own, file),
    column: soughtIn(0, fields, { steps: column.steps }),
    canProvide: i === 0,
  }));
}

/** Where the manifest doesn't say what the columns take, each is taken to need its whole file. */
function bytesOf(file: ContentFile, fields: readonly IcebergField[]): number {
  const parts = new Set(fields.map((field) => partHolding(file, field)));
  const inColumnFiles = sumOf(file.columnFiles?.filter((_, i) => parts.has(i + 1)) ?? [], ({ bytes }) => bytes);
  if (!parts.has(0)) return inColumnFiles;
  const ids = fields.filter((field) => partHolding(file, field) === 0).flatMap(idsWithin);
  const recorded = sumOf(ids, (id) => countOf(file.record, 'column_sizes', id) ?? 0);
  return inColumnFiles + (recorded || (file.bytes ?? 0));
}

export async function projectTable(
  state: TableState,
  query: Query,
  switches: Switches,
  context: IoContext,
): Promise<Projection> {
  const [{ store, schema }, { columns }] = [state, query];
  const paths = columns.map((column) => fieldsAlong(state, column));
  const leaves = paths.map((path) => path[path.length - 1]);
  const manifests: ManifestEvidence[] = [];
  const tasks = await planTasks(state, context, (manifest) => {
    const evidence = judgeManifest(manifest, query, paths, switches.manifest);
    manifests.push(evidence);
    return evidence.isRead;
  });
  context.counters.add('ManifestsFiltered', manifests.filter(({ isRead }) => !isRead).length);
  let end = 0;
  const units = tasks.map((task): TableUnit => ({
    firstRow: (end += task.file.rowCount) - task.file.rowCount,
    rowCount: task.file.rowCount,
    deletedRows: deletedRowsOf(task),
    hasKeyDeletes: task.deletes.some(({ content }) => content === 'keys'),
  }));
  const fileOf = (unit: number): ContentFile => tasks[unit].file;
  return {
    units,
    lake: {
      manifests,
      describe: (unit) => ({
        ...rangeNameOf(store, fileOf(unit)),
        files: filesOf(fileOf(unit)).map((own) => describeFile(store, own, fileOf(unit))),
      }),
      deletes: (unit) => deletesOf(store, tasks[unit]),
      versionsOf: (unit, slot) => versionsOf(state, fileOf(unit), columns[slot]),
    },
    leavesOf: (slots) => [...new Set(slots.flatMap((slot) => (columns[slot].hidden ? [] : [columns[slot].path[0]])))],
    compressedBytes: (unit, tops) =>
      bytesOf(
        fileOf(unit),
        tops.map((top) => schema.fields[top]),
      ),
    levelOf: () => 'file-group',
    partitionStatistics: (unit, slot) =>
      partitionStatistics(fileOf(unit).partition, leaves[slot], units[unit].rowCount),
    statistics(unit, slot) {
      const file = fileOf(unit);
      if (columns[slot].hidden) return hiddenStatistics(file, leaves[slot] as HiddenField);
      const own = switches.partition ? identityValue(file.partition, leaves[slot]) : undefined;
      return own === undefined ? fileStatistics(file, paths[slot]) : constantStatistics(own, file.rowCount);
    },
    // Not every writer's names are unique, but a table's file is never rewritten under its name.
    identityOf(unit, slots) {
      const { file, deletes } = tasks[unit];
      const named = [...filesOf(file), ...deletes].map(({ path, bytes, snapshot }) => [path, bytes, snapshot]);
      return fingerprint([
        store.folder.name,
        named,
        slots.map((slot) => columnOf(state, file, columns[slot], switches)),
      ]);
    },
    split: (unit, slots) => ({
      kind: 'stitched',
      format: 'iceberg',
      folder: store.folder.id,
      parts: partsOf(store, fileOf(unit)),
      columns: new Map(slots.map((slot) => [slot, columnOf(state, fileOf(unit), columns[slot], switches)])),
      deletes: deletesOf(store, tasks[unit]),
      unit,
      firstRowId: units[unit].firstRow,
      rows: rangeOf(0, units[unit].rowCount),
      settled: new Map(),
    }),
  };
}
