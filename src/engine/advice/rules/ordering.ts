// Filters that a column's bounds could have served, had the rows been sorted or the bounds been written.
import { sumOf } from '../../base/collections';
import { formatCount, formatList, formatShare, plural } from '../../base/quantities';
import type { Reason } from '../../profile/evidence';
import { type Slot, type Term, testedSlot } from '../../query/plan';
import { isClustered, passingShare, pointCount, requiredTerms, savedBySorting, selectivityOf } from '../estimates';
import { PAGE_ROWS } from '../limits';
import type { Stake } from '../saving';
import { reasonFor, type SeenFile } from '../seen-file';
import type { Fault, Rule, Study } from '../study';

interface Unpruned {
  term: Term;
  slot: Slot;
  /** A file in which its statistics gave `reasons` for most of what was read. */
  file: SeenFile;
}

function unprunedTerms(study: Study, reasons: readonly Reason[]): Unpruned[] {
  const { rows, candidates } = selectivityOf(study);
  // Another order would undo whatever prunes this filter now.
  if (candidates <= rows / 2) return [];
  return requiredTerms(study).flatMap((term) => {
    const slot = testedSlot(term);
    if (slot === undefined || !study.isPlain(slot)) return [];
    const file = study.files.find(({ readUnits, isIndexed }) => {
      const given = readUnits.filter((unit) => reasons.some((known) => known === reasonFor(unit, term, 'statistics')));
      return isIndexed && given.length > readUnits.length / 2;
    });
    return file ? [{ term, slot, file }] : [];
  });
}

const unitRowsOf = ({ info }: SeenFile): number => info.rowCount / info.units.length;

/** Equalities first. Past the first range, a further column brings no rows together. */
function sortKeysOf(found: readonly Unpruned[]): Unpruned[] {
  const equalities = found.filter(({ term }) => pointCount(term) !== undefined);
  const range = found.find((candidate) => !equalities.includes(candidate));
  return [...equalities, ...found.filter(({ slot }) => slot === range?.slot)];
}

/** The rows that pass one term are what its index would leave. */
function savedByIndexing(study: Study, term: Term, pageRows: number): Stake {
  const missedShare = (1 - passingShare(study, [term])) ** pageRows;
  return study.stakeOf((file) => file.savedByReading(1 - missedShare, file.readUnits));
}

export const overlappingRanges: Rule = (study) => {
  const overlaps = ({ term, slot, file }: Unpruned): boolean => {
    const clustered = isClustered(study, slot);
    // A lone row group has only its pages to show its order.
    return clustered === undefined ? file.pageRows(term) !== undefined : !clustered;
  };
  const keys = sortKeysOf(unprunedTerms(study, ['overlaps']).filter(overlaps));
  if (keys.length === 0) return [];
  const [{ term, slot, file }, slots] = [keys[0], [...new Set(keys.map((key) => key.slot))]];
  const [names, { unit }] = [slots.map((key) => study.nameOf(key)), file.nouns];
  const indexedRows = file.pageRows(term);
  const pageRows = indexedRows ?? Math.min(PAGE_ROWS, unitRowsOf(file));
  const { rows, candidates, matched } = selectivityOf(study);
  const addsPageIndex = indexedRows === undefined && unitRowsOf(file) > PAGE_ROWS;
  const terms = keys.map((key) => key.term);
  // Such a table cannot be sorted, and is given an index instead.
  const isIndexable = study.info.kind === 'lake' && study.info.isStitched;
  const fault: Fault = {
    kind: 'overlapping-ranges',
    columns: names,
    title: `The ranges of ${formatList(names)} overlap`,
    detail:
      `The rows are not in the order of ${formatList(names)}, so the min and max of most ${unit}s take in your values. ` +
      `The indexes left ${formatShare(candidates, rows)} of ${plural(rows, 'row')} to be read, and ${formatCount(matched)} matched.`,
    stake: isIndexable ? savedByIndexing(study, term, pageRows) : savedBySorting(study, terms, pageRows),
    assumption: isIndexable
      ? `The matches stay scattered, and an index spares the pages of ${plural(pageRows, 'row')} that hold none.`
      : `Sorted, the matches lie together, and are found to within ${plural(pageRows, 'row')}. ` +
        'Better compression is not counted. Filters that rely on the present order would read more.',
    evidence: [file.unitEvidence(file.readUnits[0], `The bounds of ${study.nameOf(slot)}`)],
    fix: { kind: 'sort', columns: slots.map((key) => study.pathOf(key)), addsPageIndex },
  };
  return [fault];
};

export const missingStatistics: Rule = (study) => {
  const kindOf = (slot: Slot): string => study.scan.query.columns[slot].type.kind;
  // ORC has no place for the bounds of bytes.
  const found = unprunedTerms(study, ['no-bounds', 'untrusted-bounds']).filter(
    ({ slot, file }) => file.isParquet || !['binary', 'uuid'].includes(kindOf(slot)),
  );
  return [...new Map(found.map((one) => [one.slot, one])).values()].map(({ term, slot, file }): Fault => {
    const [name, [leaf]] = [study.nameOf(slot), file.leavesOf([slot])];
    const isInt96 = file.info.file.leaves.at(leaf)?.physicalType === 'INT96';
    const read = sumOf(study.files, ({ readUnits }) => readUnits.length);
    return {
      kind: 'no-statistics',
      columns: [name],
      title: `${name} has no usable min and max`,
      detail:
        `${isInt96 ? 'It is stored as INT96, whose bounds readers ignore' : 'Its writer left none that can be trusted'}, ` +
        `so ${plural(read, file.nouns.unit)} had to be read without a check.` +
        (kindOf(slot) === 'float'
          ? ' A NaN spoils many writers’ bounds, whatever their settings: write NULL in its place.'
          : ''),
      stake: savedBySorting(study, [term], file.pageRows(term) ?? unitRowsOf(file)),
      assumption: `The rows are in the order of ${name}, or are sorted by it as they are rewritten.`,
      evidence: [file.unitEvidence(file.readUnits[0], `The verdict on ${name}`)],
      fix: { kind: 'statistics', column: study.pathOf(slot), isInt96 },
    };
  });
};
