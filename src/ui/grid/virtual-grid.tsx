import './virtual-grid.css';
import {
  type AriaAttributes,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useRef,
} from 'react';
import { partitionPoint } from '../../engine/base/search';
import { useLongScroll } from './use-long-scroll';
import { useSize } from '../parts/use-size';

export interface GridColumn {
  width: number;
  /** Takes a share of any spare width. */
  grows?: boolean;
  alignsEnd?: boolean;
  sort?: 'ascending' | 'descending';
}

export interface GridCell {
  row: number;
  column: number;
}

/** The rows and columns on screen, ends excluded. */
export interface Viewport {
  firstRow: number;
  endRow: number;
  firstColumn: number;
  endColumn: number;
  left: number;
}

export interface GridProps {
  label: string;
  role?: 'treegrid';
  className?: string;
  rowCount: number;
  rowHeight?: number;
  headerHeight?: number;
  /** The first stays in place while the rest scroll. */
  columns: readonly GridColumn[];
  header?: (column: number) => ReactNode;
  cell: (row: number, column: number) => ReactNode;
  /** `data-lit` marks a row that belongs with what is pointed at elsewhere. */
  rowDetails?: (row: number) => AriaAttributes & { 'data-lit'?: true };
  /** The cell in focus. It is scrolled into view when it moves. */
  active: GridCell | undefined;
  /** A new value brings the cell in focus back into view. */
  revealKey?: unknown;
  /** A row to show for the moment, in place of the one in focus. */
  peekRow?: number;
  /** The row to start at while no cell is in focus. */
  startRow?: number;
  startLeft?: number;
  /** Given where single cells are selected, not rows. */
  isSelected?: (row: number, column: number) => boolean;
  onActivate: (cell: GridCell, extending: boolean) => void;
  /** The row under the pointer. */
  onPoint?: (row: number | undefined) => void;
  onViewport?: (viewport: Viewport) => void;
  onKeyDown?: (event: KeyboardEvent) => void;
}

/** Each column's left edge, and then the last one's right. */
function columnEdges(columns: readonly GridColumn[], width: number): number[] {
  const spare = Math.max(0, width - columns.reduce((sum, column) => sum + column.width, 0));
  const share = Math.floor(spare / Math.max(1, columns.filter((column) => column.grows).length));
  const edges = [0];
  for (const column of columns) edges.push(edges[edges.length - 1] + column.width + (column.grows ? share : 0));
  return edges;
}

function moveFor(
  { key, ctrlKey, metaKey }: KeyboardEvent,
  pageRows: number,
  byCell: boolean,
): [number, number] | undefined {
  const isFar = ctrlKey || metaKey;
  const step = isFar ? Infinity : 1;
  const moves: Partial<Record<string, [number, number]>> = {
    ArrowUp: [-step, 0],
    ArrowDown: [step, 0],
    PageUp: [-pageRows, 0],
    PageDown: [pageRows, 0],
    Home: byCell && !isFar ? [0, -Infinity] : [-Infinity, 0],
    End: byCell && !isFar ? [0, Infinity] : [Infinity, 0],
    ...(byCell && { ArrowLeft: [0, -step], ArrowRight: [0, step] }),
  };
  return moves[key];
}

const range = (start: number, end: number): number[] =>
  Array.from({ length: Math.max(0, end - start) }, (_, i) => start + i);

/** A table of any size that draws only what is on screen. */
export function VirtualGrid(props: GridProps): ReactElement {
  const {
    label,
    className = '',
    rowCount,
    rowHeight = 24,
    columns,
    header,
    cell,
    active,
    isSelected,
    onActivate,
  } = props;
  const headerHeight = header ? (props.headerHeight ?? 26) : 0;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(scroller);
  const { top, left, trackHeight, onScroll, scrollTo } = useLongScroll(
    scroller,
    headerHeight + rowCount * rowHeight,
    height,
  );
  const edges = columnEdges(columns, width);
  const bodyHeight = Math.max(0, height - headerHeight);
  const firstRow = Math.floor(top / rowHeight);
  const endRow = Math.min(rowCount, Math.ceil((top + bodyHeight) / rowHeight));
  const firstColumn = Math.max(
    1,
    partitionPoint(columns.length, (i) => edges[i + 1] > left + edges[1]),
  );
  const endColumn = partitionPoint(columns.length, (i) => edges[i] >= left + width);
  const shown = [0, ...range(firstColumn, endColumn)];

  const reportViewport = useEffectEvent((viewport: Viewport) => props.onViewport?.(viewport));
  useEffect(
    () => reportViewport({ firstRow, endRow, firstColumn, endColumn, left }),
    [firstRow, endRow, firstColumn, endColumn, left],
  );

  const reveal = useEffectEvent((row: number, column: number) => {
    const nearest = Math.min(row * rowHeight, Math.max(top, (row + 1) * rowHeight - bodyHeight));
    // After a jump, the row's neighbours on both sides are worth seeing.
    const isJump = Math.abs(nearest - top) > 2 * rowHeight;
    const newTop = isJump ? (row - Math.floor(bodyHeight / rowHeight / 2)) * rowHeight : nearest;
    const newLeft = column === 0 ? left : Math.min(edges[column] - edges[1], Math.max(left, edges[column + 1] - width));
    scrollTo(newTop, newLeft);
  });
  const [activeRow, activeColumn] = [active?.row, active?.column];
  const shownRow = props.peekRow ?? activeRow ?? props.startRow;
  // Being hidden or resized is no reason to scroll back to a cell.
  const revealed = useRef<unknown[]>(undefined);
  const { revealKey } = props;
  const start = useEffectEvent(() => props.startLeft && scrollTo(0, props.startLeft));
  useEffect(() => {
    const wanted = [shownRow, activeColumn, revealKey];
    if (height === 0 || revealed.current?.every((value, i) => value === wanted[i])) return;
    if (!revealed.current) start();
    revealed.current = wanted;
    if (shownRow !== undefined) reveal(shownRow, activeColumn ?? 0);
  }, [shownRow, activeColumn, revealKey, height]);

  // But a panel that the selection opens must not cover it.
  const lastBodyHeight = useRef(0);
  const keepInView = useEffectEvent((before: number) => {
    const wasShown = activeRow !== undefined && activeRow >= firstRow && activeRow * rowHeight < top + before;
    if (wasShown && bodyHeight > 0 && bodyHeight < before) reveal(activeRow, 0);
  });
  useEffect(() => {
    keepInView(lastBodyHeight.current);
    lastBodyHeight.current = bodyHeight;
  }, [bodyHeight]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== event.currentTarget) return;
    props.onKeyDown?.(event);
    const move = moveFor(event, Math.max(1, Math.floor(bodyHeight / rowHeight) - 1), isSelected !== undefined);
    if (!move || rowCount === 0 || event.defaultPrevented) return;
    event.preventDefault();
    const within = (index: number, count: number): number => Math.max(0, Math.min(index, count - 1));
    const from = active ?? { row: firstRow - Math.sign(move[0]), column: 0 };
    onActivate(
      { row: within(from.row + move[0], rowCount), column: within(from.column + move[1], columns.length) },
      event.shiftKey,
    );
  };

  const place = (column: number, isActive = false): { className: string; style: object; 'aria-colindex': number } => ({
    className: `grid-cell${column === 0 ? ' pinned' : ''}${columns[column].alignsEnd ? ' end' : ''}${isActive ? ' active' : ''}`,
    style: { left: column === 0 ? 0 : edges[column] - left, width: edges[column + 1] - edges[column] },
    'aria-colindex': column + 1,
  });
  const isActiveShown = active && active.row >= firstRow && active.row < endRow && shown.includes(active.column);

  return (
    <div
      ref={scroller}
      role={props.role ?? 'grid'}
      tabIndex={0}
      className={`grid ${className}${isSelected ? ' by-cell' : ''}`}
      aria-label={label}
      aria-rowcount={rowCount + (header ? 1 : 0)}
      aria-colcount={columns.length}
      aria-activedescendant={isActiveShown ? `${id}-${active.row}-${active.column}` : undefined}
      onScroll={onScroll}
      onPointerLeave={() => props.onPoint?.(undefined)}
      onKeyDown={onKeyDown}
    >
      <div className="grid-track" style={{ width: edges[columns.length], height: trackHeight }}>
        <div className="grid-window" style={{ width, height }}>
          {header && (
            <div role="row" aria-rowindex={1} className="grid-row grid-header" style={{ height: headerHeight }}>
              {shown.map((column) => (
                <div key={column} role="columnheader" aria-sort={columns[column].sort} {...place(column)}>
                  {header(column)}
                </div>
              ))}
            </div>
          )}
          {range(firstRow, endRow).map((row) => (
            <div
              key={row}
              role="row"
              aria-rowindex={row + (header ? 2 : 1)}
              aria-selected={isSelected ? undefined : row === activeRow}
              className="grid-row"
              onPointerEnter={() => props.onPoint?.(row)}
              {...props.rowDetails?.(row)}
              style={{ top: headerHeight + row * rowHeight - top, height: rowHeight }}
            >
              {shown.map((column) => (
                <div
                  key={column}
                  id={`${id}-${row}-${column}`}
                  role={column === 0 && columns.length > 1 ? 'rowheader' : 'gridcell'}
                  aria-selected={isSelected?.(row, column)}
                  onClick={(event) => onActivate({ row, column }, event.shiftKey)}
                  {...place(column, row === activeRow && column === activeColumn)}
                >
                  {cell(row, column)}
                </div>
              ))}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
