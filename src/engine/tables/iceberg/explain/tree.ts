// The tree from a snapshot to its manifests and their files.
import { scalarText } from '../../../data/scalar-text';
import type { Fields } from '../../decoding/record';
import { recordedOf, valueText } from '../../decoding/recorded';
import type { MetadataNode, Recorded } from '../../versions';
import type { ContentFile, Manifest } from '../metadata/manifests';
import type { Snapshot } from '../metadata/table-metadata';
import { metricEntries } from '../metadata/metrics';
import { nameOf } from '../metadata/paths';
import type { ManifestStore } from '../metadata/store';
import { partitionText } from '../plan/transforms';
import { fromBound } from '../metadata/values';

const METRICS = [
  'column_sizes',
  'value_counts',
  'null_value_counts',
  'nan_value_counts',
  'lower_bounds',
  'upper_bounds',
] as const;

const TITLES: Record<ContentFile['content'], string> = {
  data: 'Data file',
  positions: 'Position deletes',
  keys: 'Equality deletes',
  vector: 'Deletion vector',
};

/** By column, with bounds in the column's type. */
function metricsOf({ metadata }: ManifestStore, record: Fields): Recorded {
  return METRICS.flatMap((name) =>
    (metricEntries(record, name) ?? []).map(([id, value]): Recorded[number] => {
      const path = metadata.pathOf(id);
      const type = path?.at(-1)?.type;
      const bound = type && value instanceof Uint8Array ? fromBound(type, value) : undefined;
      const column = path?.map((field) => field.name).join('.') ?? `#${id}`;
      return [`${name}.${column}`, type && bound !== undefined ? scalarText(type, bound) : valueText(value)];
    }),
  );
}

function fileNode(store: ManifestStore, file: ContentFile): MetadataNode {
  const { content, status, path, bytes, rowCount, partition, record, entry, columnFiles } = file;
  const inherited = { sequence_number: file.sequence, snapshot_id: file.snapshot, first_row_id: file.firstRowId };
  const recorded = (): Recorded => [
    ...(entry.raw('data_file') ? recordedOf(entry, ['data_file']) : []),
    ...recordedOf(entry.raw('data_file') ? record : entry, METRICS),
    ...Object.entries(inherited).map(([name, value]): Recorded[number] => [`in effect.${name}`, valueText(value)]),
    ...metricsOf(store, record),
  ];
  const children = columnFiles?.map((own): MetadataNode => {
    return {
      kind: 'data',
      title: 'Column file',
      name: nameOf(own.path),
      bytes: own.bytes,
      recorded: () => recordedOf(own.record),
    };
  });
  return {
    kind: content === 'data' ? 'data' : 'deletes',
    title: TITLES[content],
    name: nameOf(path),
    status: status === 'existing' ? undefined : status,
    partition: partition.label,
    bytes,
    rows: rowCount,
    recorded,
    ...(children && { children: () => Promise.resolve(children) }),
  };
}

function summariesOf({ spec, summaries = [] }: Manifest): Recorded {
  return summaries.flatMap((summary, i) => {
    const field = spec?.fields.at(i);
    return summary.entries().map(([name, value]): Recorded[number] => {
      const bound = field?.type && value instanceof Uint8Array ? fromBound(field.type, value) : undefined;
      const text =
        field?.type && bound !== undefined ? partitionText(field.transform, field.type, bound) : valueText(value);
      return [`partitions.${field?.name ?? i}.${name}`, text];
    });
  });
}

function manifestNode(store: ManifestStore, manifest: Manifest, snapshot: Snapshot): MetadataNode {
  const { path, bytes, holdsDeletes, record } = manifest;
  const isNew = store.metadata.snapshot(manifest.snapshot) === snapshot;
  return {
    kind: 'manifest',
    title: holdsDeletes ? 'Delete manifest' : 'Manifest',
    name: nameOf(path),
    status: isNew ? 'added' : undefined,
    bytes,
    recorded: () => [...recordedOf(record, ['partitions', ...METRICS]), ...summariesOf(manifest)],
    children: async (context) => (await store.filesOf(manifest, context)).map((file) => fileNode(store, file)),
  };
}

export function treeOf(store: ManifestStore, snapshot: Snapshot): MetadataNode {
  const { json, name } = snapshot;
  const list = json.optional('text', 'manifest-list') ?? json.optional('text', 'root-manifest');
  const listed: MetadataNode['children'] = async (context) => {
    const { manifests, files } = await store.listingOf(snapshot, context);
    return [
      ...manifests.map((manifest) => manifestNode(store, manifest, snapshot)),
      ...files.map((file) => fileNode(store, file)),
    ];
  };
  const title = json.raw('manifest-list') === undefined ? 'Root manifest' : 'Manifest list';
  const between = (path: string): MetadataNode[] => [
    { kind: 'list', title, name: nameOf(path), recorded: () => [['path', path]], children: listed },
  ];
  return {
    kind: 'snapshot',
    title: 'Snapshot',
    name,
    recorded: () => recordedOf(json),
    children: list === undefined ? listed : () => Promise.resolve(between(list)),
  };
}
