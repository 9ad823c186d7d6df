import './inspector.css';
import { lazy, type ReactElement, Suspense } from 'react';
import type { FileTableInfo, TableInfo } from '../../engine/tables/table';
import { ErrorBoundary } from '../parts/states/error-boundary';
import { InTurn } from '../parts/states/in-turn';
import { Loaded } from '../parts/states/loaded';
import { useFile, useLayout, usePruning } from '../state/queries';
import type { Selection } from '../state/selection';
import { useApp } from '../state/store';
import { CellPanel } from './cell-panel';
import { ChunkPanel } from './chunk-panel';
import { FieldPanel } from './field-panel';
import { FilePanel } from './file-panel';
import { GroupPanel, ManifestPanel } from './group-panel';
import { ProviderPanel } from './provider-panel';
import { RequestPanel } from './request-panel';
import { SegmentPanel } from './segment-panel';
import { TablePanel } from './table-panel';
import { UnitPanel } from './unit-panel';

const CommitPanel = lazy(async () => ({ default: (await import('../history/commit-panel')).CommitPanel }));

const LevelFilePanel = lazy(async () => ({ default: (await import('../buckets/level-file-panel')).LevelFilePanel }));

function InsideFile({ selection }: { selection: Selection & { kind: 'unit' | 'chunk' | 'segment' } }): ReactElement {
  const isPlanned = useApp((state) => state.status.isPlanned);
  const [file, pruning, layout] = [useFile(), usePruning(), useLayout(selection.kind === 'segment')];
  const panelFor = (table: FileTableInfo): ReactElement =>
    selection.kind === 'segment' ? (
      <Loaded query={layout} waiting="Mapping the file…">
        {(known) => <SegmentPanel table={table} layout={known} index={selection.index} />}
      </Loaded>
    ) : (
      <Loaded
        query={pruning}
        waiting={isPlanned ? 'Gathering the evidence…' : 'Run a query to see what becomes of this.'}
      >
        {(report) =>
          selection.kind === 'unit' ? (
            <UnitPanel report={report} unit={report.units[selection.unit]} />
          ) : (
            <ChunkPanel table={table} report={report} selection={selection} />
          )
        }
      </Loaded>
    );
  return (
    <Loaded query={file} waiting="Opening the file…">
      {panelFor}
    </Loaded>
  );
}

function Overview({ table }: { table: TableInfo }): ReactElement {
  const file = useFile().data;
  const looksInside = useApp(({ address }) => address.view === 'pruning' || address.view === 'layout');
  if (table.kind === 'file') return <FilePanel table={table} />;
  return file && looksInside ? <FilePanel table={file} /> : <TablePanel table={table} />;
}

function Panel({ table, selection }: { table: TableInfo; selection: Selection | undefined }): ReactElement {
  switch (selection?.kind) {
    case undefined:
      return <Overview table={table} />;
    case 'cell':
      return <CellPanel table={table} selection={selection} />;
    case 'field':
      return <FieldPanel table={table} path={selection.path} />;
    case 'unit':
    case 'chunk':
    case 'segment':
      return <InsideFile selection={selection} />;
    case 'group':
      return <GroupPanel table={table} group={selection.group} />;
    case 'manifest':
      return <ManifestPanel index={selection.index} />;
    case 'provider':
      return <ProviderPanel rangeKey={selection.range} path={selection.path} />;
    case 'commit':
      return (
        <Suspense>
          <CommitPanel selection={selection} />
        </Suspense>
      );
    case 'level-file':
      return (
        <Suspense>
          <LevelFilePanel id={selection.file} />
        </Suspense>
      );
    case 'request':
      return <RequestPanel request={selection.request} />;
  }
}

export function Inspector({ table }: { table: TableInfo }): ReactElement {
  const selection = useApp((state) => state.selection);
  return (
    <aside className="inspector" aria-label="Inspector">
      <ErrorBoundary resetKey={selection}>
        <InTurn>
          <Panel table={table} selection={selection} />
        </InTurn>
      </ErrorBoundary>
    </aside>
  );
}
