// A column's histogram, or its commonest values.
import './schema.css';
import type { ReactElement, ReactNode } from 'react';
import type { DataType } from '../../engine/data/types';
import type { ColumnSummary, Histogram } from '../../engine/summaries/summary';
import { formatBound, formatCount, formatShare } from '../parts/format';
import { Meter } from '../parts/pictures/meter';

/** With so few different values, they say more than a histogram. */
const FEW_VALUES = 10;
const INLINE_VALUES = 3;

const BASES = { exact: 'exact', bounds: 'bounds', sample: 'sampled' };

export const basisOf = ({ basis, rows, nulls, min }: ColumnSummary): string =>
  basis === 'sample'
    ? `sample of ${formatCount(rows ?? 0)}`
    : nulls === undefined && min === undefined
      ? 'not recorded'
      : BASES[basis];

export function rangeOf(type: DataType, { min, max }: ColumnSummary): string | undefined {
  if (min === undefined || max === undefined) return undefined;
  const [low, high] = [formatBound(type, min), formatBound(type, max)];
  return low === high ? low : `${low} – ${high}`;
}

function binsOf(type: DataType, { first, width, counts }: Histogram): { from: string; count: number }[] {
  // A whole width is one digit and zeros, which a double holds exactly only up to 1e22.
  const [digit, power] = width.toExponential(0).split('e').map(BigInt);
  const edge = (bin: number): string =>
    formatBound(
      type,
      type.kind === 'float' ? Number((bin * width).toPrecision(15)) : BigInt(bin) * digit * 10n ** power,
    );
  return counts.map((count, i) => ({ from: edge(first + i), count }));
}

function Bars({
  type,
  histogram,
  className,
}: {
  type: DataType;
  histogram: Histogram;
  className: string;
}): ReactElement {
  const most = Math.max(...histogram.counts);
  const bins = binsOf(type, histogram);
  const peak = bins[histogram.counts.indexOf(most)];
  return (
    <span className={className} role="img" aria-label={`${bins.length} bins. The fullest starts at ${peak.from}.`}>
      {bins.map(({ from, count }, i) => (
        <span
          key={i}
          title={`From ${from}: ${formatCount(count)}`}
          style={{ height: count && `max(1px, ${(100 * count) / most}%)` }}
        />
      ))}
    </span>
  );
}

const shownHistogram = ({ histogram, distinct = Infinity }: ColumnSummary): Histogram | undefined =>
  distinct > FEW_VALUES ? histogram : undefined;

interface Props {
  type: DataType;
  summary: ColumnSummary;
}

export function InlineDistribution({ type, summary }: Props): ReactNode {
  const [histogram, { top, rows = 0, min }] = [shownHistogram(summary), summary];
  if (histogram) return <Bars type={type} histogram={histogram} className="bars" />;
  if (!top)
    return summary.unbinned !== undefined && min !== undefined && <span className="muted clip">many values</span>;
  return (
    <span className="clip">
      {top.slice(0, INLINE_VALUES).map(([value, count], i) => (
        <span key={i}>
          {i > 0 && ', '}
          <code>{formatBound(type, value)}</code> <span className="muted small">{formatShare(count, rows)}</span>
        </span>
      ))}
    </span>
  );
}

function Counts({ label, rows }: { label: string; rows: [text: string, count: number][] }): ReactElement {
  const most = Math.max(...rows.map(([, count]) => count));
  return (
    <table className="counts">
      <caption className="small muted">{label}</caption>
      <tbody>
        {rows.map(([text, count], i) => (
          <tr key={i}>
            <th scope="row" className="mono" title={text}>
              {text}
            </th>
            <td>
              <Meter share={count / most} />
            </td>
            <td className="figures">{formatCount(count)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Distribution({ type, summary }: Props): ReactNode {
  const [histogram, { top = [] }] = [shownHistogram(summary), summary];
  const repeated = top.filter(([, count]) => count > 1 || top.length === summary.distinct);
  return (
    <>
      {histogram && (
        <>
          <Bars type={type} histogram={histogram} className="bars tall" />
          <details>
            <summary className="small">The bins</summary>
            <Counts
              label="Where each starts, and its rows"
              rows={binsOf(type, histogram).map(({ from, count }) => [from, count])}
            />
          </details>
        </>
      )}
      {repeated.length > 0 && (
        <Counts label="Commonest values" rows={repeated.map(([value, count]) => [formatBound(type, value), count])} />
      )}
    </>
  );
}
