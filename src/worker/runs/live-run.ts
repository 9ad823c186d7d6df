import { sharedNow } from '../../engine/base/async';
import { sumOf } from '../../engine/base/collections';
import { fail, type Failure, toFailure } from '../../engine/base/failure';
import type { UnitEvidence } from '../../engine/profile/evidence';
import { skippedRows } from '../../engine/profile/funnel';
import { fingerprint } from '../../engine/query/fingerprint';
import { slotsOf } from '../../engine/query/plan';
import { BrowsedResult, type ResultWindow } from '../../engine/scan/browse';
import type { Finished } from '../../engine/scan/reports/profile-json';
import { countersOf } from '../../engine/scan/reports/report';
import type { Run } from '../../engine/scan/run';
import { Scan } from '../../engine/scan/scan';
import type { Table } from '../../engine/tables/table';
import type { ResultShape, RunState, RunStatus, WindowRequest } from '../protocol';
import type { RunSummary } from './run-log';

const STATUS_INTERVAL_MS = 100;
const FIRST_ROWS_AFTER_MS = 1500;
const REPORT_MS_PER_UNIT = 0.2;
const DENSE_BLOCK_ROWS = 1000;
const SPARSE_BLOCK_ROWS = 50;
const DENSE_SHARE = 0.05;

export type StatusListener = (status: RunStatus) => Promise<void> | void;

/** By bytes, for a source whose rows are not counted. */
const shareRead = (units: readonly UnitEvidence[]): number =>
  sumOf(units, ({ fate, readShare }) => readShare ?? Number(fate !== 'not-reached' && fate !== 'read')) / units.length;

/** A run that a page is watching: it finds the rows, serves windows of them, and reports as it goes. */
export class LiveRun {
  scan: Scan | undefined;
  result: BrowsedResult | undefined;
  tableId: number | undefined;
  private readonly windows = new Map<number, AbortController>();
  private state: RunState = 'running';
  private failure: Failure | undefined;
  private endedAt: number | undefined;
  private hasShownRows = false;
  private browsable = { rows: 0, blockRows: SPARSE_BLOCK_ROWS };
  private shown = { version: 0, at: 0 };
  private lastStatusAt = 0;
  private pausedMs = 0;
  private activities = 0;
  private timer: ReturnType<typeof setInterval> | undefined;

  constructor(
    readonly run: Run,
    readonly sql: string,
    private readonly listener: StatusListener,
  ) {}

  get planned(): Scan {
    if (!this.scan) throw fail('cancelled', 'The query has not been planned');
    return this.scan;
  }

  find(open: () => Promise<{ id: number; table: Table }>): Promise<void> {
    return this.reporting(async () => {
      try {
        const { id, table } = await open();
        this.tableId = id;
        if (this.state === 'cancelled') return;
        this.scan = await Scan.plan(this.run, table, this.sql);
        this.result = new BrowsedResult(this.scan);
        await this.result.find();
        if (this.state === 'running') this.state = 'done';
      } catch (error) {
        const failure = toFailure(error);
        if (this.state === 'running') [this.state, this.failure] = ['failed', failure];
      } finally {
        this.endedAt = sharedNow();
      }
    });
  }

  window({ id, start, end, columns, fetchesBlobs }: WindowRequest): Promise<ResultWindow> {
    const controller = new AbortController();
    this.windows.set(id, controller);
    // The time to the first rows is part of the query's; later scrolling is not.
    const isTimed = !this.hasShownRows && this.endedAt !== undefined;
    if (isTimed) [this.hasShownRows, this.endedAt] = [true, undefined];
    return this.reporting(async () => {
      try {
        if (!this.result) throw fail('cancelled', 'The query has no result');
        return await this.result.rows.window(start, end, columns, {
          keepsReferences: !fetchesBlobs,
          abandoned: controller.signal,
        });
      } finally {
        this.windows.delete(id);
        if (isTimed) this.endedAt = sharedNow();
      }
    });
  }

  abandon(window: number): void {
    this.windows.get(window)?.abort();
  }

  /** The id of the first row in one of a table's files, if the plan has it. */
  firstIdOf(file: string): number | undefined {
    const { lake, units } = this.planned.projection;
    for (let unit = 0; lake && unit < units.length; unit++) {
      const found = lake.describe(unit).files.find(({ id }) => id === file);
      if (found) return units[unit].firstRow + found.start;
    }
    return undefined;
  }

  cancel(): Promise<void> {
    if (this.state === 'running') this.state = 'cancelled';
    return this.reporting(() => this.run.cancel());
  }

  shape(): ResultShape {
    const { query, fields, projection, isFiltered } = this.planned;
    const key = query.order.at(0);
    const keyPrint = key && fingerprint(key.expr);
    const column = key ? query.outputs.findIndex(({ expr }) => fingerprint(expr) === keyPrint) : -1;
    return {
      fields,
      leaves: query.outputs.map(({ expr }) => (query.grouping ? [] : projection.leavesOf(slotsOf([expr])))),
      sortedBy: key && column >= 0 ? { column, descending: key.descending } : undefined,
      isFiltered,
      isHeldBack: query.grouping !== undefined || query.order.length > 0,
      isTraceable: projection.lake !== undefined,
    };
  }

  finished(): Finished {
    const { run, scan, sql, failure } = this;
    return { run, scan, sql, failure, elapsedMs: this.elapsedMs() };
  }

  summary(id: number): RunSummary {
    const { run, scan, sql, state } = this;
    const [source, disabled] = [scan?.relation.info.name, [...(run.options.disabled ?? [])]];
    const rowCount = this.result?.rows.count ?? 0;
    return { id, source, sql, disabled, state, rowCount, elapsedMs: this.elapsedMs(), counters: countersOf(run, scan) };
  }

  /** Sends the status while `work` runs, and once more before it returns, so that the page is never behind. */
  async reporting<T>(work: () => Promise<T>): Promise<T> {
    if (this.activities++ === 0) this.timer = setInterval(() => void this.publish(), STATUS_INTERVAL_MS);
    try {
      return await work();
    } finally {
      if (--this.activities === 0) clearInterval(this.timer);
      await this.publish();
    }
  }

  private elapsedMs(): number {
    return (this.endedAt ?? sharedNow()) - this.run.record.startedAt - this.pausedMs;
  }

  private async publish(): Promise<void> {
    await this.run.sync();
    await this.listener(this.status());
  }

  private tally(): { decided: number; visited: number; matched: number } {
    const tally = { decided: 0, visited: 0, matched: 0 };
    for (const unit of this.run.record.units) {
      const visited = unit.filteredRows + unit.matchedRows;
      if (unit.fate === 'read') tally.decided += visited + skippedRows(unit);
      else if (unit.fate !== 'not-reached') tally.decided += unit.rowCount;
      tally.visited += visited;
      tally.matched += unit.matchedRows;
    }
    return tally;
  }

  /** A block that grows is fetched again, so a running scan offers its first rows once, and then only whole blocks. */
  private offerRows(found: number, isDense: boolean, isRunning: boolean): void {
    if (isRunning && sharedNow() - this.run.record.startedAt < FIRST_ROWS_AFTER_MS) return;
    const { rows, blockRows } = this.browsable;
    if (rows === 0) this.browsable = { rows: found, blockRows: isDense ? DENSE_BLOCK_ROWS : SPARSE_BLOCK_ROWS };
    else this.browsable.rows = isRunning ? Math.max(rows, found - (found % blockRows)) : found;
  }

  private status(): RunStatus {
    const { run, scan } = this;
    const { BytesFetched = 0, Requests = 0, BytesFromMemory = 0, BytesFromDisk = 0 } = run.record.counters.snapshot();
    const { decided, visited, matched } = this.tally();
    const state = (this.state === 'running' || this.state === 'done') && run.isPaused ? 'paused' : this.state;
    const rowCount = this.result?.rows.count ?? 0;
    const now = sharedNow();
    const isDense =
      scan?.query.grouping !== undefined || (scan?.query.order.length === 0 && matched >= DENSE_SHARE * visited);
    this.offerRows(rowCount, isDense, state === 'running');
    // A record of many row groups is dear to copy, so the views look at it less often.
    if (state !== 'running' || now - this.shown.at > run.record.units.length * REPORT_MS_PER_UNIT) {
      this.shown = { version: run.record.version, at: now };
    }
    if (state === 'paused') this.pausedMs += now - this.lastStatusAt;
    this.lastStatusAt = now;
    return {
      state,
      tableId: this.tableId,
      notices: [...run.record.notices],
      rowCount,
      isCounted: this.state === 'done',
      browsableRows: this.browsable.rows,
      blockRows: this.browsable.blockRows,
      isPlanned: scan !== undefined,
      progress: scan?.isUncounted ? shareRead(run.record.units) : decided / Math.max(1, scan?.idCount ?? 1),
      bytes: BytesFetched + run.bytesInFlight,
      cachedBytes: BytesFromMemory + BytesFromDisk,
      requests: Requests,
      byteCap: run.byteCap,
      elapsedMs: this.elapsedMs(),
      failure: this.failure,
      version: this.shown.version,
    };
  }
}
