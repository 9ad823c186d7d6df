import type { RowRanges } from '../../engine/data/row-ranges';
import type { FileLayout } from '../../engine/formats/description';
import type { EnquiryProgress } from '../../engine/scan/history/enquiry';
import type { PathSurvey } from '../../engine/scan/reports/survey-paths';
import type { SummaryProgress } from '../../engine/summaries';
import type { ColumnSummary } from '../../engine/summaries/summary';
import type { Bucket } from '../../engine/tables/outline/buckets';
import type { RangeMap } from '../../engine/tables/lake';
import type { History, Recorded } from '../../engine/tables/versions';
import type { FileTableInfo, TableInfo } from '../../engine/tables/table';
import type { HistoryAnswers, HistoryQuestion, MetadataEntry, SurveyProgress, SurveyRequest } from '../protocol';
import type { SummaryDesk, SummaryRequest } from '../desks/summary-desk';
import { type Stage, DEFAULT_BYTE_CAP } from '../stage';

/** What the open table holds, whatever the query. */
export class TableService {
  private summaries: Promise<SummaryDesk> | undefined;

  constructor(private readonly stage: Stage) {}

  tableInfo(tableId: number): TableInfo {
    return this.stage.tableInfo(tableId);
  }

  async fileInfo(tableId: number, file?: string): Promise<FileTableInfo> {
    return (this.stage.savedTable(tableId)?.file(file) ?? (await this.stage.desk(tableId).file(file))).info;
  }

  async layout(tableId: number, file?: string): Promise<FileLayout> {
    const saved = this.stage.savedTable(tableId);
    if (saved) return saved.layout(file);
    const desk = this.stage.desk(tableId);
    const table = await desk.file(file);
    return desk.aside((io) => table.layout(io));
  }

  history(tableId: number, extent: 'line' | 'whole'): Promise<History> {
    return this.stage.desk(tableId).history(extent);
  }

  async metadata(tableId: number, commit: string, path: readonly number[]): Promise<MetadataEntry[]> {
    return (await this.stage.desk(tableId).historyDesk()).metadata(commit, path);
  }

  async recorded(tableId: number, commit: string, path: readonly number[]): Promise<Recorded> {
    return (await this.stage.desk(tableId).historyDesk()).recorded(commit, path);
  }

  askHistory(
    tableId: number,
    id: number,
    question: HistoryQuestion,
    listener: (progress: EnquiryProgress) => unknown,
  ): Promise<HistoryAnswers[keyof HistoryAnswers]> {
    return this.stage.desk(tableId).ask(id, question, DEFAULT_BYTE_CAP, listener);
  }

  async cancelQuestion(tableId: number, id: number): Promise<void> {
    await this.stage.deskIfOpen(tableId)?.cancelQuestion(id);
  }

  rangeMap(tableId: number): Promise<RangeMap> {
    return this.stage.desk(tableId).rangeMap();
  }

  buckets(tableId: number): Promise<Bucket[]> {
    return this.stage.desk(tableId).buckets();
  }

  columnWeights(tableId: number): Promise<number[]> {
    return this.stage.desk(tableId).columnWeights();
  }

  deletedRows(tableId: number, range: number): Promise<RowRanges> {
    return this.stage.desk(tableId).deletedRows(range);
  }

  matchRanges(tableId: number, condition: string): Promise<Map<string, number>> {
    return this.stage.desk(tableId).matchRanges(condition, DEFAULT_BYTE_CAP);
  }

  cancelMatching(tableId: number): Promise<void> {
    return this.stage.desk(tableId).cancelMatching();
  }

  surveyPaths(
    tableId: number,
    request: SurveyRequest,
    listener: (progress: SurveyProgress) => unknown,
  ): Promise<PathSurvey> {
    return this.stage.desk(tableId).surveyPaths(request, listener);
  }

  async cancelSurvey(tableId: number, id: number): Promise<void> {
    await this.stage.deskIfOpen(tableId)?.cancelSurvey(id);
  }

  async summarise(
    tableId: number,
    wanted: SummaryRequest,
    listener: (progress: SummaryProgress) => unknown,
  ): Promise<ColumnSummary[]> {
    this.summaries ??= import('../desks/summary-desk').then(({ SummaryDesk }) => new SummaryDesk(this.stage.runtime));
    return (await this.summaries).summarise(
      this.stage.desk(tableId).table,
      this.stage.shown().request,
      wanted,
      listener,
    );
  }

  async cancelSummary(id: number): Promise<void> {
    await (await this.summaries)?.cancel(id);
  }
}
