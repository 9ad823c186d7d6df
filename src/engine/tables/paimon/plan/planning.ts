// From a snapshot to its groups of live files, reading only the manifests that are wanted.
import { mapLimited } from '../../../base/async';
import { fail } from '../../../base/failure';
import type { IoContext } from '../../../io/object-reader';
import { type Group, groupFiles, type Origin } from './groups';
import { isKeyed } from '../keyed/keys';
import { isPending } from '../keyed/sections';
import { type FileEntry, liveFiles, type ManifestMeta } from '../metadata/manifests';
import { Partitions } from './partitions';
import { tracksRows } from '../metadata/schema';
import type { BranchState, TableState } from '../metadata/state';

export const READS_AT_ONCE = 12;

export type ManifestFilter = (manifest: ManifestMeta) => boolean;

export async function readLiveFiles(
  state: BranchState,
  context: IoContext,
  isWanted: ManifestFilter = () => true,
): Promise<{ files: FileEntry[]; origin: Origin }> {
  const { branch, snapshot, schema } = state;
  const { metadata } = branch;
  const { counters } = context;
  const readEntries = async (): Promise<FileEntry[][]> =>
    mapLimited((await metadata.manifestsOf(snapshot, context)).filter(isWanted), READS_AT_ONCE, (manifest) =>
      metadata.entriesOf(manifest, context),
    );
  const [entries, deletionVectors] = await counters.wait(
    'ManifestReadTime',
    Promise.all([readEntries(), metadata.deletionVectorsOf(snapshot, context)]),
  );
  const files = counters.time('GroupingTime', () => liveFiles(entries));
  const schemas = await mapLimited([...new Set(files.map(({ schemaId }) => schemaId))], READS_AT_ONCE, (id) =>
    branch.schema(id, context),
  );
  counters.merge({ ManifestsRead: entries.length, FilesPlanned: files.length });
  const partitions = new Partitions(metadata, schema);
  return {
    files,
    origin: { ...state, partitions, deletionVectors, schemas: new Map(schemas.map((known) => [known.id, known])) },
  };
}

function checkAlike({ schema: own }: BranchState, { branch, schema }: BranchState): void {
  const outline = ({ fields, partitionKeys }: typeof own): string =>
    JSON.stringify([fields.map(({ name, declared }) => [name, declared]), partitionKeys.map(({ name }) => name)]);
  const mixesKinds = [own, schema].some(isKeyed) && [own, schema].some(tracksRows);
  if (outline(own) === outline(schema) && !mixesKinds) return;
  const difference = mixesKinds ? 'is a table of another kind' : 'has other columns than this one';
  throw fail('unsupported', `partitions are also read from the branch ${branch.name}, which ${difference}`, {
    object: branch.metadata.name,
  });
}

export async function planGroups(
  { own, readFrom }: TableState,
  context: IoContext,
  isWanted?: ManifestFilter,
): Promise<Group[]> {
  let groups: Group[] = [];
  for (const state of readFrom) {
    if (state !== own) checkAlike(own, state);
    const { files, origin } = await readLiveFiles(state, context, isWanted);
    // As in Paimon, a branch does not have a partition until a read can see one of its files.
    const taken = new Set(groups.flatMap((group) => (isPending(group) ? [] : [group.partition.label])));
    const fresh = taken.size === 0 ? files : files.filter((file) => !taken.has(origin.partitions.of(file).label));
    groups = groups.concat(context.counters.time('GroupingTime', () => groupFiles(fresh, origin)));
  }
  return groups;
}
