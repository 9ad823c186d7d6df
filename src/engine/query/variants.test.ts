import { describe, expect, test } from 'vitest';
import { failureOf, prepare, query, values } from '../../testing/engine';
import { range } from '../../testing/fixtures';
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
import { toArrow } from '../data/arrow';
import { scalarAt } from '../data/scalar';
import type { Batch } from '../data/vector';
import { streamResult } from '../scan/stream';
import { refineSql } from './refine';

const KEYS = metadata(['a', 'b', 'two words']);

/** In ascending order. The values of one entry are equal. */
const ORDERED: Bytes[][] = [
  [primitive(0)],
  [primitive(2)],
  [primitive(1)],
  [double(-Infinity)],
  [int8(-1)],
  [double(0), double(-0)],
  [decimal16(10n ** 30n - 1n, 30)],
  [int8(1), decimal16(100n, 2), int64(1n)],
  [decimal16(10n ** 30n + 1n, 30)],
  [float(1)],
  [double(1)],
  [decimal16(15n, 1), primitive(8, 2, ...little(150, 4))],
  [int64(2n ** 62n)],
  [int64(2n ** 62n + 1n), decimal16(10n * 2n ** 62n + 10n, 1)],
  [double(NaN)],
  [short('1')],
  [short('a'), long('a')],
  [short('a\0')],
  [primitive(15, ...little(1, 4), 0x61)],
  [primitive(11, ...little(1, 4))],
  [primitive(13, ...little(1, 8)), primitive(19, ...little(1000, 8))],
  [primitive(12, ...little(1, 8)), primitive(18, ...little(1000, 8))],
  [array([])],
  [array([int8(1)]), array([decimal16(10n, 1)], 2)],
  [array([int8(1), primitive(0)])],
  [
    object([
      [0, int8(1)],
      [1, int8(2)],
    ]),
    object([
      [1, int64(2n)],
      [0, int8(1)],
    ]),
  ],
];
const ranks = ORDERED.flatMap((equals, rank) => equals.map(() => rank)).reverse();
const classes = variantFile(ORDERED.flat().reverse(), KEYS);

describe('untyped values', () => {
  test('sort as documented', async () => {
    const rows = (await values(classes, 'SELECT _row_position FROM t ORDER BY v')) as number[];
    expect(rows.map((row) => ranks[row])).toEqual(ranks.toReversed());
    expect(await query(classes, 'SELECT min(v) AS lo, max(v) AS hi FROM t')).toEqual([
      '{"lo":null,"hi":{"b":2,"a":1}}',
    ]);
  });

  test('group by their equivalence classes', async () => {
    const sizes = await values(classes, 'SELECT count(*) FROM t GROUP BY v ORDER BY v');
    expect(sizes).toEqual(ORDERED.map((equals) => equals.length));
    expect(await values(classes, 'SELECT count(DISTINCT v) FROM t')).toEqual([ORDERED.length]);
  });

  test.each([
    ['v = 1', [7, 9, 10]],
    ['v = 1e0', [7, 9, 10]],
    ["v = '1'", [15]],
    ['v > 1 AND v < 2', [8, 11]],
    ['v = 4611686018427387905', [13]],
    ["v >= 'a'", [16, 17]],
    ["v LIKE 'a%'", [16, 17]],
    ['v', [2]],
    ['NOT v', [1]],
    ["v = DATE '1970-01-02'", [19]],
    ["v = '1970-01-01 00:00:00.000001'", [20, 21]],
    ["v IN (-1, 'a', TRUE)", [2, 4, 16]],
    ['v <> 1', range(0, ORDERED.length).filter((rank) => ![7, 9, 10].includes(rank))],
    ['NOT v > 0', [3, 4, 5]],
    ['is_variant_null(v)', [0]],
    ['v = _row_position * 0 + 1', [7, 9, 10]],
    ['_row_position * 0 > v', [3, 4]],
  ])('%s', async (filter, expected) => {
    const rows = (await values(classes, `SELECT _row_position FROM t WHERE ${filter}`)) as number[];
    expect(rows).toEqual([...ranks.keys()].filter((row) => expected.includes(ranks[row])));
  });

  test('two Variants are equal only within a class', async () => {
    const pairs = [decimal16(100n, 2), double(1), short('1')].map((other) => array([int8(1), other]));
    expect(await values(variantFile(pairs), 'SELECT v[0] = v[1] FROM t')).toEqual([true, false, false]);
  });
});

const nulls = variantFile([null, primitive(0), object([]), object([[0, primitive(0)]]), object([[0, int8(1)]])], KEYS);

test('SQL NULL, a Variant null and a missing field stay distinct', async () => {
  const sql = 'SELECT v IS NULL, is_variant_null(v), v.a IS NULL, is_variant_null(v.a), v.a::INT FROM t';
  expect((await query(nulls, sql)).map((row) => Object.values(JSON.parse(row)))).toEqual([
    [true, false, true, false, null],
    [false, true, true, false, null],
    [false, false, true, false, null],
    [false, false, false, true, null],
    [false, false, false, false, 1],
  ]);
  expect(await values(nulls, 'SELECT count(*) FROM t GROUP BY v.a ORDER BY v.a')).toEqual([1, 1, 3]);
});

describe('paths', () => {
  const rows = [
    object([
      [0, array([int8(7), short('8'), short('n/a')])],
      [2, double(2.5)],
    ]),
  ];
  const file = variantFile(rows, KEYS);

  test.each([
    ['v.a[0]', 7],
    ["v['a'][1]", '8'],
    ['v."two words"', 2.5],
    ["variant_get(v, '$.two words', 'double')", 2.5],
    [`variant_get(v, '$["a"][1]', 'bigint')`, 8],
    ["variant_get(variant_get(v, '$.a'), '$[0]', 'string')", '7'],
    ["variant_get(v, '$.a', 'string')", '[7,"8","n/a"]'],
    ["try_variant_get(v, '$.a[2]', 'bigint')", null],
    ["try_variant_get(v, '$.a', 'double')", null],
    ['coalesce(v.b, v.a)[0]', 7],
    ['v.A', null],
    ['v.a[3]', null],
    ['v.a.b', null],
    ['upper(v.a[2])', 'N/A'],
  ])('%s', async (expression, expected) => {
    for (const disabled of [[], ['all']]) {
      expect(await values(file, `SELECT ${expression} FROM t`, { disabled })).toEqual([expected]);
    }
  });

  test('a grouped path can be given a type', async () => {
    expect(await values(nulls, "SELECT variant_get(v, '$.a', 'int') FROM t GROUP BY v.a ORDER BY 1")).toEqual([
      1,
      null,
      null,
    ]);
  });

  test('variant_get reads a group that lacks the annotation', async () => {
    for (const disabled of [[], ['all']]) {
      const bare = variantFile(rows, KEYS, false);
      expect(await values(bare, "SELECT variant_get(v, '$.a[0]') FROM t", { disabled })).toEqual([7]);
    }
  });

  test.each([
    ["variant_get(v, '$.a[2]', 'bigint')", /Cannot cast 'n\/a' to int64/],
    ["variant_get(v, '$.a', 'bigint')", /Cannot cast '\[7,/],
    ["variant_get(v, 'a', 'bigint')", /not a Variant path/],
    ["variant_get(v, '$.a', 'bigin')", /no type named bigin/],
    ["variant_get(_file, '$.a')", /Expected a Variant/],
    ['variant_get(v)', /takes a Variant, a quoted path/],
    ['v.a + 1', /needs numbers/],
    ['sum(v.a)', /does not take a variant/],
  ])('%s is explained', async (expression, message) => {
    const failure = await failureOf(query(file, `SELECT ${expression} FROM t`));
    expect(failure).toMatchObject({ kind: 'bad-query', cause: expect.stringMatching(message) });
    expect(failure.span).toBeDefined();
  });

  test('one click adds a path as a column or a filter', async () => {
    const { info } = (await prepare(file)).table;
    const added = refineSql('SELECT v AS w FROM t', info, { kind: 'add-path', root: 0, path: ['two words'] });
    expect(added).toBe("SELECT v AS w, v['two words'] FROM t");
    const filtered = refineSql('SELECT * FROM t', info, {
      kind: 'filter-path',
      root: 'v',
      path: ['a', 2],
      test: 'present',
    });
    expect(filtered).toBe('SELECT * FROM t WHERE v.a[2] IS NOT NULL');
  });
});

async function onlyBatch(file: Uint8Array) {
  const scan = await prepare(file);
  const { value } = await streamResult(scan).next();
  return { scan, batch: value as Batch };
}

test('filtering by a cell keeps its row, and excluding it keeps all the others', async () => {
  const { scan, batch } = await onlyBatch(classes);
  for (const row of ranks.keys()) {
    const rowsFor = (exclude: boolean) => {
      const refinement = { kind: 'filter', column: 1, value: scalarAt(batch.columns[0], row), exclude } as const;
      return values(classes, refineSql('SELECT _row_position, v FROM t', scan.table.info, refinement));
    };
    const [kept, others] = [await rowsFor(false), await rowsFor(true)];
    expect(kept).toContain(row);
    expect(kept.length + others.length).toBe(ranks.length);
  }
});

test('Arrow gets the canonical extension type', async () => {
  const { scan, batch } = await onlyBatch(nulls);
  const records = toArrow(scan.fields, batch);
  expect(records.schema.fields[0].metadata.get('ARROW:extension:name')).toBe('arrow.parquet.variant');
  const column = records.getChild('v')!;
  expect(column.isValid(0)).toBe(false);
  expect([...column.getChild('metadata')!.get(4)]).toEqual(KEYS);
  expect([...column.getChild('value')!.get(4)]).toEqual(object([[0, int8(1)]]));
});
