// A filter that had to take whole row groups, for want of an index of their pages.
import { sumOf } from '../../base/collections';
import { formatCount, plural } from '../../base/quantities';
import type { UnitEvidence } from '../../profile/evidence';
import { type Slot, slotsOf, type Term, testedSlot } from '../../query/plan';
import { areClustered, hitShare, isClustered, passingShare, requiredTerms, runCount } from '../estimates';
import { PAGE_ROWS } from '../limits';
import { reasonFor, type SeenFile } from '../seen-file';
import type { Fault, Rule, Study } from '../study';

const ORC_STRIDE_ROWS = 10_000;

const pageRowsOf = ({ isParquet }: SeenFile): number => (isParquet ? PAGE_ROWS : ORC_STRIDE_ROWS);

const unindexedUnits = (file: SeenFile, term: Term): UnitEvidence[] =>
  file.readUnits.filter((unit) => reasonFor(unit, term, 'page-index') === 'no-page-index');

/** Pages are taken to be in order if the row groups are, or failing those, the files. */
function isInOrder(study: Study, file: SeenFile, term: Term, slot: Slot): boolean | undefined {
  const bounds = file.units.flatMap(({ checks }) =>
    checks.filter((check) => check.term === term.id && check.level === 'statistics'),
  );
  // Bounds don't say where NULL and NaN lie, and a run of matches ends in at most two row groups.
  const partlyMatching = unindexedUnits(file, term).filter(({ matchedRows }) => matchedRows > 0);
  const isScattered = (term.op === 'in' && term.matchesNull) || partlyMatching.length > 2 * runCount(term);
  const order = areClustered(bounds) ?? isClustered(study, slot);
  return order && !isScattered;
}

function faultOf(study: Study, term: Term, slot: Slot, first: SeenFile): Fault {
  const order = isInOrder(study, first, term, slot);
  const needsSorting = order === undefined && study.isPlain(slot);
  const canSkip = order === true || needsSorting;
  const sharePassing = passingShare(study, [term]);
  const savedIn = (file: SeenFile): number => {
    const [units, pageRows] = [unindexedUnits(file, term), pageRowsOf(file)];
    const rows = sumOf(units, ({ rowCount }) => rowCount);
    const hit = needsSorting ? [] : units.filter(({ matchedRows }) => matchedRows > 0);
    const runs = Math.max(runCount(term), hit.length);
    if (canSkip) return file.savedByReading(sharePassing + (runs * pageRows) / Math.max(1, rows), units);
    // Out of order, the filter's columns are read whole all the same, and only the others can skip pages.
    const tested = file.leavesOf(slotsOf([study.scan.query.filter]));
    const others = file.leaves.filter((leaf) => !tested.includes(leaf));
    return sumOf(units, (unit) => file.savedByReading(hitShare(unit, pageRows), [unit], others));
  };
  const [name, units, { unit, page, pageIndex }] = [study.nameOf(slot), unindexedUnits(first, term), first.nouns];
  const [rows, matched] = [sumOf(units, ({ rowCount }) => rowCount), sumOf(units, ({ matchedRows }) => matchedRows)];
  const premise = needsSorting
    ? `One ${unit} shows nothing of the order of ${name}, so the rewrite sorts by it.`
    : canSkip
      ? `${name} is in order within each ${unit}, as it is from one to the next.`
      : `The matches are scattered, so ${name} is still read whole, and the other columns only around them.`;
  return {
    kind: 'no-page-index',
    columns: [name],
    title: `${name} has no ${pageIndex}`,
    detail:
      `No ${page} could be ruled out in ${plural(units.length, unit)}${first.id ? ' of one file' : ''}, ` +
      `where ${formatCount(matched)} of ${plural(rows, 'row')} matched.`,
    stake: study.stakeOf(savedIn),
    assumption: `${premise} A ${page} holds ${plural(pageRowsOf(first), 'row')}.`,
    evidence: [first.chunkEvidence(units[0], first.leavesOf([slot])[0], `The ${page}s of ${name}`)],
    fix: needsSorting ? { kind: 'sort', columns: [study.pathOf(slot)], addsPageIndex: true } : { kind: 'page-index' },
  };
}

/** One setting indexes every column, so only the term that would gain the most is told. */
export const missingPageIndex: Rule = (study) =>
  requiredTerms(study)
    .flatMap((term) => {
      const slot = testedSlot(term);
      if (slot === undefined) return [];
      const file = study.files.find(
        (seen) => unindexedUnits(seen, term).length > 0 && seen.leavesOf([slot]).length > 0,
      );
      return file ? [faultOf(study, term, slot, file)] : [];
    })
    .sort((a, b) => (b.stake.bytes ?? 0) - (a.stake.bytes ?? 0))
    .slice(0, 1);
