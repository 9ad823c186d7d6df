// A view names a BLOB by its table, field and row id. It is followed to a table beside this one in the warehouse.
import { fromUtf8 } from '../../../base/bytes';
import { groupBy } from '../../../base/collections';
import { Cursor } from '../../../base/cursor';
import { corrupt, fail } from '../../../base/failure';
import { Memo } from '../../../base/memo';
import { partitionPoint } from '../../../base/search';
import { type BlobReference, isBlob, referenceAt, referenceVector } from '../../../data/blob-reference';
import { listRows, rangesOfSorted } from '../../../data/row-ranges';
import { scalarAt } from '../../../data/scalar';
import type { Vector } from '../../../data/vector';
import type { IoContext } from '../../../io/object-reader';
import type { Io } from '../../../io/service';
import type { StitchHooks } from '../../lake';
import { readOneColumn } from '../../stitch/aside';
import type { Group } from '../plan/groups';
import { Metadata } from '../metadata/store';
import { refusalOf } from '../metadata/options';
import { planGroups } from '../plan/planning';
import { planStitch } from '../plan/providers';
import { resolveState } from '../metadata/state';
import type { Step } from './steps';

const VIEW_MAGIC = 0x424c4f4256494557n;
const MAX_CHAIN = 8;

interface View {
  table: string;
  fieldId: number;
  rowId: number;
}

type ViewStep = Step & { kind: 'view' };

function parseView(bytes: Uint8Array): View {
  const cursor = new Cursor(bytes, 'a BLOB view');
  const version = cursor.uint8();
  if (version !== 1) throw fail('unsupported', `version ${version} of the BLOB view is not supported`);
  if (cursor.int64() !== VIEW_MAGIC) throw corrupt('a BLOB view has no signature');
  return { table: fromUtf8(cursor.take(cursor.uint32())), fieldId: cursor.uint32(), rowId: Number(cursor.int64()) };
}

/** An upstream table is read at its latest snapshot, once in each pass. */
const upstreams = new WeakMap<Io, Memo<string, Group[]>>();

function upstreamGroups(table: string, { folder, root }: ViewStep, context: IoContext): Promise<Group[]> {
  const [, database, name] = /^([^./\\]+)\.([^/\\$]+)$/.exec(table) ?? [];
  if (!database || !name) throw fail('unsupported', `a BLOB view into the table ${table} is not supported`);
  if (root.split('.db/').length > MAX_CHAIN) throw corrupt(`BLOB views lead through more than ${MAX_CHAIN} tables`);
  const metadata = new Metadata(folder, `${root}../../${database}.db/${name}/`);
  const memo = upstreams.get(context.io) ?? new Memo(16);
  upstreams.set(context.io, memo);
  return memo.get(`${context.ticket}:${metadata.name}`, context.ticket, async () => {
    const state = await resolveState(metadata, {}, context);
    const refusal = refusalOf(state.latestSchema, metadata.name);
    if (refusal) throw refusal;
    return (await planGroups({ ...state, readFrom: [state.own] }, context)).filter(
      ({ firstRowId }) => firstRowId !== undefined,
    );
  });
}

/** The views all name one field of one table. */
async function follow(
  views: readonly View[],
  step: ViewStep,
  hooks: StitchHooks,
  context: IoContext,
): Promise<[View, BlobReference | null][]> {
  const [{ table, fieldId }] = views;
  const groups = await upstreamGroups(table, step, context);
  const dangling = (what: string): Error =>
    fail('not-found', `a BLOB view names ${what} of ${table}, which is not there`);
  const groupOf = ({ rowId }: View): Group => {
    const group = groups.at(
      partitionPoint(groups.length, (i) => (groups[i].firstRowId ?? 0) + groups[i].rowCount > rowId),
    );
    if (!group || (group.firstRowId ?? 0) > rowId) throw dangling(`row ${rowId}`);
    return group;
  };
  const found: [View, BlobReference | null][] = [];
  for (const [group, own] of groupBy(views, groupOf)) {
    const field = group.origin.schema.fields.findIndex(({ id, type }) => id === fieldId && isBlob(type));
    if (field < 0) throw dangling(`the BLOB field ${fieldId}`);
    const positionOf = ({ rowId }: View): number => rowId - (group.firstRowId ?? 0);
    const wanted = rangesOfSorted(Float64Array.from(own, positionOf).sort());
    const { rows, column } = await readOneColumn(
      (slot) => planStitch(group, new Map([[slot, { path: [field], hidden: false }]]), true),
      wanted,
      hooks,
      context,
    );
    const places = new Map(Array.from(listRows(rows), (row, place) => [row, place]));
    for (const view of own) {
      const place = places.get(positionOf(view));
      if (place === undefined) throw dangling(`row ${view.rowId}`);
      found.push([view, referenceAt(column, place)]);
    }
  }
  return found;
}

export async function viewedBlobs(
  column: Vector,
  step: ViewStep,
  hooks: StitchHooks,
  context: IoContext,
): Promise<Vector> {
  const views = Array.from({ length: column.length }, (_, row) => {
    const bytes = scalarAt(column, row) as Uint8Array | null;
    return bytes && parseView(bytes);
  });
  const byField = groupBy(
    views.filter((view) => view !== null),
    ({ table, fieldId }) => `${fieldId}:${table}`,
  );
  const found = new Map(
    (await Promise.all([...byField.values()].map((same) => follow(same, step, hooks, context)))).flat(),
  );
  return referenceVector(views.map((view) => (view && found.get(view)) ?? null));
}
