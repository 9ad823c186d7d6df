// Runs a load to its end, counting its rows and writing them where the caller asks.
import { toUtf8 } from '../base/bytes';
import type { Field } from '../data/types';
import type { Batch } from '../data/vector';
import type { ByteSink } from '../export/sink';
import type { Run } from '../scan/run';
import { textSummaryOf } from '../tables/outline/insides';
import { type Finding, findingLine, FINDINGS_HEADER } from './findings';
import { type JudgedBatch, LoadReader, type LoadRequest } from './load-reader';
import { type Cause, type LoadCounts, Tally } from './tally';

export interface BatchWriter {
  write(batch: Batch): Promise<void>;
  finish(): Promise<void>;
}

export interface LoadOutputs {
  /** Called before any row is read. */
  accepted?: (fields: readonly Field[]) => Promise<BatchWriter>;
  /** These two take CSV. */
  rejected?: ByteSink;
  nulled?: ByteSink;
  /** `counts` include the batch. */
  onBatch?: (batch: JudgedBatch, counts: LoadCounts) => void;
}

export interface LoadReport extends LoadCounts {
  /** Those of the accepted rows. */
  fields: Field[];
  /** Whether a finding's `line` is a line of text, or else a row's position. */
  hasLines: boolean;
  findingCounts: Tally['findingCounts'];
  causes: Cause[];
  /** Of the source and its values. */
  notices: string[];
  /** Of the columns that the settings leave out. */
  mappingNotices: string[];
}

export async function parquetWriter(fields: readonly Field[], sink: ByteSink): Promise<BatchWriter> {
  const { ParquetExport } = await import('../export/parquet-export');
  return new ParquetExport(fields, sink);
}

async function writeFindings(sink: ByteSink | undefined, findings: readonly Finding[]): Promise<void> {
  if (sink && findings.length > 0) await sink(toUtf8(findings.map(findingLine).join('')));
}

export async function checkLoad(run: Run, request: LoadRequest, outputs: LoadOutputs = {}): Promise<LoadReport> {
  const reader = await LoadReader.open(run, request);
  try {
    const { plan, table, mapping } = reader;
    const tally = new Tally(plan.fields);
    const accepted = await outputs.accepted?.(plan.fields);
    for (const sink of [outputs.rejected, outputs.nulled]) await sink?.(toUtf8(FINDINGS_HEADER));
    for await (const batch of reader.batches()) {
      tally.add(batch);
      await accepted?.write(batch.accepted);
      await writeFindings(outputs.rejected, batch.rejected);
      await writeFindings(outputs.nulled, batch.nulled);
      outputs.onBatch?.(batch, { ...tally.counts });
    }
    await accepted?.finish();
    // A text reader warns that its types rest on a sample, but a load relies on no such type.
    const sourceNotices = table.info.notices.filter((notice) => !/were found from [\d,]+ of its rows/.test(notice));
    return {
      ...tally.counts,
      fields: plan.fields,
      hasLines: textSummaryOf(table.info) !== undefined,
      findingCounts: tally.findingCounts,
      causes: tally.causes(),
      notices: [...sourceNotices, ...run.record.notices, ...tally.notices()],
      mappingNotices: mapping.notices,
    };
  } finally {
    await reader.close();
  }
}
