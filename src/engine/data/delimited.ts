// Cells of CSV and TSV.
import { type DataType, isNumeric } from './types';

/** Spreadsheets in East Asian locales take the full-width signs too. */
const FORMULA_START = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
/** Some spreadsheets also cut an unquoted cell at a semicolon or a tab, and would run what follows. */
const NEEDS_QUOTES = /["\r\n]|[;\t]\s*[=+\-@＝＋－＠]/;

/**
 * A leading apostrophe makes a spreadsheet show what it would otherwise run, be it text or a date with a signed year.
 * Numbers and JSON are left alone.
 */
export function inertText(text: string, type: DataType): string {
  return !isNumeric(type) && type.kind !== 'variant' && FORMULA_START.test(text) ? `'${text}` : text;
}

/** RFC 4180. NULL is an empty cell, and the empty string is `""`. */
export function delimitedCell(text: string | null, separator: string): string {
  if (text === null) return '';
  return text === '' || text.includes(separator) || NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One ASCII character that is no line end: itself, `tab`, `\t`, or a code such as `\x01`. */
export function delimiterNamed(name: string): string | undefined {
  if (name === '\\t' || name.toLowerCase() === 'tab') return '\t';
  const character = /^\\x[\da-f]{2}$/i.test(name) ? String.fromCharCode(parseInt(name.slice(2), 16)) : name;
  return /^\p{ASCII}$/u.test(character) && !'\r\n'.includes(character) ? character : undefined;
}

/** What `delimiterNamed` takes, in visible characters. */
export function nameOfDelimiter(character: string): string {
  if (character === '\t') return 'tab';
  return /^[!-~]$/.test(character) ? character : `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
}
