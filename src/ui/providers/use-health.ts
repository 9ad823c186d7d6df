import { useMemo } from 'react';
import { type TableMap, useColumnWeights } from '../state/lake-queries';
import { type Health, measureHealth } from '../../engine/tables/outline/health';

/** Until the footers have been sampled, a file's columns are taken to be of one size. */
export function useHealth(map: TableMap): Health {
  const weights = useColumnWeights(map);
  return useMemo(() => measureHealth(map, weights), [map, weights]);
}
