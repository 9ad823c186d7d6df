// Drives the coordinator as the page does, on one thread.
import type { Runtime } from '../engine/scan/run';
import { Coordinator } from '../worker/coordinator';
import type { RunRequest, RunStatus } from '../worker/protocol';
import { locationOf, newRuntime, type Source } from './engine';

export class TestPage {
  readonly coordinator: Coordinator;
  runId = 0;
  status!: RunStatus;

  constructor(runtime: Runtime = newRuntime(1)) {
    this.coordinator = new Coordinator(runtime);
  }

  get tableId(): number {
    return this.status.tableId as number;
  }

  async run(source: Source, sql = 'SELECT * FROM t', more: Partial<RunRequest> = {}): Promise<this> {
    const id = ++this.runId;
    const request = { sourceKey: String(id), location: locationOf(source), version: {}, sql, disabled: [], ...more };
    await this.coordinator.result.start(id, request, (status) => void (id === this.runId && (this.status = status)));
    return this;
  }
}
