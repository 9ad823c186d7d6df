import { fail } from '../engine/base/failure';
import { Run, type Runtime } from '../engine/scan/run';
import type { TableInfo } from '../engine/tables/table';
import { LiveRun, type StatusListener } from './runs/live-run';
import type { OpenedScan, RunRequest } from './protocol';
import { type RunHistory, RunLog } from './runs/run-log';
import type { SavedDesk } from './desks/saved-desk';
import { TableDesk } from './desks/table-desk';

/** A remote scan pauses here until the user lets it go on. */
export const DEFAULT_BYTE_CAP = 256_000_000;

export const gone = (): Error => fail('cancelled', 'A later query has replaced this one');

const notSaved = (): Error =>
  fail('not-found', 'A saved scan does not hold this', { advice: 'Open the source itself to see it.' });

type Ending = () => Promise<void>;

interface Shown {
  id: number;
  run: LiveRun;
  request: RunRequest;
}

/** The open table and the run on show. The page names both by id, so that a late question gets no wrong answer. */
export class Stage {
  private open: TableDesk | undefined;
  private live: Shown | undefined;
  /** The saved scan that is on show, in place of a run. Its desk comes once the file has been read. */
  private saved: { id: number; desk?: SavedDesk } | undefined;
  private readonly log = new RunLog();
  private readonly runEndings: Ending[] = [];
  private readonly sourceEndings: Ending[] = [];
  private isStale = false;

  constructor(
    readonly runtime: Runtime,
    private nextId: number,
  ) {}

  onRunEnd(ending: Ending): void {
    this.runEndings.push(ending);
  }

  onSourceEnd(ending: Ending): void {
    this.sourceEndings.push(ending);
  }

  async start(id: number, request: RunRequest, listener: StatusListener): Promise<void> {
    this.retire(request.sourceKey);
    const { sql, disabled, keys, matching, skipsMissing, text } = request;
    const options = { disabled, keys, matching, skipsMissing, text, byteCap: DEFAULT_BYTE_CAP, mayBrowse: true };
    const run = new LiveRun(new Run(this.runtime, options), sql, listener);
    this.live = { id, run, request };
    await run.find(() => this.openTable(run, request));
  }

  async openSaved(id: number, file: Blob, name: string): Promise<OpenedScan> {
    this.retire(undefined);
    void this.open?.close();
    this.open = undefined;
    const saved: { id: number; desk?: SavedDesk } = (this.saved = { id });
    const { SavedDesk: Desk } = await import('./desks/saved-desk');
    saved.desk = await Desk.open(this.nextId++, file, name);
    return saved.desk.summary();
  }

  /** The next run opens its source afresh. */
  forgetTable(): void {
    this.isStale = true;
  }

  history(): RunHistory {
    return this.log.history(this.live?.run.summary(this.live.id));
  }

  shown(): Shown {
    if (!this.live) throw gone();
    return this.live;
  }

  runIfShown(id: number): LiveRun | undefined {
    return this.live?.id === id ? this.live.run : undefined;
  }

  run(id: number): LiveRun {
    return this.runIfShown(id) ?? this.missing();
  }

  deskIfOpen(id: number | undefined): TableDesk | undefined {
    return this.open?.id === id ? this.open : undefined;
  }

  desk(id: number | undefined): TableDesk {
    return this.deskIfOpen(id) ?? this.missing();
  }

  deskOf(live: LiveRun): TableDesk {
    return this.desk(live.tableId);
  }

  savedRun(id: number): SavedDesk | undefined {
    return this.saved?.id === id ? this.saved.desk : undefined;
  }

  savedTable(tableId: number): SavedDesk | undefined {
    return this.saved?.desk?.tableId === tableId ? this.saved.desk : undefined;
  }

  tableInfo(tableId: number): TableInfo {
    return this.savedTable(tableId)?.info() ?? this.desk(tableId).table.info;
  }

  private missing(): never {
    throw this.saved ? notSaved() : gone();
  }

  /** Ends what is on show, and the work that belongs to it. */
  private retire(nextSourceKey: string | undefined): void {
    const last = this.live;
    [this.live, this.saved] = [undefined, undefined];
    void last?.run.cancel().then(() => this.log.add(last.run.summary(last.id)));
    const leavesSource = nextSourceKey !== last?.request.sourceKey;
    for (const end of [...this.runEndings, ...(leavesSource ? this.sourceEndings : [])]) void end();
  }

  private async openTable(live: LiveRun, { sourceKey: key, location, version }: RunRequest): Promise<TableDesk> {
    const known = this.open?.key === key && !this.isStale ? this.open : undefined;
    this.isStale = false;
    const table = await live.run.open(location, version, known?.table, live.sql);
    if (known && table === known.table) return known;
    if (this.live?.run !== live) {
      await table.close();
      throw gone();
    }
    void this.open?.close();
    return (this.open = new TableDesk(this.nextId++, key, table, this.runtime));
  }
}
