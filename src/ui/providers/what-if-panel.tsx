import { type ReactElement, type ReactNode, useState } from 'react';
import { describeFailure, toFailure } from '../../engine/base/failure';
import { formatBytes, formatCount, formatList, plural } from '../parts/format';
import { cancelMatching, type TableMap, useMatchedRanges } from '../state/lake-queries';
import type { Health } from '../../engine/tables/outline/health';
import { forecast, overlapOf, type Update } from './what-if';

export interface Draft {
  /** Names, since positions change with the snapshot. */
  columns: string[];
  /** Undefined until the user has asked for it to be tried. */
  condition: string | undefined;
}

export const NO_DRAFT: Draft = { columns: [], condition: undefined };

export interface Trial {
  draft: Draft;
  update: Update | undefined;
  isWorking: boolean;
  error: Error | null;
}

export function useTrial(map: TableMap, draft: Draft): Trial {
  const columns = map.columns.flatMap(({ name }, column) => (draft.columns.includes(name) ? [column] : []));
  const { data: matched, isFetching, error } = useMatchedRanges(map, columns.length > 0 ? draft.condition : undefined);
  return { draft, update: matched && { columns, matched }, isWorking: isFetching, error };
}

interface FormProps {
  name: string;
  map: TableMap;
  health: Health;
  trial: Trial;
  onChange: (draft: Draft) => void;
}

function outcomeOf({ map, health, trial: { update, error, isWorking, draft } }: FormProps): ReactNode {
  if (error) return <span className="danger">{describeFailure(toFailure(error))}</span>;
  if (isWorking) return 'Finding the rows…';
  const absent = draft.columns.filter((name) => !map.columns.some((column) => column.name === name));
  if (absent.length > 0) return `This snapshot has no column ${absent.join(', ')}.`;
  if (!update)
    return draft.columns.length === 0
      ? 'Choose the columns that it would set.'
      : 'Type a filter, or none for every row, and try it.';
  const { ranges, changedRows, rewrittenRows, bytes, compacted } = forecast(map, health, update);
  if (ranges.size === 0) return 'No row matches, so nothing would be written.';
  return (
    <>
      To change {plural(changedRows, 'row')}, it would rewrite{' '}
      <strong>
        {formatCount(ranges.size)} of {plural(map.ranges.length, 'range')}
      </strong>
      : {plural(rewrittenRows, 'row')}, about <strong>{formatBytes(bytes)}</strong>.{' '}
      {compacted.length > 0
        ? `A compaction now would join ${formatCount(compacted.length)} of them to others, and so conflict with it.`
        : 'A compaction now would join none of them to another, so it would not conflict.'}
    </>
  );
}

function UpdateForm(props: FormProps): ReactElement {
  const { name, map, trial, onChange } = props;
  const { draft } = trial;
  const [text, setText] = useState(draft.condition ?? '');
  const free = map.columns.filter((column) => !column.isPartitionKey && !draft.columns.includes(column.name));
  return (
    <form
      className="update-form"
      aria-label={`Update ${name}`}
      onSubmit={(event) => {
        event.preventDefault();
        onChange({ ...draft, condition: text });
      }}
    >
      <div className="row wrap">
        <span className="update-name">{name}</span>
        <code className="muted">SET</code>
        {draft.columns.map((column) => (
          <button
            key={column}
            type="button"
            className="button compact mono"
            aria-label={`Remove ${column}`}
            onClick={() => onChange({ ...draft, columns: draft.columns.filter((other) => other !== column) })}
          >
            {column} ×
          </button>
        ))}
        <select
          aria-label="Add a column"
          value=""
          onChange={(event) => onChange({ ...draft, columns: [...draft.columns, event.target.value] })}
        >
          <option value="" disabled>
            column…
          </option>
          {free.map((column) => (
            <option key={column.name} value={column.name}>
              {column.name}
            </option>
          ))}
        </select>
      </div>
      <div className="row">
        <code className="muted">WHERE</code>
        <input
          type="text"
          className="mono"
          aria-label="Filter"
          spellCheck={false}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        {trial.isWorking ? (
          <button key="cancel" type="button" className="button compact" onClick={() => cancelMatching(map)}>
            Stop
          </button>
        ) : (
          <button key="try" className="button compact" disabled={draft.columns.length === 0}>
            Try
          </button>
        )}
      </div>
      <p className="muted" aria-live="polite">
        {outcomeOf(props)}
      </p>
    </form>
  );
}

function verdictOn(map: TableMap, a: Update, b: Update): ReactNode {
  const { columns, ranges, conflicts } = overlapOf(a, b);
  const names = formatList(columns.map((column) => map.columns[column].name));
  if (conflicts) {
    return (
      <>
        <strong className="danger">A and B would conflict.</strong> Both write {names} in{' '}
        {plural(ranges.length, 'range')}, whether or not they change the same rows.
      </>
    );
  }
  return (
    <>
      <strong>A and B could both commit:</strong> they share no {ranges.length === 0 ? 'range' : 'column'}.
    </>
  );
}

interface Props {
  map: TableMap;
  health: Health;
  trials: [Trial, Trial];
  onChange: (index: number, draft: Draft) => void;
}

export function WhatIfPanel({ map, health, trials, onChange }: Props): ReactElement {
  const [a, b] = trials.map(({ update }) => update);
  return (
    <section className="what-if" aria-label="What if">
      {trials.map((trial, i) => (
        <UpdateForm
          key={i}
          name={'AB'[i]}
          map={map}
          health={health}
          trial={trial}
          onChange={(draft) => onChange(i, draft)}
        />
      ))}
      <p className="what-if-verdict" aria-live="polite">
        {a && b ? (
          verdictOn(map, a, b)
        ) : (
          <span className="muted">Try two updates to see whether they would conflict. Nothing is written.</span>
        )}
      </p>
    </section>
  );
}
