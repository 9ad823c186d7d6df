import { type ComponentType, lazy, type ReactElement, Suspense } from 'react';
import { Tab, TabList, TabPanel, Tabs } from 'react-aria-components';
import type { Failure } from '../../engine/base/failure';
import { holdsVariants } from '../../engine/data/types';
import type { TableInfo } from '../../engine/tables/table';
import type { OpenedScan, ResultShape } from '../../worker/protocol';
import { FolderView } from '../browse/folder-view';
import { DataView } from '../data/data-view';
import { textSummaryOf } from '../../engine/tables/outline/insides';
import { LargeScan } from '../hand-off/large-scan';
import { Inspector } from '../inspector/inspector';
import { ErrorBoundary } from '../parts/states/error-boundary';
import { FailureCard } from '../parts/states/failure-card';
import { Notice } from '../parts/states/notice';
import { runAgain, select, showView, travel } from '../state/actions';
import { type ViewName, VIEWS } from '../state/address';
import { useShape, useTable } from '../state/queries';
import type { Source } from '../state/sources';
import { useApp } from '../state/store';
import { useOutcome } from '../state/use-outcome';
import { QueryPanel } from './query-panel';
import { Sidebar } from './sidebar';
import { StatusLine } from './status-line';

const Remedies = lazy(async () => ({ default: (await import('../connect/remedies')).Remedies }));
const SavedHeader = lazy(async () => ({ default: (await import('../saved/saved-header')).SavedHeader }));
const UnopenedText = lazy(async () => ({ default: (await import('../text/text-panel')).UnopenedText }));

const PANELS: Record<ViewName, { title: string; View: ComponentType<{ table: TableInfo }> }> = {
  data: { title: 'Data', View: DataView },
  format: {
    title: 'Format',
    View: lazy(async () => ({ default: (await import('../text/text-panel')).FormatView })),
  },
  schema: {
    title: 'Schema',
    View: lazy(async () => ({ default: (await import('../schema/schema-view')).SchemaView })),
  },
  pruning: {
    title: 'Pruning',
    View: lazy(async () => ({ default: (await import('../pruning/pruning-view')).PruningView })),
  },
  providers: {
    title: 'Providers',
    View: lazy(async () => ({ default: (await import('../providers/providers-view')).ProvidersView })),
  },
  buckets: {
    title: 'Buckets',
    View: lazy(async () => ({ default: (await import('../buckets/buckets-view')).BucketsView })),
  },
  history: {
    title: 'History',
    View: lazy(async () => ({ default: (await import('../history/history-view')).HistoryView })),
  },
  variant: {
    title: 'Variant',
    View: lazy(async () => ({ default: (await import('../variant/variant-view')).VariantView })),
  },
  layout: {
    title: 'Layout',
    View: lazy(async () => ({ default: (await import('../layout/layout-view')).LayoutView })),
  },
  profile: {
    title: 'Profile',
    View: lazy(async () => ({ default: (await import('../profile/profile-view')).ProfileView })),
  },
  advice: {
    title: 'Advice',
    View: lazy(async () => ({ default: (await import('../advice/advice-view')).AdviceView })),
  },
  load: {
    title: 'Load check',
    View: lazy(async () => ({ default: (await import('../load/load-view')).LoadView })),
  },
};

function RunFailure({ failure }: { failure: Failure }): ReactElement {
  const { sql, version } = useApp((state) => state.address);
  const namesVersion = failure.kind === 'not-found' && Object.values(version).some((given) => given !== undefined);
  // The SQL is not looked at until the source is open.
  const isOfSetting = useApp(({ status }) => status.tableId === undefined) && failure.kind === 'bad-query';
  return (
    <FailureCard
      failure={failure}
      sql={sql}
      title={isOfSetting && !failure.span ? 'A setting cannot be used' : undefined}
    >
      {['network', 'changed', 'denied', 'crashed'].includes(failure.kind) && (
        <button type="button" className="button" onClick={runAgain}>
          Try again
        </button>
      )}
      {namesVersion && (
        <button type="button" className="button" onClick={() => travel({})}>
          Open the latest snapshot
        </button>
      )}
    </FailureCard>
  );
}

function viewsOf(table: TableInfo, file: string | undefined, shape: ResultShape | undefined): ViewName[] {
  const applies: Partial<Record<ViewName, boolean>> = {
    variant: [...table.fields, ...(shape?.fields ?? [])].some(({ type }) => holdsVariants(type)),
    format: textSummaryOf(table) !== undefined,
    providers: table.kind === 'lake' && table.isStitched,
    buckets: table.kind === 'lake' && table.merge !== undefined,
    history: table.kind === 'lake' && table.branch !== undefined,
    layout: table.kind === 'file' || file !== undefined,
  };
  return VIEWS.filter((name) => applies[name] ?? true);
}

function savedViews(table: TableInfo, file: string | undefined, { mappedFiles }: OpenedScan): ViewName[] {
  const shown = table.kind === 'file' ? '' : file;
  const isMapped = shown !== undefined && mappedFiles.includes(shown);
  return ['schema', 'pruning', ...(isMapped ? (['layout'] as const) : []), 'profile'];
}

function Views({ table }: { table: TableInfo }): ReactElement {
  const { view: wanted, file, text } = useApp((state) => state.address);
  const runId = useApp((state) => state.runId);
  const hasSelection = useApp((state) => state.selection !== undefined);
  const [saved, shape] = [useApp((state) => state.saved), useShape()];
  const views = saved ? savedViews(table, file, saved) : viewsOf(table, file, shape);
  const view = views.includes(wanted) ? wanted : saved ? 'pruning' : 'data';
  return (
    <>
      <Tabs className="fill" selectedKey={view} onSelectionChange={(key) => key !== view && showView(key as ViewName)}>
        <TabList className="tab-list" aria-label="Views">
          {views.map((name) => (
            <Tab key={name} id={name} className="tab">
              {PANELS[name].title}
              {name === 'format' && text && <span className="tab-mark"> changed</span>}
            </Tab>
          ))}
        </TabList>
        {views.map((name) => {
          const { View } = PANELS[name];
          // The grid stays mounted, so that it keeps its place while another view is open.
          return (
            <TabPanel key={name} id={name} className="tab-panel fill" shouldForceMount={name === 'data'}>
              <ErrorBoundary resetKey={runId}>
                <Suspense>
                  <View table={table} />
                </Suspense>
              </ErrorBoundary>
            </TabPanel>
          );
        })}
      </Tabs>
      {/* These need the width. The Variant and Load check views explain their own selections. */}
      {view !== 'variant' && view !== 'load' && (view !== 'format' || hasSelection) && <Inspector table={table} />}
    </>
  );
}

function Result({ source, table }: { source: Source; table: TableInfo | undefined }): ReactElement {
  const { label, key: sourceKey } = source;
  const outcome = useOutcome();
  const scanNotices = useApp((state) => state.status.notices);
  // A load check has its own notices, and rejects the malformed record on which the query failed.
  const isCheckingLoad = useApp((state) => state.address.view === 'load') && table !== undefined;
  const notices = isCheckingLoad ? [] : [...(table?.notices ?? []), ...(scanNotices ?? [])];
  const showsFailure = !isCheckingLoad || outcome.failure?.kind !== 'corrupt';
  if (outcome.failure?.remedy === 'browse')
    return <FolderView key={sourceKey} source={source} failure={outcome.failure} />;
  return (
    <>
      <QueryPanel table={table} outcome={outcome} />
      <StatusLine table={table} state={outcome.state} />
      <LargeScan />
      {notices.map((notice) => (
        <p key={notice} role="note" className="table-notice small">
          {notice}
        </p>
      ))}
      {outcome.failure && showsFailure && <RunFailure failure={outcome.failure} />}
      <Suspense>
        {outcome.failure && <Remedies source={source} failure={outcome.failure} isOpen={table !== undefined} />}
      </Suspense>
      <Suspense>
        {!table && (outcome.failure ?? source.text) && <UnopenedText source={source} failure={outcome.failure} />}
      </Suspense>
      {table ? (
        <div className="workspace views" onKeyDown={({ key }) => key === 'Escape' && select(undefined)}>
          <Views key={sourceKey} table={table} />
        </div>
      ) : (
        !outcome.failure && (
          <Notice
            title={outcome.state === 'cancelled' ? 'Cancelled before the source was open' : `Opening ${label}…`}
          />
        )
      )}
    </>
  );
}

function SavedResult({ source, table }: { source: Source; table: TableInfo | undefined }): ReactElement {
  const saved = useApp((state) => state.saved);
  const failure = useApp((state) => state.status.failure);
  if (failure) {
    return (
      <div role="status" data-scan-state="failed">
        <RunFailure failure={failure} />
      </div>
    );
  }
  if (!saved || !table) return <Notice title={`Opening ${source.label}…`} />;
  return (
    <Suspense>
      <SavedHeader saved={saved} />
      <div className="workspace views" onKeyDown={({ key }) => key === 'Escape' && select(undefined)}>
        <Views key={source.key} table={table} />
      </div>
    </Suspense>
  );
}

export function Workspace({ source }: { source: Source }): ReactElement {
  const table = useTable();
  return (
    <div className="workspace">
      <Sidebar table={table} />
      <main className="fill">
        <h1 className="unseen">{source.label}</h1>
        {source.isSaved ? <SavedResult source={source} table={table} /> : <Result source={source} table={table} />}
      </main>
    </div>
  );
}
