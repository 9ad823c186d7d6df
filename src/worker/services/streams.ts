import type { SourceLocation } from '../../engine/io/store';
import type { ProfileNode } from '../../engine/profile/tree';
import type { StreamedBatch } from '../protocol';
import { ResultStream } from '../runs/result-stream';
import { type Stage, gone } from '../stage';

/** Whole results, pulled batch by batch beside the run on show. */
export class StreamService {
  private readonly streams = new Map<number, ResultStream>();

  constructor(private readonly stage: Stage) {}

  openStream(id: number, location: SourceLocation, sql: string): void {
    this.streams.set(id, new ResultStream(this.stage.runtime, location, sql));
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

  private stream(id: number): ResultStream {
    const stream = this.streams.get(id);
    if (!stream) throw gone();
    return stream;
  }
}
