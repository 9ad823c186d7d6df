// One bucket's files, a lane for each sorted run, along its keys.
import type { CSSProperties, KeyboardEvent, ReactElement } from 'react';
import { groupBy, sumOf } from '../../engine/base/collections';
import type { Bucket, LevelFile } from '../../engine/tables/outline/buckets';
import { formatBytes, formatCount, plural } from '../parts/format';
import { Legend, type Paint } from '../parts/pictures/legend';
import { toneStyle } from '../parts/pictures/tones';
import { select } from '../state/actions';
import { useApp } from '../state/store';
import { bucketName, keysOf } from './words';

const MAX_LANES = 300;

const PAINTS = {
  opened: { tone: 'data', fill: 'solid', label: 'Opened by the query' },
  unopened: { tone: 'data', fill: 'pale', label: 'Not opened' },
  pending: { tone: 'idle', fill: 'outline', label: 'Unread until compacted' },
  overlap: { tone: 'dictionary', fill: 'pale', label: 'Merged on read' },
} as const satisfies Record<string, Paint & { label: string }>;

const STEPS: Partial<Record<string, number>> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

const stretch = (from: number, to: number): CSSProperties => ({
  left: `${100 * from}%`,
  width: `${100 * (to - from)}%`,
});

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const buttons = [...event.currentTarget.querySelectorAll('button')];
  const [step, at] = [STEPS[event.key], buttons.indexOf(event.target as HTMLButtonElement)];
  const next = step === undefined || at + step < 0 ? undefined : buttons.at(at + step);
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.click();
}

export function Levels({ bucket, opened }: { bucket: Bucket; opened: ReadonlySet<string> | undefined }): ReactElement {
  const { files, overlaps, isToScale } = bucket;
  const selected = useApp(({ selection }) => (selection?.kind === 'level-file' ? selection.file : undefined));
  const tabStop = files.find(({ id }) => id === selected) ?? files[0];
  // Each file at level 0 is a run by itself.
  const all = [...groupBy(files, ({ level, id }) => (level === 0 ? id : level)).values()];
  const lanes = all.filter(([{ level }], i) => level > 0 || i < MAX_LANES);
  const bands = overlaps.map((overlap) => {
    const spans = overlap.files.map((file) => files[file].span);
    return {
      ...overlap,
      place: stretch(
        spans.reduce((least, [from]) => Math.min(least, from), 1),
        spans.reduce((most, [, to]) => Math.max(most, to), 0),
      ),
    };
  });
  const first = files.reduce((best, file) => (file.span[0] < best.span[0] ? file : best));
  const last = files.reduce((best, file) => (file.span[1] > best.span[1] ? file : best));
  const bar = (file: LevelFile): ReactElement => {
    const { tone, fill } = PAINTS[file.isPending ? 'pending' : opened?.has(file.id) ? 'opened' : 'unopened'];
    const label = `Level ${file.level}, keys ${keysOf(file)}, ${plural(file.rowCount, 'record')}`;
    return (
      <button
        key={file.id}
        type="button"
        className={`level-file paint-${fill}`}
        style={{ ...stretch(...file.span), ...toneStyle(tone) }}
        title={label}
        aria-label={label}
        aria-pressed={file.id === selected}
        tabIndex={file === tabStop ? 0 : -1}
        onClick={() => select({ kind: 'level-file', file: file.id })}
      >
        <span>{formatCount(file.rowCount)}</span>
      </button>
    );
  };
  return (
    <section className="fill" aria-label="Levels">
      <div className="toolbar levels-head">
        <h3>{bucketName(bucket)}</h3>
        <Legend
          entries={[
            PAINTS.opened,
            PAINTS.unopened,
            ...(overlaps.length > 0 ? [PAINTS.overlap] : []),
            ...(files.some(({ isPending }) => isPending) ? [PAINTS.pending] : []),
          ]}
        />
      </div>
      <div className="levels" onKeyDown={moveFocus}>
        <div className="level-lanes">
          <div className="level-bands" aria-hidden>
            {bands.map(({ place, runs }, i) => (
              <span key={i} style={{ ...place, ...toneStyle(PAINTS.overlap.tone) }}>
                <span>{runs} runs</span>
              </span>
            ))}
          </div>
          {lanes.map((own, i) => {
            const [{ level }] = own;
            const isFirst = i === 0 || lanes[i - 1][0].level !== level;
            return (
              <div key={own[0].id} className={isFirst ? 'level-lane first' : 'level-lane'}>
                <span>{isFirst && `Level ${level}`}</span>
                <div className="level-track">{own.map(bar)}</div>
                <span className="small muted figures">{formatBytes(sumOf(own, ({ bytes }) => bytes))}</span>
              </div>
            );
          })}
        </div>
        <div className="level-axis small muted">
          <code className="clip">{first.keys[0]}</code>
          <span>{isToScale ? 'keys' : 'keys in order, not to scale'}</span>
          <code className="clip">{last.keys[1]}</code>
        </div>
        <p className="small muted">
          Newest at the top. Each lane is one sorted run, and each bar a file with its count of records.
          {all.length > lanes.length && ` ${plural(all.length - lanes.length, 'older file')} at level 0 are not drawn.`}
        </p>
      </div>
    </section>
  );
}
