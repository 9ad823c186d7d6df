import type { ReactElement } from 'react';
import { countRows, type RowRanges } from '../../engine/data/row-ranges';
import { formatCount, formatRows } from '../parts/format';
import { Swatch } from '../parts/pictures/legend';
import { fateLabel, fatePaint, isSkipped } from '../pruning/fates';
import { type TableMap, useDeletedRows } from '../state/lake-queries';
import type { Overlay } from './overlay';

const STRIP_BINS = 160;

function stripPath(deleted: RowRanges, rowCount: number): string {
  const bins = Math.min(STRIP_BINS, rowCount);
  const isHit = new Uint8Array(bins);
  for (let i = 0; i < deleted.length; i += 2)
    isHit.fill(1, Math.floor((deleted[i] * bins) / rowCount), Math.ceil((deleted[i + 1] * bins) / rowCount));
  return Array.from(isHit, (hit, bin) => (hit ? `M${bin / bins} 0h${1 / bins}v1h${-1 / bins}z` : '')).join('');
}

export function RangeLabel({
  map,
  index,
  overlay,
}: {
  map: TableMap;
  index: number;
  overlay: Overlay | undefined;
}): ReactElement {
  const range = map.ranges[index];
  const { firstRowId, rowCount, partition, problem } = range;
  const deleted = useDeletedRows(map, index);
  const deletedCount = deleted.data ? countRows(deleted.data) : range.deletedRows;
  const fate = overlay?.fateOf(range);
  return (
    <span className="range-label">
      <span className="row">
        <strong className={problem && 'danger'}>
          {firstRowId === undefined ? `${formatCount(rowCount)} rows` : formatRows(firstRowId, rowCount)}
        </strong>
        <code className="clip small muted">{partition}</code>
        {!problem && fate && isSkipped(fate) && (
          <span className="row push" title={fateLabel(fate)}>
            <Swatch {...fatePaint(fate)} />
            <span className="unseen">{fateLabel(fate)}</span>
          </span>
        )}
      </span>
      {problem ? (
        <span className="small danger">{problem.kind === 'corrupt' ? 'Breaks the contract' : 'Cannot be read'}</span>
      ) : deleted.error ? (
        <span className="small danger">Its deletes cannot be read</span>
      ) : (
        deletedCount !== 0 && (
          <span className="row small muted">
            <svg className="deleted-strip" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden>
              {deleted.data && <path d={stripPath(deleted.data, rowCount)} />}
            </svg>
            {deletedCount === 'unknown' ? 'some' : formatCount(deletedCount)} deleted
          </span>
        )
      )}
    </span>
  );
}
