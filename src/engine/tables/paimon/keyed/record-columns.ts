// What a file of a primary-key table says of each record, beside its values.
import { type DataType, type Field, INT32, INT64 } from '../../../data/types';
import { RECORD_COLUMNS } from '../../outline/buckets';
import { folds } from '../../merge/plan';
import type { Provider } from '../../stitch/plan';
import type { Group } from '../plan/groups';
import { isOn, type Schema } from '../metadata/schema';
import type { PaimonField } from '../metadata/types';
import { keyFieldsOf } from './keys';
import { engineNameOf } from './rule';

export const [SEQUENCE_NUMBER, VALUE_KIND, LEVEL] = RECORD_COLUMNS;

const field = (name: string, type: DataType): Field => ({ name, type, nullable: false });

export const RECORD_FIELDS = [
  field(SEQUENCE_NUMBER, INT64),
  field(VALUE_KIND, { kind: 'int', bits: 8, signed: true }),
  field(LEVEL, INT32),
];

/**
 * Where Paimon 1.0 and older fold retractions as they write, they leave the key NULL among the values. The key's own
 * copy is whole, but a file written in thin mode has none.
 */
export function keyCopyOf(schema: Schema, column: PaimonField): string[] | undefined {
  return folds(engineNameOf(schema)) && keyFieldsOf(schema).includes(column) ? [`_KEY_${column.name}`] : undefined;
}

export function recordProvider(
  { origin, files: [{ entry }] }: Group,
  { name, type }: Field,
  part: () => number,
): Provider {
  if (name === LEVEL) return { kind: 'constant', value: BigInt(entry.level) };
  // The commit stamps its id on the entry, after the file is written.
  if (name === SEQUENCE_NUMBER && isOn(origin.schema, 'sequence.snapshot-ordering') && !entry.isCompacted) {
    return { kind: 'constant', value: BigInt(entry.minSequence) };
  }
  return { kind: 'file', layer: { part: part(), path: [name], shape: { kind: 'scalar', type, written: type } } };
}
