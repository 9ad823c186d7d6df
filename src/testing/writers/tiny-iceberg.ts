// An Iceberg table at any location, for tests of how one is reached. Its nth commit adds the id n.
import { writeAvro } from '../../../scripts/fuzz/mutate-avro';
import { toUtf8 } from '../../engine/base/bytes';
import { range } from '../fixtures';
import type { Objects } from '../servers/mock-store';
import { parquetOf } from '../objects';

/** As doubles, neighbours among these would be equal. */
export const snapshotId = (commit: number): string => String(8_000_000_000_000_000_001n + BigInt(commit));

const record = (name: string, fields: object) => ({
  type: 'record',
  name,
  fields: Object.entries(fields).map(([field, type]) => ({ name: field, type })),
});
const ENTRY = record('entry', {
  status: 'int',
  data_file: record('file', {
    file_path: 'string',
    file_format: 'string',
    record_count: 'long',
    file_size_in_bytes: 'long',
  }),
});
const MANIFEST = record('manifest', { manifest_path: 'string', partition_spec_id: 'int' });

const varint = (value: number): number[] => (value < 128 ? [value] : [128 + (value % 128), ...varint(value >> 7)]);
const encoded = (value: number | string): number[] =>
  typeof value === 'number' ? varint(2 * value) : [...encoded(toUtf8(value).length), ...toUtf8(value)];

const avroOf = (schema: object, rows: (number | string)[][]): Uint8Array =>
  writeAvro({
    schema: toUtf8(JSON.stringify(schema)),
    count: rows.length,
    records: Uint8Array.from(rows.flat().flatMap(encoded)),
  });

export function tinyFiles(location: string, commits: number): Objects {
  return new Map(
    range(0, commits).flatMap((n) => {
      const data = parquetOf([n]);
      const manifests = range(0, n + 1).map((added) => [`${location}/metadata/${added}.avro`, 0]);
      return [
        [`data/${n}.parquet`, data],
        [`metadata/${n}.avro`, avroOf(ENTRY, [[1, `${location}/data/${n}.parquet`, 'PARQUET', 1, data.length]])],
        [`metadata/snap-${n}.avro`, avroOf(MANIFEST, manifests)],
      ];
    }),
  );
}

export function tinyMetadata(location: string, commits: number): string {
  return JSON.stringify({
    'format-version': 1,
    'table-uuid': '5f0c2a3e-1b7d-4c8e-9a6f-0d4e8b2c7a11',
    location,
    'last-updated-ms': commits,
    'last-column-id': 1,
    schema: { type: 'struct', fields: [{ id: 1, name: 'id', required: false, type: 'int' }] },
    'partition-spec': [],
    properties: { 'schema.name-mapping.default': '[{"field-id":1,"names":["id"]}]' },
    'current-snapshot-id': snapshotId(commits - 1),
    snapshots: range(0, commits).map((n) => ({
      'snapshot-id': snapshotId(n),
      'parent-snapshot-id': n > 0 ? snapshotId(n - 1) : undefined,
      'timestamp-ms': n,
      'manifest-list': `${location}/metadata/snap-${n}.avro`,
    })),
  }).replace(/"(\d{19})"/g, '$1');
}

/** A table of one Avro file that has a column `id`, and is said to have this many rows. */
export function tinyTableOf(data: Uint8Array, rowCount: number): Objects {
  const location = '/warehouse/tiny';
  return tinyFiles(location, 1)
    .set('data/0.avro', data)
    .set('metadata/0.avro', avroOf(ENTRY, [[1, `${location}/data/0.avro`, 'AVRO', rowCount, data.length]]))
    .set('metadata/v1.metadata.json', toUtf8(tinyMetadata(location, 1)));
}
