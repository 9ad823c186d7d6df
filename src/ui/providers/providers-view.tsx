import './providers.css';
import { type ReactElement, useState } from 'react';
import { toFailure } from '../../engine/base/failure';
import { commitStyle } from '../parts/commit-chip';
import { FailureCard } from '../parts/states/failure-card';
import { Swatch } from '../parts/pictures/legend';
import { Notice } from '../parts/states/notice';
import { type TableMap, useHistory, useRangeMap } from '../state/lake-queries';
import { useTable } from '../state/queries';
import { HealthStrip } from './health-strip';
import { IndexStrip } from './index-strip';
import { AnchorMark } from './provider-cell';
import { ProviderMap } from './provider-map';
import { Timeline } from './timeline';
import { useHealth } from './use-health';
import { NO_DRAFT, useTrial, WhatIfPanel } from './what-if-panel';

function MapLegend({ commit, hasIndexes }: { commit: number; hasIndexes: boolean }): ReactElement {
  return (
    <ul className="legend" aria-label="Legend" style={commitStyle(commit)}>
      <li>
        <span className="commit-chip">{commit}</span> Provider, by its snapshot
      </li>
      <li>
        <span className="legend-shadow" /> Shadowed
      </li>
      <li>
        <AnchorMark /> Anchor
      </li>
      <li>
        <Swatch tone="deleted" fill="solid" /> Deleted
      </li>
      <li>
        <span className="opened-mark" /> Opened by the query
      </li>
      <li>
        <Swatch tone="idle" fill="pale" /> Dropped
      </li>
      <li>
        <Swatch tone="idle" fill="hatched" /> Pruned
      </li>
      {hasIndexes && (
        <li>
          <span className="coverage sample" /> Index
        </li>
      )}
    </ul>
  );
}

function Providers({ map }: { map: TableMap }): ReactElement {
  const health = useHealth(map);
  const [isAsking, setAsking] = useState(false);
  const [drafts, setDrafts] = useState([NO_DRAFT, NO_DRAFT]);
  const trials = [
    useTrial(map, isAsking ? drafts[0] : NO_DRAFT),
    useTrial(map, isAsking ? drafts[1] : NO_DRAFT),
  ] as const;
  const markOf = (range: number, column: number): string | undefined =>
    trials
      .map(({ update }, i) =>
        update?.columns.includes(column) && update.matched.has(map.ranges[range].key) ? 'AB'[i] : '',
      )
      .join('') || undefined;
  if (map.ranges.length === 0) return <Notice title="This snapshot has no data files" />;
  return (
    <>
      <HealthStrip map={map} health={health} />
      <IndexStrip map={map} />
      <div className="toolbar">
        <MapLegend commit={map.snapshot ?? 1} hasIndexes={Boolean(map.indexes?.length)} />
        <button
          type="button"
          className="button compact push"
          aria-expanded={isAsking}
          onClick={() => setAsking(!isAsking)}
        >
          What if…
        </button>
      </div>
      <ProviderMap map={map} health={health} markOf={markOf} />
      {isAsking && (
        <WhatIfPanel
          map={map}
          health={health}
          trials={[...trials]}
          onChange={(i, draft) => setDrafts(drafts.with(i, draft))}
        />
      )}
    </>
  );
}

export function ProvidersView(): ReactElement {
  const [{ data: map, error }, history, table] = [useRangeMap(), useHistory().data, useTable()];
  const snapshot = table?.kind === 'lake' ? table.snapshot?.id : undefined;
  return (
    <>
      {history?.span && (map ?? error) && (
        <Timeline map={map} snapshot={map ? map.snapshot : snapshot} history={{ ...history, span: history.span }} />
      )}
      {map ? (
        <Providers map={map} />
      ) : error ? (
        <FailureCard failure={toFailure(error)} />
      ) : (
        <Notice title="Reading the manifests…" />
      )}
    </>
  );
}
