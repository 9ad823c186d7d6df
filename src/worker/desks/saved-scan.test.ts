import { describe, expect, test } from 'vitest';
import { sumOf } from '../../engine/base/collections';
import { fromUtf8 } from '../../engine/base/bytes';
import { readSavedScan, writeSavedScan } from '../../engine/export/saved/saved-file';
import { scalar } from '../../engine/export/saved/values';
import { REASON_CODES } from '../../engine/profile/evidence';
import { Run } from '../../engine/scan/run';
import { TestPage } from '../../testing/coordinator';
import { failureOf, locationOf, newRun, type Source } from '../../testing/engine';
import { fixture, fixturePath, padded } from '../../testing/fixtures';
import * as iceberg from '../../testing/iceberg';
import { asDropped, dropped, filesOf, fileSet, withOption } from '../../testing/paimon';
import { serve, serveTables } from '../../testing/servers/server';
import { Coordinator } from '../coordinator';
import { LiveRun } from '../runs/live-run';
import { SAVING_CAPS, ScanSaver } from './scan-saver';
import { TableDesk } from './table-desk';

const events = fixture('events.parquet');
const POINT = 'SELECT id, city FROM t WHERE id = 1234';
const RUN = 1;

async function save(source: Source, sql?: string) {
  const page = await new TestPage().run(source, sql);
  expect(page.status.failure).toBeUndefined();
  return { page, ...(await page.coordinator.outputs.saveScan(page.runId)) };
}

/** With no runtime, so that any read would throw. */
async function open(file: Blob | string | Uint8Array) {
  const coordinator = new Coordinator(undefined as never);
  const blob = file instanceof Blob ? file : new Blob([file as string]);
  return { coordinator, summary: await coordinator.result.openSaved(RUN, blob, 'a.lakeglass') };
}

/** Apart from what only steers a scan. */
const evidenceOf = <T extends { units: object[] }>(report: T) => ({
  ...report,
  units: report.units.map((unit) => ({ ...unit, marks: undefined, readShare: undefined })),
});

describe('a saved scan answers as its run did', () => {
  test.each([
    ['events.parquet', POINT],
    ['events.parquet', 'SELECT id FROM t ORDER BY id DESC LIMIT 3'],
    ['logical.plain.parquet', 'SELECT * FROM t'],
    ['nested.v2.parquet', 'SELECT * FROM t'],
    ['empty.pyarrow.parquet', 'SELECT * FROM t'],
    ['variant/docs.shredded.parquet', 'SELECT * FROM t'],
    ['orc/strides.java.orc', 'SELECT * FROM t WHERE id < 10'],
    ['avro/types.null.avro', 'SELECT * FROM t'],
  ])('for %s: %s', async (name, sql) => {
    const { page, file } = await save(fixture(name), sql);
    const [live, { coordinator, summary }] = [page.coordinator, await open(file)];
    expect(summary).toMatchObject({ sql, outcome: 'done', rowCount: page.status.rowCount, bytes: page.status.bytes });
    const pruning = await live.evidence.pruning(RUN);
    expect(await coordinator.evidence.pruning(RUN)).toEqual(evidenceOf(pruning));
    expect(await coordinator.table.layout(summary.tableId)).toEqual(await live.table.layout(page.tableId));
    expect(coordinator.table.tableInfo(summary.tableId).fields).toEqual(live.table.tableInfo(page.tableId).fields);
    const requestsOf = (of: Coordinator) =>
      of.evidence.profile(RUN).requests.map(({ purpose, start, bytes }) => [purpose, start, bytes]);
    expect(requestsOf(coordinator)).toEqual(requestsOf(live));
    expect(coordinator.evidence.profile(RUN).tree.totalMs).toBeCloseTo(live.evidence.profile(RUN).tree.totalMs, 1);
    for (const { index } of pruning.units.filter(({ fate }) => fate === 'read')) {
      const [leaf] = pruning.leaves;
      expect(await coordinator.evidence.chunk(RUN, index, leaf)).toMatchObject(
        JSON.parse(
          JSON.stringify(await live.evidence.chunk(RUN, index, leaf), (key, value) =>
            /^(min|max)$/.test(key) ? undefined : value,
          ),
        ),
      );
      const bounds = async (of: Coordinator) =>
        (await of.evidence.chunk(RUN, index, leaf)).pages.map(({ min, max }) => [min, max]);
      expect(await bounds(coordinator)).toEqual(await bounds(live));
    }
  });

  test.each([
    ['Paimon indexes', dropped('global_indexes'), 'SELECT * FROM t WHERE id = 7'],
    ['Iceberg deletes', iceberg.dropped('position_deletes'), 'SELECT * FROM t WHERE id > 2'],
    ['primary keys', dropped('stock'), 'SELECT count(*) FROM t'],
    ['many files', dropped(fileSet('hive')), 'SELECT * FROM t LIMIT 1'],
  ])('for %s', async (_, source, sql) => {
    const { page, file } = await save(source, sql);
    const [live, { coordinator }] = [page.coordinator, await open(file)];
    const report = live.evidence.groups(RUN)!;
    const names = report.names.map((name) => ({ ...name, key: '' }));
    expect(coordinator.evidence.groups(RUN)).toEqual({ ...evidenceOf(report), names });
    const idsOf = async (of: Coordinator) => (await of.evidence.groupFiles(RUN, 0)).map(({ id }) => id);
    expect(await idsOf(coordinator)).toEqual(await idsOf(live));
    expect(coordinator.evidence.groupDeletes(RUN, 0)).toEqual(live.evidence.groupDeletes(RUN, 0));
    for (const id of report.opened.flat().slice(0, 2)) {
      expect(await coordinator.evidence.pruning(RUN, id)).toEqual(evidenceOf(await live.evidence.pruning(RUN, id)));
    }
  });

  test('and says so when it is asked for more', async () => {
    const { coordinator } = await open((await save(events, POINT)).file);
    const rows = coordinator.result.window(RUN, { id: 0, start: 0, end: 1, columns: [0] });
    expect((await failureOf(rows)).cause).toBe('A saved scan does not hold this');
    expect((await failureOf(coordinator.evidence.chunk(RUN, 0, 5))).cause).toContain('does not hold the pages');
  });

  test.each([2n ** 200n + 1n, -0, NaN, -Infinity, 0.1, Uint8Array.of(0xff, 0), Uint8Array.of(0xef, 0xbb, 0xbf)])(
    'with the bound %s as it was',
    (value) => expect(scalar.read(JSON.parse(JSON.stringify(scalar.write(value))))).toEqual(value),
  );
});

describe('it holds no', () => {
  const SIGNATURE = '?X-Amz-Signature=hush012346789abcdef';

  test('signature of a file, or of several', async () => {
    const { url } = await serveTables(fixturePath(''));
    const signed = (name: string) => ({ kind: 'url' as const, url: `${url}/${name}.parquet${SIGNATURE}` });
    const items = [signed('mixed.indexed'), signed('mixed.polars')];
    for (const source of [items[0], { kind: 'list' as const, name: 'two', items }]) {
      const text = await (await save(source, 'SELECT * FROM t WHERE id = 5')).file.text();
      expect(text).toContain(`${url}/mixed.indexed.parquet`);
      expect(text).not.toMatch(/hush|Signature/);
    }
  });

  test('option of a table, nor a signed address in its comment', async () => {
    const files = withOption(filesOf('deletes32'), 'fs.oss.accessKeySecret', 'hush');
    const schema = JSON.parse(fromUtf8(files.get('schema/schema-0')!));
    const comment = `see https://user:hush@example.com/a${SIGNATURE} first`;
    files.set('schema/schema-0', new TextEncoder().encode(JSON.stringify({ ...schema, comment })));
    const text = await (await save(asDropped(files))).file.text();
    expect(text).toContain('see https://example.com/a first');
    expect(text).not.toContain('hush');
  });

  test('cell of a text file, even one that a note or a failure quotes', async () => {
    const blob = new Blob(['hush title\n\na,b\n1,hush\n2,hush\n']);
    const { page, file, leftOut } = await save({ kind: 'blob', blob, name: 'a.csv' });
    expect(page.coordinator.table.tableInfo(page.tableId).notices.join()).toContain('hush');
    await page.run({ kind: 'blob', blob, name: 'a.csv' }, 'SELECT a FROM t WHERE CAST(b AS INT) = 1');
    expect(page.status.failure?.cause).toContain('hush');
    const failed = (await page.coordinator.outputs.saveScan(page.runId)).file;
    expect((await open(failed)).summary.outcome).toBe('failed');
    expect((await file.text()) + (await failed.text())).not.toContain('hush');
    expect(leftOut.join()).toContain('notes on how the text was read');
  });
});

describe('what is left out is said', () => {
  test('when the scan is too large, and the funnel still adds up', async () => {
    const run = newRun();
    const live = new LiveRun(run, POINT, () => undefined);
    const desk = new TableDesk(1, '', await run.open(locationOf(padded(events))), run.runtime);
    await live.find(async () => desk);
    const caps = { ...SAVING_CAPS, evidenceBytes: 700, requests: 1, chunks: 1 };
    const { file, leftOut } = await new ScanSaver(live, desk, new Run(run.runtime), caps).save();
    const { files, run: saved } = await readSavedScan(file, 'a');
    const [{ pruning, layout, info }] = files;
    expect(saved.leftOut).toEqual(leftOut);
    expect(leftOut).toEqual([
      expect.stringMatching(/^The requests after the first 1 of \d+\.$/),
      `The row groups after the first ${pruning.units.length} of ${info.units.length}. The funnel counts them all.`,
      expect.stringContaining('Layout’s map'),
      expect.stringContaining('The pages of'),
    ]);
    const rows = sumOf(pruning.units, ({ rowCount }) => rowCount) + pruning.unlisted!.rows;
    expect([rows, rows - sumOf(pruning.funnel, (step) => step.rows)]).toEqual([info.rowCount, 1]);
    expect([layout?.kinds.length, layout?.totals.length]).toEqual([0, info.file.leaves.length]);
  });

  test('when the source has gone since the run', async () => {
    const server = await serve(padded(fixture('mixed.unindexed.parquet')));
    const page = await new TestPage().run(server.url, 'SELECT * FROM t WHERE id = 5');
    server.habit = () => ({ status: 404 });
    const { file, leftOut } = await page.coordinator.outputs.saveScan(page.runId);
    expect(leftOut.join()).toContain('could not be read while saving');
    expect(await (await open(file)).coordinator.evidence.pruning(RUN)).toEqual(
      evidenceOf(await page.coordinator.evidence.pruning(RUN)),
    );
  });
});

test('saving ends on Cancel, even while a read is unanswered', async () => {
  const server = await serve(padded(fixture('mixed.unindexed.parquet')));
  const { coordinator } = await new TestPage().run(server.url, 'SELECT * FROM t WHERE id = 5');
  server.habit = () => (void coordinator.outputs.cancelSaving(), null);
  expect((await failureOf(coordinator.outputs.saveScan(RUN))).kind).toBe('cancelled');
});

describe('version 1', () => {
  const text = fromUtf8(fixture('saved/file.v1.lakeglass'));

  test('of a file opens', async () => {
    const { coordinator, summary } = await open(text);
    expect(summary).toMatchObject({ name: 'events.parquet', sql: POINT, rowCount: 1, mappedFiles: [''] });
    const { units, terms } = await coordinator.evidence.pruning(RUN);
    expect(terms[0].values).toEqual([{ low: 1234n, high: 1234n }]);
    const holder = units.find(({ firstRow, rowCount }) => firstRow <= 1234 && 1234 < firstRow + rowCount)!;
    expect(units.filter(({ fate }) => fate !== 'statistics')).toEqual([holder]);
    const ids = { min: BigInt(holder.firstRow), max: BigInt(holder.firstRow + holder.rowCount - 1) };
    expect(holder.checks[0]).toMatchObject({ level: 'statistics', reason: 'overlaps', ...ids });
    expect((await coordinator.evidence.chunk(RUN, holder.index, 0)).holdsResult.filter(Boolean)).toHaveLength(1);
    expect((await coordinator.table.layout(summary.tableId)).ends.at(-1)).toBe(events.length);
    expect(sumOf(coordinator.evidence.profile(RUN).requests, ({ bytes }) => bytes)).toBe(summary.bytes);
  });

  test('of a table opens', async () => {
    const { coordinator, summary } = await open(fixture('saved/table.v1.lakeglass'));
    expect(coordinator.table.tableInfo(summary.tableId)).toMatchObject({ kind: 'lake', format: 'Iceberg' });
    const { units, opened } = coordinator.evidence.groups(RUN)!;
    expect(sumOf(units, ({ matchedRows }) => matchedRows)).toBe(summary.rowCount);
    expect(units.flatMap(({ index }) => coordinator.evidence.groupDeletes(RUN, index))).not.toEqual([]);
    expect((await coordinator.table.fileInfo(summary.tableId, opened.flat()[0])).file.format).toBe('Parquet');
  });

  test.each(['file', 'table'])('of a %s is written as it was read', async (name) => {
    const saved = fromUtf8(fixture(`saved/${name}.v1.lakeglass`));
    const written = writeSavedScan(await readSavedScan(new Blob([saved]), name));
    expect(JSON.parse(await written.text())).toEqual(JSON.parse(saved));
  });

  test('may name any of its reasons', () => {
    expect(REASON_CODES).toEqual(expect.arrayContaining(fromUtf8(fixture('saved/reasons.v1.txt')).trim().split('\n')));
  });

  test('may be laid out again, and have members that are not known', async () => {
    const { summary } = await open(JSON.stringify({ ...JSON.parse(text), addedLater: 1 }, undefined, 2));
    expect(summary.rowCount).toBe(1);
  });

  const nested = `{"kind":"list","element":{"name":"","nullable":true,"type":`;
  test.each([
    ['corrupt', 'it is cut short', text.slice(0, 2000)],
    ['corrupt', 'run.sql is not text', text.replace('"sql":', '"sql":1,"was":')],
    ['corrupt', 'files.0.pruning.units.0.fate is not a value', text.replace('"fate":"statistics"', '"fate":"<b>"')],
    ['corrupt', 'is not an integer', text.replace('"integer":"0"', '"integer":"0x"')],
    ['corrupt', 'a term that is not there', text.replace('"term":0', '"term":9')],
    ['corrupt', 'a column that is not there', text.replace('"fieldLeaves":[[0]', '"fieldLeaves":[[99]')],
    [
      'corrupt',
      'nested too deeply',
      text.replace('{"kind":"string"}', `${nested.repeat(3000)}{"kind":"date"}${'}}'.repeat(3000)}`),
    ],
    ['corrupt', 'it has no version', text.replace('"version":1', '"version":"1"')],
    ['unsupported', 'saved in version 2', '{"format":"lakeglass-scan","version":2}'],
    ['unsupported', 'not a saved scan', '{"format":"lakeglass-profile","version":1}'],
    ['unsupported', 'not a saved scan', 'PAR1'],
    ['unsupported', 'not a saved scan', ''],
  ])('is refused as %s where %s', async (kind, cause, content) => {
    expect(await failureOf(open(content))).toMatchObject({
      kind,
      object: 'a.lakeglass',
      cause: expect.stringContaining(cause),
    });
  });
});
