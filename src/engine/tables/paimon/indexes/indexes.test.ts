// The tables' stories are in fixtures/paimon/README.md. All their cases run in ../fixtures.test.ts.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { drain, newRun, newRuntime, observe, prepare, query, type Source } from '../../../../testing/engine';
import { bytesRead, indexChecks, indexReasons, javaCase } from '../../../../testing/indexes';
import { asDropped, dropped, filesOf, withOption } from '../../../../testing/paimon';
import { serveTables } from '../../../../testing/servers/server';
import { Scan } from '../../../scan/scan';
import type { LakeTable } from '../../lake';

async function observeCase(table: string, filter: string, snapshot?: string, source: Source = dropped(table)) {
  const { sql, version, rows } = javaCase(table, filter, snapshot);
  const observed = await observe(source, sql, { version });
  expect(observed.rows.toSorted()).toEqual(rows);
  return observed;
}

describe("each kind cuts the bytes fetched, and gives Java's rows", () => {
  test.each([
    ['bloom-filter', 'file-index', 'file_indexes', 'email =', undefined, 3],
    ['bitmap', 'file-index', 'file_indexes', 'city =', undefined, 3],
    ['bitmap', 'file-index', 'file_indexes', 'shop = 42', undefined, 3],
    ['bsi', 'file-index', 'file_indexes', 'amount', undefined, 3],
    ['range-bitmap', 'file-index', 'file_indexes', 'score', undefined, 3],
    ['bitmap', 'file-index', 'file_index_types', 'big = 9007199254740992', undefined, 5],
    ['btree', 'global-index', 'global_indexes', 'code = 1658', '9', 3],
    ['btree', 'global-index', 'global_indexes', 'customer', '9', 2],
    ['bitmap', 'global-index', 'global_indexes', 'status', '9', 2],
  ] as const)('%s as a %s of %s: %s', async (kind, level, table, filter, snapshot, groupsSkipped) => {
    const url = `${(await serveTables()).url}/${table}`;
    const { sql, version } = javaCase(table, filter, snapshot);
    const on = await observeCase(table, filter, snapshot, url);
    const off = await observe(url, sql, { version, disabled: [level] });
    expect([off.rows, await query(url, sql, { version, disabled: ['all'] })]).toEqual([on.rows, on.rows]);
    expect(indexChecks(on).flat()).toContainEqual(expect.objectContaining({ kind, level }));
    expect(indexChecks(off).flat()).toEqual([]);
    expect(on.counters[level === 'file-index' ? 'GroupsFilteredByFileIndex' : 'GroupsFilteredByGlobalIndex']).toBe(
      groupsSkipped,
    );
    expect(bytesRead(on)).toBeLessThan(0.7 * bytesRead(off));
  });

  test('a row sidecar', async () => {
    const url = `${(await serveTables()).url}/row_sidecars`;
    const on = await observeCase('row_sidecars', '_ROW_ID IN', undefined, url);
    const off = await observe(url, javaCase('row_sidecars', '_ROW_ID IN').sql, { disabled: ['row-sidecar'] });
    expect(off.rows).toEqual(on.rows);
    expect([on.counters.SidecarRows, off.counters.SidecarRows]).toEqual([3, 0]);
    expect(on.pruning.opened).toEqual([[expect.stringMatching(/\.row$/)]]);
    expect(bytesRead(on)).toBeLessThan(0.25 * bytesRead(off));
  });
});

describe('file indexes', () => {
  test('the funnel counts each row once, and only listed rows reach the filter', async () => {
    const { removed, rows } = await observeCase('file_indexes', 'shop = 42');
    expect([removed, rows.length]).toEqual([{ deleted: 1, 'file-index': 1980 }, 19]);
  });

  test('terms whose rows are disjoint rule a file out, although each has some', async () => {
    const observed = await observeCase('file_indexes', 'shop = 42 AND');
    expect([observed.fates[2], indexReasons(observed)[2]]).toEqual(['file-index', 'in-index,in-index']);
  });

  test('an alternative with no index leaves the others unasked', async () => {
    expect(indexChecks(await observeCase('file_indexes', 'shop = 42 OR id')).flat()).toEqual([]);
  });

  test('a search that would cost more than a scan is given up', async () => {
    const sql = `SELECT id FROM t WHERE amount IN (${Array.from({ length: 300 }, (_, i) => 3 * i)})`;
    const observed = await observe(dropped('file_indexes'), sql);
    expect(observed.rows).toEqual(await query(dropped('file_indexes'), sql, { disabled: ['all'] }));
    expect(indexReasons(observed)).toEqual(Array(4).fill('index-cannot-test'));
  });

  test.each([
    ['swapped names', 'a = 104', ['in-index', 'absent-from-index']],
    ['a widened type', 'grown = 4', ['in-index', 'absent-from-index']],
    ['a cast', "text < '2'", ['index-cannot-test', 'index-cannot-test']],
    ["a provider's index, and not a shadowed file's", 'updated = 77', ['in-index', '']],
  ])('%s', async (_, filter, reasons) => {
    expect(indexReasons(await observeCase('file_index_changes', filter))).toEqual(reasons);
  });

  test.each([
    ['file_indexes', 'file-index.read.enabled', 'shop = 42'],
    ['global_indexes', 'global-index.enabled', 'code = 9999'],
  ])('%s are not read where %s is false', async (table, option, filter) => {
    const source = asDropped(withOption(filesOf(table), option, 'false'));
    const { requests } = await observeCase(table, filter, undefined, source);
    expect(requests.filter(({ purpose }) => purpose === 'index')).toEqual([]);
  });
});

describe('a global index is used only where it is fresh', () => {
  const [NONE, SOME, STALE] = ['absent-from-index', 'in-index', 'stale-index'];

  test.each([
    ['an updated range, and one appended since', 'global_indexes', 'code = 9999', '12', [NONE, STALE, NONE, NONE, '']],
    ['updates of other columns', 'global_indexes', 'customer', '12', [SOME, NONE, SOME, NONE, '']],
    ['a compaction of the updated column', 'global_indexes', 'code = 9999', '13', [STALE, STALE]],
    ["a compaction that records its columns' sequences", 'global_indexes', 'customer', '13', [SOME, STALE]],
    ['a refreshed index', 'global_indexes', 'code = 9999', undefined, [SOME, NONE]],
    ['reassigned row ids, and a new name', 'global_index_moves', 'number', undefined, [SOME, SOME, NONE, SOME, '']],
    ['a changed type', 'global_index_moves', 'day', undefined, [STALE, STALE, STALE, STALE, '']],
    ['a column filled in later', 'global_index_moves', 'late', undefined, [STALE, '', '', '', '']],
    ['an index that names no snapshot', 'indexes_python', 'code = 14', undefined, [SOME, STALE]],
    ['a kind that we cannot search', 'global_indexes', 'note LIKE', undefined, ['', '']],
  ])('%s', async (_, table, filter, snapshot, reasons) => {
    expect(indexReasons(await observeCase(table, filter, snapshot))).toEqual(reasons);
  });

  test('a look behind the deletes finds a row that the index leaves out', async () => {
    const [run, sql] = [newRun(), 'SELECT id FROM t WHERE code = 2288'];
    const table = await run.open(dropped('global_indexes'), { snapshot: '9' });
    const scan = await Scan.plan(run, table, sql, (projection) => ({
      ...projection,
      split: (unit, slots) => ({ ...projection.split(unit, slots), deletes: [] }),
    }));
    expect(await drain(scan)).toEqual(['{"id":30}']);
  });

  test('the map has every index, with its rows and its freshness in each range', async () => {
    const { table, run } = await prepare(dropped('global_indexes'), undefined, { version: { snapshot: '12' } });
    const { indexes = [], ranges, columns } = await run.withIo((io) => (table as LakeTable).rangeMap(io));
    const covers = (name: string) =>
      ranges.map(({ coverage = [] }) =>
        coverage
          .filter(({ index }) => columns[indexes[index].field].name === name)
          .map(({ index, start, end, freshness }) => `${indexes[index].kind} ${start}-${end} ${freshness}`)
          .join(),
      );
    expect(covers('code')).toEqual([
      ...['fresh', 'stale', 'fresh', 'fresh'].map((state) => `btree 0-500 ${state}`),
      '',
    ]);
    expect(covers('note')).toEqual(['fm 0-300 fresh', '', '', '', '']);
  });
});

describe('a row sidecar', () => {
  const sidecarRows = async (filter: string, option?: string, value = '') => {
    const files = option
      ? withOption(filesOf('row_sidecars'), `data-evolution.row-sidecar.${option}`, value)
      : filesOf('row_sidecars');
    return (await observe(asDropped(files), `SELECT note FROM t WHERE ${filter}`)).counters.SidecarRows;
  };

  test('serves at most a twentieth of the rows, or what the options say', async () => {
    expect(await sidecarRows('_ROW_ID < 40')).toBe(40);
    expect(await sidecarRows('_ROW_ID < 41')).toBe(0);
    expect(await sidecarRows('_ROW_ID < 41', 'max-selection-ratio', '0.1')).toBe(41);
    expect(await sidecarRows('_ROW_ID < 11', 'max-selected-rows', '10')).toBe(0);
  });

  test('does not serve rows that lie all over it', async () => {
    expect(await sidecarRows(`_ROW_ID IN (${Array.from({ length: 20 }, (_, i) => 40 * i)})`)).toBe(0);
  });

  test("serves the rows that an index finds, from each column's provider", async () => {
    const { counters, requests } = await observeCase('row_sidecars', 'id BETWEEN 400');
    expect(counters.SidecarRows).toBe(2 * 20);
    expect(requests.filter(({ object }) => object.endsWith('.parquet'))).toEqual([]);
  });

  test("of PyPaimon's serves no timestamp, which it may have rounded", async () => {
    expect((await observeCase('indexes_python', '_ROW_ID = 150')).counters.SidecarRows).toBe(1);
    expect((await observeCase('indexes_python', '_ROW_ID BETWEEN 0')).counters.SidecarRows).toBe(0);
  });
});

describe('random filters give the same rows with indexes on and off', () => {
  const numbers = (...values: (number | string)[]) => values.map(String);
  const quoted = (...values: string[]) => values.map((value) => `'${value}'`);
  const floats = numbers(-1.5, '-0.0', 0, 0.1, 0.25, '1e300', "CAST('NaN' AS DOUBLE)", "CAST('-Infinity' AS DOUBLE)");
  const moments = (...fractions: string[]) =>
    quoted(...fractions.flatMap((part) => [`1969-12-31 23:59:59.${part}`, `1970-01-01 00:00:00.${part}`]));
  const EDGES: Record<string, string[]> = {
    flag: ['true', 'false'],
    tiny: numbers(-129, -128, -1, 0, 0.5, 127, 128),
    small: numbers(-32768, -1, 0, 255, 256),
    whole: numbers(-2147483648, -256, -1, 0, 1, 256, 65536, 2147483648),
    big: numbers('-9223372036854775807', -1, 0, 7, '9007199254740993', '9223372036854775807'),
    single: floats,
    wide: floats,
    price: numbers(-0.01, -0.005, 0, 12.5),
    vast: numbers(-1.28, 0, 1.28, 1.285),
    word: quoted('', 'a', 'aa', 'ab', 'b', 'é', '\uffee', '😀'),
    born: quoted('1969-12-31', '1970-01-01', '2024-02-29'),
    clock: quoted('00:00:00', '12:30:00.005', '23:59:59'),
    millis: moments('000', '999'),
    micros: moments('000000', '998999', '999999'),
    nanos: moments('000000000', '000000001', '000000999', '000001000', '999998999', '999999999'),
  };
  const ORDERS: Record<string, string[]> = {
    id: numbers(30, 700, 1999),
    code: numbers(0, 334, 800, 1658, 2288, 2502, 9999),
    customer: quoted('customer 0000', 'customer 0037', 'customer 06', 'customer 1200'),
    status: quoted('open', 'paid', 'refunded', 'sent'),
  };

  function conditions(literals: Record<string, string[]>, patterns: string[]) {
    const tests = Object.entries(literals).map(([column, values]) => {
      const value = fc.constantFrom(...values);
      const forms = fc.constantFrom(
        '= a',
        '<> a',
        '< a',
        '<= a',
        '> a',
        '>= a',
        'IN (a, b)',
        'NOT IN (a, b)',
        'BETWEEN a AND b',
        'IS NULL',
        'IS NOT NULL',
      );
      return fc
        .tuple(forms, value, value)
        .map(([form, a, b]) => `${column} ${form.replace(/[ab]/g, (name) => (name === 'a' ? a : b))}`);
    });
    const term = fc.oneof(...tests, fc.constantFrom(...patterns));
    const join = (part: fc.Arbitrary<string>) =>
      fc.tuple(part, fc.constantFrom('AND', 'OR', 'AND NOT', 'OR NOT'), term).map((words) => `(${words.join(' ')})`);
    return fc.oneof(term, join(term), join(join(term)));
  }

  const edges = conditions(EDGES, ["word LIKE 'a%'", "word LIKE 'a_c'", "word NOT LIKE '%b%'"]);
  const orders = conditions(ORDERS, ["customer LIKE 'customer 00%7'", "status LIKE '%n%'"]);

  test.each([
    ['file_index_types', edges, [undefined], 60],
    ['global_index_types', edges, [undefined], 60],
    ['global_indexes', orders, ['9', '12', '13', '15'], 30],
  ])('%s', async (name, condition, snapshots, numRuns) => {
    const runtime = newRuntime();
    const tables = await Promise.all(
      snapshots.map((snapshot) => newRun({ runtime }).open(dropped(name), { snapshot })),
    );
    let narrowed = 0;
    const isSame = fc.asyncProperty(condition, fc.nat(tables.length - 1), async (filter, table) => {
      const plan = (disabled: string[]) =>
        Scan.plan(newRun({ runtime, disabled }), tables[table], `SELECT id FROM t WHERE ${filter}`);
      const [on, off] = [await plan(['condition-cache']), await plan(['all'])];
      expect(await drain(on)).toEqual(await drain(off));
      const { units } = on.run.record;
      expect(units.flatMap(({ checks }) => checks).filter(({ reason }) => reason === 'bad-index')).toEqual([]);
      if (units.some(({ removed }) => removed?.['file-index'] || removed?.['global-index'])) narrowed++;
    });
    await fc.assert(isSame, { seed: 1, unbiased: true, numRuns });
    expect(narrowed).toBeGreaterThan(numRuns / 2);
  });
});
