import './history.css';
import { type ReactElement, useMemo } from 'react';
import { Loaded } from '../parts/states/loaded';
import { Notice } from '../parts/states/notice';
import { showHistory } from '../state/actions';
import type { HistoryPane } from '../state/address';
import { type TableHistory, useWholeHistory } from '../state/history-queries';
import { useApp } from '../state/store';
import { ComparePane } from './compare-pane';
import { FatePane } from './fate-pane';
import { graphOf } from './graph';
import { TimelinePane } from './timeline-pane';

const PANES: Record<HistoryPane, string> = { timeline: 'Timeline', compare: 'Compare', fate: 'A row’s fate' };

function Panes({ history }: { history: TableHistory }): ReactElement {
  const pane = useApp((state) => state.address.history.pane);
  const rows = useMemo(() => graphOf(history), [history]);
  if (rows.length === 0) return <Notice title="This table has no commit yet" />;
  const switcher = (
    <div className="segmented" role="group" aria-label="What to show">
      {Object.entries(PANES).map(([name, title]) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === pane}
          onClick={() => showHistory({ pane: name as HistoryPane })}
        >
          {title}
        </button>
      ))}
    </div>
  );
  const Pane = { timeline: TimelinePane, compare: ComparePane, fate: FatePane }[pane];
  return (
    <div className="history fill">
      <div className="history-switcher">{switcher}</div>
      <Pane history={history} rows={rows} />
    </div>
  );
}

export function HistoryView(): ReactElement {
  return (
    <Loaded query={useWholeHistory()} waiting="Reading the history…">
      {(history) => <Panes history={history} />}
    </Loaded>
  );
}
