import './saved.css';
import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { toFailure } from '../../engine/base/failure';
import { SAVED_ENDING } from '../../engine/export/saved/signature';
import { nameAfter } from '../export/file-name';
import { download } from '../parts/download';
import { FailureCard } from '../parts/states/failure-card';
import { formatBytes } from '../parts/format';
import { pool } from '../state/engine';
import { getState } from '../state/store';

async function save(): Promise<{ name: string; bytes: number; leftOut: string[] }> {
  const { runId, source } = getState();
  const name = nameAfter(source?.label ?? '', `-scan${SAVED_ENDING}`);
  const { file, leftOut } = await pool.coordinator.outputs.saveScan(runId);
  download(name, file.slice(0, file.size, 'application/octet-stream'));
  return { name, bytes: file.size, leftOut };
}

/** Closing it stops the work. */
export function SaveForm({ close }: { close: () => void }): ReactElement {
  const saving = useMutation({ mutationFn: save, networkMode: 'always' });
  const saved = saving.data;
  return (
    <>
      {saved ? (
        <div className="stack" role="alert">
          <p>
            <strong>Saved</strong> <code>{saved.name}</code>, {formatBytes(saved.bytes)}. To open it, drop it on
            lakeglass.
          </p>
          {saved.leftOut.length > 0 && <h3>Left out</h3>}
          <ul className="bullets muted">
            {saved.leftOut.map((sentence) => (
              <li key={sentence}>{sentence}</li>
            ))}
          </ul>
        </div>
      ) : (
        <>
          <p>
            Saves this scan’s evidence and profile as one file, which a colleague can open with no access to the data.
          </p>
          <h3>It holds</h3>
          <ul className="bullets">
            <li>
              <strong>min and max values</strong> of the query’s columns, down to each page, and partition values. These
              are real values from your data
            </li>
            <li>
              <strong>the query</strong>, with its constants and keys
            </li>
            <li>
              <strong>file names</strong> and addresses, and the schema
            </li>
          </ul>
          <p className="muted">
            It holds no rows, and none of the source’s credentials or signatures. Saving reads footers and page indexes,
            to list the pages.
          </p>
        </>
      )}
      {saving.error && <FailureCard failure={toFailure(saving.error)} />}
      <div className="row">
        <button
          type="button"
          className={saved || saving.isPending ? 'button' : 'button primary'}
          onClick={() => (saved || saving.isPending ? close() : saving.mutate())}
        >
          {saved ? 'Close' : saving.isPending ? 'Cancel' : 'Save'}
        </button>
        {saving.isPending && <span className="muted">Gathering the evidence…</span>}
      </div>
    </>
  );
}
