import { describe, expect, test } from 'vitest';
import {
  avroColumn,
  avroFile,
  avroFixtures,
  blockOf,
  encode,
  recordOf,
  rowsOfAvro,
  sized,
  type Token,
} from '../../../testing/writers/avro';
import { failureOf, prepare, query, values } from '../../../testing/engine';
import { fixture, range } from '../../../testing/fixtures';
import { fromHex } from '../../base/bytes';
import { typeName } from '../../data/types';

const hex = (text: string) => fromHex(text)!;
const logical = (type: string, logicalType: string, more = {}) => ({ type, logicalType, ...more });
const fixed = (size: number, logicalType: string, more = {}) =>
  logical('fixed', logicalType, { name: 'f', size, ...more });
const arrayOf = (items: unknown, more = {}) => ({ type: 'array', items, ...more });

describe.each(avroFixtures())('%s', (file) => {
  const [bytes, rows] = [fixture(file), rowsOfAvro(file)];

  test('gives the rows that fastavro reads', async () => {
    expect(await query(bytes, undefined, { workers: 2 })).toEqual(rows);
    expect(await query(bytes, undefined, { disabled: ['all'] })).toEqual(rows);
    expect(await query(bytes, 'SELECT * FROM t LIMIT 9 OFFSET 1')).toEqual(rows.slice(1, 10));
  });
});

test.each(['avro/types.null.avro', 'avro/unions.deflate.avro', 'avro/recursive.deflate.avro'])(
  'each column of %s reads alone, after a filter, as it does with the others',
  async (file) => {
    const [bytes, rows] = [fixture(file), rowsOfAvro(file).map((line) => JSON.parse(line))];
    for (const name of Object.keys(rows[0])) {
      const found = await values(bytes, `SELECT "${name}" FROM t WHERE id % 5 < 3`, { workers: 1 });
      expect(found, name).toEqual(rows.filter(({ id }) => id % 5 < 3).map((row) => row[name]));
    }
  },
);

test('fields of structs, and paths of unions and recursions, are columns', async () => {
  const sql = 'SELECT point.y, point, point.x FROM t WHERE point.x IS NULL OR id = 0 LIMIT 2';
  expect(await query(fixture('avro/types.null.avro'), sql)).toEqual([
    '{"y":"a","point":{"x":1,"y":"a"},"x":1}',
    '{"y":null,"point":null,"x":null}',
  ]);
  expect(await values(fixture('avro/unions.deflate.avro'), 'SELECT id FROM t WHERE v.price < 0 OR v IS NULL')).toEqual([
    0, 10,
  ]);
  expect(await values(fixture('avro/recursive.deflate.avro'), 'SELECT next.next.id FROM t')).toEqual([2, null]);
});

const UUID = 'f79c3e09-677c-4bbd-a479-3f349cb785e7';
const SPECIFIED: [type: string, schema: unknown, stored: Token[], value: unknown][] = [
  ['timestamp(ns, UTC)', logical('long', 'timestamp-nanos'), [-1], '1969-12-31T23:59:59.999999999Z'],
  ['timestamp(ns)', logical('long', 'local-timestamp-nanos'), [1], '1970-01-01T00:00:00.000000001'],
  ['timestamp(us)', logical('long', 'timestamp-micros', { 'adjust-to-utc': false }), [0], '1970-01-01T00:00:00'],
  ['time(ms)', logical('int', 'time-millis'), [1500], '00:00:01.5'],
  ['uuid', fixed(16, 'uuid'), [hex(UUID.replaceAll('-', ''))], UUID],
  ['uuid', logical('string', 'uuid'), [UUID.toUpperCase()], UUID],
  ['interval', fixed(12, 'duration'), [hex('0100000002000000dc050000')], 'P1M2DT1.5S'],
  ['decimal(4,1)', logical('bytes', 'decimal', { precision: 4, scale: 1 }), [sized(hex('ff'.repeat(20)))], -0.1],
  ['variant', logical('bytes', 'big-decimal'), [sized(encode([sized(hex('04d2')), 2]))], 12.34],
  ['variant', logical('bytes', 'big-decimal'), [sized(encode([sized(hex('ff')), -3]))], -1000],
  ['binary', fixed(1, 'decimal', { precision: 3 }), [hex('01')], 'AQ=='],
  ['binary', logical('bytes', 'decimal', { precision: 1, scale: 2 }), [sized(hex('01'))], 'AQ=='],
  ['int64', logical('long', 'date'), [7], 7],
  ['list<int32>', arrayOf('int'), [-2, 2, 5, 6, 1, 7, 0], [5, 6, 7]],
  ['map<string, int32>', { type: 'map', values: 'int' }, [-1, 3, 'k', 4, 0], [{ key: 'k', value: 4 }]],
  [
    'map<int32, string>',
    arrayOf(recordOf('pair', { key: 'int', value: 'string' }), { logicalType: 'map' }),
    [1, 9, 'v', 0],
    [{ key: 9, value: 'v' }],
  ],
  [
    'variant',
    { ...recordOf('v', { metadata: 'bytes', value: 'bytes' }), logicalType: 'variant' },
    [sized(hex('0101000161')), sized(hex('02010000020c2a'))],
    { a: 42 },
  ],
  ['struct<>', recordOf('nothing', {}), [], {}],
];

describe.each(SPECIFIED)('%s from %j', (type, schema, stored, value) => {
  test('has the value that the specification gives it', async () => {
    const file = avroColumn(schema, stored);
    expect(typeName((await prepare(file)).fields[0].type)).toBe(type);
    expect(await values(file)).toEqual([value]);
  });

  test('can be stepped over', async () => {
    const file = avroFile(recordOf('row', { c: schema, id: 'int' }), [
      blockOf(2, encode([...stored, 1, ...stored, 2])),
    ]);
    expect(await values(file, 'SELECT id FROM t')).toEqual([1, 2]);
  });
});

test.each(SPECIFIED.filter(([, schema]) => !JSON.stringify(schema).includes('metadata')))(
  '%s from %j has the same value in a union',
  async (_, schema, stored, value) => {
    expect(await values(avroColumn(['boolean', schema], [1, ...stored], [0, hex('01')]))).toEqual([value, true]);
  },
);

test('a name means the type in its own namespace', async () => {
  const inner = {
    ...recordOf('inner', { a: { type: 'fixed', name: 'id', size: 1 }, b: 'id', c: 'outer.id' }),
    namespace: 'x',
  };
  const schema = {
    ...recordOf('row', { e: { type: 'enum', name: 'id', symbols: ['A'] }, inner, f: 'id' }),
    namespace: 'outer',
  };
  expect(await query(avroFile(schema, [blockOf(1, hex('0001020000'))]))).toEqual([
    '{"e":"A","inner":{"a":"AQ==","b":"Ag==","c":"A"},"f":"A"}',
  ]);
});

test('records in a union with null are rows', async () => {
  const file = avroFile(['null', recordOf('row', { id: 'int' })], [blockOf(2, encode([1, 7, 0]))]);
  expect(await query(file)).toEqual(['{"id":7}', '{"id":null}']);
  expect(await values(file, 'SELECT count(id) FROM t')).toEqual([1]);
});

test('a file of thousands of columns is read', async () => {
  const names = range(0, 3000).map((i) => `c${i}`);
  const schema = recordOf('row', Object.fromEntries(names.map((name) => [name, ['null', 'int']])));
  const file = avroFile(schema, [blockOf(1, encode(names.flatMap((_, i) => [1, i])))]);
  expect(await values(file, 'SELECT c2999 FROM t')).toEqual([2999]);
});

const one = avroColumn('int', [1]);
const linked = recordOf('link', { next: ['null', 'link'] });

test.each([
  ['unsupported', /codec bzip2/, fixture('avro/types.bzip2.avro')],
  ['unsupported', /codec xz/, fixture('avro/types.xz.avro')],
  ['corrupt', /header is cut short/, one.subarray(0, 20)],
  ['corrupt', /cut short/, one.subarray(0, -1)],
  ['corrupt', /no sync marker/, one.with(-1, 0)],
  ['corrupt', /impossible count/, avroFile('int', [blockOf(-1, encode([1]))])],
  ['corrupt', /longer than its records/, avroFile('int', [blockOf(1, encode([1, 2]))])],
  ['corrupt', /cut short/, avroFile('string', [blockOf(2, encode(['a']))])],
  ['corrupt', /checksum/, fixture('avro/types.snappy.avro').with(-17, 0)],
  ['corrupt', /does not define missing/, avroColumn('missing', [])],
  ['corrupt', /two fields of one name/, avroFile({ ...linked, fields: [...linked.fields, ...linked.fields] }, [])],
  ['corrupt', /32 bits/, avroColumn('int', [2 ** 31])],
  ['corrupt', /64 bits/, avroColumn('long', [hex('ffffffffffffffffff02')])],
  ['corrupt', /cut short/, avroColumn('string', [-1])],
  ['corrupt', /cut short/, avroColumn(arrayOf('int'), [2 ** 30, 1])],
  ['corrupt', /neither 0 nor 1/, avroColumn('boolean', [hex('02')])],
  ['corrupt', /no such branch/, avroColumn(['null', 'int'], [2])],
  ['corrupt', /is no UUID/, avroColumn(logical('string', 'uuid'), ['nope'])],
  ['corrupt', /too large/, avroColumn(logical('bytes', 'decimal', { precision: 9 }), [sized(hex('01'.repeat(9)))])],
  ['limit', /take no bytes/, avroColumn(arrayOf('null'), [2 ** 30, 0])],
  ['limit', /take no bytes/, avroFile('null', [blockOf(2 ** 30, encode([]))])],
  ['limit', /within itself/, avroColumn(linked, [...Array<number>(10_000).fill(1), 0])],
])('%s: %s', async (kind, cause, file) => {
  expect(await failureOf(query(file))).toMatchObject({
    kind,
    cause: expect.stringMatching(cause),
    object: expect.any(String),
  });
});

test('a block that cannot hold its count of rows is not counted', async () => {
  const file = avroFile('int', [blockOf(1000, encode([1]))]);
  expect(await failureOf(query(file, 'SELECT count(*) FROM t'))).toMatchObject({ kind: 'corrupt' });
});
