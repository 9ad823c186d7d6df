import './profile.css';
import { type ReactElement, useState } from 'react';
import type { ProfileFormat } from '../../engine/scan/reports/profile-json';
import type { ProfileReport } from '../../engine/scan/reports/report';
import type { TableInfo } from '../../engine/tables/table';
import { download } from '../parts/download';
import { formatMs, formatShare, plural } from '../parts/format';
import { Legend } from '../parts/pictures/legend';
import { Loaded } from '../parts/states/loaded';
import { pool } from '../state/engine';
import { useProfile } from '../state/queries';
import { getState, useApp } from '../state/store';
import { CounterTree } from './counter-tree';
import { Runs } from './runs';
import { TimeChart } from './time-chart';
import { Waterfall } from './waterfall';
import { WorkerTimeline } from './worker-timeline';

const PAGES = { requests: 'Requests', workers: 'Workers', runs: 'All runs' };

type Page = keyof typeof PAGES;

async function save(format: ProfileFormat): Promise<void> {
  const text = await pool.coordinator.outputs.profileFile(getState().runId, format);
  download(`lakeglass-${format}.json`, new Blob([text], { type: 'application/json' }));
}

function coverage({ tree: { counters } }: ProfileReport): string {
  const [busy, timed] = ['WorkerBusyTime', 'WorkerTimedTime'].map(
    (wanted) => counters.find(({ name }) => name === wanted)?.value ?? 0,
  );
  return busy > 0
    ? `Timers account for ${formatShare(Math.min(timed, busy), busy)} of the workers’ ${formatMs(busy)} at work`
    : '';
}

function OneRun({ report, page, table }: { report: ProfileReport; page: Page; table: TableInfo }): ReactElement {
  const [showsZeros, setShowsZeros] = useState(false);
  return (
    <div className="profile">
      <section className="counter-pane" aria-label="Counters by layer">
        <div className="toolbar">
          <h3>Counters</h3>
          <label className="row small muted push">
            <input type="checkbox" checked={showsZeros} onChange={(event) => setShowsZeros(event.target.checked)} />
            Show zeros
          </label>
        </div>
        <div className="counter-tree">
          <CounterTree node={report.tree} showsZeros={showsZeros} />
        </div>
      </section>
      <section className="fill" aria-label="Time and requests">
        <div className="toolbar">
          <h3>Where the time went</h3>
          <span className="small muted push">{coverage(report)}</span>
        </div>
        <TimeChart report={report} />
        {page === 'workers' ? (
          <>
            <div className="toolbar">
              <h3>Timeline by worker</h3>
              <span className="push">
                <Legend
                  entries={[
                    { tone: 'data', fill: 'solid', label: 'At work' },
                    { tone: 'data', fill: 'pale', label: 'A split in hand' },
                  ]}
                />
              </span>
            </div>
            <WorkerTimeline report={report} unitKind={table.kind === 'file' ? 'unit' : 'group'} />
          </>
        ) : (
          <>
            <div className="toolbar">
              <h3>{plural(report.requests.length, 'request')}</h3>
              <span className="small muted push">Line: queued</span>
              <Legend
                entries={[
                  { tone: 'idle', fill: 'pale', label: 'Waiting' },
                  { tone: 'idle', fill: 'solid', label: 'Receiving' },
                ]}
              />
            </div>
            <Waterfall requests={report.requests} />
          </>
        )}
      </section>
    </div>
  );
}

export function ProfileView({ table }: { table: TableInfo }): ReactElement {
  const [page, setPage] = useState<Page>('requests');
  const profile = useProfile();
  const isLive = useApp((state) => state.saved === undefined);
  const pages = (Object.keys(PAGES) as Page[]).filter((name) => isLive || name !== 'runs');
  return (
    <>
      <div className="toolbar">
        <div className="segmented" role="group" aria-label="What to show">
          {pages.map((name) => (
            <button key={name} type="button" aria-pressed={page === name} onClick={() => setPage(name)}>
              {PAGES[name]}
            </button>
          ))}
        </div>
        {isLive && (
          <>
            <button
              type="button"
              className="button compact push"
              disabled={!profile.data}
              onClick={() => void save('profile')}
            >
              Save as JSON
            </button>
            <button
              type="button"
              className="button compact"
              disabled={!profile.data}
              onClick={() => void save('trace')}
            >
              Save a trace for Perfetto
            </button>
          </>
        )}
      </div>
      {page === 'runs' ? (
        <Runs />
      ) : (
        <Loaded query={profile} waiting="Gathering the profile…">
          {(report) => <OneRun report={report} page={page} table={table} />}
        </Loaded>
      )}
    </>
  );
}
