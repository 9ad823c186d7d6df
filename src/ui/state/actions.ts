import { type Failure, toFailure } from '../../engine/base/failure';
import { sortTextOptions } from '../../engine/base/text-checks';
import { type TextOptions, withTextOptions } from '../../engine/base/text-options';
import { holdsSecret, lastName } from '../../engine/io/address';
import type { Refinement } from '../../engine/query/refine';
import type { TableVersion } from '../../engine/tables/versions';
import type { RunStatus } from '../../worker/protocol';
import { type Address, DEFAULT_SQL, formatAddress, type HistoryPlace, parseAddress, type ViewName } from './address';
import { reachable, rootIfAny } from './credentials';
import { pool, queryClient } from './engine';
import { noteRecent } from './recent';
import type { Selection } from './selection';
import { takeServedToken } from './served-token';
import { settingsText, type SourceSettings } from './source-settings';
import { identityOf, isNamesake, LOCAL_PREFIX, type Source, sourceFromText, withConsent } from './sources';
import { getState, STARTING, update } from './store';
import { textParameter } from './text-parameter';

const BYTE_CAP_STEP = 4;

const namesKeys = (sql: string): boolean => /\$keys\b/i.test(sql);

function showFailure(runId: number, failure: Failure): void {
  if (getState().runId === runId) update({ status: { ...getState().status, state: 'failed', failure } });
}

function showSaved(runId: number, source: Source, file: Blob): void {
  pool.coordinator.result.openSaved(runId, file, source.label).then(
    (saved) => {
      if (getState().runId !== runId) return;
      const { outcome, tableId, rowCount, elapsedMs, bytes, requests, notices, name } = saved;
      const state = outcome === 'done' ? 'done' : 'cancelled';
      const figures = { tableId, rowCount, elapsedMs, bytes, requests, notices };
      const status: RunStatus = { ...STARTING, ...figures, state, isCounted: outcome === 'done', isPlanned: true };
      update({ saved, tableId, status, source: { ...source, label: lastName(name) } });
    },
    (error: unknown) => showFailure(runId, toFailure(error)),
  );
}

function startRun(source: Source | undefined, address: Address): void {
  const previous = getState();
  const runId = previous.runId + 1;
  // A source that is given another endpoint was not at the one before.
  const others = previous.sources.filter(
    (known) =>
      known !== previous.source || known.address !== source?.address || identityOf(known) === identityOf(source),
  );
  const replaced = others.map((known) => (source && identityOf(known) === identityOf(source) ? source : known));
  update({
    address,
    source,
    sources: source?.location && !replaced.includes(source) ? [...replaced, source] : replaced,
    runId,
    status: STARTING,
    saved: undefined,
    tableId: source?.key === previous.source?.key && !source?.isSaved ? previous.tableId : undefined,
    // A range outlives a run, so that it can be watched from snapshot to snapshot.
    selection:
      previous.selection?.kind === 'provider' && source?.key === previous.source?.key ? previous.selection : undefined,
  });
  document.title = source ? `${source.label} · lakeglass` : 'lakeglass';
  if (!source?.location && previous.runId > 0) void pool.coordinator.result.cancel(previous.runId);
  if (!source) return;
  if (!source.location) {
    const [cause, advice] = source.address.startsWith(LOCAL_PREFIX)
      ? ['a link cannot carry a file from your computer', 'Drop or choose it again']
      : ["this link leaves out the URL's query string, which may hold a secret", 'Paste the whole URL'];
    const failure = { object: source.label, cause, advice: `${advice}, and the query will run.` };
    return showFailure(runId, { kind: 'not-found', ...failure });
  }
  if (source.isSaved && source.location.kind === 'blob') return showSaved(runId, source, source.location.blob);
  const { sql, version, disabled, matching, skipsMissing, text } = address;
  const keys = namesKeys(sql) ? previous.keys : undefined;
  const request = {
    // The page keeps its key, and so its views, while the coordinator opens the source afresh.
    sourceKey: `${source.key}\n${textParameter(text) ?? ''}`,
    location: reachable(source.location, source),
    sql,
    version,
    disabled,
    keys,
    matching,
    skipsMissing,
    text,
  };
  let isNoted = false;
  pool
    .start(runId, request, (status) => {
      if (getState().runId === runId) update({ status, tableId: status.tableId ?? getState().tableId });
      if (isNoted || (status.tableId === undefined && status.failure?.remedy !== 'browse')) return;
      isNoted = true;
      noteRecent(source);
    })
    .catch((error: unknown) => showFailure(runId, toFailure(error)));
}

function record(address: Address, replaces = false): void {
  const search = formatAddress(address);
  if (search !== location.search)
    history[replaces ? 'replaceState' : 'pushState'](null, '', search || location.pathname);
}

function go(source: Source | undefined, changes: Partial<Address>, replaces = false): void {
  const own = { source: source?.address, settings: source?.settings ?? {}, text: source?.text };
  const address = { ...getState().address, ...own, ...changes };
  record(address, replaces);
  startRun(source, address);
}

export function openSource(
  source: Source,
  sql = DEFAULT_SQL,
  view: ViewName = 'data',
  history: HistoryPlace = { pane: 'timeline' },
): void {
  // The same file again, perhaps with a fresh signature, keeps the query.
  const isSame = isNamesake(source.address, getState().source?.address) && sql === DEFAULT_SQL;
  // A link's settings wait for the folder that it asks for.
  const { source: waiting, sources, recent } = getState();
  const { settings } = isSame && waiting && !waiting.location ? waiting : source;
  const known = isSame ? waiting : [...sources, ...recent].find((other) => identityOf(other) === identityOf(source));
  go(
    { ...source, settings, text: known?.text },
    isSame
      ? {}
      : { sql, view, history, version: {}, file: undefined, showsPaths: false, matching: 'name', skipsMissing: false },
  );
}

/** By root: the routes that the user gave in the form, where a link could not have. */
const confirmedRoutes = new Map<string | undefined, SourceSettings>();

/** An address takes its bucket's route, but one with a signature only a confirmed one. What the field shows is unsigned. */
export function sourceTyped(typed: string): Source {
  const [{ source: current, sources, recent }, text] = [getState(), typed.trim()];
  if (current?.location && text === current.address) return current;
  const root = rootIfAny(text);
  if (root === undefined) return sourceFromText(text);
  const known = holdsSecret(text) ? [] : [current ?? [], sources.toReversed(), recent].flat();
  const { endpoint, region, style, ...move } =
    known.find(({ address }) => rootIfAny(address) === root)?.settings ??
    confirmedRoutes.get(root) ??
    confirmedRoutes.get(/^\w+:\/\//.exec(text)?.[0]) ??
    {};
  return sourceFromText(text, { endpoint, region, style, ...(root === 'served://' && move) });
}

export const openText = (text: string, sql?: string, view?: ViewName, history?: HistoryPlace): void =>
  openSource(sourceTyped(text), sql, view, history);

let reopenings = 0;

/** With other settings or another credential, so nothing that was read or listed before may be reused. */
export function reopen(source: Source, settings: SourceSettings): void {
  const isElsewhere = settings.endpoint !== source.settings.endpoint;
  const location =
    source.location && isElsewhere ? withConsent(source.location, { allowOutside: false }) : source.location;
  const root = rootIfAny(source.address);
  if (root !== undefined) confirmedRoutes.set(root, settings);
  update({ listings: new Map() });
  void queryClient.resetQueries({ queryKey: ['kind'] });
  openSource({ ...source, location, settings, key: `${++reopenings}:${source.key}` });
}

/** `isStep`: one of many small moves, which the browser's history needn't keep. */
export const travel = (version: TableVersion, isStep = false): void =>
  go(getState().source, { version, file: undefined }, isStep);
export const goHome = (): void => go(undefined, parseAddress(''));
export const runSql = (sql: string): void => go(getState().source, { sql });
export const runAgain = (): void => go(getState().source, {});
export const runWith = (changes: Partial<Pick<Address, 'disabled' | 'matching' | 'skipsMissing'>>): void =>
  go(getState().source, changes);
export const select = (selection: Selection | undefined): void => update({ selection });

function readWith(options: TextOptions): void {
  const { source } = getState();
  if (source) go({ ...source, text: sortTextOptions(options).valid }, {});
}

/** An option that is set to undefined is detected again. */
export const changeText = (changes: TextOptions): void => readWith({ ...getState().source?.text, ...changes });
export const addText = (more: TextOptions): void => readWith(withTextOptions(getState().source?.text, more));
export const resetText = (): void => readWith({});

export function setKeys(keys: readonly string[] | undefined): void {
  update({ keys });
  if (namesKeys(getState().address.sql)) runAgain();
}

function show(changes: Partial<Address>, selection: Selection | undefined): void {
  const address = { ...getState().address, ...changes };
  record(address);
  update({ address, selection });
}

export function showView(view: ViewName, selection = getState().selection): void {
  const leavesFile = selection !== getState().selection && selection?.kind === 'group';
  show(leavesFile ? { view, file: undefined } : { view }, selection);
}

export const showVariants = (showsPaths: boolean): void => show({ view: 'variant', showsPaths }, getState().selection);

export function showHistory(changes: Partial<HistoryPlace>): void {
  const { address, selection } = getState();
  show({ view: 'history', history: { ...address.history, ...changes } }, selection);
}

/** Looks into one of a table's files, or with none, back at the table. */
export const showFile = (file: string | undefined, selection?: Selection): void =>
  show({ file, view: 'pruning' }, selection);

export function cancelRun(): void {
  void pool.coordinator.result.cancel(getState().runId);
}

export const nextByteCap = (cap: number): number => cap * BYTE_CAP_STEP;

export function raiseByteCap(bytes: number): void {
  void pool.coordinator.result.setByteCap(getState().runId, bytes);
}

/** Runs again with the user's consent, which holds for this source until the page is closed. */
export function allow(need: NonNullable<Failure['needs']>): void {
  const { source } = getState();
  if (!source?.location) return;
  if (need === 'skip-missing') return runWith({ skipsMissing: true });
  const consent = need === 'outside' ? { allowOutside: true } : { allowFullDownload: true };
  go({ ...source, key: `${need}:${source.key}`, location: withConsent(source.location, consent) }, {});
}

export function refine(refinement: Refinement, view = getState().address.view): void {
  const { address, runId } = getState();
  pool.coordinator.result.refine(runId, address.sql, refinement).then(
    (sql) => go(getState().source, { sql, view }),
    (error: unknown) => showFailure(runId, toFailure(error)),
  );
}

/** One that is open keeps its signature, its files and the user's consent, unless the link sends it elsewhere. */
function linkedSource(text: string, settings: SourceSettings, sources: readonly Source[]): Source {
  const linked = sourceFromText(text, settings);
  const known = sources.find((source) => source.address === text && identityOf(source) === identityOf(linked));
  if (!known) return linked;
  const isAsItWas = settingsText(known.settings) === settingsText(settings);
  return isAsItWas ? known : { ...known, settings, key: `${++reopenings}:${known.key}` };
}

/** Runs what the URL says, now and on back and forward. */
export function followAddress(): void {
  const follow = (): void => {
    const hasNewToken = takeServedToken();
    const wanted = parseAddress(location.search);
    const { sources, address: current, runId, selection } = getState();
    const linked = wanted.source === undefined ? undefined : linkedSource(wanted.source, wanted.settings, sources);
    const source = linked && { ...linked, text: wanted.text };
    const address = { ...wanted, source: source?.address };
    // The link as it came may hold a signature.
    if (source) history.replaceState(null, '', formatAddress(address));
    const isSameRun =
      runId > 0 &&
      !hasNewToken &&
      formatAddress({
        ...current,
        view: address.view,
        file: address.file,
        showsPaths: address.showsPaths,
        history: address.history,
      }) === formatAddress(address);
    if (isSameRun) update({ address, selection: address.file === current.file ? selection : undefined });
    else startRun(source, address);
  };
  addEventListener('popstate', follow);
  follow();
  // The result and the open table lived in the workers.
  pool.onLoss = (error) =>
    update({
      tableId: undefined,
      saved: undefined,
      selection: undefined,
      status: { ...STARTING, state: 'failed', failure: toFailure(error) },
    });
}
