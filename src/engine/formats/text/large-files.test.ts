import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { failureOf, observe, prepare, query } from '../../../testing/engine';
import { serve } from '../../../testing/servers/server';
import { bytesOf, encoded, readText, zstdStored } from '../../../testing/text';
import { asDropped } from '../../../testing/warehouse';
import { BrowsedResult } from '../../scan/browse';

const COUNT = 100_000;
const PAD = 'x'.repeat(230);
const TOTALS = 'SELECT count(*) AS n, sum(id) AS total, max(id) AS last FROM t';
const ALL_THERE = [{ n: COUNT, total: (COUNT * (COUNT - 1)) / 2, last: COUNT - 1 }];

const lines = (line) => Array.from({ length: COUNT }, (_, id) => line(id));
/** Each note has lines that look like records. */
const csv = (edit = {}) => `id,note\r\n${lines((id) => edit[id] ?? `${id},"${PAD}\n7,a\n8,""b"""`).join('\r\n')}`;
const json = (edit = {}) => lines((id) => edit[id] ?? `{"id":${id},"note":"${PAD}"}`).join('\n');

describe('a large text file', () => {
  const CSV = bytesOf(csv());

  it.each([
    ['CSV', CSV],
    ['JSON', json()],
  ])('is split among the workers, and each record is read once: %s', async (_, file) => {
    const { rows, units, summary } = await readText(file, {}, TOTALS, { workers: 2 });
    expect([rows, units, summary.isWhole]).toEqual([ALL_THERE, 3, false]);
    expect((await readText(file, {}, 'SELECT id FROM t LIMIT 2 OFFSET 70000')).rows).toEqual([
      { id: 70_000 },
      { id: 70_001 },
    ]);
    const top = await readText(file, {}, 'SELECT id, note FROM t ORDER BY id DESC LIMIT 1');
    expect(top.rows).toEqual([{ id: COUNT - 1, note: expect.stringContaining(PAD) }]);
  });

  it('keeps its place in GBK, whose € is one byte', async () => {
    const rows = Array.from({ length: 15_000 }, (_, id) => `${id},${id === 1 ? '\x80' : PAD}\n`);
    const file = Buffer.concat([encoded('id,价格', 'gb18030'), Buffer.from(`\x80\n${rows.join('')}`, 'latin1')]);
    const read = await readText(file, { encoding: 'gb18030' }, 'SELECT id FROM t');
    expect(read.rows).toEqual(rows.map((_, id) => ({ id })));
  });

  it('is browsed by position', async () => {
    const result = new BrowsedResult(await prepare(CSV));
    await result.find();
    const { columns } = await result.rows.window(90_000, 90_001, [0]);
    expect([result.rows.count, columns[0].words[0]]).toEqual([COUNT, 90_000]);
  });

  it('gives its first rows for under 2 MB', async () => {
    const server = await serve(CSV);
    const { rows, counters } = await observe(server.url, 'SELECT * FROM t LIMIT 100');
    expect(rows).toHaveLength(100);
    expect(counters.BytesFetched).toBeLessThan(2e6);
  });

  it('is read in one piece where it is packed, or where positions are wanted', async () => {
    const packed = gzipSync(csv().replaceAll(PAD, PAD + PAD), { level: 1 });
    expect(await readText(packed, {}, TOTALS)).toMatchObject({
      rows: ALL_THERE,
      units: 1,
      summary: { isWhole: false },
    });
    const sql = 'SELECT _row_position AS p FROM t WHERE id = 90000';
    const { text } = await failureOf(readText(CSV, {}, sql));
    expect((await readText(CSV, text, sql)).rows).toEqual([{ p: 90_000 }]);
  });

  it('is unpacked from zstd as it comes, unless its window is too wide or it is cut short', async () => {
    const packed = zstdStored(CSV);
    expect((await readText(packed, {}, TOTALS)).rows).toEqual(ALL_THERE);
    expect((await failureOf(readText(packed.subarray(0, -9), {}, TOTALS))).cause).toContain('zstd data is corrupt');
    expect((await failureOf(readText(zstdStored(CSV, 27)))).cause).toContain('window over 32 MiB');
  });

  it('is not misread where a quoted cell is longer than the search for a record', async () => {
    const file = csv({ 30_000: `30000,"${'1,a\n'.repeat(500_000)}"` });
    const failure = await failureOf(readText(file, {}, TOTALS));
    expect(failure).toMatchObject({ cause: expect.stringContaining('line 90002'), text: { isUnsplit: true } });
    expect((await readText(file, failure.text, TOTALS)).rows).toEqual(ALL_THERE);
    const unlike = csv({ 30_000: `30000,"${'a\n'.repeat(1_000_000)}"` });
    expect((await readText(unlike, {}, TOTALS)).rows).toEqual(ALL_THERE);
  });

  it('widens a column for its last row', async () => {
    expect((await readText(csv({ [COUNT - 1]: '0.5,a' }), {}, 'SELECT id FROM t LIMIT 1')).types.id).toBe('float64');
  });

  it('reports a value that the sample missed, with what would mend it', async () => {
    const file = csv({ 70_001: '0.5,a' });
    const sql = 'SELECT id FROM t WHERE id < 1';
    const failure = await failureOf(readText(file, {}, sql));
    expect(failure).toMatchObject({
      cause: `line ${2 + 3 * 70_001}: the column id holds "0.5", which would be rounded`,
      offset: file.indexOf('0.5,a'),
      text: { types: [['id', 'DOUBLE']] },
    });
    for (const text of [failure.text, { surveysWhole: true }]) {
      expect((await readText(file, text, sql)).rows).toEqual([{ id: 0 }, { id: 0.5 }]);
    }
  });

  it('reports a key that the sample missed', async () => {
    const file = json({ 70_001: '{"id":-1,"late":true}' });
    const sql = 'SELECT * FROM t WHERE id < 0';
    const failure = await failureOf(readText(file, {}, sql));
    expect(failure.cause).toContain('line 70002: it has "late"');
    expect((await readText(file, failure.text, sql)).rows).toEqual([{ id: -1, note: null, late: true }]);
  });
});

describe('a folder of text files', () => {
  const folder = (files) => asDropped(new Map(Object.entries(files).map(([path, text]) => [path, bytesOf(text)])));
  const rowsOf = async (files, sql, options) =>
    (await query(folder(files), sql, options)).map((line) => JSON.parse(line));

  it('has the types that hold all its files, and its partitions', async () => {
    const files = {
      'y=1/a.csv': 'n,code,none\n1,7,\n',
      'y=2/b.csv.gz': gzipSync('code;n;none;more\n007;2,5;3;x\n'),
      'y=2/c.csv.gz': gzipSync(''),
      'schema.json': '{}',
    };
    expect(await rowsOf(files)).toEqual([
      { n: 1, code: '7', none: null, more: null, y: 1 },
      { n: 2.5, code: '007', none: 3, more: 'x', y: 2 },
    ]);
    expect(await rowsOf(files, 'SELECT n, _row_position AS p FROM t WHERE y = 2', { workers: 2 })).toEqual([
      { n: 2.5, p: 0 },
    ]);
  });

  it('merges JSON by its keys', async () => {
    expect(await rowsOf({ 'a.json': '{"o":{"x":1},"v":1}', 'b.json': '{"o":{"y":"b"},"v":"b"}' })).toEqual([
      { o: { x: 1, y: null }, v: 1 },
      { o: { x: null, y: 'b' }, v: 'b' },
    ]);
  });

  it('finds a key that one file has, beyond the sample of another', async () => {
    const files = { 'a.json': '{"id":-2,"late":1}', 'b.json': json({ 70_001: '{"id":-1,"late":2}' }) };
    expect(await rowsOf(files, 'SELECT id, late FROM t WHERE late > 0')).toEqual([
      { id: -2, late: 1 },
      { id: -1, late: 2 },
    ]);
  });

  it('does not take a first row for a header where the other files have none', async () => {
    const files = { 'a.csv': '1,ann\n', 'b.csv': ',bob\n4,di\n' };
    const { text } = await failureOf(rowsOf(files));
    expect(await rowsOf(files, 'SELECT count(*) AS n FROM t', { text })).toEqual([{ n: 3 }]);
  });

  it('does not take first rows for headers that share no name', async () => {
    const files = { 'a.csv': 'a,b\n', 'b.csv': 'c,d\n' };
    const { text } = await failureOf(rowsOf(files));
    expect(await rowsOf(files, 'SELECT column1 AS v FROM t', { text })).toEqual([{ v: 'a' }, { v: 'c' }]);
  });
});
