// A value written before its column's type changed, cast as Paimon's Java reader casts it. The time zone is UTC.
import { fromUtf8, toUtf8 } from '../../../base/bytes';
import { fail } from '../../../base/failure';
import { floorDivide, NANOS_PER_SECOND, nanosPerStep } from '../../../data/calendar';
import { parseExact, parseFloatText } from '../../../data/parse-text';
import { type Scalar, scalarAt, vectorOf } from '../../../data/scalar';
import { scalarText } from '../../../data/scalar-text';
import { type DataType, exactRange, type IntType, isExactNumber, isNumeric } from '../../../data/types';
import type { Vector } from '../../../data/vector';
import { conversion, scaleOf } from '../../../query/conversion';
import { castVector } from '../../../query/evaluate/cast';
import { castText } from './java-text';
import type { PaimonType } from '../metadata/types';

/** Null where Paimon gives NULL; undefined where it fails, or where its answer is not certain. */
type Cast = (value: Scalar) => Scalar | null | undefined;

const MS = 1_000_000n;
const MAX_PADDED_LENGTH = 65_536;
const textOf = (value: Scalar): string => fromUtf8(value as Uint8Array);

/** Java saturates a float at 32 or 64 bits, and then wraps it into a narrower type. */
function truncateFloat(value: number, bits: number): bigint {
  const [low, high] = exactRange({ kind: 'int', bits: bits === 64 ? 64 : 32, signed: true });
  if (Number.isNaN(value)) return 0n;
  return value <= low ? low : value >= high ? high : BigInt(Math.trunc(value));
}

function toInteger(from: DataType, to: IntType): Cast | undefined {
  const wrap = (value: bigint): bigint => BigInt.asIntN(to.bits, value);
  if (from.kind === 'float') return (value) => wrap(truncateFloat(value as number, to.bits));
  if (isExactNumber(from) || from.kind === 'boolean')
    return (value) => wrap((value as bigint) / 10n ** BigInt(scaleOf(from)));
  if (from.kind === 'timestamp')
    return (value) => wrap(floorDivide((value as bigint) * nanosPerStep(from), MS) / 1000n);
  if (from.kind !== 'string') return undefined;
  return (value) => {
    const whole = /^([+-]?\d+)(\.\d*)?$/.exec(textOf(value))?.[1];
    return whole !== undefined && wrap(BigInt(whole)) === BigInt(whole) ? BigInt(whole) : undefined;
  };
}

function toFloat(from: DataType, bits: number): Cast | undefined {
  const narrow = (value: number | undefined): number | undefined =>
    value !== undefined && bits < 64 ? Math.fround(value) : value;
  if (from.kind === 'string') return (value) => narrow(parseFloatText(textOf(value)));
  if (from.kind === 'decimal' && from.precision <= 18)
    return (value) => narrow(Number(value) / Number(`1e${from.scale}`));
  if (from.kind === 'decimal') return (value) => narrow(Number(scalarText(from, value)));
  return isNumeric(from) || from.kind === 'boolean' ? (value) => narrow(Number(value)) : undefined;
}

function toDecimal(from: DataType, to: DataType): Cast | undefined {
  const convert = conversion(from.kind === 'float' ? { kind: 'float', bits: 64 } : from, to)?.convert;
  const isNumber = (value: Scalar): boolean =>
    from.kind === 'string'
      ? parseExact(textOf(value)) !== undefined
      : typeof value !== 'number' || Number.isFinite(value);
  // A number too large for the type becomes NULL.
  return convert && ((value) => convert(value) ?? (isNumber(value) ? null : undefined));
}

/** Every value is padded to a fixed length, so a huge one would take all the memory. */
function checkPadding(length: PaimonType['length']): void {
  if (length?.isFixed && length.most > MAX_PADDED_LENGTH) {
    throw fail(
      'limit',
      `a column was changed to a fixed length of ${length.most}, over the limit of ${MAX_PADDED_LENGTH}`,
    );
  }
}

function toText(from: PaimonType, { length }: PaimonType): Cast {
  checkPadding(length);
  return (value) => {
    if (from.type.kind === 'binary') return value;
    const characters = Array.from(castText(from, value)).slice(0, length?.most);
    return toUtf8(characters.join('') + ' '.repeat(length?.isFixed ? length.most - characters.length : 0));
  };
}

function toBytes({ length }: PaimonType): Cast {
  checkPadding(length);
  return (value) => {
    const kept = (value as Uint8Array).subarray(0, length?.most);
    const padded = new Uint8Array(length?.isFixed ? length.most : kept.length);
    padded.set(kept);
    return padded;
  };
}

function toTemporal(
  { type: from, precision: had = 9 }: PaimonType,
  { type: to, precision = 9 }: PaimonType,
): Cast | undefined {
  if (to.kind === 'timestamp' && (from.kind === 'int' || from.kind === 'time')) {
    const nanos = from.kind === 'int' ? NANOS_PER_SECOND : MS;
    return (value) => ((value as bigint) * nanos) / nanosPerStep(to);
  }
  const convert = conversion(from, to)?.convert;
  if (!convert) return undefined;
  const grain = to.kind === 'timestamp' && precision < had ? 10n ** BigInt(9 - precision) / nanosPerStep(to) : 1n;
  return (value) => {
    const text = from.kind === 'string' ? textOf(value) : undefined;
    if (text !== undefined && /^\d+$/.test(text))
      return to.kind === 'timestamp' ? undefined : BigInt.asIntN(32, BigInt(text));
    const converted = convert(value) as bigint | undefined;
    if (converted === undefined) return undefined;
    // Java cuts stored milliseconds towards zero, and any other fraction downwards.
    return (from.kind === 'timestamp' && precision <= 3 ? converted / grain : floorDivide(converted, grain)) * grain;
  };
}

function toBoolean(from: DataType): Cast | undefined {
  if (from.kind === 'int') return (value) => BigInt(value !== 0n);
  if (from.kind !== 'string') return undefined;
  return (value) =>
    /^(t|true|y|yes|1)$/i.test(textOf(value)) ? 1n : /^(f|false|n|no|0)$/i.test(textOf(value)) ? 0n : undefined;
}

export function castBetween(from: PaimonType, to: PaimonType): Cast | undefined {
  if (from.children.length > 0 || to.children.length > 0) return undefined;
  switch (to.type.kind) {
    case 'int':
      return toInteger(from.type, to.type);
    case 'float':
      return toFloat(from.type, to.type.bits);
    case 'decimal':
      return toDecimal(from.type, to.type);
    case 'boolean':
      return toBoolean(from.type);
    case 'string':
      return toText(from, to);
    case 'binary':
      return from.type.kind === 'string' || from.type.kind === 'binary' ? toBytes(to) : undefined;
    default:
      return toTemporal(from, to);
  }
}

/** A widening that keeps every value, on which Java and our own quicker CAST agree. */
function isLossless(from: DataType, to: DataType): boolean {
  if (from.kind === 'float') return to.kind === 'float' && to.bits > from.bits;
  return (
    isExactNumber(from) && isExactNumber(to) && scaleOf(to) >= scaleOf(from) && conversion(from, to)?.canFail === false
  );
}

export function castColumn(column: Vector, from: PaimonType, to: PaimonType): Vector {
  if (isLossless(from.type, to.type))
    return castVector(column, { type: to.type, lenient: false, span: { start: 0, end: 0 } });
  const cast = castBetween(from, to) as Cast;
  const values = Array.from({ length: column.length }, (_, row) => {
    const value = scalarAt(column, row);
    const result = value === null ? null : cast(value);
    if (result !== undefined) return result;
    const shown = castText(from, value as Scalar).slice(0, 60);
    throw fail('corrupt', `the value '${shown}', written as ${from.declared}, cannot be read as ${to.declared}`, {
      advice: 'Read a snapshot from before the type was changed.',
    });
  });
  return vectorOf(to.type, values);
}
