// Iceberg's metadata tables, with Spark's column names. Times are in UTC.
import { groupBy, sumOf } from '../../../base/collections';
import { BINARY, BOOLEAN, type DataType, type Field, INT32, INT64, isNested, STRING } from '../../../data/types';
import type { IoContext } from '../../../io/object-reader';
import { type Cell, type HeldColumn, heldTable } from '../../opening/held-table';
import type { Fields } from '../../decoding/record';
import type { Relation, TableBasics } from '../../table';
import type { ContentFile, Manifest } from '../metadata/manifests';
import { MAIN, type TableMetadata } from '../metadata/table-metadata';
import { boundOf, countOf, metricEntries, type MetricName } from '../metadata/metrics';
import type { Partition } from '../metadata/partitions';
import { liveFiles } from '../plan/planning';
import type { IcebergField } from '../metadata/schema';
import type { TableState } from '../metadata/state';
import { partitionText } from '../plan/transforms';
import { fromBound } from '../metadata/values';

const TIME: DataType = { kind: 'timestamp', unit: 'ms', utc: true };
const CONTENT_CODES = { data: 0, positions: 1, vector: 1, keys: 2 };

type Build = (of: TableBasics, state: TableState, context: IoContext) => Relation | Promise<Relation>;

const field = (name: string, type: DataType): Field => ({ name, type, nullable: true });
const structOf = (members: [string, DataType][]): DataType => ({
  kind: 'struct',
  fields: members.map(([name, type]) => field(name, type)),
});
const listOf = (type: DataType): DataType => ({ kind: 'list', element: field('element', type) });
const mapOf = (key: DataType, value: DataType): DataType => ({
  kind: 'map',
  element: field(
    'entries',
    structOf([
      ['key', key],
      ['value', value],
    ]),
  ),
});

/** Columns that copy fields of a record. */
function copied(columns: [name: string, type: DataType][]): HeldColumn<{ record: Fields }>[] {
  return columns.map(([name, type]) => [name, type, ({ record }) => record.raw(name) as Cell]);
}

/** The fields of all the specs, as one struct. An unpartitioned table has no such column. */
function partitionColumn({ specs }: TableMetadata): HeldColumn<{ partition: Partition }>[] {
  const known = [...specs.values()].flatMap(({ fields }) =>
    fields.flatMap(({ id, name, type }) => (type ? [{ id, name, type }] : [])),
  );
  const fields = [...new Map(known.map((one) => [one.id, one])).values()].sort((a, b) => a.id - b.id);
  const cell = ({ partition: { spec, values } }: { partition: Partition }): Cell =>
    fields.map(({ id }) => values[spec.fields.findIndex((own) => own.id === id)]);
  return fields.length > 0 ? [['partition', structOf(fields.map(({ name, type }) => [name, type])), cell]] : [];
}

function readableMetrics({ schema }: TableState): HeldColumn<ContentFile> {
  const leaves = [...schema.paths.values()]
    .map((path): [string, IcebergField] => [path.map(({ name }) => name).join('.'), path[path.length - 1]])
    .filter(([, { type }]) => !isNested(type) && type.kind !== 'variant');
  const counts = ['column_size', 'value_count', 'null_value_count', 'nan_value_count'] as const;
  const typeOf = ({ type }: IcebergField): DataType =>
    structOf([
      ...counts.map((name): [string, DataType] => [name, INT64]),
      ['lower_bound', type],
      ['upper_bound', type],
    ]);
  const cellOf = (record: Fields, { id, type }: IcebergField): Cell => [
    ...counts.map((name) => countOf(record, `${name}s`, id)),
    boundOf(record, 'lower_bounds', id, type),
    boundOf(record, 'upper_bounds', id, type),
  ];
  return [
    'readable_metrics',
    structOf(leaves.map(([name, leaf]) => [name, typeOf(leaf)])),
    ({ record }) => leaves.map(([, leaf]) => cellOf(record, leaf)),
  ];
}

const filesWhere =
  (isShown: (file: ContentFile) => boolean): Build =>
  async (of, state, context) => {
    const metric = (name: MetricName, type: DataType): HeldColumn<ContentFile> => [
      name,
      mapOf(INT32, type),
      ({ record }) => metricEntries(record, name) as Cell,
    ];
    return heldTable<ContentFile>(of, (await liveFiles(state, context)).filter(isShown), [
      ['content', INT32, ({ content }) => CONTENT_CODES[content]],
      ['file_path', STRING, ({ path }) => path],
      ['file_format', STRING, ({ format }) => format.toUpperCase()],
      ['spec_id', INT32, ({ partition }) => partition.spec.id],
      ...partitionColumn(state.store.metadata),
      ['record_count', INT64, ({ rowCount }) => rowCount],
      ['file_size_in_bytes', INT64, ({ bytes }) => bytes],
      ...(['column_sizes', 'value_counts', 'null_value_counts', 'nan_value_counts'] as const).map((name) =>
        metric(name, INT64),
      ),
      ...(['lower_bounds', 'upper_bounds'] as const).map((name) => metric(name, BINARY)),
      ...copied([
        ['key_metadata', BINARY],
        ['split_offsets', listOf(INT64)],
        ['equality_ids', listOf(INT32)],
        ['sort_order_id', INT32],
      ]),
      ['first_row_id', INT64, ({ firstRowId }) => firstRowId],
      ...copied([
        ['referenced_data_file', STRING],
        ['content_offset', INT64],
        ['content_size_in_bytes', INT64],
      ]),
      readableMetrics(state),
      ['snapshot_id', INT64, ({ snapshot }) => snapshot],
      ['sequence_number', INT64, ({ sequence }) => sequence],
    ]);
  };

const idOf = (name: string | undefined): Cell => (name === undefined ? null : BigInt.asIntN(64, BigInt(name)));

const snapshots: Build = (of, { store: { metadata } }) =>
  heldTable(of, metadata.snapshots, [
    ['committed_at', TIME, ({ timeMs }) => timeMs],
    ['snapshot_id', INT64, ({ name }) => idOf(name)],
    ['parent_id', INT64, ({ parent }) => idOf(parent)],
    ['operation', STRING, ({ summary }) => summary.get('operation')],
    ['manifest_list', STRING, ({ json }) => json.optional('text', 'manifest-list')],
    ['summary', mapOf(STRING, STRING), ({ summary }) => [...summary].filter(([key]) => key !== 'operation')],
    ['sequence_number', INT64, ({ sequence }) => sequence],
  ]);

const history: Build = (of, { store: { metadata } }) => {
  const current = new Set(metadata.ancestry(metadata.snapshot(metadata.references.get(MAIN)?.snapshot)));
  const rows = metadata.log('snapshot-log').map(({ timeMs, json }) => {
    const name = String(json.long('snapshot-id'));
    return { timeMs, name, snapshot: metadata.snapshot(name) };
  });
  return heldTable(of, rows, [
    ['made_current_at', TIME, ({ timeMs }) => timeMs],
    ['snapshot_id', INT64, ({ name }) => idOf(name)],
    ['parent_id', INT64, ({ snapshot }) => idOf(snapshot?.parent)],
    ['is_current_ancestor', BOOLEAN, ({ snapshot }) => snapshot !== undefined && current.has(snapshot)],
  ]);
};

const refs: Build = (of, { store: { metadata } }) =>
  heldTable(
    of,
    [...metadata.references],
    [
      ['name', STRING, ([name]) => name],
      ['type', STRING, ([, { isTag }]) => (isTag ? 'TAG' : 'BRANCH')],
      ['snapshot_id', INT64, ([, { snapshot }]) => idOf(snapshot)],
      ['max_reference_age_in_ms', INT64, ([, { json }]) => json?.optional('long', 'max-ref-age-ms')],
      ['min_snapshots_to_keep', INT32, ([, { json }]) => json?.optional('long', 'min-snapshots-to-keep')],
      ['max_snapshot_age_in_ms', INT64, ([, { json }]) => json?.optional('long', 'max-snapshot-age-ms')],
    ],
  );

function summariesOf({ spec, summaries }: Manifest): Cell {
  return summaries?.map((summary, i) => {
    const own = spec?.fields.at(i);
    const bounds = ['lower_bound', 'upper_bound'].map((name) => {
      const bytes = summary.optional('bytes', name);
      const value = bytes && own?.type && fromBound(own.type, bytes);
      return own?.type && value !== undefined ? partitionText(own.transform, own.type, value) : null;
    });
    return [summary.raw('contains_null') as Cell, summary.raw('contains_nan') as Cell, ...bounds];
  });
}

const manifests: Build = async (of, { store, snapshot }, context) => {
  const counts = ['data', 'delete'].flatMap((content) =>
    Object.entries({ added: 'addedFiles', existing: 'keptFiles', deleted: 'removedFiles' } as const).map(
      ([status, key]): HeldColumn<Manifest> => [
        `${status}_${content}_files_count`,
        INT32,
        (manifest) => (manifest.holdsDeletes === (content === 'delete') ? manifest[key] : 0),
      ],
    ),
  );
  const summary = structOf([
    ['contains_null', BOOLEAN],
    ['contains_nan', BOOLEAN],
    ['lower_bound', STRING],
    ['upper_bound', STRING],
  ]);
  return heldTable<Manifest>(of, (await store.listingOf(snapshot, context)).manifests, [
    ['content', INT32, ({ holdsDeletes }) => holdsDeletes],
    ['path', STRING, ({ path }) => path],
    ['length', INT64, ({ bytes }) => bytes],
    ['partition_spec_id', INT32, ({ spec }) => spec?.id],
    ['added_snapshot_id', INT64, (manifest) => manifest.snapshot],
    ...counts,
    ['partition_summaries', listOf(summary), summariesOf],
  ]);
};

const partitions: Build = async (of, state, context) => {
  const { metadata } = state.store;
  const rows = Array.from(
    groupBy(await liveFiles(state, context), ({ partition }) => partition),
    ([partition, files]) => {
      const commits = files.flatMap(({ snapshot }) => metadata.snapshot(snapshot) ?? []);
      const last = commits.reduce((latest, next) => (next.timeMs > latest.timeMs ? next : latest), commits[0]);
      return { partition, files, last: commits.length > 0 ? last : undefined };
    },
  );
  type Row = (typeof rows)[number];
  const total = (
    name: string,
    type: DataType,
    code: number,
    amountOf: (file: ContentFile) => number,
  ): HeldColumn<Row> => [
    name,
    type,
    ({ files }) => sumOf(files, (file) => (CONTENT_CODES[file.content] === code ? amountOf(file) : 0)),
  ];
  const counts = (prefix: string, code: number): HeldColumn<Row>[] => [
    total(`${prefix}record_count`, INT64, code, ({ rowCount }) => rowCount),
    total(`${prefix}file_count`, INT32, code, () => 1),
  ];
  return heldTable<Row>(of, rows, [
    ...partitionColumn(metadata),
    ['spec_id', INT32, ({ partition }) => partition.spec.id],
    ...counts('', 0),
    total('total_data_file_size_in_bytes', INT64, 0, ({ bytes = 0 }) => bytes),
    ...counts('position_delete_', 1),
    ...counts('equality_delete_', 2),
    ['last_updated_at', TIME, ({ last }) => last?.timeMs],
    ['last_updated_snapshot_id', INT64, ({ last }) => idOf(last?.name)],
  ]);
};

const schemas: Build = (of, { store: { metadata } }) =>
  heldTable(of, metadata.schemas, [
    ['schema_id', INT32, ({ id }) => id],
    ['fields', STRING, ({ json }) => JSON.stringify(json.raw('fields'))],
    ['identifier_field_ids', listOf(INT32), ({ identifierIds }) => identifierIds],
    ['is_current', BOOLEAN, (schema) => schema === metadata.currentSchema],
  ]);

const metadataLog: Build = (of, { store: { metadata } }) =>
  heldTable(of, metadata.log('metadata-log'), [
    ['timestamp', TIME, ({ timeMs }) => timeMs],
    ['file', STRING, ({ json }) => json.text('metadata-file')],
  ]);

const properties: Build = (of, { store: { metadata } }) =>
  heldTable(
    of,
    [...metadata.properties],
    [
      ['key', STRING, ([key]) => key],
      ['value', STRING, ([, value]) => value],
    ],
  );

export const SYSTEM_TABLES: Record<string, Build> = {
  files: filesWhere(() => true),
  data_files: filesWhere(({ content }) => content === 'data'),
  delete_files: filesWhere(({ content }) => content !== 'data'),
  snapshots,
  history,
  refs,
  manifests,
  partitions,
  schemas,
  metadata_log: metadataLog,
  properties,
};
