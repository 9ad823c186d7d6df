// The groups of `value` and `typed_value` in which VariantShredding.md stores a Variant, once read as vectors.
import { compareBytes, toUtf8 } from '../../base/bytes';
import { fail } from '../../base/failure';
import { flatten } from '../gather';
import { scalarAt, vectorOf } from '../scalar';
import { childFields, type DataType, typeName } from '../types';
import type { BytesVector, ListVector, StructVector, Vector } from '../vector';
import { type PrimitiveWriter, primitiveWriter, typeIdOf } from './primitives';

export interface StoredField {
  name: string;
  key: Uint8Array;
  stored: Stored;
}

export type Typed = { vector: Vector } & (
  | { kind: 'primitive'; write: PrimitiveWriter }
  /** In the order of their keys. */
  | { kind: 'object'; fields: StoredField[]; byName: Map<string, Stored> }
  | { kind: 'array'; offsets: Int32Array; element: Stored }
);

export interface Stored {
  /** For messages: where the group lies within the Variant's own. */
  place: string;
  value: BytesVector | undefined;
  typed: Typed | undefined;
}

const MEMBERS = ['metadata', 'value', 'typed_value'];

/** Whether a struct has the form in which a Variant is stored. */
export function looksLikeVariant(type: DataType): boolean {
  const fields = type.kind === 'struct' ? type.fields : [];
  const hasMetadata = fields.some(({ name, type: { kind } }) => name === 'metadata' && kind === 'binary');
  return hasMetadata && fields.length > 1 && fields.every(({ name }) => MEMBERS.includes(name));
}

export function invalidShredding(problem: string): Error {
  return fail('corrupt', `the Variant's shredding is invalid: ${problem}`, {
    advice: 'Write the file again with a current writer, or leave the column out of the query.',
  });
}

function memberOf(group: Vector, name: string): Vector | undefined {
  const index = childFields(group.type).findIndex((field) => field.name === name);
  return index < 0 ? undefined : (group as StructVector).children[index];
}

export function binaryMember(group: Vector, name: string, place: string): Vector | undefined {
  const member = memberOf(group, name);
  if (!member || member.type.kind === 'binary' || member.type.kind === 'string') return member;
  throw invalidShredding(`${place}${name} is a ${typeName(member.type)}, not binary`);
}

/** Paimon shreds times in units that the spec doesn't list. */
function inListedUnit(vector: Vector, place: string): Vector {
  const { type } = vector;
  if (!(type.kind === 'timestamp' || type.kind === 'time') || (type.unit !== 'ms' && !('wide' in type))) return vector;
  const values = Array.from({ length: vector.length }, (_, row) => {
    const value = scalarAt(vector, row) as bigint | null;
    const scaled = value && (type.unit === 'ms' ? 1000n * value : value);
    if (scaled && BigInt.asIntN(64, scaled) !== scaled)
      throw invalidShredding(`${place} holds a time that no Variant can`);
    return scaled;
  });
  const unit = type.unit === 'ms' ? 'us' : 'ns';
  return vectorOf(type.kind === 'time' ? { kind: 'time', unit } : { kind: 'timestamp', unit, utc: type.utc }, values);
}

function typedOf(stored: Vector, place: string): Typed {
  const vector = inListedUnit(stored, place);
  const { type } = vector;
  if (type.kind === 'list') {
    const { offsets, child } = vector as ListVector;
    return { kind: 'array', vector, offsets, element: storedOf(child, `${place}.element.`) };
  }
  if (type.kind === 'struct') {
    const fields = type.fields.map(({ name }, i) => ({
      name,
      key: toUtf8(name),
      stored: storedOf((vector as StructVector).children[i], `${place}.${name}.`),
    }));
    const byName = new Map(fields.map(({ name, stored }) => [name, stored]));
    if (byName.size < fields.length) throw invalidShredding(`${place} has two fields of one name`);
    return { kind: 'object', vector, byName, fields: fields.sort((a, b) => compareBytes(a.key, b.key)) };
  }
  if (typeIdOf(type) === undefined) throw invalidShredding(`${place} is a ${typeName(type)}, which is no Variant type`);
  return { kind: 'primitive', vector, write: primitiveWriter(vector) };
}

export function storedOf(group: Vector, place = ''): Stored {
  const stranger = childFields(group.type).find(({ name }) => !MEMBERS.includes(name) && !name.startsWith('_'));
  if (group.type.kind !== 'struct' || stranger) {
    throw invalidShredding(`${place || 'it '}${stranger?.name ?? ''} is neither a value nor a typed_value`);
  }
  const [value, typed] = [binaryMember(group, 'value', place), memberOf(group, 'typed_value')];
  return {
    place,
    value: value && (flatten(value) as BytesVector),
    typed: typed && typedOf(typed, `${place}typed_value`),
  };
}
