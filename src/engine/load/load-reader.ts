// The dry run of a load: an ordinary scan, and a verdict on each of its rows.
import { breathe } from '../base/async';
import { badQuery, fail } from '../base/failure';
import { withTextOptions } from '../base/text-options';
import type { SourceLocation } from '../io/store';
import type { Run } from '../scan/run';
import { checkVersion, openSource } from '../tables/opening/open';
import type { Table, TableInfo } from '../tables/table';
import type { TableVersion } from '../tables/versions';
import { textSummaryOf } from '../tables/outline/insides';
import { type Input } from './inputs';
import { judge, type Verdicts } from './judge';
import { type Mapping, mappingOf } from './mapping';
import { type LoadPlan, planLoad } from './plan';
import type { LoadSettings } from './settings';
import { readSource, type SourceBatch } from './source';
import type { Target } from './target';

export interface LoadRequest {
  location: SourceLocation;
  version?: TableVersion;
  target: Target;
  settings: LoadSettings;
}

export type JudgedBatch = Verdicts & Pick<SourceBatch, 'progress' | 'sourceBytes'>;

function checkPlan(run: Run, info: TableInfo, { inputs, used, textTypes }: LoadPlan): void {
  if (textTypes.length > 0) throw new Error(`the reader did not take the type of ${textTypes[0][0]}`);
  if (!used.some((index) => inputs[index].origin === 'file')) {
    const advice = 'Match the columns by position, or give an expression for each.';
    throw badQuery('No column of the target is fed from the source', undefined, advice);
  }
  // A file tells of its misfits under its own names for the columns.
  if (textSummaryOf(info) && info.kind === 'lake' && (run.options.matching ?? 'name') !== 'name') {
    throw fail('unsupported', 'Text files are loaded together only if their columns are matched by name');
  }
}

/** A row beyond the sample may bring a key that the target wants, or a value that changes a type that nobody chose. */
function needsWholeSurvey(info: TableInfo, { inputs, used, textTypes }: LoadPlan): boolean {
  const text = textSummaryOf(info);
  if (!text || text.isWhole) return false;
  const chosen = new Set([
    ...textTypes.map(([name]) => name),
    ...text.columns.flatMap((column) => (column.isGiven ? [column.name] : [])),
  ]);
  const isGuessed = ({ name, origin }: Input): boolean =>
    origin === 'file' && !chosen.has(name) && text.columns.some((column) => column.name === name);
  return text.dialect.syntax === 'json' || used.some((index) => isGuessed(inputs[index]));
}

export class LoadReader {
  readonly mapping: Mapping;

  private constructor(
    private readonly run: Run,
    /** The run's own is renewed by a cancel, which would then be missed between two steps. */
    private readonly signal: AbortSignal,
    readonly table: Table,
    readonly plan: LoadPlan,
    target: Target,
  ) {
    this.mapping = mappingOf(table.info, target, plan);
  }

  /** `run` has the user's options for reading the source, and cancels the load. */
  static async open(run: Run, { location, version = {}, target, settings }: LoadRequest): Promise<LoadReader> {
    checkVersion(version);
    const { signal } = run;
    let text = withTextOptions(run.options.text, { describesRecords: true, isUnsplit: true });
    // A text file is opened again with what its plan asks for, until the plan asks for nothing more.
    for (;;) {
      await breathe(signal);
      const options = { ...run.options, mayBrowse: false, version, text };
      const table = await run.withIo((io) => openSource(location, options, io));
      try {
        const plan = planLoad(table.info, target, settings);
        const types = plan.textTypes.filter(([name]) => !text.types?.some(([asked]) => asked === name));
        const surveysWhole = text.surveysWhole === true || needsWholeSurvey(table.info, plan);
        if (types.length === 0 && surveysWhole === (text.surveysWhole === true)) {
          checkPlan(run, table.info, plan);
          return new LoadReader(run, signal, table, plan, target);
        }
        text = withTextOptions(text, { types, surveysWhole });
      } catch (error) {
        await table.close();
        throw error;
      }
      await table.close();
    }
  }

  /** A batch with no accepted row is one like any other: only the source ends the load. */
  async *batches(): AsyncGenerator<JudgedBatch, void> {
    const { run, plan, signal } = this;
    for await (const batch of readSource(run, this.table, plan)) {
      await breathe(signal);
      yield { ...judge(plan, batch), progress: batch.progress, sourceBytes: batch.sourceBytes };
    }
    await breathe(signal);
  }

  close(): Promise<void> {
    return this.table.close();
  }
}
