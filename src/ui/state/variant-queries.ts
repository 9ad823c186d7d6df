import { skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { proxy } from 'comlink';
import { useState } from 'react';
import type { PathSurvey } from '../../engine/scan/reports/survey-paths';
import type { SurveyProgress } from '../../worker/protocol';
import { pool } from './engine';
import { useApp } from './store';

let surveysAsked = 0;

/** The count stops when nothing shows it any more. */
export function usePathSurvey(
  column: string | undefined,
  rows: number,
): { query: UseQueryResult<PathSurvey>; progress: SurveyProgress | undefined } {
  const tableId = useApp((state) => state.tableId);
  const [progress, setProgress] = useState<SurveyProgress>();
  const survey = (table: number, name: string, signal: AbortSignal): Promise<PathSurvey> => {
    const id = surveysAsked++;
    setProgress(undefined);
    signal.addEventListener('abort', () => void pool.coordinator.table.cancelSurvey(table, id));
    const listener = proxy((now: SurveyProgress) => void (signal.aborted || setProgress(now)));
    return pool.coordinator.table.surveyPaths(table, { id, column: name, rows }, listener);
  };
  const query = useQuery({
    queryKey: ['paths', tableId, column, String(rows)],
    queryFn:
      tableId === undefined || column === undefined ? skipToken : ({ signal }) => survey(tableId, column, signal),
    gcTime: 300_000,
  });
  return { query, progress };
}
