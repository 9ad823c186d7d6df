import { type ReactElement, useId } from 'react';
import type { Finding } from '../../engine/advice/findings';
import { savingPhrases } from '../../engine/advice/saving-text';
import { Meter } from '../parts/pictures/meter';
import { EvidenceLink } from './evidence-link';
import { RemedyPicker } from './remedy-picker';

interface Props {
  finding: Finding;
  rank: number;
  /** What the first finding has at stake, against which the bar is drawn. */
  mostMs: number;
}

export function FindingCard({ finding, rank, mostMs }: Props): ReactElement {
  const { title, detail, saving, assumption, evidence, remedies } = finding;
  const titleId = useId();
  return (
    <article className="advice-card" aria-labelledby={titleId}>
      <header>
        <span className="advice-rank figures">{rank}</span>
        <h2 id={titleId}>{title}</h2>
        {mostMs > 0 && <Meter share={saving.ms / mostMs} />}
      </header>
      <p>{detail}</p>
      <dl className="facts">
        <dt>Estimated saving</dt>
        <dd>
          <strong>{savingPhrases(saving).join(' · ')}</strong>
          <p className="muted">{assumption}</p>
        </dd>
        <dt>Evidence</dt>
        <dd>
          <ul>
            {evidence.map((item) => (
              <li key={item.label}>
                <EvidenceLink evidence={item} />
              </li>
            ))}
          </ul>
        </dd>
        <dt>Fix</dt>
        <dd>
          <RemedyPicker remedies={remedies} />
        </dd>
      </dl>
    </article>
  );
}
