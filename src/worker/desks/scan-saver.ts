// Gathers all that the views of a saved scan will ask for, as far as the caps allow.
import { breathe, mapLimited } from '../../engine/base/async';
import { cancelled, toFailure } from '../../engine/base/failure';
import type { SavedScan } from '../../engine/export/saved/document';
import { chunkShape, type SavedFile } from '../../engine/export/saved/files';
import type { SavedProfile } from '../../engine/export/saved/profile';
import { writeSavedScan } from '../../engine/export/saved/saved-file';
import { contentsShape, type SavedTable } from '../../engine/export/saved/table';
import { Room, trimFileReport, trimGroupReport } from '../../engine/export/saved/trim';
import type { FileLayout } from '../../engine/formats/description';
import { layoutOf } from '../../engine/formats/segments';
import type { IoContext } from '../../engine/io/object-reader';
import {
  countersOf,
  fileReport,
  groupReport,
  type Judged,
  profileReport,
  pruningReport,
} from '../../engine/scan/reports/report';
import type { Run } from '../../engine/scan/run';
import type { LakeTableInfo } from '../../engine/tables/lake';
import { sourceOf } from '../../engine/tables/stitch/plan';
import type { SingleFileTable } from '../../engine/tables/table';
import { canLookInto } from '../../engine/tables/outline/insides';
import { chunkDetail } from '../runs/chunk-detail';
import type { LiveRun } from '../runs/live-run';
import type { SavedFileOfScan } from '../protocol';
import type { TableDesk } from './table-desk';

export const SAVING_CAPS = {
  evidenceBytes: 24_000_000,
  groupContentBytes: 8_000_000,
  pageBytes: 8_000_000,
  requests: 20_000,
  spans: 50_000,
  files: 16,
  segments: 100_000,
  chunks: 400,
  /** What listing the pages may read. */
  fetchedBytes: 16_000_000,
  fetches: 1000,
};

const CHUNKS_AT_ONCE = 6;

const count = (amount: number): string => amount.toLocaleString('en');

interface OpenFile {
  saved: SavedFile;
  table: SingleFileTable;
}

interface ChunkPlace extends OpenFile {
  unit: number;
  leaf: number;
}

/** Those that were read come first, and among them the filter's columns. */
function chunksByInterest(files: readonly OpenFile[], most: number): ChunkPlace[] {
  const places: ChunkPlace[] = [];
  for (const [wantsRead, wantsTested] of [
    [true, true],
    [true, false],
    [false, true],
    [false, false],
  ]) {
    for (const file of files) {
      const { units, leaves, terms } = file.saved.pruning;
      const wanted = leaves.filter((leaf) => terms.some((term) => term.leaves.includes(leaf)) === wantsTested);
      for (const { index: unit } of units.filter(({ fate }) => (fate === 'read') === wantsRead)) {
        places.push(...wanted.slice(0, most - places.length).map((leaf) => ({ ...file, unit, leaf })));
      }
    }
  }
  return places;
}

export class ScanSaver {
  private readonly leftOut = new Set<string>();
  private readonly evidence: Room;
  private readonly signal: AbortSignal;
  private segments = 0;
  private hasAllRequests = true;
  private isUnreachable = false;

  /** `reading` does its reads, which are no part of the scan's figures. Cancelling it ends the saving. */
  constructor(
    private readonly live: LiveRun,
    private readonly desk: TableDesk,
    private readonly reading: Run,
    private readonly caps = SAVING_CAPS,
  ) {
    this.evidence = new Room(caps.evidenceBytes);
    this.signal = reading.signal;
  }

  async save(): Promise<SavedFileOfScan> {
    const { live } = this;
    const { info } = this.desk.table;
    const { state, rowCount, elapsedMs, disabled } = live.summary(0);
    const profile = this.profile();
    const table = info.kind === 'lake' ? this.table(info) : undefined;
    const files = await this.files(table ? this.openedFiles(table) : ['']);
    await this.addChunks(files);
    const notices = this.notices();
    const leftOut = [...this.leftOut];
    const outcome = state === 'done' || state === 'failed' ? state : 'stopped';
    const scan: SavedScan = {
      run: { savedAtMs: Date.now(), sql: live.sql, disabled, outcome, rowCount, elapsedMs, notices, leftOut },
      profile,
      table,
      files: files.map(({ saved }) => saved),
    };
    if (this.signal.aborted) throw cancelled();
    return { file: writeSavedScan(scan), leftOut };
  }

  private notices(): string[] {
    const { info } = this.desk.table;
    const notices = [...info.notices, ...this.live.run.record.notices];
    const isText = (info.kind === 'file' ? info.file.text : info.text) !== undefined;
    if (!isText || notices.length === 0) return notices;
    this.leftOut.add('The notes on how the text was read, since they may quote its cells.');
    return [];
  }

  private firstOf<T>(items: readonly T[], most: number, noun: string): T[] {
    if (items.length > most) this.leftOut.add(`The ${noun} after the first ${count(most)} of ${count(items.length)}.`);
    return items.slice(0, most);
  }

  private profile(): SavedProfile {
    const { run, scan } = this.live;
    const { requests, timeline } = profileReport(run, scan);
    const { spans } = this.caps;
    const mostTimes = 2 * Math.ceil(spans / Math.max(1, timeline.busy.length));
    if (timeline.busy.some(({ length }) => length > mostTimes)) this.leftOut.add('The end of the workers’ timeline.');
    this.hasAllRequests = requests.length <= this.caps.requests;
    return {
      counters: countersOf(run, scan),
      requests: this.firstOf(requests, this.caps.requests, 'requests'),
      timeline: {
        busy: timeline.busy.map((times) => times.slice(0, mostTimes)),
        splits: this.firstOf(timeline.splits, spans, 'splits'),
      },
    };
  }

  private noteUnlisted({ units, unlisted }: Judged, noun: string): void {
    if (!unlisted) return;
    const all = count(units.length + unlisted.units);
    this.leftOut.add(`The ${noun} after the first ${count(units.length)} of ${all}. The funnel counts them all.`);
  }

  private table(info: LakeTableInfo): SavedTable {
    const scan = this.live.planned;
    const { lake } = scan.projection;
    if (!lake) return { info, groups: [] };
    const pruning = trimGroupReport(groupReport(scan, lake), this.evidence);
    this.noteUnlisted(pruning, 'groups');
    const room = new Room(this.caps.groupContentBytes);
    const groups: SavedTable['groups'] = [];
    const readFirst = pruning.units.toSorted((a, b) => Number(b.fate === 'read') - Number(a.fate === 'read'));
    for (const { index: group } of readFirst) {
      const contents = { group, files: lake.describe(group).files, deletes: lake.deletes(group).map(sourceOf) };
      if (!room.takes(contentsShape, contents)) break;
      groups.push(contents);
    }
    if (room.isFull) this.leftOut.add(`The files’ names in ${count(readFirst.length - groups.length)} of the groups.`);
    return { info, pruning, groups };
  }

  private openedFiles({ groups, pruning }: SavedTable): string[] {
    const opened = new Set(pruning?.opened.flat());
    const ids = groups
      .flatMap(({ files }) => files)
      .flatMap(({ id, format }) => (opened.has(id) && canLookInto(format) ? [id] : []));
    return this.firstOf([...new Set(ids)], this.caps.files, 'insides of the opened files');
  }

  /** The evidence is worth saving even if the source has gone since, so a failed read only ends the reading. */
  private async attempt<T>(read: (io: IoContext) => Promise<T>): Promise<T | undefined> {
    await breathe(this.signal);
    try {
      return await this.reading.withIo(read);
    } catch (error) {
      const { kind } = toFailure(error);
      if (this.signal.aborted || kind === 'internal') throw error;
      this.isUnreachable ||= kind !== 'corrupt' && kind !== 'unsupported';
      this.leftOut.add('Some footers and lists of pages, which could not be read while saving.');
      return undefined;
    }
  }

  private async files(ids: readonly string[]): Promise<OpenFile[]> {
    const scan = this.live.planned;
    const files: OpenFile[] = [];
    for (const id of ids) {
      const table = this.isUnreachable ? undefined : await this.attempt(() => this.desk.file(id));
      if (!table) continue;
      const report = id === '' ? pruningReport(scan) : fileReport(scan, id, table);
      const pruning = trimFileReport(report, this.evidence);
      this.noteUnlisted(pruning, `${table.info.file.nouns?.unit ?? 'row group'}s${id === '' ? '' : ' of a file'}`);
      const layout = await this.attempt((io) => table.layout(io));
      const saved = { id, info: table.info, pruning, layout: layout && this.fitted(layout, pruning), chunks: [] };
      files.push({ table, saved });
    }
    return files;
  }

  /** Layout draws the requests over the units, so with some of either missing it would mislead. */
  private fitted(layout: FileLayout, { unlisted }: Judged): FileLayout {
    this.segments += layout.kinds.length;
    if (this.segments <= this.caps.segments && this.hasAllRequests && !unlisted) return layout;
    this.leftOut.add('Layout’s map of the bytes, where it was too large.');
    // Schema still shows the columns' totals.
    return layoutOf([], layout.totals);
  }

  private async addChunks(files: readonly OpenFile[]): Promise<void> {
    const { caps, live } = this;
    const room = new Room(caps.pageBytes);
    const starts = new Map(files.map(({ saved: { id } }) => [id, id === '' ? 0 : live.firstIdOf(id)]));
    await mapLimited(chunksByInterest(files, caps.chunks), CHUNKS_AT_ONCE, async ({ saved, table, unit, leaf }) => {
      const { BytesFetched = 0, Requests = 0 } = this.reading.record.counters.snapshot();
      if (room.isFull || this.isUnreachable || BytesFetched >= caps.fetchedBytes || Requests >= caps.fetches) return;
      const described = await this.attempt((io) => table.describeChunk(unit, leaf, io));
      if (!described) return;
      const chunk = { unit, leaf, ...chunkDetail(live, described, table.info.units[unit], starts.get(saved.id)) };
      if (room.takes(chunkShape, chunk)) saved.chunks.push(chunk);
    });
    let [all, kept] = [0, 0];
    for (const { saved } of files) {
      all += saved.pruning.units.length * saved.pruning.leaves.length;
      kept += saved.chunks.length;
    }
    if (kept < all) this.leftOut.add(`The pages of ${count(all - kept)} of the query’s ${count(all)} column chunks.`);
  }
}
