// The rejected rows, or those with a value turned to NULL: by reason, and one by one.
import { type ReactElement, useState } from 'react';
import type { LoadReport } from '../../engine/load/check';
import type { Finding, Problem } from '../../engine/load/findings';
import type { Cause } from '../../engine/load/tally';
import { formatCount, plural, shortFileName } from '../parts/format';
import { Meter } from '../parts/pictures/meter';
import { RowTable, type TableColumn } from '../parts/row-table';
import { oneLine, textWidth } from './cells';

interface Props {
  outcome: Cause['outcome'];
  report: LoadReport;
  /** The first of them. */
  findings: Finding[];
}

const isOf = (cause: Cause | undefined, { column, reason }: Problem): boolean =>
  !cause || (cause.column === column && cause.reason === reason);

function Detail({ finding, hasLines }: { finding: Finding; hasLines: boolean }): ReactElement {
  const { file, line, offset, record, problems } = finding;
  return (
    <section className="load-detail" aria-label="Selected row" tabIndex={0}>
      <p>
        <strong>
          {hasLines ? 'Line' : 'Row'} {formatCount(line)}
        </strong>
        <span className="muted">
          {file !== undefined && ` of ${file}`}
          {offset !== undefined && ` · at byte ${formatCount(offset)}`}
        </span>
      </p>
      <ul>
        {problems.map(({ column, value, reason }, i) => (
          <li key={i}>
            {column !== undefined && <code>{column} </code>}
            {value !== undefined && <code className="load-value">{value}</code>} {reason}
          </li>
        ))}
      </ul>
      <pre>{record}</pre>
    </section>
  );
}

export function Findings({ outcome, report, findings }: Props): ReactElement {
  const [cause, setCause] = useState<Cause>();
  const [selected, setSelected] = useState<Finding | undefined>(findings[0]);
  const causes = report.causes.filter((known) => known.outcome === outcome);
  const rowsOf = (wanted: Cause | undefined): Finding[] =>
    findings.filter(({ problems }) => problems.some((problem) => isOf(wanted, problem)));
  const choose = (wanted: Cause | undefined): void => {
    setCause(wanted);
    setSelected(rowsOf(wanted).at(0));
  };
  const rows = rowsOf(cause);
  const problemAt = (row: number): Problem => rows[row].problems.find((problem) => isOf(cause, problem)) as Problem;
  const fileColumn: TableColumn = {
    title: 'File',
    width: 120,
    cell: (row) => <span className="clip">{shortFileName(rows[row].file ?? '')}</span>,
  };
  const columns: TableColumn[] = [
    { title: report.hasLines ? 'Line' : 'Row', width: 84, alignsEnd: true, cell: (row) => formatCount(rows[row].line) },
    ...(findings[0].file === undefined ? [] : [fileColumn]),
    {
      title: 'Column',
      width: textWidth(causes.map(({ column }) => column)),
      cell: (row) => <code className="clip">{problemAt(row).column}</code>,
    },
    {
      title: 'Value',
      width: textWidth(findings.map(({ problems }) => problems[0].value)),
      cell: (row) => <code className="clip">{oneLine(problemAt(row).value ?? '')}</code>,
    },
    {
      title: 'Reason',
      width: 200,
      grows: true,
      cell: (row) => (
        <>
          <span className="clip">{problemAt(row).reason}</span>
          {rows[row].problems.length > 1 && <span className="small muted">+{rows[row].problems.length - 1} more</span>}
        </>
      ),
    },
  ];
  const isCut = report.findingCounts[outcome] > findings.length;
  return (
    <>
      <ul className="load-causes" aria-label="Reasons">
        {causes.map((known, i) => (
          <li key={i}>
            <button
              type="button"
              aria-pressed={known === cause}
              onClick={() => choose(known === cause ? undefined : known)}
            >
              <span className="figures">{formatCount(known.count)}</span>
              <Meter share={known.count / causes[0].count} tone={outcome === 'rejected' ? 'deleted' : 'dictionary'} />
              <span className="clip">
                {known.column !== undefined && <code>{known.column} </code>}
                {known.reason}
              </span>
            </button>
          </li>
        ))}
      </ul>
      <RowTable
        label={outcome === 'rejected' ? 'Rejected rows' : 'Rows with a value turned to NULL'}
        className="load-grid"
        rowCount={rows.length}
        columns={columns}
        selectedRow={selected ? rows.indexOf(selected) : -1}
        onSelect={(row) => setSelected(rows[row])}
      />
      {isCut && (
        <p className="load-foot small muted">
          Only the first {formatCount(findings.length)} of {plural(report.findingCounts[outcome], 'row')} are listed
          {cause && `, and ${formatCount(rows.length)} of those have this reason`}. The CSV has them all.
        </p>
      )}
      {selected && <Detail finding={selected} hasLines={report.hasLines} />}
    </>
  );
}
