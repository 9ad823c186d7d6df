import type { ReactElement } from 'react';
import { formatBytes, formatCount, formatShare, plural } from '../parts/format';
import { select } from '../state/actions';
import type { TableMap } from '../state/lake-queries';
import type { Health } from '../../engine/tables/outline/health';

export function HealthStrip({ map, health }: { map: TableMap; health: Health }): ReactElement {
  const { rangeRows, deletedRows, areDeletesCounted, physicalRows, bytes, shadowedBytes, deletedBytes, violations } =
    health;
  const about = (amount: number): string => (amount > 0 ? `≈ ${formatBytes(amount)}` : '0 B');
  const tiles: [label: string, value: string, detail: string, meaning: string][] = [
    [
      'Logical rows',
      `${areDeletesCounted ? '' : '≤ '}${formatCount(rangeRows - deletedRows)}`,
      `${formatCount(physicalRows)} physical`,
      'The rows that a query sees, against the rows of all normal files added up',
    ],
    [
      'Files',
      formatCount(health.fileCount),
      `${formatBytes(bytes)}, ${plural(map.ranges.length, 'range')}`,
      'The live data files',
    ],
    [
      'Read amplification',
      `${health.providersPerRange.toFixed(1)}×`,
      'files for each range',
      'How many normal files a read of every column opens for each range, on average',
    ],
    [
      'Shadowed',
      about(shadowedBytes),
      `${formatShare(shadowedBytes, bytes)} of the bytes`,
      'Older versions of columns, and columns since dropped',
    ],
    [
      'Deleted',
      about(deletedBytes),
      `${areDeletesCounted ? '' : 'at least '}${plural(deletedRows, 'row')}`,
      'Rows that deletion vectors hide, which the files still hold',
    ],
  ];
  const broken = map.ranges.find(({ problem }) => problem);
  return (
    <dl className="health" aria-label="Health">
      {tiles.map(([label, value, detail, meaning]) => (
        <div key={label} title={meaning}>
          <dt className="small muted">{label}</dt>
          <dd>
            <strong>{value}</strong> <span className="small muted">{detail}</span>
          </dd>
        </div>
      ))}
      <div>
        <dt className="small muted">Range contract</dt>
        <dd>
          {broken ? (
            <button
              type="button"
              className="link danger"
              onClick={() => select({ kind: 'provider', range: broken.key })}
            >
              <strong>{plural(violations, 'violation')}</strong>
            </button>
          ) : (
            <strong>Kept</strong>
          )}
        </dd>
      </div>
    </dl>
  );
}
