import type { Runtime } from '../engine/scan/run';
import { CheckService } from './services/checks';
import { EvidenceService } from './services/evidence';
import { OutputService } from './services/outputs';
import { ResultService } from './services/result';
import { SourceService } from './services/sources';
import { StreamService } from './services/streams';
import { TableService } from './services/table';
import { Stage } from './stage';

/** All that the page can ask of the workers. It calls these services' methods through Comlink. */
export class Coordinator {
  readonly checks: CheckService;
  readonly evidence: EvidenceService;
  readonly outputs: OutputService;
  readonly result: ResultService;
  readonly sources: SourceService;
  readonly streams: StreamService;
  readonly table: TableService;

  constructor(runtime: Runtime, firstId = 1) {
    const stage = new Stage(runtime, firstId);
    this.checks = new CheckService(stage);
    this.evidence = new EvidenceService(stage);
    this.outputs = new OutputService(stage);
    this.result = new ResultService(stage);
    this.sources = new SourceService(stage);
    this.streams = new StreamService(stage);
    this.table = new TableService(stage);
  }
}
