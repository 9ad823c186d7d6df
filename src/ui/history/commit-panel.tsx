import './history.css';
import type { ReactElement } from 'react';
import type { Commit, Recorded } from '../../engine/tables/versions';
import { Heading, Section } from '../inspector/panel';
import { Facts } from '../parts/facts';
import { formatBytes, formatCount, formatTime, shortFileName } from '../parts/format';
import { Loaded } from '../parts/states/loaded';
import { showHistory, travel } from '../state/actions';
import { type TableHistory, useRecorded, useWholeHistory } from '../state/history-queries';
import type { CommitSelection } from '../state/selection';
import { graphOf, handleOf } from './graph';
import { formatChange, operationOf, rowChangeOf } from './words';

function RecordedFields({ recorded }: { recorded: Recorded }): ReactElement {
  return (
    <Section title="As recorded">
      <dl className="recorded">
        {recorded.map(([name, value], i) => (
          <div key={i}>
            <dt className="muted">
              {name.split(/(?<=\.)/).map((part, at) => (
                <span key={at}>{part}</span>
              ))}
            </dt>
            <dd className={value === 'null' ? 'muted' : undefined}>{value}</dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}

function Entry({
  tableId,
  commit,
  entry,
}: {
  tableId: number;
  commit: string;
  entry: NonNullable<CommitSelection['entry']>;
}): ReactElement {
  const { title, name, partition, rows, bytes, path } = entry;
  return (
    <>
      <Heading kind={title}>
        <code title={name}>{shortFileName(name)}</code>
      </Heading>
      <Facts
        facts={{
          Partition: Boolean(partition) && <code>{partition}</code>,
          Rows: rows !== undefined && formatCount(rows),
          Size: bytes !== undefined && formatBytes(bytes),
        }}
      />
      <Loaded query={useRecorded(tableId, commit, path)} waiting="Reading its fields…">
        {(recorded) => <RecordedFields recorded={recorded} />}
      </Loaded>
    </>
  );
}

function CommitFacts({ history, commit }: { history: TableHistory; commit: Commit }): ReactElement {
  const { id, name, key, parent, timeMs, version, addedFiles, removedFiles, addedDeletes } = commit;
  const rows = graphOf(history);
  const before = rows.find((row) => row.commit.key === parent)?.commit;
  const compare = (from: Commit): void =>
    showHistory({ pane: 'compare', from: handleOf(rows, from), to: handleOf(rows, commit) });
  return (
    <>
      <Heading kind={`Commit ${formatCount(id)}`}>{operationOf(commit)}</Heading>
      <Facts
        facts={{
          Snapshot: <code>{name}</code>,
          Committed: formatTime(timeMs),
          Files: formatChange(addedFiles, removedFiles) || undefined,
          Deletes: formatChange(addedDeletes, 0) || undefined,
          'Rows in files': rowChangeOf(commit) || undefined,
        }}
      />
      <div className="row wrap">
        <button
          type="button"
          className="button compact"
          disabled={key === history.open}
          onClick={() => travel(version)}
        >
          {key === history.open ? 'It is open' : 'Open this snapshot'}
        </button>
        {before && (
          <button type="button" className="button compact" onClick={() => compare(before)}>
            Compare with its parent
          </button>
        )}
      </div>
      <RecordedFields recorded={commit.recorded} />
    </>
  );
}

export function CommitPanel({ selection: { commit: key, entry } }: { selection: CommitSelection }): ReactElement {
  return (
    <Loaded query={useWholeHistory()} waiting="Reading the history…">
      {(history) => {
        const commit = [...history.commits, ...history.others].find((known) => known.key === key);
        if (entry) return <Entry tableId={history.tableId} commit={key} entry={entry} />;
        return commit && <CommitFacts history={history} commit={commit} />;
      }}
    </Loaded>
  );
}
