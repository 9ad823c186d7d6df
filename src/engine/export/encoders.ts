// The formats in which a whole result leaves, from the page and from the command alike.
import { fail } from '../base/failure';
import type { Field } from '../data/types';
import type { Batch } from '../data/vector';
import type { Counters } from '../profile/counters';
import { refuseRepeatedKeys } from './json-keys';
import type { ByteSink } from './sink';
import { inSlices } from './slices';
import { csv, formatRows, jsonLines, type RowFormat } from './text-rows';

/** A file's pieces in order. What ends a file comes only after the last batch, so a failed one has no footer. */
export type Encoder = (batches: AsyncIterable<Batch>, counters: Counters) => AsyncGenerator<string | Uint8Array, void>;

/** Refuses a column that the format cannot hold, before any row is read. Its encoder serves once. */
export type EncoderMaker = (fields: readonly Field[], isVerbatim: boolean) => Promise<Encoder>;

type WriterClass = new (
  fields: readonly Field[],
  sink: ByteSink,
) => { write(batch: Batch): Promise<void>; finish(): Promise<void> };

export const textEncoder =
  (formatOf: (fields: readonly Field[], isVerbatim: boolean) => RowFormat): EncoderMaker =>
  (fields, isVerbatim) =>
    Promise.resolve((batches, counters) => formatRows(batches, formatOf(fields, isVerbatim), counters));

const jsonEncoder: EncoderMaker = async (fields, isVerbatim) => {
  refuseRepeatedKeys(fields);
  return textEncoder(jsonLines)(fields, isVerbatim);
};

const binaryEncoder =
  (title: string, load: () => Promise<WriterClass>): EncoderMaker =>
  async (fields) => {
    if (fields.length === 0) throw fail('unsupported', `A result with no columns cannot be written as ${title}`);
    const pieces: Uint8Array[] = [];
    const writer = new (await load())(fields, (bytes) => void pieces.push(bytes));
    return async function* (batches, counters) {
      for await (const batch of inSlices(batches)) {
        const start = performance.now();
        await writer.write(batch);
        counters.since('OutputTime', start);
        yield* pieces.splice(0);
      }
      const start = performance.now();
      await writer.finish();
      counters.since('OutputTime', start);
      yield* pieces.splice(0);
    };
  };

export const ENCODERS = {
  jsonl: jsonEncoder,
  csv: textEncoder(csv),
  arrow: binaryEncoder('Arrow', async () => (await import('./arrow-export')).ArrowExport),
  parquet: binaryEncoder('Parquet', async () => (await import('./parquet-export')).ParquetExport),
};

export type ExportFormat = keyof typeof ENCODERS;
