// One row group, from the cheapest check to the dearest. Statistics were judged before it became a split.
import { countRows, type RowRanges, subtract } from '../../data/row-ranges';
import { conjunctsOf, type Predicate, type Term, termsOf, testedSlot } from '../../query/plan';
import type { FileBatch, FileScanRequest, ReadContext } from '../file-reader';
import { applyConditionCache, candidateRows, recordVerdicts } from '../reading/page-pruning';
import { afterProbes } from '../reading/probe';
import { readUnit } from '../reading/read-unit';
import type { RowGroupPlan } from './plan';
import { bloomProbe } from './prune/bloom';
import { dictionaryProbe } from './prune/dictionary';
import { foregoneReason, judgedPages, loadPageIndexes, type PageIndexes, pagesOf } from './prune/pages';
import { RowGroup } from './row-group';

const PROBES = [
  ['dictionary', dictionaryProbe],
  ['bloom', bloomProbe],
] as const;

/** Past this, a bloom filter's one block is worth a round trip of its own. */
const LARGE_DICTIONARY_BYTES = 64 * 1024;

function isBloomCheaper(group: RowGroup, term: Term): boolean {
  const chunk = group.leafReader(testedSlot(term))?.chunk;
  return chunk?.bloomOffset !== undefined && chunk.dataOffset - chunk.start > LARGE_DICTIONARY_BYTES;
}

function prunePages(group: RowGroup, indexes: PageIndexes, pruning: Predicate, rows: RowRanges): RowRanges {
  const { counters, trace } = group.context;
  const kept = candidateRows(pruning, rows, (term) => {
    const verdicts = judgedPages(group, indexes, term);
    recordVerdicts(term, verdicts, group.context);
    return verdicts;
  });
  trace.skippedByPageIndex = subtract(rows, kept);
  if (kept.length > 0) counters.add('FilteredPageRows', countRows(trace.skippedByPageIndex));
  if (trace.pageChecks.length > 0) counters.add('PageIndexSelectedRanges', kept.length / 2);
  return kept;
}

/** What the indexes leave to be read, and what they leave undecided. */
async function consultIndexes(
  group: RowGroup,
  request: FileScanRequest,
): Promise<{ rows: RowRanges; filter: Predicate; indexes: PageIndexes }> {
  const { switches, trace, counters } = group.context;
  const { limit, bestFirst } = request;
  let { filter, pruning, rows } = request;
  let indexes: PageIndexes = new Map();
  const isFiltered = conjunctsOf(pruning).length > 0;

  const isBloomFirst = termsOf(pruning).some((term) => isBloomCheaper(group, term));
  for (const [level, probe] of isBloomFirst ? PROBES.toReversed() : PROBES) {
    if (!isFiltered || !switches[level]) continue;
    const left = await afterProbes(level, { filter, pruning }, (term) => probe(group, term), trace);
    if (!left) return { rows: [], filter, indexes };
    ({ filter, pruning } = left);
  }

  const readsEveryPage = !isFiltered && !bestFirst && Math.min(limit, countRows(rows)) === group.plan.rowCount;
  if (switches['page-index'] && !readsEveryPage) {
    const terms = termsOf(pruning).filter((term) => !foregoneReason(group, term));
    const judged = [...terms.map(testedSlot), bestFirst?.slot].filter((slot) => slot !== undefined);
    indexes = await loadPageIndexes(group, judged);
    rows = counters.time('PageIndexFilterTime', () => prunePages(group, indexes, pruning, rows));
    if (rows.length === 0) trace.fate = 'page-index';
  }
  return { rows: applyConditionCache(rows, request, trace), filter, indexes };
}

export async function pruneRowGroup(
  plan: RowGroupPlan,
  request: FileScanRequest,
  context: ReadContext,
): Promise<RowRanges> {
  return (await consultIndexes(new RowGroup(plan, context), request)).rows;
}

export async function* readRowGroup(
  plan: RowGroupPlan,
  request: FileScanRequest,
  context: ReadContext,
): AsyncGenerator<FileBatch, void> {
  const { bestFirst } = request;
  const group = context.counters.time('ReadPlanTime', () => new RowGroup(plan, context));
  const { rows, filter, indexes } = await consultIndexes(group, request);
  const canJump = [...group.readers.values()].every(({ offsetIndex }) => offsetIndex);
  const sorted = bestFirst && canJump ? pagesOf(group, indexes, bestFirst.slot) : undefined;
  yield* readUnit(group, { ...request, rows, filter }, typeof sorted === 'object' ? sorted : undefined);
}
