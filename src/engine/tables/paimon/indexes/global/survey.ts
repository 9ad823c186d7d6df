// Which global indexes span each group, and whether they are fresh there.
import { mapLimited } from '../../../../base/async';
import { groupBy, obtain, sumOf } from '../../../../base/collections';
import { partitionPoint } from '../../../../base/search';
import type { IoContext } from '../../../../io/object-reader';
import type { Coverage } from '../../../lake';
import { whyUnusable } from '../../../stitch/dispensable';
import type { Group } from '../../plan/groups';
import type { IndexFile } from '../../metadata/manifests';
import { READS_AT_ONCE } from '../../plan/planning';
import { type Build, buildsOf } from './builds';
import { doubtOfType, freshnessIn, type Judgement, unproven } from './freshness';

export interface Cover extends Omit<Coverage, 'index'> {
  build: Build;
}

export type Survey = Map<Group, Cover[]>;

interface Span extends Pick<Cover, 'start' | 'end'> {
  group: Group;
}

const firstOf = ({ firstRowId = 0 }: Group): number => firstRowId;

/** `groups` are disjoint, and in order. */
function spansOf({ summary: { firstRowId, rowCount } }: Build, groups: readonly Group[]): Span[] {
  const from = partitionPoint(groups.length, (i) => firstOf(groups[i]) + groups[i].rowCount > firstRowId);
  const to = partitionPoint(groups.length, (i) => firstOf(groups[i]) >= firstRowId + rowCount);
  return groups.slice(from, to).map((group) => ({
    group,
    start: Math.max(0, firstRowId - firstOf(group)),
    end: Math.min(group.rowCount, firstRowId + rowCount - firstOf(group)),
  }));
}

/** A build leaves out the rows that were deleted by then, and no others. */
function doubtOfCount({ summary, listedRows }: Build, spans: readonly Span[]): Judgement | undefined {
  const live = sumOf(spans, ({ group: { deletes }, start, end }) =>
    Math.max(0, end - start - (deletes ? (deletes.cardinality ?? Infinity) : 0)),
  );
  return summary.isSearchable && listedRows < live
    ? unproven(`Its files list ${listedRows} rows of the ${live} that it spans.`)
    : undefined;
}

/** `groups` are of one branch. `isWanted` takes a top-level field's position. */
export async function surveyIndexes(
  files: readonly IndexFile[],
  groups: readonly Group[],
  isWanted: (field: number) => boolean,
  context: IoContext,
): Promise<Survey> {
  const [survey, [{ origin }]] = [new Map<Group, Cover[]>(), groups];
  let builds: Build[];
  try {
    builds = buildsOf(files, origin).filter(({ summary }) => isWanted(summary.field));
  } catch (error) {
    // An entry that can't be read could be a part of any build.
    whyUnusable(error);
    return survey;
  }
  const ranged = groups.filter(({ firstRowId, problem }) => firstRowId !== undefined && !problem);
  const byPartition = groupBy(ranged, ({ partition }) => partition.label);
  const typeDoubts = new Map<string, Promise<Judgement | undefined>>();
  const doubts = await mapLimited(builds, READS_AT_ONCE, ({ summary: { field, builtFrom } }) =>
    obtain(typeDoubts, `${field} ${builtFrom}`, () =>
      doubtOfType(origin, origin.schema.fields[field], builtFrom, context).catch((error: unknown) =>
        unproven(`The type of its keys can't be told: ${whyUnusable(error)}.`),
      ),
    ),
  );
  builds.forEach((build, i) => {
    const { field, builtFrom } = build.summary;
    const spans = spansOf(build, byPartition.get(build.partition) ?? []);
    const doubt = doubts[i] ?? doubtOfCount(build, spans);
    for (const { group, start, end } of spans) {
      const judgement = doubt ?? freshnessIn(group, origin.schema.fields[field], builtFrom);
      obtain(survey, group, () => []).push({ build, start, end, ...judgement });
    }
  });
  return survey;
}
