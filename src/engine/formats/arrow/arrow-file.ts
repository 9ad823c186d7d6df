import { sumOf } from '../../base/collections';
import { partitionPoint } from '../../base/search';
import type { Field } from '../../data/types';
import type { ColumnStatistics } from '../../query/pruner';
import type { ChunkDescription, FileLayout, FileSummary } from '../description';
import type { FileColumn, FilePath, FileUnit, OpenFile } from '../file-reader';
import { describeChunk, describeLayout, summarise } from './describe';
import { extentOf, type Leaf, listLeaves, narrow, type Narrowed } from './leaves';
import { type Column, inPreOrder } from './metadata/column';
import type { Batch, Contents } from './metadata/contents';
import { arraysOf, type BatchesPlan, type PlannedColumn, type StoredArray, valueBytes } from './plan';

/** Small batches are put together in units of about this size, which the workers share. */
const UNIT_BYTES = 4 * 1024 * 1024;
const MAX_UNIT_BATCHES = 1024;

function runsOf(batches: readonly Batch[]): Batch[][] {
  const runs: Batch[][] = [];
  let bytes = Infinity;
  for (const batch of batches) {
    bytes += batch.end - batch.start;
    if (bytes <= UNIT_BYTES && runs[runs.length - 1].length < MAX_UNIT_BATCHES) runs[runs.length - 1].push(batch);
    else [bytes, runs[runs.length]] = [batch.end - batch.start, [batch]];
  }
  return runs;
}

function rowBytesOf(column: Column, arrays: readonly StoredArray[]): number {
  const rows = sumOf(arrays, ({ length }) => length);
  return sumOf(arrays, (array) => array.length * valueBytes(column, array)) / Math.max(1, rows);
}

/** Writers don't enforce NOT NULL. */
function admitNulls(nodes: readonly Column[], batches: readonly Batch[]): void {
  for (const { field, node } of nodes) field.nullable ||= batches.some((batch) => batch.nullCounts[node] > 0);
}

export class ArrowFile implements OpenFile {
  readonly summary: FileSummary;
  readonly fields: Field[];
  readonly units: FileUnit[];
  /** Even a file's footer leaves every batch's header to be read. */
  readonly isWalked = true;
  private readonly leaves: Leaf[];
  /** Each unit's batches. */
  private readonly runs: Batch[][];

  constructor(private readonly contents: Contents) {
    const { schema, batches, dictionaryParts } = contents;
    admitNulls(schema.nodes, batches);
    for (const { id, part } of dictionaryParts) admitNulls(schema.dictionaries.get(id) ?? [], [part]);
    this.fields = schema.columns.map(({ field }) => field);
    this.leaves = listLeaves(schema.columns);
    this.runs = runsOf(batches);
    let endRow = 0;
    this.units = this.runs.map((run) => {
      const rowCount = sumOf(run, (batch) => batch.rowCount);
      return { firstRow: (endRow += rowCount) - rowCount, rowCount };
    });
    this.summary = summarise(contents, this.leaves);
  }

  leavesOf(path: FilePath): number[] {
    const { target } = this.narrowed(path);
    const endingAfter = (node: number): number =>
      partitionPoint(this.leaves.length, (leaf) => this.leaves[leaf].endNode > node);
    const [first, end] = [endingAfter(target.node), endingAfter(target.node + inPreOrder(target).length)];
    return Array.from({ length: end - first }, (_, i) => first + i);
  }

  statistics(unit: number): ColumnStatistics {
    return { rows: this.units[unit].rowCount };
  }

  compressedBytes(unit: number, leaves: readonly number[]): number {
    return sumOf(this.runs[unit], (batch) =>
      sumOf(leaves, (leaf) => {
        const { start, end } = extentOf(this.leaves[leaf], batch);
        return end - start;
      }),
    );
  }

  bytesPerRow(unit: number, leaves: readonly number[]): number {
    return sumOf(leaves, (leaf) => {
      const { column } = this.leaves[leaf];
      return rowBytesOf(column, arraysOf(column, this.runs[unit]));
    });
  }

  planUnit(unit: number, columns: readonly FileColumn[]): BatchesPlan {
    const batches = this.runs[unit];
    const firstRows = [0];
    for (const { rowCount } of batches) firstRows.push(firstRows[firstRows.length - 1] + rowCount);
    const planned = (path: FilePath): PlannedColumn => {
      const [{ column, within }, [leaf]] = [this.narrowed(path), this.leavesOf(path)];
      const arrays = arraysOf(column, batches);
      const pages = batches.map((batch) => extentOf(this.leaves[leaf], batch).start);
      return { column, within, leaf, arrays, pages, rowBytes: rowBytesOf(column, arrays) };
    };
    return {
      format: 'arrow',
      firstRow: this.units[unit].firstRow,
      firstRows,
      isBigEndian: this.contents.schema.isBigEndian,
      columns: new Map(columns.map(({ slot, path }) => [slot, planned(path)])),
    };
  }

  layout(): FileLayout {
    return describeLayout(this.contents, this.runs, this.leaves);
  }

  describeChunk(unit: number, leaf: number): Promise<ChunkDescription> {
    return Promise.resolve(describeChunk(this.runs[unit], this.leaves[leaf]));
  }

  private narrowed([field, ...steps]: FilePath): Narrowed {
    return narrow(this.contents.schema.columns[field as number], steps);
  }
}
