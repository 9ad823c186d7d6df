import { type ReactElement, useState } from 'react';
import { toFailure } from '../../engine/base/failure';
import type { SummaryProgress } from '../../engine/summaries';
import type { ColumnSummary } from '../../engine/summaries/summary';
import { Facts } from '../parts/facts';
import { FailureCard } from '../parts/states/failure-card';
import { formatBound, formatBytes, formatCount, formatShare, plural } from '../parts/format';
import { queryClient } from '../state/engine';
import { Distribution } from './distribution';
import type { FieldEntry } from './field-tree';
import { isSummarised, useSummary } from './use-summary';

function basisSentence({ basis, rows = 0, nulls, min, unbinned }: ColumnSummary): string {
  if (basis === 'sample') return `Sampled: from ${plural(rows, 'row')}, which were not chosen at random.`;
  if (nulls === undefined && min === undefined) return 'The metadata says nothing of its values.';
  if (basis === 'bounds')
    return 'Bounds, from the metadata: the values lie within this range, and deleted rows may be counted.';
  return `Exact: from ${unbinned === undefined ? 'the metadata of ' : ''}all ${plural(rows, 'row')}.`;
}

/** One field's, for the inspector. */
export function ValueSummary({ all: entries, entry }: { all: readonly FieldEntry[]; entry: FieldEntry }): ReactElement {
  const [progress, setProgress] = useState<SummaryProgress>({ rows: 0 });
  const { best, bytes, metadata, sample, all } = useSummary(entries.filter(isSummarised), entry, {
    onProgress: setProgress,
  });
  const { type } = entry.field;
  const error = all.error ?? sample.error ?? metadata.error;
  const { nulls, rows = 0, min, max, distinct, unbinned = 0 } = best ?? {};
  const isComplete = best?.basis === 'exact' && best.unbinned !== undefined;
  return (
    <>
      {best ? <p className="muted">{basisSentence(best)}</p> : !error && <p className="muted">Reading the metadata…</p>}
      <Facts
        facts={{
          Nulls:
            nulls !== undefined && (nulls === 0 ? 'none' : `${formatCount(nulls)}, or ${formatShare(nulls, rows)}`),
          Least: min !== undefined && <code>{formatBound(type, min)}</code>,
          Greatest: max !== undefined && <code>{formatBound(type, max)}</code>,
          Distinct: distinct !== undefined && formatCount(distinct),
          'Not finite': unbinned > 0 && formatCount(unbinned),
        }}
      />
      {best && <Distribution type={type} summary={best} />}
      {error && <FailureCard failure={toFailure(error)} />}
      {all.isFetching ? (
        <div className="row">
          <button
            type="button"
            className="button compact"
            onClick={() => void queryClient.cancelQueries({ queryKey: ['summary'] })}
          >
            Cancel
          </button>
          <span className="muted">
            {formatCount(progress.rows)}{' '}
            {progress.plannedRows !== undefined && `of ${formatCount(progress.plannedRows)} `}rows
          </span>
        </div>
      ) : (
        !isComplete && (
          <div>
            <button type="button" className="button compact" onClick={() => void all.refetch()}>
              Scan all rows{bytes !== undefined && bytes > 0 && `: about ${formatBytes(bytes)}`}
            </button>
          </div>
        )
      )}
    </>
  );
}
