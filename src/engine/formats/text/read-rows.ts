// The row filter and lazy materialisation. Every record is cut, but only the cells that are wanted are converted.
import { breathe } from '../../base/async';
import { obtain } from '../../base/collections';
import { clip, countRows, endOf, listRows, type RowRanges, shift, sliceRows, union } from '../../data/row-ranges';
import { reachVariants } from '../../data/variant/reach';
import type { StructVector, Vector } from '../../data/vector';
import { conjunctsOf, type Slot, slotsOf } from '../../query/plan';
import type { FileBatch, FileScanRequest, ReadContext } from '../file-reader';
import { candidateRows } from '../reading/candidate-rows';
import { filterBatch } from '../reading/plain-filter';
import { CsvCutter } from './csv/cutter';
import type { Cutter, Fault } from './cutter';
import { describeRecords } from './describe-records';
import { JsonCutter } from './json/cutter';
import { type Misfit, misfitFailure } from './misfits';
import type { TextPlan } from './plan';
import { LineError, RecordStream } from './record-stream';
import { UnitContent } from './unit-content';

const PAST_THE_SPLIT = {
  kind: 'unsupported',
  cause: 'a quoted cell runs past a place at which the file was split',
  advice: 'Have it read in one piece.',
  text: { isUnsplit: true },
} as const;

function cutterFor({ layout, fields, columns, describesRecords }: TextPlan): Cutter {
  if (layout.syntax === 'csv')
    return new CsvCutter(layout.dialect, fields.length, layout.hasSpareCells ? 'empty' : 'none');
  // A query of every column would seem to show all that a record holds.
  const readsAll = new Set(columns.map(({ path }) => path[0])).size === fields.length && !describesRecords;
  return new JsonCutter(
    layout,
    fields.map(({ name }) => name),
    readsAll,
  );
}

class BatchReader {
  remaining: number;
  private readonly tested: Slot[];

  constructor(
    private readonly plan: TextPlan,
    private readonly request: FileScanRequest,
    private readonly context: ReadContext,
    private readonly stream: RecordStream,
  ) {
    this.remaining = request.limit;
    this.tested = slotsOf([request.filter]);
  }

  /** `first` is the row of the cutter's first record. */
  read(wanted: RowRanges, first: number): FileBatch {
    const { request, tested } = this;
    const { counters, trace, switches } = this.context;
    const entered = new Int32Array(listRows(shift(wanted, -first)));
    trace.visited = union(trace.visited, wanted);
    counters.add('RawRowsRead', entered.length);
    if (conjunctsOf(request.filter).length === 0)
      return { rows: wanted, columns: this.convert(request.outputs, entered) };

    const later =
      switches.lazy && !this.plan.describesRecords ? request.outputs.filter((slot) => !tested.includes(slot)) : [];
    const early = this.convert(
      [...tested, ...request.outputs].filter((slot) => !later.includes(slot)),
      entered,
    );
    const readRest = (places: Int32Array): Map<Slot, Vector> =>
      this.convert(
        later,
        places.map((place) => entered[place]),
      );
    const batch = filterBatch(
      { rows: wanted, columns: early },
      { ...request, limit: this.remaining },
      this.context,
      later.length > 0 ? readRest : undefined,
    );
    this.remaining -= countRows(batch.rows);
    return batch;
  }

  private convert(slots: readonly Slot[], rows: Int32Array): Map<Slot, Vector> {
    const { plan, stream } = this;
    const columns = plan.columns.filter(({ slot }) => slots.includes(slot));
    const indexes = [...new Set(columns.map(({ path }) => path[0] as number))];
    const read = indexes.filter((index) => index < plan.fields.length);
    const [vectors, misfits] = [new Map<number, Vector>(), new Map<number, Misfit[]>()];
    return this.context.counters.time('TextConvertTime', () => {
      for (const index of read) {
        const column = plan.fields[index];
        const vector = stream.cutter.column(index, column, rows, (place, text, why) => {
          if (!plan.describesRecords)
            throw stream.errorAt(rows[place], misfitFailure({ column, text, why }, plan.layout));
          obtain(misfits, place, () => []).push({ column, text, why });
        });
        vectors.set(index, vector);
      }
      if (read.length < indexes.length) {
        const named = read.map((index): [number, string] => [index, plan.fields[index].name]);
        vectors.set(plan.fields.length, describeRecords(stream, rows, misfits, named));
      }
      const step = (outer: Vector, to: (typeof columns)[number]['path'][number]): Vector =>
        typeof to === 'number' ? (outer as StructVector).children[to] : reachVariants(outer, to);
      return new Map(
        columns.map(({ slot, path }) => [slot, path.slice(1).reduce(step, vectors.get(path[0] as number) as Vector)]),
      );
    });
  }
}

export async function* readRows(
  plan: TextPlan,
  request: FileScanRequest,
  context: ReadContext,
): AsyncGenerator<FileBatch, void> {
  const { counters, signal, trace } = context;
  const [candidates, isFiltered] = [candidateRows(request, context), conjunctsOf(request.filter).length > 0];
  const rows = isFiltered ? candidates : sliceRows(candidates, 0, request.limit);
  if (rows.length === 0) return;
  trace.fate = 'read';
  const content = new UnitContent(plan, context, isFiltered ? 'filter-pages' : 'output-pages');
  const start = await content.start();
  if (start === undefined) return;
  const stream = new RecordStream(cutterFor(plan), plan.layout.dialect.encoding, start, counters);
  const reader = new BatchReader(plan, request, context, stream);
  const chunks = content.chunks(start, request.limit === Infinity && endOf(rows) >= plan.rowCount);
  stream.cutter.line = plan.extent.line ?? 1;
  try {
    let first = 0;
    for await (const { count, faults } of stream.batches(chunks, () => !content.endsAtGuess)) {
      const sound = plan.describesRecords ? count : Math.min(count, ...faults.keys());
      const wanted = clip(rows, first, first + sound);
      counters.add('TextRecordsCut', count);
      if (countRows(wanted) > 0) yield reader.read(wanted, first);
      first += sound;
      if (reader.remaining === 0 || first >= endOf(rows)) return;
      if (sound < count) {
        const { isLimit, ...fault } = faults.get(sound) as Fault;
        throw stream.errorAt(sound, { kind: isLimit ? 'limit' : 'corrupt', ...fault });
      }
      await breathe(signal);
    }
    if (stream.rest.length > 0) throw stream.errorInRest(PAST_THE_SPLIT);
  } catch (error) {
    throw error instanceof LineError && plan.extent.line === undefined
      ? error.after(await content.linesBefore(start))
      : error;
  }
}
