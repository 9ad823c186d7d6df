// What a partition's values prove of the columns that they were computed from.
import { concatBytes, toBigEndian } from '../../../base/bytes';
import { murmur3 } from '../../../base/hashes/murmur3';
import { daysFromCivil, floorDivide, NANOS_PER_DAY, NANOS_PER_SECOND, nanosPerStep } from '../../../data/calendar';
import type { Scalar } from '../../../data/scalar';
import { scalarText } from '../../../data/scalar-text';
import { type DataType, DATE, INT32 } from '../../../data/types';
import type { ColumnStatistics } from '../../../query/pruner';
import { pointsOf, prefixSet, type ValueSet } from '../../../query/value-set';

type Period = 'year' | 'month' | 'day' | 'hour';

export type Transform =
  { kind: 'identity' | 'void' | 'unknown' | Period } | { kind: 'bucket' | 'truncate'; size: number };

export type Proof = Pick<ColumnStatistics, 'min' | 'max' | 'isElsewhere'>;

const PLAIN = ['identity', 'void', 'year', 'month', 'day', 'hour'] as const;
const NANOS_PER_HOUR = 3600n * NANOS_PER_SECOND;

export function parseTransform(text: string): Transform {
  const [, name, size] = /^(bucket|truncate)\[\s*([1-9]\d{0,9})\s*\]$/.exec(text.toLowerCase()) ?? [];
  if (name) return { kind: name as 'bucket' | 'truncate', size: Number(size) };
  return { kind: PLAIN.find((known) => known === text.toLowerCase()) ?? 'unknown' };
}

/** Undefined where nothing says what it is. */
export function resultType({ kind }: Transform, source: DataType | undefined): DataType | undefined {
  if (kind === 'identity' || kind === 'truncate' || kind === 'void') return source;
  return kind === 'unknown' ? undefined : kind === 'day' ? DATE : INT32;
}

/** As Iceberg names a partition's folder. */
export function partitionText({ kind }: Transform, type: DataType, value: Scalar): string {
  const count = Number(value);
  if (kind === 'year') return String(1970 + count);
  if (kind === 'month')
    return `${1970 + Math.floor(count / 12)}-${String((((count % 12) + 12) % 12) + 1).padStart(2, '0')}`;
  if (kind !== 'hour') return scalarText(type, value);
  return `${scalarText(DATE, BigInt(Math.floor(count / 24)))}-${String(((count % 24) + 24) % 24).padStart(2, '0')}`;
}

/** Every form in which a writer may have hashed the value. Undefined if those can't be listed. */
function hashedForms(type: DataType, value: Scalar): Uint8Array[] | undefined {
  if (typeof value === 'number' || type.kind === 'boolean') return undefined;
  // Java once hashed characters of four bytes wrongly.
  if (typeof value !== 'bigint')
    return type.kind === 'string' && value.some((byte) => byte >= 0xf0) ? undefined : [value];
  if (type.kind === 'decimal') {
    // The spec asks for the fewest bytes, and PyIceberg gives -128 and its like one more.
    const lengthOf = (magnitude: bigint): number => Math.floor(magnitude.toString(2).length / 8) + 1;
    return (value < 0n ? [~value, -value] : [value]).map((magnitude) => toBigEndian(value, lengthOf(magnitude)));
  }
  const isNanos = type.kind === 'timestamp' && type.unit === 'ns';
  return [toBigEndian(isNanos ? floorDivide(value, 1000n) : value, 8).reverse()];
}

/** A term's values are hashed once, however many files are judged. */
const knownHashes = new WeakMap<ValueSet, number[] | undefined>();

function hashesOf(type: DataType, values: ValueSet): number[] | undefined {
  if (!knownHashes.has(values)) {
    const forms = pointsOf(values)?.map((value) => hashedForms(type, value));
    const areListed = forms?.every((own) => own !== undefined);
    knownHashes.set(values, areListed ? forms.flat().map((form) => murmur3(form) & 0x7fffffff) : undefined);
  }
  return knownHashes.get(values);
}

function truncatedBounds(type: DataType, width: number, low: Scalar, high: Scalar): Proof {
  if (typeof low === 'bigint' && typeof high === 'bigint') {
    // Near the least integer Java's arithmetic wraps round, which leaves no multiple of the width.
    const isSound = [low, high].every((value) => value % BigInt(width) === 0n);
    // That value may also lie unseen just beneath the greatest multiple, in a column that was then of either width.
    const mayHideOne = low < high && [2n ** 31n, 2n ** 63n].some((end) => high < end && high + BigInt(width) > end);
    return isSound && !mayHideOne ? { min: low, max: high + BigInt(width) - 1n } : {};
  }
  if (!(high instanceof Uint8Array)) return {};
  const isText = type.kind === 'string';
  const length = isText ? high.filter((byte) => (byte & 0xc0) !== 0x80).length : high.length;
  if (length < width) return { min: low, max: high };
  // No character starts with the byte 255.
  return { min: low, max: isText ? concatBytes([high, Uint8Array.of(255)]) : prefixSet(high)[0].high };
}

function periodStart(period: Period, count: number): bigint {
  if (period === 'hour') return BigInt(count) * NANOS_PER_HOUR;
  const months = period === 'year' ? 12 * count : count;
  const year = 1970 + Math.floor(months / 12);
  const days = period === 'day' ? count : daysFromCivil({ year, month: months - 12 * (year - 1970) + 1, day: 1 });
  return BigInt(days as number) * NANOS_PER_DAY;
}

function periodBounds(period: Period, type: DataType, low: number, high: number): Proof {
  const fits = type.kind === 'timestamp' || (type.kind === 'date' && period !== 'hour');
  if (!fits || Math.max(-low, high) > 2 ** 31) return {};
  // Java has put times before 1970 one period off, in either direction.
  const [first, after] = [low <= 0 ? low - 1 : low, high < 0 ? high + 2 : high + 1];
  const step = nanosPerStep(type);
  return { min: periodStart(period, first) / step, max: periodStart(period, after) / step - 1n };
}

/** Of a column of `type`, in rows whose partition values lie from `low` to `high`. */
export function proofOf(transform: Transform, type: DataType, low: Scalar, high: Scalar): Proof {
  switch (transform.kind) {
    case 'identity':
      return { min: low, max: high };
    case 'truncate':
      return truncatedBounds(type, transform.size, low, high);
    case 'bucket': {
      const isHere = (hash: number): boolean =>
        hash % transform.size >= Number(low) && hash % transform.size <= Number(high);
      return { isElsewhere: (values) => hashesOf(type, values)?.some(isHere) === false };
    }
    case 'void':
    case 'unknown':
      return {};
    default:
      return periodBounds(transform.kind, type, Number(low), Number(high));
  }
}
