import { sharedNow } from '../base/async';
import { groupBy, obtain } from '../base/collections';
import { countRows, union } from '../data/row-ranges';
import { Counters } from './counters';
import {
  type ChunkRead,
  emptyTrace,
  type FileVisit,
  type TermCheck,
  type UnitEvidence,
  type UnitFate,
  type UnitTrace,
} from './evidence';
import type { RequestRecord } from './requests';
import type { Timeline } from './timeline';

interface Extent {
  firstRow: number;
  rowCount: number;
  isUncounted?: boolean;
}

function untouched(units: readonly Extent[]): UnitEvidence[] {
  return units.map(({ firstRow, rowCount, isUncounted }, index) => ({
    ...emptyTrace(),
    index,
    firstRow,
    ...(isUncounted ? { rowCount: 0, isUncounted } : { rowCount }),
    reads: [],
  }));
}

function joinReads(reads: readonly ChunkRead[]): ChunkRead[] {
  return Array.from(
    groupBy(reads, ({ leaf }) => leaf),
    ([leaf, same]) => ({
      leaf,
      fetched: same.map(({ fetched }) => fetched).reduce(union),
      pages: [...new Set(same.flatMap(({ pages }) => pages))],
    }),
  );
}

function absorb(unit: UnitEvidence, trace: UnitTrace, reads: readonly ChunkRead[]): void {
  if (unit.fate !== 'read' && trace.fate !== 'not-reached') unit.fate = trace.fate;
  const isNew = ({ term, level }: TermCheck): boolean =>
    !unit.checks.some((known) => known.term === term && known.level === level);
  unit.checks.push(...trace.checks.filter(isNew));
  if (unit.pageChecks.length === 0) unit.pageChecks = trace.pageChecks;
  for (const rows of ['skippedByPageIndex', 'skippedByBloom', 'skippedByCache', 'skippedByBound', 'visited'] as const)
    unit[rows] = union(unit[rows], trace[rows]);
  unit.bound ??= trace.bound;
  unit.filteredRows += trace.filteredRows;
  unit.matchedRows = countRows(unit.visited) - unit.filteredRows;
  unit.reads = joinReads([...unit.reads, ...reads]);
}

/** Everything that one run has done so far, gathered from all its workers. */
export class RunRecord {
  /** From a table's files, which are opened only as they are scanned. */
  readonly notices = new Set<string>();
  readonly startedAt = sharedNow();
  readonly counters = new Counters();
  readonly requests: RequestRecord[] = [];
  readonly timeline: Timeline = { busy: [], splits: [] };
  units: UnitEvidence[] = [];
  /** By file, and then by key. */
  readonly fileVisits = new Map<string, Map<string, FileVisit>>();
  /** Goes up with every change, so that a view knows when to look again. */
  version = 0;
  private readonly statisticsChecks = new Map<number, TermCheck[]>();

  startUnits(units: readonly Extent[]): void {
    this.units = untouched(units);
  }

  notePlanning(unit: number, trace: Partial<UnitTrace>): void {
    if (trace.checks) this.statisticsChecks.set(unit, trace.checks);
    Object.assign(this.units[unit], trace);
    this.version++;
  }

  /** A reader's trace replaces its last one. */
  noteTrace(unit: number, trace: UnitTrace): void {
    Object.assign(this.units[unit], trace, { checks: [...(this.statisticsChecks.get(unit) ?? []), ...trace.checks] });
    // Of an uncounted unit, only the rows that were read are known to exist.
    if (this.units[unit].isUncounted)
      Object.assign(this.units[unit], { rowCount: countRows(trace.visited), skippedByCache: [] });
    this.version++;
  }

  /** For rows read by position, where no pass has judged the unit. */
  noteVisit(unit: number, { visited }: UnitTrace): void {
    const evidence = this.units[unit];
    evidence.fate = 'read';
    evidence.visited = union(evidence.visited, visited);
    evidence.matchedRows = countRows(evidence.visited);
    if (evidence.isUncounted) evidence.rowCount = evidence.matchedRows;
  }

  noteReads(unit: number, reads: readonly ChunkRead[]): void {
    this.units[unit].reads = joinReads([...this.units[unit].reads, ...reads]);
    this.version++;
  }

  noteFileVisits(visits: readonly FileVisit[]): void {
    for (const visit of visits) {
      obtain(this.fileVisits, visit.file, () => new Map()).set(visit.key, visit);
      for (const notice of visit.notices ?? []) this.notices.add(notice);
    }
  }

  /** What became of each unit that was visited in a table's files. */
  *fileFates(): Generator<UnitFate> {
    for (const visits of this.fileVisits.values()) {
      for (const [unit, same] of groupBy(visits.values(), (visit) => visit.unit)) {
        const fates = same.map(({ trace }) => trace.fate);
        if (unit !== undefined)
          yield fates.includes('read') ? 'read' : (fates.findLast((fate) => fate !== 'not-reached') ?? 'not-reached');
      }
    }
  }

  /** All the visits to one of a table's files, as if it had been scanned by itself. */
  fileUnits(file: string, units: readonly Extent[]): UnitEvidence[] {
    const evidence = untouched(units);
    for (const { unit, trace, reads } of this.fileVisits.get(file)?.values() ?? []) {
      if (unit !== undefined) absorb(evidence[unit], trace, reads);
    }
    return evidence;
  }
}
