// Summaries of a table's columns, which are named as in SQL.
import { breathe } from '../base/async';
import { sumOf } from '../base/collections';
import { joinRanges, rangeOf } from '../data/row-ranges';
import { isOrdered } from '../data/types';
import type { Batch } from '../data/vector';
import { storedSlot } from '../query/plan';
import { spreadSample } from '../scan/reports/sample';
import type { Run } from '../scan/run';
import { Scan } from '../scan/scan';
import { streamResult } from '../scan/stream';
import { joinStatistics } from '../tables/file-set/statistics';
import type { Table } from '../tables/table';
import { Summariser } from './summariser';
import type { ColumnSummary } from './summary';

const SAMPLE_ROWS = 20_000;

export const selecting = (columns: readonly string[]): string => `SELECT ${columns.join(', ')} FROM t`;

/** No data page is read. */
export async function summariesFromMetadata(
  run: Run,
  table: Table,
  columns: readonly string[],
): Promise<ColumnSummary[]> {
  const { projection, query, isUncounted } = await Scan.plan(run, table, selecting(columns));
  const units = [...projection.units.keys()].filter((unit) => projection.units[unit].rowCount > 0);
  const isWhole = projection.units.every(({ deletedRows, hasKeyDeletes }) => !deletedRows && !hasKeyDeletes);
  return query.outputs.map(({ expr }): ColumnSummary => {
    const slot = storedSlot(expr);
    if (slot === undefined) return { basis: 'bounds' };
    const leaves = projection.leavesOf([slot]);
    const bytes = sumOf(units, (unit) => projection.compressedBytes(unit, leaves));
    if (isUncounted) return { basis: 'bounds', bytes };
    const parts = units.map((unit) => projection.statistics(unit, slot));
    const { rows, nulls, min, max, minIsExact, maxIsExact } = joinStatistics(parts);
    const range =
      isOrdered(expr.type) && expr.type.kind !== 'variant' && min !== undefined && max !== undefined
        ? { min, max }
        : undefined;
    // As for min() and max(), an infinite bound is not taken for a value.
    const isTight = minIsExact && maxIsExact && min !== -Infinity && max !== Infinity;
    return {
      basis: isWhole && (!range || isTight) ? 'exact' : 'bounds',
      rows,
      nulls,
      bytes,
      ...range,
    };
  });
}

export interface SummaryProgress {
  rows: number;
  /** Absent where the rows are not counted. */
  plannedRows?: number;
}

export async function summariesFromScan(
  run: Run,
  table: Table,
  columns: readonly string[],
  extent: 'sample' | 'all',
  onProgress?: (progress: SummaryProgress) => unknown,
): Promise<ColumnSummary[]> {
  let scan = await Scan.plan(run, table, selecting(columns));
  const { units } = scan.projection;
  const isCounted = !scan.isUncounted && !scan.hasDeletes;
  const total = sumOf(units, ({ rowCount }) => rowCount);
  const isSampled = extent === 'sample' && total > SAMPLE_ROWS;
  let batches: AsyncGenerator<Batch, void>;
  if (isSampled && isCounted) {
    const ids = joinRanges(spreadSample(units, rangeOf(0, total), SAMPLE_ROWS));
    batches = scan.readByIds(
      ids,
      scan.query.outputs.map(({ expr }) => expr),
    );
  } else {
    // Finding the live rows of a unit further on could cost as much as reading all.
    if (isSampled) scan = await Scan.plan(run, table, `${selecting(columns)} LIMIT ${SAMPLE_ROWS}`);
    batches = streamResult(scan);
  }
  const [summarisers, { signal }] = [scan.fields.map(({ type }) => new Summariser(type)), run];
  let rows = 0;
  for await (const batch of batches) {
    for (const [i, summariser] of summarisers.entries()) {
      summariser.add(batch.columns[i]);
      await breathe(signal);
    }
    rows += batch.length;
    onProgress?.({ rows, plannedRows: isSampled ? SAMPLE_ROWS : scan.isUncounted ? undefined : total });
  }
  const isAll = !isSampled || (!isCounted && rows < SAMPLE_ROWS);
  return summarisers.map((summariser) => summariser.finish(isAll ? 'exact' : 'sample'));
}
