// A bucket's files, cut into sections whose keys don't overlap. Each section is read by itself.
import { groupBy } from '../../../base/collections';
import { corrupt, fail } from '../../../base/failure';
import { isExactNumber } from '../../../data/types';
import type { Group } from '../plan/groups';
import { isOn, type Schema } from '../metadata/schema';
import { isSameScalar } from '../metadata/types';
import { compareKeys, isClustered, isKeyed, type Key, keyFieldsOf, keyRangeOf } from './keys';
import { engineNameOf } from './rule';

/** Places among the groups, each of which is one file. */
export interface Section {
  runs: number[][];
  /** Without it, the section is one file whose records are its rows. */
  isMerged: boolean;
}

/** The schema whose options the snapshot was written under. */
export const rulesOf = ({ origin }: Group): Schema => origin.writtenAs ?? origin.schema;

/** With deletion vectors, or where the first row wins, compaction leaves each key once above level 0. */
function settlesOnCompaction(rules: Schema): boolean {
  return isOn(rules, 'deletion-vectors.enabled') || engineNameOf(rules) === 'first-row';
}

/** Paimon's batch read leaves such a file out until it is compacted. */
export function isPending(group: Group): boolean {
  const [rules, { level, bucket }] = [rulesOf(group), group.files[0].entry];
  if (!isKeyed(rules)) return false;
  const mergesOnRead = isOn(rules, 'deletion-vectors.enabled') && isOn(rules, 'deletion-vectors.merge-on-read');
  return bucket < 0 || (level === 0 && settlesOnCompaction(rules) && !mergesOnRead);
}

export const bucketKeyOf = ({ origin, partition, files }: Group): string =>
  `${origin.branch.name}/${partition.label}/${files[0].entry.bucket}`;

/** Old writers don't count a file's retractions. */
const alone = ({ files }: Group, index: number): Section => ({
  runs: [[index]],
  isMerged: files[0].entry.file.optional('number', '_DELETE_ROW_COUNT') !== 0,
});

export function checkedKeyRange({ origin, files: [{ entry, written }] }: Group): [Key, Key] {
  const [had, object] = [keyFieldsOf(written.schema), entry.name];
  const fields = keyFieldsOf(origin.schema);
  const isAlike = fields.every((field, i) => {
    const before = had.at(i);
    if (before?.id !== field.id) return false;
    const { kind } = field.type;
    return (
      isSameScalar(before, field) ||
      (before.type.kind === kind && kind !== 'decimal' && (kind === 'string' || isExactNumber(field.type)))
    );
  });
  if (!isAlike || had.length !== fields.length) {
    throw fail('unsupported', 'it was written with another primary key, and merging those is not supported', {
      object,
    });
  }
  if (isClustered(entry, written.schema)) {
    throw fail('unsupported', 'under pk-clustering-override it is not sorted by key, so it has no range of keys', {
      object,
    });
  }
  const [min, max] = keyRangeOf(entry, written.schema);
  if (compareKeys(min, max) > 0) throw corrupt('its manifest gives it a least key above its greatest', { object });
  return [min, max];
}

function byOverlap(groups: readonly Group[], indexes: readonly number[]): Section[] {
  const files = indexes.map((index) => ({ index, range: checkedKeyRange(groups[index]) }));
  files.sort((a, b) => compareKeys(a.range[0], b.range[0]));
  const sections: { indexes: number[]; end: Key }[][] = [];
  for (const {
    index,
    range: [min, max],
  } of files) {
    const ended = sections.at(-1)?.filter(({ end }) => compareKeys(end, min) < 0) ?? [];
    const isApart = ended.length === (sections.at(-1)?.length ?? 0);
    if (isApart) sections.push([]);
    const runs = sections[sections.length - 1];
    const run = (isApart ? undefined : ended.at(0)) ?? runs[runs.push({ indexes: [], end: max }) - 1];
    run.indexes.push(index);
    run.end = max;
  }
  return sections.map((runs) => {
    const [first] = runs[0].indexes;
    return runs.length === 1 ? alone(groups[first], first) : { runs: runs.map((run) => run.indexes), isMerged: true };
  });
}

/** Retractions above level 0 date from before deletion vectors were switched on, and hide rows of other files. */
const isSettledFile = ({ files: [{ entry }] }: Group): boolean =>
  entry.level > 0 && !entry.file.optional('number', '_DELETE_ROW_COUNT');

export function sectionsOf(groups: readonly Group[]): Section[] {
  const visible = [...groups.keys()].filter((index) => !isPending(groups[index]));
  return [...groupBy(visible, (index) => bucketKeyOf(groups[index])).values()].flatMap((indexes) => {
    const rules = rulesOf(groups[indexes[0]]);
    if (!isKeyed(rules)) return indexes.map((index) => ({ runs: [[index]], isMerged: false }));
    const isSettled = settlesOnCompaction(rules) && indexes.every((index) => isSettledFile(groups[index]));
    return isSettled ? indexes.map((index) => alone(groups[index], index)) : byOverlap(groups, indexes);
  });
}
