import { breathe } from '../../engine/base/async';
import { toUtf8 } from '../../engine/base/bytes';
import { cancelled } from '../../engine/base/failure';
import type { Field } from '../../engine/data/types';
import type { Batch } from '../../engine/data/vector';
import { ENCODERS, type ExportFormat } from '../../engine/export/encoders';
import { inSlices } from '../../engine/export/slices';
import { Run, type Runtime } from '../../engine/scan/run';
import { Scan } from '../../engine/scan/scan';
import { streamResult } from '../../engine/scan/stream';
import type { Table } from '../../engine/tables/table';
import { type Destination, pickedFile, Spool, sweepDrafts } from './destinations';
import type { LiveRun } from '../runs/live-run';
import type { ExportProgress, ExportRequest, ExportResult } from '../protocol';

const PROGRESS_EVERY_MS = 100;

/** One export: a run of its own, which the grid's runs neither count nor stop. */
class Export {
  /** A run takes new work after `cancel`, so this is what ends the export for good. */
  private readonly stopping = new AbortController();
  private rows = 0;
  private bytes = 0;

  constructor(readonly run: Run) {}

  async write(table: Table, sql: string, request: ExportRequest, destination: Destination): Promise<ExportResult> {
    const { signal } = this.stopping;
    const scan = await Scan.plan(this.run, table, sql);
    const encode = await ENCODERS[request.format](scan.fields, request.isVerbatim);
    await breathe(signal);
    for await (const piece of encode(this.counted(inSlices(streamResult(scan))), this.run.record.counters)) {
      const bytes = typeof piece === 'string' ? toUtf8(piece) : piece;
      this.bytes += bytes.length;
      await destination.write(bytes as Uint8Array<ArrayBuffer>);
      await breathe(signal);
    }
    if (signal.aborted) throw cancelled();
    const file = await destination.commit();
    return { rows: this.rows, bytes: this.bytes, notices: [...this.run.record.notices], file };
  }

  async progress(): Promise<ExportProgress> {
    const { run, rows, bytes } = this;
    await run.sync();
    const fetchedBytes = (run.record.counters.snapshot().BytesFetched ?? 0) + run.bytesInFlight;
    return { rows, bytes, fetchedBytes, pausedAt: run.isPaused ? run.byteCap : undefined };
  }

  stop(): Promise<void> {
    this.stopping.abort();
    return this.run.cancel();
  }

  private async *counted(batches: AsyncIterable<Batch>): AsyncGenerator<Batch, void> {
    for await (const batch of batches) {
      await breathe(this.stopping.signal);
      yield batch;
      this.rows += batch.length;
    }
  }
}

/** Writes the whole result of the run on show to a file, one export at a time. */
export class ExportDesk {
  private current: Export | undefined;

  constructor(private readonly runtime: Runtime) {
    void sweepDrafts();
  }

  /** Fails as the export would, for a column that the format cannot hold. */
  async check(fields: readonly Field[], format: ExportFormat): Promise<void> {
    await ENCODERS[format](fields, false);
  }

  /** `table` is the one that `live` read, so the rows are of its snapshot, whatever has been committed since. */
  async write(
    { run: shown, sql }: LiveRun,
    table: Table,
    request: ExportRequest,
    listener: (progress: ExportProgress) => unknown,
  ): Promise<ExportResult> {
    void this.cancel();
    const job = new Export(new Run(this.runtime, { ...shown.options, byteCap: shown.byteCap, isStreamed: true }));
    this.current = job;
    const timer = setInterval(() => void job.progress().then(listener), PROGRESS_EVERY_MS);
    let destination: Destination | undefined;
    try {
      destination = request.handle ? await pickedFile(request.handle) : new Spool();
      return await job.write(table, sql, request, destination);
    } catch (error) {
      await destination?.discard();
      throw error;
    } finally {
      clearInterval(timer);
      if (this.current === job) this.current = undefined;
      await job.stop();
    }
  }

  async setByteCap(bytes: number): Promise<void> {
    await this.current?.run.setByteCap(bytes);
  }

  async cancel(): Promise<void> {
    await this.current?.stop();
  }
}
