// One schema for many files, and the way from each file's columns to it.
import { fail } from '../../base/failure';
import { childFields, type DataType, type Field, isNested, sameType, typeName } from '../../data/types';
import type { Layer, Shape } from '../stitch/plan';
import { widerType } from '../stitch/widen';
import type { Matching } from './matching';

const unsupported = (cause: string, advice: string): Error => fail('unsupported', cause, { advice });

function keysOf(fields: readonly Field[], matching: Matching): (string | number)[] {
  return fields.map(({ name, id }, position) => {
    if (matching !== 'id') return matching === 'name' ? name : position;
    if (id === undefined) throw unsupported(`the field ${name} has no id`, 'Match the columns by name or position.');
    return id;
  });
}

function mergeTypes(known: DataType, added: DataType, matching: Matching): DataType {
  if (known.kind === 'struct' && added.kind === 'struct') {
    // One file's NOT NULL does not bind another.
    const fields = mergeFields(known.fields, added.fields, matching).map((field) => ({ ...field, nullable: true }));
    return { kind: 'struct', fields };
  }
  if ((known.kind !== 'list' && known.kind !== 'map') || added.kind !== known.kind)
    return widerType(known, added) ?? known;
  const members = childFields(known).map((field, i) => ({
    ...field,
    nullable: true,
    type: mergeTypes(field.type, childFields(added)[i].type, matching),
  }));
  const entry: Field = { ...known.element, type: { kind: 'struct', fields: members } };
  return { ...known, element: known.kind === 'list' ? members[0] : entry };
}

/** Unless they go by name, two different fields may have had one name in turn. */
function freeName(name: string, taken: readonly Field[], matching: Matching): string {
  let free = name;
  for (let n = 1; matching !== 'name' && taken.some((field) => field.name === free); n++) free = `${name}_${n}`;
  return free;
}

/** Fields keep the order and the name with which they were first met. Types that clash are found by `layerOf`. */
export function mergeFields(known: readonly Field[], added: readonly Field[], matching: Matching): Field[] {
  const [merged, addedKeys] = [[...known], keysOf(added, matching)];
  if (new Set(addedKeys).size < added.length || new Set(added.map(({ name }) => name)).size < added.length) {
    throw unsupported('two of its fields share a name or an id', 'Open it by itself.');
  }
  const places = new Map(keysOf(known, matching).map((key, place) => [key, place]));
  added.forEach((field, i) => {
    const place = places.get(addedKeys[i]);
    if (place === undefined) merged.push({ ...field, name: freeName(field.name, merged, matching), nullable: true });
    else merged[place] = { ...known[place], type: mergeTypes(known[place].type, field.type, matching) };
  });
  return merged;
}

function counterpart(
  own: readonly Field[],
  table: readonly Field[],
  index: number,
  matching: Matching,
): Field | undefined {
  const key = matching === 'position' ? index : keysOf([table[index]], matching)[0];
  return own[keysOf(own, matching).indexOf(key)];
}

export function lacksField(
  file: readonly Field[],
  table: readonly Field[],
  index: number,
  matching: Matching,
): boolean {
  if (matching === 'position') return index >= file.length;
  const { name, id } = table[index];
  return !file.some((own) => (matching === 'id' ? own.id === id : own.name === name));
}

function shapeOf(written: DataType, type: DataType, name: string, matching: Matching): Shape {
  if (written.kind === 'null') return { kind: 'scalar', type, written };
  const wider = isNested(type) ? undefined : widerType(written, type);
  if (wider && sameType(wider, type)) return { kind: 'scalar', type, written, isWidened: !sameType(written, type) };
  if (written.kind !== type.kind || !isNested(type)) {
    const clash = `its column ${name} is ${typeName(written)}, where other files have ${typeName(type)}`;
    throw unsupported(
      clash,
      'No type holds both exactly. Leave the column out of the query, or the file out of the source.',
    );
  }
  const [own, wanted] = [childFields(written), childFields(type)];
  const member = (i: number): Shape => shapeOf(own[i].type, wanted[i].type, name, matching);
  if (type.kind === 'list') return { kind: 'list', type, element: member(0) };
  if (type.kind === 'map') return { kind: 'map', type, key: member(0), value: member(1) };
  const fields = wanted.map((field, i) => {
    const found = counterpart(own, wanted, i, matching);
    return found && { name: found.name, shape: shapeOf(found.type, field.type, `${name}.${field.name}`, matching) };
  });
  return { kind: 'struct', type, fields };
}

/** Where a file holds the table's column at `path`; undefined if it lacks it. */
export function layerOf(
  file: readonly Field[],
  table: readonly Field[],
  path: readonly number[],
  matching: Matching,
): Layer | undefined {
  const names: string[] = [];
  let [own, wanted]: DataType[] = [file, table].map((fields) => ({ kind: 'struct', fields: [...fields] }));
  for (const index of path) {
    // A file that has another kind of thing here is refused, and not taken to lack the field.
    if (own.kind !== 'struct' && own.kind !== 'null') break;
    const found = counterpart(childFields(own), childFields(wanted), index, matching);
    if (!found) return undefined;
    names.push(found.name);
    [own, wanted] = [found.type, childFields(wanted)[index].type];
  }
  const shape = shapeOf(own, wanted, names.join('.'), matching);
  return own.kind === 'null' ? undefined : { part: 0, path: names, shape };
}
