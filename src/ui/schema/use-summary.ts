import { skipToken, useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import { proxy } from 'comlink';
import type { SummaryProgress } from '../../engine/summaries';
import type { ColumnSummary } from '../../engine/summaries/summary';
import type { SummaryRequest } from '../../worker/desks/summary-desk';
import { pool } from '../state/engine';
import { useApp } from '../state/store';
import type { FieldEntry } from './field-tree';

/** Fields are summarised as they come into view, this many at a time. */
const BLOCK_FIELDS = 32;
const KEEP_MS = 10 * 60_000;

let asked = 0;

/** A struct's own fields stand for it, and a BLOB would have to be fetched. */
export const isSummarised = ({ sqlName, field: { type } }: FieldEntry): boolean =>
  sqlName !== undefined && type.kind !== 'struct' && !(type.kind === 'binary' && type.flavour === 'blob');

function summaryQuery(
  tableId: number | undefined,
  extent: SummaryRequest['extent'],
  columns: string[],
  onProgress: (progress: SummaryProgress) => void = () => undefined,
): UseQueryOptions<ColumnSummary[]> {
  const ask = (table: number, signal: AbortSignal): Promise<ColumnSummary[]> => {
    const id = asked++;
    signal.addEventListener('abort', () => void pool.coordinator.table.cancelSummary(id));
    return pool.coordinator.table.summarise(table, { id, columns, extent }, proxy(onProgress));
  };
  return {
    queryKey: ['summary', tableId, extent, columns],
    queryFn: tableId === undefined ? skipToken : ({ signal }) => ask(tableId, signal),
    gcTime: KEEP_MS,
  };
}

export interface Summaries extends Record<SummaryRequest['extent'], UseQueryResult<ColumnSummary[]>> {
  /** The one that says the most. */
  best: ColumnSummary | undefined;
  /** What a scan of all its rows would read. */
  bytes: number | undefined;
}

/** `fields` are all that are summarised. A sample is taken if `samples`, and a whole scan only on `all.refetch`. */
export function useSummary(
  fields: readonly FieldEntry[],
  entry: FieldEntry,
  { samples = false, onProgress }: { samples?: boolean; onProgress?: (progress: SummaryProgress) => void } = {},
): Summaries {
  const tableId = useApp((state) => state.tableId);
  const place = fields.indexOf(entry) % BLOCK_FIELDS;
  const first = fields.indexOf(entry) - place;
  const names = fields.slice(first, first + BLOCK_FIELDS).map(({ sqlName = '' }) => sqlName);
  const metadata = useQuery(summaryQuery(tableId, 'metadata', names));
  const sample = useQuery({ ...summaryQuery(tableId, 'sample', names), enabled: samples });
  const all = useQuery({ ...summaryQuery(tableId, 'all', [names[place]], onProgress), enabled: false });
  const best = all.data?.[0] ?? sample.data?.[place] ?? metadata.data?.[place];
  return { metadata, sample, all, best, bytes: metadata.data?.[place].bytes };
}
