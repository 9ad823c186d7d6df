import { useMutation, useQuery } from '@tanstack/react-query';
import { proxy } from 'comlink';
import { type ReactElement, useState } from 'react';
import { toFailure } from '../../engine/base/failure';
import type { Verification } from '../../engine/scan/verify/verify';
import { Facts } from '../parts/facts';
import { FailureCard } from '../parts/states/failure-card';
import { formatBytes, formatCount, plural } from '../parts/format';
import { Loaded } from '../parts/states/loaded';
import { runWith } from '../state/actions';
import { pool } from '../state/engine';
import { useApp } from '../state/store';

function Outcome({
  verification: { rows, bytes, difference },
  close,
}: {
  verification: Verification;
  close: () => void;
}): ReactElement {
  if (!difference) {
    return (
      <p role="alert">
        <strong className="verified">Verified.</strong> The {plural(rows, 'row')} of this result{' '}
        {rows === 1 ? 'is' : 'are'} the same with every optimisation off. That read {formatBytes(bytes)}.
      </p>
    );
  }
  const shown = (text: string | undefined): ReactElement =>
    text === undefined ? <span className="muted">no row</span> : <code>{text}</code>;
  return (
    <div className="stack" role="alert">
      <strong className="danger">The rows differ, first at row {formatCount(difference.row + 1)}.</strong>
      <p>{difference.lie ?? 'No false statistic was found, so this may be a fault in lakeglass: please report it.'}</p>
      <Facts facts={{ Optimised: shown(difference.optimised), 'All off': shown(difference.plain) }} />
      <button
        type="button"
        className="button"
        onClick={() => {
          runWith({ disabled: ['all'] });
          close();
        }}
      >
        Show the true rows, with all off
      </button>
    </div>
  );
}

/** Closing it stops the work. */
export function Verify({ close }: { close: () => void }): ReactElement {
  const runId = useApp((state) => state.runId);
  const [progress, setProgress] = useState({ rows: 0, bytes: 0 });
  const cost = useQuery({
    queryKey: ['verify-cost', runId],
    queryFn: () => pool.coordinator.checks.prepareVerifying(runId),
  });
  const check = useMutation({
    mutationFn: () =>
      pool.coordinator.checks.verify(proxy((rows: number, bytes: number) => setProgress({ rows, bytes }))),
    networkMode: 'always',
  });
  if (check.data) return <Outcome verification={check.data} close={close} />;
  if (check.error) return <FailureCard failure={toFailure(check.error)} />;
  return (
    <Loaded query={cost} waiting="Working out what it would read…">
      {(bytes) => (
        <>
          <p>
            Runs the query twice, with every optimisation on and with every one off, and compares the rows. With all off
            it reads up to <strong>{formatBytes(bytes)}</strong>. If they differ, it reads the filter’s columns again to
            find out why.
          </p>
          <div className="row">
            <button
              type="button"
              className={check.isPending ? 'button' : 'button primary'}
              onClick={() => (check.isPending ? close() : check.mutate())}
            >
              {check.isPending ? 'Stop' : 'Start'}
            </button>
            {check.isPending && (
              <span className="muted figures">
                {plural(progress.rows, 'row')} compared · {formatBytes(progress.bytes)} read
              </span>
            )}
          </div>
        </>
      )}
    </Loaded>
  );
}
