// What the History view asks about a table.
import { queryOptions, skipToken, useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import { proxy } from 'comlink';
import { useState } from 'react';
import type { EnquiryProgress } from '../../engine/scan/history/enquiry';
import type { History, Recorded } from '../../engine/tables/versions';
import type { HistoryAnswers, HistoryQuestion, MetadataEntry } from '../../worker/protocol';
import { pool } from './engine';
import { useOfTable } from './queries';

const { coordinator } = pool;

const KEEP_MS = 300_000;

/** It says which table it is of, since it stays on show while the next snapshot opens. */
export type TableHistory = History & { tableId: number };

export const useWholeHistory = (): UseQueryResult<TableHistory> =>
  useOfTable('whole-history', async (tableId) => ({ ...(await coordinator.table.history(tableId, 'whole')), tableId }));

export function metadataQuery(
  tableId: number,
  commit: string,
  path: readonly number[],
): UseQueryOptions<MetadataEntry[]> {
  return queryOptions<MetadataEntry[]>({
    queryKey: ['metadata', tableId, commit, path],
    queryFn: () => coordinator.table.metadata(tableId, commit, path),
    gcTime: KEEP_MS,
  });
}

export function useRecorded(tableId: number, commit: string, path: readonly number[]): UseQueryResult<Recorded> {
  return useQuery({
    queryKey: ['recorded', tableId, commit, path],
    queryFn: () => coordinator.table.recorded(tableId, commit, path),
  });
}

export interface Asked<Answer> {
  query: UseQueryResult<Answer>;
  progress: EnquiryProgress | undefined;
  cancel: () => void;
}

let questionsAsked = 0;

/** The work stops when nothing shows it any more. */
export function useAnswer<Kind extends HistoryQuestion['kind']>(
  tableId: number,
  question: (HistoryQuestion & { kind: Kind }) | undefined,
): Asked<HistoryAnswers[Kind]> {
  const [work, setWork] = useState<{ id: number; progress?: EnquiryProgress }>();
  const ask = (asked: HistoryQuestion, signal: AbortSignal): Promise<HistoryAnswers[Kind]> => {
    const id = questionsAsked++;
    setWork({ id });
    signal.addEventListener('abort', () => void coordinator.table.cancelQuestion(tableId, id));
    const listener = proxy((progress: EnquiryProgress) => void (signal.aborted || setWork({ id, progress })));
    return coordinator.table.askHistory(tableId, id, asked, listener) as Promise<HistoryAnswers[Kind]>;
  };
  const query = useQuery({
    queryKey: ['answer', tableId, question],
    queryFn: question ? ({ signal }) => ask(question, signal) : skipToken,
    gcTime: KEEP_MS,
  });
  return {
    query,
    progress: work?.progress,
    cancel: () => void (work && coordinator.table.cancelQuestion(tableId, work.id)),
  };
}
