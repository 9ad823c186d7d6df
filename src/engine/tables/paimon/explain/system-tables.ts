// Paimon's system tables, with its column names and its ways of printing values. Times are in UTC.
import { mapLimited } from '../../../base/async';
import { groupBy, sumOf } from '../../../base/collections';
import { fail } from '../../../base/failure';
import { daysFromCivil } from '../../../data/calendar';
import { BOOLEAN, type DataType, INT32, INT64, STRING } from '../../../data/types';
import type { IoContext } from '../../../io/object-reader';
import type { ColumnStatistics } from '../../../query/pruner';
import { type Cell, type HeldColumn, heldTable } from '../../opening/held-table';
import type { Relation, TableBasics } from '../../table';
import { BinaryRow } from '../values/binary-row';
import type { Origin } from '../plan/groups';
import { branchesBeside, snapshotsBetween, spanOf, tagsOf } from './history';
import { indexColumns } from '../indexes/system-table';
import { castText, objectText } from '../values/java-text';
import type { FileEntry, ManifestMeta } from '../metadata/manifests';
import { READS_AT_ONCE, readLiveFiles } from '../plan/planning';
import { formatOf } from '../plan/providers';
import type { Fields } from '../../decoding/record';
import type { Schema } from '../metadata/schema';
import type { TableState } from '../metadata/state';
import { fileStatistics } from '../plan/statistics';
import { isSameScalar, type PaimonField } from '../metadata/types';
import { writtenBy } from '../plan/written';

const TIME: DataType = { kind: 'timestamp', unit: 'ms', utc: false };
const TEXTS: DataType = { kind: 'list', element: { name: 'element', type: STRING, nullable: true } };

type Build = (of: TableBasics, state: TableState, context: IoContext) => Promise<Relation>;

/** Columns that copy keys of a JSON file. */
function copied(columns: [name: string, type: DataType, key: string][]): HeldColumn<{ json: Fields }>[] {
  return columns.map(([name, type, key]) => [
    name,
    type,
    ({ json }) => json.optional(type === STRING ? 'text' : 'long', key),
  ]);
}

function rowText(bytes: Uint8Array, { partitionKeys }: Schema): string {
  const row = new BinaryRow(bytes);
  const texts = partitionKeys.map((key, i) => {
    const value = i < row.arity ? row.get(i, key) : null;
    return value === null ? 'null' : castText(key, value);
  });
  return `{${texts.join(', ')}}`;
}

function statisticsText(
  entry: FileEntry,
  origin: Origin,
  show: (statistics: ColumnStatistics, field: PaimonField) => string | undefined,
): string {
  const written = writtenBy(entry, origin.schemas.get(entry.schemaId) as Schema, false);
  const members = origin.schema.fields
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map((field) => {
      const had = written.fields.get(field.id)?.field;
      const rows = entry.rowCount;
      const known = had ? fileStatistics({ entry, written, role: 'normal', start: 0 }, had) : { rows, nulls: rows };
      return `${field.name}=${show(had && !isSameScalar(had, field) ? { rows, nulls: known.nulls } : known, field) ?? 'null'}`;
    });
  return `{${members.join(', ')}}`;
}

const files: Build = async (of, { own }, context) => {
  const { files: live, origin } = await readLiveFiles(own, context);
  const bound = (end: 'min' | 'max') => (entry: FileEntry) =>
    statisticsText(entry, origin, ({ [end]: value }, field) =>
      value === undefined ? undefined : objectText(field, value),
    );
  const sources = ['APPEND', 'COMPACT'];
  return heldTable(of, live, [
    ['partition', STRING, ({ partition }) => rowText(partition, own.schema)],
    ['bucket', INT32, ({ bucket }) => bucket],
    ['file_path', STRING, (entry) => entry.externalPath ?? `${of.name}/${origin.partitions.dataFile(entry).paths[0]}`],
    ['file_format', STRING, formatOf],
    ['schema_id', INT64, ({ schemaId }) => schemaId],
    ['level', INT32, ({ level }) => level],
    ['record_count', INT64, ({ rowCount }) => rowCount],
    ['file_size_in_bytes', INT64, ({ bytes }) => bytes],
    ...(['min', 'max'] as const).map((end): HeldColumn<FileEntry> => [
      `${end}_key`,
      STRING,
      (entry) => keyText(entry, origin, end),
    ]),
    ['null_value_counts', STRING, (entry) => statisticsText(entry, origin, ({ nulls }) => nulls?.toString())],
    ['min_value_stats', STRING, bound('min')],
    ['max_value_stats', STRING, bound('max')],
    ['min_sequence_number', INT64, ({ minSequence }) => minSequence],
    ['max_sequence_number', INT64, ({ maxSequence }) => maxSequence],
    ['creation_time', TIME, ({ file }) => file.optional('long', '_CREATION_TIME')],
    ['deleteRowCount', INT64, ({ file }) => file.optional('long', '_DELETE_ROW_COUNT')],
    ['file_source', STRING, ({ file }) => sources.at(file.optional('number', '_FILE_SOURCE') ?? Infinity)],
    ['first_row_id', INT64, ({ firstRowId }) => firstRowId],
    ['write_cols', TEXTS, ({ writeCols }) => writeCols],
  ]);
};

function keyText({ file, schemaId }: FileEntry, { schemas }: Origin, end: 'min' | 'max'): Cell {
  const row = new BinaryRow(file.bytes(`_${end.toUpperCase()}_KEY`));
  const { primaryKeys, partitionKeys, byName } = schemas.get(schemaId) as Schema;
  const keys = primaryKeys.flatMap((name) => byName.get(name) ?? []).filter((key) => !partitionKeys.includes(key));
  if (row.arity === 0 || row.arity !== keys.length) return null;
  const texts = keys.map((key, i) => {
    const value = row.get(i, key);
    return value === null ? 'null' : objectText(key, value);
  });
  return `[${texts.join(', ')}]`;
}

const snapshots: Build = async (of, { own: { branch } }, context) => {
  const span = await spanOf(branch, context);
  return heldTable(
    of,
    span ? await snapshotsBetween(branch, span.earliest, span.latest, context) : [],
    copied([
      ['snapshot_id', INT64, 'id'],
      ['schema_id', INT64, 'schemaId'],
      ['commit_user', STRING, 'commitUser'],
      ['commit_identifier', INT64, 'commitIdentifier'],
      ['commit_kind', STRING, 'commitKind'],
      ['commit_time', TIME, 'timeMillis'],
      ['base_manifest_list', STRING, 'baseManifestList'],
      ['delta_manifest_list', STRING, 'deltaManifestList'],
      ['changelog_manifest_list', STRING, 'changelogManifestList'],
      ['total_record_count', INT64, 'totalRecordCount'],
      ['delta_record_count', INT64, 'deltaRecordCount'],
      ['changelog_record_count', INT64, 'changelogRecordCount'],
      ['watermark', INT64, 'watermark'],
      ['next_row_id', INT64, 'nextRowId'],
      ['operation', STRING, 'operation'],
      ['writer_version', STRING, 'writerVersion'],
    ]),
  );
};

/** Every id up to the latest is asked for, and one file can claim any id. */
const MAX_SCHEMAS = 100_000;

const schemas: Build = async (of, { own: { branch }, latestSchema }, context) => {
  if (latestSchema.id >= MAX_SCHEMAS) {
    throw fail('limit', `it has more than ${MAX_SCHEMAS} schemas to list`, { object: branch.metadata.name });
  }
  const ids = Array.from({ length: latestSchema.id + 1 }, (_, id) => id);
  const all = await mapLimited(ids, READS_AT_ONCE, (id) => branch.findSchema(id, context));
  const asJson = (name: string, key: string): HeldColumn<Schema> => [
    name,
    STRING,
    ({ json }) => JSON.stringify(json.raw(key)),
  ];
  return heldTable<Schema>(
    of,
    all.filter((schema) => schema !== undefined),
    [
      ['schema_id', INT64, ({ id }) => id],
      asJson('fields', 'fields'),
      asJson('partition_keys', 'partitionKeys'),
      asJson('primary_keys', 'primaryKeys'),
      asJson('options', 'options'),
      ...copied([
        ['comment', STRING, 'comment'],
        ['update_time', TIME, 'timeMillis'],
      ]),
    ],
  );
};

const manifests: Build = async (of, { own: { branch, snapshot, schema } }, context) => {
  const changelog = snapshot?.json.optional('text', 'changelogManifestList');
  const all = await branch.metadata.manifestsOf(snapshot, context);
  return heldTable<ManifestMeta>(
    of,
    changelog === undefined ? all : [...all, ...(await branch.metadata.manifestList(changelog, context))],
    [
      ['file_name', STRING, ({ name }) => name],
      ['file_size', INT64, ({ bytes }) => bytes],
      ['num_added_files', INT64, ({ addedFiles }) => addedFiles],
      ['num_deleted_files', INT64, ({ removedFiles }) => removedFiles],
      ['schema_id', INT64, ({ schemaId }) => schemaId],
      ['min_partition_stats', STRING, ({ partitions }) => rowText(partitions.min, schema)],
      ['max_partition_stats', STRING, ({ partitions }) => rowText(partitions.max, schema)],
      ['min_row_id', INT64, ({ minRowId }) => minRowId],
      ['max_row_id', INT64, ({ maxRowId }) => maxRowId],
    ],
  );
};

const partitions: Build = async (of, { own }, context) => {
  const { files: live, origin } = await readLiveFiles(own, context);
  const deleted = (entries: FileEntry[]): Cell => {
    const count = sumOf(
      entries.flatMap(({ name }) => origin.deletionVectors.get(name) ?? []),
      ({ cardinality = NaN }) => cardinality,
    );
    return Number.isNaN(count) ? null : count;
  };
  const created = ({ file }: FileEntry): number => file.optional('number', '_CREATION_TIME') ?? 0;
  return heldTable(
    of,
    [...groupBy(live, (entry) => origin.partitions.of(entry).label).values()],
    [
      ['partition', STRING, ([entry]) => origin.partitions.spelt(origin.partitions.of(entry).values, castText)],
      ['record_count', INT64, (entries) => sumOf(entries, ({ rowCount }) => rowCount)],
      ['file_size_in_bytes', INT64, (entries) => sumOf(entries, ({ bytes }) => bytes)],
      ['file_count', INT64, (entries) => entries.length],
      ['last_update_time', TIME, (entries) => entries.reduce((latest, entry) => Math.max(latest, created(entry)), 0)],
      // Only a catalog knows these, and `done`.
      ['created_at', TIME, () => null],
      ...['created_by', 'updated_by', 'options'].map((name): HeldColumn<FileEntry[]> => [name, STRING, () => null]),
      ['total_buckets', INT32, (entries) => entries[entries.length - 1].totalBuckets],
      ['done', BOOLEAN, () => false],
      ['deleted_record_count', INT64, deleted],
    ],
  );
};

function listed<T>(found: T | undefined, what: string, { name }: TableBasics): T {
  if (found !== undefined) return found;
  throw fail('unsupported', `its ${what} can only be found by listing, which this store cannot do`, {
    object: name,
    advice: 'One can still be opened by its name. To see them all, open the table from a folder.',
  });
}

/** Java writes a time as a list of its parts, and leaves out trailing zeros. */
function tagTime(json: Fields): Cell {
  const parts = json.raw('tagCreateTime');
  if (!Array.isArray(parts) || !parts.every((part) => typeof part === 'number')) return null;
  const [year, month, day, hour = 0, minute = 0, second = 0, nanos = 0] = parts;
  const ms =
    (((daysFromCivil({ year, month, day }) ?? NaN) * 24 + hour) * 60 + minute) * 60_000 +
    second * 1000 +
    Math.floor(nanos / 1e6);
  return Number.isSafeInteger(ms) ? ms : null;
}

/** Seconds, as Java's Duration prints them. */
function tagRetention(json: Fields): Cell {
  const seconds = json.raw('tagTimeRetained');
  if (typeof seconds !== 'number') return null;
  const parts = [`${Math.floor(seconds / 3600)}H`, `${Math.floor(seconds / 60) % 60}M`, `${seconds % 60}S`];
  return `PT${parts.filter((part) => !/^0\D$/.test(part)).join('') || '0S'}`;
}

const tags: Build = async (of, { own }, context) => {
  const rows = listed(await tagsOf(own.branch, context), 'tags', of).map(({ name, snapshot: { json } }) => ({
    name,
    json,
  }));
  return heldTable<(typeof rows)[number]>(of, rows, [
    ['tag_name', STRING, ({ name }) => name],
    ...copied([
      ['snapshot_id', INT64, 'id'],
      ['schema_id', INT64, 'schemaId'],
      ['commit_time', TIME, 'timeMillis'],
      ['record_count', INT64, 'totalRecordCount'],
    ]),
    ['create_time', TIME, ({ json }) => tagTime(json)],
    ['time_retained', STRING, ({ json }) => tagRetention(json)],
  ]);
};

const branches: Build = async (of, { own }, context) =>
  heldTable(of, listed(await branchesBeside(own.branch, context), 'branches', of), [
    ['branch_name', STRING, (name) => name],
  ]);

const options: Build = (of, { latestSchema }) =>
  Promise.resolve(
    heldTable(
      of,
      [...latestSchema.options],
      [
        ['key', STRING, ([key]) => key],
        ['value', STRING, ([, value]) => value],
      ],
    ),
  );

const tableIndexes: Build = async (of, { own: { branch, snapshot, schema } }, context) =>
  heldTable(of, (await branch.metadata.indexManifestOf(snapshot, context)).files, [
    ['partition', STRING, ({ partition }) => rowText(partition, schema)],
    ...indexColumns(schema),
  ]);

export const SYSTEM_TABLES: Record<string, Build> = {
  files,
  snapshots,
  schemas,
  manifests,
  partitions,
  tags,
  branches,
  options,
  table_indexes: tableIndexes,
};
