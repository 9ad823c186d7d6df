// A term's set of values, spelt again as the comparisons that a person would write.
import { compareBytes, fromUtf8 } from '../base/bytes';
import type { Scalar } from '../data/scalar';
import { scalarText } from '../data/scalar-text';
import type { DataType } from '../data/types';
import { likeText } from '../query/like';
import { complement, type Interval, isEverything, pointsOf, prefixSet, type ValueSet } from '../query/value-set';
import type { Dialect } from './dialect';
import { literalIn } from './literals';

export function likeIn(dialect: Dialect, input: string, pattern: string, isNegated: boolean): string {
  const escape = pattern.includes('\\') && !dialect.hasLikeEscape ? ` ESCAPE ${dialect.string('\\')}` : '';
  return `${input} ${isNegated ? 'NOT ' : ''}LIKE ${dialect.string(pattern)}${escape}`;
}

/** The end of a prefix's range may be no text. */
function prefixOf({ low, lowOpen, high, highOpen }: Interval, { kind }: DataType): string | undefined {
  if (kind !== 'string' || !low || !high || lowOpen || !highOpen) return undefined;
  const [prefix, end] = [low as Uint8Array, prefixSet(low as Uint8Array)[0].high as Uint8Array | undefined];
  if (!end || compareBytes(end, high as Uint8Array) !== 0 || fromUtf8(prefix).includes('\ufffd')) return undefined;
  return `${likeText(Int16Array.from(prefix))}%`;
}

/** The rounder, the plainer. Few engines read a year after 9999, which has a sign. */
function plainness(type: DataType, value: bigint): number {
  if (scalarText(type, value).startsWith('+')) return -1;
  return value === 0n ? Infinity : String(value).length - String(value).replace(/0+$/, '').length;
}

export function valueSetIn(dialect: Dialect, input: string, type: DataType, values: ValueSet): string {
  const literal = (value: Scalar): string => literalIn(dialect, type, value);
  const listed = (points: Scalar[], isNegated: boolean): string =>
    points.length === 1
      ? `${input} ${isNegated ? '<>' : '='} ${literal(points[0])}`
      : `${input} ${isNegated ? 'NOT ' : ''}IN (${points.map(literal).join(', ')})`;
  // A whole number's end is never open, but `< 100` may be what was written, and needs no finer literal.
  const bound = (value: Scalar, isOpen: boolean | undefined, operator: '<' | '>'): string => {
    const beyond =
      typeof value === 'bigint' && type.kind !== 'boolean' ? value + (operator === '<' ? 1n : -1n) : undefined;
    if (beyond !== undefined && plainness(type, beyond) > plainness(type, value as bigint))
      return `${input} ${operator} ${literal(beyond)}`;
    return `${input} ${operator}${isOpen ? '' : '='} ${literal(value)}`;
  };
  const range = (interval: Interval): string => {
    const [{ low, lowOpen, high, highOpen }, prefix, point] = [
      interval,
      prefixOf(interval, type),
      pointsOf([interval]),
    ];
    if (point) return listed(point, false);
    if (prefix !== undefined) return likeIn(dialect, input, prefix, false);
    const ends = [
      low !== undefined && bound(low, lowOpen, '>'),
      high !== undefined && bound(high, highOpen, '<'),
    ].filter(Boolean);
    return ends.length > 1 ? `(${ends.join(' AND ')})` : ends.join('');
  };
  if (values.length === 0) return 'FALSE';
  if (isEverything(values)) return `${input} IS NOT NULL`;
  const others = complement(values);
  const [points, gaps] = [pointsOf(values), pointsOf(others)];
  if (points) return listed(points, false);
  if (gaps && gaps.length > 0) return listed(gaps, true);
  const isRest = values.length > 1 && (others.length < values.length || others.some((other) => prefixOf(other, type)));
  const parts = (isRest ? others : values).map(range);
  return `${isRest ? 'NOT ' : ''}${parts.length > 1 || isRest ? `(${parts.join(' OR ')})` : parts[0]}`;
}
