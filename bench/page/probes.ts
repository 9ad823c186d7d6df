// Measurements of lakeglass alone, made through the calls that the app makes.
import { type CounterName, Counters } from '../../src/engine/profile/counters';
import type { ProfileNode } from '../../src/engine/profile/tree';
import { WorkerPool } from '../../src/worker/pool';
import type { RunRequest, RunStatus } from '../../src/worker/protocol';
import type { Figures, Probe } from '../trial';

const CLICKS = 10;

const pause = (ms: number): Promise<void> => new Promise((wake) => setTimeout(wake, ms));

function requestOf({ url, sql }: Probe): RunRequest {
  return { sourceKey: url, location: { kind: 'url', url }, version: {}, sql, disabled: [] };
}

function counterIn({ counters, children }: ProfileNode, name: CounterName): number {
  const own = counters.find((counter) => counter.name === name)?.value ?? 0;
  return children.reduce((sum, child) => sum + counterIn(child, name), own);
}

async function finish(pool: WorkerPool, id: number, request: RunRequest): Promise<RunStatus> {
  const statuses: RunStatus[] = [];
  await pool.start(id, request, (status) => statuses.push(status));
  return statuses[statuses.length - 1];
}

async function repeat(pool: WorkerPool, probe: Probe, mark: () => Promise<unknown>): Promise<Figures> {
  const rowsOf = async (id: number): Promise<number> => {
    const { rowCount } = await finish(pool, id, requestOf(probe));
    const { fields } = await pool.coordinator.result.shape(id);
    return (await pool.coordinator.result.window(id, { id: 0, start: 0, end: rowCount, columns: [...fields.keys()] }))
      .length;
  };
  const firstRows = await rowsOf(1);
  await mark();
  return { firstRows, secondRows: await rowsOf(2) };
}

/** From the click until the run has ended, which waits for every scanner and request. Clicks are spread over the run. */
async function cancel(pool: WorkerPool, probe: Probe): Promise<Figures> {
  const run = (id: number): Promise<[RunStatus, void]> =>
    Promise.all([
      finish(pool, id, { ...requestOf(probe), disabled: ['byte-cache', 'condition-cache'] }),
      pool.coordinator.result.setByteCap(id, Infinity),
    ]);
  const [{ elapsedMs }] = await run(CLICKS);
  const times: number[] = [];
  let cancels = 0;
  for (let id = 0; id < CLICKS; id++) {
    const running = run(id);
    await pause((elapsedMs * (id + 0.5)) / CLICKS);
    const start = performance.now();
    const [[{ state }]] = await Promise.all([running, pool.coordinator.result.cancel(id)]);
    times.push(performance.now() - start);
    if (state === 'cancelled') cancels++;
  }
  return { cancels, worstMs: Math.max(...times) };
}

function msForEachReading(): number {
  const [counters, readings, start] = [new Counters(), 500_000, performance.now()];
  for (let i = 0; i < readings; i++) counters.time(i % 2 ? 'SortTime' : 'PlanTime', () => i);
  return (performance.now() - start) / readings;
}

async function timers(pool: WorkerPool, { url, sql }: Probe): Promise<Figures> {
  const profiles: ProfileNode[] = [];
  const batches = pool.stream({ kind: 'url', url }, sql, (profile) => profiles.push(profile));
  while (!(await batches.next()).done);
  const [busyMs, timedMs, readings, keepingMs] = (
    ['WorkerBusyTime', 'WorkerTimedTime', 'TimerReadings', 'ProfilingTime'] as const
  ).map((name) => counterIn(profiles[0], name));
  return { busyMs, timedMs, costMs: readings * msForEachReading() + keepingMs };
}

export async function runProbe(probe: Probe, settleMs: number, mark: () => Promise<unknown>): Promise<Figures> {
  const pool = new WorkerPool();
  await pool.coordinator.sources.warmUp();
  await pause(settleMs);
  return { repeat, cancel, timers }[probe.probe](pool, probe, mark);
}
