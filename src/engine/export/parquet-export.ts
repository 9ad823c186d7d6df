// Writes batches as a Parquet file, holding one row group at a time. Import it on use: it brings the writer's package.
import type { SchemaElement } from 'hyparquet-writer';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { ParquetWriter } from 'hyparquet-writer/src/parquet-writer.js';
import { sumOf } from '../base/collections';
import { childFields, type DataType, type Field } from '../data/types';
import type { Batch } from '../data/vector';
import { parquetSchema } from './parquet-schema';
import { parquetValues } from './parquet-values';
import type { ByteSink } from './sink';
import { sliceWithin } from './slices';

/** The writer takes an object for each value, which costs far more than the value's bytes. */
const GROUP_CELLS = 500_000;
const GROUP_BYTES = 16 * 1024 * 1024;
const MIN_GROUP_ROWS = 1000;
const MAX_BOUND_BYTES = 4096;

const holdsFloats = (type: DataType): boolean =>
  type.kind === 'float' || childFields(type).some((field) => holdsFloats(field.type));

const leafCount = (fields: readonly Field[]): number => sumOf(fields, ({ type }) => leafCount(childFields(type)) || 1);

export class ParquetExport {
  private readonly bytes = new ByteWriter();
  private readonly schema: SchemaElement[];
  private readonly writer: ParquetWriter;
  private readonly groupRows: number;
  private waiting: Batch[] = [];
  private waitingRows = 0;
  private waitingBytes = 0;

  /** Throws at once for a type that cannot be written. */
  constructor(
    private readonly fields: readonly Field[],
    private readonly sink: ByteSink,
  ) {
    this.schema = parquetSchema(fields);
    // Told of a Variant, the writer would encode it from JavaScript's values. Ours are encoded, so only the footer tells.
    const schema = this.schema.map((element) =>
      element.logical_type?.type === 'VARIANT' ? { ...element, logical_type: undefined } : element,
    );
    this.writer = new ParquetWriter({ writer: this.bytes, schema, createdBy: 'lakeglass' });
    this.groupRows = Math.max(MIN_GROUP_ROWS, Math.floor(GROUP_CELLS / leafCount(fields)));
  }

  /** The batch is kept until its row group is written. */
  async write(batch: Batch): Promise<void> {
    for (let start = 0; start < batch.length;) {
      const [rowsLeft, bytesLeft] = [this.groupRows - this.waitingRows, GROUP_BYTES - this.waitingBytes];
      const { slice, bytes } = sliceWithin(batch, start, rowsLeft, bytesLeft);
      start += slice.length;
      this.waiting.push(slice);
      this.waitingRows += slice.length;
      this.waitingBytes += bytes;
      if (this.waitingRows === this.groupRows || this.waitingBytes >= GROUP_BYTES) await this.writeGroup();
    }
  }

  async finish(): Promise<void> {
    if (this.waitingRows > 0) await this.writeGroup();
    this.writer.schema = this.schema;
    await this.writer.finish();
    await this.drain();
  }

  private async writeGroup(): Promise<void> {
    const columnData = this.fields.map((field, i) => {
      const vectors = this.waiting.map(({ columns }) => columns[i]);
      // The writer's dictionary takes -0 for 0.
      const encoding = holdsFloats(field.type) ? ('PLAIN' as const) : undefined;
      return { name: field.name, data: parquetValues(vectors, field), encoding, offsetIndex: false };
    });
    await this.writer.write({ columnData, rowGroupSize: this.waitingRows });
    [this.waiting, this.waitingRows, this.waitingBytes] = [[], 0, 0];
    this.detachBounds();
    await this.drain();
  }

  /** Bounds wait for the footer. As views of the values, they would keep every row group in memory. */
  private detachBounds(): void {
    for (const { meta_data: chunk } of this.writer.row_groups.at(-1)?.columns ?? []) {
      const { min_value: min, max_value: max } = chunk?.statistics ?? {};
      if (!chunk?.statistics || !(min instanceof Uint8Array) || !(max instanceof Uint8Array)) continue;
      const areShort = Math.max(min.length, max.length) <= MAX_BOUND_BYTES;
      chunk.statistics.min_value = areShort ? new Uint8Array(min) : undefined;
      chunk.statistics.max_value = areShort ? new Uint8Array(max) : undefined;
    }
  }

  private async drain(): Promise<void> {
    const written = this.bytes.getBytes().slice();
    this.bytes.index = 0;
    await this.sink(written);
  }
}
