// A sentence for every verdict.
import './pruning.css';
import type { ReactElement, ReactNode } from 'react';
import type { Scalar } from '../../engine/data/scalar';
import {
  type Bounds,
  type PruningLevel,
  type Reason,
  REASONS,
  type UnitEvidence,
  VARIANT_OBSTACLES,
  type Verdict,
} from '../../engine/profile/evidence';
import type { Judged, TermSummary } from '../../engine/scan/reports/report';
import { formatBound, formatCount, plural } from '../parts/format';
import { capitalised } from '../parts/nouns';
import { FATE_TONES, toneStyle } from '../parts/pictures/tones';
import { useSay } from '../state/queries';
import { isRuledOutInside, matchedByProof } from './fates';

const VERDICT_LABELS: Record<Verdict, string> = {
  none: 'none match',
  all: 'all match',
  might: 'might match',
  unknown: 'could not check',
};

export function VerdictBadge({ verdict, level }: { verdict: Verdict; level: PruningLevel }): ReactElement {
  return (
    <span className={`verdict verdict-${verdict}`} style={toneStyle(FATE_TONES[level])}>
      {VERDICT_LABELS[verdict]}
    </span>
  );
}

/** `{name}` is the column; `{min}`, `{max}`, `{from}` and `{to}` are values; `{nulls}` is a count. Others are nouns. */
const TEMPLATES: Record<Reason, string> = {
  'ends-before': '{name} here ends at {max}, before your {from}.',
  'starts-after': '{name} here starts at {min}, after your {to}.',
  'falls-between': '{name} here runs from {min} to {max}, which falls between your values.',
  'only-nulls': '{name} is NULL in every row here.',
  'only-nans': '{name} holds only NaN here.',
  'no-nulls': '{name} has no NULL here.',
  impossible: 'No value that {name} can hold passes this test.',
  'absent-from-dictionary': 'No entry in the dictionary of {name} matches, and every {page} uses it.',
  'absent-from-bloom': 'The bloom filter of {name} proves that your values are absent.',
  'constant-fails': 'The partition’s values fail this test.',
  'constant-passes': 'The partition’s values pass this test, so no row needs testing.',
  'all-inside': 'Every value of {name} here passes, so no row needs testing.',
  'all-null': '{name} is NULL in every row here, which passes.',
  'none-null': '{name} has no NULL here, so every row passes.',
  overlaps: '{name} here runs from {min} to {max}, which leaves room for a match.',
  'has-nulls': '{name} is NULL in {nulls} here, so the bounds alone cannot decide.',
  'might-be-nan':
    'The bounds of {name} rule it out, but they leave out NaN, which would match, and the writer does not say that there is none.',
  'in-dictionary': 'The dictionary of {name} has an entry that matches.',
  'in-bloom': 'The bloom filter of {name} cannot rule your values out: one is here, or this is a false positive.',
  'no-bounds': '{name} has no min and max here.',
  'untrusted-bounds':
    'The min and max of {name} cannot be relied on: their order is undefined, or the writer is known to get them wrong.',
  'no-null-count': '{name} has no null count here that can be relied on.',
  computed: 'The test is on a cast or a function of the column, which its statistics do not describe.',
  'several-columns': 'The test involves several columns, which no index describes together.',
  'nested-column': '{name} is a list, map or struct, which has no statistics of its own.',
  'pattern-has-no-prefix': 'Bounds can only test a pattern that must start with fixed text.',
  'not-shredded':
    '{name} is not shredded: its values lie inside the binary value column, whose statistics say nothing of them.',
  'has-residual':
    '{name} is shredded, but its residual value column is not empty here. A match could lie in that, so its typed_value proves nothing.',
  'residual-unknown':
    '{name} is shredded, but nothing proves that its residual value column is empty here, so its typed_value proves nothing.',
  'shredded-container':
    '{name} is shredded as an object or an array, or lies in an array, so it has no bounds for each row.',
  'other-type': '{name} is shredded as another type, whose values may not all convert, or not in order.',
  'no-dictionary': '{name} has no dictionary here.',
  'dictionary-incomplete': 'Some pages of {name} may not use its dictionary, so it proves nothing.',
  'nulls-could-match': 'NULL would match, and this index does not record NULLs.',
  'would-not-decide': 'Not read: no answer from it could have ruled the {unit} out.',
  'no-bloom': '{name} has no bloom filter.',
  'bad-bloom': 'The bloom filter of {name} is malformed, or of an unknown kind.',
  'untrusted-bloom':
    'The bloom filter of {name} cannot be relied on: its writer is not known to hash such values rightly.',
  'not-equality': 'A bloom filter can only test for a list of exact values.',
  'too-many-values': 'Not read: among so many values, a bloom filter all but surely has a false positive.',
  'no-page-index': '{name} has no {pageIndex}.',
  'bad-page-index': 'The {pageIndex} of {name} is inconsistent, so none of it was used.',
  'other-bucket': '{name} is hashed into buckets, and your values belong in others.',
  'same-bucket': '{name} is hashed into buckets, and one of your values belongs here.',
  bucketed: '{name} is hashed into buckets, which can only be tested for a list of exact values.',
  'absent-from-index': 'The index of {name} lists no row here that matches.',
  'in-index': 'The index of {name} lists the rows here that can match, and only those are read.',
  'index-cannot-test': 'The index of {name} cannot answer this kind of test.',
  'bad-index': 'The index of {name} is missing, malformed or of an unknown version, so it was not used.',
  'stale-index': '{name} may have been written here since its index was built, so the index proves nothing.',
  'beneath-merge': 'Rows here are merged by key first, so what one file holds of {name} proves nothing.',
};

function Noun({ name }: { name: string }): ReactNode {
  return useSay()(`{${name}}`);
}

export function fill(template: string, words: Partial<Record<string, ReactNode>> = {}): ReactNode {
  return template
    .split(/\{(\w+)\}/)
    .map((part, i) => (i % 2 === 0 ? part : <span key={i}>{words[part] ?? <Noun name={part} />}</span>));
}

export function termSentence(
  { column, values, text }: TermSummary,
  reason: Reason,
  { min, max, nulls }: Bounds,
): ReactNode {
  const value = (scalar: Scalar | undefined, otherwise: string): ReactNode =>
    column && scalar !== undefined ? <code>{formatBound(column.type, scalar)}</code> : otherwise;
  return fill(TEMPLATES[reason], {
    name: <code>{column?.name ?? text}</code>,
    min: value(min, 'an unknown value'),
    max: value(max, 'an unknown value'),
    from: value(values?.at(0)?.low, 'values'),
    to: value(values?.at(-1)?.high, 'values'),
    nulls: nulls === undefined ? 'some rows' : plural(nulls, 'row'),
  });
}

export function boundSentence({ sortColumn }: Judged, { bound }: UnitEvidence): ReactNode {
  if (!sortColumn || !bound) return 'Enough better rows had been found.';
  const words = {
    name: <code>{sortColumn.name}</code>,
    best: bound.best === undefined ? 'NULL' : <code>{formatBound(sortColumn.type, bound.best)}</code>,
    needed: <code>{formatBound(sortColumn.type, bound.needed)}</code>,
  };
  return fill('The best {name} left here is {best}, and enough rows as good as {needed} had been found.', words);
}

/** The most telling first. */
const WHY_UNPRUNED: Reason[] = [...VARIANT_OBSTACLES, 'computed', 'untrusted-bounds', 'no-bounds', 'no-page-index'];

export const BY_CACHE = 'the same filter was run on this version of the file before, and found nothing here.';

function readSentence({ terms }: Judged, unit: UnitEvidence): ReactNode {
  if (matchedByProof(unit, terms))
    return fill(
      'Its statistics prove that every row matches, so none was tested. Its {piece}s are fetched when rows of it are shown.',
    );
  const visited = unit.filteredRows + unit.matchedRows;
  const extent = unit.isUncounted
    ? plural(visited, 'row')
    : visited === unit.rowCount
      ? `all ${plural(visited, 'row')}`
      : `${formatCount(visited)} of ${plural(unit.rowCount, 'row')}`;
  if (terms.length === 0) return `Read: ${extent}. There is no filter to prune by.`;
  if (isRuledOutInside(unit))
    return 'Its files were opened, and their own indexes ruled out every row. Look into a file to see how.';
  const lacking = WHY_UNPRUNED.flatMap((wanted) => unit.checks.filter(({ reason }) => reason === wanted)).at(0);
  return (
    <>
      Read: nothing could rule all of it out. {capitalised(extent)} reached the filter, and{' '}
      {formatCount(unit.matchedRows)} matched. {lacking && termSentence(terms[lacking.term], lacking.reason, lacking)}
    </>
  );
}

export function unitSentence(report: Judged, unit: UnitEvidence): ReactNode {
  const { fate, checks, rowCount } = unit;
  if (rowCount === 0 && !unit.isUncounted && fate !== 'partition') return fill('This {unit} has no rows.');
  if (fate === 'read') return readSentence(report, unit);
  if (fate === 'metadata') return 'Not read: its statistics give the answer exactly.';
  if (fate === 'not-reached') return 'Not reached: the scan has not needed these rows, or stopped before them.';
  if (fate === 'top-n') return <>Skipped. {boundSentence(report, unit)}</>;
  if (fate === 'condition-cache') return `Skipped: ${BY_CACHE}`;
  if (fate === 'page-index')
    return fill('Skipped: the {pageIndex} rules out every {page}, although the {unit} as a whole might have matched.');
  const proof = checks.find(({ level, reason }) => level === fate && REASONS[reason] === 'none');
  return (
    <>
      Skipped{proof && TEMPLATES[proof.reason].startsWith('{') ? ': ' : '. '}
      {proof ? termSentence(report.terms[proof.term], proof.reason, proof) : 'No row here can pass the filter.'}
    </>
  );
}
