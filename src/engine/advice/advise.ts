// From a scan, run or only planned, to ranked findings. It reads footers and manifests, and never a data page.
import { sumOf } from '../base/collections';
import { formatCount, plural } from '../base/quantities';
import type { IoContext } from '../io/object-reader';
import type { Scan } from '../scan/scan';
import { measureHealth } from '../tables/outline/health';
import type { LakeProjection, RangeMap } from '../tables/lake';
import { isLake, type Table } from '../tables/table';
import type { Advice, Finding } from './findings';
import { LIMITS, type Limits } from './limits';
import { remediesFor } from './remedies';
import { missingBloomFilter } from './rules/bloom';
import { computedFilters } from './rules/computed';
import { deletedRows } from './rules/deletes';
import { dictionaryFallbacks } from './rules/dictionary';
import { largeFooters, largeUnits, smallUnits } from './rules/file-shape';
import { largeFiles, smallFiles } from './rules/file-sizes';
import { missingManifestBounds } from './rules/manifest-bounds';
import { missingStatistics, overlappingRanges } from './rules/ordering';
import { missingPageIndex } from './rules/page-index';
import { staleIndexes } from './rules/stale-index';
import { unshreddedPaths } from './rules/variant';
import { columnVersions, countsSuperseded, rowVersions } from './rules/versions';
import { sampleFiles } from './sample';
import { isWorthwhile, mostAtStakeFirst, savingOf } from './saving';
import { isRead, SeenFile } from './seen-file';
import { isUnpruned, type Mapped, type Rule, Study } from './study';

const RULES: Rule[] = [
  overlappingRanges,
  missingStatistics,
  missingManifestBounds,
  missingPageIndex,
  missingBloomFilter,
  computedFilters,
  dictionaryFallbacks,
  unshreddedPaths,
  smallUnits,
  largeUnits,
  largeFooters,
  smallFiles,
  largeFiles,
  columnVersions,
  rowVersions,
  deletedRows,
  staleIndexes,
];

/** The scan's table, and what its other views have already read of it. Reads go `aside`, out of the run's figures. */
interface Subject {
  readonly table: Table;
  aside<T>(work: (io: IoContext) => Promise<T>): Promise<T>;
  rangeMap(): Promise<RangeMap>;
  columnWeights(): Promise<number[]>;
}

interface Gathered {
  files: SeenFile[];
  mapped?: Mapped;
  notes: string[];
}

async function gatherTable(
  scan: Scan,
  lake: LakeProjection,
  subject: Subject,
  limits: Limits,
  io: IoContext,
): Promise<Gathered> {
  const { units, fileVisits } = scan.run.record;
  const read = units.filter(isRead);
  const wanted = (read.length > 0 ? read : units.filter(isUnpruned)).map(({ index }) => index);
  const { files, notes } = await sampleFiles(scan, lake, wanted, limits.footers, io);
  const all = Math.max(wanted.length, fileVisits.size);
  if (files.length > 0 && all > limits.footers)
    notes.push(`Only ${formatCount(files.length)} of the files were looked into, and stand for the rest.`);
  const { info } = subject.table;
  if (info.kind !== 'lake' || !info.isStitched) return { files, notes };
  const { manifests } = lake;
  if (manifests.length > limits.manifests || sumOf(manifests, ({ bytes }) => bytes) > limits.manifestBytes) {
    const skipped = 'shadowed bytes, and indexes that the query does not use, were not looked at';
    return { files, notes: [...notes, `The table has ${plural(manifests.length, 'manifest')}, so ${skipped}.`] };
  }
  const [map, weights] = await Promise.all([subject.rangeMap(), subject.columnWeights()]);
  return { files, notes, mapped: { map, health: measureHealth(map, weights) } };
}

function scopeNotes({ scan, files, info, isWhole, units }: Study): string[] {
  const isText = info.kind === 'lake' && info.text !== undefined;
  const bare = isText ? info.format : files.find(({ isIndexed }) => !isIndexed)?.info.file.format;
  if (bare)
    return [`${bare} has no statistics or indexes, so no setting lets a filter skip. Parquet and ORC have them.`];
  if (!scan.isFiltered) return ['The query has no filter, so sort order and indexes were not judged.'];
  const stoppedShort = !isWhole && units.some(isRead);
  return stoppedShort ? ['The scan stopped before the end, so the filter is judged by what it read until then.'] : [];
}

function mergeNotes(study: Study): string[] {
  if (countsSuperseded(study) || !study.groups.some(({ runs = 1 }) => runs > 1)) return [];
  return ['Sorted runs overlap. To learn how many of their records are superseded, run SELECT count(*) FROM t.'];
}

async function findingsOf(study: Study): Promise<Finding[]> {
  const faults = (await Promise.all(RULES.map(async (rule) => rule(study)))).flat();
  return faults
    .map(({ stake, ...fault }) => ({ ...fault, saving: savingOf(stake) }))
    .filter(({ saving }) => isWorthwhile(saving, study.limits))
    .sort((a, b) => mostAtStakeFirst(a.saving, b.saving))
    .map(({ fix, ...finding }) => ({
      ...finding,
      remedies: 'kind' in fix ? remediesFor(fix, study.info, study.files.at(0)?.info) : [{ ...fix, isOwn: false }],
    }));
}

export function adviseOn(scan: Scan, subject: Subject, limits: Limits = LIMITS): Promise<Advice> {
  const { table } = subject;
  const { projection, query, run } = scan;
  const { lake } = projection;
  if (isLake(table) && !lake) {
    const notes = ['The query reads a system table, which is built from metadata. Query t for advice on its files.'];
    return Promise.resolve({ findings: [], notes, isCacheAided: false });
  }
  return subject.aside(async (io) => {
    const leavesOf = projection.leavesOf.bind(projection);
    const { files, mapped, notes }: Gathered = isLake(table)
      ? await gatherTable(scan, lake as LakeProjection, subject, limits, io)
      : { files: [new SeenFile(undefined, table, run.record.units, leavesOf, query)], notes: [] };
    const study = new Study(scan, table.info, files, mapped, limits, io);
    const isCacheAided = study.groups.some(
      ({ evidence: { fate, skippedByCache, removed } }) =>
        fate === 'condition-cache' || skippedByCache.length > 0 || Boolean(removed?.['condition-cache']),
    );
    return {
      findings: await findingsOf(study),
      notes: [...scopeNotes(study), ...mergeNotes(study), ...notes],
      isCacheAided,
    };
  });
}
