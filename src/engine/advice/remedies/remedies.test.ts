import { describe, expect, test } from 'vitest';
import { prepare } from '../../../testing/engine';
import { fixture } from '../../../testing/fixtures';
import * as iceberg from '../../../testing/iceberg';
import * as paimon from '../../../testing/paimon';
import { INT64, STRING } from '../../data/types';
import type { FileTableInfo, TableInfo } from '../../tables/table';
import type { Fix } from '../fixes';
import { remediesFor } from '.';

const infoOf = async (source: Parameters<typeof prepare>[0]): Promise<TableInfo> => (await prepare(source)).table.info;
const fileInfo = async (name: string) => (await infoOf(fixture(name))) as FileTableInfo;

const ODD = 'a`b"c\'d\\e';
const SORT: Fix = { kind: 'sort', columns: [[ODD]], addsPageIndex: false };
const SHRED: Fix = {
  kind: 'shred',
  column: ['v'],
  paths: [
    { keys: ['user', ODD], type: INT64 },
    { keys: ['user', 'name'], type: STRING },
  ],
};

const codes = (fix: Fix, info: TableInfo, file = info as FileTableInfo) =>
  Object.fromEntries(remediesFor(fix, info, file).map(({ writer, code }) => [writer, code]));

test.each([
  ['mixed.indexed.parquet', ['*pyarrow', 'Spark', 'DuckDB']],
  ['mixed.duckdb-v1.parquet', ['*DuckDB', 'Spark', 'pyarrow']],
  ['mixed.polars.parquet', ['Spark', 'pyarrow', 'DuckDB']],
  ['orc/nested.java.orc', ['*Spark', 'pyarrow']],
  ['orc/nested.cpp.orc', ['*pyarrow', 'Spark']],
])('the writer of %s comes first', async (name, writers) => {
  const info = await fileInfo(name);
  expect(remediesFor(SORT, info, info).map(({ writer, isOwn }) => (isOwn ? '*' : '') + writer)).toEqual(writers);
});

describe('names are quoted for each engine', () => {
  test('in a sort', async () => {
    expect(codes(SORT, await fileInfo('mixed.indexed.parquet'))).toEqual({
      pyarrow: expect.stringContaining(String.raw`[("a${'`'}b\"c'd\\e", "ascending")]`),
      Spark: 'df.orderBy("`a``b\\"c\'d\\\\e`").write.parquet("out")',
      DuckDB: expect.stringContaining('ORDER BY "a`b""c\'d\\e")'),
    });
  });

  test('in DuckDB’s shredding, which is a type within a string', async () => {
    expect(codes(SHRED, await fileInfo('mixed.indexed.parquet')).DuckDB).toContain(
      `SHREDDING {"v": 'STRUCT("user" STRUCT("a\`b""c''d\\e" BIGINT, "name" STRING))'}`,
    );
  });

  test('in Iceberg’s statements, the table’s too', async () => {
    const info = { ...(await infoOf(iceberg.dropped('shipments'))), name: "s3://lake/db/it's`/" };
    const code = codes(SORT, info, await fileInfo('mixed.indexed.parquet')).Iceberg;
    expect(code).toContain("ALTER TABLE `it's``` WRITE ORDERED BY `a``b\"c'd\\e`;");
    expect(code).toContain("table => '`it\\'s```'");
  });

  test('in Paimon’s shredding, which is JSON within a string', async () => {
    const code = codes(SHRED, await infoOf(paimon.dropped('append_deletes')), await fileInfo('events.parquet')).Paimon;
    const literal = /'variant\.shreddingSchema' = '((?:[^'\\]|\\.)*)'\n/.exec(code ?? '')?.[1] ?? '';
    const [v] = JSON.parse(literal.replace(/\\(.)/g, '$1')).fields;
    expect([v.name, v.type.fields[0].type.fields]).toEqual([
      'v',
      [
        { name: ODD, type: 'BIGINT' },
        { name: 'name', type: 'STRING' },
      ],
    ]);
  });
});

test('DuckDB is led to a bloom filter by way of a dictionary', async () => {
  const info = await fileInfo('mixed.duckdb-v1.parquet');
  const [own] = remediesFor({ kind: 'bloom', column: ['id'], distinctValues: 10 }, info, info);
  expect(own).toMatchObject({ writer: 'DuckDB', code: expect.stringContaining('DICTIONARY_SIZE_LIMIT') });
  expect(own.note).toContain('every column');
});

describe('a writer with no such setting says so', () => {
  test.each<[string, Fix, string]>([
    ['pyarrow', SHRED, 'mixed.indexed.parquet'],
    ['DuckDB', { kind: 'fewer-statistics', kept: [] }, 'mixed.duckdb-v1.parquet'],
  ])('%s', async (writer, fix, name) => {
    const info = await fileInfo(name);
    expect(remediesFor(fix, info, info)[0]).toEqual({
      writer,
      isOwn: true,
      note: expect.stringContaining('no setting'),
    });
  });

  test.each([
    ['append_deletes', /order_strategy => 'order',\s+order_by => 'id'/],
    ['photos', /create_global_index.*cannot be sorted/s],
    ['stock', /^A primary-key table is sorted by its key/],
    ['keyed.db/bucketed_append', /^Sort compaction takes no table with buckets/],
  ])('Paimon’s %s, asked to sort', async (table, expected) => {
    const fix: Fix = { kind: 'sort', columns: [['id']], addsPageIndex: false };
    const [{ code = '', note = '' }] = remediesFor(fix, await infoOf(paimon.dropped(table)), undefined);
    expect(code + note).toMatch(expected);
  });
});

test('a table of ORC files is given ORC’s properties', async () => {
  const [info, file] = [await infoOf(iceberg.dropped('orc_types')), await fileInfo('orc/iceberg.java.orc')];
  expect(codes({ kind: 'bloom', column: ['id'], distinctValues: 10 }, info, file).Iceberg).toContain(
    "'write.orc.bloom.filter.columns' = 'id'",
  );
});

test('a bloom filter is added to those that a table lists, and is not sized for row groups that may be joined', async () => {
  const fix: Fix = { kind: 'bloom', column: ['id'], distinctValues: 10 };
  const properties: [string, string][] = [['orc.bloom.filter.columns', 'a,b']];
  const info = { ...(await infoOf(paimon.dropped('append_deletes'))), properties };
  const [orc, parquet] = [await fileInfo('orc/nested.java.orc'), await fileInfo('events.parquet')];
  expect(codes(fix, info, orc).Paimon).toContain("= 'a,b,id'");
  expect([codes(fix, info, parquet).Paimon, codes(fix, parquet).Spark].join()).not.toContain('ndv');
});
