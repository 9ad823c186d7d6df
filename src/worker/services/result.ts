import { type Refinement, refineSql } from '../../engine/query/refine';
import type { ResultWindow } from '../../engine/scan/browse';
import { LARGE_SCAN_BYTES, mostBytes } from '../../engine/scan/cost';
import type { StatusListener } from '../runs/live-run';
import type { OpenedScan, ResultShape, RunRequest, WindowRequest } from '../protocol';
import { moving } from '../transport';
import type { Stage } from '../stage';

/** Starts and stops the run on show, and gives its rows. */
export class ResultService {
  constructor(private readonly stage: Stage) {}

  /** Replaces the run on show. Resolves when its rows have been found. */
  start(id: number, request: RunRequest, listener: StatusListener): Promise<void> {
    return this.stage.start(id, request, listener);
  }

  /** Replaces the run on show with a saved one, and closes the open table. */
  openSaved(id: number, file: Blob, name: string): Promise<OpenedScan> {
    return this.stage.openSaved(id, file, name);
  }

  async cancel(id: number): Promise<void> {
    await this.stage.runIfShown(id)?.cancel();
  }

  setByteCap(id: number, bytes: number): Promise<void> {
    return this.stage.run(id).run.setByteCap(bytes);
  }

  shape(id: number): ResultShape {
    return this.stage.run(id).shape();
  }

  async window(id: number, request: WindowRequest): Promise<ResultWindow> {
    const window = await this.stage.run(id).window(request);
    return moving(window, window);
  }

  abandonWindow(id: number, window: number): void {
    this.stage.runIfShown(id)?.abandon(window);
  }

  /** A BLOB that a cell shows. It counts towards the run's figures. */
  blob(id: number, reference: Uint8Array): Promise<Uint8Array> {
    const live = this.stage.run(id);
    return live.reporting(() => live.run.withIo((io) => this.stage.deskOf(live).blob(reference, io)));
  }

  refine(id: number, sql: string, refinement: Refinement): string {
    return refineSql(sql, this.stage.run(id).planned.relation.info, refinement);
  }

  /** The most that the run may read, if that is worth a warning; else 0. */
  largeScanBytes(id: number): number {
    const bytes = mostBytes(this.stage.run(id).planned, { isBrowsed: true });
    return bytes > LARGE_SCAN_BYTES ? bytes : 0;
  }
}
