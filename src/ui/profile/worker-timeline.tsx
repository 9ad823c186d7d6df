import { type ReactElement, useCallback, useMemo } from 'react';
import { countRows } from '../../engine/data/row-ranges';
import type { SplitSpan } from '../../engine/profile/timeline';
import { lanesOf } from '../../engine/profile/trace';
import type { ProfileReport } from '../../engine/scan/reports/report';
import { Canvas, type Point, type Surface } from '../parts/pictures/canvas';
import { formatMs, formatShare, plural } from '../parts/format';
import { Notice } from '../parts/states/notice';
import { select } from '../state/actions';
import { useSay } from '../state/queries';

const BUSY_PIXELS = 16;
const LANE_PIXELS = 14;
const MIN_LABELLED_PIXELS = 22;

interface Props {
  busy: number[];
  splits: SplitSpan[];
  totalMs: number;
  /** What a split is a part of. */
  unitKind: 'unit' | 'group';
}

function WorkerLanes({ busy, splits, totalMs, unitKind }: Props): ReactElement {
  const say = useSay();
  const lanes = useMemo(() => lanesOf(splits), [splits]);
  const laneCount = lanes.reduce((most, lane) => Math.max(most, lane + 1), 0);
  const draw = useCallback(
    ({ context, width, palette }: Surface): void => {
      const scale = width / totalMs;
      context.fillStyle = palette.line;
      context.fillRect(0, 0, width, BUSY_PIXELS - 4);
      context.fillStyle = palette.data;
      for (let i = 0; i < busy.length; i += 2)
        context.fillRect(busy[i] * scale, 0, (busy[i + 1] - busy[i]) * scale, BUSY_PIXELS - 4);
      context.font = '10px Inter Variable, sans-serif';
      splits.forEach(({ start, end, unit }, i) => {
        const [left, top, length] = [start * scale, BUSY_PIXELS + lanes[i] * LANE_PIXELS, (end - start) * scale];
        Object.assign(context, { fillStyle: palette.data, globalAlpha: 0.22 });
        context.fillRect(left, top, Math.max(1, length - 1), LANE_PIXELS - 2);
        Object.assign(context, { fillStyle: palette.text, globalAlpha: 1 });
        if (length > MIN_LABELLED_PIXELS + 6 * Math.log10(unit + 1)) context.fillText(String(unit), left + 3, top + 10);
      });
    },
    [busy, splits, lanes, totalMs],
  );
  const splitAt = ({ x, y, width }: Point): SplitSpan | undefined => {
    const [time, lane] = [(x / width) * totalMs, Math.floor((y - BUSY_PIXELS) / LANE_PIXELS)];
    return splits.find(({ start, end }, i) => lanes[i] === lane && start <= time && time <= end);
  };
  const noun = unitKind === 'unit' ? say('{Unit}') : 'Group';
  return (
    <Canvas
      label={`${plural(splits.length, 'split')} over ${formatMs(totalMs)}`}
      style={{ height: BUSY_PIXELS + laneCount * LANE_PIXELS }}
      draw={draw}
      tipAt={(point) => {
        const split = splitAt(point);
        return split ? `${noun} ${split.unit}: ${formatMs(split.start)} to ${formatMs(split.end)}` : '';
      }}
      onPick={(point) => {
        const unit = splitAt(point)?.unit;
        if (unit !== undefined) select(unitKind === 'unit' ? { kind: 'unit', unit } : { kind: 'group', group: unit });
      }}
    />
  );
}

/** For each worker, when it was at work, and beneath that the splits that it had in hand. */
export function WorkerTimeline({
  report: { timeline },
  unitKind,
}: { report: ProfileReport } & Pick<Props, 'unitKind'>): ReactElement {
  const workers = useMemo(
    () =>
      timeline.busy.map((busy, worker) => ({
        busy,
        splits: timeline.splits.filter((split) => split.worker === worker).sort((a, b) => a.start - b.start),
      })),
    [timeline],
  );
  const ends = [...timeline.splits.map(({ end }) => end), ...timeline.busy.map((spans) => spans.at(-1) ?? 0)];
  const totalMs = ends.reduce((latest, end) => Math.max(latest, end), 1);
  if (workers.length === 0) return <Notice title="No worker has had a split to read" />;
  return (
    <div className="worker-timeline">
      <span className="timeline-axis small muted">
        {[0, 0.25, 0.5, 0.75, 1].map((share) => (
          <span key={share}>{formatMs(share * totalMs)}</span>
        ))}
      </span>
      {workers.map(({ busy, splits }, worker) => (
        <section key={worker} aria-label={`Worker ${worker + 1}`}>
          <p className="small">
            <strong>Worker {worker + 1}</strong>{' '}
            <span className="muted">
              at work for {formatMs(countRows(busy))}, {formatShare(countRows(busy), totalMs)} of the time ·{' '}
              {plural(splits.length, 'split')}
            </span>
          </p>
          <WorkerLanes busy={busy} splits={splits} totalMs={totalMs} unitKind={unitKind} />
        </section>
      ))}
    </div>
  );
}
