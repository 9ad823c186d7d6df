import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { failureOf, query, values } from '../../testing/engine';
import { range } from '../../testing/fixtures';
import { canonical } from '../../testing/rows';
import {
  array,
  type Bytes,
  decimal16,
  double,
  float,
  int64,
  int8,
  little,
  long,
  metadata,
  object,
  primitive,
  short,
  variantFile,
} from '../../testing/writers/variants';
import { toFailure } from '../base/failure';
import { MAX_NESTING } from './encoding';
import { parsePath, pathText } from './path';

const KEYS = metadata(['a', 'b', '__proto__']);

const PRIMITIVES: [string, Bytes, string][] = [
  ['null', primitive(0), 'null'],
  ['boolean', primitive(1), 'true'],
  ['boolean', primitive(2), 'false'],
  ['int8', int8(-128), '-128'],
  ['int16', primitive(4, ...little(-300, 2)), '-300'],
  ['int32', primitive(5, ...little(-70_000, 4)), '-70000'],
  ['int64', int64(-(2n ** 63n)), '-9223372036854775808'],
  ['double', double(0.1), '0.1'],
  ['decimal4', primitive(8, 20, ...little(-12, 4)), '-0.00000000000000000012'],
  ['decimal8', primitive(9, 3, ...little(123456789012345678n, 8)), '123456789012345.678'],
  ['decimal16', decimal16(1n - 10n ** 38n, 1), `-${'9'.repeat(37)}.9`],
  ['date', primitive(11, ...little(-1, 4)), '"1969-12-31"'],
  ['timestamp', primitive(12, ...little(1, 8)), '"1970-01-01T00:00:00.000001Z"'],
  ['timestamp_ntz', primitive(13, ...little(-1, 8)), '"1969-12-31T23:59:59.999999"'],
  ['float', float(0.1), '0.1'],
  ['binary', primitive(15, ...little(2, 4), 255, 0), '"/wA="'],
  ['string', long('größe'), '"größe"'],
  ['string', short('größe'), '"größe"'],
  ['time', primitive(17, ...little(3_600_000_001, 8)), '"01:00:00.000001"'],
  ['timestamp_ns', primitive(18, ...little(1, 8)), '"1970-01-01T00:00:00.000000001Z"'],
  ['timestamp_ntz_ns', primitive(19, ...little(1, 8)), '"1970-01-01T00:00:00.000000001"'],
  ['uuid', primitive(20, ...range(0, 16)), '"00010203-0405-0607-0809-0a0b0c0d0e0f"'],
  ['unknown(40)', primitive(40, 1, 2, 3), '"<unknown Variant type 40>"'],
];

test.each(PRIMITIVES)('a %s reads exactly, alone and between neighbours', async (name, bytes, json) => {
  const file = variantFile([bytes, array([int8(1), bytes, int8(2)])]);
  expect(await query(file)).toEqual([`{"v":${json}}`, `{"v":[1,${json},2]}`].map(canonical));
  expect(await query(file, 'SELECT v[1] AS v, variant_typeof(v[1]) AS t, v[2] AS next FROM t OFFSET 1')).toEqual([
    canonical(`{"v":${json},"t":"${name}","next":2}`),
  ]);
});

test.each([1, 2, 3, 4])('offsets and ids of %i bytes', async (width) => {
  const value = object(
    [
      [0, array([short('x'), int8(5)], width, width > 2)],
      [1, int8(7)],
    ],
    width,
    5 - width,
    width < 3,
  );
  const file = variantFile([value], metadata(['a', 'b'], width));
  expect(await values(file)).toEqual([{ a: ['x', 5], b: 7 }]);
  expect(await values(file, 'SELECT v.a[1] FROM t')).toEqual([5]);
});

test('values may lie in another order than their fields, an unknown one among them', async () => {
  const file = variantFile([[2, 2, 0, 1, 3, 0, 5, ...primitive(33, 9, 9), ...int8(1)]], KEYS);
  expect(await values(file)).toEqual([{ a: 1, b: '<unknown Variant type 33>' }]);
});

test('every key is found, whether or not the fields are as sorted as the metadata says', async () => {
  const keys = range(0, 60).map((i) => `k${(i * 37) % 60}`);
  const sorted = [...keys.keys()].sort((a, b) => (keys[a] < keys[b] ? -1 : 1));
  const rows = [[...keys.keys()], sorted].map((ids) => object(ids.map((id) => [id, int8(id)])));
  const select = [...keys, 'k60'].map((key) => `v.${key}`).join(', ');
  const found = await query(variantFile(rows, metadata(keys, 1, true)), `SELECT ${select} FROM t`);
  for (const row of found) expect(Object.values(JSON.parse(row))).toEqual([...range(0, 60), null]);
});

test('__proto__ is only a key', async () => {
  const file = variantFile([object([[2, object([[0, int8(1)]])]])], KEYS);
  expect(await query(file)).toEqual(['{"v":{"__proto__":{"a":1}}}']);
  expect(await query(file, 'SELECT v.__proto__.a AS p, v.a AS q, v.constructor AS r FROM t')).toEqual([
    '{"p":1,"q":null,"r":null}',
  ]);
});

test('nesting reads up to the limit, and is refused past it', async () => {
  const nested = (depth: number) => range(0, depth).reduce((inner) => array([inner], 2), int8(1));
  const deepest = variantFile([nested(MAX_NESTING)]);
  expect(await values(deepest, 'SELECT length(v::VARCHAR) FROM t ORDER BY v')).toEqual([2 * MAX_NESTING + 1]);
  expect(await failureOf(query(variantFile([nested(MAX_NESTING + 1)])))).toMatchObject({
    kind: 'limit',
    cause: expect.stringContaining('nests more than 1024 deep'),
  });
});

describe('a fault names its row and its byte', () => {
  test.each<[string, Bytes, Bytes, RegExp]>([
    ['an offset', [3, 1, 9, 2, ...int8(1)], KEYS, /offset 9 is out of range, at byte 2 of the Variant's value/],
    ['the last offset', [3, 1, 0, 9, ...int8(1)], KEYS, /last offset is out of range, at byte 3/],
    ['a count', [19, 255, 255, 255, 255, 0], KEYS, /cut short, at byte 0/],
    ['a field id', object([[3, int8(1)]]), KEYS, /field id 3 is not among the metadata's 3 keys, at byte 2/],
    [
      'one id twice',
      object([
        [0, int8(1)],
        [0, int8(2)],
      ]),
      KEYS,
      /"a" is there twice, at byte 3/,
    ],
    [
      'one key twice',
      object([
        [0, int8(1)],
        [1, int8(1)],
        [2, int8(2)],
      ]),
      metadata(['a', 'b', 'a']),
      /"a" is there twice/,
    ],
    ['a string', array([[9, 0x61, 0xff]]), KEYS, /string is not valid UTF-8, at byte 6/],
    ['a surrogate', [13, 0xed, 0xa0, 0x80], KEYS, /string is not valid UTF-8, at byte 1/],
    [
      'a key',
      object([[0, int8(1)]]),
      [1, 1, 0, 1, 0xc0],
      /key is not valid UTF-8, at byte 4 of the Variant's metadata/,
    ],
    ["a key's offset", object([[0, int8(1)]]), [1, 1, 0, 7, 0x61], /offsets of key 0 are out of range, at byte 2/],
    ['a length', primitive(16, 255, 255, 255, 255), KEYS, /cut short, at byte 0/],
    ['a scale', decimal16(1n, 39), KEYS, /scale of 39, at byte 1/],
    ['no bytes', [], KEYS, /header is missing/],
    ['shared bytes', [3, 2, 0, 0, 2, ...int8(1)], KEYS, /values overlap/],
  ])('%s', async (_, value, keys, message) => {
    const { kind, cause } = await failureOf(query(variantFile([int8(0), null, value], keys)));
    expect(kind).toBe('corrupt');
    expect(cause).toMatch(/^row 2, column v: /);
    expect(cause).toMatch(message);
  });

  test('a later version of the metadata', async () => {
    expect(await failureOf(query(variantFile([int8(0)], [2, 0, 0])))).toMatchObject({
      kind: 'unsupported',
      cause: expect.stringMatching(/^row 0.*version 2 .* at byte 0/),
    });
  });
});

test('a path decodes nothing but its own way', async () => {
  const file = variantFile(
    [
      object([
        [0, int8(1)],
        [1, [5, 0xff]],
      ]),
    ],
    KEYS,
  );
  expect(await values(file, 'SELECT v.a FROM t')).toEqual([1]);
  expect((await failureOf(query(file, 'SELECT v.b FROM t'))).cause).toMatch(/UTF-8/);
});

test('a damaged value gives JSON, or a failure that blames the file', async () => {
  const whole = object(
    [
      [
        0,
        array(
          PRIMITIVES.map(([, bytes]) => bytes),
          2,
        ),
      ],
      [1, object([[2, short('x')]])],
    ],
    2,
  );
  const damage = fc.array(fc.tuple(fc.nat(whole.length + KEYS.length - 1), fc.nat(255)), {
    minLength: 1,
    maxLength: 3,
  });
  const isHandled = fc.asyncProperty(damage, async (changes) => {
    const bytes = [...whole, ...KEYS];
    for (const [at, byte] of changes) bytes[at] = byte;
    const file = variantFile([bytes.slice(0, whole.length)], bytes.slice(whole.length));
    for (const sql of ['SELECT v FROM t ORDER BY v', 'SELECT v.a[10], TRY_CAST(v.a[8] AS DOUBLE), v.b FROM t']) {
      const outcome = await values(file, sql).then(
        () => 'rows',
        (error) => toFailure(error).kind,
      );
      expect(['rows', 'corrupt', 'unsupported']).toContain(outcome);
    }
  });
  await fc.assert(isHandled, { seed: 1, numRuns: 400 });
});

test('the text of any path reads back as that path', () => {
  const path = fc.array(fc.oneof(fc.nat(), fc.string(), fc.string({ unit: 'grapheme' })));
  fc.assert(
    fc.property(path, (steps) => void expect(parsePath(pathText(steps))).toEqual(steps)),
    { seed: 1 },
  );
});
