// A primary key within its bucket, and the bounds that a manifest records of it.
import { corrupt } from '../../../base/failure';
import { compareScalars, type Scalar } from '../../../data/scalar';
import { BinaryRow } from '../values/binary-row';
import type { FileEntry } from '../metadata/manifests';
import { isOn, type Schema } from '../metadata/schema';
import type { PaimonField } from '../metadata/types';

export type Key = (Scalar | null)[];

export const isKeyed = ({ primaryKeys }: Schema): boolean => primaryKeys.length > 0;

export function fieldNamed({ byName }: Schema, name: string, role: string): PaimonField {
  const field = byName.get(name);
  if (!field) throw corrupt(`the ${role} ${name} is not a field`);
  return field;
}

/** Partition keys are left out, since a bucket's rows all share them. */
export function keyFieldsOf(schema: Schema): PaimonField[] {
  const fields = schema.primaryKeys.map((name) => fieldNamed(schema, name, 'primary key'));
  return fields.filter((field) => !schema.partitionKeys.includes(field));
}

/** Such a file is sorted by other columns, and its manifest has their bounds in place of the key's. */
export const isClustered = ({ level }: FileEntry, schema: Schema): boolean =>
  level > 0 && isOn(schema, 'pk-clustering-override');

/** `schema` is the file's own. */
export function keyRangeOf({ file }: FileEntry, schema: Schema): [min: Key, max: Key] {
  const fields = keyFieldsOf(schema);
  const read = (name: string): Key => {
    const row = new BinaryRow(file.bytes(name));
    return fields.map((field, i) => row.get(i, field));
  };
  return [read('_MIN_KEY'), read('_MAX_KEY')];
}

export function compareKeys(a: Key, b: Key): number {
  for (const [i, left] of a.entries()) {
    const right = b[i];
    const order =
      left === null || right === null ? Number(left !== null) - Number(right !== null) : compareScalars(left, right);
    if (order !== 0) return order;
  }
  return 0;
}
