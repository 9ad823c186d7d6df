import type { ReactElement } from 'react';
import { partitionPoint } from '../../engine/base/search';
import { compareScalars, type Scalar } from '../../engine/data/scalar';
import { type DataType, sameType } from '../../engine/data/types';
import type { Bounds, TermCheck } from '../../engine/profile/evidence';
import type { TermSummary } from '../../engine/scan/reports/report';
import { formatBound } from '../parts/format';
import type { Paint } from '../parts/pictures/legend';
import { toneStyle } from '../parts/pictures/tones';

/** A value's place along the bar, from 0 to 1. */
export type Scale = (value: Scalar) => number;

/** The first level to judge a term is the one that has its bounds. */
export function boundsOf(
  { checks }: { checks: readonly TermCheck[] },
  term: TermSummary | undefined,
): TermCheck | undefined {
  const own = checks.filter((check) => check.term === term?.id);
  // A file's own bounds are tighter than its partition's.
  return own.find(({ level, min }) => level === 'file-group' && min !== undefined) ?? own.at(0);
}

/** For a leaf's own bounds. A Variant path may be tested as another type than it is shredded as. */
export function termOnLeaf(term: TermSummary | undefined, name: string, type: DataType): TermSummary {
  const tested = term?.column?.type;
  if (term && tested && (sameType(tested, type) || (tested.kind === 'int' && type.kind === 'int'))) return term;
  return { id: -1, text: '', leaves: [], column: { name, type } };
}

/** Numbers and times lie in proportion. Text has no distance, so it is spaced evenly in order. */
export function boundsScale(term: TermSummary | undefined, units: readonly Bounds[]): Scale {
  const points = [
    ...units.flatMap(({ min, max }) => [min, max]),
    ...(term?.values ?? []).flatMap(({ low, high }) => [low, high]),
  ]
    .filter((point) => point !== undefined)
    .filter((point) => typeof point !== 'number' || Number.isFinite(point))
    .sort(compareScalars)
    .filter((point, i, sorted) => i === 0 || compareScalars(point, sorted[i - 1]) !== 0);
  if (points.length < 2) return () => 0.5;
  const [first, last] = [points[0], points[points.length - 1]];
  const distance = (value: Scalar): number => {
    if (typeof value === 'bigint') return Number(value - (first as bigint));
    if (typeof value === 'number') return Number.isNaN(value) ? Infinity : value / 2 - (first as number) / 2;
    return partitionPoint(points.length, (i) => compareScalars(points[i], value) >= 0);
  };
  return (value) => Math.max(0, Math.min(1, distance(value) / distance(last)));
}

interface Props {
  term: TermSummary;
  bounds: Bounds | undefined;
  scale: Scale;
  paint: Paint;
}

/** A unit's min–max range, over the values that the term wants. */
export function BoundsBar({
  term: { column, values = [] },
  bounds: { min, max } = {},
  scale,
  paint,
}: Props): ReactElement {
  if (!column || min === undefined || max === undefined) return <span className="small muted">no usable bounds</span>;
  const span = (from: Scalar | undefined, to: Scalar | undefined): { left: string; width: string } => {
    const [left, right] = [from === undefined ? 0 : scale(from), to === undefined ? 1 : scale(to)];
    return { left: `${100 * left}%`, width: `${100 * (right - left)}%` };
  };
  const words = `${formatBound(column.type, min)} to ${formatBound(column.type, max)}`;
  return (
    <span className="bounds" role="img" aria-label={words} title={words}>
      <span className={`bounds-range paint-${paint.fill}`} style={{ ...span(min, max), ...toneStyle(paint.tone) }} />
      {values.map(({ low, high }, i) => {
        const isPoint = low !== undefined && high !== undefined && scale(high) - scale(low) < 0.01;
        return (
          <span
            key={i}
            className={`bounds-wanted${low === undefined ? '' : ' from'}${high === undefined || isPoint ? '' : ' to'}`}
            style={span(low, high)}
          />
        );
      })}
    </span>
  );
}
