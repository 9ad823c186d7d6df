// Each bucket's files by level and key, for the views.
import { groupBy } from '../../../base/collections';
import { partitionPoint } from '../../../base/search';
import { scalarText } from '../../../data/scalar-text';
import type { Bucket, LevelFile } from '../../outline/buckets';
import { describeFile } from '../explain/describe';
import type { Group } from '../plan/groups';
import { compareKeys, isKeyed, type Key, keyFieldsOf } from './keys';
import { bucketKeyOf, checkedKeyRange, sectionsOf } from './sections';

function scaleOf(bounds: readonly Key[]): { placeOf: (key: Key) => number; isToScale: boolean } {
  const sorted = bounds.toSorted(compareKeys).filter((key, i, all) => i === 0 || compareKeys(all[i - 1], key) < 0);
  const numbers = sorted.flatMap((key) => (key.length === 1 && typeof key[0] === 'bigint' ? key : [])) as bigint[];
  if (numbers.length === sorted.length && sorted.length > 1) {
    const [first, last] = [numbers[0], numbers[numbers.length - 1]];
    return { placeOf: ([value]) => Number((value as bigint) - first) / Number(last - first), isToScale: true };
  }
  const rankOf = (key: Key): number => partitionPoint(sorted.length, (i) => compareKeys(sorted[i], key) >= 0);
  return { placeOf: (key) => rankOf(key) / Math.max(1, sorted.length - 1), isToScale: false };
}

function toBucket(key: string, given: readonly Group[]): Bucket {
  const entryOf = ({ files }: Group): Group['files'][number]['entry'] => files[0].entry;
  const ranges = new Map(given.map((group) => [group, checkedKeyRange(group)]));
  const rangeOf = (group: Group): [Key, Key] => ranges.get(group) as [Key, Key];
  const groups = given.toSorted(
    (a, b) =>
      entryOf(a).level - entryOf(b).level ||
      (entryOf(a).level === 0
        ? entryOf(b).maxSequence - entryOf(a).maxSequence
        : compareKeys(rangeOf(a)[0], rangeOf(b)[0])),
  );
  const { placeOf, isToScale } = scaleOf([...ranges.values()].flat());
  const fields = keyFieldsOf(groups[0].origin.schema);
  const textOf = (bound: Key): string =>
    bound.map((value, i) => (value === null ? 'NULL' : scalarText(fields[i].type, value))).join(', ');
  const files = groups.map((group): LevelFile => {
    const [{ level, minSequence, file }, [min, max]] = [entryOf(group), rangeOf(group)];
    return {
      ...describeFile(group, group.files[0]),
      level,
      keys: [textOf(min), textOf(max)],
      span: [placeOf(min), placeOf(max)],
      firstSequence: minSequence,
      retractions: file.optional('number', '_DELETE_ROW_COUNT'),
      deletedRows: group.deletes ? (group.deletes.cardinality ?? 'unknown') : 0,
    };
  });
  const overlaps = sectionsOf(groups).flatMap(({ runs }) =>
    runs.length > 1 ? [{ files: runs.flat(), runs: runs.length }] : [],
  );
  return { key, partition: groups[0].partition.label, number: entryOf(groups[0]).bucket, files, overlaps, isToScale };
}

export function bucketsOf(groups: readonly Group[]): Bucket[] {
  const byBucket = groupBy(
    groups.filter(({ origin }) => isKeyed(origin.schema)),
    bucketKeyOf,
  );
  const buckets = Array.from(byBucket, ([key, own]) => toBucket(key, own));
  const collator = new Intl.Collator('en', { numeric: true });
  return buckets.sort((a, b) => collator.compare(a.partition, b.partition) || a.number - b.number);
}
