// A snapshot seen through one query: the manifests that it needs, and their groups as units.
import { sumOf } from '../../../base/collections';
import { LakeError } from '../../../base/failure';
import type { Switches } from '../../../base/optimisations';
import { rangeOf } from '../../../data/row-ranges';
import type { IoContext } from '../../../io/object-reader';
import type { ManifestEvidence, PruningLevel } from '../../../profile/evidence';
import { fingerprint } from '../../../query/fingerprint';
import type { Query, Slot } from '../../../query/plan';
import type { ColumnStatistics } from '../../../query/pruner';
import type { ColumnVersion, LakeProjection } from '../../lake';
import { judgeUnit } from '../../pruning/prune-units';
import type { Projection, TableUnit } from '../../table';
import { BucketJudge } from './bucket-pruning';
import { describeFile, nameOf } from '../explain/describe';
import type { Group } from './groups';
import { isKeyed } from '../keyed/keys';
import { planGlobalIndexes } from '../indexes/planning';
import type { ManifestMeta } from '../metadata/manifests';
import { planGroups } from './planning';
import {
  type Column,
  deletesOf,
  fieldsAlong,
  hiddenFieldsOf,
  holdersOf,
  layerOf,
  partitionValue,
  partOf,
  planStitch,
  statisticsOf,
} from './providers';
import { isEvolving } from '../metadata/schema';
import type { TableState } from '../metadata/state';
import { readStatistics } from './statistics';
import { ROW_ID } from './written';

/** The columns that manifests have bounds for. */
class ManifestKeys {
  constructor(
    private readonly state: TableState,
    private readonly columns: readonly Column[],
  ) {}

  /** Its place among the partition keys, or -1. */
  partitionKey(slot: Slot): number {
    const { hidden, path } = this.columns[slot];
    const { partitionKeys, fields } = this.state.own.schema;
    return hidden ? -1 : partitionKeys.indexOf(fields[path[0]]);
  }

  /** With a second branch, every file counts towards which branch has a partition, whatever its row ids. */
  isRowId(slot: Slot): boolean {
    const { hidden, path } = this.columns[slot];
    const { own, readFrom } = this.state;
    return (
      hidden && readFrom.length === 1 && isEvolving(own.schema) && hiddenFieldsOf(own.schema)[path[0]].name === ROW_ID
    );
  }

  levelOf(slot: Slot | undefined): PruningLevel | undefined {
    return slot !== undefined && (this.partitionKey(slot) >= 0 || this.isRowId(slot)) ? 'manifest' : undefined;
  }

  statistics({ partitions, minRowId, maxRowId }: ManifestMeta, slot: Slot): ColumnStatistics {
    const [keys, key] = [this.state.own.schema.partitionKeys, this.partitionKey(slot)];
    if (key >= 0) return readStatistics(partitions, key, keys.length, keys[key], NaN);
    return minRowId === undefined || maxRowId === undefined
      ? { rows: NaN }
      : { rows: NaN, nulls: 0, min: BigInt(minRowId), max: BigInt(maxRowId) };
  }
}

function versionsOf(group: Group, { path, hidden, steps }: Column): ColumnVersion[] | string {
  if (hidden) return "It is a system column, which comes from the table's metadata.";
  const fields = fieldsAlong(group, path);
  if (partitionValue(group, fields[0]) !== undefined)
    return 'It is a partition key, whose value comes from the manifest.';
  const { all, providers } = holdersOf(group, fields);
  return all.flatMap((file): ColumnVersion[] => {
    const layer = layerOf(group, file, fields, 0);
    return layer
      ? [
          {
            file: describeFile(group, file),
            part: partOf(group, file),
            column: {
              provider: { kind: 'layered', layers: [{ ...layer, steps }] },
              type: layer.shape.type,
              within: [],
            },
            canProvide: providers.includes(file),
          },
        ]
      : [];
  });
}

function unitsOf(groups: readonly Group[]): TableUnit[] {
  let end = 0;
  return groups.map(({ rowCount, deletes }) => ({
    firstRow: (end += rowCount) - rowCount,
    rowCount,
    deletedRows: deletes && (deletes.cardinality ?? 'unknown'),
  }));
}

/** Each group is a unit, so the records of a primary-key table are left as they lie. */
async function projectGroups(
  state: TableState,
  query: Query,
  switches: Switches,
  context: IoContext,
): Promise<{ projection: Projection & { lake: LakeProjection }; groups: Group[] }> {
  const { columns, filter } = query;
  const keys = new ManifestKeys(state, columns);
  const judgeByKeys = (statistics: (slot: Slot) => ColumnStatistics): ReturnType<typeof judgeUnit> =>
    judgeUnit(filter, { levelOf: (slot) => (switches.manifest ? keys.levelOf(slot) : undefined), statistics });
  const manifests: ManifestEvidence[] = [];
  const planned = await planGroups(state, context, (manifest) => {
    const { name, bytes, addedFiles, removedFiles } = manifest;
    const { verdict, checks } = judgeByKeys((slot) => keys.statistics(manifest, slot));
    // One that removes files is always read, or those files would seem live.
    const isRead = verdict !== 'none' || removedFiles > 0;
    const because = removedFiles > 0 ? 'it removes files, which would otherwise seem live' : undefined;
    manifests.push({ name, bytes, addedFiles, removedFiles, isRead, because, checks });
    return isRead;
  });
  const skipped = manifests.filter(({ isRead }) => !isRead).length;
  context.counters.add('ManifestsFiltered', skipped);

  // A group that the filter rules out may have had files in a skipped manifest, and so only seem broken.
  const groups = planned.filter((group) => {
    if (!group.problem) return true;
    if (judgeByKeys((slot) => statisticsOf(group, columns[slot])).verdict === 'none') return false;
    throw new LakeError(group.problem);
  });
  const units = unitsOf(groups);
  const withGlobalIndexes = await planGlobalIndexes(groups, { columns, filter }, context);
  const lake: LakeProjection = {
    manifests,
    describe: (unit) => ({
      ...nameOf(groups[unit]),
      files: groups[unit].files.map((file) => describeFile(groups[unit], file)),
    }),
    deletes: (unit) => deletesOf(groups[unit]),
    versionsOf: (unit, slot) => versionsOf(groups[unit], columns[slot]),
  };
  const buckets = await BucketJudge.of(query, groups, context);
  const projection: Projection & { lake: LakeProjection } = {
    units,
    lake,
    bucketChecks: (unit) => buckets.checksOf(groups[unit]),
    leavesOf: (slots) => [...new Set(slots.flatMap((slot) => (columns[slot].hidden ? [] : [columns[slot].path[0]])))],
    compressedBytes(unit, leaves) {
      const group = groups[unit];
      const providers = leaves.flatMap((leaf) => holdersOf(group, fieldsAlong(group, [leaf])).providers);
      return sumOf(new Set(providers), ({ entry }) => entry.bytes);
    },
    levelOf: (slot) => (slot !== undefined && keys.partitionKey(slot) >= 0 ? 'partition' : 'file-group'),
    statistics: (unit, slot) => statisticsOf(groups[unit], columns[slot]),
    // No file of a table is ever rewritten under its name, so the plan is as good as a version.
    identityOf: (unit, slots) => {
      const plan = planStitch(groups[unit], new Map(slots.map((slot) => [slot, columns[slot]])), switches.subfield);
      return fingerprint([
        groups[unit].files[0].entry.name,
        { ...plan, indexes: [], columns: [...plan.columns.values()] },
      ]);
    },
    split: (unit, slots) => ({
      ...withGlobalIndexes(
        groups[unit],
        planStitch(groups[unit], new Map(slots.map((slot) => [slot, columns[slot]])), switches.subfield),
      ),
      kind: 'stitched',
      unit,
      firstRowId: units[unit].firstRow,
      rows: rangeOf(0, units[unit].rowCount),
      settled: new Map(),
    }),
  };
  return { projection, groups };
}

export async function projectTable(
  state: TableState,
  query: Query,
  switches: Switches,
  context: IoContext,
): Promise<Projection> {
  if (!state.readFrom.some(({ schema }) => isKeyed(schema)))
    return (await projectGroups(state, query, switches, context)).projection;
  const { projectSections, refuseBlobs, withMergeColumns } = await import('../keyed/projection');
  for (const { schema } of state.readFrom) refuseBlobs(schema, query);
  if (state.isUnmerged) return (await projectGroups(state, query, switches, context)).projection;
  const columns = withMergeColumns(query.columns, state.own.schema);
  const { projection, groups } = await projectGroups(state, { ...query, columns }, switches, context);
  return context.counters.time('GroupingTime', () => projectSections(projection, groups, columns, query, switches));
}
