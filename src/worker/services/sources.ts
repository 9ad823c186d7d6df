import type { ConnectionReport } from '../../engine/io/check/steps';
import type { Page } from '../../engine/io/folders/folder';
import type { Access, SourceLocation } from '../../engine/io/store';
import { type CacheReport, cacheReport, clearCaches } from '../../engine/scan/reports/cache-report';
import { Run, warmUp } from '../../engine/scan/run';
import { browse, classify, type FolderKind } from '../../engine/tables/opening/browse';
import type { Stage } from '../stage';

/** What needs no open table: folders, connections and caches. */
export class SourceService {
  constructor(private readonly stage: Stage) {}

  async warmUp(): Promise<void> {
    await warmUp(this.stage.runtime);
  }

  browse(location: SourceLocation, cursor?: string): Promise<Page> {
    return new Run(this.stage.runtime).withIo((io) => browse(location, cursor, io));
  }

  classify(location: SourceLocation): Promise<FolderKind> {
    return new Run(this.stage.runtime).withIo((io) => classify(location, io));
  }

  checkConnection(url: string, access: Access): Promise<ConnectionReport> {
    return new Run(this.stage.runtime).withIo(({ io, ticket }) => io.checkConnection(url, access, ticket));
  }

  caches(): Promise<CacheReport> {
    return cacheReport(this.stage.runtime);
  }

  clearCaches(): Promise<void> {
    this.stage.forgetTable();
    return clearCaches(this.stage.runtime);
  }

  useDisk(isOn: boolean): Promise<void> {
    return this.stage.runtime.io.useDisk(isOn);
  }
}
