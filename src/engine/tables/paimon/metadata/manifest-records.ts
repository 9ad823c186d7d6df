// The records of a manifest, a manifest list or an index manifest. Its name does not say which format it has.
import { corrupt } from '../../../base/failure';
import { countRows, rangeOf } from '../../../data/row-ranges';
import type { Vector } from '../../../data/vector';
import { detectFormat, loadFormat, readAvro } from '../../../formats/registry';
import { type IoContext, ObjectReader } from '../../../io/object-reader';
import { Counters } from '../../../profile/counters';
import { ALWAYS, type Slot } from '../../../query/plan';
import { topLevelPath } from '../../column-mapper';
import { type PlainRow, plainRows } from '../../decoding/plain-rows';
import { contextAside } from '../../stitch/side-file';

const SIGNATURE_BYTES = 64;

/** A file that has been fetched whole. */
class HeldObject extends ObjectReader {
  constructor(
    name: string,
    private readonly bytes: Uint8Array,
    context: IoContext,
  ) {
    const signature = bytes.subarray(0, SIGNATURE_BYTES);
    super({ id: 0, name, size: bytes.length, isRemote: false, latencyMs: 0, version: undefined, signature }, context);
  }

  override countingIn(): this {
    return this;
  }

  override read(start: number, end: number): Promise<Uint8Array> {
    if (start >= 0 && start <= end && end <= this.bytes.length) return Promise.resolve(this.bytes.slice(start, end));
    return Promise.reject(corrupt(`bytes ${start} to ${end} lie outside the file's ${this.bytes.length}`));
  }
}

async function columnarRecords(object: HeldObject, io: IoContext): Promise<PlainRow[]> {
  const format = await loadFormat(detectFormat(object.info));
  // Its rows and pages must not be counted among the table's.
  const context = { ...contextAside(io, new Counters()), object };
  const file = await format.open(object, context.counters);
  const columns = file.fields.map((_, field) => ({ slot: field as Slot, path: topLevelPath(field) }));
  const outputs = columns.map(({ slot }) => slot);
  const batches: PlainRow[][] = [];
  for (const [unit, { rowCount }] of file.units.entries()) {
    if (rowCount === 0) continue;
    const request = { outputs, filter: ALWAYS, pruning: ALWAYS, rows: rangeOf(0, rowCount), limit: Infinity };
    for await (const batch of format.read(file.planUnit(unit, columns), request, context)) {
      const vectors = outputs.map((slot) => batch.columns.get(slot) as Vector);
      batches.push(plainRows(file.fields, { length: countRows(batch.rows), columns: vectors }, 'ms'));
    }
  }
  return batches.flat();
}

export async function manifestRecords(name: string, bytes: Uint8Array, context: IoContext): Promise<unknown[]> {
  const isColumnar = /^(ORC|PAR1)/.test(String.fromCharCode(...bytes.subarray(0, 4)));
  return isColumnar ? columnarRecords(new HeldObject(name, bytes, context), context) : (await readAvro(bytes)).records;
}
