import { useQuery } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useMemo, useState } from 'react';
import { holdsVariants } from '../../engine/data/types';
import type { Vector } from '../../engine/data/vector';
import type { ResultShape } from '../../worker/protocol';
import { formatCount } from '../parts/format';
import { Loaded } from '../parts/states/loaded';
import { Notice } from '../parts/states/notice';
import { runSql } from '../state/actions';
import { DEFAULT_SQL } from '../state/address';
import { fetchWindow, useShape } from '../state/queries';
import { getState, useApp } from '../state/store';
import { cellNode } from '../values/nodes';
import { OneValue } from './one-value';

/** Stepping through rows fetches this many at a time. */
const BLOCK_ROWS = 20;

function Value({ vector, index, column }: { vector: Vector; index: number; column: number }): ReactElement {
  return <OneValue root={useMemo(() => cellNode(vector, index), [vector, index])} column={column} />;
}

function Values({
  shape: { fields },
  columns,
  modes,
}: {
  shape: ResultShape;
  columns: number[];
  modes: ReactNode;
}): ReactElement {
  const runId = useApp((state) => state.runId);
  const rows = useApp((state) => state.status.browsableRows);
  const [{ row, column }, setPlace] = useState(() => {
    const { selection } = getState();
    const cell = selection?.kind === 'cell' ? selection : undefined;
    return { row: cell?.row ?? 0, column: cell && columns.includes(cell.column) ? cell.column : columns[0] };
  });
  const start = row - (row % BLOCK_ROWS);
  const end = Math.min(rows, start + BLOCK_ROWS);
  const block = useQuery({
    queryKey: ['variants', runId, start, end, column],
    queryFn: ({ signal }) => fetchWindow(runId, { start, end, columns: [column] }, signal),
    gcTime: 10_000,
  });
  // One damaged value fails its whole block, and must not hide its neighbours.
  const alone = useQuery({
    queryKey: ['variants', runId, row, row + 1, column],
    queryFn: ({ signal }) => fetchWindow(runId, { start: row, end: row + 1, columns: [column] }, signal),
    enabled: block.isError,
  });
  const [typed, setTyped] = useState<string>();
  const goTo = (wanted: number): void => setPlace({ column, row: Math.max(0, Math.min(Math.floor(wanted), rows - 1)) });
  return (
    <>
      <div className="toolbar">
        {modes}
        <select
          aria-label="Column"
          className="mono"
          value={column}
          onChange={(event) => setPlace({ row, column: Number(event.target.value) })}
        >
          {columns.map((index) => (
            <option key={index} value={index}>
              {fields[index].name}
            </option>
          ))}
        </select>
        <label className="row row-stepper figures">
          Row
          <input
            type="number"
            min={1}
            max={rows}
            value={typed ?? row + 1}
            onBlur={() => setTyped(undefined)}
            onChange={({ target: { value } }) => {
              setTyped(value);
              if (value !== '') goTo(Number(value) - 1);
            }}
          />
          <span className="muted">of {formatCount(rows)}</span>
        </label>
        <span className="row">
          <button type="button" className="button compact" disabled={row === 0} onClick={() => goTo(row - 1)}>
            Previous
          </button>
          <button type="button" className="button compact" disabled={row + 1 >= rows} onClick={() => goTo(row + 1)}>
            Next
          </button>
        </span>
      </div>
      <Loaded query={block.isError ? alone : block} waiting="Reading the value…">
        {(window) => (
          <Value
            key={`${row}:${column}`}
            vector={window.columns[0]}
            index={block.isError ? 0 : row - start}
            column={column}
          />
        )}
      </Loaded>
    </>
  );
}

/** The Variants of the query's result, one at a time. `modes` goes first in the toolbar. */
export function ValuesPanel({ modes }: { modes: ReactNode }): ReactElement {
  const shape = useShape();
  const runId = useApp((state) => state.runId);
  const hasRows = useApp((state) => state.status.browsableRows > 0);
  const isRunning = useApp((state) => state.status.state === 'running');
  const columns = shape?.fields.flatMap(({ type }, index) => (holdsVariants(type) ? [index] : [])) ?? [];
  if (shape && hasRows && columns.length > 0)
    return <Values key={runId} shape={shape} columns={columns} modes={modes} />;
  return (
    <>
      <div className="toolbar">{modes}</div>
      {isRunning ? (
        <Notice title="Waiting for the first rows…" />
      ) : (
        <Notice title={hasRows ? 'This result has no Variant' : 'There are no rows'}>
          <button type="button" className="link" onClick={() => runSql(DEFAULT_SQL)}>
            Select every row and column
          </button>
        </Notice>
      )}
    </>
  );
}
