import { type ReactElement, type ReactNode, useMemo, useRef, useState } from 'react';
import type { PruningReport, TermSummary } from '../../engine/scan/reports/report';
import type { FileTableInfo } from '../../engine/tables/table';
import { formatBytes, shortLeafName } from '../parts/format';
import { toneStyle } from '../parts/pictures/tones';
import { useSize } from '../parts/use-size';
import { type GridColumn, VirtualGrid } from '../grid/virtual-grid';
import { select } from '../state/actions';
import { useSay } from '../state/queries';
import { useApp } from '../state/store';
import { BoundsBar, boundsOf, boundsScale } from './bounds-bar';
import { bytesFetched, fatePaint } from './fates';
import { UnitLabel } from './unit-label';

const LABEL_WIDTH = 216;
const BOUNDS_WIDTH = 160;
const MIN_CELL_WIDTH = 24;
const MAX_CELL_WIDTH = 120;
/** Narrower cells have their names turned upright. */
const LEVEL_NAME_WIDTH = 64;

interface Props {
  table: FileTableInfo;
  report: PruningReport;
  /** The term whose bounds are drawn. */
  term: TermSummary | undefined;
}

/** Row groups down, the query's columns across. A cell fills with the share of its chunk that was fetched. */
export function UnitMap({ table, report, term }: Props): ReactElement {
  const { units, leaves, chunkBytes, terms } = report;
  const say = useSay();
  const selection = useApp((state) => state.selection);
  const frame = useRef<HTMLDivElement>(null);
  const lead = term ? 2 : 1;
  const room = useSize(frame).width - LABEL_WIDTH - (term ? 1.5 * BOUNDS_WIDTH : 0) - 16;
  const cellWidth = Math.max(MIN_CELL_WIDTH, Math.min(MAX_CELL_WIDTH, Math.floor(room / Math.max(1, leaves.length))));
  const isUpright = cellWidth < LEVEL_NAME_WIDTH;
  const columns: GridColumn[] = [
    { width: LABEL_WIDTH },
    ...(term ? [{ width: BOUNDS_WIDTH, grows: true }] : []),
    ...leaves.map(() => ({ width: cellWidth, grows: table.file.isRowWise })),
  ];
  const scale = useMemo(
    () =>
      boundsScale(
        term,
        units.map((unit) => boundsOf(unit, term) ?? {}),
      ),
    [term, units],
  );

  const [startRow] = useState(() =>
    Math.max(
      0,
      units.findIndex(({ fate }) => fate === 'read'),
    ),
  );

  const header = (column: number): ReactNode => {
    if (column < lead)
      return <span className="clip">{column === 0 ? say('{Unit}') : `Min–max of ${term?.column?.name}`}</span>;
    const leaf = leaves[column - lead];
    const { name } = table.file.leaves[leaf];
    const isTested = terms.some((tested) => tested.leaves.includes(leaf));
    return (
      <code className={`leaf-name clip${isUpright ? ' upright' : ''}${isTested ? ' tested' : ''}`} title={name}>
        {shortLeafName(table.file.leaves[leaf])}
      </code>
    );
  };

  const cell = (row: number, column: number): ReactNode => {
    const unit = units[row];
    if (column === 0) return <UnitLabel unit={unit} terms={terms} lacksIndexes={table.file.lacksIndexes} />;
    if (term && column === 1)
      return <BoundsBar term={term} bounds={boundsOf(unit, term)} scale={scale} paint={fatePaint(unit.fate)} />;
    const [stated, read] = [chunkBytes[row * leaves.length + column - lead], bytesFetched(unit, leaves[column - lead])];
    const isEstimate = table.file.hasEstimatedSizes;
    const size = isEstimate ? Math.max(stated, read) : stated;
    const fetched = Math.min(size, read);
    const { tone, fill } = fatePaint(unit.fate === 'read' ? 'not-needed' : unit.fate);
    const words = `${table.file.leaves[leaves[column - lead]].name} in ${say('{unit}')} ${row}: ${formatBytes(fetched)} of ${isEstimate ? 'about ' : ''}${formatBytes(size)} fetched`;
    return (
      <span className={`map-cell paint-${fill}`} style={toneStyle(tone)} role="img" aria-label={words} title={words}>
        {fetched > 0 && <span style={{ width: `${(100 * fetched) / size}%` }} />}
      </span>
    );
  };

  const leafColumn = selection?.kind === 'chunk' ? leaves.indexOf(selection.leaf) : -1;
  const active =
    selection && 'unit' in selection
      ? { row: selection.unit, column: leafColumn < 0 ? 0 : lead + leafColumn }
      : undefined;
  return (
    <div ref={frame} className="fill unit-map">
      <VirtualGrid
        label={say('{Unit}s by column')}
        rowCount={units.length}
        startRow={startRow}
        rowHeight={22}
        headerHeight={isUpright ? 76 : 26}
        columns={columns}
        header={header}
        cell={cell}
        active={active}
        isSelected={(row) => row === active?.row}
        onActivate={({ row: unit, column }) => {
          // The bar is no stop of its own: moving right from the label goes on to the first chunk.
          const target = column === 1 && active?.row === unit && active.column === 0 ? lead : column;
          select(
            target < lead || leaves.length === 0
              ? { kind: 'unit', unit }
              : { kind: 'chunk', unit, leaf: leaves[target - lead] },
          );
        }}
      />
    </div>
  );
}
