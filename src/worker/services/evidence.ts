import type { Advice } from '../../engine/advice/findings';
import { fail } from '../../engine/base/failure';
import {
  fileReport,
  type GroupReport,
  groupReport,
  type ProfileReport,
  profileReport,
  type PruningReport,
  pruningReport,
} from '../../engine/scan/reports/report';
import { type CellTrace, traceCell } from '../../engine/scan/reports/trace-cell';
import type { DataFile, LakeProjection } from '../../engine/tables/lake';
import { type DeleteSource, sourceOf } from '../../engine/tables/stitch/plan';
import { chunkDetail } from '../runs/chunk-detail';
import type { ChunkDetail } from '../protocol';
import type { RunHistory } from '../runs/run-log';
import type { Stage } from '../stage';

/** Why the run on show, live or saved, read what it did. */
export class EvidenceService {
  constructor(private readonly stage: Stage) {}

  profile(id: number): ProfileReport {
    const saved = this.stage.savedRun(id);
    if (saved) return saved.profile();
    const { run, scan } = this.stage.run(id);
    return profileReport(run, scan);
  }

  runs(): RunHistory {
    return this.stage.history();
  }

  async advice(id: number): Promise<Advice> {
    const live = this.stage.run(id);
    return (await import('../desks/advice-desk')).advise(live, this.stage.deskOf(live));
  }

  /** Of the source, or of one of a table's files. */
  async pruning(id: number, file?: string): Promise<PruningReport> {
    const saved = this.stage.savedRun(id);
    if (saved) return saved.file(file).pruning;
    const live = this.stage.run(id);
    return file === undefined
      ? pruningReport(live.planned)
      : fileReport(live.planned, file, await this.stage.deskOf(live).file(file));
  }

  /** Null if the query reads a system table. */
  groups(id: number): GroupReport | null {
    const saved = this.stage.savedRun(id);
    if (saved) return saved.groups();
    const { planned } = this.stage.run(id);
    return planned.projection.lake ? groupReport(planned, planned.projection.lake) : null;
  }

  async groupFiles(id: number, unit: number): Promise<DataFile[]> {
    const saved = this.stage.savedRun(id);
    if (saved) return saved.group(unit).files;
    const { files } = this.lakeOf(id).describe(unit);
    await this.stage.deskOf(this.stage.run(id)).findCommits(files);
    return files;
  }

  groupDeletes(id: number, unit: number): DeleteSource[] {
    return this.stage.savedRun(id)?.group(unit).deletes ?? this.lakeOf(id).deletes(unit).map(sourceOf);
  }

  async traceCell(id: number, rowId: number, column: number): Promise<CellTrace> {
    const live = this.stage.run(id);
    const desk = this.stage.deskOf(live);
    const trace = await desk.aside((io) => traceCell(live.planned, this.lakeOf(id), rowId, column, io));
    const versions = trace.columns.flatMap((traced) => (typeof traced.versions === 'string' ? [] : traced.versions));
    await desk.findCommits(versions.map(({ file }) => file));
    return trace;
  }

  async chunk(id: number, unit: number, leaf: number, file?: string): Promise<ChunkDetail> {
    const saved = this.stage.savedRun(id);
    if (saved) return saved.chunk(unit, leaf, file);
    const live = this.stage.run(id);
    const desk = this.stage.deskOf(live);
    const table = await desk.file(file);
    const chunk = await desk.aside((io) => table.describeChunk(unit, leaf, io));
    return chunkDetail(live, chunk, table.info.units[unit], file === undefined ? 0 : live.firstIdOf(file));
  }

  private lakeOf(id: number): LakeProjection {
    const { lake } = this.stage.run(id).planned.projection;
    if (!lake) throw fail('unsupported', "The query does not read a table's files");
    return lake;
  }
}
