import '../parts.css';
import type { ReactElement, ReactNode } from 'react';
import type { Failure, FailureKind } from '../../../engine/base/failure';
import { addText, allow } from '../../state/actions';
import { formatCount } from '../format';
import { remedyLabel } from './text-remedy';

const TITLES: Record<FailureKind, string> = {
  'not-found': 'Not found',
  denied: 'Access was refused',
  network: 'The request failed',
  changed: 'The file has changed',
  corrupt: 'The data is damaged',
  unsupported: 'Not supported',
  'bad-query': 'The query has an error',
  limit: 'Over a limit',
  cancelled: 'Cancelled',
  crashed: 'A worker stopped',
  internal: 'Something broke',
};

const CONSENTS = {
  outside: 'Allow reading outside the table',
  'full-download': 'Download all of it',
  'skip-missing': 'Skip missing files',
};

const CONTEXT_CHARACTERS = 60;

interface Props {
  failure: Failure;
  /** In place of its kind's. */
  title?: string;
  /** The text that the failure's span points into. */
  sql?: string;
  children?: ReactNode;
}

export function FailureCard({ failure, title, sql, children }: Props): ReactElement {
  const { kind, object, cause, offset, advice, span, needs, text } = failure;
  const sentence = kind === 'bad-query' ? cause : cause.charAt(0).toUpperCase() + cause.slice(1);
  return (
    <div className={kind === 'cancelled' ? 'failure calm' : 'failure'} role="alert">
      <h2>{text ? 'The file does not fit how it is read' : (title ?? TITLES[kind])}</h2>
      {object !== undefined && <code className="muted">{object}</code>}
      <p>
        {sentence}
        {offset !== undefined && ` (at byte ${formatCount(offset)})`}. {advice}
      </p>
      {span && sql !== undefined && (
        <pre className="muted">
          {sql.slice(Math.max(0, span.start - CONTEXT_CHARACTERS), span.start)}
          <mark>{sql.slice(span.start, span.end) || ' '}</mark>
          {sql.slice(span.end, span.end + CONTEXT_CHARACTERS)}
        </pre>
      )}
      {needs && (
        <button type="button" className="button" onClick={() => allow(needs)}>
          {CONSENTS[needs]}
        </button>
      )}
      {text && (
        <button type="button" className="button" onClick={() => addText(text)}>
          {remedyLabel(text)}
        </button>
      )}
      {!needs && children}
    </div>
  );
}
