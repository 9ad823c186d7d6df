// What a saved scan holds of its verdicts, which a file and a table record alike.
import {
  type ChunkRead,
  type PageChecks,
  REASON_CODES,
  type TermCheck,
  type UnitEvidence,
} from '../../profile/evidence';
import type { FunnelStep } from '../../profile/funnel';
import type { Interval, ValueSet } from '../../query/value-set';
import type { Judged, TermSummary } from '../../scan/reports/report';
import type { IndexCheck } from '../../tables/stitch/indexes';
import {
  array,
  converted,
  index,
  list,
  maybeFlag,
  maybeNumber,
  maybeText,
  type Members,
  number,
  oneOf,
  optional,
  record,
  text,
} from './shape';
import { asArray, bounds, dataType, doubles, maybeScalar, prose, ranges, scalar } from './values';

/** By their names, so that the order of the codes is no part of the format. */
const reasons = asArray<Uint8Array>(
  converted(
    oneOf(REASON_CODES),
    (code) => REASON_CODES[code],
    (reason) => REASON_CODES.indexOf(reason),
  ),
  (codes) => Uint8Array.from(codes),
);

export const LEVELS = [
  'manifest',
  'partition',
  'bucket',
  'file-group',
  'global-index',
  'file-index',
  'statistics',
  'dictionary',
  'bloom',
  'page-index',
  'condition-cache',
  'top-n',
] as const;

export const check = record<TermCheck & Pick<IndexCheck, 'kind' | 'note' | 'listedRows'>>({
  term: index,
  level: oneOf(LEVELS),
  reason: oneOf(REASON_CODES),
  ...bounds,
  shreddedAs: optional(dataType),
  kind: maybeText,
  note: optional(prose),
  listedRows: maybeNumber,
});

const removals = record<NonNullable<UnitEvidence['removed']>>(
  Object.fromEntries([...LEVELS, 'deleted', 'merged'].map((stage) => [stage, maybeNumber])),
);

export const unitShape = record<UnitEvidence>({
  index,
  firstRow: number,
  rowCount: number,
  isUncounted: maybeFlag,
  fate: oneOf([...LEVELS, 'metadata', 'read', 'not-reached']),
  checks: list<TermCheck>(check),
  pageChecks: list(record<PageChecks>({ term: index, firstRows: doubles, reasons })),
  skippedByPageIndex: ranges,
  skippedByBloom: ranges,
  skippedByCache: ranges,
  skippedByBound: ranges,
  visited: ranges,
  filteredRows: number,
  matchedRows: number,
  removed: optional(removals),
  bound: optional(record<NonNullable<UnitEvidence['bound']>>({ best: maybeScalar, needed: scalar })),
  reads: list(record<ChunkRead>({ leaf: index, fetched: ranges, pages: list(number) })),
});

const column = optional(record<NonNullable<TermSummary['column']>>({ name: text, type: dataType }));
const interval = record<Interval>({ low: maybeScalar, lowOpen: maybeFlag, high: maybeScalar, highOpen: maybeFlag });
const valueSet = converted<ValueSet, Interval[]>(
  array(interval),
  (set) => [...set],
  (set) => set,
);

export const judged: Members<Judged> = {
  terms: list(record<TermSummary>({ id: index, text, leaves: list(index), column, values: optional(valueSet) })),
  sortColumn: column,
  leaves: list(index),
  funnel: array(
    record<FunnelStep>({
      stage: oneOf([...LEVELS, 'deleted', 'metadata', 'not-reached', 'merged', 'row-filter']),
      units: number,
      rows: number,
      bytes: number,
    }),
  ),
  units: list(unitShape),
  unlisted: optional(record<NonNullable<Judged['unlisted']>>({ units: index, rows: number, bytes: number })),
};
