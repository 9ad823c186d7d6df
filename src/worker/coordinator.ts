import type { Advice } from '../engine/advice/findings';
import { fail } from '../engine/base/failure';
import type { RowRanges } from '../engine/data/row-ranges';
import type { ExportFormat } from '../engine/export/encoders';
import type { FileLayout } from '../engine/formats/description';
import type { HandOff } from '../engine/hand-off';
import type { ConnectionReport } from '../engine/io/check/steps';
import type { Page } from '../engine/io/folders/folder';
import type { Access, SourceLocation } from '../engine/io/store';
import type { Mapping } from '../engine/load/mapping';
import type { LoadSettings } from '../engine/load/settings';
import type { Target } from '../engine/load/target';
import type { ProfileNode } from '../engine/profile/tree';
import { type Refinement, refineSql } from '../engine/query/refine';
import type { ResultWindow } from '../engine/scan/browse';
import { LARGE_SCAN_BYTES, mostBytes } from '../engine/scan/cost';
import type { EnquiryProgress } from '../engine/scan/history/enquiry';
import { type CacheReport, cacheReport, clearCaches } from '../engine/scan/reports/cache-report';
import { PROFILE_FORMATS, type ProfileFormat } from '../engine/scan/reports/profile-json';
import {
  fileReport,
  type GroupReport,
  groupReport,
  type ProfileReport,
  profileReport,
  type PruningReport,
  pruningReport,
} from '../engine/scan/reports/report';
import { Run, type Runtime, warmUp } from '../engine/scan/run';
import type { PathSurvey } from '../engine/scan/reports/survey-paths';
import { type CellTrace, traceCell } from '../engine/scan/reports/trace-cell';
import { type Verification, Verifier } from '../engine/scan/verify/verify';
import type { SummaryProgress } from '../engine/summaries';
import type { ColumnSummary } from '../engine/summaries/summary';
import { browse, classify, type FolderKind } from '../engine/tables/opening/browse';
import type { Bucket } from '../engine/tables/outline/buckets';
import type { DataFile, LakeProjection, RangeMap } from '../engine/tables/lake';
import type { History, Recorded } from '../engine/tables/versions';
import { type DeleteSource, sourceOf } from '../engine/tables/stitch/plan';
import type { FileTableInfo, TableInfo } from '../engine/tables/table';
import { chunkDetail } from './runs/chunk-detail';
import type { ExportDesk } from './desks/export-desk';
import type { LoadDesk, LoadProgress, LoadResult, OpenTarget, TargetChoice } from './desks/load-desk';
import { LiveRun, type StatusListener } from './runs/live-run';
import type {
  ChunkDetail,
  ExportProgress,
  ExportRequest,
  ExportResult,
  HistoryAnswers,
  HistoryQuestion,
  MetadataEntry,
  OpenedScan,
  ResultShape,
  RunRequest,
  SavedFileOfScan,
  StreamedBatch,
  SurveyProgress,
  SurveyRequest,
  WindowRequest,
} from './protocol';
import { ResultStream } from './runs/result-stream';
import { type RunHistory, RunLog } from './runs/run-log';
import type { SavedDesk } from './desks/saved-desk';
import type { SummaryDesk, SummaryRequest } from './desks/summary-desk';
import { TableDesk } from './desks/table-desk';
import { moving } from './transport';

/** A remote scan pauses here until the user lets it go on. */
const DEFAULT_BYTE_CAP = 256_000_000;

const gone = (): Error => fail('cancelled', 'A later query has replaced this one');

const notSaved = (): Error =>
  fail('not-found', 'A saved scan does not hold this', { advice: 'Open the source itself to see it.' });

/** Holds the open table and the run on show, and streams whole results. The page reaches it through Comlink. */
export class Coordinator {
  private open: TableDesk | undefined;
  private live: { id: number; run: LiveRun; request: RunRequest } | undefined;
  private loads: Promise<LoadDesk> | undefined;
  private exports: Promise<ExportDesk> | undefined;
  /** The saved scan that is on show, in place of a run. Its desk comes once the file has been read. */
  private saved: { id: number; desk?: SavedDesk } | undefined;
  /** The reads of a scan that is being saved. */
  private saving: Run | undefined;
  private readonly streams = new Map<number, ResultStream>();
  private summaries: Promise<SummaryDesk> | undefined;
  private readonly log = new RunLog();
  private verifier: Verifier | undefined;
  /** After the caches are cleared, the next run opens its source afresh. */
  private isStale = false;

  constructor(
    private readonly runtime: Runtime,
    private nextId = 1,
  ) {}

  async warmUp(): Promise<void> {
    await warmUp(this.runtime);
  }

  /** Replaces the run on show. Resolves when its rows have been found. */
  async start(id: number, request: RunRequest, listener: StatusListener): Promise<void> {
    const last = this.live;
    this.retire();
    const { sql, disabled, keys, matching, skipsMissing, text } = request;
    const options = { disabled, keys, matching, skipsMissing, text, byteCap: DEFAULT_BYTE_CAP, mayBrowse: true };
    const run = new LiveRun(new Run(this.runtime, options), sql, listener);
    this.live = { id, run, request };
    if (request.sourceKey !== last?.request.sourceKey) void this.cancelLoad();
    await run.find(() => this.openTable(run, request));
  }

  async cancel(id: number): Promise<void> {
    if (this.live?.id === id) await this.live.run.cancel();
  }

  setByteCap(id: number, bytes: number): Promise<void> {
    return this.run(id).run.setByteCap(bytes);
  }

  shape(id: number): ResultShape {
    return this.run(id).shape();
  }

  async window(id: number, request: WindowRequest): Promise<ResultWindow> {
    const window = await this.run(id).window(request);
    return moving(window, window);
  }

  abandonWindow(id: number, window: number): void {
    if (this.live?.id === id) this.live.run.abandon(window);
  }

  /** A BLOB that a cell shows. It counts towards the run's figures. */
  blob(id: number, reference: Uint8Array): Promise<Uint8Array> {
    const live = this.run(id);
    return live.reporting(() => live.run.withIo((io) => this.deskOf(live).blob(reference, io)));
  }

  refine(id: number, sql: string, refinement: Refinement): string {
    return refineSql(sql, this.run(id).planned.relation.info, refinement);
  }

  profile(id: number): ProfileReport {
    const saved = this.savedRun(id);
    if (saved) return saved.profile();
    const { run, scan } = this.run(id);
    return profileReport(run, scan);
  }

  profileFile(id: number, format: ProfileFormat): string {
    return PROFILE_FORMATS[format](this.run(id).finished());
  }

  /** Fails as an export would, if the format cannot hold the result's columns. */
  async checkExport(id: number, format: ExportFormat): Promise<void> {
    const { fields } = this.run(id).planned;
    await (await this.exportDesk()).check(fields, format);
  }

  /** The whole result of the run. It goes on while other queries run, even on other sources. */
  exportResult(
    id: number,
    request: ExportRequest,
    listener: (progress: ExportProgress) => unknown,
  ): Promise<ExportResult> {
    const live = this.run(id);
    const desk = this.deskOf(live);
    return desk.holding(this.exportDesk().then((exports) => exports.write(live, desk.table, request, listener)));
  }

  async setExportByteCap(bytes: number): Promise<void> {
    await (await this.exports)?.setByteCap(bytes);
  }

  async cancelExport(): Promise<void> {
    await (await this.exports)?.cancel();
  }

  async saveScan(id: number): Promise<SavedFileOfScan> {
    void this.cancelSaving();
    const reading = (this.saving = new Run(this.runtime));
    const { ScanSaver } = await import('./desks/scan-saver');
    if (this.saving !== reading) throw gone();
    const live = this.run(id);
    return new ScanSaver(live, this.deskOf(live), reading).save();
  }

  async cancelSaving(): Promise<void> {
    const { saving } = this;
    this.saving = undefined;
    await saving?.cancel();
  }

  /** Replaces the run on show with a saved one, and closes the open table. */
  async openSaved(id: number, file: Blob, name: string): Promise<OpenedScan> {
    this.retire();
    void this.cancelLoad();
    void this.open?.close();
    this.open = undefined;
    const saved: { id: number; desk?: SavedDesk } = (this.saved = { id });
    const { SavedDesk } = await import('./desks/saved-desk');
    saved.desk = await SavedDesk.open(this.nextId++, file, name);
    return saved.desk.summary();
  }

  async advice(id: number): Promise<Advice> {
    const live = this.run(id);
    return (await import('./desks/advice-desk')).advise(live, this.deskOf(live));
  }

  runs(): RunHistory {
    return this.log.history(this.live?.run.summary(this.live.id));
  }

  /** Gets ready to verify the run, and says how many bytes that will read. */
  prepareVerifying(id: number): Promise<number> {
    const live = this.run(id);
    void this.cancelVerifying();
    this.verifier = new Verifier(this.runtime, this.deskOf(live).table, live.sql, live.run.options);
    return this.verifier.bytesToRead();
  }

  async verify(listener: (rows: number, bytes: number) => unknown): Promise<Verification> {
    if (!this.verifier) throw gone();
    return this.verifier.verify(listener);
  }

  async cancelVerifying(): Promise<void> {
    const { verifier } = this;
    this.verifier = undefined;
    await verifier?.cancel();
  }

  /** The most that the run may read, if that is worth a warning; else 0. */
  largeScanBytes(id: number): number {
    const bytes = mostBytes(this.run(id).planned, { isBrowsed: true });
    return bytes > LARGE_SCAN_BYTES ? bytes : 0;
  }

  async handOffs(id: number): Promise<HandOff[]> {
    const { ENGINE_NAMES, handOff } = await import('../engine/hand-off');
    const live = this.run(id);
    const opened = { ...this.request(), table: this.deskOf(live).table };
    return ENGINE_NAMES.map((engine) => handOff(engine, live.planned, opened));
  }

  browse(location: SourceLocation, cursor?: string): Promise<Page> {
    return new Run(this.runtime).withIo((io) => browse(location, cursor, io));
  }

  classify(location: SourceLocation): Promise<FolderKind> {
    return new Run(this.runtime).withIo((io) => classify(location, io));
  }

  checkConnection(url: string, access: Access): Promise<ConnectionReport> {
    return new Run(this.runtime).withIo(({ io, ticket }) => io.checkConnection(url, access, ticket));
  }

  caches(): Promise<CacheReport> {
    return cacheReport(this.runtime);
  }

  clearCaches(): Promise<void> {
    this.isStale = true;
    return clearCaches(this.runtime);
  }

  useDisk(isOn: boolean): Promise<void> {
    return this.runtime.io.useDisk(isOn);
  }

  /** Of the source, or of one of a table's files. */
  async pruning(id: number, file?: string): Promise<PruningReport> {
    const saved = this.savedRun(id);
    if (saved) return saved.file(file).pruning;
    const live = this.run(id);
    return file === undefined
      ? pruningReport(live.planned)
      : fileReport(live.planned, file, await this.deskOf(live).file(file));
  }

  /** Null if the query reads a system table. */
  groups(id: number): GroupReport | null {
    const saved = this.savedRun(id);
    if (saved) return saved.groups();
    const { planned } = this.run(id);
    return planned.projection.lake ? groupReport(planned, planned.projection.lake) : null;
  }

  async groupFiles(id: number, unit: number): Promise<DataFile[]> {
    const saved = this.savedRun(id);
    if (saved) return saved.group(unit).files;
    const { files } = this.lakeOf(id).describe(unit);
    await this.deskOf(this.run(id)).findCommits(files);
    return files;
  }

  groupDeletes(id: number, unit: number): DeleteSource[] {
    return this.savedRun(id)?.group(unit).deletes ?? this.lakeOf(id).deletes(unit).map(sourceOf);
  }

  async traceCell(id: number, rowId: number, column: number): Promise<CellTrace> {
    const live = this.run(id);
    const desk = this.deskOf(live);
    const trace = await desk.aside((io) => traceCell(live.planned, this.lakeOf(id), rowId, column, io));
    const versions = trace.columns.flatMap((traced) => (typeof traced.versions === 'string' ? [] : traced.versions));
    await desk.findCommits(versions.map(({ file }) => file));
    return trace;
  }

  async chunk(id: number, unit: number, leaf: number, file?: string): Promise<ChunkDetail> {
    const saved = this.savedRun(id);
    if (saved) return saved.chunk(unit, leaf, file);
    const live = this.run(id);
    const desk = this.deskOf(live);
    const table = await desk.file(file);
    const chunk = await desk.aside((io) => table.describeChunk(unit, leaf, io));
    return chunkDetail(live, chunk, table.info.units[unit], file === undefined ? 0 : live.firstIdOf(file));
  }

  tableInfo(tableId: number): TableInfo {
    return this.savedTable(tableId)?.info() ?? this.desk(tableId).table.info;
  }

  async fileInfo(tableId: number, file?: string): Promise<FileTableInfo> {
    return (this.savedTable(tableId)?.file(file) ?? (await this.desk(tableId).file(file))).info;
  }

  async layout(tableId: number, file?: string): Promise<FileLayout> {
    const saved = this.savedTable(tableId);
    if (saved) return saved.layout(file);
    const desk = this.desk(tableId);
    const table = await desk.file(file);
    return desk.aside((io) => table.layout(io));
  }

  history(tableId: number, extent: 'line' | 'whole'): Promise<History> {
    return this.desk(tableId).history(extent);
  }

  async metadata(tableId: number, commit: string, path: readonly number[]): Promise<MetadataEntry[]> {
    return (await this.desk(tableId).historyDesk()).metadata(commit, path);
  }

  async recorded(tableId: number, commit: string, path: readonly number[]): Promise<Recorded> {
    return (await this.desk(tableId).historyDesk()).recorded(commit, path);
  }

  askHistory(
    tableId: number,
    id: number,
    question: HistoryQuestion,
    listener: (progress: EnquiryProgress) => unknown,
  ): Promise<HistoryAnswers[keyof HistoryAnswers]> {
    return this.desk(tableId).ask(id, question, DEFAULT_BYTE_CAP, listener);
  }

  async cancelQuestion(tableId: number, id: number): Promise<void> {
    if (this.open?.id === tableId) await this.open.cancelQuestion(id);
  }

  rangeMap(tableId: number): Promise<RangeMap> {
    return this.desk(tableId).rangeMap();
  }

  buckets(tableId: number): Promise<Bucket[]> {
    return this.desk(tableId).buckets();
  }

  columnWeights(tableId: number): Promise<number[]> {
    return this.desk(tableId).columnWeights();
  }

  deletedRows(tableId: number, range: number): Promise<RowRanges> {
    return this.desk(tableId).deletedRows(range);
  }

  matchRanges(tableId: number, condition: string): Promise<Map<string, number>> {
    return this.desk(tableId).matchRanges(condition, DEFAULT_BYTE_CAP);
  }

  cancelMatching(tableId: number): Promise<void> {
    return this.desk(tableId).cancelMatching();
  }

  surveyPaths(
    tableId: number,
    request: SurveyRequest,
    listener: (progress: SurveyProgress) => unknown,
  ): Promise<PathSurvey> {
    return this.desk(tableId).surveyPaths(request, listener);
  }

  async cancelSurvey(tableId: number, id: number): Promise<void> {
    if (this.open?.id === tableId) await this.open.cancelSurvey(id);
  }

  async summarise(
    tableId: number,
    wanted: SummaryRequest,
    listener: (progress: SummaryProgress) => unknown,
  ): Promise<ColumnSummary[]> {
    this.summaries ??= import('./desks/summary-desk').then(({ SummaryDesk }) => new SummaryDesk(this.runtime));
    return (await this.summaries).summarise(this.desk(tableId).table, this.request(), wanted, listener);
  }

  async cancelSummary(id: number): Promise<void> {
    await (await this.summaries)?.cancel(id);
  }

  async loadTarget(choice: TargetChoice): Promise<OpenTarget> {
    return (await this.loadDesk()).target(choice);
  }

  async mapLoad(tableId: number, target: Target, settings: LoadSettings): Promise<Mapping> {
    return (await this.loadDesk()).map(this.tableInfo(tableId), target, settings);
  }

  /** Of the source of the run on show, as that run reads it. It replaces any check that is under way. */
  async checkLoad(
    target: Target,
    settings: LoadSettings,
    listener: (progress: LoadProgress) => unknown,
  ): Promise<LoadResult> {
    if (!this.live) throw gone();
    const { request, run: live } = this.live;
    const { location, version } = request;
    return (await this.loadDesk()).check({ location, version, target, settings }, live.run.options, listener);
  }

  async cancelLoad(): Promise<void> {
    await (await this.loads)?.cancel();
  }

  openStream(id: number, location: SourceLocation, sql: string): void {
    this.streams.set(id, new ResultStream(this.runtime, location, sql));
  }

  pull(id: number, spent?: ArrayBuffer[]): Promise<StreamedBatch | undefined> {
    return this.stream(id).pull(spent);
  }

  streamProfile(id: number): ProfileNode {
    return this.stream(id).profile();
  }

  async closeStream(id: number): Promise<void> {
    const stream = this.streams.get(id);
    this.streams.delete(id);
    await stream?.close();
  }

  /** Ends what is on show, and the work that belongs to it. */
  private retire(): void {
    const last = this.live;
    [this.live, this.saved] = [undefined, undefined];
    void last?.run.cancel().then(() => this.log.add(last.run.summary(last.id)));
    void this.cancelVerifying();
    void this.cancelSaving();
  }

  private savedRun(id: number): SavedDesk | undefined {
    return this.saved?.id === id ? this.saved.desk : undefined;
  }

  private savedTable(tableId: number): SavedDesk | undefined {
    return this.saved?.desk?.tableId === tableId ? this.saved.desk : undefined;
  }

  private exportDesk(): Promise<ExportDesk> {
    return (this.exports ??= import('./desks/export-desk').then(({ ExportDesk }) => new ExportDesk(this.runtime)));
  }

  private loadDesk(): Promise<LoadDesk> {
    return (this.loads ??= import('./desks/load-desk').then(({ LoadDesk }) => new LoadDesk(this.runtime)));
  }

  private stream(id: number): ResultStream {
    const stream = this.streams.get(id);
    if (!stream) throw gone();
    return stream;
  }

  private run(id: number): LiveRun {
    if (this.live?.id !== id) throw this.saved ? notSaved() : gone();
    return this.live.run;
  }

  private request(): RunRequest {
    if (!this.live) throw gone();
    return this.live.request;
  }

  private lakeOf(id: number): LakeProjection {
    const { lake } = this.run(id).planned.projection;
    if (!lake) throw fail('unsupported', "The query does not read a table's files");
    return lake;
  }

  private desk(id: number | undefined): TableDesk {
    if (!this.open || this.open.id !== id) throw this.saved ? notSaved() : gone();
    return this.open;
  }

  private deskOf(live: LiveRun): TableDesk {
    return this.desk(live.tableId);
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
