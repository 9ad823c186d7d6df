import { sharedNow, speculative } from '../base/async';
import { cancelled, LakeError } from '../base/failure';
import { type Switches, switchesWithout } from '../base/optimisations';
import { loadUsualFormat } from '../formats/registry';
import type { IoContext } from '../io/object-reader';
import type { Io } from '../io/service';
import type { SourceLocation } from '../io/store';
import type { TicketReport } from '../io/ticket';
import { RunRecord } from '../profile/record';
import { addBusySpans } from '../profile/timeline';
import { parseSql } from '../query/sql/parse';
import type { ScanRequest } from '../query/sql/request';
import type { FileSetOptions } from '../tables/file-set/table';
import type { TableVersion } from '../tables/versions';
import { checkVersion, type OpenOptions, openSource } from '../tables/opening/open';
import type { Table } from '../tables/table';
import type { ScanBatch, ScannerHost } from './job';
import { DEFAULT_MEMORY_LIMIT } from './memory-limit';
import { type Schedule, Scheduler } from './scheduler';

/** Where the work happens: in this thread for the command, in workers for the page. */
export interface Runtime {
  io: Io;
  hosts: readonly ScannerHost[];
}

const warmUps = new WeakMap<Runtime, Promise<unknown>>();

/** Loads the usual reader's code everywhere, once. */
export function warmUp(runtime: Runtime): Promise<unknown> {
  const loading =
    warmUps.get(runtime) ?? Promise.allSettled([loadUsualFormat(), ...runtime.hosts.map((host) => host.warmUp())]);
  warmUps.set(runtime, loading);
  return loading;
}

export interface RunOptions extends FileSetOptions, Pick<OpenOptions, 'mayBrowse'> {
  disabled?: readonly string[];
  /** A capped pass pauses before the run would have fetched more than this. */
  byteCap?: number;
  /** For sorting and grouping, in bytes. */
  memoryLimit?: number;
  /** What `$keys` stands for. */
  keys?: readonly string[];
  /** Its rows are delivered once, and never read again for a grid, so its long reads are not worth caching. */
  isStreamed?: boolean;
  /** A lone Avro file is walked on opening, however large, so that its count of rows is known. */
  countsRows?: boolean;
}

export type Pass = Pick<Schedule, 'job' | 'splits' | 'startsNarrow' | 'onStep'> & {
  isCapped: boolean;
  /** It is known to read more than the byte cache holds, so it would only push out what is there. */
  isLong?: boolean;
  /** Stops this pass alone. */
  abandoned?: AbortSignal;
};

const isRemoteLocation = (location: SourceLocation): boolean =>
  location.kind === 'list' ? location.items.some(isRemoteLocation) : location.kind === 'url';

/** One query's claim on the runtime: all its IO and scanners, counted together and cancelled together. */
export class Run {
  readonly record = new RunRecord();
  readonly switches: Switches;
  readonly memoryLimit: number;
  byteCap: number;
  isPaused = false;
  bytesInFlight = 0;
  /** The worker that sent the latest batch. */
  lastSender = 0;
  private parsed: ScanRequest | undefined;
  private controller = new AbortController();
  /** Open tickets. One that the byte cap applies to has the bytes that the run had fetched before it. */
  private readonly tickets = new Map<number, number | undefined>();

  constructor(
    readonly runtime: Runtime,
    readonly options: RunOptions = {},
  ) {
    this.switches = switchesWithout(options.disabled ?? []);
    this.byteCap = options.byteCap ?? Infinity;
    this.memoryLimit = options.memoryLimit ?? DEFAULT_MEMORY_LIMIT;
  }

  /** Aborted by the next `cancel`. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  parse(sql: string): ScanRequest {
    if (this.parsed?.sql !== sql) this.parsed = { ...parseSql(sql), keys: this.options.keys };
    return this.parsed;
  }

  /**
   * `previous` is the same source as it was last opened, and is returned if it is provably still right. With `sql`, the
   * table may be fit for that query alone.
   */
  async open(location: SourceLocation, version: TableVersion = {}, previous?: Table, sql?: string): Promise<Table> {
    checkVersion(version);
    const request = (): ScanRequest | undefined => {
      try {
        return sql === undefined ? undefined : this.parse(sql);
      } catch (error) {
        // The source opens all the same, and planning reports the slip.
        if (error instanceof LakeError) return undefined;
        throw error;
      }
    };
    const { text, countsRows } = this.options;
    // A mention that is no use of the column costs only time.
    const skipsCounting = !countsRows && !/_row_position/i.test(sql ?? '');
    const open = async (context: IoContext): Promise<Table> => {
      if (!previous) void warmUp(this.runtime);
      const reused = this.switches['metadata-cache']
        ? await previous?.refresh(version, context, { text, skipsCounting })
        : undefined;
      if (reused) context.counters.add('MetadataCacheHits');
      if (reused) return reused;
      const opening = speculative(openSource(location, { ...this.options, version, request, skipsCounting }, context));
      // Parsed while the first request is on its way.
      request();
      return opening;
    };
    return this.withIo(open, isRemoteLocation(location));
  }

  async withIo<T>(work: (context: IoContext) => Promise<T>, isCapped = false): Promise<T> {
    const ticket = await this.openTicket(isCapped);
    try {
      return await work({
        io: this.runtime.io,
        ticket,
        counters: this.record.counters,
        switches: this.switches,
      });
    } finally {
      await this.closeTicket(ticket);
    }
  }

  async *pass({ isCapped, isLong, abandoned, onStep, ...pass }: Pass): AsyncGenerator<ScanBatch, void> {
    const { record } = this;
    const signal = abandoned ? AbortSignal.any([this.signal, abandoned]) : this.signal;
    const ticket = await this.openTicket(isCapped, isLong);
    const scheduler = new Scheduler({
      ...pass,
      hosts: this.runtime.hosts,
      ticket,
      signal,
      onStep: (unit, step, place) => {
        if (step.batch) this.lastSender = place.worker;
        addBusySpans(record.timeline, place.worker, step.busy);
        if (step.isLast)
          record.timeline.splits.push({ worker: place.worker, unit, start: place.startedAt, end: sharedNow() });
        record.counters.merge(step.counters);
        record.noteFileVisits(step.visits);
        record.noteReads(unit, step.reads);
        onStep(unit, step, place);
      },
    });
    try {
      yield* scheduler.batches();
    } finally {
      await Promise.all([this.closeTicket(ticket), scheduler.stop()]);
    }
  }

  /** Stops all that is under way. Work started afterwards, such as showing the rows found, goes ahead. */
  async cancel(): Promise<void> {
    this.controller.abort();
    this.controller = new AbortController();
    await Promise.all([...this.tickets.keys()].map((ticket) => this.closeTicket(ticket)));
    this.isPaused = false;
    this.bytesInFlight = 0;
  }

  async setByteCap(bytes: number): Promise<void> {
    this.byteCap = bytes;
    for (const [ticket, before] of this.tickets) {
      if (before !== undefined) await this.runtime.io.setByteCap(ticket, bytes - before);
    }
  }

  /** Brings the record up to date with the requests made so far. */
  async sync(): Promise<void> {
    const reports = await Promise.all([...this.tickets.keys()].map((ticket) => this.runtime.io.pollTicket(ticket)));
    for (const report of reports) this.absorb(report);
    this.isPaused = reports.some((report) => report?.paused);
    this.bytesInFlight = reports.reduce((sum, report) => sum + (report?.bytesInFlight ?? 0), 0);
  }

  private async openTicket(isCapped: boolean, isLong = false): Promise<number> {
    const { signal } = this;
    const before = isCapped ? (this.record.counters.snapshot().BytesFetched ?? 0) : undefined;
    const keeping = this.options.isStreamed ? 'keep-short' : 'keep';
    const caching = !this.switches['byte-cache'] ? 'off' : isLong ? 'use' : keeping;
    const ticket = await this.runtime.io.openTicket(before === undefined ? Infinity : this.byteCap - before, {
      caching,
      merges: this.switches.merge,
    });
    this.tickets.set(ticket, before);
    if (!signal.aborted) return ticket;
    await this.closeTicket(ticket);
    throw cancelled();
  }

  private async closeTicket(ticket: number): Promise<void> {
    if (this.tickets.delete(ticket)) this.absorb(await this.runtime.io.closeTicket(ticket));
  }

  private absorb(report: TicketReport | undefined): void {
    if (!report) return;
    this.record.counters.merge(report.counters);
    for (const request of report.requests) this.record.requests.push(request);
    if (report.requests.length > 0) this.record.version++;
  }
}
