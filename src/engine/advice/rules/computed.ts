// A cast or a function around a column, which its bounds do not describe.
import { formatCount, plural } from '../../base/quantities';
import { scalarText } from '../../data/scalar-text';
import { DATE } from '../../data/types';
import { type Slot, slotsOf, type Term } from '../../query/plan';
import { obstacleTo } from '../../query/pruner';
import { isClustered, requiredTerms, savedBySorting, selectivityOf } from '../estimates';
import { PAGE_ROWS } from '../limits';
import type { Fault, Rule } from '../study';

/** The same test as a range of the bare column, where it asks for a run of years or days. */
function bareCondition(term: Term, name: string): string | undefined {
  if (term.op !== 'in' || term.matchesNull || term.values.length !== 1) return undefined;
  const { input } = term;
  const isYear = input.op === 'call' && input.name === 'year';
  const inner = isYear ? input.args[0] : input.op === 'cast' && input.type.kind === 'date' ? input.input : undefined;
  if (inner?.op !== 'column' || (inner.type.kind !== 'timestamp' && inner.type.kind !== 'date')) return undefined;
  const [{ low, high }] = term.values;
  const dayOf = (value: bigint): string =>
    isYear ? `${String(value).padStart(4, '0')}-01-01` : scalarText(DATE, value);
  const ends = [
    ...(typeof low === 'bigint' ? [['>=', dayOf(low)]] : []),
    ...(typeof high === 'bigint' ? [['<', dayOf(high + 1n)]] : []),
  ];
  if (ends.length === 0 || !ends.every(([, day]) => /^\d{4}-\d\d-\d\d$/.test(day))) return undefined;
  return ends.map(([operator, day]) => `${name} ${operator} '${day}'`).join(' AND ');
}

function remedyNote(name: string, hasCondition: boolean, isInOrder: boolean): string {
  if (hasCondition) {
    const order = isInOrder ? '' : ` The rows must also be sorted by ${name}, which they don't seem to be.`;
    return `This finds the same rows, and bounds can judge it.${order}`;
  }
  return (
    `Test ${name} itself, and move the cast or the arithmetic to the other side${isInOrder ? '' : ', and sort by it'}. ` +
    'Where that would change the meaning, store the computed value as a column, and sort by that.'
  );
}

export const computedFilters: Rule = (study) => {
  const { rows, candidates, matched } = selectivityOf(study);
  if (candidates <= rows / 2) return [];
  const faults = requiredTerms(study).flatMap((term): Fault[] => {
    const slot: Slot | undefined = slotsOf([term]).at(0);
    if (slot === undefined || obstacleTo(term) !== 'computed' || !study.isPlain(slot)) return [];
    const file = study.files.find((seen) => seen.isIndexed && seen.readUnits.length * seen.leavesOf([slot]).length > 0);
    if (!file) return [];
    const [name, [unit]] = [study.nameOf(slot), file.readUnits];
    const isInOrder = isClustered(study, slot) === true;
    const code = bareCondition(term, name);
    // A rewrite can add a page index, but a change to the query alone cannot count on one.
    const pageRows = isInOrder ? unit.rowCount : Math.min(PAGE_ROWS, unit.rowCount);
    return [
      {
        kind: 'computed-filter',
        columns: [name],
        title: `A cast or function hides ${name} from pruning`,
        detail:
          `Bounds describe ${name} as it is stored, so they could not judge ${term.text}. ` +
          `${plural(candidates, 'row')} had to be tested, and ${formatCount(matched)} matched.`,
        stake: savedBySorting(study, [term], pageRows),
        assumption: `The matches lie together, and are found to within ${plural(pageRows, 'row')}.`,
        evidence: [file.unitEvidence(unit, 'The verdict')],
        fix: { writer: 'Query', code, note: remedyNote(name, code !== undefined, isInOrder) },
      },
    ];
  });
  // Without a condition of its own to give, a second term on a column would only repeat the first.
  return faults.filter(
    ({ columns, fix }, i) =>
      ('code' in fix && fix.code) || faults.findIndex((one) => one.columns[0] === columns[0]) === i,
  );
};
