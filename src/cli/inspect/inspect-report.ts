// What `lakeglass inspect` prints.
import type { Advice, Finding } from '../../engine/advice/findings';
import { savingPhrases } from '../../engine/advice/saving-text';
import { sumOf } from '../../engine/base/collections';
import { formatBytes, formatCount, plural } from '../../engine/base/quantities';
import type { Scan } from '../../engine/scan/scan';
import type { TableInfo } from '../../engine/tables/table';
import { aligned } from '../describe';
import { printable } from '../output';

const LINE_WIDTH = 100;
const INDENT = '   ';

interface SourceSummary {
  name: string;
  format: string;
  columns: number;
  /** Deleted and superseded rows included. Absent where only a read could count them. */
  storedRows?: number;
  bytes?: number;
  writer?: string;
  rowGroups?: number;
  footerBytes?: number;
  flavour?: string;
  snapshot?: string;
  partitionKeys?: string[];
  files?: number;
  /** The filter ruled out manifests or files unopened, so the counts leave those out. */
  isPartial?: boolean;
}

export interface QuerySummary {
  sql: string;
  rows: number;
  bytes: number;
  requests: number;
}

interface Report {
  source: SourceSummary;
  query: QuerySummary | undefined;
  advice: Advice;
}

export function summariseSource(info: TableInfo, { projection: { lake, units }, isUncounted }: Scan): SourceSummary {
  const { name, fields } = info;
  if (info.kind === 'file') {
    const { format, writer, footerBytes, lacksIndexes } = info.file;
    const storedRows = isUncounted ? undefined : info.rowCount;
    const parts = lacksIndexes ? {} : { rowGroups: units.length, footerBytes };
    return { name, format, columns: fields.length, storedRows, bytes: info.bytes, writer, ...parts };
  }
  const { format, flavour, snapshot, partitionKeys } = info;
  const basics = { name, format, columns: fields.length, flavour, snapshot: snapshot?.name, partitionKeys };
  if (!lake) return basics;
  const files = new Map(units.flatMap((_, unit) => lake.describe(unit).files.map(({ id, bytes }) => [id, bytes])));
  return {
    ...basics,
    storedRows: isUncounted ? undefined : sumOf(units, ({ rowCount }) => rowCount),
    bytes: sumOf(files.values(), (bytes) => bytes),
    files: files.size,
    isPartial: lake.manifests.some(({ isRead }) => !isRead) || units.some(({ isExcluded }) => isExcluded),
  };
}

export function asJson({ source, query, advice: { findings, notes } }: Report): string {
  return `${JSON.stringify({ format: 'lakeglass-inspect', version: 1, source, query, findings, notes }, null, 2)}\n`;
}

function summaryRows({ source, query }: Report): string[][] {
  const least = source.isPartial ? 'at least ' : '';
  const shown = (amount: number | undefined, format: (amount: number) => string): string | undefined =>
    amount === undefined ? undefined : least + format(amount);
  const rows = {
    source: source.name,
    format: [source.format, source.flavour].filter(Boolean).join(', '),
    writer: source.writer,
    snapshot: source.snapshot,
    'partitioned by': source.partitionKeys?.join(', '),
    columns: formatCount(source.columns),
    'stored rows': shown(source.storedRows, formatCount),
    files: shown(source.files, formatCount),
    size: shown(source.bytes, formatBytes),
    [source.format === 'ORC' ? 'stripes' : 'row groups']: shown(source.rowGroups, formatCount),
    footer: shown(source.footerBytes, formatBytes),
    query:
      query && `${plural(query.rows, 'row')}, from ${formatBytes(query.bytes)} in ${plural(query.requests, 'read')}`,
  };
  return Object.entries(rows).flatMap(([label, value]) => (value ? [[label, value]] : []));
}

function wrapped(text: string, indent = ''): string[] {
  const lines = [''];
  for (const word of printable(text).split(' ')) {
    const last = lines[lines.length - 1];
    if (last !== '' && indent.length + last.length + 1 + word.length > LINE_WIDTH) lines.push(word);
    else lines[lines.length - 1] = last === '' ? word : `${last} ${word}`;
  }
  return lines.map((line) => indent + line);
}

function findingLines({ title, detail, saving, assumption, remedies }: Finding, place: number): string[] {
  // Where the source's own writer has no such setting, the next that has one follows it.
  const shown = remedies.slice(
    0,
    Math.max(
      0,
      remedies.findIndex(({ code }) => code !== undefined),
    ) + 1,
  );
  return [
    `${place + 1}. ${printable(title)}`,
    ...wrapped(detail, INDENT),
    ...wrapped(`Estimated saving: ${savingPhrases(saving).join('; ')}. ${assumption}`, INDENT),
    ...shown.flatMap(({ writer, code, note = '' }) => [
      ...wrapped(`${writer}: ${note}`.trim(), INDENT),
      ...(code?.split('\n').map((line) => `${INDENT}    ${printable(line)}`) ?? []),
    ]),
    '',
  ];
}

export function asText(report: Report): string {
  const { findings, notes } = report.advice;
  const heading =
    findings.length === 0 ? 'No findings.' : `${plural(findings.length, 'finding')}, the most at stake first.`;
  const lines = ['', heading, '', ...findings.flatMap(findingLines), ...notes.flatMap((note) => wrapped(note))];
  return `${aligned(summaryRows(report))}${lines.join('\n').trimEnd()}\n`;
}
