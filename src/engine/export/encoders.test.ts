import { tableFromIPC } from 'apache-arrow';
import { expect, test } from 'vitest';
import { failureOf } from '../../testing/engine';
import { concatBytes, fromUtf8, toUtf8 } from '../base/bytes';
import { toArrow } from '../data/arrow';
import { type Scalar, vectorOf } from '../data/scalar';
import { type DataType, DATE, decimal, type Field, INT32, STRING } from '../data/types';
import type { Vector } from '../data/vector';
import { Counters } from '../profile/counters';
import { ENCODERS, type ExportFormat } from './encoders';

const field = (type: DataType, name = 'x'): Field => ({ name, type, nullable: true });

async function written(format: ExportFormat, column: Vector): Promise<Uint8Array> {
  const batches = async function* () {
    yield { length: column.length, columns: [column] };
  };
  const encode = await ENCODERS[format]([field(column.type)], false);
  const pieces: Uint8Array[] = [];
  for await (const piece of encode(batches(), new Counters()))
    pieces.push(typeof piece === 'string' ? toUtf8(piece) : piece);
  return concatBytes(pieces);
}

function structOf(names: string[], children: Vector[]): Vector {
  const type: DataType = { kind: 'struct', fields: children.map(({ type }, i) => field(type, names[i])) };
  return { shape: 'struct', type, length: children[0].length, validity: undefined, children };
}

function mapOf(key: bigint | null): Vector {
  const child = structOf(['key', 'value'], [vectorOf(INT32, [key]), vectorOf(INT32, [2n])]);
  const type: DataType = { kind: 'map', element: field(child.type, 'entries') };
  return { shape: 'list', type, length: 1, validity: undefined, offsets: Int32Array.of(0, 1), child };
}

test('a map’s entries and keys are declared never NULL, as Arrow requires', async () => {
  const map = mapOf(1n);
  const handedOver = toArrow([field(map.type)], { length: 1, columns: [map] });
  for (const { schema } of [tableFromIPC(await written('arrow', map)), handedOver]) {
    const [entries] = schema.fields[0].type.children;
    expect([entries.nullable, entries.type.children[0].nullable]).toEqual([false, false]);
  }
});

test.each(['arrow', 'parquet'] as const)('a NULL key is refused by %s', async (format) => {
  const { cause } = await failureOf(written(format, structOf(['inner'], [mapOf(null)])));
  expect(cause).toMatch(/^The column x cannot be written as \w+: a map has a NULL key$/);
});

test('a UUID keeps its type and its place after a NULL', async () => {
  const uuid = toUtf8('0123456789abcdef');
  const table = tableFromIPC(await written('arrow', vectorOf({ kind: 'uuid' }, [null, uuid])));
  expect(table.schema.fields[0].metadata.get('ARROW:extension:name')).toBe('arrow.uuid');
  expect([...table.getChildAt(0)!]).toEqual([null, uuid]);
});

test.each<[string, DataType]>([
  [
    'x.y cannot be written as Arrow: its type, interval,',
    { kind: 'struct', fields: [field({ kind: 'interval' }, 'y')] },
  ],
  ['x cannot be written as Arrow: its type, decimal(77,0),', decimal(77, 0)],
])('before any row is read, %s', async (cause, type) => {
  expect((await failureOf(ENCODERS.arrow([field(type)], false))).cause).toContain(cause);
});

test('a struct’s fields of one name are kept by Arrow, and refused by Parquet and JSON', async () => {
  const struct = structOf(['a', 'a'], [vectorOf(INT32, [7n]), vectorOf(STRING, [toUtf8('b')])]);
  const read = tableFromIPC(await written('arrow', struct)).getChildAt(0)!;
  expect([read.getChildAt(0)?.get(0), read.getChildAt(1)?.get(0)]).toEqual([7, 'b']);
  expect((await failureOf(written('parquet', struct))).cause).toContain('x.a cannot be written as Parquet');
  expect((await failureOf(written('jsonl', struct))).cause).toContain('x.a cannot be written as JSON');
});

test.each<[string, DataType, Scalar]>([
  ["'+010000-01-01", DATE, 2_932_897n],
  ['9999-12-31', DATE, 2_932_896n],
  ["'＝1+1", STRING, toUtf8('＝1+1')],
  ['"a;=1+1"', STRING, toUtf8('a;=1+1')],
  ['a;b', STRING, toUtf8('a;b')],
  ['-0.01', decimal(3, 2), -1n],
])('the CSV cell %s is no formula', async (cell, type, value) => {
  expect(fromUtf8(await written('csv', vectorOf(type, [value])))).toBe(`x\n${cell}\n`);
});
