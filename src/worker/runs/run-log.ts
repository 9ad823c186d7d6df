import type { CounterValues } from '../../engine/profile/counters';
import { Counters } from '../../engine/profile/counters';
import { type ProfileNode, profileTree } from '../../engine/profile/tree';
import type { RunState } from '../protocol';

const KEPT_RUNS = 100;

export interface RunSummary {
  id: number;
  source: string | undefined;
  sql: string;
  disabled: string[];
  state: RunState;
  rowCount: number;
  elapsedMs: number;
  counters: CounterValues;
}

export interface RunHistory {
  /** The newest first. */
  runs: (Omit<RunSummary, 'counters'> & { tree: ProfileNode })[];
  /** Of every run so far, those no longer listed included. */
  total: { runs: number; elapsedMs: number; tree: ProfileNode };
}

/** The runs that have been replaced. */
export class RunLog {
  private readonly runs: RunSummary[] = [];
  private readonly counters = new Counters();
  private count = 0;
  private elapsedMs = 0;

  add(run: RunSummary): void {
    this.runs.push(run);
    if (this.runs.length > KEPT_RUNS) this.runs.shift();
    this.counters.merge(run.counters);
    this.count++;
    this.elapsedMs += run.elapsedMs;
  }

  history(current: RunSummary | undefined): RunHistory {
    const total = new Counters();
    total.merge(this.counters.snapshot());
    total.merge(current?.counters ?? {});
    const runs = [...this.runs, ...(current ? [current] : [])].sort((a, b) => b.id - a.id);
    return {
      runs: runs.map(({ counters, ...run }) => ({ ...run, tree: profileTree(counters) })),
      total: {
        runs: this.count + Number(current !== undefined),
        elapsedMs: this.elapsedMs + (current?.elapsedMs ?? 0),
        tree: profileTree(total.snapshot()),
      },
    };
  }
}
