// What the view asks of the coordinator before any check.
import { keepPreviousData, skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Mapping } from '../../engine/load/mapping';
import type { LoadSettings } from '../../engine/load/settings';
import type { OpenTarget, TargetChoice } from '../../worker/desks/load-desk';
import { SAMPLE_TABLES } from '../shell/samples';
import { reachable } from '../state/credentials';
import { pool } from '../state/engine';
import { identityOf, type Source, sourceFromText } from '../state/sources';
import { useApp } from '../state/store';
import { type LoadForm, TYPED_COLUMNS } from './form';

export interface TargetSource {
  id: string;
  label: string;
  source: Source;
}

export function useTargetSources(): Record<'opened' | 'samples', TargetSource[]> {
  const [sources, current] = [useApp((state) => state.sources), useApp((state) => state.source)];
  const offer = (source: Source, label = source.label): TargetSource => ({ id: identityOf(source), label, source });
  const samples = SAMPLE_TABLES.map(({ source, label }) => offer(sourceFromText(source), label));
  const opened = sources.flatMap((source) => (source.location && source !== current ? [offer(source)] : []));
  return { opened: opened.filter(({ id }) => !samples.some((sample) => sample.id === id)), samples };
}

/** `key` is equal for one and the same choice. */
export function useTarget({ target, columnList }: LoadForm): UseQueryResult<OpenTarget & { key: string }> {
  const { opened, samples } = useTargetSources();
  const source = [...opened, ...samples].find(({ id }) => id === target)?.source;
  const isTyped = target === TYPED_COLUMNS && columnList.trim() !== '';
  let choice: TargetChoice | undefined = isTyped ? { columns: columnList } : undefined;
  if (source?.location) choice = { location: reachable(source.location, source), text: source.text };
  const key = JSON.stringify([source?.key, source?.text, isTyped && columnList]);
  return useQuery({
    queryKey: ['load-target', key],
    queryFn: choice ? async () => ({ ...(await pool.coordinator.checks.loadTarget(choice)), key }) : skipToken,
    placeholderData: isTyped ? keepPreviousData : undefined,
  });
}

export function useMapping(
  opened: (OpenTarget & { key: string }) | undefined,
  settings: LoadSettings,
): UseQueryResult<Mapping & { key: string }> {
  const tableId = useApp((state) => state.tableId);
  const isKnown = opened !== undefined && tableId !== undefined;
  return useQuery({
    queryKey: ['load-mapping', tableId, opened?.key, settings],
    queryFn: isKnown
      ? async () => ({ ...(await pool.coordinator.checks.mapLoad(tableId, opened.target, settings)), key: opened.key })
      : skipToken,
    placeholderData: keepPreviousData,
  });
}
