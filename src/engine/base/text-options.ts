// What a user may say of a text file, and is told of it.

export const ENCODINGS = [
  'utf-8',
  'utf-16le',
  'utf-16be',
  'windows-1252',
  'windows-1250',
  'windows-1251',
  'gb18030',
  'big5',
  'shift_jis',
  'euc-kr',
] as const;
export type Encoding = (typeof ENCODINGS)[number];

/** How a file is cut into records and cells. JSON has only a syntax, an encoding and lines to skip. */
export interface Dialect {
  syntax: 'csv' | 'json';
  encoding: Encoding;
  /** One ASCII character. */
  delimiter: string;
  /** One ASCII character, or empty where nothing is quoted. */
  quote: string;
  /** How a quote is written within a cell. A backslash also escapes the delimiter, and itself. */
  escape: 'doubled' | 'backslash';
  /** The lines above the header, or above the first row. */
  skipLines: number;
  hasHeader: boolean;
  /** Unquoted cells that stand for NULL, beside the empty one. */
  nulls: string[];
  /** A row that ends early has NULLs for its last cells, and is no error. */
  padsRows: boolean;
  /** Spaces after a delimiter are no part of the cell. */
  skipsSpaces?: boolean;
}

/** Whatever is absent is found from the content. */
export interface TextOptions extends Partial<Dialect> {
  decimal?: '.' | ',';
  dateOrder?: 'dmy' | 'mdy';
  /** By the column's name. The type is spelt as in a CAST, or is VARIANT for JSON. */
  types?: [column: string, type: string][];
  /** Read even a large file through on opening, so that every row has a say in the types. */
  surveysWhole?: boolean;
  /** Read with one worker, from the start. */
  isUnsplit?: boolean;
  /** Adds the column `RECORD_NAME`. A malformed record, or a value that doesn't fit its type, is then told there, and read as NULL. */
  describesRecords?: boolean;
}

export interface TextColumnOf<Type> {
  name: string;
  type: Type;
  /** The user chose the type. */
  isGiven: boolean;
  /** No surveyed row has a value in it, so its type rests on nothing. */
  isEmpty?: boolean;
  /** How its values are spelt, such as "decimal comma" or "day first". */
  spelling?: string;
  /** Why it is text or a Variant, where it might look like something else. A sentence. */
  reason?: string;
}

export interface TextSummaryOf<Column> {
  dialect: Dialect;
  compression: 'gzip' | 'zstd' | undefined;
  columns: Column[];
  /** The rows from which the types were found, and whether the file has no others. */
  surveyedRows: number;
  isWhole: boolean;
}

export const RECORD_NAME = '_record';

/** `more` has the last word, and its types join those given. */
export function withTextOptions(given: TextOptions | undefined, more: TextOptions): TextOptions {
  const types = [...new Map([...(given?.types ?? []), ...(more.types ?? [])])];
  return { ...given, ...more, ...(types.length > 0 && { types }) };
}

/** A notice for each given type whose column is not there. It is no error, since another delimiter gives other names. */
export function unusedTypes({ types = [] }: TextOptions, columns: readonly { name: string }[]): string[] {
  const unused = types.filter(([given]) => !columns.some(({ name }) => name === given));
  return unused.map(([given]) => `No column is named ${given}, so the type that was given for it is not used.`);
}
