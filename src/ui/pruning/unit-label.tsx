import type { ReactElement } from 'react';
import type { UnitEvidence } from '../../engine/profile/evidence';
import type { TermSummary } from '../../engine/scan/reports/report';
import { formatCount } from '../parts/format';
import { Swatch } from '../parts/pictures/legend';
import { useSay } from '../state/queries';
import { fateLabel, fatePaint, isRuledOutInside, matchedByProof, wasUnchecked } from './fates';

interface Props {
  unit: UnitEvidence;
  terms: TermSummary[];
  /** No unit could be checked, which the view says once. */
  lacksIndexes?: boolean;
}

export function UnitLabel({ unit, terms, lacksIndexes }: Props): ReactElement {
  const say = useSay();
  if (isRuledOutInside(unit)) {
    return (
      <>
        <span className="unit-number">{unit.index}</span>
        <Swatch {...fatePaint('statistics')} />
        <span className="clip muted">Skipped inside its files</span>
      </>
    );
  }
  const isRead = unit.fate === 'read';
  const isProved = matchedByProof(unit, terms);
  const detail =
    !lacksIndexes && wasUnchecked(unit, terms) && !unit.removed?.statistics
      ? 'could not check'
      : `${formatCount(unit.matchedRows)} matched`;
  return (
    <>
      <span className="unit-number">{unit.index}</span>
      <Swatch {...fatePaint(isProved ? 'not-shown' : unit.fate)} />
      <span className={isRead ? 'clip' : 'clip muted'}>
        {isProved
          ? 'All match, by proof'
          : fateLabel(unit.fate, say) + (isRead && terms.length > 0 ? `: ${detail}` : '')}
      </span>
    </>
  );
}
