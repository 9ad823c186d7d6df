// Updates that were written beside the old values, and that every read must now put together.
import { sumOf } from '../../base/collections';
import { formatCount, formatShare, plural } from '../../base/quantities';
import { quoteIdentifier } from '../../query/sql/tokens';
import { greatest, groupCosts, meanFooterBytes, normalFiles, openedFiles, scopeOf } from '../group-costs';
import type { Fault, Group, Rule, Study } from '../study';

/** One update of a range is what such a table is for. */
const MANY_FILES = 3;

export const columnVersions: Rule = (study) => {
  const { info, mapped } = study;
  if (info.kind !== 'lake' || !info.isStitched) return [];
  const stacked = study.groups.filter((group) => normalFiles(group).length >= MANY_FILES);
  if (stacked.length === 0) return [];
  const deepest = greatest(stacked, (group) => normalFiles(group).length);
  const health = mapped?.health;
  const providers = (group: Group): number =>
    Math.min(openedFiles(study, group).length, study.isWhole ? Infinity : (health?.providersPerRange ?? Infinity));
  const spared = sumOf(stacked, (group) => Math.max(0, providers(group) - 1));
  const columns = mapped?.map.columns.map((column, i) => ({ ...column, ...mapped.health.columns[i] })) ?? [];
  const busiest = columns.length > 0 ? greatest(columns, ({ mostVersions }) => mostVersions) : undefined;
  const rewritten = busiest && busiest.mostVersions > 1 ? busiest : undefined;
  const name = rewritten?.storedPath.map(quoteIdentifier).join('.');
  const isWasteful = health !== undefined && health.shadowedBytes >= study.limits.leastShare * health.bytes;
  const fault: Fault = {
    kind: 'column-versions',
    columns: name === undefined ? [] : [name],
    title: rewritten ? 'Too many files hold versions of the same rows' : 'Each row is spread over too many files',
    detail: [
      `Rows are stitched from up to ${formatCount(normalFiles(deepest).length)} files in ${plural(stacked.length, 'range')}.`,
      rewritten && `${name} has up to ${formatCount(rewritten.mostVersions)} versions.`,
      isWasteful && `About ${formatShare(health.shadowedBytes, health.bytes)} of the table’s bytes are shadowed.`,
    ]
      .filter(Boolean)
      .join(' '),
    stake: {
      requests: spared,
      bytes: spared * meanFooterBytes(study),
      ofBytes: groupCosts(study).totalBytes,
      storedBytes: isWasteful ? health.shadowedBytes : 0,
    },
    assumption: `Each range becomes one file${isWasteful ? ', and older snapshots expire' : ''}. ${scopeOf(study)}`,
    evidence: [
      {
        label: 'The range with the most files',
        view: 'providers',
        selection: { kind: 'provider', range: deepest.key, path: rewritten?.path },
      },
    ],
    fix: { kind: 'compact' },
  };
  return [fault];
};

/** Runs that overlap may hold the same keys or quite different ones, so only a merge of them all can count the losers. */
export const countsSuperseded = ({ isWhole, scan }: Study): boolean => isWhole && !scan.isFiltered;

export const rowVersions: Rule = (study) => {
  const merged = study.groups.filter(({ runs = 1 }) => runs > 1);
  if (merged.length === 0) return [];
  const isCounted = countsSuperseded(study);
  const superseded = ({ evidence }: Group): number => (isCounted ? evidence.rowCount - evidence.matchedRows : 0);
  const { bytesOf, totalBytes } = groupCosts(study);
  const deepest = greatest(merged, ({ runs = 1 }) => runs);
  const records = sumOf(merged, ({ evidence }) => evidence.rowCount);
  const spared = sumOf(merged, ({ runs = 1 }) => runs - 1);
  const pageBytes = sumOf(merged, (group) => (bytesOf(group) * superseded(group)) / group.evidence.rowCount);
  return [
    {
      kind: 'row-versions',
      columns: [],
      title: 'Reads must merge many sorted runs',
      detail:
        `Up to ${plural(deepest.runs ?? 1, 'run')} overlap, and ${plural(records, 'record')} must be merged by key.` +
        (isCounted ? ` ${formatShare(sumOf(merged, superseded), records)} of them are superseded.` : ''),
      stake: { requests: spared, bytes: pageBytes + spared * meanFooterBytes(study), ofBytes: totalBytes },
      assumption: `One run is left. The time of merging is not counted. ${scopeOf(study)}`,
      evidence: [
        {
          label: 'The newest file, and those that it is merged with',
          view: 'buckets',
          selection: { kind: 'level-file', file: deepest.files[0].id },
        },
      ],
      fix: { kind: 'compact' },
    },
  ];
};
