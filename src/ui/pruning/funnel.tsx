import type { ReactElement } from 'react';
import { sumOf } from '../../engine/base/collections';
import type { ManifestEvidence, PruningLevel } from '../../engine/profile/evidence';
import type { FunnelStage, FunnelStep } from '../../engine/profile/funnel';
import type { Judged } from '../../engine/scan/reports/report';
import { formatBytes, formatCount, plural } from '../parts/format';
import type { Paint } from '../parts/pictures/legend';
import type { Say } from '../parts/nouns';
import { toneStyle } from '../parts/pictures/tones';
import { useSay } from '../state/queries';
import { fatePaint, isSkipped, levelName } from './fates';

const STAGE_NAMES: Record<Exclude<FunnelStage, PruningLevel>, string> = {
  deleted: 'Deleted',
  merged: 'Merged away',
  metadata: 'Answered by metadata',
  'not-reached': 'Not reached',
  'row-filter': 'Row filter',
};

const FILTER_STAGES: FunnelStage[] = ['statistics', 'dictionary', 'bloom', 'page-index', 'row-filter'];
const GROUP_STAGES: FunnelStage[] = ['partition', 'file-group', 'statistics', 'page-index', 'row-filter'];

function stageName(stage: FunnelStage, isKept: boolean, isOfGroups: boolean, say: Say): string {
  if (stage === 'not-reached' && isKept) return 'Not fetched yet';
  if (stage === 'statistics' && isOfGroups) return 'Row-group statistics';
  return isSkipped(stage) ? levelName(stage, say) : STAGE_NAMES[stage];
}

/** The steps of those stages change places with each other. */
function inOrder(funnel: readonly FunnelStep[], order: readonly FunnelStage[]): FunnelStep[] {
  const moved = order.flatMap((wanted) => funnel.filter(({ stage }) => stage === wanted));
  let next = 0;
  return funnel.map((step) => (order.includes(step.stage) ? moved[next++] : step));
}

function stagePaint(stage: FunnelStage): Paint {
  return stage === 'deleted' || stage === 'merged'
    ? { tone: 'deleted', fill: 'pale' }
    : fatePaint(stage === 'row-filter' ? 'not-needed' : stage);
}

function Bar({ total, parts }: { total: number; parts: [number, Paint][] }): ReactElement {
  return (
    <td className="funnel-track">
      <div className="funnel-bar">
        {parts.map(
          ([rows, { tone, fill }], i) =>
            rows > 0 && (
              <span
                key={i}
                className={`paint-${fill}`}
                style={{ width: `${(100 * rows) / total}%`, ...toneStyle(tone) }}
              />
            ),
        )}
      </div>
    </td>
  );
}

interface Props {
  report: Judged;
  whole: string;
  /** What the units are. */
  noun: string;
  bytes: number;
  manifests?: readonly ManifestEvidence[];
  levelOrder?: readonly PruningLevel[];
  /** Then no level is shown for having removed nothing. */
  lacksIndexes?: boolean;
}

const less = (amount: number, format: (amount: number) => string): string => (amount > 0 ? `−${format(amount)}` : '');

/** A skipped manifest's rows are never counted, so this level goes by manifests. */
function ManifestLevel({ manifests }: { manifests: readonly ManifestEvidence[] }): ReactElement {
  const skipped = manifests.filter(({ isRead }) => !isRead);
  const files = sumOf(skipped, ({ addedFiles, keptFiles = 0 }) => addedFiles + keptFiles);
  return (
    <tr className={skipped.length === 0 ? 'idle' : undefined}>
      <th scope="row">Manifests</th>
      <Bar
        total={manifests.length}
        parts={[
          [manifests.length - skipped.length, fatePaint('read')],
          [skipped.length, fatePaint('manifest')],
        ]}
      />
      <td colSpan={4}>
        {formatCount(manifests.length - skipped.length)} of {formatCount(manifests.length)} read
        {skipped.length > 0 && `; the rest add ${plural(files, 'file')}`}
      </td>
    </tr>
  );
}

export function Funnel({
  report: { funnel, units, terms, unlisted = { units: 0, rows: 0, bytes: 0 } },
  whole,
  noun,
  bytes: allBytes,
  manifests,
  levelOrder = [],
  lacksIndexes,
}: Props): ReactElement {
  const say = useSay();
  const total = sumOf(units, ({ rowCount }) => rowCount) + unlisted.rows;
  const always = terms.length > 0 && !lacksIndexes ? (manifests ? GROUP_STAGES : FILTER_STAGES) : [];
  // Rows that metadata answered for did match, and those of an unfiltered table only wait to be shown.
  const isKept = (stage: FunnelStage): boolean =>
    stage === 'metadata' || (stage === 'not-reached' && terms.length === 0);
  const steps = inOrder(funnel, levelOrder)
    .filter(({ stage, rows, units: removed }) => rows > 0 || removed > 0 || always.includes(stage))
    .sort((a, b) => Number(isKept(a.stage)) - Number(isKept(b.stage)));
  const leftAfter = (step: number): number =>
    total - sumOf(steps.slice(0, step + 1), ({ stage, rows }) => (isKept(stage) ? 0 : rows));
  const kept = fatePaint('read');
  const isUncounted = units.some((unit) => unit.isUncounted);
  return (
    <table className="funnel" aria-label="Pruning funnel">
      <thead>
        <tr>
          <th scope="col">Level</th>
          <td />
          <th scope="col">{noun}</th>
          <th
            scope="col"
            title={`Of the ${manifests ? 'files that provide the query’s columns' : 'columns that the query names'}, in whole ${noun.toLowerCase()}`}
          >
            Their bytes
          </th>
          <th scope="col">Rows</th>
          <th scope="col">{isUncounted ? 'Left of those read' : 'Rows left'}</th>
        </tr>
      </thead>
      <tbody>
        {manifests && manifests.length > 0 && <ManifestLevel manifests={manifests} />}
        <tr className="total">
          <th scope="row">{manifests?.some(({ isRead }) => !isRead) ? 'In those read' : whole}</th>
          <Bar total={total} parts={[[total, kept]]} />
          <td>{formatCount(units.length + unlisted.units)}</td>
          <td>{formatBytes(allBytes + unlisted.bytes)}</td>
          <td />
          <td>{formatCount(total)}</td>
        </tr>
        {steps.map(({ stage, rows, units: removed, bytes }, step) => (
          <tr key={stage} className={rows === 0 && removed === 0 ? 'idle' : undefined}>
            <th scope="row">{stageName(stage, isKept(stage), manifests !== undefined, say)}</th>
            <Bar
              total={total}
              parts={[
                [leftAfter(step) - (isKept(stage) ? rows : 0), kept],
                [rows, stagePaint(stage)],
              ]}
            />
            <td>{less(removed, formatCount)}</td>
            <td>{less(bytes, formatBytes)}</td>
            <td>{isKept(stage) ? formatCount(rows) : less(rows, formatCount) || (removed > 0 ? 'unopened' : '0')}</td>
            <td>
              {step === steps.length - 1 ? (
                <strong>{formatCount(leftAfter(step))}</strong>
              ) : (
                formatCount(leftAfter(step))
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
