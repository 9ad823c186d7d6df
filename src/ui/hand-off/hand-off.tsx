import './hand-off.css';
import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { HandOff } from '../../engine/hand-off';
import { CopyButton } from '../parts/copy-button';
import { Loaded } from '../parts/states/loaded';
import { pool } from '../state/engine';
import { useApp } from '../state/store';

function Form({ form }: { form: HandOff }): ReactElement {
  if (form.refusal) {
    return (
      <p role="alert">
        <strong>{form.refusal.cause}.</strong> {form.refusal.advice}
      </p>
    );
  }
  return (
    <>
      <pre className="handed-sql" tabIndex={0} aria-label={`The query for ${form.title}`}>
        {form.sql}
      </pre>
      {form.notes.length > 0 && (
        <ul className="handed-notes small">
          {form.notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      )}
      <div className="row">
        <CopyButton label="Copy" className="button primary" text={() => form.sql} />
        <span className="small muted">
          {form.isTested
            ? `Forms like this one have been run on ${form.title}, and gave our rows.`
            : `Not run: no form like this one has been tried on ${form.title}.`}
        </span>
      </div>
    </>
  );
}

export function HandOffPanel(): ReactElement {
  const runId = useApp((state) => state.runId);
  const [chosen, setChosen] = useState(0);
  const forms = useQuery({ queryKey: ['hand-off', runId], queryFn: () => pool.coordinator.outputs.handOffs(runId) });
  return (
    <Loaded query={forms} waiting="Writing the query…">
      {(all) => (
        <>
          <div className="row">
            <span className="segmented" role="group" aria-label="Engine">
              {all.map(({ title }, i) => (
                <button key={title} type="button" aria-pressed={i === chosen} onClick={() => setChosen(i)}>
                  {title}
                </button>
              ))}
            </span>
            <span className="muted">The same query, on the same snapshot.</span>
          </div>
          <Form form={all[chosen]} />
        </>
      )}
    </Loaded>
  );
}
