// Which fields a file holds. Its names mean what they meant in its own schema.
import { obtain } from '../../../base/collections';
import { holdsBlobs } from '../../../data/blob-reference';
import type { FileEntry } from '../metadata/manifests';
import { isOn, listedIn, type Schema } from '../metadata/schema';
import { isVector, type PaimonField } from '../metadata/types';

export const ROW_ID = '_ROW_ID';
export const SEQUENCE_NUMBER = '_SEQUENCE_NUMBER';

export type Role = 'normal' | 'blob' | 'vector';

export interface WrittenField {
  /** As the file's schema has it. */
  field: PaimonField;
  /** The ids of the children that it holds, where that is not all of the struct. */
  children?: Set<number>;
}

export interface Written {
  schema: Schema;
  fields: Map<number, WrittenField>;
  /** Top-level names in their physical order, system fields included. */
  names: string[];
  /** A name that can't be resolved. */
  unknown?: string;
}

export function roleOf(name: string): Role {
  return name.endsWith('.blob') ? 'blob' : name.includes('.vector.') ? 'vector' : 'normal';
}

/** How a BLOB field is kept inside normal files, if it is. */
export function inlineKind(schema: Schema, { name }: PaimonField): 'descriptor' | 'view' | undefined {
  const isListed = (option: string): boolean => listedIn(schema, option).includes(name);
  if (isListed('blob-view-field')) return 'view';
  return isListed('blob-descriptor-field') || isListed('blob.stored-descriptor-fields') ? 'descriptor' : undefined;
}

/** With no list of columns, a normal file holds all but those kept in dedicated files. */
function impliedNames(schema: Schema, hasVectorFiles: boolean): string[] {
  const leavesOutVectors =
    schema.options.has('vector.file.format') &&
    (hasVectorFiles || isOn(schema, 'data-evolution.write-cols-optimization.enabled'));
  const isDedicated = (field: PaimonField): boolean =>
    holdsBlobs(field.type) ? !inlineKind(schema, field) : leavesOutVectors && isVector(field);
  return schema.fields.flatMap((field) => (isDedicated(field) ? [] : [field.name]));
}

function findChild(schema: Schema, path: string): { field: PaimonField; child: PaimonField } | undefined {
  for (let dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
    const field = schema.byName.get(path.slice(0, dot));
    const child =
      field?.type.kind === 'struct' ? field.children.find(({ name }) => name === path.slice(dot + 1)) : undefined;
    if (field && child) return { field, child };
  }
  return undefined;
}

function resolve(schema: Schema, listed: readonly string[]): Written {
  const written: Written = { schema, fields: new Map(), names: [] };
  for (const name of listed) {
    const whole = schema.byName.get(name);
    const nested = whole ? undefined : findChild(schema, name);
    const field = whole ?? nested?.field;
    if (!field || !written.fields.has(field.id)) written.names.push(field?.name ?? name);
    if (whole) written.fields.set(whole.id, { field: whole });
    else if (nested)
      obtain(written.fields, nested.field.id, () => ({
        field: nested.field,
        children: new Set<number>(),
      })).children?.add(nested.child.id);
    else if (name !== ROW_ID && name !== SEQUENCE_NUMBER) written.unknown ??= name;
  }
  return written;
}

const resolved = new WeakMap<Schema, Map<string, Written>>();

/** Files that list the same columns share one answer. */
export function writtenBy({ writeCols }: FileEntry, schema: Schema, hasVectorFiles: boolean): Written {
  const known = resolved.get(schema) ?? new Map<string, Written>();
  resolved.set(schema, known);
  const key = writeCols ? `\u0000${writeCols.join('\u0000')}` : String(hasVectorFiles);
  return obtain(known, key, () => resolve(schema, writeCols ?? impliedNames(schema, hasVectorFiles)));
}
