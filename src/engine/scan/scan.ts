import { mapLimited } from '../base/async';
import { badQuery } from '../base/failure';
import { partitionPoint } from '../base/search';
import {
  clip,
  countRows,
  firstRowFrom,
  joinRanges,
  rangeOf,
  type RowRanges,
  shift,
  subtract,
} from '../data/row-ranges';
import type { Field } from '../data/types';
import { BYTE_CACHE_CAPACITY } from '../io/cache/byte-cache';
import type { IoContext } from '../io/object-reader';
import type { PruningLevel } from '../profile/evidence';
import { bindQuery } from '../query/bind/bind';
import { ALWAYS, conjunctsOf, type Expr, type Query, type Slot, slotsOf } from '../query/plan';
import { type ColumnStatistics, residualOf } from '../query/pruner';
import type { Identifier } from '../query/sql/request';
import { judgeUnit, type UnitJudgement, verdictFrom, type Witness, witnessOf } from '../tables/pruning/prune-units';
import { deletedBy } from '../tables/registry';
import { isLake, type Projection, type Relation, type Table } from '../tables/table';
import { type Conditions, conditionsOf } from './condition-cache';
import type { JobColumn, Reduction, ScanBatch, ScanJob, SplitTask } from './job';
import type { Run } from './run';
import { columnSlots } from './scanner';
import type { SplitSource } from './scheduler';

/** A unit that statistics could not remove. */
export interface Candidate extends Omit<UnitJudgement, 'checks'> {
  unit: number;
}

export interface FilterPass {
  /** Its batches are the result, as they are. */
  isDelivered?: boolean;
  columns: JobColumn[];
  limit?: number;
  reduction?: Reduction;
  /** Asked one at a time, as scanners free up. */
  candidates: Iterable<Candidate & Pick<SplitTask, 'bound'>>;
}

export interface ById {
  /** No filter pass accounts for these rows. */
  isOnlyPass?: boolean;
  keepsReferences?: boolean;
  abandoned?: AbortSignal;
}

const DELETES_AT_ONCE = 64;

function relationNamed(name: Identifier, table: Table, io: IoContext): Promise<Relation> {
  const wanted = name.text.toLowerCase();
  const suffixes = isLake(table) ? table.info.systemTables : [];
  const suffix = suffixes.find((known) => `t$${known}` === wanted);
  if (wanted === 't') return Promise.resolve(table);
  if (isLake(table) && suffix !== undefined) return table.systemTable(suffix, io);
  const others =
    suffixes.length > 0 ? ` Its system tables are ${suffixes.map((known) => `t$${known}`).join(', ')}.` : '';
  throw badQuery(`There is no table named ${name.text}`, name, `The open source is the table t.${others}`);
}

/** A query bound to a table, and the two ways of reading for it: through the filter, and by row id. */
export class Scan {
  readonly fields: Field[];

  private constructor(
    readonly run: Run,
    /** The table, or the system table of it that the query names. */
    readonly relation: Relation,
    readonly query: Query,
    readonly projection: Projection,
  ) {
    this.fields = query.outputs.map(({ name, expr }) => ({ name, type: expr.type, nullable: true }));
    run.record.startUnits(projection.units);
    run.record.counters.add('SplitsPlanned', projection.units.length);
  }

  /** `adjust` changes what is read, for a look behind the table's deletes or at some of its units. */
  static plan(run: Run, table: Table, sql: string, adjust = (projection: Projection) => projection): Promise<Scan> {
    const { counters } = run.record;
    return run.withIo(async (io) => {
      const request = counters.time('PlanTime', () => run.parse(sql));
      const relation = await relationNamed(request.table, table, io);
      const query = counters.time('PlanTime', () => bindQuery(request, relation.info));
      return new Scan(run, relation, query, adjust(await relation.project(query, run.switches, io)));
    });
  }

  /** How many row ids there are. Deleted rows have theirs too. */
  get idCount(): number {
    const last = this.projection.units.at(-1);
    return last ? last.firstRow + last.rowCount : 0;
  }

  get hasDeletes(): boolean {
    return this.projection.units.some(({ deletedRows }) => deletedRows !== undefined);
  }

  get hasKeyDeletes(): boolean {
    return this.projection.units.some(({ hasKeyDeletes }) => hasKeyDeletes);
  }

  get isUncounted(): boolean {
    return this.projection.units.some(({ isUncounted }) => isUncounted);
  }

  get isFiltered(): boolean {
    return conjunctsOf(this.query.filter).length > 0;
  }

  /** Judges every unit by its statistics, so that the picture is whole even if the scan stops early. */
  candidates(): Candidate[] {
    const { record, switches } = this.run;
    const { projection } = this;
    const { filter } = this.query;
    const levelOf = (slot: Slot | undefined): PruningLevel | undefined => {
      const level = projection.levelOf(slot);
      return switches[level] ? level : undefined;
    };
    const partitionOf = (unit: number): Witness[] =>
      switches.partition && projection.partitionStatistics
        ? [witnessOf('partition', (slot) => projection.partitionStatistics?.(unit, slot))]
        : [];
    const judge = (unit: number): Candidate[] => {
      const statistics = (slot: Slot): ColumnStatistics => projection.statistics(unit, slot);
      const { verdict, checks, settled } = judgeUnit(filter, ...partitionOf(unit), { levelOf, statistics });
      const byPartition = checks.filter(({ level }) => level === 'partition');
      const { isExcluded = false } = projection.units[unit];
      const isByPartition = isExcluded || (byPartition.length > 0 && verdictFrom(filter, byPartition) === 'none');
      const byBucket = switches.bucket && !isByPartition ? (projection.bucketChecks?.(unit) ?? []) : [];
      const isByBucket = byBucket.length > 0 && verdictFrom(filter, byBucket) === 'none';
      checks.unshift(...byBucket);
      const fate = isByPartition ? 'partition' : isByBucket ? 'bucket' : projection.levelOf(undefined);
      const isOut = isExcluded || isByBucket || verdict === 'none';
      record.notePlanning(unit, isOut ? { checks: isExcluded ? byPartition : checks, fate } : { checks });
      return isOut ? [] : [{ unit, verdict, settled }];
    };
    return record.counters.time('StatisticsFilterTime', () =>
      projection.units.flatMap(({ rowCount, isExcluded }, unit) => (rowCount > 0 || isExcluded ? judge(unit) : [])),
    );
  }

  /** The ids of all the rows that are not deleted by position. */
  async liveIds(): Promise<RowRanges> {
    const { units, lake } = this.projection;
    if (this.isUncounted) {
      const found: RowRanges[] = [];
      for await (const { rowIds } of this.readByIds(rangeOf(0, this.idCount), [])) found.push(rowIds);
      return joinRanges(found);
    }
    if (!lake || !this.hasDeletes) return rangeOf(0, this.idCount);
    return this.run.withIo(async (io) => {
      const deleted = await mapLimited([...units.keys()], DELETES_AT_ONCE, (unit) => deletedBy(lake.deletes(unit), io));
      deleted.forEach((rows, unit) => this.run.record.notePlanning(unit, { removed: { deleted: countRows(rows) } }));
      return subtract(
        rangeOf(0, this.idCount),
        joinRanges(deleted.map((rows, unit) => shift(rows, units[unit].firstRow))),
      );
    });
  }

  /** The unit that holds a row id. */
  unitOf(id: number): number {
    const { units } = this.projection;
    return partitionPoint(units.length, (i) => units[i].firstRow + units[i].rowCount > id);
  }

  filterPass({
    columns,
    limit = Infinity,
    reduction,
    candidates,
    isDelivered,
  }: FilterPass): AsyncGenerator<ScanBatch, void> {
    const { run, query } = this;
    const job: ScanJob = {
      filter: query.filter,
      columns,
      limit,
      reduction,
      switches: run.switches,
      memoryLimit: run.memoryLimit,
      lendsBatches: isDelivered && run.options.isStreamed,
    };
    const conditions = run.record.counters.time('PlanTime', () => conditionsOf(run, query, this.projection));
    return run.pass({
      job,
      splits: this.filteredSplits(job, candidates, conditions),
      isLong:
        !this.isFiltered &&
        reduction?.kind !== 'top-n' &&
        limit === Infinity &&
        this.outgrowsCache(this.idCount, columnSlots(columns)),
      startsNarrow: limit < Infinity || reduction?.kind === 'top-n',
      isCapped: this.relation.info.isRemote,
      onStep(unit, { trace, survivors }) {
        run.record.noteTrace(unit, trace);
        if (survivors) conditions?.publish(unit, survivors);
      },
    });
  }

  /** Evaluates `columns` for the rows with these ids, in id order. None of them may be deleted. */
  readByIds(
    rowIds: RowRanges,
    columns: Expr[],
    { isOnlyPass, keepsReferences, abandoned }: ById = {},
  ): AsyncGenerator<ScanBatch, void> {
    const { run } = this;
    const job: ScanJob = {
      filter: ALWAYS,
      columns,
      limit: Infinity,
      switches: run.switches,
      memoryLimit: run.memoryLimit,
      keepsReferences,
      lendsBatches: isOnlyPass && run.options.isStreamed,
    };
    if (!isOnlyPass) run.record.counters.add('RowsFetchedById', countRows(rowIds));
    return run.pass({
      job,
      splits: this.splitsHolding(rowIds, columns),
      isLong: this.outgrowsCache(countRows(rowIds), slotsOf(columns)),
      startsNarrow: false,
      isCapped: this.relation.info.isRemote,
      abandoned,
      onStep: (unit, { trace }) => isOnlyPass && run.record.noteVisit(unit, trace),
    });
  }

  /** Judged by the first unit that has rows, since a table may have thousands. */
  private outgrowsCache(rows: number, slots: readonly Slot[]): boolean {
    const { projection } = this;
    if (this.isUncounted) return rows === this.idCount;
    const unit = projection.units.findIndex(({ rowCount }) => rowCount > 0);
    if (unit < 0) return false;
    const rowBytes = projection.compressedBytes(unit, projection.leavesOf(slots)) / projection.units[unit].rowCount;
    return rows * rowBytes > BYTE_CACHE_CAPACITY;
  }

  private *filteredSplits(
    { filter, columns }: ScanJob,
    candidates: FilterPass['candidates'],
    conditions: Conditions | undefined,
  ): SplitSource {
    const { projection } = this;
    const outputs = columnSlots(columns);
    for (const { unit, settled, bound } of candidates) {
      const residual = residualOf(filter, ({ id }) => settled.get(id) ?? 'might');
      const filterSlots = slotsOf([residual]);
      const split = {
        ...projection.split(unit, [...new Set([...filterSlots, ...outputs])]),
        settled,
        survivors: conditions?.survivors(unit),
      };
      // Under a filter, the other columns may never be fetched.
      const bytes = projection.compressedBytes(
        unit,
        projection.leavesOf(filterSlots.length > 0 ? filterSlots : outputs),
      );
      yield { split, bound, bytes };
    }
  }

  private *splitsHolding(rowIds: RowRanges, columns: Expr[]): SplitSource {
    const { projection } = this;
    const { units } = projection;
    const slots = slotsOf(columns);
    const leaves = projection.leavesOf(slots);
    for (let id = rowIds.at(0); id !== undefined;) {
      const unit = this.unitOf(id);
      const { firstRow, rowCount } = units[unit];
      const rows = shift(clip(rowIds, firstRow, firstRow + rowCount), -firstRow);
      const bytes = (projection.compressedBytes(unit, leaves) * countRows(rows)) / rowCount;
      const split = { ...projection.split(unit, slots), rows };
      if (split.kind === 'merged') split.marks = this.run.record.units[unit].marks;
      yield { split: split.kind === 'stitched' ? { ...split, deletes: [] } : split, bytes };
      id = firstRowFrom(rowIds, firstRow + rowCount);
    }
  }
}
