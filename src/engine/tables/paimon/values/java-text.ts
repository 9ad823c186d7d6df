// Values as Paimon's Java code prints them: in casts to STRING, folder names and system tables.
import type { Scalar } from '../../../data/scalar';
import { scalarText } from '../../../data/scalar-text';
import type { DataType } from '../../../data/types';
import type { PaimonType } from '../metadata/types';

function floatText(type: DataType, value: number): string {
  const shortest = scalarText(type, value);
  if (!Number.isFinite(value) || value === 0) return shortest === '0' ? '0.0' : shortest;
  const withPoint = (digits: string): string => (digits.includes('.') ? digits : `${digits}.0`);
  if (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7) return withPoint(shortest);
  const [digits, exponent] = Number(shortest).toExponential().split('e');
  return `${withPoint(digits)}E${Number(exponent)}`;
}

/** The text up to the seconds, and the digits after them. */
function splitFraction(type: DataType, value: Scalar): [string, string] {
  const [whole, fraction = ''] = scalarText(type, value).replace('Z', '').split('.');
  return [whole, fraction];
}

/** What a cast to STRING gives. An instant is printed in UTC. */
export function castText({ type, precision = 0 }: PaimonType, value: Scalar): string {
  if (type.kind === 'float') return floatText(type, value as number);
  if (type.kind === 'binary') return scalarText({ kind: 'string' }, value);
  if (type.kind !== 'time' && type.kind !== 'timestamp') return scalarText(type, value);
  const [whole, fraction] = splitFraction(type, value);
  const digits = type.kind === 'timestamp' ? fraction.padEnd(precision, '0') : (fraction || '0').slice(0, precision);
  return whole.replace('T', ' ') + (digits && `.${digits}`);
}

/** What the stored object's `toString` gives, in which a date is its day number. */
export function objectText(field: PaimonType, value: Scalar): string {
  const { type } = field;
  if (type.kind === 'date' || type.kind === 'time') return String(value);
  if (type.kind !== 'timestamp') return castText(field, value);
  const [whole, fraction] = splitFraction(type, value);
  return fraction ? `${whole}.${fraction.padEnd(3 * Math.ceil(fraction.length / 3), '0')}` : whole.replace(/:00$/, '');
}

/** What Python's `str` gives, which PyPaimon names folders by. */
export function pythonText(field: PaimonType, value: Scalar): string {
  const { type } = field;
  if (type.kind === 'boolean') return value === 0n ? 'False' : 'True';
  if (type.kind === 'float') return Number.isInteger(value) ? (value as number).toFixed(1) : String(value);
  if (type.kind !== 'time' && type.kind !== 'timestamp') return castText(field, value);
  const [whole, fraction] = splitFraction(type, value);
  const zone = type.kind === 'timestamp' && type.utc ? '+00:00' : '';
  return whole.replace('T', ' ') + (fraction && `.${fraction.padEnd(6, '0').slice(0, 6)}`) + zone;
}
