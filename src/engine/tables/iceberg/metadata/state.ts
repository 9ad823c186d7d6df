// From the version that a user asks for to the snapshot and schema that it means.
import { badQuery, corrupt, fail } from '../../../base/failure';
import { millisOf, type TableVersion } from '../../versions';
import { MAIN, type Snapshot } from './table-metadata';
import { replacedField, type Schema } from './schema';
import type { ManifestStore } from './store';

export interface TableState {
  store: ManifestStore;
  branch: string;
  snapshot: Snapshot | undefined;
  /** What the rows are read as: the snapshot's schema in time travel, else the current one. */
  schema: Schema;
  /** Why the snapshot's files cannot be read as that. */
  conflict?: string;
}

const missing = ({ folder }: ManifestStore, what: string, advice: string): Error =>
  fail('not-found', `there is no ${what}`, { object: folder.name, advice });

function referenced(store: ManifestStore, name: string, isTag: boolean): Snapshot | undefined {
  const { metadata } = store;
  const reference = metadata.references.get(name);
  if (!reference && name === MAIN && !isTag) return undefined;
  if (reference?.isTag !== isTag) {
    const advice = reference ? `It is a ${isTag ? 'branch' : 'tag'}.` : 'See t$refs.';
    throw missing(store, `${isTag ? 'tag' : 'branch'} ${name}`, advice);
  }
  const snapshot = metadata.snapshot(reference.snapshot);
  if (snapshot) return snapshot;
  throw corrupt(`${name} is at snapshot ${reference.snapshot}, which its metadata does not hold`, {
    object: store.folder.name,
  });
}

/** The log knows what was current then, a rollback included. Other branches have only their ancestry. */
function snapshotAt(
  { metadata }: ManifestStore,
  head: Snapshot | undefined,
  branch: string,
  timeMs: number,
): Snapshot | undefined {
  const log = branch === MAIN ? metadata.log('snapshot-log') : [];
  if (log.length === 0) return metadata.ancestry(head).findLast((snapshot) => snapshot.timeMs <= timeMs);
  return metadata.snapshot(log.findLast((entry) => entry.timeMs <= timeMs)?.json.long('snapshot-id'));
}

export function resolveState(given: ManifestStore, { branch = MAIN, snapshot, tag, asOf }: TableVersion): TableState {
  const store = given.typedBy(given.metadata.currentSchema);
  const { metadata } = store;
  const head = referenced(store, branch, false);
  const past = (found: Snapshot | undefined, what: string): TableState => {
    if (!found) throw missing(store, what, 'See t$snapshots for those that have not expired.');
    const schema = metadata.schemaOf(found);
    return { store: store.typedBy(schema), branch, snapshot: found, schema };
  };
  if (tag !== undefined) return past(referenced(store, tag, true), `tag ${tag}`);
  if (asOf !== undefined) return past(snapshotAt(store, head, branch, millisOf(asOf)), `snapshot as old as ${asOf}`);
  if (snapshot === undefined) return { store, branch, snapshot: head, schema: metadata.currentSchema };
  if (!/^-?\d{1,20}$/.test(snapshot)) throw badQuery(`A snapshot is named by a whole number, not "${snapshot}"`);
  return past(
    metadata.snapshots.find(({ name }) => name === String(BigInt(snapshot))),
    `snapshot ${snapshot}`,
  );
}

/** The same files, read with a later schema. */
export function readAs(state: TableState, schema: Schema): TableState {
  const field =
    replacedField(state.schema, schema) ??
    schema.fields.find(({ id, nullable, fallback }) => !nullable && !fallback && !state.schema.paths.has(id));
  const conflict = field && `its older rows have no ${field.name} of the type ${field.declared}, as it was replaced`;
  return { ...state, schema, conflict };
}
