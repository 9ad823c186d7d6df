import { transfer } from 'comlink';
import { speculative } from '../../engine/base/async';
import type { SourceLocation } from '../../engine/io/store';
import type { ProfileNode } from '../../engine/profile/tree';
import { profileReport } from '../../engine/scan/reports/report';
import { Run, type Runtime } from '../../engine/scan/run';
import { Scan } from '../../engine/scan/scan';
import { streamResult } from '../../engine/scan/stream';
import type { StreamedBatch } from '../protocol';
import { moving } from '../transport';

/** A whole result that is pulled batch by batch, apart from the run on show. The first pull opens its source. */
export class ResultStream {
  private readonly run: Run;
  private readonly batches: AsyncGenerator<StreamedBatch, void>;
  private scan: Scan | undefined;

  constructor(runtime: Runtime, location: SourceLocation, sql: string) {
    this.run = new Run(runtime, { isStreamed: true });
    this.batches = this.read(location, sql);
  }

  /** Pulls are answered in order, so the next may be asked for at once. `spent` buffers go to a scanner at work. */
  async pull(spent?: ArrayBuffer[]): Promise<StreamedBatch | undefined> {
    const { hosts } = this.run.runtime;
    if (spent) void speculative(hosts[this.run.lastSender].recycle(transfer(spent, spent)));
    const { value } = await this.batches.next();
    return value ? moving(value, value.batch) : undefined;
  }

  profile(): ProfileNode {
    return profileReport(this.run, this.scan).tree;
  }

  async close(): Promise<void> {
    await Promise.all([this.run.cancel(), this.batches.return()]);
  }

  private async *read(location: SourceLocation, sql: string): AsyncGenerator<StreamedBatch, void> {
    const table = await this.run.open(location, {}, undefined, sql);
    try {
      const scan = (this.scan = await Scan.plan(this.run, table, sql));
      for await (const { length, columns } of streamResult(scan))
        yield { fields: scan.fields, batch: { length, columns } };
    } finally {
      void speculative(table.close());
    }
  }
}
