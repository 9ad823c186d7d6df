// How a saved scan spells names, numbers, bounds and types.
import { firstInvalidUtf8, fromHex, fromUtf8, toHex, toUtf8 } from '../../base/bytes';
import type { Scalar } from '../../data/scalar';
import { type DataType, type Field, MAX_PRECISION } from '../../data/types';
import { publicName } from '../../io/address';
import {
  array,
  checked,
  converted,
  flag,
  index,
  integer,
  isObject,
  later,
  list,
  maybeNumber,
  maybeText,
  type Members,
  must,
  number,
  oneOf,
  optional,
  record,
  type Shape,
  text,
} from './shape';

const unsigned = (name: string): string => (/:\/\/|\?.*=/s.test(name) ? publicName(name) : name);

/** A file's name or address, which is saved with no user, password or query. */
export const fileName = converted(text, unsigned, (name) => name);

/** Sentences, in which addresses may stand. */
export const prose = converted(
  text,
  (sentences: string) => sentences.replace(/\S+/g, unsigned),
  (sentences) => sentences,
);

export const byteRange = { start: number, end: number };

/** To the microsecond. */
export const ms = converted(
  number,
  (time: number) => Math.round(1000 * time) / 1000,
  (time) => time,
);

export const asArray = <T extends ArrayLike<number>>(item: Shape<number>, make: (values: number[]) => T): Shape<T> =>
  converted(list(item), (values) => Array.from(values), make);

export const doubles = asArray<Float64Array>(number, (values) => Float64Array.from(values));
export const ints = asArray<Int32Array>(index, (values) => Int32Array.from(values));

export const ranges = checked(
  asArray<readonly number[]>(number, (values) => values),
  ({ length }) => must(length % 2 === 0, 'is not made of pairs'),
);

interface SpeltScalar {
  integer?: string;
  float?: string;
  text?: string;
  hex?: string;
}

/** Numbers are text, so that none is rounded. Bytes are text where they can be, so that the sender can read what is sent. */
function spell(value: Scalar): SpeltScalar {
  if (typeof value === 'bigint') return { integer: String(value) };
  if (typeof value === 'number') return { float: Object.is(value, -0) ? '-0' : String(value) };
  return firstInvalidUtf8(value, 0, value.length) < 0 ? { text: fromUtf8(value) } : { hex: toHex(value) };
}

function unspell({ integer: digits, float, text: letters, hex }: SpeltScalar): Scalar {
  if (letters !== undefined) return toUtf8(letters);
  if (digits !== undefined) {
    must(/^-?\d+$/.test(digits) && digits.length <= 2 * MAX_PRECISION, 'is not an integer');
    return BigInt(digits);
  }
  if (float !== undefined) {
    must(float === '-0' || String(Number(float)) === float, 'is not a float');
    return Number(float);
  }
  const bytes = hex === undefined ? undefined : fromHex(hex);
  must(bytes !== undefined, 'is not a value');
  return bytes;
}

export const scalar = converted(
  record<SpeltScalar>({ integer: maybeText, float: maybeText, text: maybeText, hex: maybeText }),
  spell,
  unspell,
);

export const maybeScalar = optional(scalar);
export const bounds = { min: maybeScalar, max: maybeScalar, nulls: maybeNumber };

export const field: Shape<Field> = record<Field>({
  name: text,
  type: later(() => dataType),
  nullable: flag,
  id: maybeNumber,
  declared: maybeText,
});

const timeUnit = oneOf(['ms', 'us', 'ns']);

const TYPE_MEMBERS: { [Type in DataType as Type['kind']]: Members<Omit<Type, 'kind'>> } = {
  null: {},
  boolean: {},
  int: { bits: oneOf([8, 16, 32, 64]), signed: flag },
  float: { bits: oneOf([16, 32, 64]) },
  decimal: { precision: integer(0, MAX_PRECISION), scale: integer(0, MAX_PRECISION) },
  date: {},
  time: { unit: timeUnit },
  timestamp: { unit: timeUnit, utc: flag, wide: optional(oneOf([true])) },
  string: { flavour: optional(oneOf(['json', 'enum'])) },
  binary: { flavour: optional(oneOf(['bson', 'geometry', 'geography', 'blob', 'reference'])) },
  uuid: {},
  interval: {},
  variant: {},
  list: { element: field, length: optional(index) },
  map: {
    element: checked(field, ({ type }) => must(type.kind === 'struct' && type.fields.length === 2, 'is not an entry')),
  },
  struct: { fields: array(field) },
};

const TYPES = new Map<unknown, Shape<DataType>>(
  Object.entries(TYPE_MEMBERS).map(([kind, members]) => [
    kind,
    record<object>({ kind: text, ...members }) as unknown as Shape<DataType>,
  ]),
);

function typeOfKind(type: unknown): Shape<DataType> {
  const shape = isObject(type) ? TYPES.get(type.kind) : undefined;
  must(shape !== undefined, 'is not a type that this version knows');
  return shape;
}

export const dataType: Shape<DataType> = {
  write: (type) => typeOfKind(type).write(type),
  read: (json) => typeOfKind(json).read(json),
};
