import type { ExportFormat } from '../../engine/export/encoders';
import type { HandOff } from '../../engine/hand-off';
import { PROFILE_FORMATS, type ProfileFormat } from '../../engine/scan/reports/profile-json';
import { Run } from '../../engine/scan/run';
import type { ExportDesk } from '../desks/export-desk';
import type { ExportProgress, ExportRequest, ExportResult, SavedFileOfScan } from '../protocol';
import { type Stage, gone } from '../stage';

/** What leaves the app: exports, saved scans, profiles, and queries for other engines. */
export class OutputService {
  private exports: Promise<ExportDesk> | undefined;
  /** The reads of a scan that is being saved. */
  private saving: Run | undefined;

  constructor(private readonly stage: Stage) {
    stage.onRunEnd(() => this.cancelSaving());
  }

  profileFile(id: number, format: ProfileFormat): string {
    return PROFILE_FORMATS[format](this.stage.run(id).finished());
  }

  async handOffs(id: number): Promise<HandOff[]> {
    const { ENGINE_NAMES, handOff } = await import('../../engine/hand-off');
    const live = this.stage.run(id);
    const opened = { ...this.stage.shown().request, table: this.stage.deskOf(live).table };
    return ENGINE_NAMES.map((engine) => handOff(engine, live.planned, opened));
  }

  /** Fails as an export would, if the format cannot hold the result's columns. */
  async checkExport(id: number, format: ExportFormat): Promise<void> {
    const { fields } = this.stage.run(id).planned;
    await (await this.exportDesk()).check(fields, format);
  }

  /** The whole result of the run. It goes on while other queries run, even on other sources. */
  exportResult(
    id: number,
    request: ExportRequest,
    listener: (progress: ExportProgress) => unknown,
  ): Promise<ExportResult> {
    const live = this.stage.run(id);
    const desk = this.stage.deskOf(live);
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
    const reading = (this.saving = new Run(this.stage.runtime));
    const { ScanSaver } = await import('../desks/scan-saver');
    if (this.saving !== reading) throw gone();
    const live = this.stage.run(id);
    return new ScanSaver(live, this.stage.deskOf(live), reading).save();
  }

  async cancelSaving(): Promise<void> {
    const { saving } = this;
    this.saving = undefined;
    await saving?.cancel();
  }

  private exportDesk(): Promise<ExportDesk> {
    return (this.exports ??= import('../desks/export-desk').then(
      ({ ExportDesk }) => new ExportDesk(this.stage.runtime),
    ));
  }
}
