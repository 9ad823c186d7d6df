import { fromUtf8 } from '../../../base/bytes';
import { fail } from '../../../base/failure';
import type { Dialect, TextOptions } from '../../../base/text-options';
import { STRING } from '../../../data/types';
import { afterLines, countLineEnds, LF } from '../cutter';
import type { CsvLayout } from '../plan';
import type { Findings, FoundColumn, Surveyor } from '../surveyor';
import { BOTH_ORDERS } from '../values/moments';
import { BOTH_MARKS, COMMA } from '../values/numbers';
import { quoted } from '../values/spans';
import { Tally } from '../values/tally';
import { backslashesIn } from './backslashes';
import { csvBoundary } from './boundary';
import { CsvCutter } from './cutter';
import { firstRows, type Head } from './first-rows';
import { doubtAbout, findHeading, uniqueNames } from './header';
import { sniff } from './sniff';

export class CsvSurveyor implements Surveyor {
  readonly start: number;
  readonly line: number;
  readonly cutter: CsvCutter;
  readonly isSplittable: boolean;
  private readonly layout: CsvLayout;
  private readonly names: string[];
  private readonly tallies: Tally[];
  private readonly notices: string[] = [];

  constructor({ bytes, isLast }: Head, base: Dialect, given: TextOptions) {
    const skipped = afterLines(bytes, 0, base.skipLines);
    const head = { bytes: bytes.subarray(skipped), isLast };
    const cut = sniff(head, base, given);
    const rows = firstRows(head, cut);
    const { first, hasHeader, names, hasSpareCells } = findHeading(rows, cut, given);
    const skipLines = base.skipLines + (first?.line ?? 1) - 1;
    if (first?.cells.length === 0) {
      const advice = 'Mend the file, skip that line, or choose no quote.';
      throw fail('corrupt', `line ${skipLines + 1}: a quote is out of place`, {
        advice,
        offset: skipped + first.start,
      });
    }
    this.start = first ? (hasHeader ? afterLines(bytes, skipped + first.end, 1) : skipped + first.start) : skipped;
    this.line = 1 + countLineEnds(bytes, 0, this.start);
    this.layout = { syntax: 'csv', dialect: { ...cut, skipLines, hasHeader }, hasSpareCells };
    this.cutter = new CsvCutter(this.layout.dialect, names.length || 1, hasSpareCells ? 'empty' : 'none');
    [this.names, this.tallies] = [names, names.map(() => new Tally(given))];
    this.isSplittable = bytes.includes(LF, this.start);
    if (hasHeader && first && names.length > first.cells.length) {
      this.notices.push('Its header is one cell short, so the first column is taken for row names.');
    }
    const title = rows.find((row) => row !== first && !/^sep=/i.test(row.cells.at(0) ?? ''));
    if (title && first && title.line < first.line) {
      const text = quoted(fromUtf8(head.bytes.subarray(title.start, title.end)));
      this.notices.push(`The table starts on line ${skipLines + 1}. What is above it, such as ${text}, is left out.`);
    }
    if (cut.quote === '' && cut.escape === 'backslash' && given.escape === undefined) {
      this.notices.push('Its backslashes are taken for escapes, as in the dump of a database.');
    } else if (
      given.escape === undefined &&
      cut.escape !== 'backslash' &&
      cut.delimiter === '\t' &&
      backslashesIn(head.bytes, '\t').areEscapes
    ) {
      this.notices.push(
        'Its backslashes are kept as they are. If it is the dump of a database, they are escapes: choose those, and no quote.',
      );
    }
    if (!first || given.hasHeader !== undefined) return;
    const doubt = hasHeader ? doubtAbout(first, rows.slice(rows.indexOf(first) + 1)) : undefined;
    if (!hasHeader) this.notices.push('Its first row is taken for data, so the columns have no names of their own.');
    else if (doubt) this.notices.push(`Its first row is taken for the header, though ${doubt}.`);
  }

  boundary(window: Uint8Array): number {
    return csvBoundary(window, this.layout, this.names.length);
  }

  observe(knowsLines: boolean): void {
    const { cutter } = this;
    this.tallies.forEach((tally, i) => tally.add(cutter.spans(i), cutter.count, knowsLines ? cutter.lines : undefined));
  }

  findings(): Findings {
    const { tallies, layout } = this;
    // Delimiters that end each line make no columns.
    const isColumn = (name: string, i: number): boolean => name !== '' || !tallies[i].isEmpty;
    const width = layout.dialect.hasHeader
      ? this.names.findLastIndex(isColumn) + 1 || this.names.length
      : this.names.length;
    const typed = tallies.filter(({ isTyped }) => isTyped);
    const usualMarks = typed.reduce((marks, { numbers }) => marks | numbers.provenMark, 0);
    const usualOrders =
      typed.reduce((orders, { moments }) => orders & moments.ordersGiven(BOTH_ORDERS), BOTH_ORDERS) || BOTH_ORDERS;
    const { delimiter } = layout.dialect;
    // Lists such as "1,2" must not turn another column's 1.234 into a thousand.
    const isSureOfComma = typed.some(({ numbers, isMixed }) => numbers.provenMark === COMMA && !isMixed);
    const mayBeLists = delimiter === ',' || (delimiter !== ';' && !isSureOfComma);
    const columns = uniqueNames(this.names.slice(0, width)).map((name, i): FoundColumn => {
      const { numbers, moments, isEmpty } = tallies[i];
      const own = numbers.marksGiven(usualMarks, delimiter !== ';');
      const marks =
        mayBeLists && own === COMMA && numbers.marks === BOTH_MARKS && numbers.hasAmbiguousPoint ? BOTH_MARKS : own;
      const orders = moments.ordersGiven(usualOrders);
      return { name, marks, orders, isEmpty, type: STRING, ...tallies[i].verdict(marks, usualMarks, orders) };
    });
    const { emptyRows } = this.cutter;
    const blank = this.names.length > 1 ? 'Lines that hold only delimiters' : 'Empty lines';
    const blanks =
      emptyRows > 0 && width > 0 ? [`${blank} are left out, as blank rows. They may have been rows of NULLs.`] : [];
    return {
      layout: { ...layout, hasSpareCells: layout.hasSpareCells || width < this.names.length },
      columns,
      notices: [...this.notices, ...blanks],
    };
  }
}
