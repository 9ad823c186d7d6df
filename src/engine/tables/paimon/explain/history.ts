// A branch's commits, tags and sibling branches.
import { mapLimited } from '../../../base/async';
import { sumOf } from '../../../base/collections';
import { toFailure } from '../../../base/failure';
import type { IoContext } from '../../../io/object-reader';
import { recordedOf } from '../../decoding/recorded';
import type { Commit, CommitKind, History } from '../../versions';
import { Branch, MAIN } from '../metadata/branch';
import type { Group } from '../plan/groups';
import type { DeletionVector } from '../metadata/manifests';
import { READS_AT_ONCE } from '../plan/planning';
import type { Snapshot } from '../metadata/snapshot';
import type { BranchState } from '../metadata/state';

/** The views read this many snapshots at most. */
const MAX_COMMITS = 200;
const MAX_BRANCHES = 12;
const MAX_COMMITS_BESIDE = 30;

export async function snapshotsBetween(
  branch: Branch,
  first: number,
  last: number,
  context: IoContext,
): Promise<Snapshot[]> {
  const ids = Array.from({ length: Math.max(0, last - first + 1) }, (_, i) => first + i);
  return (await mapLimited(ids, READS_AT_ONCE, (id) => branch.findSnapshot(id, context))).filter(
    (snapshot) => snapshot !== undefined,
  );
}

export async function spanOf(branch: Branch, context: IoContext): Promise<History['span']> {
  const latest = (await branch.latestSnapshot(context))?.id;
  if (latest === undefined) return undefined;
  return { earliest: (await branch.findSnapshot(1, context)) ? 1 : await branch.firstWhere(latest, context), latest };
}

export async function tagsOf(
  branch: Branch,
  context: IoContext,
): Promise<{ name: string; snapshot: Snapshot }[] | undefined> {
  const names = await branch.listed('tag', 'tag-', context);
  const tags = names && (await mapLimited(names, READS_AT_ONCE, (name) => branch.findTag(name, context)));
  return names?.flatMap((name, i) => (tags?.[i] ? [{ name, snapshot: tags[i] }] : []));
}

export function branchesBeside({ metadata }: Branch, context: IoContext): Promise<string[] | undefined> {
  return new Branch(metadata, MAIN).listed('branch', 'branch-', context);
}

/** The index manifest also changes when an index is built, or a file with deletes is dropped. */
async function marksRows({ metadata }: Branch, now: Snapshot, before: Snapshot, context: IoContext): Promise<boolean> {
  if (now.indexManifest === before.indexManifest) return false;
  const [vectors, older] = await Promise.all([now, before].map((known) => metadata.deletionVectorsOf(known, context)));
  const count = ({ cardinality, length }: DeletionVector): number => cardinality ?? length;
  return [...vectors].some(
    ([file, vector]) => !older.has(file) || count(vector) !== count(older.get(file) as DeletionVector),
  );
}

function kindOf({ id, json }: Snapshot, before: Snapshot | undefined): CommitKind {
  const kind = json.raw('commitKind');
  if (kind === 'COMPACT') return 'compaction';
  if (kind !== 'APPEND') return kind === 'OVERWRITE' ? 'overwrite' : 'other';
  if (!json.optional('number', 'deltaRecordCount') || (!before && id > 1)) return 'other';
  const nextRowId = json.raw('nextRowId');
  return nextRowId !== undefined && nextRowId === before?.json.raw('nextRowId') ? 'update' : 'append';
}

/** A branch starts with a copy of the snapshot that it was made from. */
const keyOf = ({ id, manifestLists }: Snapshot): string => `${id} ${manifestLists[1]}`;

async function commitOf(
  branch: Branch,
  now: Snapshot,
  before: Snapshot | undefined,
  countsFiles: boolean,
  context: IoContext,
): Promise<Commit> {
  const { id, timeMs, json, manifestLists } = now;
  const kind = kindOf(now, before);
  const commit: Commit = {
    id,
    name: String(id),
    key: keyOf(now),
    parent: before && keyOf(before),
    timeMs,
    version: { branch: branch.name === MAIN ? undefined : branch.name, snapshot: String(id) },
    kind,
    operation: json.optional('text', 'commitKind') ?? 'unknown',
    netRows: json.optional('number', 'deltaRecordCount'),
    totalRows: json.optional('number', 'totalRecordCount'),
    recorded: recordedOf(json),
  };
  const mayDelete = kind === 'overwrite' || kind === 'other';
  if (!mayDelete && !countsFiles) return commit;
  try {
    const manifests = await branch.metadata.manifestList(manifestLists[1], context);
    const [addedFiles, removedFiles] = [sumOf(manifests, (m) => m.addedFiles), sumOf(manifests, (m) => m.removedFiles)];
    const isDelete =
      mayDelete &&
      removedFiles === 0 &&
      !commit.netRows &&
      (before ? await marksRows(branch, now, before, context) : json.raw('operation') === 'DELETE');
    return { ...commit, kind: isDelete ? 'delete' : kind, addedFiles, removedFiles };
  } catch (error) {
    // One commit's lost metadata must not take the whole history with it.
    if (toFailure(error).kind === 'cancelled') throw error;
    return commit;
  }
}

function commitsOf(
  branch: Branch,
  snapshots: readonly Snapshot[],
  countsFiles: boolean,
  context: IoContext,
): Promise<Commit[]> {
  const before = new Map(snapshots.map((known) => [known.id + 1, known]));
  return mapLimited(snapshots, READS_AT_ONCE, (known) =>
    commitOf(branch, known, before.get(known.id), countsFiles, context),
  );
}

/** The latest commits of another branch, oldest first. */
async function commitsBeside({ metadata }: Branch, name: string, context: IoContext): Promise<Commit[]> {
  const main = new Branch(metadata, MAIN);
  const branch = name === MAIN ? main : new Branch(metadata, name, main);
  const last = (await branch.latestSnapshot(context))?.id ?? 0;
  const snapshots = await snapshotsBetween(branch, Math.max(1, last - MAX_COMMITS_BESIDE), last, context);
  return commitsOf(branch, snapshots, true, context);
}

export async function readHistory(
  { branch, snapshot }: BranchState,
  isWhole: boolean,
  context: IoContext,
): Promise<History> {
  const [span, tags, listed] = await Promise.all([
    spanOf(branch, context),
    tagsOf(branch, context),
    branchesBeside(branch, context),
  ]);
  const last = Math.min(
    span?.latest ?? 0,
    Math.max((snapshot?.id ?? 0) + MAX_COMMITS / 2, (span?.earliest ?? 0) + MAX_COMMITS),
  );
  const snapshots = span
    ? await snapshotsBetween(branch, Math.max(span.earliest, last - MAX_COMMITS), last, context)
    : [];
  // A tag may keep a snapshot that has expired.
  if (snapshot && snapshot.id < (span?.earliest ?? 0)) snapshots.unshift(snapshot);
  const commits = await commitsOf(branch, snapshots, isWhole, context);
  const names = [...new Set([MAIN, branch.name, ...(listed ?? [])])];
  const lines = await mapLimited(names, 2, async (name) => {
    if (name === branch.name) return last === span?.latest ? commits : [];
    return isWhole && names.indexOf(name) < MAX_BRANCHES ? commitsBeside(branch, name, context) : [];
  });
  const tagged = await mapLimited(
    tags?.filter(({ snapshot: { id } }) => id < (span?.earliest ?? 0)) ?? [],
    READS_AT_ONCE,
    async (tag) => {
      const commit = await commitOf(branch, tag.snapshot, undefined, isWhole, context);
      return { ...commit, version: { branch: commit.version.branch, tag: tag.name } };
    },
  );
  const byKey = new Map([...lines.toReversed().flat(), ...tagged].map((commit) => [commit.key, commit]));
  const own = commits.map((commit) => tagged.find(({ key }) => key === commit.key) ?? commit);
  for (const { key } of own) byKey.delete(key);
  return {
    span,
    commits: own,
    others: [...byKey.values()],
    open: snapshot && keyOf(snapshot),
    tags: tags?.map(({ name, snapshot: known }) => ({ name, commit: keyOf(known) })),
    branches: listed && names.map((name, i) => ({ name, commit: lines[i].at(-1)?.key })),
  };
}

/** A compacted file doesn't say which commit wrote it, so recent commits are searched for the one that added it. */
export async function findCompactions(
  { branch, snapshot }: BranchState,
  groups: readonly Group[],
  context: IoContext,
): Promise<Map<string, number>> {
  const { metadata } = branch;
  const compacted = groups.flatMap(({ files }) => files.flatMap(({ entry }) => (entry.isCompacted ? [entry] : [])));
  const wanted = new Set(compacted.map(({ name }) => name));
  const oldest = compacted.reduce((least, { maxSequence }) => Math.min(least, maxSequence), Infinity);
  const found = new Map<string, number>();
  const first = Math.max(oldest + 1, (snapshot?.id ?? 0) - MAX_COMMITS, 1);
  for (let last = snapshot?.id ?? 0; last >= first && found.size < wanted.size; last -= READS_AT_ONCE) {
    for (const { id, json, manifestLists } of await snapshotsBetween(
      branch,
      Math.max(first, last - READS_AT_ONCE + 1),
      last,
      context,
    )) {
      if (json.raw('commitKind') === 'APPEND') continue;
      const entries = await mapLimited(
        await metadata.manifestList(manifestLists[1], context),
        READS_AT_ONCE,
        (manifest) => metadata.entriesOf(manifest, context),
      );
      for (const { name, isAdded } of entries.flat()) if (isAdded && wanted.has(name)) found.set(name, id);
    }
  }
  return found;
}
