// Version 4's typed statistics, put as the maps of earlier versions so that one reader serves both.
import { bytesOf, toBigEndian, toUtf8 } from '../../../base/bytes';
import { childFields, type DataType, type Field } from '../../../data/types';
import type { Fields } from '../../decoding/record';
import type { MetricName } from '../metadata/metrics';

const FIRST_ID = 10_000;
const IDS_FOR_EACH_FIELD = 200;

/** The drafts agree on these members' names, but not on their ids. */
const METRICS = new Map<string, MetricName>([
  ['lower_bound', 'lower_bounds'],
  ['upper_bound', 'upper_bounds'],
  ['value_count', 'value_counts'],
  ['null_value_count', 'null_value_counts'],
  ['nan_value_count', 'nan_value_counts'],
]);

function toBound(type: DataType, value: unknown): Uint8Array | undefined {
  if (type.kind === 'float') return bytesOf(Float64Array.of(value as number));
  if (typeof value === 'string') return toUtf8(value);
  if (typeof value === 'boolean') return Uint8Array.of(Number(value));
  if (typeof value === 'object') return value instanceof Uint8Array && type.kind !== 'variant' ? value : undefined;
  const integer = BigInt(value as number);
  return type.kind === 'decimal'
    ? toBigEndian(integer, 16)
    : toBigEndian(integer, type.kind === 'date' ? 4 : 8).reverse();
}

/** A column file's counts may take in filler for deleted rows, so the fields in `uncounted` keep only their bounds. */
export function metricsOf(
  stats: Fields | undefined,
  struct: Field | undefined,
  uncounted: ReadonlySet<number>,
): Partial<Record<MetricName, unknown[]>> {
  const maps: Partial<Record<MetricName, unknown[]>> = {};
  for (const { id = 0, name, type } of struct ? childFields(struct.type) : []) {
    const key = (id - FIRST_ID) / IDS_FOR_EACH_FIELD;
    const own = Number.isInteger(key) && key >= 0 ? stats?.optional('record', name) : undefined;
    for (const member of childFields(type)) {
      const [metric, given] = [METRICS.get(member.name), own?.raw(member.name)];
      if (metric === undefined || given === undefined) continue;
      const value = metric.endsWith('bounds') ? toBound(member.type, given) : uncounted.has(key) ? undefined : given;
      if (value !== undefined) (maps[metric] ??= []).push({ key, value });
    }
  }
  return maps;
}
