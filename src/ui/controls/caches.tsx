import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { messageOf } from '../../engine/base/failure';
import type { CacheReport } from '../../engine/scan/reports/cache-report';
import { formatBytes, formatCount } from '../parts/format';
import { Loaded } from '../parts/states/loaded';
import { Meter } from '../parts/pictures/meter';
import { pool } from '../state/engine';
import { setDiskCache } from '../state/settings';

const REFRESH_MS = 1000;

const TITLES: Record<keyof CacheReport, string> = {
  bytes: 'Bytes, in memory',
  disk: 'Bytes, on disk',
  metadata: 'Parsed footers',
  deletes: 'Decoded deletes',
  conditions: 'Filter results',
};

function CacheTable({ report }: { report: CacheReport }): ReactElement {
  const kinds = Object.keys(TITLES) as (keyof CacheReport)[];
  return (
    <table className="figures-table" aria-label="Caches">
      <thead>
        <tr>
          {['Cache', 'Holds', 'Of its cap', 'Entries', 'Hits', 'Misses', 'Evicted'].map((title) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {kinds.map((kind) => {
          const stats = report[kind];
          return (
            stats && (
              <tr key={kind}>
                <th scope="row">{TITLES[kind]}</th>
                <td>{formatBytes(stats.bytes)}</td>
                <td>
                  <span className="row cache-cap">
                    <Meter share={stats.bytes / stats.capacity} />
                    <span className="muted">{formatBytes(stats.capacity)}</span>
                  </span>
                </td>
                {[stats.entries, stats.hits, stats.misses, stats.evictions].map((count, i) => (
                  <td key={i}>{formatCount(count)}</td>
                ))}
              </tr>
            )
          );
        })}
      </tbody>
    </table>
  );
}

export function Caches(): ReactElement {
  const report = useQuery({
    queryKey: ['caches'],
    queryFn: () => pool.coordinator.sources.caches(),
    refetchInterval: REFRESH_MS,
  });
  const change = useMutation({
    mutationFn: (work: () => Promise<void>) => work(),
    onSettled: () => report.refetch(),
    networkMode: 'always',
  });
  return (
    <>
      <Loaded query={report} waiting="Asking the workers…">
        {(known) => <CacheTable report={known} />}
      </Loaded>
      <p className="small muted">
        Only an object with a stable version is cached, and each query checks that version first. Local files’ bytes are
        not.
      </p>
      <div className="row">
        <label className="row">
          <input
            type="checkbox"
            checked={report.data?.disk !== undefined}
            disabled={change.isPending}
            onChange={({ target: { checked } }) => change.mutate(() => setDiskCache(checked))}
          />
          Keep fetched bytes on this computer’s disk, between visits
        </label>
        <button
          type="button"
          className="button push"
          onClick={() => change.mutate(() => pool.coordinator.sources.clearCaches())}
        >
          Clear all
        </button>
      </div>
      {change.error && (
        <p className="danger" role="alert">
          {messageOf(change.error)}
        </p>
      )}
    </>
  );
}
