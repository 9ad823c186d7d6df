// Thrift as a tree, so that a mutation leaves it well formed and reaches the code that believes it.
import { Cursor } from '../../src/engine/base/cursor';
import type { ThriftStruct, ThriftValue } from '../../src/testing/writers/thrift';
import { mutateBytes, mutateInteger } from './mutate-bytes';
import type { Random } from './random';

function readLength(cursor: Cursor): number {
  const byte = cursor.uint8();
  return byte < 128 ? byte : (byte & 127) + 128 * readLength(cursor);
}

function readValue(cursor: Cursor, type: number): ThriftValue {
  if (type <= 2) return cursor.uint8() === 1;
  if (type === 3) return BigInt(cursor.uint8());
  if (type <= 6) return BigInt(cursor.zigzag());
  if (type === 7) return cursor.take(8);
  if (type === 8) return cursor.take(readLength(cursor));
  if (type === 12) return readStruct(cursor);
  const header = cursor.uint8();
  const length = header >>> 4 === 15 ? readLength(cursor) : header >>> 4;
  return Array.from({ length }, () => readValue(cursor, header & 15));
}

function readStruct(cursor: Cursor): ThriftStruct {
  const struct: ThriftStruct = {};
  for (let id = 0, header = cursor.uint8(); header !== 0; header = cursor.uint8()) {
    id = header >>> 4 ? id + (header >>> 4) : Number(cursor.zigzag());
    const type = header & 15;
    struct[id] = type <= 2 ? type === 1 : readValue(cursor, type);
  }
  return struct;
}

/** For undamaged bytes. Every integer comes out as a bigint. */
export function readThrift(bytes: Uint8Array, start: number): { struct: ThriftStruct; end: number } {
  const cursor = new Cursor(bytes, 'a fixture');
  cursor.skip(start);
  return { struct: readStruct(cursor), end: cursor.position };
}

type Holder = ThriftStruct | ThriftValue[];

function placesIn(holder: Holder): [Holder, number][] {
  return Object.keys(holder).flatMap((key) => {
    const value = holder[Number(key)];
    const inner = typeof value === 'object' && !(value instanceof Uint8Array) ? placesIn(value) : [];
    return [[holder, Number(key)], ...inner];
  });
}

function mutateValue(value: ThriftValue, random: Random): ThriftValue {
  if (typeof value === 'boolean') return !value;
  if (value instanceof Uint8Array) return mutateBytes(value, random);
  if (typeof value !== 'object') return mutateInteger(BigInt(value), random);
  if (Array.isArray(value)) return random.pick([[], value.toReversed(), [...value, ...value], value.slice(1)]);
  // A new field, or another member of a union.
  const [id, member] = [1 + random.below(18), random.pick([{}, mutateInteger(0n, random), BigInt(random.below(22))])];
  return random.oneIn(3) ? { [id]: member } : { ...value, [id]: member };
}

/** Changes `root` in place. */
export function mutateThrift(root: Holder, random: Random): void {
  for (let left = random.edits(); left > 0; left--) {
    const places = placesIn(root);
    if (places.length === 0) return;
    const [holder, key] = random.pick(places);
    const value = holder[key];
    if (value !== undefined && !random.oneIn(8)) holder[key] = mutateValue(value, random);
    else if (Array.isArray(holder)) holder.splice(key, 1);
    else holder[key] = undefined;
  }
}
