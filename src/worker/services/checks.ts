import type { Mapping } from '../../engine/load/mapping';
import type { LoadSettings } from '../../engine/load/settings';
import type { Target } from '../../engine/load/target';
import { type Verification, Verifier } from '../../engine/scan/verify/verify';
import type { LoadDesk, LoadProgress, LoadResult, OpenTarget, TargetChoice } from '../desks/load-desk';
import { type Stage, gone } from '../stage';

/** Verify and the load check, each of which reads the source again. */
export class CheckService {
  private verifier: Verifier | undefined;
  private loads: Promise<LoadDesk> | undefined;

  constructor(private readonly stage: Stage) {
    stage.onRunEnd(() => this.cancelVerifying());
    stage.onSourceEnd(() => this.cancelLoad());
  }

  /** Gets ready to verify the run, and says how many bytes that will read. */
  prepareVerifying(id: number): Promise<number> {
    const live = this.stage.run(id);
    void this.cancelVerifying();
    this.verifier = new Verifier(this.stage.runtime, this.stage.deskOf(live).table, live.sql, live.run.options);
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

  async loadTarget(choice: TargetChoice): Promise<OpenTarget> {
    return (await this.loadDesk()).target(choice);
  }

  async mapLoad(tableId: number, target: Target, settings: LoadSettings): Promise<Mapping> {
    return (await this.loadDesk()).map(this.stage.tableInfo(tableId), target, settings);
  }

  /** Of the source of the run on show, as that run reads it. It replaces any check that is under way. */
  async checkLoad(
    target: Target,
    settings: LoadSettings,
    listener: (progress: LoadProgress) => unknown,
  ): Promise<LoadResult> {
    const { request, run: live } = this.stage.shown();
    const { location, version } = request;
    return (await this.loadDesk()).check({ location, version, target, settings }, live.run.options, listener);
  }

  async cancelLoad(): Promise<void> {
    await (await this.loads)?.cancel();
  }

  private loadDesk(): Promise<LoadDesk> {
    return (this.loads ??= import('../desks/load-desk').then(({ LoadDesk }) => new LoadDesk(this.stage.runtime)));
  }
}
