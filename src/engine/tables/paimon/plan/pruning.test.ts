import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { observe, prepare, query, values } from '../../../../testing/engine';
import { dropped } from '../../../../testing/paimon';
import { OPTIMISATIONS } from '../../../base/optimisations';
import { referenceAt } from '../../../data/blob-reference';
import { cellText } from '../../../data/text';
import { BrowsedResult } from '../../../scan/browse';
import { matchRanges } from '../../../scan/history/match-ranges';
import { Enquiry } from '../../../scan/history/enquiry';
import { traceCell } from '../../../scan/reports/trace-cell';
import type { LakeTable } from '../../lake';

// The sample's story is in fixtures/paimon/README.md.
const photos = dropped('photos');
const dataFiles = (requests: { object: string }[]) =>
  new Set(requests.map(({ object }) => object).filter((name) => name.includes('/bucket-')));

describe('a query reads only what it needs', () => {
  test('count(*) opens no data file', async () => {
    const { rows, requests } = await observe(photos, 'SELECT count(*) AS n FROM t');
    expect(JSON.parse(rows[0]).n).toBe((await values(photos, 'SELECT id FROM t', { disabled: ['all'] })).length);
    expect(dataFiles(requests).size).toBe(0);
  });

  test('a partition skips manifests, and then groups', async () => {
    const { counters, removed, requests } = await observe(photos, "SELECT id FROM t WHERE place = 'desert'");
    expect(counters.ManifestsFiltered).toBeGreaterThan(0);
    expect(removed.partition).toBeGreaterThan(0);
    expect([...dataFiles(requests)]).toEqual([expect.stringContaining('place=desert')]);
  });

  test('a row id skips manifests', async () => {
    const { rows, counters } = await observe(photos, 'SELECT place FROM t WHERE _ROW_ID = 240');
    expect(rows).toEqual(['{"place":"forest"}']);
    expect(counters.ManifestsFiltered).toBeGreaterThan(5);
  });

  test("groups are judged by their providers' statistics, and only providers are opened", async () => {
    const { fates, requests } = await observe(photos, 'SELECT score FROM t WHERE score BETWEEN 0.901 AND 1');
    expect(fates).toEqual(['read', 'file-group', 'read', 'file-group', 'file-group']);
    expect(dataFiles(requests).size).toBe(2);
  });

  test.each(['count(photo)', 'sum(length(photo))'])('%s fetches no BLOB', async (aggregate) => {
    const sql = `SELECT ${aggregate} FROM t WHERE photo IS NOT NULL`;
    const [on, off] = [await observe(photos, sql), await observe(photos, sql, { disabled: ['blob-reference'] })];
    expect(on.rows).toEqual(off.rows);
    expect([on.counters.BlobsFetched, off.counters.BlobsFetched > 0]).toEqual([0, true]);
  });

  test('only the BLOBs that are returned are fetched', async () => {
    expect((await observe(photos, 'SELECT photo FROM t WHERE id IN (7, 130)')).counters.BlobsFetched).toBe(2);
    expect((await observe(photos, 'SELECT * FROM t ORDER BY score DESC LIMIT 3')).counters.BlobsFetched).toBe(3);
  });

  test('the grid gets references, and skips deleted rows', async () => {
    const scan = await prepare(photos, 'SELECT id, photo FROM t');
    const result = new BrowsedResult(scan);
    await result.find();
    const { columns, length } = await result.rows.window(0, result.rows.count, [0, 1], { keepsReferences: true });
    const shown = Array.from({ length }, (_, row) => [
      Number(cellText(columns[0], row)),
      referenceAt(columns[1], row)?.length,
    ]);
    const expected = await query(photos, 'SELECT id, length(photo) AS n FROM t', { disabled: ['all'] });
    expect(shown).toEqual(expected.map((line) => Object.values(JSON.parse(line))));
    expect(scan.run.record.counters.snapshot().BlobsFetched).toBeUndefined();
  });
});

test('random filters give the same rows with each optimisation off', async () => {
  const pick = (text: string) => fc.constantFrom(...text.split('|'));
  const term = fc.oneof(
    fc
      .tuple(pick('id|_ROW_ID|iso|_SEQUENCE_NUMBER'), pick('=|<|>=|<>'), pick('3|8|45|80|124|200|235'))
      .map((words) => words.join(' ')),
    fc
      .tuple(pick('place|caption'), pick('=|<|>='), pick("'alps'|'desert'|'forest'|'G'"))
      .map((words) => words.join(' ')),
    pick('score > 0.9|score IS NULL|score < 0.3|embedding IS NULL|length(photo) > 5000|iso > id'),
  );
  const join = (part: fc.Arbitrary<string>) =>
    fc.tuple(part, pick('AND|OR|AND NOT'), part).map(([left, word, right]) => `(${left} ${word} ${right})`);
  const tail = pick('|LIMIT 5 OFFSET 2|ORDER BY score DESC, id LIMIT 4|ORDER BY _ROW_ID DESC LIMIT 3');
  const isSame = fc.asyncProperty(
    fc.oneof(term, join(term), join(join(term))),
    tail,
    pick('7|10|12'),
    async (condition, end, snapshot) => {
      const sql = `SELECT _ROW_ID, id, score, caption FROM t WHERE ${condition} ${end}`;
      const plain = await query(photos, sql, { disabled: ['all'], version: { snapshot } });
      for (const disabled of [
        [],
        ...Object.keys(OPTIMISATIONS)
          .slice(0, 4)
          .map((name) => [name]),
        ['row-filter'],
      ]) {
        expect(
          await query(photos, sql, { disabled, version: { snapshot }, workers: 2 }),
          `without ${disabled}`,
        ).toEqual(plain);
      }
    },
  );
  await fc.assert(isSame, { seed: 1, unbiased: true, numRuns: 40 });
});

describe('what the views are told', () => {
  async function trace(sql: string) {
    const scan = await prepare(photos, sql);
    const result = new BrowsedResult(scan);
    await result.find();
    const { rowIds } = await result.rows.window(0, 1, [0], { keepsReferences: true });
    const { columns } = await scan.run.withIo((io) => traceCell(scan, scan.projection.lake!, rowIds![0], 0, io));
    const [{ versions }] = columns;
    return typeof versions === 'string' ? [] : versions;
  }

  test("a cell's older values are those that its snapshots give", async () => {
    const sql = 'SELECT score FROM t WHERE _ROW_ID = 130';
    const versions = await trace(sql);
    expect(versions.map(({ file, state, position }) => [file.snapshot, state, position])).toEqual([
      [9, 'provides', 5],
      [8, 'shadowed', 5],
      [5, 'shadowed', 5],
    ]);
    for (const { file, value } of versions) {
      expect([Number(cellText(value!, 0))]).toEqual(
        await values(photos, sql, { version: { snapshot: `${file.snapshot}` } }),
      );
    }
  });

  test('a placeholder defers to the older BLOB', async () => {
    const versions = await trace('SELECT photo FROM t WHERE _ROW_ID = 150');
    expect(versions.map(({ file, state, position }) => [file.snapshot, state, position])).toEqual([
      [9, 'placeholder', 25],
      [3, 'provides', 6],
    ]);
  });

  test('the history names each commit, and the map finds the commit of a compacted file', async () => {
    const { run, table } = await prepare(photos);
    const [history, map] = await run.withIo((io) =>
      Promise.all([(table as LakeTable).versions.history('line', io), (table as LakeTable).rangeMap(io)]),
    );
    expect(history.commits.map(({ kind }) => kind).join(' ')).toBe(
      'append append append update update append update update update delete compaction append',
    );
    expect(history.tags).toEqual([{ name: 'first-pass', commit: history.commits[6].key }]);
    expect(map.ranges[0].files[0]).toMatchObject({ isCompacted: true, sequence: 8, snapshot: 11, rowCount: 80 });
  });

  test('the ranges that a compaction would join are those that Paimon did join', async () => {
    const { run, table } = await prepare(photos, undefined, { version: { snapshot: '10' } });
    const { compactions, ranges } = await run.withIo((io) => (table as LakeTable).rangeMap(io));
    expect(compactions.map(([start, end]) => ranges.slice(start, end).map(({ firstRowId }) => firstRowId))).toEqual([
      [0, 45],
    ]);
  });

  test('a condition is matched range by range', async () => {
    const { run, table } = await prepare(photos);
    const matched = await matchRanges(new Enquiry(run.runtime), table as LakeTable, 'score > 0.9');
    expect([...matched.values()]).toEqual(
      await values(photos, 'SELECT count(*) FROM t WHERE score > 0.9 GROUP BY place ORDER BY place'),
    );
  });
});
