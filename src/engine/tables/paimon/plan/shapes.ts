// How a field as a file wrote it becomes the field as the table has it now. Struct fields match by id.
import { fail } from '../../../base/failure';
import { holdsBlobs, isBlob, withReferences } from '../../../data/blob-reference';
import { BINARY, BLOB_REFERENCE, type DataType, isExactNumber, isNested, sameType } from '../../../data/types';
import type { Shape } from '../../stitch/plan';
import { widerType } from '../../stitch/widen';
import { castBetween } from '../values/casts';
import type { Group, GroupFile } from './groups';
import type { Step } from '../values/steps';
import { isSameScalar, type PaimonField } from '../metadata/types';
import { inlineKind } from './written';

const refuse = (field: PaimonField, cause: string): Error =>
  fail('unsupported', `The field ${field.name} ${cause}`, { advice: 'Leave its column out of the query.' });

/** Such a cast has nothing of Paimon's own in it, and a filter can be pushed through it. */
function isExactWidening(from: DataType, to: DataType): boolean {
  const wider = isExactNumber(from) && isExactNumber(to) ? widerType(from, to) : undefined;
  return wider !== undefined && sameType(wider, to);
}

/** `takes` chooses among a struct's children. */
export function shapeOf(
  written: PaimonField,
  current: PaimonField,
  takes: (child: number) => boolean = () => true,
): Shape {
  const { type } = current;
  const unsupported = current.unsupported ?? written.unsupported;
  if (unsupported !== undefined) throw refuse(current, `has the type ${unsupported}, which is not supported`);
  if (isBlob(type) || isBlob(written.type)) throw refuse(current, 'is a BLOB in a place where none is supported');
  if (!isNested(type) && isSameScalar(written, current)) return { kind: 'scalar', type, written: written.type };
  if (isExactWidening(written.type, type)) return { kind: 'scalar', type, written: written.type, isWidened: true };
  if (castBetween(written, current)) {
    return {
      kind: 'scalar',
      type,
      written: written.type,
      step: { kind: 'cast', from: written, to: current } satisfies Step,
    };
  }
  if (written.type.kind !== type.kind || !isNested(type)) {
    throw refuse(current, `was written as ${written.declared}, and a cast to ${current.declared} is not supported`);
  }
  const child = (index: number): Shape => shapeOf(written.children[index], current.children[index]);
  if (type.kind === 'list') return { kind: 'list', type, element: child(0) };
  if (type.kind === 'map') return { kind: 'map', type, key: child(0), value: child(1) };
  const fields = current.children.map((wanted) => {
    const had = takes(wanted.id) ? written.children.find(({ id }) => id === wanted.id) : undefined;
    return had && { name: had.name, shape: shapeOf(had, wanted) };
  });
  return { kind: 'struct', type, fields };
}

/** For a top-level field that holds BLOBs. */
export function blobShape(
  { origin }: Group,
  { role, written }: GroupFile,
  had: PaimonField,
  current: PaimonField,
): Shape {
  const { folder, root } = origin.branch.metadata;
  const type = withReferences(current.type);
  const holdsDirectly = isBlob((current.children.at(-1) ?? current).type) && current.type.kind !== 'struct';
  if (!holdsBlobs(had.type) || had.declared !== current.declared || !holdsDirectly) return shapeOf(had, current);
  if (role === 'blob') {
    const step: Step | undefined = isBlob(current.type)
      ? undefined
      : { kind: 'collection', folder: folder.id, of: current };
    return { kind: 'scalar', type, written: BLOB_REFERENCE, step };
  }
  if (!isBlob(current.type)) return shapeOf(had, current);
  const step: Step =
    inlineKind(written.schema, had) === 'view' ? { kind: 'view', folder, root } : { kind: 'descriptor' };
  return { kind: 'scalar', type, written: BINARY, step };
}
