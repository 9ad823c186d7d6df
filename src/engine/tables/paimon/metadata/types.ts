// Paimon's types, as its schemas spell them.
import { corrupt } from '../../../base/failure';
import {
  BINARY,
  BLOB,
  BOOLEAN,
  type DataType,
  DATE,
  decimal,
  DOUBLE,
  type Field,
  FLOAT,
  INT32,
  INT64,
  STRING,
  VARIANT,
} from '../../../data/types';
import { Fields } from '../../decoding/record';

const MAX_DEPTH = 100;

export interface PaimonType {
  type: DataType;
  nullable: boolean;
  declared: string;
  /** Digits of a second, for a time or a timestamp. */
  precision?: number;
  /** The most that a string or a binary holds, and whether it is padded to that. */
  length?: { most: number; isFixed: boolean };
  /** A struct's fields, a list's element, or a map's key and value. Only a struct's have ids. */
  children: PaimonField[];
  /** The name of a type that can't be read. */
  unsupported?: string;
}

export interface PaimonField extends PaimonType {
  id: number;
  name: string;
}

type Scalars = Pick<PaimonType, 'type' | 'precision' | 'length' | 'unsupported'>;

const PLAIN = new Map<string, DataType>([
  ['BOOLEAN', BOOLEAN],
  ['TINYINT', { kind: 'int', bits: 8, signed: true }],
  ['SMALLINT', { kind: 'int', bits: 16, signed: true }],
  ['INT', INT32],
  ['INTEGER', INT32],
  ['BIGINT', INT64],
  ['FLOAT', FLOAT],
  ['DOUBLE', DOUBLE],
  ['DATE', DATE],
  ['STRING', STRING],
  ['BYTES', BINARY],
  ['BLOB', BLOB],
  ['VARIANT', VARIANT],
  ['GEOMETRY', { kind: 'binary', flavour: 'geometry' }],
  ['GEOGRAPHY', { kind: 'binary', flavour: 'geography' }],
]);

function parseScalar(text: string): Scalars {
  const [, name = '', parameters = '', rest = ''] = /^(\w*)\s*(?:\((.*)\))?(.*)$/s.exec(text.toUpperCase()) ?? [];
  const numbers = parameters === '' ? [] : parameters.split(',').map(Number);
  const plain = PLAIN.get(name);
  if (plain) return { type: plain };
  if (!numbers.every((number) => Number.isInteger(number) && number >= 0)) return { type: BINARY, unsupported: text };
  switch (name) {
    case 'CHAR':
    case 'VARCHAR':
    case 'BINARY':
    case 'VARBINARY':
      return {
        type: name.endsWith('CHAR') ? STRING : BINARY,
        length: { most: numbers.at(0) ?? 1, isFixed: !name.startsWith('VAR') },
      };
    case 'DECIMAL':
    case 'DEC':
    case 'NUMERIC': {
      const [precision = 10, scale = 0] = numbers;
      if (precision < 1 || precision > 38 || scale > precision) throw corrupt(`the type ${text} is impossible`);
      return { type: decimal(precision, scale) };
    }
    case 'TIME':
      return { type: { kind: 'time', unit: 'ms' }, precision: numbers.at(0) ?? 0 };
    case 'TIMESTAMP':
    case 'TIMESTAMP_LTZ': {
      const precision = numbers.at(0) ?? 6;
      const utc = name === 'TIMESTAMP_LTZ' || rest.includes('LOCAL');
      if (precision > 6) return { type: { kind: 'timestamp', unit: 'ns', utc, wide: true }, precision };
      return { type: { kind: 'timestamp', unit: precision > 3 ? 'us' : 'ms', utc }, precision };
    }
    default:
      return { type: BINARY, unsupported: text };
  }
}

export function toField({ id, name, type, nullable, declared }: PaimonField): Field {
  return { name, type, nullable, declared, id: id < 0 ? undefined : id };
}

export function parseFields(fields: readonly unknown[], depth = 0): PaimonField[] {
  return fields.map((value) => {
    const field = new Fields(value, 'a field');
    return { id: field.count('id'), name: field.text('name'), ...parseType(field.raw('type'), depth) };
  });
}

export function parseType(json: unknown, depth = 0): PaimonType {
  if (depth > MAX_DEPTH) throw corrupt(`a type nests more than ${MAX_DEPTH} deep`);
  const nested = typeof json === 'string' ? undefined : new Fields(json, 'a type');
  const text = (nested?.text('type') ?? (json as string)).trim();
  const nullable = !/\sNOT NULL$/i.test(text) && nested?.raw('nullable') !== false;
  const bare = text.replace(/\s(NOT )?NULL$/i, '').trimEnd();
  const child = (key: string, name = key): PaimonField => ({ id: -1, name, ...parseType(nested?.raw(key), depth + 1) });
  const mapOf = (children: PaimonField[]): PaimonType => ({
    type: {
      kind: 'map',
      element: { name: 'entry', nullable: false, type: { kind: 'struct', fields: children.map(toField) } },
    },
    nullable,
    declared: `MAP<${children.map(({ declared }) => declared).join(', ')}>`,
    children,
  });
  const kind = nested && /^\w*/.exec(bare)?.[0].toUpperCase();
  if (nested && kind === 'ROW') {
    const children = parseFields(nested.list('fields'), depth + 1);
    return { type: { kind: 'struct', fields: children.map(toField) }, nullable, declared: kind, children };
  }
  if (nested && (kind === 'ARRAY' || kind === 'VECTOR')) {
    const element = child('element');
    const length = kind === 'VECTOR' ? nested.count('length') : undefined;
    const declared = `${kind}<${element.declared}${length === undefined ? '' : `, ${length}`}>`;
    return { type: { kind: 'list', element: toField(element), length }, nullable, declared, children: [element] };
  }
  if (kind === 'MAP') return mapOf([child('key'), child('value')]);
  if (kind === 'MULTISET')
    return mapOf([child('element', 'key'), { id: -1, name: 'value', ...parseType('INT NOT NULL') }]);
  return { ...parseScalar(bare), nullable, declared: bare, children: [] };
}

export const isVector = ({ type }: PaimonType): boolean => type.kind === 'list' && type.length !== undefined;

/** Whether a value written as one needs no cast to be read as the other. */
export function isSameScalar(a: PaimonType, b: PaimonType): boolean {
  const essence = ({ type, precision, length }: PaimonType): string => JSON.stringify([type, precision, length]);
  return a.declared === b.declared || essence(a) === essence(b);
}
