import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, onTestFinished, test } from 'vitest';
import { serveFolder } from '../../../../scripts/range-server';
import { failureOf, observe, query, values } from '../../../testing/engine';
import { asDropped, casesOf, dropped, fileSet, filesOf, tablePath } from '../../../testing/paimon';
import { int64s, leaf, oneColumn, TYPE } from '../../../testing/writers/parquet-builder';
import { toUtf8 } from '../../base/bytes';
import { OPTIMISATIONS } from '../../base/optimisations';
import { typeName } from '../../data/types';

const [hive, evolved, renamed] = ['hive', 'evolved', 'renamed'].map(fileSet);

const fileWith = (name: string, type: 'INT32' | 'INT64' | 'DOUBLE' | 'STRING', data: unknown[]) =>
  new Uint8Array(parquetWriteBuffer({ columnData: [{ name, type, data }] }));
const one = fileWith('c', 'INT32', [1]);
const folderOf = (files: Record<string, Uint8Array>) => asDropped(new Map(Object.entries(files)));

test('a field that one file requires may be NULL in the set', async () => {
  const withStruct = (repetition_type: 'REQUIRED' | 'OPTIONAL', a: number | null) =>
    new Uint8Array(
      parquetWriteBuffer({
        columnData: [{ name: 's', data: [{ a }] }],
        schema: [
          { name: 'root', num_children: 1 },
          { name: 's', repetition_type: 'REQUIRED', num_children: 1 },
          { name: 'a', type: 'INT32', repetition_type },
        ],
      }),
    );
  const { scan, rows } = await observe(
    folderOf({ 'a.parquet': withStruct('REQUIRED', 7), 'b.parquet': withStruct('OPTIONAL', null) }),
  );
  expect(rows).toEqual(['{"s":{"a":7}}', '{"s":{"a":null}}']);
  expect(scan.fields[0].type).toMatchObject({ fields: [{ name: 'a', nullable: true }] });
});

describe.each([hive, evolved])('%s', (set) => {
  test.each(casesOf(set))("gives DuckDB's answer to $sql", async ({ sql, rows }) => {
    for (const options of [{}, { workers: 3 }, { disabled: ['all'] }]) {
      expect(await query(dropped(set), sql, options)).toEqual(rows);
    }
  });

  test('gives it with any one optimisation off', async () => {
    const cases = casesOf(set);
    for (const [i, name] of Object.keys(OPTIMISATIONS).entries()) {
      for (const { sql, rows } of cases.filter((_, n) => n % 3 === i % 3)) {
        expect(await query(dropped(set), sql, { disabled: [name] }), `${name}: ${sql}`).toEqual(rows);
      }
    }
  });
});

describe('partitions', () => {
  test('are typed only where every value can be written back as it was', async () => {
    const { scan, rows } = await observe(
      folderOf({
        'n=-5/code=007/day=2024-02-29/odd=2024-02-30/big=1/a.parquet': one,
        'n=12/code=8/day=__HIVE_DEFAULT_PARTITION__/odd=2024-02-01/big=9223372036854775808/a.parquet': one,
      }),
    );
    expect(scan.fields.map(({ type }) => typeName(type))).toEqual([
      'int32',
      'int64',
      'string',
      'date',
      'string',
      'string',
    ]);
    expect(rows[0]).toBe('{"c":1,"n":-5,"code":"007","day":"2024-02-29","odd":"2024-02-30","big":"1"}');
  });

  test('a file that its path rules out is never read', async () => {
    const { requests, fates } = await observe(dropped(hive), "SELECT id FROM t WHERE year = 2024 AND city = 'a/b=c'");
    expect(new Set(requests.map(({ object }) => object)).size).toBe(1);
    expect(fates.filter((fate) => fate === 'partition')).toHaveLength(7);
  });

  test('a condition that is always false reads only the footer that names the columns', async () => {
    const { requests, rows } = await observe(dropped(hive), 'SELECT id FROM t WHERE 1 = 2');
    expect({ rows, requests: requests.length }).toEqual({ rows: [], requests: 1 });
  });

  test('a damaged file in a partition that is ruled out does no harm', async () => {
    const folder = folderOf({ 'p=1/a.parquet': one, 'p=2/a.parquet': toUtf8('not a Parquet file at all') });
    expect(await values(folder, 'SELECT c FROM t WHERE p = 1')).toEqual([1]);
    expect(await failureOf(query(folder, 'SELECT c FROM t'))).toMatchObject({ object: 'table/p=2/a.parquet' });
  });
});

describe('columns', () => {
  test('a filter on a widened column still prunes', async () => {
    const { rows, counters } = await observe(dropped(evolved), 'SELECT id FROM t WHERE id = 3');
    expect(rows).toEqual(['{"id":3}']);
    expect(counters).toMatchObject({ GroupsFilteredByStatistics: 2, RowGroupsFilteredByStatistics: 1 });
  });

  test.each([
    ['name', ['{"id":1,"name":"one"}', '{"id":null,"name":"other"}']],
    ['position', ['{"id":1,"name":"one"}', '{"id":2,"name":"other"}']],
  ] as const)('are matched by %s', async (matching, rows) => {
    expect(await query(dropped(renamed), 'SELECT id, name FROM t', { matching })).toEqual(rows);
  });

  test('are matched by id, and a name that is used again gets a number', async () => {
    expect(await query(dropped(renamed), 'SELECT * FROM t', { matching: 'id' })).toEqual([
      '{"id":1,"name":"one","name_1":null}',
      '{"id":2,"name":"two","name_1":"other"}',
    ]);
    expect(await values(dropped(renamed), "SELECT name_1 FROM t WHERE name = 'two'", { matching: 'id' })).toEqual([
      'other',
    ]);
  });

  test('matching by id needs ids', async () => {
    expect((await failureOf(query(dropped(evolved), undefined, { matching: 'id' }))).cause).toMatch(/has no id/);
  });

  test('nanoseconds and milliseconds meet without losing either range', async () => {
    const stamp = (unit: number, value: bigint) =>
      oneColumn(leaf('required', 'c', TYPE.INT64, { 10: { 8: { 1: false, 2: { [unit]: {} } } } }), {
        pages: [{ count: 1, body: int64s(value) }],
      });
    const folder = folderOf({ 'a.parquet': stamp(1, 253_402_214_400_000n), 'b.parquet': stamp(3, 1n) });
    expect(await values(folder)).toEqual(['9999-12-31T00:00:00', '1970-01-01T00:00:00.000000001']);
  });

  test('types that clash are refused by name, unless the query leaves the column out', async () => {
    const folder = folderOf({ 'a.parquet': one, 'b.parquet': fileWith('c', 'STRING', ['1']) });
    expect(await failureOf(query(folder))).toMatchObject({ kind: 'unsupported', object: 'table/b.parquet' });
    expect(await values(folder, 'SELECT count(*) FROM t')).toEqual([2]);
  });

  test('an integer is never rounded to fit a double', async () => {
    const folder = folderOf({
      'a.parquet': fileWith('c', 'INT64', [2n ** 53n + 1n]),
      'b.parquet': fileWith('c', 'DOUBLE', [0.5]),
    });
    for (const sql of ['SELECT c FROM t', 'SELECT max(c) FROM t']) {
      expect((await failureOf(query(folder, sql))).cause).toContain('9007199254740993');
    }
  });
});

describe('a folder', () => {
  test('has its markers and hidden files left out, and says what else was', async () => {
    const junk = toUtf8('junk');
    const { rows, scan } = await observe(
      folderOf({ '000000_0': one, _SUCCESS: junk, '.a.crc': junk, '_temporary/0/a.parquet': one, 'notes.txt': junk }),
    );
    expect(rows).toEqual(['{"c":1}']);
    expect(scan.table.info).toMatchObject({ notices: ['Left out, as not Parquet, ORC or Avro: notes.txt.'] });
  });

  test.each([
    ['_delta_log/0.json', 'Delta Lake'],
    ['.hoodie/hoodie.properties', 'Hudi'],
    ['metadata/v1.metadata.json', 'Iceberg'],
  ])('with %s is refused, since its files may hold deleted rows', async (path, name) => {
    expect((await failureOf(query(folderOf({ 'a.parquet': one, [path]: one })))).cause).toContain(name);
  });
});

describe('ORC and Avro files', () => {
  const formats = fileSet('formats');
  const [bareOrc, namedOrc, avro] = filesOf(formats).values();

  test.each(casesOf(formats))("give DuckDB's answer to $sql", async ({ sql, rows }) => {
    for (const options of [{ workers: 2 }, { disabled: ['all'] }]) {
      expect(await query(dropped(formats), sql, options)).toEqual(rows);
    }
  });

  test.each(['a.parquet', '000000_0'])('are strays beside the Parquet file %s', async (name) => {
    const { rows, scan } = await observe(folderOf({ [name]: one, 'b.orc': namedOrc, 'c.avro': avro }));
    expect(rows).toEqual(['{"c":1}']);
    expect(scan.table.info).toMatchObject({
      format: 'Parquet',
      notices: ['Left out, as not Parquet: b.orc and 1 more.'],
    });
  });

  test('are told by their content, whatever their names', async () => {
    const { rows, scan } = await observe(folderOf({ '000000_0': avro, 'a.avro': bareOrc }), 'SELECT count(id) FROM t');
    expect(rows).toEqual(['{"count(id)":15}']);
    expect(scan.table.info).toMatchObject({ format: 'Avro and ORC' });
  });
});

describe('URLs', () => {
  async function served(set: string) {
    const server = await serveFolder(tablePath(set));
    onTestFinished(() => server.close());
    return server;
  }

  test('a pattern and a list each make one table', async () => {
    const { url } = await served(evolved);
    const [{ sql, rows }] = casesOf(evolved);
    const items = [0, 1, 2].map((n) => ({ kind: 'url' as const, url: `${url}/${n}.parquet` }));
    expect(await query(`${url}/{0..2}.parquet`, sql)).toEqual(rows);
    expect(await query(`${url}/{0,1,2}.parquet`, sql)).toEqual(rows);
    expect(await query({ kind: 'list', name: 'three', items }, sql)).toEqual(rows);
  });

  test('their folders are partitions, and those ruled out get no request', async () => {
    const server = await served(hive);
    const items = [...filesOf(hive).keys()]
      .filter((path) => path.endsWith('.parquet'))
      .map((path) => ({ kind: 'url' as const, url: `${server.url}/${encodeURI(path)}` }));
    const sql = "SELECT count(id) FROM t WHERE city = '1+1 %' AND year = 2023";
    expect(await values({ kind: 'list', name: 'hive', items }, sql)).toEqual([12]);
    expect(server.counts.requests).toBe(1);
  });

  test('a missing file fails the scan, unless the user chose to skip it', async () => {
    const { url } = await served(evolved);
    const [source, sql] = [`${url}/{1..4}.parquet`, 'SELECT count(*) AS n FROM t'];
    expect(await failureOf(query(source, sql))).toMatchObject({ kind: 'not-found', needs: 'skip-missing' });
    const { rows, counters, scan } = await observe(source, sql, { skipsMissing: true });
    expect({ rows, missing: counters.FilesMissing }).toEqual({ rows: ['{"n":80}'], missing: 2 });
    expect(scan.table.info).toMatchObject({ notices: [`Skipped, as missing: ${url}/3.parquet and 1 more.`] });
  });

  test('a file that is denied is not taken for missing', async () => {
    const server = await served(evolved);
    server.habits.status = 403;
    const failure = await failureOf(query(`${server.url}/{0..2}.parquet`, undefined, { skipsMissing: true }));
    expect(failure.kind).toBe('denied');
  });
});
