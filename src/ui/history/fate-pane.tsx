import { type ReactElement, useState } from 'react';
import { describeFailure, toFailure } from '../../engine/base/failure';
import type { RowFates } from '../../engine/scan/history/row-fate';
import { formatCount, plural } from '../parts/format';
import { Legend, type Paint } from '../parts/pictures/legend';
import { Notice } from '../parts/states/notice';
import { showHistory } from '../state/actions';
import { useAnswer } from '../state/history-queries';
import { useApp } from '../state/store';
import { Answered } from './answered';
import { FateCard } from './fate-card';
import type { PaneProps } from './timeline-pane';
import { isLive } from './words';

const LIFE: (Paint & { label: string })[] = [
  { tone: 'data', fill: 'solid', label: 'The commits in which a version was live' },
  { tone: 'deleted', fill: 'pale', label: 'Those in which it lay hidden in a file of the table' },
];

function Fates({ fates }: { fates: RowFates }): ReactElement {
  const { rows, commits, hasEarlier, unread, isCut, hasOthers } = fates;
  const versions = rows.flat();
  const live = versions.filter(isLive).length;
  const extent = hasEarlier
    ? `the last ${plural(commits.length, 'commit')}`
    : `all ${plural(commits.length, 'commit')}`;
  return (
    <div className="fates">
      <p>
        <strong>
          {versions.length === 0
            ? 'No version of any row matches'
            : `${plural(versions.length, 'version')}: ${formatCount(live)} live, ${formatCount(versions.length - live)} hidden`}
        </strong>
        , in {extent} up to the open snapshot.
        {hasOthers && ' Those rolled back or on other branches are left out.'}
        {isCut && ' More match than are shown: narrow the filter.'}
      </p>
      {rows.length > 0 && <Legend entries={LIFE} />}
      {unread.map(({ commit, failure }) => (
        <p key={commit.key} className="danger small">
          Commit {commit.id} was not looked into. {describeFailure(failure)}
        </p>
      ))}
      {rows.map((_, row) => (
        <FateCard key={row} fates={fates} row={row} />
      ))}
    </div>
  );
}

function Traced({ tableId, condition }: { tableId: number; condition: string }): ReactElement {
  const [isUncapped, setUncapped] = useState(false);
  const asked = useAnswer(tableId, { kind: 'fate', condition, isUncapped });
  const remedy = !isUncapped && asked.query.error && toFailure(asked.query.error).kind === 'limit' && (
    <button type="button" className="button" onClick={() => setUncapped(true)}>
      Trace with no cap
    </button>
  );
  return (
    <Answered asked={asked} waiting="Following the rows through the commits…" remedy={remedy}>
      {(fates) => <Fates fates={fates} />}
    </Answered>
  );
}

function FilterForm({ initial }: { initial: string }): ReactElement {
  const [text, setText] = useState(initial);
  return (
    <form
      className="toolbar"
      onSubmit={(event) => {
        event.preventDefault();
        showHistory({ trace: text.trim() || undefined });
      }}
    >
      <code className="muted">WHERE</code>
      <input
        type="text"
        className="mono"
        aria-label="The rows to trace"
        placeholder="id = 42"
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <button className="button compact primary">Trace</button>
    </form>
  );
}

export function FatePane({ history: { tableId } }: PaneProps): ReactElement {
  const condition = useApp((state) => state.address.history.trace);
  return (
    <>
      <FilterForm key={condition} initial={condition ?? ''} />
      {condition === undefined ? (
        <Notice title="Why is a row gone, or here twice?">
          <p>
            Give a filter, and see every physical version of the rows that pass it: live, or hidden by which delete
            file, vector or later write, and in which commit.
          </p>
        </Notice>
      ) : (
        <Traced key={`traced ${condition}`} tableId={tableId} condition={condition} />
      )}
    </>
  );
}
