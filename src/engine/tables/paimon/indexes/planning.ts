// Where global indexes enter a plan and the map of ranges. Their code is loaded only for a table that has some.
import { groupBy } from '../../../base/collections';
import type { IoContext } from '../../../io/object-reader';
import { type Query, slotsOf } from '../../../query/plan';
import type { RangeMap } from '../../lake';
import type { StitchPlan } from '../../stitch/plan';
import type { Group, Origin } from '../plan/groups';
import { isEvolving, isOn } from '../metadata/schema';
import type { Survey } from './global/survey';

async function surveyOf(
  groups: readonly Group[],
  isWanted: (origin: Origin, field: number) => boolean,
  context: IoContext,
): Promise<Survey> {
  const survey: Survey = new Map();
  for (const [origin, own] of groupBy(groups, (group) => group.origin)) {
    if (!isEvolving(origin.schema)) continue;
    const { files } = await origin.branch.metadata.indexManifestOf(origin.snapshot, context);
    const global = files.filter(({ entry }) => entry.raw('_GLOBAL_INDEX') !== undefined);
    if (global.length === 0) continue;
    const { surveyIndexes } = await import('./global/survey');
    const found = await surveyIndexes(global, own, (field) => isWanted(origin, field), context);
    for (const [group, covers] of found) survey.set(group, covers);
  }
  return survey;
}

/** Gives what adds, to a group's plan, the global indexes of the columns that the filter tests. */
export async function planGlobalIndexes(
  groups: readonly Group[],
  { columns, filter }: Pick<Query, 'columns' | 'filter'>,
  context: IoContext,
): Promise<(group: Group, plan: StitchPlan) => StitchPlan> {
  const slots = slotsOf([filter]).filter((slot) => !columns[slot].hidden && columns[slot].path.length === 1);
  const tested = new Map(slots.map((slot) => [columns[slot].path[0], slot]));
  const isWanted = ({ schema }: Origin, field: number): boolean =>
    tested.has(field) && isOn(schema, 'global-index.enabled', true);
  const survey = context.switches['global-index'] && tested.size > 0 && (await surveyOf(groups, isWanted, context));
  if (!survey || survey.size === 0) return (_, plan) => plan;
  const { globalIndexesOf } = await import('./global/source');
  return (group, plan) => ({
    ...plan,
    indexes: [globalIndexesOf(group, survey.get(group) ?? [], tested), ...(plan.indexes ?? [])],
  });
}

/** `groups` are the map's ranges. */
export async function mapGlobalIndexes(map: RangeMap, groups: readonly Group[], context: IoContext): Promise<RangeMap> {
  const survey = await surveyOf(groups, () => true, context);
  const builds = [...new Set([...survey.values()].flat().map(({ build }) => build))];
  const places = new Map(builds.map((build, index) => [build, index]));
  const ranges = map.ranges.map((range, i) => ({
    ...range,
    coverage: survey.get(groups[i])?.map(({ build, ...cover }) => ({ ...cover, index: places.get(build) as number })),
  }));
  return { ...map, ranges, indexes: builds.map(({ summary }) => summary) };
}
