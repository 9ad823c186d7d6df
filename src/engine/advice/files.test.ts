// Each estimate is held against the bytes that the same query reads once the file is rewritten as advised.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { type Advised, advised, expectNear, pageBytes, pageBytesByTask, parquetOf } from '../../testing/advice';
import { layoutOf, newRuntime } from '../../testing/engine';
import { fixture, fixturePath, padded, range } from '../../testing/fixtures';
import { serve } from '../../testing/servers/server';
import { SAMPLES } from '../../testing/warehouse';
import { SEGMENT_KINDS } from '../formats/description';
import type { Finding, FindingKind } from './findings';
import { betterEncoding } from './rules/dictionary';

interface Rewrite {
  kind: FindingKind;
  sql: string;
  before: string;
  /** What fixtures/make_advice.py ran to get `after`. */
  code: string;
  after: string;
}

const REWRITES: Rewrite[] = readFileSync(fixturePath('advice/cases.jsonl'), 'utf8')
  .trimEnd()
  .split('\n')
  .map((line) => JSON.parse(line));

const load = (name: string): Uint8Array =>
  name.endsWith('.orc') ? fixture(`advice/${name}`) : padded(fixture(`advice/${name}`));

const rewriteOf = (name: string): Rewrite => REWRITES.find(({ before }) => before.startsWith(`${name}.`)) as Rewrite;

function advisedRows({ remedies }: Finding): number {
  return Number(/row_group_size=(\d+)/.exec(remedies.find(({ writer }) => writer === 'pyarrow')?.code ?? '')?.[1]);
}

const scattered = (i: number): number => Math.imul(i, 0x9e3779b1);
const ints = (data: number[]) => ({ data, type: 'INT32', encoding: 'PLAIN' }) as const;

describe('rewritten by running the advice in its own writer', () => {
  test.each(REWRITES)('$before', async ({ kind, sql, before, code, after }) => {
    const [was, is] = [await advised(load(before), sql), await advised(load(after), sql)];
    const { saving, remedies } = was.finding(kind);
    expect(remedies[0]).toMatchObject({ isOwn: true, code });
    expect(is.rows.toSorted()).toEqual(was.rows.toSorted());
    expectNear(saving.bytes, before.endsWith('.orc') ? pageBytes(was) - pageBytes(is) : was.bytes - is.bytes, 0.25);
    expect(is.kinds).toEqual([]);
  });
});

describe('a cast or a function', () => {
  const hours = range(0, 40_000).map((hour) => new Date(Date.UTC(2020, 0, 1, hour)));
  const file = padded(
    parquetOf({ 'seen at': { data: hours, type: 'TIMESTAMP', encoding: 'PLAIN' } }, { rowGroupSize: 3000 }),
  );
  const counting = (condition: string): Promise<Advised> =>
    advised(file, `SELECT count(*), min("seen at") FROM t WHERE ${condition}`);

  test.each([
    [`CAST("seen at" AS DATE) = '2021-02-28'`, `"seen at" >= '2021-02-28' AND "seen at" < '2021-03-01'`],
    [`year("seen at") = 2021`, `"seen at" >= '2021-01-01' AND "seen at" < '2022-01-01'`],
    [`NOT year("seen at") < 2024`, `"seen at" >= '2024-01-01'`],
  ])('%s is given as a range that prunes', async (condition, bare) => {
    const [was, is] = [await counting(condition), await counting(bare)];
    const { saving, remedies } = was.finding('computed-filter');
    expect(remedies).toMatchObject([{ writer: 'Query', code: bare }]);
    expect(is.rows).toEqual(was.rows);
    expectNear(saving.bytes, was.bytes - is.bytes, 0.3);
    expect(is.kinds).toEqual([]);
  });

  test('one with no such range is only described', async () => {
    const [remedy] = (await counting('month("seen at") = 2')).finding('computed-filter').remedies;
    expect(remedy.code).toBeUndefined();
    expect(remedy.note).toMatch(/store the computed value as a column/);
  });

  test('one that most rows pass costs nothing', async () => {
    expect((await counting('year("seen at") > 2019')).kinds).toEqual([]);
  });
});

describe('the shape of a file', () => {
  const wide = (count: number, data: number[]) => Object.fromEntries(range(0, count).map((i) => [`c${i}`, ints(data)]));

  test('small row groups', async () => {
    const columns = wide(20, range(0, 20_000).map(scattered));
    const sql = 'SELECT max(c3 % 7) FROM t';
    const was = await advised(parquetOf(columns, { rowGroupSize: 125 }), sql);
    const finding = was.finding('small-row-groups');
    const is = await advised(parquetOf(columns, { rowGroupSize: advisedRows(finding) }), sql);
    expectNear(finding.saving.bytes, was.bytes - is.bytes, 0.25);
    expectNear(finding.saving.requests, was.requests - is.requests, 0.25);
    expect(is.kinds).toEqual([]);
  });

  test('large row groups', async () => {
    const [columns, limits] = [wide(2, range(0, 50_000).map(scattered)), { unitBytes: 50_000 }];
    const was = await advised(parquetOf(columns, { rowGroupSize: 50_000 }), 'SELECT max(c0 % 7) FROM t', { limits });
    const finding = was.finding('large-row-groups');
    const rewritten = parquetOf(columns, { rowGroupSize: advisedRows(finding) });
    const is = await advised(rewritten, 'SELECT max(c0 % 7) FROM t', { limits });
    expectNear(finding.saving.serialBytes, Math.max(...pageBytesByTask(was)) - Math.max(...pageBytesByTask(is)), 0.1);
    expect(is.kinds).toEqual([]);
  });

  test('a footer with too many row groups', async () => {
    const [columns, limits] = [wide(400, range(0, 120).map(scattered)), { largeFooterBytes: 100_000 }];
    const was = await advised(padded(parquetOf(columns, { rowGroupSize: 10 })), 'SELECT count(*) FROM t', { limits });
    const finding = was.finding('large-footer');
    const rewritten = padded(parquetOf(columns, { rowGroupSize: advisedRows(finding) }));
    const is = await advised(rewritten, 'SELECT count(*) FROM t', { limits });
    expectNear(finding.saving.bytes, was.bytes - is.bytes, 0.1);
    const [{ view, selection }] = finding.evidence;
    const { kinds } = await layoutOf(was.scan);
    expect([view, selection?.kind === 'segment' && SEGMENT_KINDS[kinds[selection.index]]]).toEqual([
      'layout',
      'footer',
    ]);
  });

  test('a footer with long statistics', async () => {
    const text = { data: ['a'.repeat(400), 'z'.repeat(400)], type: 'STRING' } as const;
    const written = (hasStatistics: (name: string) => boolean): Uint8Array => {
      const names = range(0, 400).map((i) => `c${i}`);
      const columns = names.map((name) => [name, { ...text, statistics: hasStatistics(name) }]);
      return padded(parquetOf(Object.fromEntries(columns), { statisticsTruncateLength: Infinity }));
    };
    const [sql, limits] = ["SELECT count(*) FROM t WHERE c7 = '0'", { largeFooterBytes: 100_000 }];
    const was = await advised(
      written(() => true),
      sql,
      { limits },
    );
    const { saving, remedies } = was.finding('large-footer');
    expect(remedies.find(({ writer }) => writer === 'pyarrow')?.code).toContain('write_statistics=["c7"]');
    const is = await advised(
      written((name) => name === 'c7'),
      sql,
      { limits },
    );
    expectNear(saving.bytes, was.bytes - is.bytes, 0.1);
    expect(is.kinds).toEqual([]);
  });
});

describe('a healthy file has no findings', () => {
  const events = new Uint8Array(readFileSync(`${SAMPLES}/events.parquet`));
  test.each([
    'SELECT * FROM t LIMIT 10',
    'SELECT count(*) FROM t',
    'SELECT country, sum(amount) FROM t GROUP BY country',
    "SELECT * FROM t WHERE ts >= '2025-03-09 10:00' AND ts < '2025-03-09 11:00'",
    "SELECT * FROM t WHERE ts >= '2025-03-09 10:00' AND ts < '2025-03-09 11:00' AND country = 'US'",
    'SELECT * FROM t WHERE user_id = 757305422',
    "SELECT id FROM t WHERE event = 'refund'",
    "SELECT count(*) FROM t WHERE country <> 'JP'",
    'SELECT * FROM t ORDER BY ts DESC LIMIT 20',
  ])('%s', async (sql) => {
    expect((await advised(events, sql)).findings).toEqual([]);
  });

  test.each(['empty.pyarrow.parquet', 'nested.v2.parquet', 'orc/empty.cpp.orc', 'orc/nested.java.orc'])(
    '%s',
    async (name) => expect((await advised(fixture(name), 'SELECT * FROM t')).findings).toEqual([]),
  );

  test('text is said to have no indexes', async () => {
    const { findings, notes } = await advised(
      new TextEncoder().encode('a,b\n1,2\n3,4\n'),
      'SELECT * FROM t WHERE a = 1',
    );
    expect(findings).toEqual([]);
    expect(notes).toEqual([expect.stringMatching(/^CSV has no statistics or indexes/)]);
  });
});

test('a dictionary of values that never repeat is dropped, and not enlarged', () => {
  const unique = { values: 1_000_000, encodedValues: 262_144, entries: 262_144, entryBytes: 4, storedEntryBytes: 4 };
  expect(betterEncoding(unique)).toEqual({ bytes: 4_000_000, limitBytes: undefined });
});

test('findings are ranked by what is at stake', async () => {
  const { sql, before } = rewriteOf('no-bloom');
  const { findings, kinds } = await advised(load(before), sql);
  expect(kinds).toEqual(['overlapping-ranges', 'no-bloom-filter']);
  expect(findings[0].saving.ms).toBeGreaterThan(findings[1].saving.ms);
});

test('the evidence is a row group that was read in vain', async () => {
  const { sql, before } = rewriteOf('no-bloom');
  const { finding, scan } = await advised(load(before), sql);
  const [{ view, selection }] = finding('no-bloom-filter').evidence;
  expect([view, selection?.kind === 'unit' && scan.run.record.units[selection.unit]]).toMatchObject([
    'pruning',
    { fate: 'read', matchedRows: 0 },
  ]);
});

test('a second run, which the condition cache spares, is given the same advice', async () => {
  const { sql, before } = rewriteOf('no-bloom');
  const [{ url }, runtime] = [await serve(load(before)), newRuntime()];
  const [first, second] = [await advised(url, sql, { runtime }), await advised(url, sql, { runtime })];
  expect(second.scan.run.record.units.map(({ fate }) => fate)).toContain('condition-cache');
  expect(second.findings).toEqual(first.findings);
});

test.each(['overflowed', 'unindexed'].map(rewriteOf))(
  'advice on $before fetches no data page',
  async ({ sql, before }) => {
    const ranges: string[] = [];
    const { url } = await serve(load(before), ({ request }) => void ranges.push(request.headers.range ?? ''));
    const { scan, requests } = await advised(url, sql, { disabled: ['byte-cache'] });
    const asked = ranges.slice(requests).map((text) => (/(\d+)-(\d+)/.exec(text) as string[]).slice(1).map(Number));
    const { starts, ends, kinds } = await layoutOf(scan);
    const isInData = ([first, last]: number[]): boolean =>
      kinds.some((kind, i) => SEGMENT_KINDS[kind] === 'data' && first < ends[i] && last >= starts[i]);
    expect(asked.filter(isInData)).toEqual([]);
  },
);

describe('no saving is promised that the fix would not bring', () => {
  test('a page index, for NULLs that are scattered through a sorted column', async () => {
    const data = range(0, 120_000).map((i) => (i % 5000 === 1 ? null : i));
    const file = parquetOf({ n: { data, type: 'INT32', encoding: 'PLAIN' } }, { rowGroupSize: 60_000 });
    expect((await advised(file, 'SELECT n FROM t WHERE n IS NULL')).kinds).toEqual([]);
    expect((await advised(file, 'SELECT n FROM t WHERE n = 7')).kinds).toEqual(['no-page-index']);
  });

  test('statistics, for bytes in ORC', async () => {
    const limits = { leastBytes: 1, leastShare: 0 };
    const { kinds } = await advised(fixture('orc/mixed.indexed.orc'), "SELECT * FROM t WHERE bin > X'ffffff'", {
      limits,
    });
    expect(kinds).not.toContain('no-statistics');
  });

  test('twice, for two functions of one column', async () => {
    const file = parquetOf({ n: ints(range(0, 40_000)) }, { rowGroupSize: 4000 });
    expect((await advised(file, 'SELECT n FROM t WHERE n % 7 = 1 AND n % 5000 = 2')).kinds).toEqual([
      'computed-filter',
    ]);
  });
});
