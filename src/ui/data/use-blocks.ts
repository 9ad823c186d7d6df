import { useQueries } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { type Failure, toFailure } from '../../engine/base/failure';
import type { Vector } from '../../engine/data/vector';
import type { Viewport } from '../grid/virtual-grid';
import { BLOCK_COLUMNS, blockQuery } from '../state/queries';
import { useApp } from '../state/store';

/** Dragging the scrollbar passes thousands of blocks; only those where it rests are fetched. */
const REST_MS = 120;

export interface CellValue {
  vector: Vector;
  index: number;
  rowId: number | undefined;
}

export interface Blocks {
  valueAt: (row: number, column: number) => CellValue | undefined;
  failure: Failure | undefined;
  retry: () => void;
}

const spanned = (start: number, end: number, size: number): number[] =>
  Array.from(
    { length: Math.max(0, Math.ceil(end / size) - Math.floor(start / size)) },
    (_, i) => Math.floor(start / size) + i,
  );

/** The result's values for the rows and columns on screen. */
export function useBlocks({ firstRow, endRow, firstColumn, endColumn }: Viewport, columnCount: number): Blocks {
  const runId = useApp((state) => state.runId);
  const browsableRows = useApp((state) => state.status.browsableRows);
  const blockRows = useApp((state) => state.status.blockRows);
  const blocks = spanned(firstRow, endRow, blockRows).flatMap((row) =>
    spanned(firstColumn, endColumn, BLOCK_COLUMNS).map((column) => [row, column]),
  );
  const wanted = blocks.join(';');
  const [rested, setRested] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setRested(wanted), REST_MS);
    return () => clearTimeout(timer);
  }, [wanted]);
  const results = useQueries({
    queries: blocks.map(([row, column]) => ({
      ...blockQuery(runId, { browsableRows, blockRows }, columnCount, row, column),
      enabled: rested === wanted,
    })),
  });
  const failed = results.filter((result) => result.error && !result.isFetching);
  return {
    valueAt(row, column) {
      const [rowBlock, columnBlock] = [Math.floor(row / blockRows), Math.floor(column / BLOCK_COLUMNS)];
      const at = blocks.findIndex((block) => block[0] === rowBlock && block[1] === columnBlock);
      const window = at < 0 ? undefined : results[at].data;
      const index = row % blockRows;
      return window && index < window.length
        ? { vector: window.columns[column % BLOCK_COLUMNS], index, rowId: window.rowIds?.[index] }
        : undefined;
    },
    failure: failed.length > 0 ? toFailure(failed[0].error) : undefined,
    retry: () => failed.forEach((result) => void result.refetch()),
  };
}
