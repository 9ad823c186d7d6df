// A field's default, from Iceberg's JSON for single values.
import { fromHex, toUtf8 } from '../../../base/bytes';
import { corrupt } from '../../../base/failure';
import { nanosPerStep } from '../../../data/calendar';
import { concat } from '../../../data/gather';
import { parseClock, parseExact, parseFloatText, parseTimestamp, parseUuid } from '../../../data/parse-text';
import { type Scalar, vectorOf } from '../../../data/scalar';
import { type DataType, exactRange } from '../../../data/types';
import { nullVector, type Vector } from '../../../data/vector';
import { Fields } from '../../decoding/record';
import type { FieldById } from '../../stitch/plan';

function scalarOf(type: DataType, json: unknown): Scalar | undefined {
  if (typeof json !== 'string' && typeof json !== 'number' && typeof json !== 'boolean') return undefined;
  const text = String(json);
  switch (type.kind) {
    case 'boolean':
      return typeof json === 'boolean' ? BigInt(json) : undefined;
    case 'float': {
      const value = typeof json === 'number' ? json : parseFloatText(text);
      return type.bits === 32 && value !== undefined ? Math.fround(value) : value;
    }
    case 'int':
    case 'decimal': {
      const [exact, scale] = [parseExact(text), type.kind === 'decimal' ? type.scale : 0];
      if (!exact || exact.scale > scale) return undefined;
      const [value, [least, most]] = [exact.unscaled * 10n ** BigInt(scale - exact.scale), exactRange(type)];
      return value >= least && value <= most ? value : undefined;
    }
    case 'date':
    case 'time':
    case 'timestamp': {
      const nanos = type.kind === 'time' ? parseClock(text) : parseTimestamp(text);
      return nanos === undefined || nanos % nanosPerStep(type) !== 0n ? undefined : nanos / nanosPerStep(type);
    }
    case 'string':
      return typeof json === 'string' ? toUtf8(json) : undefined;
    case 'uuid':
      return parseUuid(text);
    case 'binary':
      return type.flavour ? undefined : fromHex(text);
    default:
      return undefined;
  }
}

function columnOf(field: FieldById, values: readonly unknown[]): Vector {
  return concat(
    field.type,
    values.map((value) => defaultOf(field, value)),
  );
}

/** One row. */
export function defaultOf(field: FieldById, json: unknown): Vector {
  const { type, children } = field;
  const malformed = (): Error => corrupt(`the default of ${field.name} is no ${field.declared}`);
  const whole = { type, length: 1, validity: undefined };
  if (json === null || json === undefined) return nullVector(type, 1);
  if (type.kind === 'struct') {
    const given = new Map(new Fields(json, `the default of ${field.name}`).entries());
    const own = (child: FieldById): Vector => defaultOf(child, given.get(String(child.id)));
    const members = children.map((child) =>
      given.has(String(child.id)) ? own(child) : (child.fallback ?? own(child)),
    );
    return { ...whole, shape: 'struct', children: members };
  }
  if (type.kind === 'list') {
    if (!Array.isArray(json)) throw malformed();
    return { ...whole, shape: 'list', offsets: Int32Array.of(0, json.length), child: columnOf(children[0], json) };
  }
  if (type.kind === 'map') {
    const map = new Fields(json, `the default of ${field.name}`);
    const members = ['keys', 'values'].map((name, i) => columnOf(children[i], map.list(name)));
    const [{ length }] = members;
    if (members[1].length !== length) throw malformed();
    const child: Vector = { shape: 'struct', type: type.element.type, length, validity: undefined, children: members };
    return { ...whole, shape: 'list', offsets: Int32Array.of(0, length), child };
  }
  const value = scalarOf(type, json);
  if (value === undefined) throw malformed();
  return vectorOf(type, [value]);
}
