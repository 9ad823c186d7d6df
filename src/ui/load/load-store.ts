// The forms and the latest check. They outlast the view, so that a type can be corrected elsewhere in between.
import { proxy } from 'comlink';
import { useSyncExternalStore } from 'react';
import { type Failure, toFailure } from '../../engine/base/failure';
import type { LoadSettings } from '../../engine/load/settings';
import type { Target } from '../../engine/load/target';
import type { LoadProgress, LoadResult } from '../../worker/desks/load-desk';
import { pool } from '../state/engine';
import { EMPTY_FORM, type LoadForm } from './form';

type Stage =
  | { state: 'running'; progress?: LoadProgress }
  | { state: 'done'; result: LoadResult }
  | { state: 'failed'; failure: Failure };

export type Check = Stage & {
  id: number;
  /** The source's address. */
  source: string;
  /** Equal for checks that must come out the same. */
  subject: string;
  settings: LoadSettings;
};

const forms = new Map<string, LoadForm>();
const listeners = new Set<() => void>();
let check: Check | undefined;

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

const announce = (): void => listeners.forEach((listener) => listener());

export const useForm = (source: string): LoadForm =>
  useSyncExternalStore(subscribe, () => forms.get(source) ?? EMPTY_FORM);

export const useCheck = (source: string): Check | undefined =>
  useSyncExternalStore(subscribe, () => (check?.source === source ? check : undefined));

export function changeForm(source: string, changes: Partial<LoadForm>): void {
  forms.set(source, { ...(forms.get(source) ?? EMPTY_FORM), ...changes });
  announce();
}

export function startCheck(source: string, subject: string, target: Target, settings: LoadSettings): void {
  const id = (check?.id ?? 0) + 1;
  check = { id, source, subject, settings, state: 'running' };
  announce();
  const reach = (stage: Stage): void => {
    // Progress comes by a port of its own, so it may arrive after the result.
    if (check?.id !== id || check.state !== 'running') return;
    check = { id, source, subject, settings, ...stage };
    announce();
  };
  const listener = proxy((progress: LoadProgress) => reach({ state: 'running', progress }));
  pool.coordinator.checks.checkLoad(target, settings, listener).then(
    (result) => reach({ state: 'done', result }),
    (error: unknown) => reach({ state: 'failed', failure: toFailure(error) }),
  );
}

export function cancelCheck(): void {
  void pool.coordinator.checks.cancelLoad();
}
