import './advice.css';
import type { ReactElement } from 'react';
import type { Advice } from '../../engine/advice/findings';
import { toFailure } from '../../engine/base/failure';
import { FailureCard } from '../parts/states/failure-card';
import { plural } from '../parts/format';
import { Notice } from '../parts/states/notice';
import { runWith } from '../state/actions';
import { useApp } from '../state/store';
import { useAdvice } from './advice-query';
import { FindingCard } from './finding-card';

function Notes({ advice: { notes, isCacheAided } }: { advice: Advice }): ReactElement {
  const disabled = useApp((state) => state.address.disabled);
  return (
    <>
      {isCacheAided && (
        <p className="muted">
          This run reused the rows that an earlier one found, so it read less than a first run would.{' '}
          <button
            type="button"
            className="link"
            onClick={() => runWith({ disabled: [...disabled, 'condition-cache'] })}
          >
            Run it without the condition cache
          </button>
        </p>
      )}
      {notes.map((note) => (
        <p key={note} className="muted">
          {note}
        </p>
      ))}
    </>
  );
}

function Findings({ advice }: { advice: Advice }): ReactElement {
  const { findings } = advice;
  if (findings.length === 0) {
    return (
      <Notice title="No findings">
        <p>No writer setting that lakeglass checks would save much here.</p>
        <Notes advice={advice} />
      </Notice>
    );
  }
  return (
    <>
      <div className="toolbar">
        <strong>{plural(findings.length, 'finding')}</strong>
        <span className="small muted">
          {findings.length > 1 && 'Ranked by the time at stake, which the bars compare. Two may claim the same bytes. '}
          Savings are estimates for this reader.
        </span>
      </div>
      <div className="advice-list">
        {findings.map((finding, place) => (
          <FindingCard
            key={`${finding.kind} ${finding.title} ${place}`}
            finding={finding}
            rank={place + 1}
            mostMs={findings.length > 1 ? findings[0].saving.ms : 0}
          />
        ))}
        <Notes advice={advice} />
      </div>
    </>
  );
}

export function AdviceView(): ReactElement {
  const { data, error, isFetching, refetch } = useAdvice();
  const isPlanned = useApp(({ status }) => status.isPlanned);
  const isRunning = useApp(({ status }) => status.state === 'running');
  if (isRunning) {
    return (
      <Notice title="Waiting for the query">
        <p>Advice rests on what it reads. Cancel it to be advised on what it has read so far.</p>
      </Notice>
    );
  }
  if (!isPlanned) return <Notice title="The query did not run, so there is nothing to advise on" />;
  if (data) return <Findings advice={data} />;
  if (error && !isFetching) {
    return (
      <FailureCard failure={toFailure(error)}>
        <button type="button" className="button" onClick={() => void refetch()}>
          Try again
        </button>
      </FailureCard>
    );
  }
  return (
    <Notice title="Weighing the evidence…">
      <p>This reads a few footers and manifests, and no data.</p>
    </Notice>
  );
}
