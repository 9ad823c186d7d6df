import { type ReactElement, type ReactNode, useMemo, useRef, useState } from 'react';
import { plural } from '../parts/format';
import { useSize } from '../parts/use-size';
import { type Viewport, VirtualGrid } from '../grid/virtual-grid';
import { select } from '../state/actions';
import type { TableMap } from '../state/lake-queries';
import { useApp } from '../state/store';
import type { Health } from '../../engine/tables/outline/health';
import { useOverlay } from './overlay';
import { Overview } from './overview';
import { ProviderCell } from './provider-cell';
import { RangeLabel } from './range-label';
import { columnAt } from '../../engine/tables/outline/version-stack';

const LABEL_WIDTH = 176;
const MIN_CELL_WIDTH = 52;
const MAX_CELL_WIDTH = 150;
/** A table with more has shorter rows, and an overview beside them. */
const FEW_RANGES = 24;
const FEW_COLUMNS = 24;

interface Props {
  map: TableMap;
  health: Health;
  markOf: (range: number, column: number) => string | undefined;
}

export function ProviderMap({ map, health, markOf }: Props): ReactElement {
  const { ranges, columns } = map;
  const overlay = useOverlay(map);
  const selection = useApp((state) => state.selection);
  const [viewport, setViewport] = useState<Viewport>();
  const frame = useRef<HTMLDivElement>(null);
  // Dedicated files divide a cell, so their columns get more room.
  const shares = useMemo(() => {
    const dedicated = new Set(
      ranges.flatMap(({ files }) =>
        files.flatMap((file) => (file.role === 'normal' ? [] : map.columnSets[file.columnSet].columns)),
      ),
    );
    return columns.map((_, column) => (dedicated.has(column) ? 2 : 1));
  }, [map, ranges, columns]);
  const room = (useSize(frame).width - LABEL_WIDTH - 16) / shares.reduce((sum, share) => sum + share, 0);
  const cellWidth = Math.max(MIN_CELL_WIDTH, Math.min(MAX_CELL_WIDTH, Math.floor(room)));
  const isRoomy = ranges.length <= FEW_RANGES;
  const hasIndexes = Boolean(map.indexes?.length);

  const chosen = selection?.kind === 'provider' ? selection : undefined;
  const activeRow = chosen ? ranges.findIndex(({ key }) => key === chosen.range) : -1;
  const pick = (range: number, column: number): void =>
    select({ kind: 'provider', range: ranges[range].key, path: column < 0 ? undefined : columns[column].path });

  const header = (at: number): ReactNode => {
    if (at === 0) return 'Row ids';
    const { name, isPartitionKey } = columns[at - 1];
    const { mostVersions } = health.columns[at - 1];
    return (
      <span className="provider-head" title={`${name}: at most ${plural(mostVersions, 'version')} in a range`}>
        <code className={overlay?.names(at - 1) === false ? 'clip' : 'clip named'}>{name}</code>
        <span className="clip">
          {isPartitionKey ? 'partition' : mostVersions > 1 ? `${mostVersions} deep` : '\u00a0'}
        </span>
      </span>
    );
  };
  return (
    <div className="provider-frame">
      <div ref={frame} className={`fill provider-map${isRoomy ? ' roomy' : ''}${hasIndexes ? ' indexed' : ''}`}>
        <VirtualGrid
          label="Providers by range and column"
          rowCount={ranges.length}
          rowHeight={isRoomy ? (hasIndexes ? 88 : 72) : hasIndexes ? 44 : 38}
          headerHeight={40}
          columns={[{ width: LABEL_WIDTH }, ...shares.map((share) => ({ width: share * cellWidth }))]}
          header={header}
          cell={(row, at) =>
            at === 0 ? (
              <RangeLabel map={map} index={row} overlay={overlay} />
            ) : (
              <ProviderCell
                map={map}
                range={ranges[row]}
                column={at - 1}
                overlay={overlay}

                mark={markOf(row, at - 1)}
              />
            )
          }
          active={activeRow < 0 ? undefined : { row: activeRow, column: columnAt(map, chosen?.path) + 1 }}
          isSelected={(row) => row === activeRow}
          onActivate={({ row, column }) => pick(row, column - 1)}
          onViewport={setViewport}
        />
      </div>
      {(!isRoomy || columns.length > FEW_COLUMNS) && columns.length > 0 && (
        <Overview map={map} overlay={overlay} viewport={viewport} onPick={pick} />
      )}
    </div>
  );
}
