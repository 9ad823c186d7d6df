// Writes batches as an Arrow IPC file. Import it on use: it brings apache-arrow.
import { Message, RecordBatchFileWriter, type Schema } from 'apache-arrow';
import { bytesOf, concatBytes } from '../base/bytes';
import { arrowSchema, MAX_ARROW_PRECISION, toArrow, unfitForArrow } from '../data/arrow';
import { childFields, type Field, typeName } from '../data/types';
import type { Batch } from '../data/vector';
import type { ByteSink } from './sink';

/** The package's writer queues the whole file. This one hands over what each batch adds. */
class PieceWriter extends RecordBatchFileWriter {
  private pieces: Uint8Array[] = [];

  take(): Uint8Array {
    return concatBytes(this.pieces.splice(0));
  }

  protected override _write(chunk: ArrayBufferView): this {
    this.pieces.push(bytesOf(chunk));
    this._position += chunk.byteLength;
    return this;
  }

  /** The specification has a whole stream follow the magic, but the package leaves the schema to the footer. */
  protected override _writeSchema(schema: Schema): this {
    super._writeSchema(schema);
    return this._writeMessage(Message.from(schema));
  }
}

function checkTypes(fields: readonly Field[], parent = ''): void {
  for (const { name, type } of fields) {
    // Arrow's intervals are signed, and so hold only half of Parquet's.
    if (type.kind === 'interval' || (type.kind === 'decimal' && type.precision > MAX_ARROW_PRECISION)) {
      throw unfitForArrow(parent + name, `its type, ${typeName(type)}, has no exact form there`, 'CAST it AS VARCHAR.');
    }
    checkTypes(childFields(type), `${parent}${name}.`);
  }
}

export class ArrowExport {
  private readonly writer = new PieceWriter();
  private readonly schema: Schema;

  /** Throws at once for a type that cannot be written. */
  constructor(
    private readonly fields: readonly Field[],
    private readonly sink: ByteSink,
  ) {
    checkTypes(fields);
    this.schema = arrowSchema(fields, { isForFile: true });
    this.writer.reset(undefined, this.schema);
  }

  async write(batch: Batch): Promise<void> {
    this.writer.write(toArrow(this.fields, batch, this.schema));
    await this.sink(this.writer.take());
  }

  async finish(): Promise<void> {
    this.writer.finish();
    await this.sink(this.writer.take());
  }
}
