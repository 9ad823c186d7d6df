import { type Failure, toFailure } from '../../engine/base/failure';
import type { TextOptions } from '../../engine/base/text-options';
import { cellText } from '../../engine/data/text';
import type { Field } from '../../engine/data/types';
import type { SourceLocation } from '../../engine/io/store';
import { type BatchWriter, checkLoad, type LoadReport, parquetWriter } from '../../engine/load/check';
import { targetOfColumns } from '../../engine/load/column-list';
import type { Finding } from '../../engine/load/findings';
import type { JudgedBatch, LoadRequest } from '../../engine/load/load-reader';
import { describeColumn, type DescribedColumn, type Mapping, mappingOf } from '../../engine/load/mapping';
import { planLoad } from '../../engine/load/plan';
import type { LoadSettings } from '../../engine/load/settings';
import type { LoadCounts } from '../../engine/load/tally';
import { openTarget, type Target } from '../../engine/load/target';
import { Run, type RunOptions, type Runtime } from '../../engine/scan/run';
import type { TableInfo } from '../../engine/tables/table';

const SHOWN_FINDINGS = 5000;
const SHOWN_ROWS = 100;
const SHOWN_PROBLEMS = 50;
const SHOWN_RECORD_CHARACTERS = 2000;
const SHOWN_CELL_CHARACTERS = 200;
const PROGRESS_EVERY_MS = 100;

export type TargetChoice = { columns: string } | { location: SourceLocation; text?: TextOptions };

export interface OpenTarget {
  target: Target;
  columns: DescribedColumn[];
}

export interface LoadProgress extends LoadCounts {
  /** From 0 to 1, where it can be told. */
  share: number | undefined;
}

/** The first of each kind of row. The files have them all. */
interface Shown {
  loaded: (string | null)[][];
  rejected: Finding[];
  nulled: Finding[];
}

export interface LoadResult {
  report: LoadReport;
  shown: Shown;
  files: { loaded: Blob | Failure; rejected: Blob; nulled: Blob };
}

/** Each piece becomes a Blob at once, which the browser may keep on disk. */
class BlobFile {
  private readonly pieces: Blob[] = [];

  readonly sink = (bytes: Uint8Array): void => void this.pieces.push(new Blob([bytes as Uint8Array<ArrayBuffer>]));

  whole(type: string): Blob {
    return new Blob(this.pieces, { type });
  }
}

/** The verdicts stand even where Parquet cannot hold the rows, so that failure costs only the download. */
class AcceptedFile extends BlobFile {
  failure: Failure | undefined;

  async open(fields: readonly Field[]): Promise<BatchWriter> {
    const writer = await this.attempt(() => parquetWriter(fields, this.sink));
    return {
      write: (batch) => this.attempt(async () => writer?.write(batch)),
      finish: () => this.attempt(async () => writer?.finish()),
    };
  }

  private async attempt<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      return this.failure ? undefined : await work();
    } catch (error) {
      if (toFailure(error).kind !== 'unsupported') throw error;
      this.failure = toFailure(error);
      return undefined;
    }
  }
}

function keepFirst(shown: Shown, batch: JudgedBatch): void {
  for (const kind of ['rejected', 'nulled'] as const) {
    for (const { record, problems, ...place } of batch[kind].slice(0, SHOWN_FINDINGS - shown[kind].length)) {
      const isLong = record.length > SHOWN_RECORD_CHARACTERS;
      const start = isLong ? `${record.slice(0, SHOWN_RECORD_CHARACTERS)}…` : record;
      shown[kind].push({ ...place, record: start, problems: problems.slice(0, SHOWN_PROBLEMS) });
    }
  }
  const { length, columns } = batch.accepted;
  for (let row = 0; row < length && shown.loaded.length < SHOWN_ROWS; row++) {
    shown.loaded.push(columns.map((column) => cellText(column, row, SHOWN_CELL_CHARACTERS)));
  }
}

/** Answers the Load check view. It runs one check at a time. */
export class LoadDesk {
  private run: Run | undefined;

  constructor(private readonly runtime: Runtime) {}

  async target(choice: TargetChoice): Promise<OpenTarget> {
    const target =
      'columns' in choice
        ? targetOfColumns(choice.columns)
        : await openTarget(new Run(this.runtime, { text: choice.text }), choice.location);
    return { target, columns: target.columns.map(describeColumn) };
  }

  map(source: TableInfo, target: Target, settings: LoadSettings): Mapping {
    return mappingOf(source, target, planLoad(source, target, settings));
  }

  async check(
    request: LoadRequest,
    options: RunOptions,
    listener: (progress: LoadProgress) => unknown,
  ): Promise<LoadResult> {
    void this.cancel();
    // The user has asked for every row, and the view says so beforehand.
    const run = (this.run = new Run(this.runtime, { ...options, byteCap: Infinity, isStreamed: true }));
    const [loaded, rejected, nulled] = [new AcceptedFile(), new BlobFile(), new BlobFile()];
    const shown: Shown = { loaded: [], rejected: [], nulled: [] };
    let toldAt = -Infinity;
    const report = await checkLoad(run, request, {
      accepted: (fields) => loaded.open(fields),
      rejected: rejected.sink,
      nulled: nulled.sink,
      onBatch(batch, counts) {
        keepFirst(shown, batch);
        if (performance.now() - toldAt < PROGRESS_EVERY_MS) return;
        toldAt = performance.now();
        void listener({ ...counts, share: batch.progress });
      },
    });
    const files = {
      loaded: loaded.failure ?? loaded.whole('application/vnd.apache.parquet'),
      rejected: rejected.whole('text/csv'),
      nulled: nulled.whole('text/csv'),
    };
    return { report, shown, files };
  }

  async cancel(): Promise<void> {
    await this.run?.cancel();
  }
}
