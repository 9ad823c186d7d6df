import { QueryClient } from '@tanstack/react-query';
import { WorkerPool } from '../../worker/pool';

export const pool = new WorkerPool();

/** The first screen needs no workers, but whoever touches it is about to. */
export function warmUpOnIntent(): void {
  const listening = new AbortController();
  const warmUp = (): void => {
    listening.abort();
    // A query will report workers that cannot start.
    pool.coordinator.sources.warmUp().catch(() => undefined);
  };
  for (const type of ['pointerdown', 'keydown', 'input', 'dragenter'])
    addEventListener(type, warmUp, { signal: listening.signal });
}

// Answers come from our own workers: they never go stale, and the IO layer has already retried.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Infinity, gcTime: 0, retry: false, networkMode: 'always', structuralSharing: false },
  },
});
