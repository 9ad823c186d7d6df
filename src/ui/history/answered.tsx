import type { ReactNode } from 'react';
import { toFailure } from '../../engine/base/failure';
import { FailureCard } from '../parts/states/failure-card';
import { formatBytes } from '../parts/format';
import { Meter } from '../parts/pictures/meter';
import type { Asked } from '../state/history-queries';

interface Props<T> {
  asked: Asked<T>;
  waiting: string;
  /** Further ways on from a failure. */
  remedy?: ReactNode;
  children: (answer: T) => ReactNode;
}

/** Shows an answer, its failure, or its progress with Cancel. */
export function Answered<T>({ asked: { query, progress, cancel }, waiting, remedy, children }: Props<T>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (query.error && !query.isFetching) {
    const failure = toFailure(query.error);
    return (
      <FailureCard failure={{ ...failure, span: undefined }}>
        {['cancelled', 'network'].includes(failure.kind) && (
          <button type="button" className="button" onClick={() => void query.refetch()}>
            Try again
          </button>
        )}
        {remedy}
      </FailureCard>
    );
  }
  return (
    <div className="notice">
      <p>{waiting}</p>
      <div className="row enquiry-progress">
        <Meter share={progress?.share ?? 0} />
        <span className="small muted figures">{formatBytes(progress?.bytes ?? 0)} read</span>
      </div>
      <button type="button" className="button" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}
