// What `scan --describe` prints in place of rows.
import { nameOfDelimiter } from '../engine/data/delimited';
import { typeName } from '../engine/data/types';
import type { TextColumn, TextSummary } from '../engine/formats/description';
import type { TableInfo } from '../engine/tables/table';
import { textSummaryOf } from '../engine/tables/outline/insides';
import { displayWidth, printable } from './output';

export function aligned(rows: readonly string[][]): string {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0]?.map((_, i) => cells.reduce((most, row) => Math.max(most, displayWidth(row[i])), 0));
  const padded = (cell: string, i: number): string => cell + ' '.repeat(widths[i] - displayWidth(cell));
  return cells.map((row) => `${row.map(padded).join('  ').trimEnd()}\n`).join('');
}

/** Each is named as its flag is. */
function dialectRows({ dialect, compression, surveyedRows, isWhole }: TextSummary): string[][] {
  const ofCsv = {
    delimiter: nameOfDelimiter(dialect.delimiter),
    quote: dialect.quote === '' ? 'none' : nameOfDelimiter(dialect.quote),
    escape: dialect.escape,
    header: dialect.hasHeader ? 'yes' : 'no',
    null: ['', ...dialect.nulls].map((text) => JSON.stringify(text)).join(' '),
    'skip-spaces': dialect.skipsSpaces ? 'yes' : 'no',
    'pad-rows': dialect.padsRows ? 'yes' : 'no',
  };
  return Object.entries({
    syntax: dialect.syntax,
    encoding: dialect.encoding,
    'skip-lines': String(dialect.skipLines),
    ...(dialect.syntax === 'csv' && ofCsv),
    compression: compression ?? 'none',
    surveyed: `${surveyedRows} ${surveyedRows === 1 ? 'row' : 'rows'}, ${isWhole ? 'which is all' : 'not all'}`,
    indexes: 'none',
  });
}

function columnRow({ name, type, isGiven, isEmpty, spelling, reason }: TextColumn): string[] {
  return [
    name,
    typeName(type),
    [isGiven && 'as given', isEmpty && 'no values seen', spelling, reason].filter(Boolean).join('; '),
  ];
}

export function describeSource(info: TableInfo): string {
  const text = textSummaryOf(info);
  if (!text) return aligned(info.fields.map(({ name, type, declared }) => [name, declared ?? typeName(type)]));
  return `${aligned(dialectRows(text))}\n${aligned(text.columns.map(columnRow))}`;
}
