import { lazy, type ReactElement, Suspense } from 'react';
import type { TableInfo } from '../../engine/tables/table';
import type { RunState, RunStatus } from '../../worker/protocol';
import { formatBytes, formatMs, plural } from '../parts/format';
import { InTurn } from '../parts/states/in-turn';
import { nextByteCap, raiseByteCap } from '../state/actions';
import { isRemote } from '../state/sources';
import { useApp } from '../state/store';

const Controls = lazy(async () => ({ default: (await import('../controls/controls')).Controls }));

function headline(state: RunState, { rowCount, byteCap, isCounted }: RunStatus): string {
  const rows = plural(rowCount, 'row');
  const partial = isCounted ? `: ${rows}, not all shown` : rowCount > 0 ? `: ${rows} so far, a partial result` : '';
  switch (state) {
    case 'done':
      return rows;
    case 'running':
      if (isCounted) return `${rows}: fetching the first`;
      return rowCount > 0 ? `Running: ${rows} so far` : 'Running';
    case 'paused':
      return `Paused at the ${formatBytes(byteCap)} cap${partial}`;
    case 'cancelled':
      return `Cancelled${partial}`;
    case 'failed':
      return `Failed${partial}`;
  }
}

export function StatusLine({ table, state }: { table: TableInfo | undefined; state: RunState }): ReactElement {
  const status = useApp((app) => app.status);
  const { rowCount, elapsedMs, bytes, cachedBytes, requests, byteCap, progress } = status;
  const isLocal = useApp((app) => !isRemote(app.source));
  const amount = formatBytes(bytes) + (table?.kind === 'file' ? ` of ${formatBytes(table.bytes)}` : '');
  const traffic = isLocal
    ? `read ${amount} in ${plural(requests, 'slice')}`
    : `fetched ${amount} in ${plural(requests, 'request')}`;
  return (
    <div className="status-bar">
      <p
        role="status"
        className="status"
        aria-busy={state === 'running'}
        data-scan-state={state}
        data-row-count={rowCount}
        data-bytes={bytes}
        data-requests={requests}
      >
        <strong>{headline(state, status)}</strong> · {formatMs(elapsedMs)} · {traffic}
        {cachedBytes > 0 && ` · ${formatBytes(cachedBytes)} from cache`}
      </p>
      {state === 'paused' && (
        <>
          <button type="button" className="button compact primary" onClick={() => raiseByteCap(nextByteCap(byteCap))}>
            Continue to {formatBytes(nextByteCap(byteCap))}
          </button>
          <button type="button" className="button compact" onClick={() => raiseByteCap(Infinity)}>
            Continue with no cap
          </button>
        </>
      )}
      <Suspense>
        <InTurn>
          <Controls />
        </InTurn>
      </Suspense>
      {(state === 'running' || state === 'paused') && (
        <div className="progress" style={{ width: `${Math.max(2, 100 * progress)}%` }} />
      )}
    </div>
  );
}
