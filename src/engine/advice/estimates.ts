// The arithmetic that rules share.
import { groupBy, sumOf } from '../base/collections';
import { partitionPoint } from '../base/search';
import { compareScalars, type Scalar } from '../data/scalar';
import { type Bounds, REASONS, type UnitEvidence } from '../profile/evidence';
import { conjunctsOf, isJunction, type Predicate, type Slot, type Term, termsOf } from '../query/plan';
import { pointsOf } from '../query/value-set';
import { PAGE_ROWS } from './limits';
import type { Stake } from './saving';
import { candidateRows, isRead } from './seen-file';
import type { Study } from './study';

const MAX_COMPARED_UNITS = 1000;

/** The terms that every matching row must pass, so that ruling one out rules out the row. */
export const requiredTerms = ({ scan }: Study): Term[] =>
  conjunctsOf(scan.query.filter).filter((part: Predicate): part is Term => !isJunction(part));

/** How many values a term lists; undefined for a range or a pattern. */
export const pointCount = (term: Term): number | undefined =>
  term.op === 'in' && !term.matchesNull ? pointsOf(term.values)?.length : undefined;

/** In how many places of a sorted column a term's matches would lie. */
export const runCount = (term: Term): number => (term.op === 'in' ? Math.max(1, term.values.length) : 1);

/** The share of a unit's pages that hold a match, if its matches are scattered. */
export function hitShare({ rowCount, matchedRows }: UnitEvidence, pageRows = PAGE_ROWS): number {
  return 1 - (1 - 1 / Math.max(1, Math.round(rowCount / pageRows))) ** matchedRows;
}

/** Whether ranges mostly follow one another. Undefined if there are too few to tell. */
export function areClustered(bounds: readonly Bounds[]): boolean | undefined {
  const ranges = bounds
    .filter((range): range is { min: Scalar; max: Scalar } => range.min !== undefined && range.max !== undefined)
    .sort((a, b) => compareScalars(a.min, b.min));
  const count = ranges.length;
  if (count < 2) return undefined;
  const overlapping = sumOf(ranges.entries(), ([i, { max }]) =>
    Math.max(0, partitionPoint(count, (other) => compareScalars(ranges[other].min, max) >= 0) - i - 1),
  );
  // Half of all pairs: where each range only laps its neighbours, as times do, there are far fewer.
  return overlapping <= (count * (count - 1)) / 4;
}

/** Over a file's row groups, or the groups of the first partition that the query read. */
export function isClustered({ scan: { projection }, units, groups }: Study, slot: Slot): boolean | undefined {
  const partition = groups.at(0)?.partition;
  const peers = units
    .slice(Math.max(0, (groups.at(0)?.evidence.index ?? 0) - MAX_COMPARED_UNITS / 2))
    .slice(0, MAX_COMPARED_UNITS)
    .filter(({ index, rowCount }) => rowCount > 0 && projection.lake?.describe(index).partition === partition);
  return areClustered(peers.map(({ index }) => projection.statistics(index, slot)));
}

interface Selectivity {
  /** The rows of the partitions that the filter leaves, as far as the scan got. */
  rows: number;
  /** Those that no index ruled out, and those that matched. */
  candidates: number;
  matched: number;
}

export function selectivityOf({ units }: Study): Selectivity {
  const outside = ['manifest', 'partition', 'bucket', 'not-reached', 'metadata', 'top-n'];
  const read = units.filter(isRead);
  return {
    rows: sumOf(units, ({ fate, rowCount }) => (outside.includes(fate) ? 0 : rowCount)),
    candidates: sumOf(read, candidateRows),
    matched: sumOf(read, ({ matchedRows }) => matchedRows),
  };
}

/** The share of the candidate rows that pass some terms. The scan counts only whole filters, so terms count alike. */
export function passingShare(study: Study, terms: readonly Term[]): number {
  const { candidates, matched } = selectivityOf(study);
  const read = study.units.filter(isRead);
  const isSettled = ({ id }: Term): boolean =>
    read.every(({ checks }) => checks.some(({ term, reason }) => term === id && REASONS[reason] === 'all'));
  const open = termsOf(study.scan.query.filter).filter((term) => !isSettled(term));
  return (matched / Math.max(1, candidates)) ** Math.min(1, terms.length / Math.max(1, open.length));
}

/** What the sampled files would save if the rows that pass `terms` lay together, and could be found to within a page. */
export function savedBySorting(study: Study, terms: readonly Term[], pageRows: number): Stake {
  const read = study.units.filter(isRead);
  const partitions = Math.max(1, groupBy(study.groups, ({ partition }) => partition).size);
  const runs = partitions * terms.reduce((product, term) => product * runCount(term), 1);
  const rows = passingShare(study, terms) * selectivityOf(study).rows + runs * pageRows;
  const share = rows / sumOf(read, ({ rowCount }) => rowCount);
  return study.stakeOf((file) => file.savedByReading(share, file.readUnits));
}
