// Collects Avro's scalars in typed arrays.
import { newBitmap } from '../../base/bits';
import { copySpan, toUtf8 } from '../../base/bytes';
import { corrupt } from '../../base/failure';
import { vectorOf } from '../../data/scalar';
import { type DataType, typeName, wordWidth } from '../../data/types';
import {
  allocateValueBytes,
  bytesVector,
  dictionaryVector,
  fixedVector,
  type NumberArray,
  nullVector,
  type ScalarVector,
  type Vector,
} from '../../data/vector';
import type { Input } from './input';
import type { Node } from './schema';

const FIRST_CAPACITY = 16;

export abstract class Column {
  protected length = 0;
  private nulls: number[] = [];

  constructor(protected readonly type: DataType) {}

  abstract read(input: Input): void;
  /** Gives the next row a value that means nothing. */
  protected abstract pad(): void;
  /** The vector gets arrays of its own, since it is transferred and these are used again. */
  protected abstract build(validity: Uint8Array | undefined): Vector;

  addNull(): void {
    this.nulls.push(this.length);
    this.pad();
  }

  /** Returns what has been collected, and starts again. */
  finish(): Vector {
    const { nulls, length } = this;
    const validity = nulls.length > 0 ? newBitmap(length).fill(255) : undefined;
    if (validity) {
      for (const row of nulls) validity[row >>> 3] ^= 1 << (row & 7);
      validity[validity.length - 1] &= 255 >>> (-length & 7);
    }
    const vector = this.build(validity);
    [this.length, this.nulls] = [0, []];
    return vector;
  }
}

function withRoom<Values extends NumberArray>(values: Values, needed: number): Values {
  if (needed <= values.length) return values;
  const grown = new (values.constructor as new (length: number) => Values)(Math.max(2 * needed, FIRST_CAPACITY));
  grown.set(values);
  return grown;
}

/** Floats are kept as their bits. */
abstract class WordColumn extends Column {
  protected words = new Int32Array(0);

  constructor(
    type: DataType,
    protected readonly width: number,
  ) {
    super(type);
  }

  /** Makes room for a row, and returns its first word's place. */
  protected next(): number {
    const at = this.length++ * this.width;
    if (at + this.width > this.words.length) this.words = withRoom(this.words, at + this.width);
    return at;
  }

  protected pad(): void {
    for (let at = this.next(), left = this.width; left > 0; left--) this.words[at++] = 0;
  }

  protected build(validity: Uint8Array | undefined): Vector {
    const words = this.words.subarray(0, this.length * this.width);
    const own = this.type.kind === 'boolean' ? new Uint8Array(words) : words.slice();
    return fixedVector(this.type, this.length, validity, own.buffer);
  }
}

class BooleanColumn extends WordColumn {
  read(input: Input): void {
    const at = this.next();
    this.words[at] = input.boolean();
  }
}

class IntColumn extends WordColumn {
  read(input: Input): void {
    const at = this.next();
    this.words[at] = input.int();
  }
}

class LongColumn extends WordColumn {
  read(input: Input): void {
    const at = this.next();
    input.long(this.words, at);
  }
}

class FloatColumn extends WordColumn {
  read(input: Input): void {
    const at = this.next();
    const from = input.skip(4 * this.width);
    this.words[at] = input.view.getInt32(from, true);
    if (this.width === 2) this.words[at + 1] = input.view.getInt32(from + 4, true);
  }
}

/** Big-endian two's complement, of a fixed size or with its length. */
class DecimalColumn extends WordColumn {
  constructor(
    type: DataType,
    private readonly size: number | undefined,
  ) {
    super(type, wordWidth(type));
  }

  read(input: Input): void {
    const at = this.next();
    const { words, width } = this;
    const { bytes } = input;
    const start = input.skip(this.size ?? input.int());
    let end = input.position;
    if (end === start) throw corrupt('a decimal has no bytes');
    const sign = (bytes[start] << 24) >> 31;
    for (let word = 0; word < width; word++, end -= 4) {
      let value = sign;
      for (let from = Math.max(start, end - 4); from < end; from++) value = (value << 8) | bytes[from];
      words[at + word] = value;
    }
    let fits = words[at + width - 1] >> 31 === sign;
    for (let from = start; from < end; from++) fits &&= bytes[from] === (sign & 255);
    if (!fits) throw corrupt(`a value is too large for ${typeName(this.type)}`);
  }
}

class EnumColumn extends WordColumn {
  private readonly symbols: ScalarVector;

  constructor(type: DataType, symbols: readonly string[]) {
    super(type, 1);
    this.symbols = vectorOf(type, symbols.map(toUtf8));
  }

  read(input: Input): void {
    const at = this.next();
    this.words[at] = input.choice(this.symbols.length);
  }

  protected override build(validity: Uint8Array | undefined): Vector {
    if (this.symbols.length === 0) return nullVector(this.type, this.length);
    return dictionaryVector(this.words.slice(0, this.length), this.symbols, validity);
  }
}

/** Each row is a run of bytes or of elements. */
export abstract class RunColumn extends Column {
  protected offsets = new Int32Array(1);

  protected get end(): number {
    return this.offsets[this.length];
  }

  protected endRow(end: number): void {
    if (++this.length === this.offsets.length) this.offsets = withRoom(this.offsets, this.length + 1);
    this.offsets[this.length] = end;
  }

  protected pad(): void {
    this.endRow(this.end);
  }
}

class BytesColumn extends RunColumn {
  private bytes = new Uint8Array(0);

  constructor(
    type: DataType,
    private readonly size?: number,
  ) {
    super(type);
  }

  read(input: Input): void {
    const start = input.skip(this.size ?? input.int());
    this.add(input.bytes, start, input.position);
  }

  protected add(from: Uint8Array, start: number, end: number): void {
    const at = this.end;
    if (at + end - start > this.bytes.length) this.bytes = withRoom(this.bytes, at + end - start);
    copySpan(from, start, end, this.bytes, at);
    this.endRow(at + end - start);
  }

  protected build(validity: Uint8Array | undefined): Vector {
    const bytes = allocateValueBytes(this.end);
    bytes.set(this.bytes.subarray(0, this.end));
    return bytesVector(this.type, this.offsets.slice(0, this.length + 1), bytes, validity);
  }
}

class UuidTextColumn extends BytesColumn {
  override read(input: Input): void {
    this.add(input.uuidText(), 0, 16);
  }
}

class NullColumn extends Column {
  read(): void {
    this.length++;
  }

  protected pad(): void {
    this.length++;
  }

  protected build(): Vector {
    return nullVector(this.type, this.length);
  }
}

export function scalarColumn(node: Node, type: DataType): Column {
  const size = node.kind === 'fixed' ? node.size : undefined;
  switch (node.kind) {
    case 'null':
      return new NullColumn(type);
    case 'boolean':
      return new BooleanColumn(type, 1);
    case 'int':
      return new IntColumn(type, 1);
    case 'long':
      return new LongColumn(type, 2);
    case 'float':
    case 'double':
      return new FloatColumn(type, node.kind === 'float' ? 1 : 2);
    case 'enum':
      return new EnumColumn(type, node.symbols);
    default:
      if (type.kind === 'decimal') return new DecimalColumn(type, size);
      return node.kind === 'string' && type.kind === 'uuid' ? new UuidTextColumn(type) : new BytesColumn(type, size);
  }
}
