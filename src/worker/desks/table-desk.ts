import { fail } from '../../engine/base/failure';
import { Memo } from '../../engine/base/memo';
import { decodeReference } from '../../engine/data/blob-reference';
import type { RowRanges } from '../../engine/data/row-ranges';
import type { IoContext } from '../../engine/io/object-reader';
import { Enquiry, type EnquiryProgress } from '../../engine/scan/history/enquiry';
import { versionsOf } from '../../engine/scan/history/line';
import { matchRanges } from '../../engine/scan/history/match-ranges';
import { Run, type Runtime } from '../../engine/scan/run';
import { type PathSurvey, surveyPaths } from '../../engine/scan/reports/survey-paths';
import type { Bucket } from '../../engine/tables/outline/buckets';
import { columnWeights } from '../../engine/tables/outline/column-weights';
import { FileTable } from '../../engine/tables/files/file-table';
import type { DataFile, LakeTable, RangeMap } from '../../engine/tables/lake';
import type { History } from '../../engine/tables/versions';
import { deletedBy } from '../../engine/tables/registry';
import { fetchBlobs } from '../../engine/tables/stitch/blobs';
import { openColumnar } from '../../engine/tables/stitch/open-part';
import { isLake, type SingleFileTable, type Table } from '../../engine/tables/table';
import type { HistoryDesk } from './history-desk';
import type { HistoryAnswers, HistoryQuestion, SurveyProgress, SurveyRequest } from '../protocol';

const REMEMBERED_FILES = 8;

/** Answers the views' questions about an open table. Its reads are no part of a query, and stay out of the run's figures. */
export class TableDesk {
  private readonly maps = new Memo<'map', RangeMap>();
  private readonly files = new Memo<string, SingleFileTable>(REMEMBERED_FILES);
  private readonly histories = new Memo<'line' | 'whole', History>();
  private readonly desks = new Memo<'desk', HistoryDesk>();
  private readonly questions = new Map<number, Enquiry>();
  private readonly trials = new Set<Enquiry>();
  private readonly surveys = new Map<number, Run>();
  private readonly holds = new Set<Promise<unknown>>();

  constructor(
    readonly id: number,
    /** Runs with the same key share what has been read of the source. */
    readonly key: string,
    readonly table: Table,
    private readonly runtime: Runtime,
  ) {}

  get lake(): LakeTable {
    if (!isLake(this.table)) throw fail('unsupported', 'This source is a single file');
    return this.table;
  }

  aside<T>(work: (io: IoContext) => Promise<T>): Promise<T> {
    return new Run(this.runtime).withIo(work);
  }

  /** The table stays open until `work` ends, even if the page moves on to another. */
  holding<T>(work: Promise<T>): Promise<T> {
    this.holds.add(work);
    return work.finally(() => this.holds.delete(work));
  }

  /** The source itself, or one of a table's files. */
  async file(id: string | undefined): Promise<SingleFileTable> {
    if (!isLake(this.table)) return this.table;
    const open = async (io: IoContext): Promise<SingleFileTable> => {
      const { object, file } = await openColumnar(await this.lake.partOf(id ?? '', io), io);
      return new FileTable(io.io, object, file);
    };
    return this.files.get(id ?? '', 0, () => this.aside(open));
  }

  history(extent: 'line' | 'whole'): Promise<History> {
    return this.histories.get(extent, 0, () => this.aside((io) => versionsOf(this.lake).history(extent, io)));
  }

  historyDesk(): Promise<HistoryDesk> {
    return this.desks.get('desk', 0, async () => {
      const [{ HistoryDesk }, history] = await Promise.all([import('./history-desk'), this.history('whole')]);
      return new HistoryDesk(this.lake, history, (work) => this.aside(work));
    });
  }

  /** `id` is the page's, so that it can be cancelled. */
  ask(
    id: number,
    question: HistoryQuestion,
    byteCap: number,
    listener: (progress: EnquiryProgress) => unknown,
  ): Promise<HistoryAnswers[keyof HistoryAnswers]> {
    const enquiry = new Enquiry(this.runtime, question.kind === 'fate' && !question.isUncapped ? byteCap : Infinity);
    this.questions.set(id, enquiry);
    const answer = async (): Promise<HistoryAnswers[keyof HistoryAnswers]> =>
      (await this.historyDesk()).answer(enquiry, question);
    return enquiry.pursue(answer, listener).finally(() => this.questions.delete(id));
  }

  async cancelQuestion(id: number): Promise<void> {
    await this.questions.get(id)?.cancel();
  }

  rangeMap(): Promise<RangeMap> {
    return this.maps.get('map', 0, () => this.aside((io) => this.lake.rangeMap(io)));
  }

  buckets(): Promise<Bucket[]> {
    return this.aside(async (io) => (await this.lake.keyed?.buckets(io)) ?? []);
  }

  /** Fills in the commits of compacted files, which take a search of the history. */
  async findCommits(files: readonly DataFile[]): Promise<void> {
    const unknown = files.filter(({ isCompacted, snapshot }) => isCompacted && snapshot === undefined);
    if (unknown.length === 0 || !this.lake.info.isStitched) return;
    const mapped = (await this.rangeMap().catch(() => undefined))?.ranges.flatMap((range) => range.files);
    for (const file of unknown) file.snapshot = mapped?.find(({ id }) => id === file.id)?.snapshot;
  }

  columnWeights(): Promise<number[]> {
    return this.aside(async (io) => columnWeights(this.lake, await this.rangeMap(), io));
  }

  deletedRows(range: number): Promise<RowRanges> {
    return this.aside(async (io) => deletedBy(await this.lake.deletesOf(range, io), io));
  }

  async blob(reference: Uint8Array, io: IoContext): Promise<Uint8Array> {
    const [bytes] = await fetchBlobs([decodeReference(reference)], this.lake.folder.id, io);
    return (bytes as Uint8Array).slice();
  }

  async matchRanges(condition: string, byteCap: number): Promise<Map<string, number>> {
    const enquiry = new Enquiry(this.runtime, byteCap);
    this.trials.add(enquiry);
    return enquiry.pursue(() => matchRanges(enquiry, this.lake, condition)).finally(() => this.trials.delete(enquiry));
  }

  async cancelMatching(): Promise<void> {
    await Promise.all([...this.trials].map((trial) => trial.cancel()));
  }

  surveyPaths(
    { id, column, rows }: SurveyRequest,
    listener: (progress: SurveyProgress) => unknown,
  ): Promise<PathSurvey> {
    const run = new Run(this.runtime);
    this.surveys.set(id, run);
    return surveyPaths(run, this.table, column, rows, listener).finally(() => this.surveys.delete(id));
  }

  async cancelSurvey(id: number): Promise<void> {
    await this.surveys.get(id)?.cancel();
  }

  async close(): Promise<void> {
    await Promise.all(
      [...this.trials, ...this.questions.values(), ...this.surveys.values()].map((work) => work.cancel()),
    );
    await Promise.allSettled(this.holds);
    await this.table.close();
  }
}
