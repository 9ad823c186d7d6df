// An ordinary scan of a load's source, with what is known of each record beside its values.
import { obtain } from '../base/collections';
import { RECORD_NAME } from '../base/text-options';
import { flatten } from '../data/gather';
import { scalarAt } from '../data/scalar';
import { cellText, jsonText } from '../data/text';
import { childFields } from '../data/types';
import { batchBytes, isValid, type ListVector, type StructVector, type Vector } from '../data/vector';
import { slotsOf } from '../query/plan';
import { quoteIdentifier } from '../query/sql/tokens';
import type { Run } from '../scan/run';
import { Scan } from '../scan/scan';
import { matchingRows } from '../scan/stream';
import type { Table, TableInfo } from '../tables/table';
import { textSummaryOf } from '../tables/outline/insides';
import type { Place } from './findings';
import { isFileSet } from './inputs';
import type { LoadPlan } from './plan';

export interface Misfit {
  text: string;
  /** In the reader's words, as in "which is out of range". */
  why: string;
}

/** The maps are by an input's index. */
export interface SourceBatch {
  length: number;
  columns: Map<number, Vector>;
  /** A byte for each row: 1 where the record lacks the column. */
  absent: Map<number, Uint8Array>;
  /** By row, the text that the reader could not take as the column's type. The value is NULL. */
  misfits: Map<number, Map<number, Misfit>>;
  /** By row, why the record is malformed. */
  faults: Map<number, string>;
  placeOf(row: number): Place;
  /** The share of the source that has been read, where that can be told. */
  progress: number | undefined;
  /** As the scan delivered it. */
  sourceBytes: number;
}

const member = (struct: Vector, name: string): Vector =>
  (struct as StructVector).children[childFields(struct.type).findIndex((field) => field.name === name)];

function eachElement({ offsets, length }: ListVector, visit: (row: number, at: number) => void): void {
  for (let row = 0; row < length; row++) for (let at = offsets[row]; at < offsets[row + 1]; at++) visit(row, at);
}

function readRecords(records: Vector, indexes: ReadonlyMap<string | null, number>, batch: SourceBatch): void {
  const faults = member(records, 'fault');
  for (let row = 0; row < batch.length; row++) {
    if (isValid(faults, row)) batch.faults.set(row, cellText(faults, row) as string);
  }
  const [misfits, absent] = ['misfits', 'absent'].map((name) => flatten(member(records, name)) as ListVector);
  const members = ['column', 'text', 'why'].map((name) => member(misfits.child, name));
  eachElement(misfits, (row, at) => {
    const [column, text, why] = members.map((vector) => cellText(vector, at) ?? '');
    const index = indexes.get(column);
    if (index === undefined) throw new Error(`a misfit names the column ${column}, which was not read`);
    obtain(batch.misfits, index, () => new Map()).set(row, { text, why });
  });
  eachElement(absent, (row, at) => {
    const index = indexes.get(cellText(absent.child, at));
    if (index !== undefined) obtain(batch.absent, index, () => new Uint8Array(batch.length))[row] = 1;
  });
}

/** A text file's row ids only bound its rows, so its bytes tell how far it has been read. */
function progressOf(info: TableInfo, scan: Scan, lastId: number, { offset }: Place): number | undefined {
  const text = textSummaryOf(info);
  if (!text) return (lastId + 1) / scan.idCount;
  if (info.kind === 'lake') return scan.unitOf(lastId) / scan.projection.units.length;
  return text.compression || offset === undefined ? undefined : Math.min(1, offset / info.bytes);
}

export async function* readSource(run: Run, table: Table, plan: LoadPlan): AsyncGenerator<SourceBatch, void> {
  const { info } = table;
  const stored = plan.used.filter((index) => plan.inputs[index].origin === 'file');
  const names = stored.map((index) => plan.inputs[index].name);
  const indexes = new Map(names.map((name, i) => [name, stored[i]]));
  const selected = textSummaryOf(info) ? [...names, RECORD_NAME] : names;
  const scan = await Scan.plan(run, table, `SELECT ${selected.map(quoteIdentifier).join(', ')} FROM t`);
  const outputs = scan.query.outputs.map(({ expr }) => expr);
  const files = isFileSet(info) ? scan.projection.lake : undefined;
  const rowsSeen = new Map<string | undefined, number>();
  for await (const { length, columns, rowIds } of matchingRows(scan, outputs)) {
    if (length === 0) continue;
    const unit = scan.unitOf(rowIds[0]);
    const file = files?.describe(unit).files[0].id;
    const before = rowsSeen.get(file) ?? 0;
    rowsSeen.set(file, before + length);
    const records = columns.at(names.length);
    const placeOf = (row: number): Place => {
      if (!records || !isValid(records, row)) {
        const members = names.map((name, i) => `${JSON.stringify(name)}:${jsonText(columns[i], row)}`);
        return { file, line: before + row + 1, record: `{${members.join(',')}}` };
      }
      const [line, offset] = ['line', 'offset'].map((name) => Number(scalarAt(member(records, name), row)));
      return { file, line, offset, record: cellText(member(records, 'text'), row) ?? '' };
    };
    const batch: SourceBatch = {
      length,
      columns: new Map(stored.map((index, i) => [index, columns[i]])),
      absent: new Map(),
      misfits: new Map(),
      faults: new Map(),
      placeOf,
      progress: progressOf(info, scan, rowIds[rowIds.length - 1] - 1, placeOf(length - 1)),
      sourceBytes: batchBytes({ length, columns }),
    };
    if (records) readRecords(records, indexes, batch);
    // One file of several may lack a column altogether.
    stored.forEach((index, i) => {
      if (files?.lacks?.(unit, slotsOf([outputs[i]])[0])) batch.absent.set(index, new Uint8Array(length).fill(1));
    });
    yield batch;
  }
}
