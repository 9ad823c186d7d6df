import type { ReactElement, ReactNode } from 'react';
import type { DataFile } from '../../engine/tables/lake';
import type { DeleteSource } from '../../engine/tables/stitch/plan';
import { canLookInto } from '../../engine/tables/outline/insides';
import { capitalised, DELETE_NOUNS, listedBy } from '../history/words';
import { CommitChip, commitOf } from '../parts/commit-chip';
import { formatBytes, formatCount, shortFileName } from '../parts/format';
import { showFile } from '../state/actions';

const MAX_CARDS = 40;

interface Props {
  file: DataFile;
  /** What it is to the thing selected. */
  title: string;
  isIdle?: boolean;
  details?: (string | false | undefined)[];
  children?: ReactNode;
}

export function FileCard({ file, title, isIdle, details = [], children }: Props): ReactElement {
  const { id, name, format, snapshot, sequence, bytes, isCompacted, sidecar } = file;
  const origin =
    snapshot === undefined
      ? isCompacted
        ? 'A compaction'
        : undefined
      : `Commit ${formatCount(snapshot)}${isCompacted ? ', a compaction' : ''}`;
  return (
    <li className={isIdle ? 'file-card idle' : 'file-card'}>
      <div className="row">
        {snapshot !== undefined && <CommitChip commit={commitOf(file)} />}
        <strong className={isIdle ? 'muted' : undefined}>{title}</strong>
        {bytes > 0 && <span className="small muted push">{formatBytes(bytes)}</span>}
      </div>
      {children}
      <span className="small muted">
        {[
          origin,
          file.level !== undefined && `level ${file.level}`,
          sequence !== undefined &&
            `${file.level === undefined ? 'sequence number' : 'up to sequence'} ${formatCount(sequence)}`,
          sidecar !== undefined && 'has a row sidecar',
          ...details,
        ]
          .filter(Boolean)
          .join(' · ')}
      </span>
      {canLookInto(format) ? (
        <button type="button" className="link mono" title={`Look into ${id}`} onClick={() => showFile(id)}>
          {shortFileName(name)}
        </button>
      ) : (
        <code title={id}>{shortFileName(name)}</code>
      )}
    </li>
  );
}

export function DeleteCard({ source }: { source: DeleteSource }): ReactElement {
  const { id, name, kind, snapshot } = source;
  return (
    <li className="file-card">
      <div className="row">
        {snapshot !== undefined && <CommitChip commit={snapshot} isRead />}
        <strong>{capitalised(DELETE_NOUNS[kind])}</strong>
        <span className="small muted push">{listedBy(source)}</span>
      </div>
      <code title={id}>{shortFileName(name)}</code>
    </li>
  );
}

export function FileCards({ label, cards }: { label: string; cards: ReactElement[] }): ReactElement {
  return (
    <ul className="stack" aria-label={label}>
      {cards.slice(0, MAX_CARDS)}
      {cards.length > MAX_CARDS && <li className="muted">and {formatCount(cards.length - MAX_CARDS)} more</li>}
    </ul>
  );
}
