// Tells a title from the header, and the header from the first row.
import { type Dialect, RECORD_NAME, type TextOptions } from '../../../base/text-options';
import { Kind, quoted } from '../values/spans';
import { STANDS_FOR_NULL } from '../values/tally';
import { isTyped, type Row, usualCount } from './first-rows';
import { HIVE_DELIMITER } from './sniff';

const MAX_TITLE_ROWS = 50;

const filledOf = ({ cells }: Row): number => cells.filter(Boolean).length;

/** A table by year has numbers for names. */
function hasYears({ cells }: Row): boolean {
  const years = cells.filter(isTyped).map(Number);
  const isYear = (year: number, i: number): boolean =>
    year >= 1900 && year <= 2100 && (i === 0 || year === years[i - 1] + 1);
  return years.length > 1 && years.every(isYear);
}

/** As pandas names an index and columns that were given no names. */
const isNumbered = (row: Row, below: readonly Row[]): boolean =>
  [row.cells, [row, ...below].map(({ cells }) => cells[0])].every(
    (line) => line.length > 1 && line.every((cell, i) => cell === (i === 0 ? '' : String(i - 1))),
  );

const isAllNames = (row: Row): boolean => row.cells.length > 0 && (!row.cells.some(isTyped) || hasYears(row));

/** Whether it has a name over a column of numbers or dates. */
function standsOut({ cells }: Row, below: readonly Row[]): boolean {
  const isNameAt = (cell: string, i: number): boolean => {
    const values = below.map((row) => row.cells.at(i) ?? '').filter(Boolean);
    const isName = cell !== '' && !isTyped(cell) && !STANDS_FOR_NULL.test(cell);
    return isName && 2 * values.filter(isTyped).length > values.length;
  };
  return cells.some(isNameAt);
}

function isHeader(row: Row, below: readonly Row[]): boolean {
  if (isAllNames(row) || isNumbered(row, below)) return true;
  // One word among numbers makes no header.
  return 2 * row.cells.filter(isTyped).length <= filledOf(row) && standsOut(row, below);
}

/** Why the header might rather be a row of values. */
export function doubtAbout(header: Row, below: readonly Row[]): string | undefined {
  if (isAllNames(header) && (standsOut(header, below) || hasYears(header))) return undefined;
  const recurs = (cell: string, i: number): boolean => cell !== '' && below.some(({ cells }) => cells[i] === cell);
  const value = header.cells.find(isAllNames(header) ? recurs : isTyped);
  return value === undefined ? 'nothing sets it apart from a row of text' : `${quoted(value)} looks like a value`;
}

const isDirective = ({ cells }: Row): boolean => /^sep=.?$/i.test(cells.join(''));

/** The place of a sure header after the first blank line, where what is above is no table; else -1. */
function headerAfterGap(rows: readonly Row[]): number {
  const at = rows.slice(0, MAX_TITLE_ROWS).findIndex((row, i) => i > 0 && row.line > rows[i - 1].lastLine + 1);
  if (at < 0 || rows.at(at + 1)?.line !== rows[at].lastLine + 1) return -1;
  const { cells } = rows[at];
  const isFull = new Set(cells.filter(Boolean)).size === cells.length && cells.length === rows[at + 1].cells.length;
  const isSure = isFull && isAllNames(rows[at]) && standsOut(rows[at], rows.slice(at + 1));
  // A header may be followed by a blank line and a row that has a word for one of its numbers.
  const isTitle =
    at > 1 ? !standsOut(rows[0], rows.slice(1, at)) : cells.every((cell) => !/^(n\/?a|null|-)$/i.test(cell));
  return isSure && isTitle ? at : -1;
}

/** How many rows lie above the table. */
function countTitles(rows: readonly Row[]): number {
  const width = usualCount(rows.slice(-Math.max(2, rows.length >>> 1)).map(({ cells }) => cells.length));
  const most = Math.max(0, ...rows.filter(({ cells }) => cells.length === width).map(filledOf));
  const isSparse = (row: Row): boolean =>
    width > 1 && (2 * filledOf(row) <= most || row.cells.length < width - 1) && (row.cells[0] !== '' || most > 2);
  const isRemark = (row: Row): boolean => /^#/.test(row.cells.at(0) ?? '') && row.cells.length !== width;
  const isApart = (row: Row, i: number): boolean =>
    row.cells.length < width &&
    rows.slice(i + 1, MAX_TITLE_ROWS).some((later, j) => later.line > rows[i + j].lastLine + 1);
  const isTitle = (row: Row, i: number): boolean =>
    isDirective(row) || isRemark(row) || isSparse(row) || isApart(row, i);
  const first = rows.slice(0, MAX_TITLE_ROWS).findIndex((row, i) => !isTitle(row, i));
  if (first <= 0) return Math.max(0, headerAfterGap(rows));
  if (isHeader(rows[first], rows.slice(first + 1))) return first;
  // With no header below, a sparse row may be the header, or data. Only a lone remark is neither.
  return rows.findIndex((row, i) => i === first || (row.cells.length > 1 && !isRemark(row) && !isDirective(row)));
}

/** R writes no name above its row names. With commas and no quotes, a cell too many is more likely a fault. */
function hasRowNames(header: Row, below: readonly Row[], delimiter: string): boolean {
  const isLonger = ({ cells }: Row): boolean => cells.length === header.cells.length + 1 && cells.at(-1) !== '';
  const isQuoted = ({ kinds }: Row): boolean => kinds[0] >= Kind.quoted;
  const areDistinct = new Set(below.map(({ cells }) => cells[0])).size === below.length;
  const isAsR = delimiter === '\t' || [header, ...below].every(isQuoted);
  return below.length > 1 && below.every(isLonger) && areDistinct && isAsR;
}

export interface Heading {
  /** The table's first row, and the header if that is one. */
  first: Row | undefined;
  hasHeader: boolean;
  /** Empty where a column has none. */
  names: string[];
  hasSpareCells: boolean;
}

export function findHeading(rows: readonly Row[], { delimiter }: Dialect, given: TextOptions): Heading {
  const isHive = delimiter === HIVE_DELIMITER && usualCount(rows.map(({ cells }) => cells.length)) > 1;
  const table = rows.slice(given.skipLines !== undefined || isHive ? 0 : countTitles(rows));
  const [first, below] = [table.at(0), table.slice(1)];
  if (!first) return { first, hasHeader: given.hasHeader ?? false, names: [], hasSpareCells: false };
  const hasHeader =
    given.hasHeader ??
    (isHive ? standsOut(first, below) && isAllNames(first) && !first.cells.includes('\\N') : isHeader(first, below));
  const width = usualCount((below.length > 0 ? below : table).map(({ cells }) => cells.length));
  if (hasHeader && hasRowNames(first, below, delimiter)) {
    return { first, hasHeader, names: ['', ...first.cells], hasSpareCells: false };
  }
  const names = hasHeader ? first.cells : new Array<string>(Math.max(width, first.cells.length)).fill('');
  return { first, hasHeader, names, hasSpareCells: width > names.length };
}

export function uniqueNames(names: readonly string[]): string[] {
  const [written, taken] = [new Set(names), new Set([RECORD_NAME])];
  return names.map((given, index) => {
    const name = given || `column${index + 1}`;
    let free = name;
    for (let n = 2; taken.has(free) || (free !== given && written.has(free)); n++) free = `${name}_${n}`;
    taken.add(free);
    return free;
  });
}
