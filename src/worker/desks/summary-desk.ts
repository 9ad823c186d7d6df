// Works out column summaries for the Schema view. Its reads are no part of a query.
import { Run, type Runtime } from '../../engine/scan/run';
import { selecting, summariesFromMetadata, summariesFromScan, type SummaryProgress } from '../../engine/summaries';
import type { ColumnSummary } from '../../engine/summaries/summary';
import type { Table } from '../../engine/tables/table';
import type { RunRequest } from '../protocol';

export interface SummaryRequest {
  /** Unique, so that it can be cancelled. */
  id: number;
  /** As SQL names them. */
  columns: string[];
  extent: 'metadata' | 'sample' | 'all';
}

export class SummaryDesk {
  private readonly runs = new Map<number, Run>();

  constructor(private readonly runtime: Runtime) {}

  async summarise(
    open: Table,
    { location, version, matching, skipsMissing, text }: RunRequest,
    { id, columns, extent }: SummaryRequest,
    listener: (progress: SummaryProgress) => unknown,
  ): Promise<ColumnSummary[]> {
    const run = new Run(this.runtime, { matching, skipsMissing, text });
    this.runs.set(id, run);
    let table = open;
    try {
      // A set of files was opened for one query, which may have ruled some of them out.
      const isSet = open.info.kind === 'lake' && open.info.branch === undefined;
      if (isSet) table = await run.open(location, version, undefined, selecting(columns));
      return await (extent === 'metadata'
        ? summariesFromMetadata(run, table, columns)
        : summariesFromScan(run, table, columns, extent, listener));
    } finally {
      this.runs.delete(id);
      if (table !== open) await table.close();
    }
  }

  async cancel(id: number): Promise<void> {
    await this.runs.get(id)?.cancel();
  }
}
