import '../tree/tree.css';
import { useQueries } from '@tanstack/react-query';
import { type KeyboardEvent, type ReactElement, type ReactNode, useState } from 'react';
import { describeFailure, toFailure } from '../../engine/base/failure';
import type { Commit } from '../../engine/tables/versions';
import type { MetadataEntry } from '../../worker/protocol';
import { CommitChip } from '../parts/commit-chip';
import { formatBytes, formatCount, shortFileName } from '../parts/format';
import { type GridColumn, VirtualGrid } from '../grid/virtual-grid';
import { select } from '../state/actions';
import { metadataQuery } from '../state/history-queries';
import { useApp } from '../state/store';

const INDENT_PIXELS = 14;
const COLUMNS: (GridColumn & { title: string })[] = [
  { title: 'Metadata', width: 330, grows: true },
  { title: 'Partition', width: 130, grows: true },
  { title: 'Entry', width: 76 },
  { title: 'Rows', width: 84, alignsEnd: true },
  { title: 'Size', width: 72, alignsEnd: true },
];

/** With no entry, it stands for children that are loading or failed to. */
interface Row {
  path: number[];
  entry?: MetadataEntry;
  error?: Error | null;
}

function cellOf({ entry, error }: Row, column: number): ReactNode {
  if (!entry) {
    const text = error ? describeFailure(toFailure(error)) : 'Reading…';
    return (
      column === 0 && (
        <span className={error ? 'danger clip' : 'muted'} title={text}>
          {text}
        </span>
      )
    );
  }
  const { title, name, partition, status, rows, bytes } = entry;
  return [
    <>
      <span className="entry-title">{title}</span>
      <code className="clip muted" title={name}>
        {shortFileName(name)}
      </code>
    </>,
    <code key={1} className="clip" title={partition}>
      {partition}
    </code>,
    status && (
      <span key={2} className={`change ${status}`}>
        {status}
      </span>
    ),
    rows !== undefined && formatCount(rows),
    bytes !== undefined && formatBytes(bytes),
  ][column];
}

/** From a snapshot down to its files. Each level is read when it is opened. */
export function MetadataTree({ tableId, commit }: { tableId: number; commit: Commit }): ReactElement {
  const [opened, setOpened] = useState<number[][]>([[], [0], [0, 0]]);
  const selected = useApp(({ selection }) => (selection?.kind === 'commit' ? selection.entry?.path.join() : undefined));
  const answers = useQueries({ queries: opened.map((path) => metadataQuery(tableId, commit.key, path)) });
  const levels = new Map(opened.map((path, i) => [path.join(), answers[i]]));
  const rowsBeneath = (path: number[]): Row[] => {
    const level = levels.get(path.join());
    if (!level?.data) return level ? [{ path: [...path, 0], error: level.error }] : [];
    return level.data.flatMap((entry, i) => [
      { path: [...path, i], entry },
      ...(entry.hasChildren ? rowsBeneath([...path, i]) : []),
    ]);
  };
  const rows = rowsBeneath([]);
  const activeRow = selected === undefined ? -1 : rows.findIndex(({ path }) => path.join() === selected);
  const isOpen = ({ path }: Row): boolean => levels.has(path.join());
  const choose = (row: Row | undefined): void =>
    row?.entry && select({ kind: 'commit', commit: commit.key, entry: { ...row.entry, path: row.path } });
  const toggle = (row: Row): void =>
    setOpened(isOpen(row) ? opened.filter((path) => path.join() !== row.path.join()) : [...opened, row.path]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const row = activeRow < 0 ? undefined : rows[activeRow];
    if (!row || !['ArrowRight', 'ArrowLeft', 'Enter', ' '].includes(event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const isUnfolded = row.entry?.hasChildren === true && isOpen(row);
    if (event.key === 'ArrowLeft' && !isUnfolded)
      choose(rows.find(({ path }) => path.join() === row.path.slice(0, -1).join()));
    else if (event.key === 'ArrowRight' && isUnfolded) choose(rows.at(activeRow + 1));
    else if (row.entry?.hasChildren) toggle(row);
  };

  return (
    <section className="metadata-tree fill" aria-label="Metadata">
      <div className="toolbar">
        <h3>The metadata of</h3>
        <CommitChip commit={commit.id} isRead />
        <span className="small muted">Select an entry to see every field that it records.</span>
      </div>
      <VirtualGrid
        label="Metadata tree"
        role="treegrid"
        className="tree"
        rowCount={rows.length}
        columns={COLUMNS}
        header={(column) => COLUMNS[column].title}
        cell={(index, column) => {
          const row = rows[index];
          const state = row.entry?.hasChildren ? (isOpen(row) ? ' open' : ' closed') : '';
          return (
            <>
              {column === 0 && (
                <span className="tree-indent" style={{ width: INDENT_PIXELS * (row.path.length - 1) }} />
              )}
              {column === 0 && (
                <span className={`tree-toggle${state}`} aria-hidden onClick={() => state && toggle(row)} />
              )}
              {cellOf(row, column)}
            </>
          );
        }}
        rowDetails={(index) => ({
          'aria-level': rows[index].path.length,
          'aria-expanded': rows[index].entry?.hasChildren ? isOpen(rows[index]) : undefined,
        })}
        active={activeRow < 0 ? undefined : { row: activeRow, column: 0 }}
        onActivate={({ row }) => choose(rows[row])}
        onKeyDown={onKeyDown}
      />
    </section>
  );
}
