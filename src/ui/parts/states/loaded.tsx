import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { toFailure } from '../../../engine/base/failure';
import { FailureCard } from './failure-card';

interface Props<T> {
  query: UseQueryResult<T>;
  waiting: string;
  children: (data: T) => ReactNode;
}

/** Shows a query's answer, its failure, or what is being waited for. */
export function Loaded<T>({ query, waiting, children }: Props<T>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <FailureCard failure={toFailure(query.error)} />;
  return (
    <div className="notice">
      <p>{waiting}</p>
    </div>
  );
}
