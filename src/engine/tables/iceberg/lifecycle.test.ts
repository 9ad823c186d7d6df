import { describe, expect, test } from 'vitest';
import { failureOf, prepare, query, values } from '../../../testing/engine';
import { dropped, filesOf, withMetadata } from '../../../testing/iceberg';
import { asDropped, pathsLike } from '../../../testing/warehouse';
import { isTarget, Paths } from './metadata/paths';

/** Long ids are kept as text, which the reader takes too. */
const rewritten = (table, edit) =>
  withMetadata(table, (text) => {
    const json = JSON.parse(text.replace(/(?<=: ?)-?\d{16,}/g, '"$&"'));
    edit(json);
    return JSON.stringify(json);
  });

function retyped(table, from, to) {
  return asDropped(
    rewritten(table, (json) => {
      const schema = json.schemas.find((known) => known['schema-id'] === json['current-schema-id']);
      const fields = schema.fields.map((field) => (field.type === from ? { ...field, type: to } : field));
      json.schemas.push({ ...schema, 'schema-id': 99, fields });
      json['current-schema-id'] = 99;
    }),
  );
}

const dateColumn = async (table) =>
  (await prepare(dropped(table))).fields.find(({ type }) => type.kind === 'date').name;

describe('a table that was replaced with another type for a partition column', () => {
  test.each(['timestamptz', 'string'])('still gives its old snapshot, after date became %s', async (type) => {
    const [name, [snapshot]] = [
      await dateColumn('identities'),
      await values(dropped('identities'), 'SELECT CAST(snapshot_id AS VARCHAR) FROM t$refs'),
    ];
    const days = await values(dropped('identities'), `SELECT "${name}" FROM t WHERE "${name}" IS NOT NULL`);
    expect(days.length).toBeGreaterThan(0);
    for (const day of days) {
      const sql = `SELECT * FROM t WHERE "${name}" = DATE '${day}'`;
      const past = await query(retyped('identities', 'date', type), sql, { version: { snapshot } });
      expect(past).toEqual(await query(dropped('identities'), sql));
    }
  });
});

test('a date may be promoted to a timestamp of nanoseconds', async () => {
  const source = asDropped(rewritten('buckets', () => undefined));
  const name = await dateColumn('buckets');
  const sql = `SELECT "${name}" FROM t WHERE "${name}" > DATE '1700-01-01' AND "${name}" < DATE '2200-01-01'`;
  const days = await values(source, sql);
  expect(days.length).toBeGreaterThan(0);
  expect(await values(retyped('buckets', 'date', 'timestamp_ns'), sql, { disabled: ['all'] })).toEqual(
    days.map((day) => `${day}T00:00:00`),
  );
});

describe('a table that a catalog has taken over', () => {
  function takenOver() {
    const files = filesOf('references');
    const later = rewritten('references', (json) => {
      json['last-updated-ms'] += 1;
      json.properties.owner = 'the catalog';
    });
    return files.set('metadata/00000-0a1b.metadata.json', later.get(pathsLike(later, /\.metadata\.json$/)[0]));
  }

  test('is read by the later file, although its number is lower', async () => {
    const files = takenOver();
    files.delete('metadata/version-hint.text');
    expect(await values(asDropped(files), "SELECT value FROM t$properties WHERE key = 'owner'")).toEqual([
      'the catalog',
    ]);
  });

  test('follows a hint, and says that it may be stale', async () => {
    const { table } = await prepare(asDropped(takenOver()));
    expect(table.info.notices.join()).toMatch(/00000-0a1b.*may be later/);
  });
});

test('a delete that may mean a moved file with a plain name is refused', () => {
  const target = new Paths(0, 's3://new/t', false).targetOf('s3://new/t/data/0.parquet');
  expect(() => isTarget('s3://old/t/data/0.parquet', target)).toThrow(/old address/);
  expect(isTarget('s3://old/t/data/a/0.parquet', target)).toBe(false);
  expect(isTarget('s3://new/t/data/data/0.parquet', target)).toBe(false);
});

test.each([
  ['an identifier field', (json) => (json.schemas[0]['identifier-field-ids'] = ['x'])],
  ['a manifest list', (json) => json.snapshots.forEach((snapshot) => (snapshot['manifest-list'] = 7))],
])('a fault in %s names the metadata file', async (_, edit) => {
  expect(await failureOf(query(asDropped(rewritten('references', edit))))).toMatchObject({
    kind: 'corrupt',
    object: expect.stringMatching(/\.metadata\.json$/),
  });
});
