// Sorts a CSV column's values by what they could be.
import type { TextOptions } from '../../../base/text-options';
import { BOOLEAN } from '../../../data/types';
import { booleanAt } from './convert';
import { MomentTally } from './moment-tally';
import { BOTH_ORDERS, DAY_FIRST, hasShortYear, isClock, MONTH_FIRST } from './moments';
import { NumberTally, type Verdict } from './number-tally';
import { BOTH_MARKS, COMMA, Digits, POINT } from './numbers';
import { Kind, quoted, type Spans, textAt } from './spans';

/** Past this many more words than other values, the column is plainly text. */
const ENOUGH_WORDS = 20;
export const STANDS_FOR_NULL = /^(n\/?a|#n\/a|null|none|nil|\\n|-+|\?|\.)$/i;

const WITH_UNIT = /^-?(\p{Sc}\s?-?\d[\d.,\s]*|\d[\d.,\s]*[%\p{Sc}])$/u;

const digits = new Digits();

const marksOf = ({ decimal }: TextOptions): number => (decimal ? (decimal === '.' ? POINT : COMMA) : BOTH_MARKS);

export const ordersOf = ({ dateOrder }: TextOptions): number =>
  dateOrder ? (dateOrder === 'dmy' ? DAY_FIRST : MONTH_FIRST) : BOTH_ORDERS;

type Sort = 'numbers' | 'dates' | 'booleans' | 'times' | 'words';

export class Tally {
  readonly numbers: NumberTally;
  readonly moments: MomentTally;
  /** How many there are of each sort, with the first of them. Its line is 0 if that is not known. */
  private readonly sorts = new Map<Sort, { count: number; text: string; line: number }>();
  private surplusWords = 0;

  constructor(options: TextOptions) {
    [this.numbers, this.moments] = [new NumberTally(marksOf(options)), new MomentTally(ordersOf(options))];
  }

  get isEmpty(): boolean {
    return this.sorts.size === 0;
  }

  get isMixed(): boolean {
    return this.sorts.size > 1;
  }

  /** Whether most of its values are more than words. */
  get isTyped(): boolean {
    return this.surplusWords < 0;
  }

  add(spans: Spans, count: number, lines?: Float64Array): void {
    for (let row = 0; row < count && this.surplusWords < ENOUGH_WORDS; row++) {
      const sort = spans.kinds[row] === Kind.missing ? undefined : this.sortOf(spans, row);
      if (!sort) continue;
      this.surplusWords += sort === 'words' ? 1 : -1;
      const known = this.sorts.get(sort);
      if (known) known.count++;
      else this.sorts.set(sort, { count: 1, text: textAt(spans, row), line: lines?.[row] ?? 0 });
    }
  }

  /** Undefined for a blank. */
  sortOfText(text: string): Sort | undefined {
    if (text === '') return undefined;
    if (this.numbers.addText(text)) return 'numbers';
    if (this.moments.addText(text)) return 'dates';
    return /^(true|false)$/i.test(text) ? 'booleans' : isClock(text) ? 'times' : 'words';
  }

  verdict(marks: number, usualMarks: number, orders: number): Verdict {
    const ranked = [...this.sorts].sort(([, a], [, b]) => b.count - a.count);
    if (ranked.length === 0) return {};
    const [[sort, { text }], odd] = [ranked[0], ranked.at(1)?.[1]];
    if (sort === 'words' && hasShortYear(text)) return { reason: `${quoted(text)} has no century.`, isDoubtful: true };
    if (sort === 'words' && WITH_UNIT.test(text.trim()))
      return { reason: `${quoted(text)} has a unit, which a number would lose.`, isDoubtful: true };
    if (sort === 'words' || (sort === 'numbers' && this.numbers.count === 0)) return {};
    if (odd) {
      const where = odd.line > 0 ? `line ${odd.line}` : 'a later line';
      const advice = STANDS_FOR_NULL.test(odd.text.trim()) ? ' If that means no value, name it as a NULL.' : '';
      return {
        reason: `Most of its values are ${sort}, but ${where} holds ${quoted(odd.text)}.${advice}`,
        isDoubtful: true,
      };
    }
    if (sort === 'numbers') return this.numbers.verdict(marks, usualMarks);
    if (sort === 'dates') return this.moments.verdict(orders);
    return { type: sort === 'booleans' ? BOOLEAN : { kind: 'time', unit: 'us' } };
  }

  private sortOf(spans: Spans, row: number): Sort | undefined {
    const { bytes, starts, ends } = spans;
    if (digits.read(bytes, starts[row], ends[row]) && this.numbers.addDigits(digits)) return 'numbers';
    if (this.moments.addIso(bytes, starts[row], ends[row])) return 'dates';
    return booleanAt(bytes, starts[row], ends[row]) >= 0 ? 'booleans' : this.sortOfText(textAt(spans, row).trim());
  }
}
