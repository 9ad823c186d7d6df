// Asks for advice as the command does, and measures what a query reads.
import { type ColumnSource, parquetWriteBuffer } from 'hyparquet-writer';
import { expect } from 'vitest';
import { adviseOn } from '../engine/advice/advise';
import type { FindingKind } from '../engine/advice/findings';
import { LIMITS, type Limits } from '../engine/advice/limits';
import { bytesFetched } from '../engine/advice/seen-file';
import { sumOf } from '../engine/base/collections';
import { TableDesk } from '../worker/desks/table-desk';
import { drain, type Options, prepare, type Source } from './engine';

type WriteOptions = Omit<Parameters<typeof parquetWriteBuffer>[0], 'columnData'>;

export interface AdviceOptions extends Options {
  /** Fixtures are far smaller than the files that the real limits are for. */
  limits?: Partial<Limits>;
}

export async function advised(source: Source, sql: string, options: AdviceOptions = {}) {
  const scan = await prepare(source, sql, options);
  const rows = await drain(scan);
  await scan.run.sync();
  const { BytesFetched: bytes = 0, Requests: requests = 0 } = scan.run.record.counters.snapshot();
  const desk = new TableDesk(0, '', scan.table, scan.run.runtime);
  const advice = await adviseOn(scan, desk, { ...LIMITS, ...options.limits });
  const finding = (kind: FindingKind) => {
    const found = advice.findings.find((candidate) => candidate.kind === kind);
    if (!found) throw new Error(`no ${kind} among [${advice.findings.map((other) => other.kind).join()}]`);
    return found;
  };
  return { ...advice, scan, rows, bytes, requests, finding, kinds: advice.findings.map(({ kind }) => kind) };
}

export type Advised = Awaited<ReturnType<typeof advised>>;

/** The bytes of pages that each of the scan's tasks fetched. Files this small come whole, which would hide them. */
export function pageBytesByTask({ scan: { run } }: Advised): number[] {
  const visited = [...run.record.fileVisits.values()].map((visits) => sumOf(visits.values(), bytesFetched));
  return visited.length > 0 ? visited : run.record.units.map(bytesFetched);
}

export const pageBytes = (result: Advised): number => sumOf(pageBytesByTask(result), (bytes) => bytes);

export function expectNear(estimate: number, measured: number, tolerance: number): void {
  expect(measured).toBeGreaterThan(0);
  expect(Math.abs(estimate / measured - 1), `estimated ${estimate}, measured ${measured}`).toBeLessThan(tolerance);
}

export function parquetOf(columns: Record<string, Omit<ColumnSource, 'name'>>, options: WriteOptions = {}): Uint8Array {
  const columnData = Object.entries(columns).map(([name, column]) => ({ name, ...column }));
  return new Uint8Array(parquetWriteBuffer({ columnData, ...options }));
}
