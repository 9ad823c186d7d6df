import { proxy, transfer } from 'comlink';
import { speculative } from '../engine/base/async';
import { cancelled, fail } from '../engine/base/failure';
import type { SourceLocation } from '../engine/io/store';
import type { ProfileNode } from '../engine/profile/tree';
import { Crew, type RemoteCoordinator } from './crew';
import { HeldTrees } from './held-trees';
import type { RunRequest, RunStatus, StreamedBatch } from './protocol';
import { buffersOf, carryFailuresAsData } from './transport';

const MAX_SCANNERS = 8;
const IDS_FOR_EACH_CREW = 1_000_000;

type Call = (...args: unknown[]) => Promise<unknown>;

const byName = (member: (name: string) => unknown): unknown =>
  new Proxy({}, { get: (_, name: string) => member(name) });

/**
 * The workers, as the page sees them. The first call starts them. If one dies, all that was asked of them fails, and
 * the next call starts new ones.
 */
export class WorkerPool {
  readonly coordinator: RemoteCoordinator;
  readonly held = new HeldTrees();
  /** Called when the workers are lost, and with them the open table and its result. */
  onLoss: (error: Error) => void = () => undefined;
  private crew: Crew | undefined;
  private crews = 0;
  private streams = 0;
  private usesDisk = false;
  private readonly waiting = new Set<(error: Error) => void>();

  constructor(private readonly scannerCount = Math.min(MAX_SCANNERS, navigator.hardwareConcurrency || 2)) {
    carryFailuresAsData();
    const remote = byName((service) =>
      byName(
        (method): Call =>
          (...args) =>
            this.call(service, method, args),
      ),
    );
    this.coordinator = remote as RemoteCoordinator;
  }

  async useDisk(isOn: boolean): Promise<void> {
    await this.coordinator.sources.useDisk(isOn);
    this.usesDisk = isOn;
  }

  start(id: number, request: RunRequest, onStatus: (status: RunStatus) => void): Promise<void> {
    return this.coordinator.result.start(id, request, proxy(onStatus));
  }

  /** A query's whole result. The next batches are on their way while the caller has this one, which lasts until it asks for the next. */
  async *stream(
    location: SourceLocation,
    sql: string,
    onProfile?: (profile: ProfileNode) => void,
  ): AsyncGenerator<StreamedBatch, void> {
    const { coordinator } = this;
    const id = this.streams++;
    const pull = (spent?: ArrayBuffer[]): Promise<StreamedBatch | undefined> =>
      speculative(coordinator.streams.pull(id, spent && transfer(spent, spent)));
    const [opened, ...pulls] = [coordinator.streams.openStream(id, location, sql), pull(), pull(), pull()];
    try {
      await opened;
      for (let next = await pulls.shift(); next; next = await pulls.shift()) {
        yield next;
        pulls.push(pull(buffersOf(next.batch)));
      }
      onProfile?.(await coordinator.streams.streamProfile(id));
    } finally {
      if (this.crew) void speculative(coordinator.streams.closeStream(id));
    }
  }

  terminate(error: Error = cancelled()): void {
    this.crew?.terminate();
    this.crew = undefined;
    for (const reject of this.waiting) reject(error);
    this.waiting.clear();
  }

  private call(service: string, method: string, args: unknown[]): Promise<unknown> {
    const services = this.currentCrew().coordinator as unknown as Record<string, Record<string, Call>>;
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      void services[service][method](...args)
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  private currentCrew(): Crew {
    if (this.crew) return this.crew;
    const crew = new Crew(this.scannerCount, 1 + IDS_FOR_EACH_CREW * this.crews++, this.held, (cause) => {
      if (this.crew !== crew) return;
      const error = fail('crashed', `A worker stopped: ${cause}`, {
        advice: 'Run the query again: new workers will take it.',
      });
      this.terminate(error);
      this.onLoss(error);
    });
    if (this.usesDisk) void crew.coordinator.sources.useDisk(true).catch(() => undefined);
    return (this.crew = crew);
  }
}
