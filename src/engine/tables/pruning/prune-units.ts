import { constantVector } from '../../data/scalar';
import { type PruningLevel, type Reason, REASONS, type TermCheck, type Verdict } from '../../profile/evidence';
import { canFail } from '../../query/conversion';
import { matchRows } from '../../query/evaluate/evaluate';
import { frameOf } from '../../query/evaluate/frame';
import {
  type Expr,
  type ExprOf,
  operandsOf,
  type Predicate,
  type Slot,
  type Term,
  termsOf,
  testedSlot,
} from '../../query/plan';
import { type ColumnStatistics, combineVerdicts, judgeTerm, statisticsFor } from '../../query/pruner';
import type { Split } from '../split';

export interface UnitJudgement {
  verdict: Verdict;
  checks: TermCheck[];
  settled: Split['settled'];
}

export interface Witness {
  /** Undefined to leave a column's terms unjudged. */
  levelOf(slot: Slot | undefined): PruningLevel | undefined;
  statistics(slot: Slot): ColumnStatistics;
}

/** One that speaks only of the columns for which it has statistics. */
export function witnessOf(level: PruningLevel, statisticsOf: (slot: Slot) => ColumnStatistics | undefined): Witness {
  return {
    levelOf: (slot) => (slot !== undefined && statisticsOf(slot) ? level : undefined),
    statistics: (slot) => statisticsOf(slot) as ColumnStatistics,
  };
}

function columnsIn(node: Expr | Predicate): ExprOf<'column'>[] {
  return node.op === 'column' ? [node] : operandsOf(node).flatMap(columnsIn);
}

const isConstant = ({ rows, nulls, nans, min, max, minIsExact, maxIsExact }: ColumnStatistics): boolean =>
  nulls === rows || nans === rows || (nulls === 0 && min === max && minIsExact === true && maxIsExact === true);

/** Any term of partition keys alone has one answer for the whole unit, whatever it does with them. */
function judgeConstants(term: Term, witness: Witness): Reason | undefined {
  const columns = columnsIn(term);
  const isKey = (slot: Slot): boolean => witness.levelOf(slot) === 'partition' && isConstant(witness.statistics(slot));
  if (!columns.every(({ slot }) => isKey(slot)) || canFail(term)) return undefined;
  const values = columns.map(({ slot, type }) => {
    const { min, nans } = witness.statistics(slot);
    return [slot, constantVector(type, nans ? NaN : (min ?? null), 1)] as const;
  });
  return matchRows(term, frameOf(1, new Map(values)))[0] ? 'constant-passes' : 'constant-fails';
}

function checkTerm(term: Term, witness: Witness): TermCheck | undefined {
  const slot = testedSlot(term);
  const constant = slot === undefined ? judgeConstants(term, witness) : undefined;
  if (constant) return { term: term.id, level: 'partition', reason: constant };
  const level = witness.levelOf(slot);
  if (!level) return undefined;
  const statistics = slot === undefined ? undefined : statisticsFor(term, witness.statistics(slot));
  const { min, max, nulls, shreddedAs } = statistics ?? {};
  return {
    term: term.id,
    level,
    reason: judgeTerm(term, statistics),
    min,
    max,
    nulls,
    ...(shreddedAs && { shreddedAs }),
  };
}

/** Judges a unit of any size by the statistics already in hand, which costs no IO. Each witness has what the last left. */
export function judgeUnit(filter: Predicate, ...witnesses: Witness[]): UnitJudgement {
  const checks: TermCheck[] = [];
  let open = termsOf(filter);
  for (const witness of witnesses) {
    if (checks.length > 0 && verdictFrom(filter, checks) === 'none') break;
    open = open.filter((term) => {
      const check = checkTerm(term, witness);
      if (check) checks.push(check);
      return !check || !['all', 'none'].includes(REASONS[check.reason]);
    });
  }
  const settled: Split['settled'] = new Map();
  for (const { term, reason } of checks) {
    const verdict = REASONS[reason];
    if (verdict === 'all' || verdict === 'none') settled.set(term, verdict);
  }
  return { verdict: verdictFrom(filter, checks), checks, settled };
}

export function verdictFrom(filter: Predicate, checks: readonly TermCheck[]): Verdict {
  const verdicts = new Map(checks.map(({ term, reason }) => [term, REASONS[reason]]));
  return combineVerdicts(filter, ({ id }) => verdicts.get(id) ?? 'unknown');
}
