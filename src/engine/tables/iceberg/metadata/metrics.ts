// What a manifest records of one column in one file.
import type { Scalar } from '../../../data/scalar';
import type { DataType } from '../../../data/types';
import { IntMap } from '../../../base/int-map';
import { Fields } from '../../decoding/record';
import { fromBound } from './values';

type Count = 'column_sizes' | 'value_counts' | 'null_value_counts' | 'nan_value_counts';
type Bound = 'lower_bounds' | 'upper_bounds';

export type MetricName = Count | Bound;

/** Undefined if the file has no such map. */
export function metricEntries(record: Fields, name: MetricName): [number, unknown][] | undefined {
  if (record.raw(name) instanceof IntMap) return (record.raw(name) as IntMap).entries();
  return record.optional('list', name)?.map((value) => {
    const pair = new Fields(value, name);
    return [pair.number('key'), pair.raw('value')];
  });
}

function metricOf(record: Fields, name: MetricName, id: number): unknown {
  const map = record.raw(name);
  return map instanceof IntMap ? map.get(id) : metricEntries(record, name)?.find(([key]) => key === id)?.[1];
}

export function countOf(record: Fields, name: Count, id: number): number | undefined {
  const count = metricOf(record, name, id);
  return typeof count === 'number' && count >= 0 ? count : undefined;
}

export function boundOf(record: Fields, name: Bound, id: number, type: DataType): Scalar | undefined {
  const bytes = metricOf(record, name, id);
  return bytes instanceof Uint8Array ? fromBound(type, bytes) : undefined;
}
