// What differs between two snapshots' metadata, as tables.
import { type ReactElement, useState } from 'react';
import type { Changed, Comparison, PropertyChange } from '../../engine/scan/history/compare';
import type { FieldChange, FieldState } from '../../engine/scan/history/schema-changes';
import { CommitChip } from '../parts/commit-chip';
import { formatBytes, formatCount, formatList, plural, shortFileName } from '../parts/format';
import { Notice } from '../parts/states/notice';
import { RowTable, type TableColumn } from '../parts/row-table';
import { capitalised, DELETE_NOUNS, listedBy } from './words';

function List({ label, count, columns }: { label: string; count: number; columns: TableColumn[] }): ReactElement {
  const [selected, setSelected] = useState(-1);
  if (count === 0) return <Notice title={`The two have the same ${label}`} />;
  return (
    <RowTable
      label={`Changes of ${label}`}
      rowCount={count}
      columns={columns}
      selectedRow={selected}
      onSelect={setSelected}
    />
  );
}

function changeColumn(changes: readonly Changed<object>[]): TableColumn {
  const cell = (row: number): ReactElement => {
    const { isAdded, isByCompaction } = changes[row];
    const change = isAdded ? 'added' : 'removed';
    return (
      <>
        <span className={`change ${isByCompaction ? 'rewritten' : change}`}>{change}</span>
        {isByCompaction && <span className="small muted">by compaction</span>}
      </>
    );
  };
  return { title: 'Change', width: changes.some(({ isByCompaction }) => isByCompaction) ? 168 : 92, cell };
}

const text = (title: string, width: number, of: (row: number) => string | undefined): TableColumn => ({
  title,
  width,
  grows: true,
  cell: (row) =>
    of(row) === undefined ? (
      <span className="muted">—</span>
    ) : (
      <code className="clip" title={of(row)}>
        {of(row)}
      </code>
    ),
});

function named(title: string, of: (row: number) => { id: string; name: string; snapshot?: number }): TableColumn {
  const cell = (row: number): ReactElement => {
    const { id, name, snapshot } = of(row);
    return (
      <>
        {snapshot !== undefined && <CommitChip commit={snapshot} />}
        <code className="clip" title={id}>
          {shortFileName(name)}
        </code>
      </>
    );
  };
  return { title, width: 220, grows: true, cell };
}

export function FileChanges({ changes }: { changes: Comparison['files'] }): ReactElement {
  const columns: TableColumn[] = [
    changeColumn(changes),
    named('File', (row) => changes[row].file),
    ...(changes.some(({ partition }) => partition !== '')
      ? [text('Partition', 200, (row) => changes[row].partition)]
      : []),
    { title: 'Rows', width: 84, alignsEnd: true, cell: (row) => formatCount(changes[row].file.rowCount) },
    { title: 'Size', width: 76, alignsEnd: true, cell: (row) => formatBytes(changes[row].file.bytes) },
  ];
  return <List label="files" count={changes.length} columns={columns} />;
}

export function DeleteChanges({ changes }: { changes: Comparison['deletes'] }): ReactElement {
  const columns: TableColumn[] = [
    changeColumn(changes),
    { title: 'Kind', width: 136, cell: (row) => capitalised(DELETE_NOUNS[changes[row].source.kind]) },
    named('In', (row) => changes[row].source),
    { title: 'Lists', width: 92, alignsEnd: true, cell: (row) => listedBy(changes[row].source) },
    { title: 'Applies to', width: 84, alignsEnd: true, cell: (row) => plural(changes[row].reach, 'file') },
  ];
  return <List label="deletes" count={changes.length} columns={columns} />;
}

function fieldWords({ before, after, isMoved }: FieldChange): string {
  if (!before || !after) return after ? 'added' : 'dropped';
  const words = [
    before.name !== after.name && 'renamed',
    before.type !== after.type && 'retyped',
    before.nullable !== after.nullable && (after.nullable ? 'made optional' : 'made required'),
    isMoved && 'moved',
  ];
  return formatList(
    words.filter((word) => word !== false),
    4,
  );
}

export function SchemaChanges({ changes }: { changes: FieldChange[] }): ReactElement {
  const spelt = (state: FieldState | undefined): string | undefined =>
    state && `${state.path} ${state.type}${state.nullable ? '' : ' NOT NULL'}`;
  const toneOf = ({ before, after }: FieldChange): string =>
    before && after ? 'changed' : after ? 'added' : 'removed';
  const columns: TableColumn[] = [
    {
      title: 'Change',
      width: 160,
      cell: (row) => <span className={`change clip ${toneOf(changes[row])}`}>{fieldWords(changes[row])}</span>,
    },
    { title: 'Field id', width: 68, alignsEnd: true, cell: (row) => changes[row].id },
    text('Before', 200, (row) => spelt(changes[row].before)),
    text('After', 200, (row) => spelt(changes[row].after)),
  ];
  return <List label="schema" count={changes.length} columns={columns} />;
}

export function PropertyChanges({ changes }: { changes: PropertyChange[] | undefined }): ReactElement {
  if (!changes) {
    return (
      <Notice title="The properties of that time are not on record">
        <p>
          A snapshot does not hold them, and the metadata file that was written with it is gone from the table’s log.
        </p>
      </Notice>
    );
  }
  const columns = (['key', 'before', 'after'] as const).map((name) =>
    text(name === 'key' ? 'Property' : capitalised(name), 200, (row) => changes[row][name]),
  );
  return <List label="properties" count={changes.length} columns={columns} />;
}
