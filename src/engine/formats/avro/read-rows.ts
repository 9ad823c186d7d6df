// The row filter and lazy materialisation. A record can only be found by stepping over those before it in its block.
import { breathe } from '../../base/async';
import { locate } from '../../base/failure';
import { partitionPoint } from '../../base/search';
import { appendRange, clip, countRows, endOf, pieces, type RowRanges, sliceRows, union } from '../../data/row-ranges';
import { faultyRow } from '../../data/variant/locate';
import type { Vector } from '../../data/vector';
import { conjunctsOf, type Slot, slotsOf } from '../../query/plan';
import type { FileBatch, FileScanRequest, ReadContext } from '../file-reader';
import { rowsInBatch } from '../lessons';
import { candidateRows } from '../reading/candidate-rows';
import { filterBatch } from '../reading/plain-filter';
import { type Block, blocksHolding } from './blocks';
import { RecordColumns } from './columns';
import { checkCount, checkSpent, loadBlockCodec } from './container';
import { Input } from './input';
import { type BlocksPlan, rowOf } from './plan';
import { type Read, skipperOf } from './skip';
import { blocksInStride, STRIDE_ROWS } from './strides';

const FIRST_BATCH_ROWS = 1024;
const MAX_BATCH_ROWS = 65_536;
/** Of unpacked blocks. */
const BATCH_BYTES = 4 * 1024 * 1024;
/** A batch's size is checked after this many rows of a block. */
const STEP_ROWS = 256;

/** Rows that have been decoded, and not yet returned. */
class Pending {
  readonly rows: number[] = [];
  length = 0;
  bytes = 0;
  /** Where each row starts, for the columns that are read after the filter. */
  readonly inputs: Input[] = [];
  readonly positions: number[] = [];

  /** `end` is a row that it must not reach. */
  constructor(readonly end: number) {}
}

class RowReader {
  remaining: number;
  private batchRows = FIRST_BATCH_ROWS;
  private pending: Pending | undefined;
  private readonly isFiltered: boolean;
  private readonly maxRows: number;
  private readonly skip: Read;
  private readonly first: RecordColumns | undefined;
  private readonly later: RecordColumns | undefined;

  constructor(
    private readonly plan: BlocksPlan,
    private readonly request: FileScanRequest,
    private readonly context: ReadContext,
  ) {
    const [row, tested] = [rowOf(plan.schema), slotsOf([request.filter])];
    const collect = (slots: readonly Slot[]): RecordColumns | undefined => {
      const columns = plan.columns.filter(({ slot }) => slots.includes(slot));
      return columns.length > 0 ? new RecordColumns(row, columns) : undefined;
    };
    this.isFiltered = conjunctsOf(request.filter).length > 0;
    const isLazy = this.isFiltered && context.switches.lazy;
    this.first = collect(isLazy ? tested : [...tested, ...request.outputs]);
    this.later = isLazy ? collect(request.outputs.filter((slot) => !tested.includes(slot))) : undefined;
    this.skip = skipperOf(row);
    // A NULL takes one byte in the file, and room in every column beneath it.
    this.maxRows = rowsInBatch(2 * row.types, MAX_BATCH_ROWS);
    this.remaining = request.limit;
  }

  /** The batches that fill up within a block. */
  *readBlock({ firstRow, count }: Block, input: Input, wanted: RowRanges): Generator<FileBatch, void> {
    const { cuts = [] } = this.request;
    let row = firstRow;
    for (const piece of pieces(clip(wanted, firstRow, firstRow + count), { span: STEP_ROWS, cuts })) {
      const [{ pending }, start] = [this, piece[0]];
      const isFull =
        pending && (pending.length >= Math.min(this.batchRows, this.maxRows) || pending.bytes > BATCH_BYTES);
      if (pending && (isFull || start >= pending.end)) {
        // The later columns are read through the same input.
        const { position } = input;
        yield* this.flush();
        input.position = position;
        if (this.remaining === 0) return;
      }
      this.pending ??= new Pending(cuts.at(partitionPoint(cuts.length, (i) => cuts[i] > start)) ?? Infinity);
      row = this.decode(input, row, piece, this.pending);
    }
    // Only this shows that the block's count is true, on which the positions of later rows rest.
    this.decode(input, row, [firstRow + count, firstRow + count], this.pending ?? new Pending(0));
    checkSpent(input);
  }

  *flush(): Generator<FileBatch, void> {
    const { pending, context } = this;
    if (!pending) return;
    this.pending = undefined;
    this.batchRows = Math.min(4 * this.batchRows, MAX_BATCH_ROWS);
    context.trace.visited = union(context.trace.visited, pending.rows);
    context.counters.add('RawRowsRead', pending.length);
    const columns = this.finish(this.first, pending.rows);
    const batch = this.isFiltered ? this.filter(pending, columns) : { rows: pending.rows, columns };
    this.remaining -= countRows(batch.rows);
    yield batch;
  }

  /** The input stands at `from`. Returns the row at which it is left. */
  private decode(input: Input, from: number, rows: RowRanges, pending: Pending): number {
    const { first, later, skip } = this;
    const { position } = input;
    let row = from;
    this.context.counters.time('ValueDecodeTime', () => {
      for (let i = 0; i < rows.length; i += 2) {
        for (; row < rows[i]; row++) skip(input);
        for (; row < rows[i + 1]; row++) {
          if (later) {
            pending.inputs.push(input);
            pending.positions.push(input.position);
          }
          if (first) first.read(input);
          else skip(input);
        }
        appendRange(pending.rows, rows[i], rows[i + 1]);
      }
    });
    pending.length += countRows(rows);
    pending.bytes += input.position - position;
    return row;
  }

  private finish(columns: RecordColumns | undefined, rows: RowRanges): Map<Slot, Vector> {
    const { counters, object } = this.context;
    try {
      return counters.time('MaterializeTime', () => columns?.finish() ?? new Map<Slot, Vector>());
    } catch (error) {
      throw locate(error, { object: object.info.name, within: faultyRow(error, rows, this.plan.firstRow) });
    }
  }

  private filter({ rows: entered, inputs, positions }: Pending, columns: Map<Slot, Vector>): FileBatch {
    const { later, request, context } = this;
    const readRest =
      later &&
      ((places: Int32Array, rows: RowRanges): Map<Slot, Vector> => {
        context.counters.time('ValueDecodeTime', () => {
          for (const place of places) {
            inputs[place].position = positions[place];
            later.read(inputs[place]);
          }
        });
        return this.finish(later, rows);
      });
    return filterBatch({ rows: entered, columns }, { ...request, limit: this.remaining }, context, readRest);
  }
}

/** Where no column is wanted, nothing need be unpacked. */
async function* countedRows(
  { codec, schema }: BlocksPlan,
  blocks: AsyncIterable<Block>,
  wanted: RowRanges,
  { trace, signal }: ReadContext,
): AsyncGenerator<FileBatch, void> {
  const isPlain = codec === 'null' && !rowOf(schema).isEmpty;
  for await (const { start, firstRow, count, size } of blocks) {
    if (isPlain) checkCount(count, size, start);
    for (const rows of pieces(clip(wanted, firstRow, firstRow + count), { span: MAX_BATCH_ROWS })) {
      trace.visited = union(trace.visited, rows);
      yield { rows, columns: new Map() };
      await breathe(signal);
    }
  }
}

export async function* readRows(
  plan: BlocksPlan,
  request: FileScanRequest,
  context: ReadContext,
): AsyncGenerator<FileBatch, void> {
  const { object, counters, signal, trace } = context;
  const [candidates, isFiltered] = [candidateRows(request, context), conjunctsOf(request.filter).length > 0];
  const rows = isFiltered ? candidates : sliceRows(candidates, 0, request.limit);
  if (rows.length === 0) return;
  trace.fate = 'read';
  const reader = counters.time('ReadPlanTime', () => new RowReader(plan, request, context));
  const [tally, { isEmpty }] = [context.tally(0), rowOf(plan.schema)];
  const fetch = async (start: number, end: number): Promise<Uint8Array> => {
    const bytes = await object.read(start, end, isFiltered ? 'filter-pages' : 'output-pages');
    tally.fetched = union(tally.fetched, [start, end]);
    return bytes;
  };
  const skipsBodies = !isFiltered && request.outputs.length === 0;
  const wantsAll = !skipsBodies && request.limit === Infinity && endOf(rows) >= STRIDE_ROWS;
  const blocks = plan.stride
    ? blocksInStride(plan.blocks, plan.stride, object.info, fetch, { rows, wantsAll, skipsBodies })
    : blocksHolding(plan.blocks, object.info, fetch, rows, isFiltered && request.limit < Infinity);
  if (plan.stride && skipsBodies) return yield* countedRows(plan, blocks, rows, context);
  const unpack = await loadBlockCodec(plan.codec);
  for await (const block of blocks) {
    try {
      const input = new Input(counters.time('DecompressTime', () => unpack(block.packed)));
      if (isEmpty) input.noteEmpty(block.count);
      if (plan.codec !== 'null') counters.add('DecompressedBytes', input.remaining);
      counters.add('PagesDecoded');
      tally.pages.push(block.start);
      for (const batch of reader.readBlock(block, input, rows)) {
        yield batch;
        await breathe(signal);
      }
    } catch (error) {
      throw locate(error, { object: object.info.name, offset: block.start });
    }
    if (reader.remaining === 0) return;
    await breathe(signal);
  }
  yield* reader.flush();
}
