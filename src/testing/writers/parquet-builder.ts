// Lays out a one-row-group Parquet file from its parts, true or false. Numeric keys are parquet.thrift's field ids.
import { bytesOf, concatBytes, toUtf8 } from '../../engine/base/bytes';
import { thrift, type ThriftStruct, varint } from './thrift';

export const TYPE = { BOOLEAN: 0, INT32: 1, INT64: 2, INT96: 3, FLOAT: 4, DOUBLE: 5, BYTE_ARRAY: 6, FIXED: 7 };
export const ENCODING = {
  PLAIN: 0,
  PLAIN_DICTIONARY: 2,
  RLE: 3,
  BIT_PACKED: 4,
  DELTA_BINARY_PACKED: 5,
  DELTA_BYTE_ARRAY: 7,
  RLE_DICTIONARY: 8,
  ALP: 10,
};
export const CODEC = { SNAPPY: 1, GZIP: 2, LZO: 3, BROTLI: 4, LZ4: 5, ZSTD: 6, LZ4_RAW: 7 };
export const CONVERTED = {
  UTF8: 0,
  MAP: 1,
  MAP_KEY_VALUE: 2,
  LIST: 3,
  ENUM: 4,
  DECIMAL: 5,
  DATE: 6,
  TIME_MILLIS: 7,
  TIMESTAMP_MILLIS: 9,
  TIMESTAMP_MICROS: 10,
  UINT_8: 11,
  UINT_32: 13,
  BSON: 20,
  INTERVAL: 21,
};
const REPETITION = { required: 0, optional: 1, repeated: 2 };
type Repetition = keyof typeof REPETITION;

/** Schema elements, depth first. */
export type Schema = ThriftStruct[];

export const leaf = (repetition: Repetition, name: string, type = TYPE.INT32, more?: ThriftStruct): Schema => [
  { 1: type, 3: REPETITION[repetition], 4: name, ...more },
];

export const group = (repetition: Repetition, name: string, fields: Schema[], converted?: number): Schema => [
  { 3: REPETITION[repetition], 4: name, 5: fields.length, 6: converted },
  ...fields.flat(),
];

export const int32s = (...values: number[]) => bytesOf(Int32Array.from(values));
export const int64s = (...values: bigint[]) => bytesOf(BigInt64Array.from(values));
export const doubles = (...values: number[]) => bytesOf(Float64Array.from(values));
export const prefixed = (bytes: Uint8Array) => concatBytes([int32s(bytes.length), bytes]);
export const byteArrays = (...values: (string | number[])[]) =>
  concatBytes(values.map((value) => prefixed(typeof value === 'string' ? toUtf8(value) : Uint8Array.from(value))));

/** `count` copies of a value of up to 8 bits, in the RLE hybrid. */
export const run = (count: number, value: number) => Uint8Array.of(...varint(2 * count), value);

export interface Page {
  count: number;
  /** Before compression, levels included. */
  body: Uint8Array;
  encoding?: number;
  isDictionary?: boolean;
  /** What the file holds in place of `body`. */
  stored?: Uint8Array;
  header?: ThriftStruct;
}

/** A v1 page. `levels` are the repetition levels, if the column has them, and then the definition levels. */
export function levelledPage(levels: number[][], values: Uint8Array): Page {
  const encoded = levels.map((list) => prefixed(concatBytes(list.map((level) => run(1, level)))));
  return { count: levels[0].length, body: concatBytes([...encoded, values]) };
}

export const intPage = (...values: number[]): Page => ({ count: values.length, body: int32s(...values) });

export const idPage = (...ids: number[]): Page => ({
  count: ids.length,
  encoding: ENCODING.RLE_DICTIONARY,
  body: concatBytes([Uint8Array.of(8), ...ids.map((id) => run(1, id))]),
});

/** A page's offset, size and first row. */
export type Location = [number, number, number];

export interface Chunk {
  pages: Page[];
  /** Laid over the ColumnMetaData. */
  metadata?: ThriftStruct;
  /** Laid over the ColumnChunk. */
  outer?: ThriftStruct;
  /** Given the true locations of a column that isn't repeated, returns those to write. */
  offsetIndex?: (locations: Location[]) => Location[];
  columnIndex?: ThriftStruct | Uint8Array;
  bloom?: Uint8Array;
}

export interface FileParts {
  fields: Schema[];
  rows: number;
  chunks: Chunk[];
  /** Laid over the FileMetaData. */
  footer?: ThriftStruct;
}

function pageBytes({ count, body, stored = body, encoding = ENCODING.PLAIN, isDictionary, header }: Page): Uint8Array {
  const kind = isDictionary
    ? { 1: 2, 7: { 1: count, 2: encoding } }
    : { 1: 0, 5: { 1: count, 2: encoding, 3: ENCODING.RLE, 4: ENCODING.RLE } };
  return concatBytes([thrift({ ...kind, 2: body.length, 3: stored.length, ...header }), stored]);
}

class Output {
  readonly parts: Uint8Array[] = [];
  size = 0;

  /** Returns where the bytes went. */
  add(bytes: Uint8Array): number {
    this.parts.push(bytes);
    this.size += bytes.length;
    return this.size - bytes.length;
  }

  /** Returns the offset and length, as a footer records them. */
  addIndex(index: ThriftStruct | Uint8Array | undefined): [bigint?, number?] {
    if (!index) return [];
    const bytes = index instanceof Uint8Array ? index : thrift(index);
    return [BigInt(this.add(bytes)), bytes.length];
  }
}

function writeChunk(output: Output, chunk: Chunk, element: ThriftStruct): ThriftStruct {
  const start = output.size;
  const locations: Location[] = [];
  let entries = 0;
  for (const page of chunk.pages) {
    const offset = output.add(pageBytes(page));
    if (page.isDictionary) continue;
    locations.push([offset, output.size - offset, entries]);
    entries += page.count;
  }
  const size = BigInt(output.size - start);
  const written = chunk
    .offsetIndex?.(locations)
    .map(([at, bytes, row]) => ({ 1: BigInt(at), 2: bytes, 3: BigInt(row) }));
  const offsetIndex = output.addIndex(written && { 1: written });
  const columnIndex = output.addIndex(chunk.columnIndex);
  const metadata = {
    1: element[1],
    2: [...new Set(chunk.pages.map(({ encoding = ENCODING.PLAIN }) => encoding))],
    3: [element[4] as string],
    4: 0,
    5: BigInt(entries),
    6: size,
    7: size,
    9: BigInt(locations[0][0]),
    11: chunk.pages[0].isDictionary ? BigInt(start) : undefined,
    14: output.addIndex(chunk.bloom)[0],
    ...chunk.metadata,
  };
  const indexes = { 4: offsetIndex[0], 5: offsetIndex[1], 6: columnIndex[0], 7: columnIndex[1] };
  return { 2: 0n, 3: metadata, ...indexes, ...chunk.outer };
}

export function buildParquet({ fields, rows, chunks, footer }: FileParts): Uint8Array {
  const output = new Output();
  output.add(toUtf8('PAR1'));
  const leaves = fields.flat().filter((element) => element[1] !== undefined);
  const columns = chunks.map((chunk, i) => writeChunk(output, chunk, leaves[i]));
  const metadata = thrift({
    1: 1,
    2: group('required', 'schema', fields),
    3: BigInt(rows),
    4: [{ 1: columns, 2: BigInt(output.size), 3: BigInt(rows) }],
    7: leaves.map(() => ({ 1: {} })),
    ...footer,
  });
  return concatBytes([...output.parts, metadata, int32s(metadata.length), toUtf8('PAR1')]);
}

/** A file of one column, with a row for each of its level entries. */
export function oneColumn(field: Schema, chunk: Chunk, footer?: ThriftStruct): Uint8Array {
  const rows = chunk.pages.reduce((sum, page) => sum + (page.isDictionary ? 0 : page.count), 0);
  return buildParquet({ fields: [field], rows, chunks: [chunk], footer });
}
