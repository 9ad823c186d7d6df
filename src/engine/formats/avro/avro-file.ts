import { childFields, type Field } from '../../data/types';
import type { ObjectInfo } from '../../io/service';
import type { ByteRange } from '../../io/store';
import type { ColumnStatistics } from '../../query/pruner';
import { type ChunkDescription, type FileLayout, type FileSummary, SEGMENT_KINDS } from '../description';
import type { FileColumn, FilePath, FileUnit, OpenFile } from '../file-reader';
import type { BlockList } from './blocks';
import { type Header, textIn } from './container';
import { type BlocksPlan, rowOf } from './plan';
import { STRIDE_ROWS } from './strides';
import { fieldsOf } from './types';

/** Blocks are put together in units of about this size, which the workers share. */
const UNIT_BYTES = 4 * 1024 * 1024;
const MAX_PROPERTY_LENGTH = 2000;
/** Nothing records how far a block unpacks. */
const USUAL_RATIO = 4;

export class AvroFile implements OpenFile {
  readonly summary: FileSummary;
  readonly fields: Field[];
  readonly units: FileUnit[];
  readonly isWalked = true;
  readonly lacksPositions: boolean;
  /** The index of each unit's first block, and then of their end. A file whose blocks are not listed yet is one unit. */
  private readonly firstBlocks = [0];
  private readonly schema: string;
  private readonly codec: string;

  constructor(
    private readonly object: ObjectInfo,
    { entries, schema, codec }: Header,
    private readonly blocks: BlockList,
    private readonly strides?: readonly ByteRange[],
  ) {
    const { starts, firstRows, recordedRows } = blocks;
    [this.schema, this.codec, this.fields] = [schema, codec, fieldsOf(rowOf(schema))];
    const { firstBlocks } = this;
    for (let block = 1; block < starts.length; block++) {
      const isFull = starts[block] - starts[firstBlocks[firstBlocks.length - 1]] >= UNIT_BYTES;
      if (isFull || block === starts.length - 1) firstBlocks.push(block);
    }
    this.units = firstBlocks.slice(1).map((end, unit) => {
      const firstRow = firstRows[firstBlocks[unit]];
      return { firstRow, rowCount: firstRows[end] - firstRow };
    });
    if (recordedRows !== undefined) this.units = [{ firstRow: 0, rowCount: recordedRows }];
    if (strides)
      this.units = strides.map((_, i) => ({ firstRow: i * STRIDE_ROWS, rowCount: STRIDE_ROWS, isUncounted: true }));
    this.lacksPositions = strides !== undefined;
    this.summary = {
      format: 'Avro',
      writer: undefined,
      nouns: { unit: 'range', chunk: 'run of blocks', piece: 'block', page: 'block', pageIndex: 'index' },
      lacksIndexes: true,
      isRowWise: true,
      ...(strides && { isUncounted: true }),
      footerBytes: starts[0],
      heldBytes: starts[0] + Float64Array.BYTES_PER_ELEMENT * starts.length,
      leaves: [{ name: 'records', type: { kind: 'struct', fields: this.fields }, physicalType: 'rows' }],
      properties: Array.from(entries.keys(), (key) => [key, textIn(entries, key).slice(0, MAX_PROPERTY_LENGTH)]),
    };
  }

  leavesOf(): number[] {
    return [0];
  }

  /** All that is known is what the schema says of NULLs. */
  statistics(unit: number, path: FilePath): ColumnStatistics {
    const { rowCount: rows } = this.units[unit];
    let { fields } = this;
    for (const step of path) {
      if (typeof step !== 'number' || fields[step].nullable) return { rows };
      fields = childFields(fields[step].type);
    }
    return { rows, nulls: 0 };
  }

  compressedBytes(unit: number, leaves: readonly number[]): number {
    const { start, end } = this.extentOf(unit);
    return leaves.length > 0 ? end - start : 0;
  }

  bytesPerRow(unit: number, leaves: readonly number[]): number {
    return ((this.codec === 'null' ? 1 : USUAL_RATIO) * this.compressedBytes(unit, leaves)) / this.units[unit].rowCount;
  }

  planUnit(unit: number, columns: readonly FileColumn[]): BlocksPlan {
    const { schema, codec } = this;
    return {
      format: 'avro',
      schema,
      codec,
      firstRow: this.units[unit].firstRow,
      blocks: this.blocksOf(unit),
      stride: this.strides?.[unit],
      columns,
    };
  }

  layout(): FileLayout {
    const { footerBytes } = this.summary;
    const extents = [{ start: 0, end: footerBytes }, ...this.units.map((_, unit) => this.extentOf(unit))];
    const bytes = this.object.size - footerBytes;
    const aids = { withStatistics: 0, withDictionary: 0, withBloom: 0, withPageIndex: 0 };
    return {
      starts: Float64Array.from(extents, ({ start }) => start),
      ends: Float64Array.from(extents, ({ end }) => end),
      kinds: Uint8Array.from(extents, (_, i) => SEGMENT_KINDS.indexOf(i === 0 ? 'header' : 'data')),
      units: Int32Array.from(extents, (_, i) => i - 1),
      leaves: Int32Array.from(extents, (_, i) => (i === 0 ? -1 : 0)),
      totals: [
        {
          compressedBytes: bytes,
          uncompressedBytes: this.codec === 'null' ? bytes : undefined,
          nulls: undefined,
          codecs: [this.codec],
          encodings: [],
          ...aids,
        },
      ],
    };
  }

  describeChunk(unit: number): Promise<ChunkDescription> {
    const [{ starts, firstRows }, extent] = [this.blocksOf(unit), this.extentOf(unit)];
    return Promise.resolve({
      ...extent,
      codec: this.codec,
      encodings: [],
      valueCount: this.strides ? undefined : this.units[unit].rowCount,
      uncompressedBytes: this.codec === 'null' ? extent.end - extent.start : undefined,
      dictionaryBytes: undefined,
      hasBloom: false,
      hasPageIndex: false,
      pages: starts.slice(1).map((end, i) => ({
        start: starts[i],
        end,
        firstRow: firstRows[i],
        rowCount: firstRows[i + 1] - firstRows[i],
      })),
      hasAllPages: starts.at(-1) === extent.end,
    });
  }

  private extentOf(unit: number): ByteRange {
    if (this.strides) return this.strides[unit];
    const { starts, recordedRows } = this.blocks;
    const end = recordedRows === undefined ? starts[this.firstBlocks[unit + 1]] : this.object.size;
    return { start: starts[this.firstBlocks[unit]], end };
  }

  /** A list that is still growing is shared, so that no read walks where an earlier one has. */
  private blocksOf(unit: number): BlockList {
    const { sync, starts, firstRows, recordedRows } = this.blocks;
    if (recordedRows !== undefined || this.strides) return this.blocks;
    const [first, end] = [this.firstBlocks[unit], this.firstBlocks[unit + 1] + 1];
    const own = firstRows.slice(first, end).map((row) => row - firstRows[first]);
    return { sync, starts: starts.slice(first, end), firstRows: own };
  }
}
