import type { ReactNode } from 'react';
import { InTurn } from '../parts/states/in-turn';
import { Notice } from '../parts/states/notice';
import { showView } from '../state/actions';
import { useShape } from '../state/queries';
import { useApp } from '../state/store';
import { useOutcome } from '../state/use-outcome';
import { DataGrid } from './data-grid';

export function DataView(): ReactNode {
  const shape = useShape();
  const { state } = useOutcome();
  const runId = useApp((app) => app.runId);
  const hasRows = useApp(({ status }) => status.browsableRows > 0);
  // Rows found before a failure would look like an answer.
  if (state === 'failed') return <Notice title="No result" />;
  if (shape && hasRows)
    return (
      <InTurn>
        <DataGrid key={runId} shape={shape} />
      </InTurn>
    );
  if (state === 'running') return <Notice title="Looking for rows…" />;
  const stop = state === 'paused' ? 'paused' : 'was cancelled';
  if (state !== 'done' && shape?.isHeldBack)
    return <Notice title={`Totals and sorted rows come at the end, and the scan ${stop} before it`} />;
  if (state !== 'done') return <Notice title={`No rows were found before the scan ${stop}`} />;
  if (!shape?.isFiltered) return <Notice title="No rows" />;
  return (
    <Notice title="No rows match">
      <button type="button" className="link" onClick={() => showView('pruning')}>
        See what ruled them out
      </button>
    </Notice>
  );
}
