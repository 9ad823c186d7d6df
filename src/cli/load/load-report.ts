// What `lakeglass load` prints.
import type { LoadReport } from '../../engine/load/check';
import type { Finding } from '../../engine/load/findings';
import { rejectedShare } from '../../engine/load/tally';
import { printable } from '../output';

export const LISTED_FINDINGS = 10;
const LISTED_CAUSES = 10;

export interface Outcome {
  report: LoadReport;
  /** The first few of each. */
  findings: Record<'rejected' | 'nulled', Finding[]>;
  isLenient: boolean;
  isFlexible: boolean;
  isPassed: boolean;
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const percent = (share: number): string => `${Number((100 * share).toPrecision(6))}%`;

function findingLines({ file, line, problems }: Finding, hasLines: boolean): string[] {
  const place = `${file === undefined ? '' : `${file}, `}${hasLines ? 'line' : 'row'} ${line}`;
  return problems.slice(0, LISTED_CAUSES).map(({ column, value, reason }) => {
    const subject = [column, value === undefined ? undefined : JSON.stringify(value)].filter(Boolean).join(' ');
    return `  ${place}: ${subject && `${subject} `}${reason}`;
  });
}

function section({ report, findings }: Outcome, outcome: 'rejected' | 'nulled', title: string): string[] {
  const causes = report.causes.filter((cause) => cause.outcome === outcome);
  if (causes.length === 0) return [];
  const width = String(causes[0].count).length;
  const rest = causes.length - LISTED_CAUSES;
  return [
    '',
    `${title}:`,
    ...causes
      .slice(0, LISTED_CAUSES)
      .map(({ count, column, reason }) => `  ${String(count).padStart(width)}  ${column ? `${column} ` : ''}${reason}`),
    ...(rest > 0 ? [`  and ${counted(rest, 'more reason')}`] : []),
    'The first:',
    ...findings[outcome].flatMap((finding) => findingLines(finding, report.hasLines)),
  ];
}

function asText(outcome: Outcome): string {
  const { loaded, rejected, unselected, nulled, unchanged } = outcome.report;
  const lines = [
    `${counted(loaded + rejected + unselected, 'row')}: ${loaded} loaded, ${rejected} rejected, ${unselected} unselected`,
    ...(outcome.isLenient ? [`${counted(nulled, 'value')} turned to NULL`] : []),
    ...(outcome.isFlexible ? [`${counted(unchanged, 'value')} left unchanged`] : []),
    ...section(outcome, 'rejected', 'Rejected'),
    ...section(outcome, 'nulled', 'Turned to NULL'),
  ];
  return `${lines.map(printable).join('\n')}\n`;
}

function asJson({ report, findings, isPassed }: Outcome): string {
  const { loaded, rejected, unselected, nulled, unchanged, causes } = report;
  const json = JSON.stringify({
    format: 'lakeglass-load',
    version: 1,
    passed: isPassed,
    loaded,
    rejected,
    unselected,
    rejectedShare: rejectedShare(report),
    nulled,
    unchanged,
    causes,
    firstRejected: findings.rejected,
    firstNulled: findings.nulled,
    notices: [...report.mappingNotices, ...report.notices],
  });
  return `${printable(json)}\n`;
}

export const REPORTS = { text: asText, json: asJson };
