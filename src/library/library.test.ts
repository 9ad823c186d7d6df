import { readFileSync } from 'node:fs';
import { type RecordBatch, Table } from 'apache-arrow';
import { expect, onTestFinished, test } from 'vitest';
import { decimal, INT32 } from '../engine/data/types';
import { vectorOf } from '../engine/data/scalar';
import { ParquetExport } from '../engine/export/parquet-export';
import { expectedRows, fixturePath, range } from '../testing/fixtures';
import { CLIENT, mockIceberg } from '../testing/servers/mock-catalog';
import { KEYS, mockBuckets } from '../testing/servers/mock-store';
import { filesNamed, parquetOf } from '../testing/objects';
import { casesOf, tablePath } from '../testing/paimon';
import { tinyFiles, tinyMetadata } from '../testing/writers/tiny-iceberg';
import { LakeError, open, type Scan, type TextOptions, withTextOptions } from './node';

async function collect(scan: Scan): Promise<Table> {
  const batches: RecordBatch[] = [];
  for await (const batch of scan) batches.push(batch);
  return new Table(batches);
}

test('batches stay whole after the scan has moved on, and a profile follows', async () => {
  const ids = range(0, 300_000).map((n) => (n * 7919) % 1_000_003);
  const source = await open(new File([parquetOf(ids) as Uint8Array<ArrayBuffer>], 'ids.parquet'));
  expect([source.name, String(source.schema.fields[0].type)]).toEqual(['ids.parquet', 'Int32']);
  const scan = source.scan();
  const table = await collect(scan);
  expect(table.batches.length).toBeGreaterThan(2);
  expect(table.getChild('id')!.toArray()).toEqual(Int32Array.from(ids));
  expect(scan.profile()).toMatchObject({ format: 'lakeglass-profile', version: 1, source: 'ids.parquet' });
  expect(scan.profile().requests.length).toBeGreaterThan(0);
  expect(() => scan[Symbol.asyncIterator]()).toThrow(/only once/);
});

test('a result with no rows still has its columns', async () => {
  const source = await open(new Blob([readFileSync(fixturePath('nested.v2.parquet'))]));
  const table = await collect(source.scan('SELECT * FROM t LIMIT 0'));
  expect([table.numRows, table.schema.names]).toEqual([
    0,
    Object.keys(JSON.parse(expectedRows('nested.v2.parquet')[0])),
  ]);
});

test("a table's version is chosen on opening", async () => {
  const { rows } = casesOf('append_deletes').find(
    ({ sql, version }) => sql === 'SELECT * FROM t' && version.snapshot === '3',
  )!;
  const table = await collect((await open(tablePath('append_deletes'), { snapshot: 3 })).scan('SELECT id FROM t'));
  expect([...table.getChild('id')!].map(Number).sort()).toEqual(rows.map((row) => JSON.parse(row).id).sort());
});

test('a private bucket takes a connection, and a failure is data', async () => {
  const mock = await mockBuckets(
    { lake: filesNamed(['d/0.parquet', 'd/1.parquet', 'd/2.parquet']) },
    { needs: 'keys' },
  );
  onTestFinished(() => mock.close());
  const source = await open('s3://lake/d', {
    connections: [{ endpoint: mock.url, credential: { kind: 'keys', ...KEYS } }],
  });
  const table = await collect(source.scan('SELECT id FROM t WHERE id IN $keys', { keys: ['0', '2'] }));
  expect([...table.getChild('id')!]).toEqual([0, 2]);
  const error = await open('s3://lake/d', { connections: [{ endpoint: mock.url }] }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(LakeError);
  expect(error.failure.kind).toBe('denied');
});

test('a signal stops a scan with an error, so that it cannot pass for whole', async () => {
  const controller = new AbortController();
  const source = await open(new Blob([parquetOf(range(0, 300_000)) as Uint8Array<ArrayBuffer>]));
  const stopping = async () => {
    for await (const batch of source.scan(undefined, { signal: controller.signal })) controller.abort(batch.numRows);
  };
  await expect(stopping()).rejects.toMatchObject({ failure: { kind: 'cancelled' } });
});

test("a catalog and its table's bucket each have a connection", async () => {
  const bucket = await mockBuckets({ lake: tinyFiles('s3://lake', 2) }, { needs: 'keys' });
  const catalog = await mockIceberg([{ names: ['shop', 'orders'], metadata: tinyMetadata('s3://lake', 2) }], {
    needs: 'oauth',
  });
  onTestFinished(() => [bucket, catalog].forEach((mock) => mock.close()));
  const source = await open('iceberg://-/shop/orders', {
    connections: [
      { endpoint: catalog.url, credential: { kind: 'oauth', ...CLIENT } },
      { for: 's3://lake', endpoint: bucket.url, credential: { kind: 'keys', ...KEYS } },
    ],
  });
  expect([...(await collect(source.scan())).getChild('id')!]).toEqual([0, 1]);
  expect(catalog.tokens).toHaveLength(1);
});

const orders = new File(['id;zip;day\n1;01234;03/04/2024\nx;20095;05/06/2024\n'], 'orders.csv');

test('a text file says how it was understood, and takes options for every scan', async () => {
  expect((await open(orders)).text).toMatchObject({
    dialect: { syntax: 'csv', delimiter: ';', hasHeader: true },
    columns: [
      { name: 'id' },
      { name: 'zip', type: 'string', isGiven: false, reason: expect.any(String) },
      { name: 'day' },
    ],
    surveyedRows: 2,
    isWhole: true,
  });
  const source = await open(orders, { text: { dateOrder: 'dmy', types: [['zip', 'INTEGER']] } });
  expect(source.text?.columns[1]).toMatchObject({ type: 'int32', isGiven: true });
  const table = await collect(source.scan("SELECT zip FROM t WHERE day = DATE '2024-04-03'"));
  expect([...table.getChild('zip')!]).toEqual([1234]);
  expect((await open(fixturePath('events.parquet'))).text).toBeUndefined();
});

test("a failure's text options let the read go on", async () => {
  const idsWith = async (text: TextOptions) => [
    ...(await collect((await open(orders, { text })).scan())).getChild('id')!,
  ];
  const given: TextOptions = { types: [['id', 'BIGINT']] };
  const { failure } = await idsWith(given).catch((thrown) => thrown);
  expect(await idsWith(withTextOptions(given, failure.text))).toEqual(['1', 'x']);
});

test.each([{ delimiter: '||' }, { header: true }, { types: { id: 'INT' } }, { describesRecords: true }])(
  'the text option %j is refused',
  async (text) => {
    await expect(open(orders, { text: text as TextOptions })).rejects.toThrow(`text.${Object.keys(text)[0]}`);
  },
);

test('a URL with no scheme is not echoed with its signature', async () => {
  await expect(open('example.com/a.parquet?sig=hush')).rejects.toThrow(/^example.com\/a.parquet: no such file/);
});

test('a column that Arrow has no type for leaves the source readable', async () => {
  const columns = [vectorOf(INT32, [1n]), vectorOf(decimal(80, 0), [10n ** 79n])];
  const fields = columns.map(({ type }, i) => ({ name: `c${i}`, type, nullable: true }));
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  const writer = new ParquetExport(fields, (bytes) => void pieces.push(bytes.slice()));
  await writer.write({ length: 1, columns });
  await writer.finish();
  const source = await open(new Blob(pieces));
  const table = await collect(source.scan('SELECT c0, CAST(c1 AS VARCHAR) AS c1 FROM t'));
  expect(table.get(0)?.toJSON()).toEqual({ c0: 1, c1: `1${'0'.repeat(79)}` });
  expect(() => source.schema).toThrow('Arrow has no type for decimal(80,0)');
});
