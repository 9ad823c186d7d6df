// What the views ask of the coordinator.
import { queryOptions, skipToken, useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { FileLayout } from '../../engine/formats/description';
import type { ResultWindow } from '../../engine/scan/browse';
import type { ProfileReport, PruningReport } from '../../engine/scan/reports/report';
import type { FileTableInfo, TableInfo } from '../../engine/tables/table';
import type { ChunkDetail, ResultShape, RunStatus, WindowRequest } from '../../worker/protocol';
import { type Say, sayIn } from '../parts/nouns';
import { pool } from './engine';
import { useApp } from './store';

const { coordinator } = pool;

export const BLOCK_COLUMNS = 16;
const KEEP_BLOCKS_MS = 60_000;

/** While another snapshot of the source opens, the last one's answer stays. */
export function useOfTable<T>(name: string, ask: (tableId: number) => Promise<T>, enabled = true): UseQueryResult<T> {
  const tableId = useApp((state) => state.tableId);
  const sourceKey = useApp((state) => state.source?.key);
  return useQuery<T>({
    queryKey: [name, sourceKey, tableId],
    queryFn: tableId === undefined ? skipToken : () => ask(tableId),
    placeholderData: (previous, query) => (query?.queryKey[1] === sourceKey ? previous : undefined),
    enabled,
  });
}

export function useTable(): TableInfo | undefined {
  return useOfTable<TableInfo>('table', (tableId) => coordinator.table.tableInfo(tableId)).data;
}

/** The table's file that is being looked into, if the source is a table. */
export function useFileId(): string | undefined {
  const file = useApp((state) => state.address.file);
  return useTable()?.kind === 'lake' ? file : undefined;
}

/** What Pruning and Layout show as one file: the source, or the file of it that is being looked into. */
export function useFile(): UseQueryResult<FileTableInfo> {
  const [tableId, file, table] = [useApp((state) => state.tableId), useFileId(), useTable()];
  const isKnown = tableId !== undefined && (file !== undefined || table?.kind === 'file');
  return useQuery({
    queryKey: ['file', tableId, file],
    queryFn: isKnown ? () => coordinator.table.fileInfo(tableId, file) : skipToken,
  });
}

/** In the words of that file's format. */
export function useSay(): Say {
  const nouns = useFile().data?.file.nouns;
  return useMemo(() => sayIn(nouns), [nouns]);
}

/** It decodes every chunk's metadata, so `isWanted` can hold it back until the query has had its turn. */
export function useLayout(isWanted = true): UseQueryResult<FileLayout> {
  const [tableId, file, hasFile] = [useApp((state) => state.tableId), useFileId(), useFile().data !== undefined];
  const queryFn = tableId === undefined ? skipToken : () => coordinator.table.layout(tableId, file);
  return useQuery({ queryKey: ['layout', tableId, file], queryFn, enabled: isWanted && hasFile });
}

export function useShape(): ResultShape | undefined {
  const runId = useApp((state) => state.runId);
  const hasResult = useApp(({ status, saved }) => status.isPlanned && !saved);
  return useQuery({ queryKey: ['shape', runId], queryFn: () => coordinator.result.shape(runId), enabled: hasResult })
    .data;
}

/** Follows the run's record, showing the last answer while the next is on its way. */
export function useLive<T>(name: string, ask: (runId: number) => Promise<T>, enabled: boolean): UseQueryResult<T> {
  const runId = useApp((state) => state.runId);
  const version = useApp((state) => state.status.version);
  const state = useApp((app) => app.status.state);
  return useQuery<T>({
    queryKey: [name, runId, version, state],
    queryFn: () => ask(runId),
    placeholderData: (previous, query) =>
      query?.queryKey[0] === name && query.queryKey[1] === runId ? previous : undefined,
    enabled,
  });
}

export function usePruning(): UseQueryResult<PruningReport> {
  const file = useFileId();
  return useLive(
    `pruning:${file}`,
    (runId) => coordinator.evidence.pruning(runId, file),
    useApp((state) => state.status.isPlanned),
  );
}

export function useProfile(): UseQueryResult<ProfileReport> {
  return useLive('profile', (runId) => coordinator.evidence.profile(runId), true);
}

export function useChunk(unit: number, leaf: number): UseQueryResult<ChunkDetail> {
  const runId = useApp((state) => state.runId);
  const rows = useApp((state) => state.status.browsableRows);
  const isPlanned = useApp((state) => state.status.isPlanned);
  const file = useFileId();
  return useQuery({
    queryKey: ['chunk', runId, file, unit, leaf, rows],
    queryFn: () => coordinator.evidence.chunk(runId, unit, leaf, file),
    enabled: isPlanned,
    gcTime: KEEP_BLOCKS_MS,
  });
}

let windowsAsked = 0;

/** Its requests stop if `signal` aborts, as it does for a block that has been scrolled past. */
export function fetchWindow(
  runId: number,
  request: Omit<WindowRequest, 'id'>,
  signal?: AbortSignal,
): Promise<ResultWindow> {
  const id = windowsAsked++;
  signal?.addEventListener('abort', () => void coordinator.result.abandonWindow(runId, id));
  return coordinator.result.window(runId, { ...request, id });
}

/** One block of the grid, counted in blocks. */
export function blockQuery(
  runId: number,
  { browsableRows, blockRows }: Pick<RunStatus, 'browsableRows' | 'blockRows'>,
  columnCount: number,
  rowBlock: number,
  columnBlock: number,
): UseQueryOptions<ResultWindow> {
  const start = rowBlock * blockRows;
  const end = Math.min(start + blockRows, browsableRows);
  const firstColumn = columnBlock * BLOCK_COLUMNS;
  const columns = Array.from({ length: Math.min(BLOCK_COLUMNS, columnCount - firstColumn) }, (_, i) => firstColumn + i);
  return queryOptions<ResultWindow>({
    queryKey: ['block', runId, start, end, columnBlock],
    queryFn: ({ signal }) => fetchWindow(runId, { start, end, columns }, signal),
    enabled: start < end && columnCount > 0,
    gcTime: KEEP_BLOCKS_MS,
  });
}
