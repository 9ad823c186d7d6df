import { tableFromIPC } from 'apache-arrow';
import { parquetReadObjects } from 'hyparquet';
import { describe, expect, test } from 'vitest';
import { concatBytes, fromUtf8 } from '../../engine/base/bytes';
import type { ExportFormat } from '../../engine/export/encoders';
import { TestPage } from '../../testing/coordinator';
import { failureOf, query } from '../../testing/engine';
import { expectedRows, fixture, padded } from '../../testing/fixtures';
import { casesOf, dropped } from '../../testing/paimon';
import { canonical } from '../../testing/rows';
import { serve } from '../../testing/servers/server';
import type { ExportProgress, ExportRequest } from '../protocol';

const events = fixture('events.parquet');
const pageOn: TestPage['run'] = (...args) => new TestPage().run(...args);
const csvFile = (text: string) => ({ kind: 'blob' as const, blob: new Blob([text]), name: 'a.csv' });
const linesOf = (bytes: Uint8Array) => fromUtf8(bytes).split('\n').slice(0, -1).map(canonical);

function start(page: TestPage, request: Partial<ExportRequest>, listener = (_: ExportProgress): unknown => _) {
  return page.coordinator.outputs.exportResult(
    page.runId,
    { format: 'jsonl', isVerbatim: false, ...request },
    listener,
  );
}

async function exported(page: TestPage, format: ExportFormat, isVerbatim = false): Promise<Uint8Array> {
  const { file, bytes } = await start(page, { format, isVerbatim });
  expect(file?.size).toBe(bytes);
  return new Uint8Array(await (file as Blob).arrayBuffer());
}

/** Stands for a file that the user picked. */
function pickedFile(onWrite: () => unknown = () => undefined) {
  const file = { pieces: [] as Uint8Array[], ending: 'open' };
  const stream = {
    write: async (bytes: Uint8Array) => void (file.pieces.push(bytes), await onWrite()),
    close: async () => void (file.ending = 'closed'),
    abort: async () => void (file.ending = 'aborted'),
  };
  return { file, handle: { createWritable: async () => stream } as unknown as FileSystemFileHandle };
}

describe('the rows', () => {
  test.each(['logical.plain', 'nested.v2', 'empty.pyarrow', 'variant/docs.shredded'])(
    'of %s are those that pyarrow gave, in each format that keeps them apart',
    async (name) => {
      const page = await pageOn(fixture(`${name}.parquet`));
      expect(linesOf(await exported(page, 'jsonl'))).toEqual(expectedRows(name));
      expect(await query(await exported(page, 'arrow'))).toEqual(expectedRows(name));
      expect(await query(await exported(page, 'parquet'))).toEqual(expectedRows(name));
    },
  );

  test('include the bytes of BLOBs, where the grid has references', async () => {
    const { sql, rows, version } = casesOf('blobs').find(({ sql }) => sql.startsWith('SELECT * FROM t'))!;
    const page = await pageOn(dropped('blobs'), sql, { version });
    expect((await query(await exported(page, 'arrow'))).sort()).toEqual(rows.toSorted());
  });

  test('are of the run’s snapshot', async () => {
    const { sql, rows, version } = casesOf('deletes32').find(({ version }) => version.snapshot !== undefined)!;
    expect((await query(dropped('deletes32'), sql)).sort()).not.toEqual(rows.toSorted());
    const page = await pageOn(dropped('deletes32'), sql, { version });
    expect(linesOf(await exported(page, 'jsonl')).sort()).toEqual(rows.toSorted());
  });

  test('are found with the run’s keys and text options', async () => {
    const options = { keys: ['02', '3'], text: { types: [['a', 'VARCHAR']] as [string, string][] } };
    const page = await pageOn(csvFile('a\n1\n2\n3\n'), 'SELECT a FROM t WHERE a IN $keys', options);
    expect(fromUtf8(await exported(page, 'jsonl'))).toBe('{"a":"3"}\n');
  });

  test('keep their order across the slices of one sorted batch', async () => {
    const ids = Array.from({ length: 70_000 }, (_, id) => id);
    const page = await pageOn(csvFile(`id\n${ids.join('\n')}\n`), 'SELECT id FROM t ORDER BY id DESC');
    const table = tableFromIPC(await exported(page, 'arrow'));
    expect(table.batches.map(({ numRows }) => numRows)).toEqual([65_536, 4464]);
    expect(Array.from(table.getChildAt(0)!, Number)).toEqual(ids.toReversed());
  });

  test('stay text in a spreadsheet, unless they are wanted verbatim', async () => {
    const page = await pageOn(events, `SELECT '=1+1' AS "@a", -1 AS n, '' AS e, NULL AS z FROM t LIMIT 1`);
    expect(fromUtf8(await exported(page, 'csv'))).toBe(`'@a,n,e,z\n'=1+1,-1,"",\n`);
    expect(fromUtf8(await exported(page, 'csv', true))).toBe('@a,n,e,z\n=1+1,-1,"",\n');
  });
});

describe('what a format cannot hold', () => {
  test('two columns of one name are told apart as in the grid', async () => {
    const page = await pageOn(events, "SELECT 7 AS x, 'a' AS x FROM t LIMIT 1");
    expect(await query(await exported(page, 'parquet'))).toEqual(['{"x":7,"x_1":"a"}']);
  });

  test.each(['arrow', 'parquet'] as const)('a year beyond the nanoseconds of %s names its column', async (format) => {
    const page = await pageOn(fixture('orc/clocks.utc.orc'));
    const { file, handle } = pickedFile();
    expect((await failureOf(start(page, { format, handle }))).cause).toMatch(/^The column \w+ cannot be written as/);
    expect(file.ending).toBe('aborted');
  });
});

describe('a picked file', () => {
  test('is closed only when it is whole, even if the page has moved to another source', async () => {
    const page = await pageOn(events, 'SELECT id FROM t WHERE id < 3');
    const { file, handle } = pickedFile();
    const [result] = await Promise.all([start(page, { format: 'parquet', handle }), page.run(csvFile('a\n1\n'))]);
    expect([result.rows, result.file, file.ending]).toEqual([3, undefined, 'closed']);
    const rows = await parquetReadObjects({ file: concatBytes(file.pieces).buffer as ArrayBuffer });
    expect(rows.map(({ id }) => Number(id))).toEqual([0, 1, 2]);
  });

  test('is abandoned on Cancel', async () => {
    const page = await pageOn(events);
    const { file, handle } = pickedFile(() => page.coordinator.outputs.cancelExport());
    expect((await failureOf(start(page, { handle }))).kind).toBe('cancelled');
    expect([file.ending, file.pieces.length]).toEqual(['aborted', 1]);
  });

  test('is abandoned when the disk is full', async () => {
    const { file, handle } = pickedFile(() => Promise.reject(new Error('no space')));
    const { cause } = await failureOf(start(await pageOn(events), { handle }));
    expect([cause, file.ending]).toEqual(['The file cannot be written (no space)', 'aborted']);
  });

  test('is abandoned when the source has been replaced since the run', async () => {
    const server = await serve(padded(events));
    const page = await pageOn(server.url);
    [server.object, server.etag] = [padded(events, 300_001), '"2"'];
    const { file, handle } = pickedFile();
    expect((await failureOf(start(page, { handle }))).kind).toBe('changed');
    expect(file.ending).toBe('aborted');
  });
});

test('an export pauses at the run’s byte cap, and goes on when that is raised', async () => {
  const server = await serve(padded(events));
  const page = await pageOn(server.url);
  await page.coordinator.result.setByteCap(page.runId, 1000);
  const before = server.bodyBytes;
  let fetchedAtPause: number | undefined;
  const { rows } = await start(page, { format: 'arrow' }, ({ pausedAt }) => {
    if (pausedAt !== 1000) return;
    fetchedAtPause ??= server.bodyBytes - before;
    void page.coordinator.outputs.setExportByteCap(Infinity);
  });
  expect(fetchedAtPause).toBeLessThanOrEqual(1000);
  expect(rows).toBe(page.status.rowCount);
});
