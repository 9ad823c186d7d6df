import { describe, expect, test } from 'vitest';
import { type Advised, advised, expectNear, pageBytes, pageBytesByTask, parquetOf } from '../../testing/advice';
import { prepare } from '../../testing/engine';
import { range } from '../../testing/fixtures';
import * as iceberg from '../../testing/iceberg';
import { asDropped, dropped, filesOf } from '../../testing/paimon';
import { TableDesk } from '../../worker/desks/table-desk';
import { sumOf } from '../base/collections';
import type { SourceLocation } from '../io/store';
import { adviseOn } from './advise';
import { LIMITS, type Limits } from './limits';

const NEGLECTED = '../advice/neglected';
const EVERYTHING = 'SELECT * FROM t';
const LOW = { leastBytes: 1000, leastRequests: 8 };

const at = (snapshot: number, sql: string, limits: Partial<Limits> = LOW, table = NEGLECTED): Promise<Advised> =>
  advised(dropped(table), sql, { version: { snapshot: String(snapshot) }, limits });

const opened = ({ scan }: Advised): number => scan.run.record.fileVisits.size;

const storedBytes = ({ scan: { projection } }: Advised): number =>
  sumOf(projection.units.keys(), (unit) => sumOf(projection.lake?.describe(unit).files ?? [], ({ bytes }) => bytes));

describe('a Paimon table, before and after its own procedures', () => {
  test('a stale index', async () => {
    const sql = 'SELECT id FROM t WHERE code = 5000';
    const [was, is] = [await at(6, sql), await at(7, sql)];
    const { saving, remedies, evidence } = was.finding('stale-index');
    expect(is.rows).toEqual(['{"id":1500}']);
    expectNear(saving.bytes, pageBytes(was) - pageBytes(is), 0.1);
    expect(saving.requests).toBe(opened(was) - opened(is));
    expect(remedies[0].code).toMatch(/^CALL sys\.drop_global_index[^;]+;\nCALL sys\.create_global_index[^;]+'btree'/);
    expect(evidence[0].selection).toEqual({ kind: 'group', group: 0 });
    expect(is.kinds).not.toContain('stale-index');
  });

  test('a stale index that the query does not use is found on the map', async () => {
    const { columns, evidence } = (await at(6, 'SELECT count(*) FROM t')).finding('stale-index');
    expect([columns, evidence[0].view, evidence[0].selection]).toMatchObject([['code'], 'providers', { path: [1] }]);
    expect((await at(7, 'SELECT count(*) FROM t')).kinds).not.toContain('stale-index');
  });

  test('column versions', async () => {
    const [was, is] = [await at(11, EVERYTHING), await at(12, EVERYTHING)];
    const { saving, columns, remedies } = was.finding('column-versions');
    expect(columns).toEqual(['score']);
    expect(is.rows).toEqual(was.rows);
    // The compaction also joins the four ranges, which this finding doesn't count on.
    expectNear(saving.requests, opened(was) - opened(is), 0.25);
    expectNear(saving.storedBytes, storedBytes(was) - storedBytes(is), 0.3);
    expect(remedies[0].code).toContain('CALL sys.compact(');
    expect(is.kinds).toEqual([]);
  });

  test('deleted rows', async () => {
    const [was, is] = [await at(13, EVERYTHING), await at(14, EVERYTHING)];
    const { saving, detail, remedies } = was.finding('deleted-rows');
    expect(detail).toMatch(/^1,440 of 2,400 rows \(60%\)/);
    expect(is.rows).toEqual(was.rows);
    expectNear(saving.bytes, pageBytes(was) - pageBytes(is), 0.1);
    expect(remedies[0].code).toBe("CALL sys.materialize_deletion_vectors(table => '`table`');");
    expect(is.kinds).toEqual([]);
  });

  test('versions of a key', async () => {
    const [was, is] = [await at(7, EVERYTHING, LOW, 'stock'), await at(3, EVERYTHING, LOW, 'stock')];
    const { saving, evidence, remedies } = was.finding('row-versions');
    expect(saving.requests).toBe(opened(was) - opened(is));
    expect(evidence).toMatchObject([{ view: 'buckets', selection: { kind: 'level-file' } }]);
    expect(remedies[0].code).toContain("compact_strategy => 'full'");
    expect(is.kinds).toEqual([]);
  });

  test('superseded records are not guessed at, where a filter keeps the scan from counting them', async () => {
    const { finding, notes } = await at(7, 'SELECT * FROM t WHERE sku > 0', LOW, 'stock');
    expect(finding('row-versions').detail).not.toContain('superseded');
    expect(notes).toContainEqual(expect.stringContaining('run SELECT count(*) FROM t'));
  });

  test('manifests with no bounds', async () => {
    const { finding } = await at(4, 'SELECT id FROM t WHERE id = 7', { leastRequests: 2 });
    const { saving, remedies } = finding('no-statistics');
    // The ids rise through four files.
    expect([saving.requests, remedies[0].code]).toEqual([
      3,
      expect.stringContaining("'fields.id.stats-mode' = 'full'"),
    ]);
  });

  test('a table that cannot be sorted is promised only what an index saves', async () => {
    const { kinds } = await at(4, `SELECT * FROM t WHERE token < ${2n ** 58n}`);
    expect(kinds).not.toContain('overlapping-ranges');
  });

  test('large files', async () => {
    const sql = 'SELECT max(token % 7) FROM t';
    // Before its compaction, the table has the same tokens in four files.
    const [whole, quarters] = [await at(12, sql), await at(11, sql)];
    const limits = { ...LOW, fileBytes: Math.floor(storedBytes(whole) / 4) - 1 };
    const { saving } = (await at(12, sql, limits)).finding('large-files');
    expectNear(saving.serialBytes, pageBytes(whole) - Math.max(...pageBytesByTask(quarters)), 0.1);
  });
});

test.each(['position_deletes', 'equality_deletes'])('Iceberg’s %s are mended by a rewrite', async (table) => {
  const result = await advised(iceberg.dropped(table), EVERYTHING, { limits: { leastRequests: 4 } });
  const { remedies, detail } = result.finding('deleted-rows');
  const stored = result.scan.idCount;
  expect(detail).toMatch(new RegExp(`^${stored - result.rows.length} of ${stored} rows`));
  expect(remedies).toMatchObject([
    { writer: 'Iceberg', code: expect.stringContaining("'delete-file-threshold', '1'") },
  ]);
});

test.each([
  ['photos', dropped],
  ['stock', dropped],
  ['shipments', iceberg.dropped],
])('the sample %s has nothing worth a rewrite', async (table, open) => {
  expect((await advised(open(table), 'SELECT count(*) FROM t')).findings).toEqual([]);
});

test('a system table is not judged', async () => {
  const { findings, notes } = await advised(dropped('photos'), 'SELECT * FROM "t$files"');
  expect([findings, notes]).toEqual([[], [expect.stringContaining('system table')]]);
});

describe('a folder of files', () => {
  const token = (id: number): number => Math.imul(id, 0x9e3779b1);
  const folder = (
    count: number,
    rows: number,
    pathOf = (i: number) => `${i}.parquet`,
    order = token,
  ): SourceLocation => {
    const fileOf = (i: number): Uint8Array => {
      const ids = range(i * rows, (i + 1) * rows);
      return parquetOf({ token: { data: ids.map(order), type: 'INT32', encoding: 'PLAIN' } }, { rowGroupSize: rows });
    };
    return asDropped(new Map(range(0, count).map((i) => [pathOf(i), fileOf(i)])));
  };
  const sql = 'SELECT max(token % 7) FROM t';

  test('small files', async () => {
    const [was, is] = [await advised(folder(60, 50), sql), await advised(folder(1, 3000), sql)];
    const { saving, remedies } = was.finding('small-files');
    expect(saving.requests).toBe(was.requests - is.requests);
    expectNear(saving.bytes, was.bytes - is.bytes, 0.3);
    expect(remedies.map(({ writer, isOwn }) => [writer, isOwn])).toEqual([
      ['Spark', false],
      ['pyarrow', false],
      ['DuckDB', false],
    ]);
    expect(is.kinds).toEqual([]);
  });

  test('a file to each partition cannot be compacted', async () => {
    const { finding } = await advised(
      folder(40, 50, (i) => `day=${i}/0.parquet`),
      sql,
    );
    const { title, remedies } = finding('small-files');
    expect([title, remedies[0].code, remedies[0].note]).toEqual([
      'The partitions are too small',
      undefined,
      expect.stringContaining('coarser partitions than day'),
    ]);
  });

  test('a sample of the files speaks for them all', async () => {
    const sorted = range(0, 24_000)
      .map(token)
      .sort((a, b) => a - b);
    const narrow = `SELECT token FROM t WHERE token BETWEEN ${sorted[9100]} AND ${sorted[9200]}`;
    const was = await advised(folder(12, 2000), narrow);
    const is = await advised(
      folder(12, 2000, undefined, (id) => sorted[id]),
      narrow,
    );
    const { saving, evidence } = was.finding('overlapping-ranges');
    expectNear(saving.bytes, pageBytes(was) - pageBytes(is), 0.1);
    expect(was.scan.run.record.fileVisits.has(evidence[0].file ?? '')).toBe(true);
    expect(was.notes).toEqual([expect.stringContaining('Only 8 of the files')]);
    expect(is.kinds).toEqual([]);
  });
});

describe('what advice reads of a table', () => {
  async function readsOf(location: SourceLocation, limits: Partial<Limits>) {
    const scan = await prepare(location, EVERYTHING, { version: { snapshot: '11' } });
    const [desk, read] = [new TableDesk(0, '', scan.table, scan.run.runtime), new Set<string>()];
    const { io } = scan.run.runtime;
    const [openIn, readFile] = [io.openIn.bind(io), io.readFile.bind(io)];
    io.openIn = (file, ...rest) => (read.add(file.paths[0]), openIn(file, ...rest));
    io.readFile = (file, ...rest) => (read.add(file.paths[0]), readFile(file, ...rest));
    return { ...(await adviseOn(scan, desk, { ...LIMITS, ...LOW, ...limits })), read: [...read] };
  }

  test('one with too many manifests is not mapped, and only a few footers are opened', async () => {
    const { read, notes, findings } = await readsOf(dropped(NEGLECTED), { manifests: 2, footers: 3 });
    expect(read).toEqual(range(0, 3).map(() => expect.stringMatching(/\.parquet$/)));
    expect(notes).toContainEqual(expect.stringMatching(/manifests, so shadowed bytes/));
    expect(findings).toMatchObject([{ kind: 'column-versions', saving: { storedBytes: 0 } }]);
  });

  test('a file that is missing is named, and the rest are judged', async () => {
    const files = new Map([...filesOf(NEGLECTED)].filter(([path]) => !path.endsWith('.parquet')));
    const { notes, findings } = await readsOf(asDropped(files), {});
    expect(notes).toContainEqual(expect.stringMatching(/\.parquet was left out: .*missing/));
    expect(findings.map(({ kind }) => kind)).toEqual(['column-versions']);
  });
});
