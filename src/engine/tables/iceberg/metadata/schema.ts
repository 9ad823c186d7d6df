// Iceberg's schemas and name mappings, from their JSON.
import { toUtf8 } from '../../../base/bytes';
import { corrupt } from '../../../base/failure';
import {
  BINARY,
  BOOLEAN,
  type DataType,
  DATE,
  decimal,
  DOUBLE,
  type Field,
  FLOAT,
  INT32,
  INT64,
  NULL,
  STRING,
  VARIANT,
} from '../../../data/types';
import { Fields } from '../../decoding/record';
import type { FieldById } from '../../stitch/plan';
import { defaultOf } from './defaults';

const MAX_DEPTH = 100;
/** From here on, ids are those of metadata columns. */
export const FIRST_RESERVED_ID = 2147483448;

const PRIMITIVES = new Map<string, DataType>([
  ['unknown', NULL],
  ['boolean', BOOLEAN],
  ['int', INT32],
  ['long', INT64],
  ['float', FLOAT],
  ['double', DOUBLE],
  ['date', DATE],
  ['time', { kind: 'time', unit: 'us' }],
  ['timestamp', { kind: 'timestamp', unit: 'us', utc: false }],
  ['timestamptz', { kind: 'timestamp', unit: 'us', utc: true }],
  ['timestamp_ns', { kind: 'timestamp', unit: 'ns', utc: false }],
  ['timestamptz_ns', { kind: 'timestamp', unit: 'ns', utc: true }],
  ['string', STRING],
  ['uuid', { kind: 'uuid' }],
  ['binary', BINARY],
  ['variant', VARIANT],
]);

export interface IcebergField extends FieldById {
  declared: string;
  children: IcebergField[];
  /** The type, its own or one within it, that cannot be read. */
  unsupported?: string;
}

export interface Schema {
  id: number;
  fields: IcebergField[];
  /** For each field that lies in no list or map: the fields from the root down to it. */
  paths: Map<number, IcebergField[]>;
  identifierIds: number[];
  json: Fields;
}

/** By field id, its names in files that have no ids. */
export type NameMapping = Map<number, string[]>;

type ParsedType = Pick<IcebergField, 'type' | 'declared' | 'children' | 'unsupported'>;

export function toField({ id, name, type, nullable, declared }: IcebergField): Field {
  return { id, name, type, nullable, declared };
}

export const idsWithin = (field: IcebergField): number[] => [field.id, ...field.children.flatMap(idsWithin)];

function primitiveOf(name: string): DataType | undefined {
  const [, precision, scale] = /^decimal\(\s*(\d\d?)\s*,\s*(\d\d?)\s*\)$/.exec(name) ?? [];
  if (precision) return Number(precision) <= 38 ? decimal(Number(precision), Number(scale)) : undefined;
  if (/^fixed\[\s*\d+\s*\]$/.test(name)) return BINARY;
  const flavour = /^(geometry|geography)(\(.*\))?$/s.exec(name)?.[1] as 'geometry' | 'geography' | undefined;
  return flavour ? { kind: 'binary', flavour } : PRIMITIVES.get(name);
}

class SchemaParser {
  private readonly ids = new Set<number>();

  constructor(private readonly mapping: NameMapping | undefined) {}

  fields(struct: Fields, depth: number): IcebergField[] {
    return struct.list('fields').map((value) => {
      const json = new Fields(value, 'a field');
      const field = this.field(json.number('id'), json.text('name'), json.raw('required'), json.raw('type'), depth);
      const initial = json.raw('initial-default');
      return initial === undefined || field.unsupported ? field : { ...field, fallback: defaultOf(field, initial) };
    });
  }

  private field(id: number, name: string, required: unknown, type: unknown, depth: number): IcebergField {
    if (this.ids.has(id)) throw corrupt(`two fields have the id ${id}`);
    this.ids.add(id);
    const aliases = this.mapping && (this.mapping.get(id) ?? []);
    return { id, name, nullable: required !== true, aliases, ...this.type(type, depth + 1) };
  }

  private type(value: unknown, depth: number): ParsedType {
    if (depth > MAX_DEPTH) throw corrupt(`a type nests more than ${MAX_DEPTH} deep`);
    const json = typeof value === 'string' ? undefined : new Fields(value, 'a type');
    const kind = (json?.text('type') ?? (value as string)).toLowerCase();
    const member = (name: string, required: unknown): IcebergField =>
      this.field((json as Fields).number(`${name}-id`), name, required, json?.raw(name), depth);
    const nested = (children: IcebergField[], type: (fields: Field[]) => DataType): ParsedType => ({
      type: type(children.map(toField)),
      declared: `${kind}<${children.map(({ name, declared }) => (kind === 'struct' ? `${name}: ${declared}` : declared)).join(', ')}>`,
      children,
      unsupported: children.find(({ unsupported }) => unsupported)?.unsupported,
    });
    if (json && kind === 'struct') return nested(this.fields(json, depth), (fields) => ({ kind, fields }));
    if (json && kind === 'list') {
      return nested([member('element', json.raw('element-required'))], ([element]) => ({ kind, element }));
    }
    if (json && kind === 'map') {
      return nested([member('key', true), member('value', json.raw('value-required'))], (fields) => ({
        kind,
        element: { name: 'entries', type: { kind: 'struct', fields }, nullable: false },
      }));
    }
    const type = primitiveOf(kind);
    return {
      type: type ?? BINARY,
      declared: json ? kind : (value as string),
      children: [],
      ...(!type && { unsupported: kind }),
    };
  }
}

export function parseSchema(value: unknown, mapping: NameMapping | undefined): Schema {
  const json = new Fields(value, 'a schema');
  const fields = new SchemaParser(mapping).fields(json, 0);
  const paths = new Map<number, IcebergField[]>();
  const index = (path: IcebergField[]): void => {
    const field = path[path.length - 1];
    paths.set(field.id, path);
    if (field.type.kind === 'struct') for (const child of field.children) index([...path, child]);
  };
  for (const field of fields) index([field]);
  const identifierIds = (json.optional('list', 'identifier-field-ids') ?? []).map(Number);
  if (!identifierIds.every(Number.isSafeInteger)) throw corrupt('an identifier field of a schema is no id');
  return { id: json.optional('number', 'schema-id') ?? 0, fields, paths, identifierIds, json };
}

const PROMOTIONS = /^(int long|float double|date timestamp(_ns)?|decimal\(\d+,(\d+)\) decimal\(\d+,\3\)|unknown .*)$/;

/** A field of `later` that no evolution could have made of its namesake by id. */
export function replacedField(earlier: Schema, later: Schema): IcebergField | undefined {
  const spell = ({ children, type, declared }: IcebergField): string =>
    children.length > 0 ? type.kind : declared.toLowerCase().replaceAll(' ', '');
  const within = (field: IcebergField): IcebergField[] => [field, ...field.children.flatMap(within)];
  const had = new Map(earlier.fields.flatMap(within).map((field) => [field.id, spell(field)]));
  return later.fields.flatMap(within).find((field) => {
    const before = had.get(field.id) ?? spell(field);
    return before !== spell(field) && !PROMOTIONS.test(`${before} ${spell(field)}`);
  });
}

export function parseNameMapping(text: string): NameMapping {
  const mapping: NameMapping = new Map();
  const add = (holder: Fields): void => {
    for (const value of holder.optional('list', 'fields') ?? []) {
      const json = new Fields(value, 'the name mapping');
      const id = json.optional('number', 'field-id');
      if (id !== undefined) mapping.set(id, json.optional('texts', 'names') ?? []);
      add(json);
    }
  };
  add(Fields.fromJson(toUtf8(`{"fields":${text}}`), 'the name mapping'));
  return mapping;
}
