import { memo, type ReactElement } from 'react';
import type { MappedFile, MappedRange, RangeMap } from '../../engine/tables/lake';
import { commitOf, commitStyle } from '../parts/commit-chip';
import { formatList, plural } from '../parts/format';
import { isSkipped } from '../pruning/fates';
import { CoverageBand, coverageWords, coversOf } from './coverage';
import type { Overlay } from './overlay';
import { standingOf, versionsOf } from '../../engine/tables/outline/version-stack';

/** More files than this in one version are drawn in runs. */
const MAX_SEGMENTS = 16;
const MAX_LANES = 3;

export function AnchorMark(): ReactElement {
  return (
    <svg className="anchor-mark" viewBox="0 0 12 12" aria-hidden>
      <circle cx={6} cy={2.2} r={1.3} />
      <path d="M6 3.5V11M3.8 5.3h4.4M1.5 7.5Q2 11 6 11t4.5-3.5" />
    </svg>
  );
}

interface Segment {
  file: MappedFile;
  end: number;
  isOpened: boolean;
}

function segmentsOf(files: readonly MappedFile[], opened: ReadonlySet<string> | undefined): Segment[] {
  const segments: Segment[] = [];
  const runLength = Math.ceil(files.length / MAX_SEGMENTS);
  files
    .toSorted((a, b) => a.start - b.start)
    .forEach((file, i) => {
      const [last, end, isOpened] = [
        segments.at(-1),
        file.start + file.rowCount,
        [file.id, file.sidecar ?? file.id].some((id) => opened?.has(id)),
      ];
      if (last?.end === file.start && commitOf(last.file) === commitOf(file) && i % runLength !== 0)
        Object.assign(last, { end, isOpened: last.isOpened || isOpened });
      else segments.push({ file, end, isOpened });
    });
  return segments;
}

interface Props {
  map: RangeMap;
  range: MappedRange;
  column: number;
  overlay: Overlay | undefined;
  /** The what-if updates that would write here. */
  mark: string | undefined;
}

/** The provider on top and older versions beneath it. Across the cell run the range's rows. */
export const ProviderCell = memo(function ProviderCell({ map, range, column, overlay, mark }: Props): ReactElement {
  const { name, isPartitionKey, isNullable } = map.columns[column];
  const versions = isPartitionKey ? [] : versionsOf(map, range, column);
  const isPruned = overlay !== undefined && isSkipped(overlay.fateOf(range));
  const isUnused = isPruned || overlay?.names(column) === false;
  const anchor = range.anchor < 0 ? undefined : range.files[range.anchor];
  const showsAnchor =
    anchor && map.columnSets[anchor.columnSet].columns.find((held) => !map.columns[held].isPartitionKey) === column;
  const covers = coversOf(map, range, column);
  const source = isPartitionKey
    ? 'the partition value'
    : versions.length === 0
      ? 'in no file, so NULL'
      : `from snapshot ${formatList([...new Set(versions[0].map((file) => String(commitOf(file))))])}`;
  const words = `${name}: ${source}${versions.length > 1 ? `, over ${plural(versions.length - 1, 'older version')}` : ''}${coverageWords(covers)}`;
  return (
    <span
      className={`provider-cell${isUnused ? ' unused' : ''}${isPruned ? ' pruned' : ''}${mark ? ` marked${mark.length > 1 ? ' clash' : ''}` : ''}`}
      role="img"
      aria-label={words}
      title={words}
      data-mark={mark}
    >
      {covers.length > 0 && <CoverageBand covers={covers} rowCount={range.rowCount} />}
      {versions.length === 0 && (
        <span className={`lane top empty${isPartitionKey ? ' partition' : isNullable ? '' : ' danger'}`}>
          {isPartitionKey ? 'key' : 'NULL'}
        </span>
      )}
      {versions.slice(0, MAX_LANES).map((files, depth) => (
        <span key={depth} className={depth === 0 ? 'lane top' : 'lane'}>
          {segmentsOf(files, overlay?.opened).map(({ file, end, isOpened }) => {
            const standing = range.problem ? 'provides' : standingOf(versions, depth, file);
            return (
              <span
                key={file.id}
                className={`segment ${file.role}${standing === 'shadowed' ? ' shadowed' : ''}`}
                style={{
                  ...commitStyle(commitOf(file)),
                  left: `${(100 * file.start) / range.rowCount}%`,
                  width: `${(100 * (end - file.start)) / range.rowCount}%`,
                }}
              >
                {showsAnchor && file === anchor && <AnchorMark />}
                <span className="segment-number">{commitOf(file)}</span>
                {isOpened && standing !== 'shadowed' && !isUnused && <span className="opened-mark" />}
              </span>
            );
          })}
        </span>
      ))}
      {versions.length > MAX_LANES && <span className="more-versions">+{versions.length - MAX_LANES}</span>}
    </span>
  );
});
