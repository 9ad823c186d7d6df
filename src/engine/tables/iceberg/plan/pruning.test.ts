import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { newRuntime, observe, query, values } from '../../../../testing/engine';
import { casesOf, dropped, withMetadata } from '../../../../testing/iceberg';
import { asDropped } from '../../../../testing/warehouse';
import type { RequestRecord } from '../../../profile/requests';

// The tables are described in fixtures/iceberg/README.md.
const COUNT = 'SELECT count(*) AS n FROM t';

function fetched({ requests }: { requests: RequestRecord[] }) {
  const like = (pattern: RegExp) => [
    ...new Set(requests.map(({ object }) => object).filter((name) => pattern.test(name))),
  ];
  const deletes = new Set(requests.filter(({ purpose }) => purpose === 'deletes').map(({ object }) => object));
  return {
    manifests: like(/-m\d+\.avro$/),
    deletes: [...deletes],
    data: like(/\/data\//).filter((name) => !deletes.has(name)),
  };
}

/** From the cases, oldest first. */
const snapshotsOf = (table: string) => [...new Set(casesOf(table).flatMap(({ version }) => version.snapshot ?? []))];

describe('manifests and partitions', () => {
  const transforms = dropped('transforms');
  const NO_BOUNDS = { disabled: ['file-group'] };

  // Each of its three manifests holds four neighbouring rows, or the row of NULLs, and each file one row.
  test.each([
    'price = 1.28',
    "s = '\uffee\uffeex'",
    "b = X'feff01'",
    "date_m = DATE '2024-03-01'",
    "date_d = DATE '2024-02-29'",
    "time_m = TIMESTAMP '2024-03-01 00:00:00'",
    "time_d = TIMESTAMP '2024-03-01 00:00:00'",
    "time_h = TIMESTAMP '2024-02-29 23:59:59.999999'",
    'date_y IS NULL',
  ])('%s fetches one manifest and one file', async (filter) => {
    const seen = await observe(transforms, `SELECT id FROM t WHERE ${filter}`, NO_BOUNDS);
    const { manifests, data } = fetched(seen);
    expect([seen.rows.length, manifests.length, data.length, seen.counters.ManifestsFiltered]).toEqual([1, 1, 1, 2]);
  });

  test.each(['date_y', 'time_y'])('the years of %s prune', async (column) => {
    const seen = await observe(transforms, `SELECT id FROM t WHERE ${column} >= '2024-01-01'`, NO_BOUNDS);
    expect([seen.rows.length, fetched(seen).manifests.length, seen.removed.partition]).toEqual([2, 1, 2]);
  });

  // The least value's partition has wrapped round, so its file is opened too.
  test.each(['i = 10', 'l = 4294967296'])('%s is pruned by a truncated integer', async (filter) => {
    const seen = await observe(transforms, `SELECT id FROM t WHERE ${filter}`, NO_BOUNDS);
    expect([seen.rows, fetched(seen).data.length]).toEqual([['{"id":6}'], 2]);
  });

  test('each level has its switch', async () => {
    const without = async (...disabled: string[]) =>
      fetched(await observe(transforms, 'SELECT id FROM t WHERE price = 1.28', { disabled }));
    expect((await without('manifest')).manifests).toHaveLength(3);
    expect((await without('manifest')).data).toHaveLength(1);
    expect((await without('partition')).data).toHaveLength(4);
  });

  test.each([
    'i = -11',
    'l = -4294967296',
    'price = -1.29',
    "s = 'é日本'",
    "b = X'7f80'",
    "d = DATE '1969-12-31'",
    "instant = TIMESTAMP '1969-12-31 00:00:00'",
    "wall = TIMESTAMP '2024-03-01 00:00:00'",
  ])('%s opens one bucket', async (filter) => {
    const seen = await observe(dropped('buckets'), `SELECT id FROM t WHERE ${filter}`);
    expect([seen.rows.length, fetched(seen).data.length, seen.removed.partition]).toEqual([1, 1, 8]);
  });

  test('an unknown transform only stops pruning', async () => {
    const source = asDropped(withMetadata('buckets', (json) => json.replaceAll('bucket[1000]', 'scatter[1000]')));
    const seen = await observe(source, 'SELECT id FROM t WHERE i = -11');
    expect([seen.rows, fetched(seen).data.length]).toEqual([['{"id":1}'], 9]);
    expect(await query(source)).toEqual(await query(dropped('buckets')));
  });

  test("a file's bounds rule it out", async () => {
    const seen = await observe(dropped('references'), 'SELECT id FROM t WHERE id = 9');
    expect([seen.fates, fetched(seen).data.length]).toEqual([['file-group', 'file-group', 'read'], 1]);
  });
});

describe('deletes are fetched only for files that are read', () => {
  test('position deletes, by partition and by bounds', async () => {
    const options = { version: { snapshot: snapshotsOf('position_deletes')[2] }, disabled: ['manifest'] };
    const deletesFor = async (filter: string) =>
      fetched(await observe(dropped('position_deletes'), `SELECT id FROM t WHERE ${filter}`, options)).deletes;
    expect(await deletesFor('id >= 0')).toHaveLength(2);
    expect(await deletesFor("region = 'north'")).toEqual([expect.stringContaining('region=north')]);
    expect(await deletesFor("region = 'south'")).toEqual([]);
    expect(await deletesFor('id > 100')).toEqual([]);
  });

  test('vectors, and no position file that a vector has replaced', async () => {
    const deletesFor = async (filter: string) =>
      fetched(await observe(dropped('upgraded'), `SELECT id FROM t WHERE ${filter}`)).deletes;
    expect(await deletesFor('id < 4')).toEqual([expect.stringMatching(/\.puffin$/)]);
    expect(await deletesFor('id > 8')).toEqual([expect.stringMatching(/-deletes\.parquet$/)]);
    expect(await deletesFor('id > 100')).toEqual([]);
  });

  test('an equality delete stays in its partition', async () => {
    const deletesFor = async (filter: string) =>
      fetched(await observe(dropped('equality_deletes'), `SELECT id FROM t WHERE id >= 10 AND ${filter}`)).deletes;
    const [north, south] = [await deletesFor("region = 'north'"), await deletesFor("region = 'south'")];
    expect(north.filter((name) => !south.includes(name)).length).toBeGreaterThan(0);
    expect(south.filter((name) => !north.includes(name)).length).toBeGreaterThan(0);
    expect(await deletesFor("region = 'west'")).toEqual([]);
  });
});

describe('a count comes from metadata only when no delete can change it', () => {
  test.each([
    ['no deletes', 'copy_on_write', COUNT],
    ['a whole partition', 'copy_on_write', `${COUNT} WHERE region = 'north'`],
    ['vectors, whose sizes are recorded', 'lineage', COUNT],
    ['equality deletes that a compaction has applied', 'upserts', COUNT],
  ])('%s', async (_, table, sql) => {
    const seen = await observe(dropped(table), sql);
    expect(seen.rows).toEqual(await query(dropped(table), sql, { disabled: ['all'] }));
    expect(fetched(seen)).toMatchObject({ data: [], deletes: [] });
  });

  test.each(['position_deletes', 'upgraded', 'equality_deletes'])('%s reads its deletes', async (table) => {
    const seen = await observe(dropped(table), COUNT);
    expect(seen.rows).toEqual([`{"n":${(await values(dropped(table), 'SELECT id FROM t')).length}}`]);
    expect(fetched(seen).deletes.length).toBeGreaterThan(0);
  });
});

test.each(['position_deletes', 'equality_deletes', 'upserts', 'upgraded'])(
  "caches filled by one version of %s don't change another's rows",
  async (table) => {
    const [source, runtime, cases] = [dropped(table), newRuntime(), casesOf(table)];
    for (const { sql, version, rows } of cases.toReversed().filter(({ sql }) => !sql.includes('$'))) {
      expect((await query(source, sql, { runtime, version })).sort(), sql).toEqual(rows.toSorted());
    }
  },
);

test('random filters give the same rows with the optimisations off', async () => {
  const shipments = dropped('shipments');
  const pick = (text: string) => fc.constantFrom(...text.split('|'));
  const compared = (columns: string, constants: string) =>
    fc.tuple(pick(columns), pick('=|<|>=|<>'), pick(constants)).map((words) => words.join(' '));
  const term = fc.oneof(
    compared('id|_row_id|_pos|_last_updated_sequence_number', '0|6|8|700|1745|2417|2800'),
    compared('shipped_at', "'2026-04-01'|'2026-04-30 17:30:00'|'2026-05-01'|'2026-05-20'"),
    pick("status = 'held'|note IS NULL|cost > 300|_row_id IS NULL"),
  );
  const join = (part: fc.Arbitrary<string>) =>
    fc.tuple(part, pick('AND|OR|AND NOT'), part).map(([left, word, right]) => `(${left} ${word} ${right})`);
  const shapes = pick(
    'id FROM t WHERE # LIMIT 5 OFFSET 700|id, _row_id FROM t WHERE # ORDER BY id DESC LIMIT 4|count(*), min(id), max(_row_id) FROM t WHERE #',
  );
  const snapshots = fc.constantFrom(...snapshotsOf('shipments').slice(3));
  const isSame = fc.asyncProperty(fc.oneof(term, join(term)), shapes, snapshots, async (filter, shape, snapshot) => {
    const [sql, version] = [`SELECT ${shape.replace('#', filter)}`, { snapshot }];
    expect(await query(shipments, sql, { version, workers: 2 })).toEqual(
      await query(shipments, sql, { version, disabled: ['all'] }),
    );
  });
  await fc.assert(isSame, { seed: 1, unbiased: true, numRuns: 40 });
});
