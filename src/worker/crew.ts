// Starts one set of workers from the page, and joins them to each other with message ports.
import { expose, type Remote, wrap } from 'comlink';
import type { Coordinator } from './coordinator';
import type { HeldTrees } from './held-trees';
import { onDeath } from './life';
import type { Greeting } from './protocol';

export type RemoteCoordinator = { [Service in keyof Coordinator]: Remote<Coordinator[Service]> };

const engineWorker = (name: 'coordinator' | 'scanner'): Worker =>
  new Worker(new URL('./engine.worker.ts', import.meta.url), { type: 'module', name });

export class Crew {
  readonly coordinator: RemoteCoordinator;
  private readonly workers: Worker[] = [];

  /** `firstId` keeps the ids that it gives out apart from those of an earlier crew. */
  constructor(scannerCount: number, firstId: number, held: HeldTrees, onLoss: (cause: string) => void) {
    const greet = (worker: Worker, ports: MessagePort[]): void => {
      this.workers.push(worker);
      onDeath(worker, onLoss);
      worker.postMessage({ lifeName: `lakeglass-${Math.random()}`, firstId } satisfies Greeting, ports);
    };
    const [toPage, toIo, toHeld] = [new MessageChannel(), new MessageChannel(), new MessageChannel()];
    expose(held, toHeld.port2);
    const scanners = Array.from({ length: scannerCount }, () => ({
      toIo: new MessageChannel(),
      toCoordinator: new MessageChannel(),
    }));
    greet(engineWorker('coordinator'), [
      toPage.port1,
      toIo.port2,
      ...scanners.map(({ toCoordinator }) => toCoordinator.port2),
    ]);
    greet(new Worker(new URL('./io.worker.ts', import.meta.url), { type: 'module', name: 'io' }), [
      toHeld.port1,
      toIo.port1,
      ...scanners.map((scanner) => scanner.toIo.port1),
    ]);
    for (const scanner of scanners) greet(engineWorker('scanner'), [scanner.toIo.port2, scanner.toCoordinator.port1]);
    this.coordinator = wrap(toPage.port2) as unknown as RemoteCoordinator;
  }

  terminate(): void {
    for (const worker of this.workers) worker.terminate();
  }
}
