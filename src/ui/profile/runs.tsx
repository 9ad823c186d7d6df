import { type ReactElement, useState } from 'react';
import type { ProfileCounter, ProfileNode } from '../../engine/profile/tree';
import type { RunHistory } from '../../worker/runs/run-log';
import { formatBytes, formatCount, formatMs, plural, shortFileName } from '../parts/format';
import { Loaded } from '../parts/states/loaded';
import { pool } from '../state/engine';
import { useLive } from '../state/queries';
import { counterText, isWorthShowing } from './counter-tree';

type Run = RunHistory['runs'][number];

const countersUnder = ({ counters, children }: ProfileNode): ProfileCounter[] => [
  ...counters,
  ...children.flatMap(countersUnder),
];

const valueOf = (tree: ProfileNode, name: ProfileCounter['name']): number =>
  countersUnder(tree).find((counter) => counter.name === name)?.value ?? 0;

const cachedBytes = (tree: ProfileNode): number => valueOf(tree, 'BytesFromMemory') + valueOf(tree, 'BytesFromDisk');

function ratioText(a: number, b: number): string {
  if (a === b) return '';
  return a === 0 ? 'new' : `${Number((b / a).toPrecision(2))}×`;
}

function Comparison({ runs: [a, b] }: { runs: [Run, Run] }): ReactElement {
  const others = countersUnder(b.tree);
  const pairs = countersUnder(a.tree)
    .map((counter, i) => [counter, others[i]])
    .filter((pair) => pair.some(isWorthShowing));
  return (
    <table className="figures-table" aria-label="Two runs compared">
      <thead>
        <tr>
          {['Counter', `Run ${a.id}`, `Run ${b.id}`, 'Change'].map((title) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        <tr>
          <th scope="row">Elapsed</th>
          <td>{formatMs(a.elapsedMs)}</td>
          <td>{formatMs(b.elapsedMs)}</td>
          <td>{ratioText(a.elapsedMs, b.elapsedMs)}</td>
        </tr>
        {pairs.map(([first, second]) => (
          <tr key={first.name} className={first.value === second.value ? 'muted' : undefined} title={first.meaning}>
            <th scope="row">{first.name}</th>
            <td>{counterText(first)}</td>
            <td>{counterText(second)}</td>
            <td>{ratioText(first.value, second.value)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function History({ history: { runs, total } }: { history: RunHistory }): ReactElement {
  const [ticked, setTicked] = useState<number[]>();
  const chosen =
    ticked ??
    runs
      .slice(0, 2)
      .map(({ id }) => id)
      .reverse();
  const pair = runs.filter(({ id }) => chosen.includes(id)).reverse();
  const toggle = (id: number): void =>
    setTicked(chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id].slice(-2));
  return (
    <div className="runs">
      <section className="stack" aria-label="Runs">
        <p>
          <strong>Since this page opened:</strong> {plural(total.runs, 'run')} in {formatMs(total.elapsedMs)}, which
          fetched {formatBytes(valueOf(total.tree, 'BytesFetched'))} in{' '}
          {plural(valueOf(total.tree, 'Requests'), 'request')}, took{' '}
          {formatBytes(valueOf(total.tree, 'BytesFromMemory'))} from memory and{' '}
          {formatBytes(valueOf(total.tree, 'BytesFromDisk'))} from disk, and computed for {formatMs(total.tree.totalMs)}
          .
        </p>
        <table className="figures-table">
          <thead>
            <tr>
              {['Run', 'Rows', 'Time', 'Fetched', 'Cached'].map((title) => (
                <th key={title} scope="col">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {runs.map(({ id, sql, source = '', disabled, state, rowCount, elapsedMs, tree }) => (
              <tr key={id}>
                <th scope="row">
                  <label className="run-name" title={sql}>
                    <input
                      type="checkbox"
                      aria-label={`Compare run ${id}`}
                      checked={chosen.includes(id)}
                      onChange={() => toggle(id)}
                    />
                    <strong>{id}</strong>
                    <code className="clip">{sql.replace(/\s+/g, ' ')}</code>
                    <span className="clip small muted">
                      {[
                        shortFileName(source),
                        state !== 'done' && state,
                        disabled.length > 0 && `off: ${disabled.join(', ')}`,
                      ]
                        .filter(Boolean)
                        .join(' · ')}
                    </span>
                  </label>
                </th>
                <td>{formatCount(rowCount)}</td>
                <td>{formatMs(elapsedMs)}</td>
                <td>{formatBytes(valueOf(tree, 'BytesFetched'))}</td>
                <td>{formatBytes(cachedBytes(tree))}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <section aria-label="Comparison">
        {pair.length === 2 ? (
          <Comparison runs={[pair[0], pair[1]]} />
        ) : (
          <p className="muted">Tick two runs to see their counters side by side.</p>
        )}
      </section>
    </div>
  );
}

export function Runs(): ReactElement {
  return (
    <Loaded query={useLive('runs', () => pool.coordinator.evidence.runs(), true)} waiting="Listing the runs…">
      {(history) => <History history={history} />}
    </Loaded>
  );
}
