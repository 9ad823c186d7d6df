// A Parquet manifest's rows, as the plain values that an Avro one decodes to.
import { childFields, type DataType, type Field, isNested } from '../../../data/types';
import type { FileRef } from '../../../io/folders/open-folder';
import type { IoContext } from '../../../io/object-reader';
import type { StitchHooks } from '../../lake';
import { type PlainRow, plainRows } from '../../decoding/plain-rows';
import { openUncounted } from '../../stitch/open-part';
import type { Shape, StitchedColumn } from '../../stitch/plan';
import { readSideFile } from '../../stitch/side-file';

export interface Records {
  /** Some members are only known by their ids and types. */
  fields: Field[];
  rows: PlainRow[];
}

const unneeded = (): never => {
  throw new Error('a manifest has no deletes or steps');
};
const NO_HOOKS: StitchHooks = { readDeletes: unneeded, adapt: unneeded };

function asItIs(type: DataType): Shape {
  const members = childFields(type).map(({ name, type: inner }) => ({ name, shape: asItIs(inner) }));
  if (!isNested(type)) return { kind: 'scalar', type, written: type };
  if (type.kind === 'struct') return { kind: 'struct', type, fields: members };
  return type.kind === 'list'
    ? { kind: 'list', type, element: members[0].shape }
    : { kind: 'map', type, key: members[0].shape, value: members[1].shape };
}

export async function readRecords(manifest: FileRef, context: IoContext): Promise<Records> {
  const part = { file: { ...manifest, purpose: 'manifest' as const }, format: 'parquet' };
  const { fields } = (await openUncounted(part, context)).file;
  const columns = fields.map(({ name, type }): StitchedColumn => {
    return { provider: { kind: 'file', layer: { part: 0, path: [name], shape: asItIs(type) } }, type, within: [] };
  });
  const batches: PlainRow[][] = [];
  for await (const batch of readSideFile(part, columns, NO_HOOKS, context)) batches.push(plainRows(fields, batch));
  return { fields, rows: batches.flat() };
}
