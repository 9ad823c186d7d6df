import './data.css';
import { useQuery } from '@tanstack/react-query';
import { type KeyboardEvent, type ReactElement, type ReactNode, useEffect, useMemo, useState } from 'react';
import { messageOf } from '../../engine/base/failure';
import { holdsBlobs } from '../../engine/data/blob-reference';
import { cellText } from '../../engine/data/text';
import { isNumeric } from '../../engine/data/types';
import type { ResultShape } from '../../worker/protocol';
import { FailureCard } from '../parts/states/failure-card';
import { formatCount, plural } from '../parts/format';
import { type GridCell, type GridColumn, type Viewport, VirtualGrid } from '../grid/virtual-grid';
import { runAgain, select } from '../state/actions';
import { blockQuery } from '../state/queries';
import type { Selection } from '../state/selection';
import { getState, useApp } from '../state/store';
import { CellValue } from '../values/cell-value';
import { ColumnHead } from './column-head';
import {
  MAX_NATURAL_WIDTH,
  MAX_NUMBER_CHARACTERS,
  naturalWidth,
  rowNumberWidth,
  TALL_ROW_PIXELS,
  textWidth,
} from './column-widths';
import { type CellRange, MAX_COPIED_CELLS, rangeText } from './copy-cells';
import { DataFooter } from './data-footer';
import { gridMemory, remember } from './grid-memory';
import { useBlocks } from './use-blocks';

/** Grid column 0 is the row number, which stands for the whole row. */
function rangeBetween(a: GridCell, b: GridCell, columnCount: number): CellRange {
  const isWholeRows = a.column === 0 || b.column === 0;
  return {
    top: Math.min(a.row, b.row),
    bottom: Math.max(a.row, b.row),
    left: isWholeRows ? 0 : Math.min(a.column, b.column) - 1,
    right: isWholeRows ? columnCount - 1 : Math.max(a.column, b.column) - 1,
  };
}

const isElsewhere = (selection: Selection | undefined, row: number, column: number): boolean =>
  selection?.kind === 'cell' && (selection.row !== row || selection.column !== column);

export function DataGrid({ shape: { fields, sortedBy } }: { shape: ResultShape }): ReactElement {
  const runId = useApp((state) => state.runId);
  const browsableRows = useApp((state) => state.status.browsableRows);
  const blockRows = useApp((state) => state.status.blockRows);
  const memory = gridMemory(
    useApp((state) => state.source?.key),
    fields,
  );
  const [viewport, setViewport] = useState<Viewport>({ firstRow: 0, endRow: 0, firstColumn: 1, endColumn: 1, left: 0 });
  const [cursor, setCursor] = useState<{ anchor: GridCell; active: GridCell }>();
  const [resized, setResized] = useState(memory.widths);
  const [message, setMessage] = useState<string>();
  const { valueAt, failure, retry } = useBlocks(
    { ...viewport, firstColumn: viewport.firstColumn - 1, endColumn: viewport.endColumn - 1 },
    fields.length,
  );
  const first = useQuery(blockQuery(runId, { browsableRows, blockRows }, fields.length, 0, 0)).data;
  const widths = useMemo(() => fields.map((field, i) => naturalWidth(field, first?.columns.at(i))), [fields, first]);
  // A cut number misleads, so its column grows to fit those on screen.
  const fitted = (column: number): number => {
    const isShown =
      isNumeric(fields[column].type) && column + 1 >= viewport.firstColumn && column + 1 < viewport.endColumn;
    let characters = 0;
    for (let at = viewport.firstRow; isShown && at < viewport.endRow; at++) {
      const value = valueAt(at, column);
      characters = Math.max(
        characters,
        (value && cellText(value.vector, value.index, MAX_NUMBER_CHARACTERS)?.length) ?? 0,
      );
    }
    return Math.max(widths[column], textWidth(characters));
  };
  const columns: GridColumn[] = [
    { width: rowNumberWidth(browsableRows), alignsEnd: true },
    ...fields.map((field, i) => ({
      width: resized[i] ?? fitted(i),
      grows: field.type.kind === 'variant' && resized[i] === undefined && widths[i] >= MAX_NATURAL_WIDTH,
      alignsEnd: isNumeric(field.type),
      sort:
        sortedBy?.column === i ? (sortedBy.descending ? ('descending' as const) : ('ascending' as const)) : undefined,
    })),
  ];

  // The inspector follows the active cell, once its value has come.
  const [row, column] = [cursor?.active.row ?? -1, (cursor?.active.column ?? 0) - 1];
  const { vector, index, rowId } = (column >= 0 ? valueAt(row, column) : undefined) ?? {};
  useEffect(() => {
    if (vector && index !== undefined)
      select({ kind: 'cell', row, column, field: fields[column], vector, index, rowId });
    // The last cell's buttons must not stand for one that is still on its way.
    else if (isElsewhere(getState().selection, row, column) && cursor) select(undefined);
  }, [cursor, row, column, fields, vector, index, rowId]);

  const range = cursor && rangeBetween(cursor.anchor, cursor.active, fields.length);
  const copy = async (cells: CellRange): Promise<void> => {
    const count = (cells.bottom - cells.top + 1) * (cells.right - cells.left + 1);
    if (count > MAX_COPIED_CELLS) return setMessage(`Select at most ${plural(MAX_COPIED_CELLS, 'cell')} to copy.`);
    try {
      const isAtHand = count === 1 && vector && index !== undefined && !holdsBlobs(fields[column].type);
      const text = isAtHand ? (cellText(vector, index) ?? '') : await rangeText(runId, cells);
      await navigator.clipboard.writeText(text);
      setMessage(`Copied ${plural(count, 'cell')}.`);
    } catch (error) {
      setMessage(`Not copied: ${messageOf(error)}`);
    }
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') setCursor(undefined);
    if (!(event.ctrlKey || event.metaKey) || event.key !== 'c' || !range) return;
    event.preventDefault();
    void copy(range);
  };

  const cell = (at: number, gridColumn: number): ReactNode => {
    if (gridColumn === 0) return formatCount(at + 1);
    const value = valueAt(at, gridColumn - 1);
    if (value) return <CellValue vector={value.vector} index={value.index} />;
    return failure ? <span className="null">not read</span> : <span className="cell-pending" />;
  };

  return (
    <>
      {failure && (
        <FailureCard failure={failure}>
          <button type="button" className="button" onClick={failure.kind === 'changed' ? runAgain : retry}>
            {failure.kind === 'changed' ? 'Run again' : 'Fetch these rows again'}
          </button>
        </FailureCard>
      )}
      <VirtualGrid
        label="Rows"
        className="data-grid"
        rowCount={browsableRows}
        headerHeight={40}
        rowHeight={fields.some(({ type }) => holdsBlobs(type)) ? TALL_ROW_PIXELS : undefined}
        startLeft={memory.left}
        revealKey={cursor}
        columns={columns}
        header={(at) =>
          at === 0 ? (
            <span className="unseen">Row</span>
          ) : (
            <ColumnHead
              field={fields[at - 1]}
              column={at - 1}
              sort={columns[at].sort}
              width={columns[at].width}
              hadFocus={memory.sortedFrom === at - 1}
              onSort={(column) => remember(memory, { sortedFrom: column })}
              onResize={(width) => setResized(remember(memory, { widths: { ...resized, [at - 1]: width } }).widths)}
            />
          )
        }
        cell={cell}
        active={cursor?.active}
        isSelected={(at, gridColumn) =>
          range !== undefined &&
          at >= range.top &&
          at <= range.bottom &&
          gridColumn > range.left &&
          gridColumn <= range.right + 1
        }
        onActivate={(active, extending) => setCursor({ active, anchor: extending && cursor ? cursor.anchor : active })}
        onViewport={(shown) => {
          setViewport(shown);
          if (shown.endRow > 0) remember(memory, { left: shown.left });
        }}
        onKeyDown={onKeyDown}
      />
      <DataFooter
        viewport={viewport}
        rowCount={browsableRows}
        message={message}
        onGoTo={(at) => setCursor({ active: { row: at, column: 0 }, anchor: { row: at, column: 0 } })}
      />
    </>
  );
}
