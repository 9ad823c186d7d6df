import { type ReactElement, type ReactNode, useState } from 'react';
import { groupBy, sumOf } from '../../engine/base/collections';
import type { Comparison } from '../../engine/scan/history/compare';
import type { Commit } from '../../engine/tables/versions';
import { formatBytes, formatCount, formatList, plural } from '../parts/format';
import { Notice } from '../parts/states/notice';
import { showHistory } from '../state/actions';
import { useAnswer } from '../state/history-queries';
import { useApp } from '../state/store';
import { Answered } from './answered';
import { DeleteChanges, FileChanges, PropertyChanges, SchemaChanges } from './change-lists';
import { commitAt, type GraphRow, handleOf } from './graph';
import { RowChanges } from './row-changes';
import type { PaneProps } from './timeline-pane';
import { formatChange, minuteOf, operationOf } from './words';

type Part = 'Files' | 'Deletes' | 'Schema' | 'Properties' | 'Rows';

function CommitChoice({
  label,
  rows,
  chosen,
  onChoose,
}: {
  label: string;
  rows: GraphRow[];
  chosen: Commit | undefined;
  onChoose: (commit: Commit) => void;
}): ReactElement {
  const places = new Map(rows.map(({ commit }, i) => [commit, i]));
  return (
    <label className="row commit-choice">
      <span className="muted">{label}</span>
      <select
        value={(chosen && places.get(chosen)) ?? ''}
        onChange={(event) => onChoose(rows[Number(event.target.value)].commit)}
      >
        {!chosen && <option value="">choose…</option>}
        {rows.map(({ commit, branches, tags }, i) => (
          <option key={commit.key} value={i}>
            {[commit.id, operationOf(commit), ...branches, ...tags, minuteOf(commit)].join(' · ')}
          </option>
        ))}
      </select>
    </label>
  );
}

function verdictOf({ between, files, deletes, areCompactionsTraced }: Comparison): ReactNode {
  if (!between)
    return 'The history shown has no line of commits from the one to the other, so changes are not put down to any.';
  const kinds = Array.from(groupBy(between, operationOf), ([name, { length }]) => plural(length, name.toLowerCase()));
  const isTidying = between.every(({ kind }) => kind === 'compaction');
  const rewritten = files.filter(({ isByCompaction }) => isByCompaction).length;
  return (
    <>
      <strong>
        {isTidying ? 'Compaction only.' : files.length + deletes.length === 0 ? 'No file changed.' : 'Real change.'}
      </strong>{' '}
      {formatList(kinds, 6)}.{' '}
      {isTidying
        ? 'By the table’s own record, files were rewritten and the rows are the same.'
        : rewritten > 0 &&
          `Compaction accounts for ${formatCount(rewritten)} of the ${plural(files.length, 'file')} that came or went.`}
      {!areCompactionsTraced && ' Not every compaction could be looked into.'}
    </>
  );
}

function Compared({
  tableId,
  from,
  to,
  comparison,
}: {
  tableId: number;
  from: Commit;
  to: Commit;
  comparison: Comparison;
}): ReactElement {
  const { files, deletes, fields, properties, rowCost } = comparison;
  const [part, setPart] = useState<Part>(files.length > 0 ? 'Files' : deletes.length > 0 ? 'Deletes' : 'Schema');
  const both = (changes: readonly { isAdded: boolean }[]): string => {
    const added = changes.filter(({ isAdded }) => isAdded).length;
    return formatChange(added, changes.length - added) || 'same';
  };
  const bytes = (isAdded: boolean): number =>
    sumOf(files, (change) => (change.isAdded === isAdded ? change.file.bytes : 0));
  const tiles: [Part, string, string][] = [
    [
      'Files',
      both(files),
      [bytes(true) > 0 && `${formatBytes(bytes(true))} in`, bytes(false) > 0 && `${formatBytes(bytes(false))} out`]
        .filter(Boolean)
        .join(', '),
    ],
    ['Deletes', both(deletes), deletes.length > 0 ? 'files and vectors' : ''],
    ['Schema', fields.length > 0 ? plural(fields.length, 'field') : 'same', fields.length > 0 ? 'by field id' : ''],
    ['Properties', properties ? (properties.length > 0 ? `${properties.length} changed` : 'same') : 'unknown', ''],
    ['Rows', rowCost.units > 0 ? 'on request' : 'same', rowCost.units > 0 ? `reads ${formatBytes(rowCost.bytes)}` : ''],
  ];
  return (
    <>
      <p className="verdict-line">{verdictOf(comparison)}</p>
      <div className="tiles" role="group" aria-label="What to list">
        {tiles.map(([name, figure, detail]) => (
          <button key={name} type="button" aria-pressed={name === part} onClick={() => setPart(name)}>
            <span className="small muted">{name}</span>{' '}
            <strong className={figure === 'same' ? 'muted' : 'figures'}>{figure}</strong>{' '}
            <span className="small muted clip">{detail}</span>
          </button>
        ))}
      </div>
      {part === 'Files' && <FileChanges changes={files} />}
      {part === 'Deletes' && <DeleteChanges changes={deletes} />}
      {part === 'Schema' && <SchemaChanges changes={fields} />}
      {part === 'Properties' && <PropertyChanges changes={properties} />}
      {part === 'Rows' && <RowChanges tableId={tableId} from={from} to={to} cost={rowCost} />}
    </>
  );
}

export function ComparePane({ history: { tableId, open }, rows }: PaneProps): ReactElement {
  const wanted = useApp((state) => state.address.history);
  const keyed = (key: string | undefined): Commit | undefined => rows.find(({ commit }) => commit.key === key)?.commit;
  const second = wanted.to === undefined ? keyed(open) : commitAt(rows, wanted.to);
  const first = wanted.from === undefined ? keyed(second?.parent) : commitAt(rows, wanted.from);
  // Rows are read with the later one's schema, which the earlier one's always fits.
  const isBackwards =
    first && second && (first.timeMs - second.timeMs || first.id - second.id) > 0 && first.id >= second.id;
  const [from, to] = isBackwards ? [second, first] : [first, second];
  const isPair = from !== undefined && to !== undefined && from !== to;
  const asked = useAnswer(tableId, isPair ? { kind: 'compare', from: from.key, to: to.key } : undefined);
  const choose = (older: Commit | undefined, newer: Commit | undefined): void =>
    showHistory({ from: older && handleOf(rows, older), to: newer && handleOf(rows, newer) });
  return (
    <>
      <div className="toolbar">
        <CommitChoice label="From" rows={rows} chosen={from} onChoose={(commit) => choose(commit, to)} />
        <CommitChoice label="to" rows={rows} chosen={to} onChoose={(commit) => choose(from, commit)} />
      </div>
      {isPair ? (
        <Answered asked={asked} waiting="Reading both snapshots’ manifests…">
          {(comparison) => (
            <Compared key={`${from.key}\n${to.key}`} tableId={tableId} from={from} to={to} comparison={comparison} />
          )}
        </Answered>
      ) : (
        <Notice title={rows.length > 1 ? 'Choose two snapshots' : 'This table has only one snapshot'} />
      )}
    </>
  );
}
