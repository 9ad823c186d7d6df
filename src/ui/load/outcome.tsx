// A check's counts, and the rows behind them.
import { type ReactElement, type ReactNode, useState } from 'react';
import { describeFailure } from '../../engine/base/failure';
import type { LoadCounts } from '../../engine/load/tally';
import type { LoadResult } from '../../worker/desks/load-desk';
import { download } from '../parts/download';
import { FailureCard } from '../parts/states/failure-card';
import { formatCount, formatShare, plural } from '../parts/format';
import { Swatch } from '../parts/pictures/legend';
import { Meter } from '../parts/pictures/meter';
import { Notice } from '../parts/states/notice';
import { type Tone, toneStyle } from '../parts/pictures/tones';
import { Findings } from './findings';
import type { Check } from './load-store';
import { LoadedRows } from './loaded-rows';

const FATES: { fate: 'loaded' | 'rejected' | 'unselected'; tone: Tone }[] = [
  { fate: 'loaded', tone: 'data' },
  { fate: 'rejected', tone: 'deleted' },
  { fate: 'unselected', tone: 'idle' },
];

const PANES = {
  rejected: { title: 'Rejected', file: 'rejected.csv', action: 'Rejected (CSV)' },
  nulled: { title: 'Turned to NULL', file: 'nulled.csv', action: 'NULLs (CSV)' },
  loaded: { title: 'Loaded', file: 'accepted.parquet', action: 'Accepted (Parquet)' },
};
type Pane = keyof typeof PANES;

const NO_ROWS: LoadCounts = { loaded: 0, rejected: 0, unselected: 0, nulled: 0, unchanged: 0 };

function Counts({ check, counts, children }: { check: Check; counts: LoadCounts; children: ReactNode }): ReactElement {
  const total = counts.loaded + counts.rejected + counts.unselected;
  const { isLenient, isFlexible } = check.settings;
  const asides = [
    ...(isLenient ? [`${plural(counts.nulled, 'value')} turned to NULL`] : []),
    ...(isFlexible ? [`${plural(counts.unchanged, 'value')} left unchanged`] : []),
  ];
  return (
    <section className="load-summary" aria-label="Load summary" data-load-state={check.state}>
      <div className="load-figures">
        <ul className="load-counts" aria-live="polite" aria-busy={check.state === 'running'}>
          {FATES.map(({ fate, tone }) => (
            <li key={fate} data-fate={fate} data-count={counts[fate]}>
              <strong>{formatCount(counts[fate])}</strong>
              <span className="small muted">
                <Swatch tone={tone} fill="solid" /> {fate} · {formatShare(counts[fate], total)}
              </span>
            </li>
          ))}
        </ul>
        {asides.length > 0 && (
          <ul className="load-asides">
            {asides.map((aside) => (
              <li key={aside}>{aside}</li>
            ))}
          </ul>
        )}
      </div>
      <div className="load-bar" aria-hidden>
        {FATES.map(
          ({ fate, tone }) =>
            counts[fate] > 0 && <span key={fate} style={{ ...toneStyle(tone), flexGrow: counts[fate] }} />,
        )}
      </div>
      {children}
    </section>
  );
}

function Result({ check, result, name }: { check: Check; result: LoadResult; name: string }): ReactElement {
  const { report, shown, files } = result;
  const panes = (Object.keys(PANES) as Pane[]).filter((pane) => pane === 'loaded' || report[pane] > 0);
  const [pane, setPane] = useState(panes[0]);
  const stem = name.replace(/\/$|( \(\d+\))$/, '').replace(/(\.\w+)?(\.(gz|zst))?$/, '');
  const notices = [...report.notices, ...(files.loaded instanceof Blob ? [] : [describeFailure(files.loaded)])];
  return (
    <>
      <Counts check={check} counts={report}>
        {notices.map((notice) => (
          <p key={notice} className="load-note small">
            {notice}
          </p>
        ))}
      </Counts>
      <div className="toolbar">
        <div className="segmented" role="group" aria-label="Rows to show">
          {panes.map((offered) => (
            <button key={offered} type="button" aria-pressed={offered === pane} onClick={() => setPane(offered)}>
              {PANES[offered].title}
            </button>
          ))}
        </div>
        <div className="row wrap push">
          {panes.map((offered) => {
            const [content, { file, action }] = [files[offered], PANES[offered]];
            return (
              <button
                key={offered}
                type="button"
                className="button compact"
                aria-label={`Download ${action}`}
                disabled={!(content instanceof Blob)}
                onClick={() => content instanceof Blob && download(`${stem}.${file}`, content)}
              >
                ↓ {action}
              </button>
            );
          })}
        </div>
      </div>
      {pane === 'loaded' ? (
        <LoadedRows report={report} rows={shown.loaded} />
      ) : (
        <Findings key={pane} outcome={pane} report={report} findings={shown[pane]} />
      )}
    </>
  );
}

function Stage({ check, name }: { check: Check | undefined; name: string }): ReactElement {
  if (!check) {
    return (
      <Notice title="Not checked yet">
        <p>Each target column takes the source column of its name, unless you give it an expression.</p>
      </Notice>
    );
  }
  if (check.state === 'done') return <Result key={check.id} check={check} result={check.result} name={name} />;
  if (check.state === 'failed') return <FailureCard failure={check.failure} />;
  const { progress } = check;
  return (
    <Counts check={check} counts={progress ?? NO_ROWS}>
      <p className="row muted figures">
        {progress ? 'Checking…' : 'Opening the source…'}
        {progress?.share !== undefined && (
          <>
            <Meter share={progress.share} tone="idle" />
            {formatShare(progress.share, 1)}
          </>
        )}
      </p>
    </Counts>
  );
}

interface Props {
  check: Check | undefined;
  /** The settings or the source have changed since the check began. */
  isStale: boolean;
  /** The source's, for the downloads. */
  name: string;
}

export function Outcome({ check, isStale, name }: Props): ReactElement {
  return (
    <div className="fill load-outcome">
      {check && isStale && (
        <p role="note" className="table-notice small">
          The settings have changed since this check. Check the load again.
        </p>
      )}
      <Stage check={check} name={name} />
    </div>
  );
}
