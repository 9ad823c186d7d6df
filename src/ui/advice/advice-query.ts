import type { UseQueryResult } from '@tanstack/react-query';
import type { Advice } from '../../engine/advice/findings';
import { pool } from '../state/engine';
import { useLive } from '../state/queries';
import { useApp } from '../state/store';

/** It waits for the scan to stop, since half of one would give other findings at every step. */
export function useAdvice(): UseQueryResult<Advice> {
  const hasStopped = useApp(({ status }) => status.isPlanned && status.state !== 'running');
  return useLive('advice', (runId) => pool.coordinator.evidence.advice(runId), hasStopped);
}
