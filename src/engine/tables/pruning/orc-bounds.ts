import { NANOS_PER_SECOND, NANOS_PER_UNIT, nanosPerStep } from '../../data/calendar';
import type { Scalar } from '../../data/scalar';
import type { DataType } from '../../data/types';

type Pair = readonly (Scalar | undefined)[];

/**
 * A table's bounds of an ORC file's timestamps are copied from the file's statistics, which older writers keep in
 * milliseconds. And ORC stores a time in the last second of 1969 as one in the first of 1970.
 */
export function orcTimeBounds(bounds: Pair, type: DataType): Pair {
  const [min, max] = bounds as (bigint | undefined)[];
  const [slack, second] = [NANOS_PER_UNIT.ms / nanosPerStep(type), NANOS_PER_SECOND / nanosPerStep(type)];
  const isNearEpoch = max !== undefined && max >= -second && max < second;
  return [min === undefined ? min : min - slack, max === undefined ? max : (isNearEpoch ? second : max) + slack];
}
