import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { formatBytes } from '../parts/format';
import { pool } from '../state/engine';
import { useApp } from '../state/store';

/** Shown from the moment that such a scan is planned until it is over. */
export function LargeScan(): ReactNode {
  const runId = useApp((state) => state.runId);
  const isUnderWay = useApp(({ status }) => status.isPlanned && ['running', 'paused'].includes(status.state));
  const { data: bytes } = useQuery({
    queryKey: ['large-scan', runId],
    queryFn: () => pool.coordinator.result.largeScanBytes(runId),
    enabled: isUnderWay,
  });
  if (!isUnderWay || !bytes) return null;
  return (
    <p role="note" className="table-notice small">
      <strong>This query may read up to {formatBytes(bytes)}.</strong> Narrow it, or take it from <em>Run elsewhere</em>{' '}
      to Spark, DuckDB, Trino or Doris.
    </p>
  );
}
