// From the version that a user asks for to the snapshot and schema that it means.
import { badQuery, fail } from '../../../base/failure';
import type { IoContext } from '../../../io/object-reader';
import { millisOf, type TableVersion } from '../../versions';
import { Branch, MAIN } from './branch';
import type { Metadata } from './store';
import type { Schema } from './schema';
import type { Snapshot } from './snapshot';

export interface BranchState {
  branch: Branch;
  snapshot: Snapshot | undefined;
  /** What the rows are read as: the snapshot's schema in time travel, else the latest. */
  schema: Schema;
  /** The snapshot's own schema, where its files are read with a later one. */
  writtenAs?: Schema;
}

export interface TableState {
  own: BranchState;
  /** Its options are the ones in force. */
  latestSchema: Schema;
  /** In order: a partition is read from the first of these that has it. */
  readFrom: BranchState[];
  /** Every record of a primary-key table counts as a row. */
  isUnmerged?: boolean;
}

function missing(branch: Branch, what: string, advice: string): Error {
  const place = branch.name === MAIN ? '' : ` on the branch ${branch.name}`;
  return fail('not-found', `there is no ${what}${place}`, { object: branch.metadata.name, advice });
}

async function snapshotAt(branch: Branch, timeMs: number, context: IoContext): Promise<Snapshot | undefined> {
  const latest = await branch.latestSnapshot(context);
  if (!latest || latest.timeMs <= timeMs) return latest;
  const id = (await branch.firstWhere(latest.id, context, (snapshot) => snapshot.timeMs > timeMs)) - 1;
  return id > 0 ? branch.findSnapshot(id, context) : undefined;
}

/** Undefined if the version names no moment. */
async function travel(
  branch: Branch,
  { snapshot, tag, asOf }: TableVersion,
  context: IoContext,
): Promise<Snapshot | undefined> {
  const orFail = (found: Snapshot | undefined, what: string, advice: string): Snapshot => {
    if (!found) throw missing(branch, what, advice);
    return found;
  };
  if (tag !== undefined) return orFail(await branch.findTag(tag, context), `tag ${tag}`, 'Check its spelling.');
  if (snapshot !== undefined) {
    if (!/^\d{1,15}$/.test(snapshot)) throw badQuery(`A snapshot is named by a whole number, not "${snapshot}"`);
    return orFail(
      await branch.findSnapshot(Number(snapshot), context),
      `snapshot ${snapshot}`,
      'It may have expired: see t$snapshots.',
    );
  }
  if (asOf === undefined) return undefined;
  const found = await snapshotAt(branch, millisOf(asOf), context);
  return orFail(found, `snapshot as old as ${asOf}`, 'See t$snapshots for those that have not expired.');
}

async function stateOf(branch: Branch, past: Snapshot | undefined, context: IoContext): Promise<BranchState> {
  if (past) return { branch, snapshot: past, schema: await branch.schema(past.schemaId, context) };
  const snapshot = await branch.latestSnapshot(context);
  const from = snapshot?.schemaId ?? (await branch.firstSchemaId(context)) ?? 0;
  return { branch, snapshot, schema: await branch.latestSchema(from, context) };
}

async function openBranch(metadata: Metadata, name: string, context: IoContext): Promise<Branch | undefined> {
  const main = new Branch(metadata, MAIN);
  const branch = name === MAIN ? main : new Branch(metadata, name, main);
  return (await branch.firstSchemaId(context)) === undefined ? undefined : branch;
}

/** The other branch as it stood then. Paimon falls back on its first snapshot, and looks a tag up by name. */
async function travelBeside(
  other: Branch,
  own: Snapshot,
  { tag }: TableVersion,
  context: IoContext,
): Promise<Snapshot | undefined> {
  if (tag !== undefined) return travel(other, { tag }, context);
  return (await snapshotAt(other, own.timeMs, context)) ?? travel(other, { snapshot: '1' }, context);
}

export async function resolveState(metadata: Metadata, version: TableVersion, context: IoContext): Promise<TableState> {
  const branch = await openBranch(metadata, version.branch ?? MAIN, context);
  if (!branch) throw missing(new Branch(metadata, MAIN), `branch ${version.branch}`, 'Check its spelling.');
  const past = await travel(branch, version, context);
  const own = await stateOf(branch, past, context);
  const latestSchema = past ? await branch.latestSchema(past.schemaId, context) : own.schema;
  const [fallback, primary] = ['scan.fallback-branch', 'scan.primary-branch'].map((option) =>
    latestSchema.options.get(option)?.trim(),
  );
  const otherName = fallback || primary;
  if (!otherName || otherName === branch.name) return { own, latestSchema, readFrom: [own] };
  const other = await openBranch(metadata, otherName, context);
  if (!other) {
    branch.notices.add(
      `The table's options name the branch ${otherName}, which does not exist. As in Paimon, it is left out.`,
    );
    return { own, latestSchema, readFrom: [own] };
  }
  const beside = await stateOf(other, past && (await travelBeside(other, past, version, context)), context);
  return { own, latestSchema, readFrom: fallback ? [own, beside] : [beside, own] };
}

/** The same files, read with a later schema. */
export function readAs({ own, readFrom, latestSchema }: TableState, schema: Schema): TableState {
  const later = { ...own, schema, writtenAs: own.schema };
  return { own: later, latestSchema, readFrom: readFrom.map((state) => (state === own ? later : state)) };
}
