import { toUtf8 } from '../../../base/bytes';
import { corrupt } from '../../../base/failure';
import { vectorOf } from '../../../data/scalar';
import { STRING } from '../../../data/types';
import type { Vector } from '../../../data/vector';
import { Fields } from '../../decoding/record';
import { type PaimonField, parseFields } from './types';

export interface Schema {
  id: number;
  fields: PaimonField[];
  byName: Map<string, PaimonField>;
  partitionKeys: PaimonField[];
  primaryKeys: string[];
  options: Map<string, string>;
  json: Fields;
}

function optionText(key: string, value: unknown): string {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') return String(value);
  throw corrupt(`the option ${key} is not text`);
}

export function parseSchema(bytes: Uint8Array): Schema {
  const json = Fields.fromJson(bytes, 'the schema');
  const fields = parseFields(json.list('fields'));
  const byName = new Map(fields.map((field) => [field.name, field]));
  if (new Set(fields.map(({ id }) => id)).size < fields.length) throw corrupt('two fields have one id');
  const partitionKeys = (json.optional('texts', 'partitionKeys') ?? []).map((name) => {
    const field = byName.get(name);
    if (!field) throw corrupt(`the partition key ${name} is not a field`);
    return field;
  });
  const options = json.optional('record', 'options')?.entries() ?? [];
  return {
    id: json.count('id'),
    fields,
    byName,
    partitionKeys,
    primaryKeys: json.optional('texts', 'primaryKeys') ?? [],
    options: new Map(options.flatMap(([key, value]) => (value === null ? [] : [[key, optionText(key, value)]]))),
    json,
  };
}

/** Its text, which Flink and Spark record within the quotes of a literal. */
export function writeDefaultOf({ fields, json }: Schema, column: string): Vector | undefined {
  const recorded = json.list('fields')[fields.findIndex(({ name }) => name === column)];
  const text = new Fields(recorded, 'a field').optional('text', 'defaultValue');
  return text === undefined ? undefined : vectorOf(STRING, [toUtf8(text.replace(/^'(.*)'$/s, '$1'))]);
}

export function isOn({ options }: Schema, option: string, byDefault = false): boolean {
  const value = options.get(option);
  return value === undefined ? byDefault : value.trim().toLowerCase() === 'true';
}

/** The names in a comma-separated option. */
export function listedIn({ options }: Schema, option: string): string[] {
  return (options.get(option) ?? '').split(',').map((name) => name.trim());
}

export const isEvolving = (schema: Schema): boolean => isOn(schema, 'data-evolution.enabled');
export const tracksRows = (schema: Schema): boolean => isOn(schema, 'row-tracking.enabled');
