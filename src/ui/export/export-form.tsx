import './export.css';
import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { describeFailure, toFailure } from '../../engine/base/failure';
import type { ExportFormat } from '../../engine/export/encoders';
import { formatBytes, plural } from '../parts/format';
import { pool } from '../state/engine';
import { isRemote } from '../state/sources';
import { useApp } from '../state/store';
import { ExportStatus } from './export-status';
import { runExport } from './run-export';

const FORMATS: [format: ExportFormat, title: string, about: string][] = [
  ['csv', 'CSV', 'For a spreadsheet. Nested values are JSON'],
  ['jsonl', 'JSON Lines', 'An object on each line, with every digit'],
  ['arrow', 'Arrow', 'Keeps the types. The quickest to write'],
  ['parquet', 'Parquet', 'Keeps the types, and is compressed'],
];

function Extent(): ReactElement {
  const { isCounted, rowCount, byteCap } = useApp((state) => state.status);
  const isCapped = useApp(({ source }) => isRemote(source)) && byteCap < Infinity;
  return (
    <p>
      Writes the whole result
      {isCounted ? (
        <>
          , <strong>{plural(rowCount, 'row')}</strong>,
        </>
      ) : (
        ', not only the rows so far,'
      )}{' '}
      by running this query again on the same version of the source.
      {isCapped && ` It pauses before it has fetched more than ${formatBytes(byteCap)}.`}
    </p>
  );
}

function Choices(): ReactElement {
  const runId = useApp((state) => state.runId);
  const [format, setFormat] = useState<ExportFormat>('csv');
  const [isVerbatim, setIsVerbatim] = useState(false);
  const check = useQuery({
    queryKey: ['export-check', runId, format],
    queryFn: () => pool.coordinator.outputs.checkExport(runId, format).then(() => true),
  });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        void runExport({ format, isVerbatim });
      }}
    >
      <Extent />
      <div className="export-formats" role="radiogroup" aria-label="Format">
        {FORMATS.map(([name, title, about]) => (
          <label key={name}>
            <input type="radio" name="format" checked={format === name} onChange={() => setFormat(name)} />
            <strong>{title}</strong>
            <span className="muted">{about}</span>
          </label>
        ))}
      </div>
      {format === 'csv' && (
        <label className="export-option">
          <input type="checkbox" checked={isVerbatim} onChange={(event) => setIsVerbatim(event.target.checked)} />
          <span>
            Verbatim, for a program
            <span className="small muted">
              Otherwise <code>'</code> goes before text that a spreadsheet would run as a formula.
            </span>
          </span>
        </label>
      )}
      {check.error && (
        <p role="alert" className="danger">
          {describeFailure(toFailure(check.error))}
        </p>
      )}
      <div>
        <button className="button primary" disabled={check.isError}>
          Export…
        </button>
      </div>
    </form>
  );
}

/** Closing it leaves an export running. */
export function ExportForm({ close }: { close: () => void }): ReactElement {
  const exporting = useApp((state) => state.exporting);
  // One that had ended before the menu opened has been seen in the corner.
  const [seen] = useState(exporting?.state === 'running' ? undefined : exporting);
  return (
    <div className="export-menu">
      {exporting && exporting !== seen ? <ExportStatus exporting={exporting} close={close} /> : <Choices />}
    </div>
  );
}
