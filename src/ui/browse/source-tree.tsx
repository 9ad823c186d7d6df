import '../tree/tree.css';
import './browse.css';
import { type KeyboardEvent, type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { describeFailure } from '../../engine/base/failure';
import { formatBytes } from '../parts/format';
import { type GridColumn, VirtualGrid } from '../grid/virtual-grid';
import { openSource } from '../state/actions';
import { listMore, setExpanded } from '../state/listings';
import { isRemote } from '../state/sources';
import { getState, useApp } from '../state/store';
import { EntryIcon } from './entry-icon';
import { describeKind, findKind, isQueryable, useKind } from './folder-kind';
import type { Row } from './rows';

const INDENT_PIXELS = 12;
const NARROW: GridColumn[] = [{ width: 100, grows: true }];
const WIDE: GridColumn[] = [{ width: 400 }, { width: 240 }, { width: 90, alignsEnd: true }];

const toggle = ({ id }: Row): void => setExpanded(id, !getState().expanded.has(id));
const plain = (address: string | undefined): string | undefined => address?.replace(/\/$/, '');

/** What can be queried opens, and any other folder unfolds. */
async function activate(row: Row): Promise<void> {
  if (row.role === 'end') return listMore(row.id, row.source());
  if (!row.isFolder) return openSource(row.source());
  const found = await findKind(row);
  if (found?.kind === 'table' || found?.kind === 'files') openSource(row.source());
  else toggle(row);
}

/** Coming into view fetches the next page. */
function ListingEnd({ row }: { row: Row & { role: 'end' } }): ReactElement {
  const { id, source, listing } = row;
  const state = listing?.state ?? 'partial';
  useEffect(() => {
    if (state === 'partial') void listMore(id, source());
  }, [id, source, state]);
  if (typeof state === 'string') return <span className="muted">{state === 'whole' ? 'Empty' : 'Listing…'}</span>;
  return (
    <span className="danger clip" title={describeFailure(state)}>
      Not listed: {state.cause}. {state.advice}
    </span>
  );
}

function Name({ row, showsFormat }: { row: Row; showsFormat: boolean }): ReactElement {
  const [found, source] = [useKind(row), row.source()];
  const isCurrent = useApp(
    ({ source: open }) =>
      plain(open?.address) === plain(source.address) && open?.settings.endpoint === source.settings.endpoint,
  );
  const leafIcon = row.role === 'opened' && isRemote(source) ? 'link' : 'file';
  return (
    <>
      <EntryIcon name={found?.kind ?? (row.isFolder ? 'folder' : leafIcon)} opens={isQueryable(found)} />
      <span
        className="clip"
        title={[source.address, source.settings.endpoint].filter(Boolean).join(' at ')}
        aria-current={isCurrent}
      >
        {source.label}
      </span>
      {showsFormat && found?.kind === 'table' && <span className="small muted push">{found.format}</span>}
    </>
  );
}

function Kind({ row }: { row: Row }): ReactNode {
  const found = useKind(row);
  if (!found) return null;
  return (
    <>
      <span className={isQueryable(found) ? undefined : 'muted'}>{describeKind(found)}</span>
      {found.kind === 'folder' && (
        <button type="button" className="link on-row" onClick={() => openSource(row.source())}>
          Open as one table
        </button>
      )}
    </>
  );
}

export function SourceTree({
  label,
  rows,
  isWide = false,
}: {
  label: string;
  rows: Row[];
  isWide?: boolean;
}): ReactElement {
  const expanded = useApp((state) => state.expanded);
  const [cursor, setCursor] = useState<number>();
  const active = cursor !== undefined && cursor < rows.length ? cursor : undefined;

  const onKeyDown = (event: KeyboardEvent): void => {
    if (active === undefined || event.altKey || event.metaKey) return;
    const row = rows[active];
    const isOpen = row.isFolder && expanded.has(row.id);
    const parent = (): number => rows.findLastIndex(({ depth }, i) => i < active && depth < row.depth);
    const actions: Partial<Record<string, () => unknown>> = {
      ArrowRight: () => (isOpen ? setCursor(active + 1) : row.isFolder && toggle(row)),
      ArrowLeft: () => (isOpen ? toggle(row) : row.depth > 0 && setCursor(parent())),
      Enter: () => activate(row),
    };
    if (actions[event.key]) event.preventDefault();
    actions[event.key]?.();
  };

  const cell = (index: number, column: number): ReactNode => {
    const row = rows[index];
    if (column === 1) return row.role !== 'end' && <Kind row={row} />;
    if (column === 2) return row.role === 'entry' && row.entry.size !== undefined && formatBytes(row.entry.size);
    return (
      <>
        <span className="tree-indent" style={{ width: INDENT_PIXELS * row.depth }} />
        <span
          className={`tree-toggle${!row.isFolder ? '' : expanded.has(row.id) ? ' open' : ' closed'}`}
          aria-hidden
          onClick={() => row.isFolder && toggle(row)}
        />
        <span className="entry" onClick={() => void activate(row)}>
          {row.role === 'end' ? <ListingEnd row={row} /> : <Name row={row} showsFormat={!isWide} />}
        </span>
      </>
    );
  };

  return (
    <VirtualGrid
      label={label}
      role="treegrid"
      className="tree source-tree"
      rowCount={rows.length}
      rowHeight={isWide ? 28 : 24}
      columns={isWide ? WIDE : NARROW}
      header={isWide ? (column) => ['Name', 'Kind', 'Size'][column] : undefined}
      cell={cell}
      rowDetails={(index) => ({
        'aria-level': rows[index].depth + 1,
        'aria-expanded': rows[index].isFolder ? expanded.has(rows[index].id) : undefined,
      })}
      active={active === undefined ? undefined : { row: active, column: 0 }}
      onActivate={({ row }) => setCursor(row)}
      onKeyDown={onKeyDown}
    />
  );
}
