// A primary-key table seen through one query: its sections as units, over a projection of its files.
import { obtain, sumOf } from '../../../base/collections';
import { fail, locate } from '../../../base/failure';
import type { Switches } from '../../../base/optimisations';
import { holdsBlobs } from '../../../data/blob-reference';
import { rangeOf } from '../../../data/row-ranges';
import { compareScalars, type Scalar } from '../../../data/scalar';
import { canFail } from '../../../query/conversion';
import { type ColumnRef, conjunctsOf, type Predicate, type Query, type Slot, slotsOf } from '../../../query/plan';
import type { ColumnStatistics } from '../../../query/pruner';
import type { LakeProjection } from '../../lake';
import { slotsToRead } from '../../merge/columns';
import { type FieldFunction, folds, type MergePlan } from '../../merge/plan';
import { judgeUnit } from '../../pruning/prune-units';
import { allOf } from '../../residual';
import type { MergedSplit, StitchedSplit } from '../../split';
import type { Projection, TableUnit } from '../../table';
import type { Group } from '../plan/groups';
import { hiddenFieldsOf } from '../plan/providers';
import type { Schema } from '../metadata/schema';
import type { PaimonField } from '../metadata/types';
import { inlineKind } from '../plan/written';
import { isKeyed, keyFieldsOf } from './keys';
import { SEQUENCE_NUMBER, VALUE_KIND } from './record-columns';
import { engineNameOf, functionOf, orderedField, plainFunction, ruleOf } from './rule';
import { rulesOf, type Section, sectionsOf } from './sections';

/** The query's columns, and after them all that a merge may need besides. */
export function withMergeColumns(columns: readonly ColumnRef[], schema: Schema): ColumnRef[] {
  const whole =
    (hidden: boolean) =>
    ({ name, type }: Pick<ColumnRef, 'name' | 'type'>, index: number) => ({ name, type, hidden, path: [index] });
  return [...columns, ...schema.fields.map(whole(false)), ...hiddenFieldsOf(schema, 'records').map(whole(true))];
}

/** What holds of the rows wherever it holds of every file's, although there are fewer of them. */
function joinStatistics(parts: readonly ColumnStatistics[]): ColumnStatistics {
  const rows = sumOf(parts, (part) => part.rows);
  const valued = parts.filter((part) => part.nulls !== part.rows);
  if (valued.length === 0) return { rows, nulls: rows };
  const outermost = (side: 'min' | 'max', sign: number): Scalar | undefined =>
    valued
      .map((part) => part[side])
      .reduce((a, b) => (a === undefined || b === undefined ? undefined : sign * compareScalars(a, b) > 0 ? a : b));
  const none = (count: 'nulls' | 'nans'): 0 | undefined => (parts.every((part) => part[count] === 0) ? 0 : undefined);
  const [min, max] = [outermost('min', -1), outermost('max', 1)];
  const isConstant = min === max && parts.every((part) => part.minIsExact && part.maxIsExact);
  return { rows, min, max, nulls: none('nulls'), nans: none('nans'), minIsExact: isConstant, maxIsExact: isConstant };
}

class MergePlanner {
  private readonly wholeSlots = new Map<string, Slot>();

  constructor(
    private readonly files: Projection,
    private readonly groups: readonly Group[],
    private readonly columns: readonly ColumnRef[],
    private readonly filter: Predicate,
    private readonly switches: Switches,
  ) {
    columns.forEach(({ hidden, path, steps }, slot) => {
      if (path.length === 1 && !steps) obtain(this.wholeSlots, `${hidden} ${path[0]}`, () => slot as Slot);
    });
  }

  /** Whether all of a key's records have one value of the column. */
  isOfKey({ origin: { schema } }: Group, slot: Slot): boolean {
    const { hidden, path } = this.columns[slot];
    const field = schema.fields[path[0]];
    return !hidden && (schema.primaryKeys.includes(field.name) || schema.partitionKeys.includes(field));
  }

  /** With no `slots`, enough to tell which rows there are. */
  plan({ runs }: Section, slots: readonly Slot[]): MergePlan {
    const group = this.groups[runs[0][0]];
    const [rules, { schema, branch }] = [rulesOf(group), group.origin];
    const slotOf = (field: PaimonField): Slot => this.slotOf(schema, field);
    const hiddenSlot = (name: string): Slot =>
      this.wholeSlot(
        true,
        hiddenFieldsOf(schema, 'records').findIndex((field) => field.name === name),
      );
    const rule = ruleOf(rules, slotOf);
    const isFolded = folds(rule.engine) && runs.length > 1;
    const outputs: MergePlan['outputs'] = new Map();
    const functions = new Map<Slot, FieldFunction>();
    for (const slot of slots) {
      const { hidden, path, steps, name } = this.columns[slot];
      const input = isFolded ? this.wholeSlot(hidden, path[0]) : slot;
      outputs.set(slot, { input, within: isFolded ? [...path.slice(1), ...(steps ? [steps] : [])] : [] });
      if (!isFolded) continue;
      const field = hidden ? undefined : rules.fields.find(({ id }) => id === schema.fields[path[0]].id);
      const isSequence = rule.groups?.some(({ sequence }) => sequence.includes(input));
      const own = field ? !isSequence && functionOf(rules, field) : plainFunction('primary-key', name);
      if (own) functions.set(input, own);
    }
    const plan: MergePlan = {
      format: 'paimon',
      folder: branch.metadata.folder.id,
      runs: runs.map(() => []),
      keys: keyFieldsOf(schema).map(({ name }) => slotOf(orderedField(schema, name, 'primary key'))),
      sequence: hiddenSlot(SEQUENCE_NUMBER),
      recordKind: hiddenSlot(VALUE_KIND),
      rule: { ...rule, functions },
      pushed: conjunctsOf(this.filter).filter(
        (conjunct) =>
          !canFail(conjunct) && (runs.length === 1 || slotsOf([conjunct]).every((slot) => this.isOfKey(group, slot))),
      ),
      outputs,
    };
    const read = [
      ...new Set([
        ...slotsToRead(
          plan,
          Array.from(outputs.values(), ({ input }) => input),
        ),
        ...slotsOf(plan.pushed),
      ]),
    ];
    const fileOf = (unit: number): MergePlan['runs'][number][number] => {
      const { name, rowCount, level } = this.groups[unit].files[0].entry;
      return {
        name,
        rowCount,
        level,
        plan: this.isRuledOut(unit, plan.pushed) ? undefined : (this.files.split(unit, read) as StitchedSplit),
      };
    };
    return { ...plan, runs: runs.map((run) => run.map(fileOf)) };
  }

  private isRuledOut(unit: number, pushed: Predicate[]): boolean {
    const statistics = (slot: Slot): ColumnStatistics => this.files.statistics(unit, slot);
    return (
      this.switches['file-group'] &&
      judgeUnit(allOf(pushed), { levelOf: () => 'file-group', statistics }).verdict === 'none'
    );
  }

  private wholeSlot(hidden: boolean, index: number): Slot {
    return this.wholeSlots.get(`${hidden} ${index}`) as Slot;
  }

  private slotOf({ fields }: Schema, { id, name }: PaimonField): Slot {
    const index = fields.findIndex((field) => field.id === id);
    if (index < 0) throw fail('unsupported', `its rows were merged by ${name}, which has since been dropped`);
    return this.wholeSlot(false, index);
  }
}

export function refuseBlobs(schema: Schema, { columns }: Query): void {
  const field = columns
    .flatMap(({ hidden, path }) => (hidden ? [] : [schema.fields[path[0]]]))
    .find((own) => holdsBlobs(own.type) && !inlineKind(schema, own));
  if (field && isKeyed(schema)) {
    throw fail('unsupported', `The field ${field.name} is a BLOB of a primary-key table, which is not supported`, {
      advice: 'Leave its column out of the query.',
    });
  }
}

/** `files` has a unit for each of `groups`, and `columns` in place of the query's. */
export function projectSections(
  files: Projection & { lake: LakeProjection },
  groups: readonly Group[],
  columns: readonly ColumnRef[],
  query: Query,
  switches: Switches,
): Projection {
  const [sections, planner] = [sectionsOf(groups), new MergePlanner(files, groups, columns, query.filter, switches)];
  const members = sections.map(({ runs }) =>
    runs.flat().sort((a, b) => groups[b].files[0].entry.maxSequence - groups[a].files[0].entry.maxSequence),
  );
  const firstOf = (unit: number): number => members[unit][0];
  let end = 0;
  const units = sections.map(({ isMerged }, unit): TableUnit => {
    const rowCount = sumOf(members[unit], (file) => files.units[file].rowCount);
    const own = isMerged ? { deletedRows: 'unknown' as const, hasKeyDeletes: true } : files.units[firstOf(unit)];
    return { ...own, firstRow: (end += rowCount) - rowCount, rowCount };
  });
  const mergedSplit = (unit: number, slots: readonly Slot[]): MergedSplit => {
    try {
      const { firstRow: firstRowId, rowCount } = units[unit];
      return {
        ...planner.plan(sections[unit], slots),
        kind: 'merged',
        unit,
        firstRowId,
        rows: rangeOf(0, rowCount),
        settled: new Map(),
      };
    } catch (error) {
      throw locate(error, { object: groups[firstOf(unit)].origin.branch.metadata.name });
    }
  };
  return {
    ...files,
    units,
    lake: {
      manifests: files.lake.manifests,
      describe: (unit) => ({
        ...files.lake.describe(firstOf(unit)),
        runs: sections[unit].isMerged ? sections[unit].runs.length : undefined,
        files: members[unit].flatMap((file) => files.lake.describe(file).files),
      }),
      deletes: (unit) => members[unit].flatMap((file) => files.lake.deletes(file)),
      versionsOf(unit, slot) {
        const each = members[unit].map((file) => files.lake.versionsOf(file, slot));
        return (
          each.find((versions) => typeof versions === 'string') ??
          each.flat().filter((version) => typeof version !== 'string')
        );
      },
    },
    compressedBytes: (unit, leaves) => sumOf(members[unit], (file) => files.compressedBytes(file, leaves)),
    bucketChecks(unit) {
      const each = members[unit].map((file) => files.bucketChecks?.(file) ?? []);
      return each.every((checks) => checks.at(0)?.reason === 'other-bucket') || each.length === 1
        ? each[0]
        : (each.find((checks) => checks.at(0)?.reason !== 'other-bucket') ?? []);
    },
    statistics(unit, slot) {
      const group = groups[firstOf(unit)];
      if (members[unit].length === 1) return files.statistics(firstOf(unit), slot);
      if (folds(engineNameOf(rulesOf(group))) && !planner.isOfKey(group, slot))
        return { rows: units[unit].rowCount, obstacle: 'beneath-merge' };
      return joinStatistics(members[unit].map((file) => files.statistics(file, slot)));
    },
    identityOf: (unit, slots) => (sections[unit].isMerged ? undefined : files.identityOf?.(firstOf(unit), slots)),
    split: (unit, slots) =>
      sections[unit].isMerged
        ? mergedSplit(unit, slots)
        : { ...files.split(firstOf(unit), slots), unit, firstRowId: units[unit].firstRow },
  };
}
