import { type ReactElement, useMemo, useState } from 'react';
import type { LakeTableInfo } from '../../engine/tables/lake';
import type { FileTableInfo, TableInfo } from '../../engine/tables/table';
import { plural, shortTypeName } from '../parts/format';
import { Swatch } from '../parts/pictures/legend';
import { Loaded } from '../parts/states/loaded';
import { sayIn } from '../parts/nouns';
import { RowTable, type TableColumn } from '../parts/row-table';
import { SearchBox } from '../parts/search-box';
import { useHealth } from '../providers/use-health';
import { select } from '../state/actions';
import { queryClient } from '../state/engine';
import { type TableMap, useRangeMap } from '../state/lake-queries';
import { useLayout } from '../state/queries';
import { useApp } from '../state/store';
import { type FieldEntry, listFields } from './field-tree';
import { fileColumns } from './file-columns';
import { lakeColumns } from './lake-columns';
import { valueColumns } from './value-columns';

const INDENT_PIXELS = 14;

function Fields({ entries, more }: { entries: FieldEntry[]; more: TableColumn[] }): ReactElement {
  const selected = useApp(({ selection }) => (selection?.kind === 'field' ? selection.path.join() : undefined));
  const ids: TableColumn = { title: 'Id', width: 48, alignsEnd: true, cell: (row) => entries[row].field.id };
  const columns: TableColumn[] = [
    {
      title: 'Field',
      width: 130,
      grows: true,
      cell: (row) => (
        <code className="clip" style={{ paddingLeft: INDENT_PIXELS * (entries[row].path.length - 1) }}>
          {entries[row].field.name}
        </code>
      ),
    },
    ...(entries.some(({ field }) => field.id !== undefined) ? [ids] : []),
    {
      title: 'Type',
      width: 150,
      grows: true,
      cell: (row) => {
        const { declared, type, nullable } = entries[row].field;
        return (
          <span className="clip">
            {declared ?? shortTypeName(type)}
            {!nullable && <span className="muted"> not null</span>}
          </span>
        );
      },
    },
    ...more,
  ];
  return (
    <RowTable
      label="Fields"
      rowCount={entries.length}
      columns={columns}
      selectedRow={entries.findIndex(({ path }) => path.join() === selected)}
      onSelect={(row) => select({ kind: 'field', path: entries[row].path })}
    />
  );
}

function FileFields({ table, entries }: { table: FileTableInfo; entries: FieldEntry[] }): ReactElement {
  return (
    <Loaded query={useLayout()} waiting="Measuring the columns…">
      {(layout) => <Fields entries={entries} more={fileColumns(table, layout, entries)} />}
    </Loaded>
  );
}

function MeasuredFields({
  table,
  map,
  entries,
}: {
  table: LakeTableInfo;
  map: TableMap;
  entries: FieldEntry[];
}): ReactElement {
  return <Fields entries={entries} more={lakeColumns(table, map, useHealth(map), entries)} />;
}

/** The schema shows even if the manifests can't be read. */
function LakeFields({ table, entries }: { table: LakeTableInfo; entries: FieldEntry[] }): ReactElement {
  const { data: map, isPlaceholderData } = useRangeMap();
  return map && !isPlaceholderData ? (
    <MeasuredFields table={table} map={map} entries={entries} />
  ) : (
    <Fields entries={entries} more={[]} />
  );
}

function Storage({ table, entries }: { table: TableInfo; entries: FieldEntry[] }): ReactElement {
  return table.kind === 'file' ? (
    <FileFields table={table} entries={entries} />
  ) : (
    <LakeFields table={table} entries={entries} />
  );
}

function StorageLegend({ table }: { table: TableInfo }): ReactElement {
  if (table.kind === 'lake')
    return <span className="small muted push">Sizes share out each file by a sample of footers</span>;
  const { lacksIndexes, format, nouns } = table.file;
  if (lacksIndexes) return <span className="small muted push">{format} has no statistics or indexes</span>;
  return (
    <span className="row small muted push">
      Aids to pruning: <Swatch tone="idle" fill="solid" /> in every {sayIn(nouns)('{unit}')}{' '}
      <Swatch tone="idle" fill="pale" /> in some
    </span>
  );
}

export function SchemaView({ table }: { table: TableInfo }): ReactElement {
  const [search, setSearch] = useState('');
  const hasStorage = table.kind === 'file' ? !table.file.isRowWise : table.branch !== undefined;
  const [pane, setPane] = useState(hasStorage ? 'Storage' : 'Values');
  const isLive = useApp((state) => state.saved === undefined);
  const [sampled, setSampled] = useState<TableInfo>();
  const samples = sampled === table;
  const all = useMemo(() => listFields(table), [table]);
  const entries = useMemo(() => {
    const matching = new Set(
      all.filter(({ field }) => field.name.toLowerCase().includes(search.toLowerCase())).map(({ path }) => path[0]),
    );
    return all.filter(({ path }) => matching.has(path[0]));
  }, [all, search]);
  const stopSampling = (): void => {
    setSampled(undefined);
    void queryClient.cancelQueries({ queryKey: ['summary'], type: 'active' });
  };
  return (
    <>
      <div className="toolbar">
        <SearchBox label="Find a field" value={search} onChange={setSearch} />
        {hasStorage && isLive && (
          <span className="segmented" role="group" aria-label="Show">
            {['Storage', 'Values'].map((name) => (
              <button key={name} type="button" aria-pressed={name === pane} onClick={() => setPane(name)}>
                {name}
              </button>
            ))}
          </span>
        )}
        <span className="muted">
          {plural(table.fields.length, 'field')}
          {table.kind === 'file' &&
            (hasStorage ? ` in ${plural(table.file.leaves.length, 'stored column')}` : ', stored row by row')}
        </span>
        {pane === 'Storage'
          ? (isLive || table.kind === 'file') && <StorageLegend table={table} />
          : isLive && (
              <button
                type="button"
                className="button compact push"
                onClick={samples ? stopSampling : () => setSampled(table)}
              >
                {samples ? 'Back to the metadata' : 'Read a sample of rows'}
              </button>
            )}
      </div>
      {pane === 'Storage' ? (
        <Storage table={table} entries={entries} />
      ) : (
        <Fields entries={entries} more={isLive ? valueColumns(all, entries, samples) : []} />
      )}
    </>
  );
}
