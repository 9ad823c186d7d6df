import { type ReactElement, useMemo, useState } from 'react';
import type { TableInfo } from '../../engine/tables/table';
import { OpenedSources } from '../browse/opened-sources';
import { formatBytes, formatCount, shortTypeName } from '../parts/format';
import { InTurn } from '../parts/states/in-turn';
import { Meter } from '../parts/pictures/meter';
import { SearchBox } from '../parts/search-box';
import { VirtualGrid } from '../grid/virtual-grid';
import { select } from '../state/actions';
import { useLayout } from '../state/queries';
import { useApp } from '../state/store';

const SEARCH_FROM_COLUMNS = 20;

function ColumnList({ table }: { table: TableInfo }): ReactElement {
  const { fields } = table;
  const fieldLeaves = table.kind === 'file' && !table.file.isRowWise ? table.fieldLeaves : undefined;
  const [search, setSearch] = useState('');
  const selected = useApp(({ selection }) => (selection?.kind === 'field' ? selection.path[0] : -1));
  const layout = useLayout(useApp(({ status }) => status.state !== 'running') && table.kind === 'file').data;
  const sizes = useMemo(
    () =>
      layout &&
      fieldLeaves?.map((leaves) => leaves.reduce((sum, leaf) => sum + layout.totals[leaf].compressedBytes, 0)),
    [layout, fieldLeaves],
  );
  const largest = sizes?.reduce((most, size) => Math.max(most, size), 0) ?? 0;
  const shown = fields.flatMap(({ name }, index) => (name.toLowerCase().includes(search.toLowerCase()) ? [index] : []));
  const activeRow = shown.indexOf(selected);
  return (
    <>
      <h3>Columns · {formatCount(fields.length)}</h3>
      {fields.length > SEARCH_FROM_COLUMNS && <SearchBox label="Find a column" value={search} onChange={setSearch} />}
      <VirtualGrid
        label="Columns"
        rowCount={shown.length}
        rowHeight={40}
        columns={[{ width: 100, grows: true }]}
        active={activeRow < 0 ? undefined : { row: activeRow, column: 0 }}
        onActivate={({ row }) => select({ kind: 'field', path: [shown[row]] })}
        cell={(row) => {
          const { name, type } = fields[shown[row]];
          const size = sizes?.[shown[row]];
          return (
            <div className="column-entry">
              <code className="clip">{name}</code>
              <span className="small muted figures">{size !== undefined && formatBytes(size)}</span>
              <span className="small muted clip">{shortTypeName(type)}</span>
              {size !== undefined && <Meter share={size / largest} />}
            </div>
          );
        }}
      />
    </>
  );
}

export function Sidebar({ table }: { table: TableInfo | undefined }): ReactElement {
  const current = useApp((state) => state.source?.address);
  return (
    <nav className="sidebar" aria-label="Sources and columns">
      <h3>Sources</h3>
      <OpenedSources />
      {table && (
        <InTurn>
          <ColumnList key={current} table={table} />
        </InTurn>
      )}
    </nav>
  );
}
