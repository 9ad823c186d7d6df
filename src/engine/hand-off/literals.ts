import { firstInvalidUtf8, toHex } from '../base/bytes';
import { nanosPerStep } from '../data/calendar';
import type { Scalar } from '../data/scalar';
import { scalarText } from '../data/scalar-text';
import { type DataType, DOUBLE, typeName } from '../data/types';
import { cannot, type Dialect, MAX_PRECISION } from './dialect';

export function typeIn(dialect: Dialect, type: DataType): string {
  const name = dialect.typeName(type);
  if (name === undefined) throw cannot(`${dialect.title} has no type like ${typeName(type)}`);
  return name;
}

export function literalIn(dialect: Dialect, type: DataType, value: Scalar | null): string {
  if (value === null) return 'NULL';
  const text = scalarText(type, value);
  const cast = (spelt: string, to = type): string => `CAST(${dialect.string(spelt)} AS ${typeIn(dialect, to)})`;
  switch (type.kind) {
    case 'boolean':
      return text.toUpperCase();
    case 'int':
    case 'decimal':
      if (text.replace(/^-?0?|\./g, '').length > MAX_PRECISION)
        throw cannot(`${dialect.title} cannot hold all the digits of ${text}`);
      return text;
    case 'float':
      // A double keeps its digits beside a narrower column.
      if (type.bits < 64 && Number.isFinite(value) && Math.fround(value as number) !== value)
        return literalIn(dialect, DOUBLE, value);
      return type.bits === 64 && Number.isFinite(value) ? text + (text.includes('e') ? '' : 'e0') : cast(text);
    case 'string':
      if (firstInvalidUtf8(value as Uint8Array, 0, (value as Uint8Array).length) >= 0 || text.includes('\0')) {
        throw cannot('A text of the query cannot be written as a literal');
      }
      return dialect.string(text);
    case 'binary':
      return dialect.binary(toHex(value as Uint8Array));
    case 'date':
      return `DATE ${dialect.string(text)}`;
    case 'timestamp': {
      const isFine = ((value as bigint) * nanosPerStep(type)) % 1000n !== 0n;
      const spelt = text.replace('T', ' ').replace('Z', '+00:00');
      return cast(spelt, { kind: 'timestamp', utc: type.utc, unit: isFine ? 'ns' : 'us' });
    }
    default:
      return cast(text);
  }
}
