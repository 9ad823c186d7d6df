// The values of one type for which a term is true.
import { partitionPoint } from '../base/search';
import { compareScalars, type Scalar } from '../data/scalar';
import type { Comparison } from './sql/request';

/** An absent end is unbounded. A bigint end is never open. */
export interface Interval {
  low?: Scalar;
  lowOpen?: boolean;
  high?: Scalar;
  highOpen?: boolean;
}

/** Ascending and disjoint. */
export type ValueSet = readonly Interval[];

export const EVERY_VALUE: ValueSet = [{}];
export const NO_VALUE: ValueSet = [];

/** Whether the interval lies wholly before the point where `next` starts. */
function endsBefore(interval: Interval, next: Interval): boolean {
  if (interval.high === undefined || next.low === undefined) return false;
  const order = compareScalars(interval.high, next.low);
  return order < 0 || (order === 0 && Boolean(interval.highOpen || next.lowOpen));
}

function intervalSet({ low, lowOpen, high, highOpen }: Interval): ValueSet {
  if (typeof low === 'bigint' && lowOpen) return intervalSet({ low: low + 1n, high, highOpen });
  if (typeof high === 'bigint' && highOpen) return intervalSet({ low, high: high - 1n });
  if (Number.isNaN(low) && lowOpen) return NO_VALUE;
  const interval = { low, lowOpen, high, highOpen };
  return endsBefore(interval, interval) ? NO_VALUE : [interval];
}

export function comparisonSet(operator: Comparison, value: Scalar): ValueSet {
  if (operator === '=') return [{ low: value, high: value }];
  if (operator === '<>') return complement(comparisonSet('=', value));
  const isOpen = operator.length === 1;
  return intervalSet(operator.startsWith('<') ? { high: value, highOpen: isOpen } : { low: value, lowOpen: isOpen });
}

export function complement(set: ValueSet): ValueSet {
  const gaps: Interval[] = [];
  let from: Interval | undefined = {};
  for (const { low, lowOpen, high, highOpen } of set) {
    if (low !== undefined) gaps.push(...intervalSet({ ...from, high: low, highOpen: !lowOpen }));
    from = high === undefined ? undefined : { low: high, lowOpen: !highOpen };
  }
  return from ? [...gaps, ...intervalSet(from)] : gaps;
}

function compareStarts(a: Interval, b: Interval): number {
  if (a.low === undefined || b.low === undefined) return Number(a.low !== undefined) - Number(b.low !== undefined);
  return compareScalars(a.low, b.low) || Number(a.lowOpen ?? false) - Number(b.lowOpen ?? false);
}

function endsLater(a: Interval, b: Interval): boolean {
  if (a.high === undefined || b.high === undefined) return a.high === undefined;
  const order = compareScalars(a.high, b.high);
  return order > 0 || (order === 0 && !a.highOpen);
}

export function unionOf(sets: readonly ValueSet[]): ValueSet {
  const merged: Interval[] = [];
  for (const interval of sets.flat().sort(compareStarts)) {
    const last = merged.at(-1);
    if (!last || endsBefore(last, interval)) merged.push({ ...interval });
    else if (endsLater(interval, last)) [last.high, last.highOpen] = [interval.high, interval.highOpen];
  }
  return merged;
}

export function intersectionOf(sets: readonly ValueSet[]): ValueSet {
  return complement(unionOf(sets.map(complement)));
}

export function isEverything(set: ValueSet): boolean {
  return set.length === 1 && set[0].low === undefined && set[0].high === undefined;
}

export type Placement = 'before' | 'after' | 'between' | 'overlapping' | 'inside';

/** Where [min, max] lies relative to a set that isn't empty. An absent bound is unknown. */
export function place(set: ValueSet, min: Scalar | undefined, max: Scalar | undefined): Placement {
  const range = { low: min, high: max };
  const index = partitionPoint(set.length, (i) => !endsBefore(set[i], range));
  if (index === set.length) return 'after';
  if (endsBefore(range, set[index])) return index === 0 ? 'before' : 'between';
  return compareStarts(set[index], range) <= 0 && endsLater(set[index], range) ? 'inside' : 'overlapping';
}

/** The set's intervals that [min, max] touches, or all of them where NaN, which bounds leave out, is among them. */
export function overlapping(set: ValueSet, min: Scalar | undefined, max: Scalar | undefined): ValueSet {
  const last = set.at(-1);
  if (last?.high === undefined || Number.isNaN(last.high)) return set;
  const range = { low: min, high: max };
  const first = partitionPoint(set.length, (i) => !endsBefore(set[i], range));
  return set.slice(
    first,
    partitionPoint(set.length, (i) => endsBefore(range, set[i])),
  );
}

export function contains(set: ValueSet, value: Scalar): boolean {
  return set.length > 0 && place(set, value, value) === 'inside';
}

/** The set's members, if it is a list of single values. */
export function pointsOf(set: ValueSet): Scalar[] | undefined {
  const points: Scalar[] = [];
  for (const { low, high } of set) {
    if (low === undefined || high === undefined || compareScalars(low, high) !== 0) return undefined;
    points.push(low);
  }
  return points;
}

/** Every byte string that starts with `prefix`. */
export function prefixSet(prefix: Uint8Array): ValueSet {
  const high = prefix.slice(0, prefix.findLastIndex((byte) => byte < 255) + 1);
  if (high.length === 0) return prefix.length === 0 ? EVERY_VALUE : [{ low: prefix }];
  high[high.length - 1]++;
  return [{ low: prefix, high, highOpen: true }];
}
