// Every physical version of the rows that pass a filter, through the commits that led to the open snapshot.
import { groupBy } from '../../base/collections';
import { type Failure, toFailure } from '../../base/failure';
import type { Field } from '../../data/types';
import type { Batch } from '../../data/vector';
import { slotsOf } from '../../query/plan';
import { whereClause } from '../../query/sql/where';
import { quoteIdentifier } from '../../query/sql/tokens';
import { RECORD_COLUMNS } from '../../tables/outline/buckets';
import type { LakeTable } from '../../tables/lake';
import type { Commit, History } from '../../tables/versions';
import type { Run } from '../run';
import { Scan } from '../scan';
import type { Enquiry } from './enquiry';
import { keyCondition, KeyTracing, MAX_KEYS, readAll } from './key-tracing';
import { ancestryOf, commitNamed, selectAll, versionsOf } from './line';
import { MAX_VERSIONS, type RowVersion, Tracing } from './tracing';

const MAX_COMMITS = 100;

export interface RowFates {
  /** The key's come first. */
  fields: Field[];
  keyCount: number;
  batches: Batch[];
  /** For each row, its versions in the order of their writing. */
  rows: RowVersion[][];
  /** Where a row is put together from its versions: for each, what they make in the open snapshot. */
  merged?: (RowVersion['values'] | undefined)[];
  /** Those that were looked through, oldest first. */
  commits: Commit[];
  /** Whether the table had commits before them. */
  hasEarlier: boolean;
  unread: { commit: Commit; failure: Failure }[];
  /** More versions match than are given. */
  isCut: boolean;
  /** The filter is on the key alone, so that no version of a row can have escaped it. */
  isByKey: boolean;
  /** The table has commits off this line: rolled back, or on other branches. */
  hasOthers: boolean;
}

type Visit = (table: LakeTable, commit: number | undefined) => Promise<void>;

/** Visits each commit, oldest first, and gives those that could not be read. */
type Walk = (visit: Visit, share: [from: number, to: number]) => Promise<RowFates['unread']>;

interface Traced {
  tracing: Tracing;
  unread: RowFates['unread'];
  merged?: Map<string, RowVersion['values']>;
  hasMore?: boolean;
}

/** Finds the keys first, so that all their records are shown, whichever of them pass the filter. */
async function traceKeys(run: Run, open: LakeTable, where: string, walk: Walk): Promise<Traced> {
  const { rowKey = [], merge } = open.info;
  const recordsOf = (table: LakeTable): LakeTable => table.keyed?.records() ?? table;
  const select = `SELECT ${rowKey.map(([name]) => quoteIdentifier(name)).join(', ')} FROM t${where}`;
  const finding = new Tracing(run, select, rowKey.length);
  const unsearched = await walk((table, commit) => finding.visit(recordsOf(table), commit), [0, 0.5]);
  const live = await readAll(run, open, `${select} LIMIT ${MAX_KEYS + 1}`);
  const keys = new Set([
    ...Array.from({ length: live.length }, (_, row) => keyCondition(rowKey, live, row)),
    ...finding.versions.map(({ values: [batch, row] }) => keyCondition(rowKey, finding.batches[batch], row)),
  ]);
  if (keys.size === 0) return { tracing: finding, unread: unsearched };
  const byKeys = ` WHERE ${[...keys].slice(0, MAX_KEYS).join(' OR ')}`;
  const tracing = new Tracing(run, selectAll(open.info, rowKey, ...RECORD_COLUMNS) + byKeys, rowKey.length);
  const keyed = new KeyTracing(run, tracing, rowKey, byKeys);
  const unread = await walk(
    async (table, commit) => {
      await tracing.visit(recordsOf(table), commit);
      await keyed.settle(table, commit);
    },
    [0.5, 1],
  );
  const merged = merge?.folds ? await keyed.mergedRows(open) : undefined;
  return { tracing, unread, merged, hasMore: keys.size > MAX_KEYS };
}

export async function traceRows(
  enquiry: Enquiry,
  open: LakeTable,
  history: History,
  condition: string,
): Promise<RowFates> {
  const { rowKey = [], merge } = open.info;
  const where = whereClause(condition);
  const run = enquiry.newRun();
  // A slip in the filter is reported before any commit is looked into.
  const { fields, query } = await Scan.plan(run, open, selectAll(open.info, rowKey) + where);
  const keySlots = slotsOf(query.outputs.slice(0, rowKey.length).map(({ expr }) => expr));
  const commits = ancestryOf(history, commitNamed(history, history.open)).slice(-MAX_COMMITS);
  const hasEarlier = commits[0].parent !== undefined || commits[0].id > 1;
  const walk: Walk = async (visit, [from, to]) => {
    const unread: RowFates['unread'] = [];
    let followsRead = !hasEarlier;
    for (const [i, commit] of commits.entries()) {
      await enquiry.pause();
      try {
        const table =
          commit.key === history.open
            ? open
            : await run.withIo((io) => versionsOf(open).withFilesOf(commit.version, io));
        await visit(table, followsRead ? commit.id : undefined);
        followsRead = true;
      } catch (error) {
        const failure = toFailure(error);
        if (commit.key === history.open || failure.kind === 'cancelled') throw error;
        unread.push({ commit, failure });
        followsRead = false;
      }
      enquiry.share = from + ((to - from) * (i + 1)) / commits.length;
    }
    return unread;
  };
  const traceValues = async (): Promise<Traced> => {
    const tracing = new Tracing(run, selectAll(open.info, rowKey) + where, rowKey.length);
    return { tracing, unread: await walk((table, commit) => tracing.visit(table, commit), [0, 1]) };
  };
  const {
    tracing,
    unread,
    merged,
    hasMore = false,
  } = await (merge ? traceKeys(run, open, where, walk) : traceValues());
  const { versions, batches } = tracing;
  // With no key, only rows that are equal in all their values are known to be one.
  const rows = groupBy(versions.slice(-MAX_VERSIONS), ({ values }) => {
    const key = tracing.textOf(values, 0, rowKey.length);
    return /^(null)?$/.test(key) && !merge ? tracing.textOf(values) : key;
  });
  return {
    fields,
    keyCount: rowKey.length,
    batches,
    rows: [...rows.values()],
    merged: merged && Array.from(rows.keys(), (key) => merged.get(key)),
    commits,
    hasEarlier,
    unread,
    isCut: hasMore || versions.length > MAX_VERSIONS,
    isByKey: merge !== undefined || slotsOf([query.filter]).every((slot) => keySlots.includes(slot)),
    hasOthers: history.others.length > 0,
  };
}
