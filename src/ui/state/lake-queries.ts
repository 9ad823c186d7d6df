// What the views ask about a table of many files.
import { skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { RowRanges } from '../../engine/data/row-ranges';
import type { GroupReport } from '../../engine/scan/reports/report';
import type { CellTrace } from '../../engine/scan/reports/trace-cell';
import type { Bucket } from '../../engine/tables/outline/buckets';
import type { DataFile, RangeMap } from '../../engine/tables/lake';
import type { DeleteSource } from '../../engine/tables/stitch/plan';
import type { History } from '../../engine/tables/versions';
import { pool } from './engine';
import { useLive, useOfTable } from './queries';
import { useApp } from './store';

const { coordinator } = pool;

/** A map says which table it is of, since it may stay on show while the next snapshot opens. */
export type TableMap = RangeMap & { tableId: number; snapshot: number | undefined };

export function useRangeMap(): UseQueryResult<TableMap> {
  return useOfTable('ranges', async (tableId) => {
    const [map, table] = await Promise.all([coordinator.table.rangeMap(tableId), coordinator.table.tableInfo(tableId)]);
    return { ...map, tableId, snapshot: table.kind === 'lake' ? table.snapshot?.id : undefined };
  });
}

export const useBuckets = (): UseQueryResult<Bucket[]> =>
  useOfTable('buckets', (tableId) => coordinator.table.buckets(tableId));

export const useHistory = (): UseQueryResult<History> =>
  useOfTable('history', (tableId) => coordinator.table.history(tableId, 'line'));

export function useColumnWeights({ tableId }: TableMap): number[] | undefined {
  return useQuery({ queryKey: ['weights', tableId], queryFn: () => coordinator.table.columnWeights(tableId) }).data;
}

export function useDeletedRows({ tableId, ranges }: TableMap, range: number): UseQueryResult<RowRanges> {
  const queryFn = ranges[range].deletedRows === 0 ? skipToken : () => coordinator.table.deletedRows(tableId, range);
  return useQuery({ queryKey: ['deleted', tableId, range], queryFn, gcTime: 60_000 });
}

/** Null if the query reads a system table. */
export function useGroups(): UseQueryResult<GroupReport | null> {
  const isPlanned = useApp((state) => state.status.isPlanned);
  return useLive('groups', (runId) => coordinator.evidence.groups(runId), isPlanned);
}

export function useGroupFiles(group: number): UseQueryResult<DataFile[]> {
  const runId = useApp((state) => state.runId);
  return useQuery({
    queryKey: ['group-files', runId, group],
    queryFn: () => coordinator.evidence.groupFiles(runId, group),
  });
}

export function useGroupDeletes(group: number): UseQueryResult<DeleteSource[]> {
  const runId = useApp((state) => state.runId);
  return useQuery({
    queryKey: ['group-deletes', runId, group],
    queryFn: () => coordinator.evidence.groupDeletes(runId, group),
  });
}

export function useCellTrace(rowId: number, column: number): UseQueryResult<CellTrace> {
  const runId = useApp((state) => state.runId);
  return useQuery({
    queryKey: ['trace', runId, rowId, column],
    queryFn: () => coordinator.evidence.traceCell(runId, rowId, column),
  });
}

/** For each range's key, how many rows pass. */
export function useMatchedRanges(
  { tableId }: TableMap,
  condition: string | undefined,
): UseQueryResult<Map<string, number>> {
  return useQuery({
    queryKey: ['matched', tableId, condition],
    queryFn: condition === undefined ? skipToken : () => coordinator.table.matchRanges(tableId, condition),
  });
}

export const cancelMatching = ({ tableId }: TableMap): void => void coordinator.table.cancelMatching(tableId);
