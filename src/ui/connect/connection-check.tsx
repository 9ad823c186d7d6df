import { useQuery } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useState } from 'react';
import { isCatalogAddress, isCatalogKind } from '../../engine/io/address';
import { CATALOG_STEPS, CHECK_STEPS, type CheckStep, type ConnectionReport } from '../../engine/io/check/steps';
import { CopyButton } from '../parts/copy-button';
import { reachable } from '../state/credentials';
import { pool } from '../state/engine';
import type { Source } from '../state/sources';
import { useApp } from '../state/store';
import { corsRules, likeliestRule } from './cors-rules';

const TITLES: Record<CheckStep, string> = {
  'mixed-content': 'Mixed content',
  reachable: 'Reachable',
  cors: 'CORS',
  credentials: 'Credentials',
  range: 'Range',
  size: 'Size',
  headers: 'Exposed headers',
  listing: 'Listing',
};

const OUTCOMES = {
  passed: ['✓', 'passed'],
  failed: ['✕', 'failed'],
  hidden: ['?', 'failed, for a hidden cause'],
  weak: ['!', 'works poorly'],
  untried: ['–', 'not tried'],
};

function Rule({ report, isOfCatalog }: { report: ConnectionReport; isOfCatalog: boolean }): ReactElement {
  const [chosen, choose] = useState(likeliestRule(report));
  const rules = corsRules(location.origin);
  const { where, text } = rules[chosen];
  return (
    <section className="stack" aria-label="CORS rule">
      <div className="row">
        <h3>CORS rule for</h3>
        <select aria-label="Store" value={chosen} onChange={(event) => choose(event.target.value)}>
          {Object.entries(rules).map(([name, { store }]) => (
            <option key={name} value={name}>
              {store}
            </option>
          ))}
        </select>
        <CopyButton className="button push" label="Copy the rule" text={() => text} />
      </div>
      <pre className="cors-rule">{text}</pre>
      <p className="muted">
        {where} If the {isCatalogKind(report.kind) ? 'catalog' : 'store'} is not yours to change, the command{' '}
        <code>lakeglass {isOfCatalog && 'scan '}ADDRESS</code>{' '}
        {isOfCatalog ? 'needs no such rule.' : 'reads it on this page’s behalf.'}
      </p>
    </section>
  );
}

export function ConnectionCheck({ source, url }: { source: Source; url: string }): ReactNode {
  const runId = useApp((state) => state.runId);
  const { data: report, error } = useQuery({
    queryKey: ['connection', runId],
    queryFn: () => pool.coordinator.sources.checkConnection(url, reachable({ kind: 'url', url }, source)),
  });
  // It fails only where no request can be made, which the run has already said.
  if (error) return null;
  const isOfCatalog = isCatalogAddress(url);
  const steps = (report ? isCatalogKind(report.kind) : isOfCatalog) ? CATALOG_STEPS : CHECK_STEPS;
  const untried = (step: CheckStep): string =>
    !report ? '…' : step === 'listing' && !report.kind ? 'Plain HTTP has none.' : 'Not tried.';
  return (
    <div className="stack connection-check">
      <section className="stack" aria-label="Connection check" aria-busy={!report}>
        <h3>Connection check{report && ` · ${report.host}`}</h3>
        <ul className="check-steps">
          {steps.map((step) => {
            const { outcome, detail } = report?.findings[step] ?? { outcome: 'untried', detail: untried(step) };
            return (
              <li key={step} data-step={step} data-outcome={outcome}>
                <span className="check-mark" role="img" aria-label={OUTCOMES[outcome][1]}>
                  {OUTCOMES[outcome][0]}
                </span>
                <strong>{TITLES[step]}</strong>
                <span>{detail}</span>
              </li>
            );
          })}
        </ul>
      </section>
      {report?.needsRule && <Rule report={report} isOfCatalog={isOfCatalog} />}
    </div>
  );
}
