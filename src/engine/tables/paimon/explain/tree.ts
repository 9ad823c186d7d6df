// The tree from a snapshot to its manifests and their files.
import type { IoContext } from '../../../io/object-reader';
import { recordedOf } from '../../decoding/recorded';
import type { MetadataNode } from '../../versions';
import type { DeletionVector, FileEntry, ManifestMeta } from '../metadata/manifests';
import { Partitions } from '../plan/partitions';
import type { Snapshot } from '../metadata/snapshot';
import type { BranchState } from '../metadata/state';

const LISTS = [
  ['baseManifestList', 'Base manifest list'],
  ['deltaManifestList', 'Delta manifest list'],
  ['changelogManifestList', 'Changelog manifest list'],
];

export function treeOf(
  { branch: { metadata }, schema }: BranchState,
  { id, json, indexManifest }: Snapshot,
): MetadataNode {
  const partitions = new Partitions(metadata, schema);
  const fileNode = (entry: FileEntry): MetadataNode => ({
    kind: 'data',
    title: 'Data file',
    name: entry.name,
    status: entry.isAdded ? 'added' : 'removed',
    partition: partitions.of(entry).label,
    bytes: entry.bytes,
    rows: entry.rowCount,
    recorded: () => [...recordedOf(entry.entry, ['_FILE']), ...recordedOf(entry.file)],
  });
  const manifestNode = (manifest: ManifestMeta, isNew: boolean): MetadataNode => ({
    kind: 'manifest',
    title: 'Manifest',
    name: manifest.name,
    status: isNew ? 'added' : undefined,
    bytes: manifest.bytes,
    recorded: () => recordedOf(manifest.record),
    children: async (context) => (await metadata.entriesOf(manifest, context)).map(fileNode),
  });
  const vectorNode = ([file, { index, length, cardinality, entry, range }]: [
    string,
    DeletionVector,
  ]): MetadataNode => ({
    kind: 'deletes',
    title: 'Deletion vector',
    name: file,
    partition: partitions.of(index).label,
    bytes: length,
    rows: cardinality,
    recorded: () => [...recordedOf(entry, ['_DELETIONS_VECTORS_RANGES']), ...recordedOf(range)],
  });
  const listNode = (
    title: string,
    name: string,
    children: (io: IoContext) => Promise<MetadataNode[]>,
  ): MetadataNode => ({
    kind: 'list',
    title,
    name,
    recorded: () => [['path', `manifest/${name}`]],
    children,
  });
  const lists = LISTS.flatMap(([key, title]) => {
    const name = json.optional('text', key);
    const listed = async (context: IoContext): Promise<MetadataNode[]> =>
      (await metadata.manifestList(name ?? '', context)).map((manifest) => manifestNode(manifest, key !== LISTS[0][0]));
    return name === undefined ? [] : [listNode(title, name, listed)];
  });
  const vectors = async (context: IoContext): Promise<MetadataNode[]> =>
    Array.from(await metadata.deletionVectorsOf({ indexManifest }, context), vectorNode);
  const children = indexManifest === undefined ? lists : [...lists, listNode('Index manifest', indexManifest, vectors)];
  return {
    kind: 'snapshot',
    title: 'Snapshot',
    name: String(id),
    recorded: () => recordedOf(json),
    children: () => Promise.resolve(children),
  };
}
