import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { failureOf, newRun, locationOf, observe, query, values } from '../../../testing/engine';
import { fixture, fixturePath, range } from '../../../testing/fixtures';
import {
  buildParquet,
  byteArrays,
  CONVERTED,
  group,
  int32s,
  int64s,
  leaf,
  levelledPage,
  type Schema,
  TYPE,
} from '../../../testing/writers/parquet-builder';
import { array, binary, int8, metadata, object, short, variantGroup } from '../../../testing/writers/variants';
import { REASON_CODES } from '../../profile/evidence';
import { surveyPaths } from '../../scan/reports/survey-paths';
import type { FileTableInfo } from '../../tables/table';

const docs = (way: string) => fixture(`variant/docs.${way}.parquet`);
const [shredded, unshredded, byDuckDb] = ['shredded', 'unshredded', 'duckdb'].map(docs);
const expected = readFileSync(fixturePath('variant/docs.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test.each(['shredded', 'unshredded', 'duckdb'])("docs.%s gives PyPaimon's rows", async (way) => {
  const rows = await query(docs(way), undefined, { workers: 2 });
  expect(rows.map((row) => JSON.parse(row))).toEqual(expected);
});

test.each([[['n']], [['o']], [['o', 'b']], [['list']], [['list', 1]], [['extra']], [[0]], [['n', 'x']]])(
  'the path %j gives what the whole value holds there',
  async (steps) => {
    const path = steps.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
    const inside = (value: unknown, step: string | number) =>
      typeof value === 'object' && value && Array.isArray(value) === (typeof step === 'number')
        ? ((value as Record<string, unknown>)[step] ?? null)
        : null;
    for (const file of [shredded, unshredded, byDuckDb]) {
      expect(await values(file, `SELECT v${path} FROM t`)).toEqual(expected.map(({ v }) => steps.reduce(inside, v)));
    }
  },
);

describe('pushdown', () => {
  const reasonsOf = async (filter: string, file = shredded) => {
    const { pruning, rows } = await observe(file, `SELECT id FROM t WHERE ${filter}`);
    const first = pruning.units.map(({ checks }) => checks[0].reason);
    return { first, units: pruning.units, ids: rows.map((row) => JSON.parse(row).id) };
  };

  test.each(['v.n = 7', "try_variant_get(v, '$.n', 'bigint') = 7"])(
    '%s prunes only where the residual is empty',
    async (filter) => {
      const { first, ids, units } = await reasonsOf(filter);
      expect(first).toEqual(['overlaps', 'starts-after', 'has-residual', 'starts-after']);
      expect(ids).toEqual(expect.arrayContaining([7, 203, 207, 215, 253]));
      const pages = Array.from(units[2].pageChecks[0].reasons, (code) => REASON_CODES[code]);
      expect(pages).toEqual(['has-residual', 'has-residual', 'has-residual', 'starts-after']);
    },
  );

  test.each([
    ["v.extra = 'e5'", 'not-shredded'],
    ['v.list[0] = 3', 'shredded-container'],
    ["try_variant_get(v, '$.o.a', 'string') = '4'", 'other-type'],
  ])('%s says why it cannot prune', async (filter, reason) => {
    expect((await reasonsOf(filter)).first[0]).toBe(reason);
  });

  test("a typed column's bloom filter and dictionary prune", async () => {
    for (const filter of ["v.s = 'birch'", "variant_get(v, '$.s', 'string') = 'birch'"]) {
      for (const [off, level] of [
        ['dictionary', 'bloom'],
        ['bloom', 'dictionary'],
      ]) {
        const { fates } = await observe(shredded, `SELECT id FROM t WHERE ${filter}`, {
          disabled: ['statistics', off],
        });
        expect(fates).toEqual([level, level, level, level]);
      }
    }
  });

  test('a shredded path reads its own leaves, and its residual only where that holds something', async () => {
    const { scan, pruning } = await observe(shredded, 'SELECT v.n FROM t');
    const { leaves } = (scan.table.info as FileTableInfo).file;
    const read = pruning.units.map(({ reads }) => reads.map(({ leaf: index }) => leaves[index].name).sort());
    expect(read[0]).toEqual(['v.typed_value.n.typed_value']);
    expect(read[2]).toEqual(['v.metadata', 'v.typed_value.n.typed_value', 'v.typed_value.n.value']);
  });

  test('a typed path gets MIN, MAX and top N from its statistics', async () => {
    const extremes = await observe(shredded, 'SELECT max(v.o.a::BIGINT) AS m FROM t');
    expect([extremes.rows, extremes.fates]).toEqual([['{"m":796}'], Array(4).fill('metadata')]);
    const top = await observe(shredded, 'SELECT id FROM t ORDER BY v.o.a::BIGINT DESC LIMIT 1');
    expect([top.rows, top.fates]).toEqual([['{"id":398}'], ['top-n', 'top-n', 'top-n', 'read']]);
  });

  test('random queries give the same rows however the column is stored and whatever is switched off', async () => {
    const path = fc.constantFrom(
      'v.n',
      'v.x',
      'v.s',
      'v.ok',
      'v.day',
      'v.o.a',
      'v.o.b',
      'v.list[1]',
      'v.extra',
      'v.o',
      'v.n.z',
    );
    const type = fc.constantFrom(
      'TINYINT',
      'BIGINT',
      'DOUBLE',
      'FLOAT',
      'DECIMAL(5,1)',
      'VARCHAR',
      'BOOLEAN',
      'TIMESTAMP',
    );
    const literalsOf = (name: string) => {
      if (name === 'VARCHAR') return ["'7'", "'fir2'", "'b'", "'n/a'"];
      return name === 'BOOLEAN'
        ? ['TRUE']
        : name === 'TIMESTAMP'
          ? ["DATE '2024-02-10'"]
          : ['7', '7.5', '-5', '1e2', '150', '399', '40.75'];
    };
    const subject = fc.tuple(path, type, fc.boolean()).map(([own, name, isTyped]) => ({
      sql: isTyped ? `TRY_CAST(${own} AS ${name})` : own,
      literal: fc.constantFrom(...literalsOf(name)),
    }));
    const term = subject.chain(({ sql, literal }) =>
      fc.oneof(
        {
          weight: 4,
          arbitrary: fc
            .tuple(fc.constantFrom('=', '<>', '<', '>='), literal)
            .map(([op, value]) => `${sql} ${op} ${value}`),
        },
        fc.tuple(literal, literal).map(([a, b]) => `${sql} IN (${a}, ${b})`),
        fc.tuple(literal, literal).map(([a, b]) => `${sql} NOT BETWEEN ${a} AND ${b}`),
        fc.constantFrom(`${sql} IS NULL`, `${sql} IS NOT NULL`),
      ),
    );
    const filter = fc.oneof(
      term,
      fc.tuple(term, fc.constantFrom('AND', 'OR', 'AND NOT'), term).map((parts) => parts.join(' ')),
    );
    const sql = fc.oneof(
      { weight: 3, arbitrary: filter.map((where) => `SELECT id FROM t WHERE ${where}`) },
      subject.map(
        ({ sql: key }) => `SELECT count(${key}), min(${key}) IS NULL, TRY_CAST(max(${key}) AS DOUBLE) FROM t`,
      ),
      fc
        .tuple(subject, fc.constantFrom('', 'DESC', 'NULLS FIRST'))
        .map(([{ sql: key }, way]) => `SELECT id FROM t ORDER BY ${key} ${way} LIMIT 5`),
      subject.map(({ sql: key }) => `SELECT min(id), count(*) FROM t GROUP BY ${key}`),
    );
    const seen = new Set<string>();
    const isSame = fc.asyncProperty(sql, async (text) => {
      fc.pre(!/TRY_CAST\(max\(TRY_CAST.*TIMESTAMP|v\.o AS VARCHAR/.test(text));
      const plain = await query(unshredded, text, { disabled: ['all'] });
      for (const disabled of [[], ['statistics'], ['statistics', 'dictionary'], ['all']]) {
        const { rows, removed } = await observe(shredded, text, { disabled, workers: disabled.length === 0 ? 2 : 0 });
        expect(rows, `without ${disabled}`).toEqual(plain);
        for (const stage of Object.keys(removed)) seen.add(stage);
      }
      expect(await query(byDuckDb, text)).toEqual(plain);
    });
    await fc.assert(isSame, { seed: 1, unbiased: true, numRuns: 250 });
    expect([...seen]).toEqual(
      expect.arrayContaining(['statistics', 'dictionary', 'bloom', 'page-index', 'top-n', 'metadata']),
    );
  });
});

describe('shredding by hand', () => {
  const none = new Uint8Array(0);
  const page = (levels: number[], bytes = none) => ({ pages: [levelledPage([levels], bytes)] });
  const fileOf = (fields: Schema[], keys: number[], ...chunks: ReturnType<typeof page>[]) =>
    buildParquet({
      fields: [variantGroup('required', 'v', fields)],
      rows: 1,
      chunks: [{ pages: [{ count: 1, body: byteArrays(keys) }] }, ...chunks],
    });
  const withField = [
    binary('value'),
    group('optional', 'typed_value', [group('required', 'a', [leaf('optional', 'typed_value')])]),
  ];
  const keys = metadata(['a', 'b']);
  const residual = (bytes: number[]) => page([1], byteArrays(bytes));

  test.each([
    ['milliseconds', TYPE.INT64, CONVERTED.TIMESTAMP_MILLIS, int64s(1500n), '1970-01-01T00:00:01.5'],
    ['INT96', TYPE.INT96, undefined, int32s(7, 0, 2_440_589), '1970-01-02T00:00:00.000000007'],
  ])('a time shredded as %s, as Paimon does, reads', async (_, type, converted, bytes, text) => {
    const file = fileOf([leaf('optional', 'typed_value', type, { 6: converted })], keys, page([1], bytes));
    expect(await values(file, 'SELECT v FROM t')).toEqual([expect.stringContaining(text)]);
  });

  test('a shredded name that the metadata lacks still reads', async () => {
    const file = fileOf(withField, metadata(['b']), residual(object([[0, int8(2)]])), page([2], int32s(1)));
    expect(await query(file)).toEqual(['{"v":{"a":1,"b":2}}']);
  });

  test('a required value with neither column set is a Variant null', async () => {
    const file = fileOf([binary('value'), leaf('optional', 'typed_value')], keys, page([0]), page([0]));
    expect(await query(file, 'SELECT is_variant_null(v) AS n FROM t WHERE v IS NOT NULL')).toEqual(['{"n":true}']);
  });

  test.each<[string, Uint8Array, RegExp]>([
    [
      'both columns set',
      fileOf([binary('value'), leaf('optional', 'typed_value')], keys, residual(int8(1)), page([1], int32s(1))),
      /^row 0.*both set, at byte 0/,
    ],
    [
      'a shredded field in the residual',
      fileOf(withField, keys, residual(object([[0, int8(2)]])), page([2], int32s(1))),
      /^row 0.*field a is in the residual, at byte 2/,
    ],
    [
      'an object left unshredded',
      fileOf(withField, keys, residual(object([[0, int8(2)]])), page([0])),
      /field a is in the residual/,
    ],
    [
      'an object beside a string',
      fileOf(withField, keys, residual(short('x')), page([2], int32s(1))),
      /holds an object, and value something else/,
    ],
    [
      'an unsigned type',
      fileOf([leaf('optional', 'typed_value', TYPE.INT32, { 6: CONVERTED.UINT_32 })], keys, page([1], int32s(1))),
      /typed_value is a uint32/,
    ],
    [
      'a fixed-length binary',
      fileOf([leaf('optional', 'typed_value', TYPE.FIXED, { 2: 4 })], keys, page([1], int32s(1))),
      /FIXED_LEN_BYTE_ARRAY/,
    ],
  ])('%s is invalid', async (_, file, message) => {
    expect(await failureOf(query(file))).toMatchObject({ kind: 'corrupt', cause: expect.stringMatching(message) });
  });

  const inList = (last: number[]) => {
    const element = variantGroup('required', 'element', [binary('value', 'required')]);
    const chunk = (...items: number[][]) => ({
      pages: [
        levelledPage(
          [
            [0, 1, 0, 0],
            [1, 1, 0, 1],
          ],
          byteArrays(...items),
        ),
      ],
    });
    return buildParquet({
      fields: [group('required', 'l', [group('repeated', 'list', [element])], CONVERTED.LIST)],
      rows: 3,
      chunks: [chunk(keys, keys, keys), chunk(int8(1), object([[1, short('x')]]), last)],
    });
  };

  test('Variants in a list read whole and by subscript, and a fault names the row of the list', async () => {
    expect(await values(inList(array([])))).toEqual([[1, { b: 'x' }], [], [[]]]);
    expect(await values(inList(array([])), 'SELECT l[1].b FROM t')).toEqual(['x', null, null]);
    expect((await failureOf(query(inList([3, 9])))).cause).toMatch(/^row 2, column l: /);
  });
});

test('the survey of paths counts what the rows hold, and says how many it read', async () => {
  const run = newRun({ workers: 2 });
  const table = await run.open(locationOf(shredded));
  const { paths, rows } = await surveyPaths(run, table, 'v', Infinity, () => undefined);
  const child = (key: string) => paths.children.find(({ step }) => typeof step === 'object' && step.key === key)!;
  const having = (key: string) => expected.filter(({ v }) => v && typeof v === 'object' && key in v);
  expect(rows).toBe(400);
  expect(child('n')).toMatchObject({ variants: having('n').length, shreddedValues: having('n').length - 11 });
  expect(child('n').types).toContainEqual({ name: 'string', values: 2 });
  expect(child('extra')).toMatchObject({ variants: having('extra').length, shreddedValues: 0 });
  expect(child('list').children[0]).toMatchObject({
    step: 'elements',
    values: having('list').flatMap(({ v }) => v.list).length,
  });
  expect(child('ok').bytes).toBe(having('ok').length);
  for (const size of range(1, 4).map((tens) => 10 ** tens / 5)) {
    expect(await surveyPaths(run, table, 'v', size, () => undefined)).toMatchObject({ rows: size, tableRows: 400 });
  }
});
