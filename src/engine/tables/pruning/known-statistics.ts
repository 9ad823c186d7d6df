// The statistics of columns that no file stores.
import type { Scalar } from '../../data/scalar';
import type { ColumnStatistics } from '../../query/pruner';

export function constantStatistics(value: Scalar | null, rows: number): ColumnStatistics {
  if (value === null) return { rows, nulls: rows };
  if (Number.isNaN(value)) return { rows, nulls: 0, nans: rows };
  return { rows, nulls: 0, nans: 0, min: value, max: value, minIsExact: true, maxIsExact: true };
}

export function rangeStatistics(first: number, rows: number): ColumnStatistics {
  return { rows, nulls: 0, min: BigInt(first), max: BigInt(first + rows - 1), minIsExact: true, maxIsExact: true };
}
