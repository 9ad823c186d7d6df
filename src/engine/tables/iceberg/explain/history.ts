// A table's snapshots and references, all of which its one metadata file holds.
import { toFailure } from '../../../base/failure';
import type { IoContext } from '../../../io/object-reader';
import { recordedOf } from '../../decoding/recorded';
import type { Commit, CommitKind, History, Recorded, Ref } from '../../versions';
import { MAIN, type Snapshot, TableMetadata } from '../metadata/table-metadata';
import type { TableState } from '../metadata/state';

const KINDS = new Map<string | undefined, CommitKind>([
  ['append', 'append'],
  ['replace', 'compaction'],
  ['overwrite', 'overwrite'],
  ['delete', 'delete'],
]);

function commitOf({ id, name, parent, timeMs, summary, json }: Snapshot, branch: string | undefined): Commit {
  const operation = summary.get('operation');
  const total = Number(summary.get('total-records'));
  // A writer that keeps totals leaves out only the changes that are zero.
  const count = (key: string): number | undefined => {
    const value = Number(summary.get(key) ?? (Number.isNaN(total) ? NaN : 0));
    return Number.isNaN(value) ? undefined : value;
  };
  return {
    id,
    name,
    key: name,
    parent,
    timeMs,
    version: { branch, snapshot: name },
    kind: KINDS.get(operation) ?? 'other',
    operation: operation ?? 'unknown',
    addedFiles: count('added-data-files'),
    removedFiles: count('deleted-data-files'),
    addedDeletes: count('added-delete-files'),
    addedRows: count('added-records'),
    removedRows: count('deleted-records'),
    totalRows: Number.isNaN(total) ? undefined : total,
    recorded: recordedOf(json),
  };
}

export function historyOf({ store: { metadata }, branch, snapshot }: TableState): History {
  const ofBranch = metadata.ancestry(metadata.snapshot(metadata.references.get(branch)?.snapshot));
  const line = !snapshot || ofBranch.includes(snapshot) ? ofBranch : metadata.ancestry(snapshot);
  const isOnLine = new Set(line);
  const refs = (areTags: boolean): Ref[] =>
    [...metadata.references].flatMap(([name, { isTag, snapshot: commit }]) =>
      isTag === areTags ? [{ name, commit }] : [],
    );
  return {
    span: line.length > 0 ? { earliest: line[0].id, latest: line[line.length - 1].id } : undefined,
    commits: line.map((known) => commitOf(known, branch === MAIN ? undefined : branch)),
    others: metadata.snapshots.filter((known) => !isOnLine.has(known)).map((known) => commitOf(known, undefined)),
    open: snapshot?.name,
    tags: refs(true),
    branches: refs(false),
  };
}

/** Snapshots don't record properties, but the metadata file that was written with one does, while the log keeps it. */
export async function propertiesAt({ store, snapshot }: TableState, context: IoContext): Promise<Recorded | undefined> {
  const { metadata } = store;
  if (!snapshot) return [...metadata.properties];
  const entry = metadata.log('metadata-log').find(({ timeMs }) => timeMs >= snapshot.timeMs);
  try {
    const then = entry
      ? await store.read(entry.json.text('metadata-file'), 'snapshot', context, (bytes) => TableMetadata.parse(bytes))
      : metadata;
    return then.snapshots.at(-1)?.name === snapshot.name ? [...then.properties] : undefined;
  } catch (error) {
    if (toFailure(error).kind === 'cancelled') throw error;
    return undefined;
  }
}
