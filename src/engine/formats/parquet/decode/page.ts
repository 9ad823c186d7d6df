// From a page's stored bytes to its levels and values.
import { speculative } from '../../../base/async';
import { type Codec, type Decompress, loadCodec } from '../../../base/codecs';
import { crc32 } from '../../../base/hashes/crc32';
import { corrupt, fail, toFailure } from '../../../base/failure';
import { Loans } from '../../../base/loans';
import type { ScalarVector } from '../../../data/vector';
import type { Counters } from '../../../profile/counters';
import type { Chunk } from '../metadata/column-chunk';
import { type CodecName, usesDictionary } from '../metadata/enums';
import type { PageHeader } from '../metadata/page-header';
import type { WriterHabits } from '../metadata/writer';
import { gatherPhysical, lookUp } from './gather-values';
import { decodeLevels, type LevelShape, takeV1Levels } from './levels';
import { toLogical } from './logical';
import { decodeIds, decodePlain, decodeValues, type Encoded, type PageValues } from './values';

const MAX_PAGE_VALUES = 2 ** 28;

const CODECS: Partial<Record<CodecName, Codec>> = {
  SNAPPY: 'snappy',
  GZIP: 'gzip',
  BROTLI: 'brotli',
  LZ4: 'lz4-hadoop',
  ZSTD: 'zstd',
  LZ4_RAW: 'lz4-raw',
};

export interface PageLevels {
  /** Level entries. */
  count: number;
  /** Absent when every entry is a value. */
  definition: Uint8Array | undefined;
  repetition: Uint8Array | undefined;
}

export interface DecodedPage extends PageLevels {
  values: PageValues;
  /** For each entry, and one past the last, how many values precede it. Absent with `definition`. */
  valuesBefore: Int32Array | undefined;
  /** Its arrays are lent. */
  loans: Loans;
}

function countValues(definition: Uint8Array, max: number, loans: Loans): Int32Array {
  const before = loans.int32(definition.length + 1);
  before[0] = 0;
  for (let i = 0, count = 0; i < definition.length; i++) before[i + 1] = count += (max - 1 - definition[i]) >>> 31;
  return before;
}

export class PageDecoder {
  /** A dictionary with an entry that is no value of its type, as stored. */
  private unconverted: { values: PageValues; length: number } | undefined;
  private decompress: Decompress | undefined;

  constructor(
    private readonly chunk: Chunk,
    private readonly habits: WriterHabits,
    private readonly counters: Counters,
  ) {
    // Loaded while the pages are on their way.
    const codec = CODECS[chunk.codec];
    if (codec) void speculative(loadCodec(codec));
  }

  /** Undefined if an entry can't be converted. Its pages then read as plain ones, so only rows that use it fail. */
  async dictionary(header: PageHeader, body: Uint8Array): Promise<ScalarVector | undefined> {
    const { leaf } = this.chunk;
    this.check(header, body);
    if (header.encoding !== 'PLAIN' && header.encoding !== 'PLAIN_DICTIONARY') {
      throw fail('unsupported', `a dictionary in the encoding ${header.encoding} is not supported`, {
        advice: 'Write the file with another encoding.',
      });
    }
    const decode = (bytes: Uint8Array): ScalarVector | undefined => {
      const [count, loans] = [header.valueCount, new Loans()];
      const values = decodePlain(leaf, { bytes, count, loans });
      try {
        const entries = toLogical(leaf, gatherPhysical([{ values, runs: Int32Array.of(0, count) }], leaf.width));
        loans.repay();
        return entries;
      } catch (error) {
        if (toFailure(error).kind !== 'corrupt') throw error;
        this.unconverted = { values, length: count };
        return undefined;
      }
    };
    this.counters.add('DictionariesDecoded');
    return this.decompressed(body, header.uncompressedBytes, true, (bytes) =>
      this.counters.time('ValueDecodeTime', () => decode(bytes)),
    );
  }

  /** Only the entries in `needed`, as flat [start, end) pairs, are sure to have their values. */
  data(
    header: PageHeader,
    body: Uint8Array,
    dictionary: ScalarVector | undefined,
    needed?: Int32Array,
  ): Promise<DecodedPage> {
    const { chunk, counters } = this;
    this.check(header, body);
    // A few bytes of runs can claim any count, and the rows of a repeated leaf don't bound it.
    if (chunk.leaf.maxRepetition > 0 && header.valueCount > chunk.valueCount) {
      throw corrupt(`a page has ${header.valueCount} values, where its chunk has ${chunk.valueCount}`);
    }
    const levelBytes = header.kind === 'v2' ? header.repetitionBytes + header.definitionBytes : 0;
    const isCompressed = header.isCompressed || this.habits.alwaysCompressesV2;
    return this.decompressed(body.subarray(levelBytes), header.uncompressedBytes - levelBytes, isCompressed, (rest) => {
      const loans = new Loans();
      const { bytes, ...levels } = counters.time('LevelDecodeTime', () => this.takeLevels(header, body, rest, loans));
      const { valuesBefore } = levels;
      const count = valuesBefore?.[levels.count] ?? levels.count;
      const encoded = { bytes, count, loans, needed: valuesBefore ? needed?.map((at) => valuesBefore[at]) : needed };
      const values = counters.time('ValueDecodeTime', () => this.values(header, encoded, dictionary));
      counters.add('PagesDecoded');
      return { ...levels, values, loans };
    });
  }

  private check({ crc, valueCount }: PageHeader, body: Uint8Array): void {
    if (crc !== undefined && this.counters.time('ChecksumTime', () => crc32(body)) !== crc) {
      throw corrupt("a page's CRC checksum does not match its bytes");
    }
    if (valueCount > MAX_PAGE_VALUES) {
      throw fail('limit', `a page of ${valueCount} values is over the limit of ${MAX_PAGE_VALUES}`, {
        advice: 'Write the file with smaller pages.',
      });
    }
  }

  /** A v2 page has its levels before the part that is compressed, and a v1 page within it. */
  private takeLevels(
    header: PageHeader,
    body: Uint8Array,
    bytes: Uint8Array,
    loans: Loans,
  ): Omit<DecodedPage, 'values' | 'loans'> & { bytes: Uint8Array } {
    const { maxDefinition, maxRepetition } = this.chunk.leaf;
    const count = header.valueCount;
    const take = (kind: LevelShape['kind'], max: number, start: number): Uint8Array | undefined => {
      const shape = { kind, max, count };
      if (header.kind === 'v2') return decodeLevels(body.subarray(start, start + header[`${kind}Bytes`]), shape, loans);
      const { levels, rest } = takeV1Levels(bytes, shape, header[`${kind}Encoding`], loans);
      bytes = rest;
      return levels;
    };
    const repetition = take('repetition', maxRepetition, 0);
    const definition = take('definition', maxDefinition, header.repetitionBytes);
    const valuesBefore = definition && countValues(definition, maxDefinition, loans);
    return { count, repetition, definition, valuesBefore, bytes };
  }

  private values({ encoding }: PageHeader, encoded: Encoded, dictionary: ScalarVector | undefined): PageValues {
    const { chunk, unconverted } = this;
    if (!usesDictionary(encoding) || encoded.count === 0) return decodeValues(chunk.leaf, encoding, encoded);
    if (dictionary) return decodeIds(encoded, dictionary.length);
    if (!unconverted) throw corrupt('a page uses a dictionary, but its chunk has none');
    return lookUp(unconverted.values, decodeIds(encoded, unconverted.length).ids, chunk.leaf.width);
  }

  /** The bytes last only until `use` returns. */
  private async decompressed<T>(
    bytes: Uint8Array,
    size: number,
    isCompressed: boolean,
    use: (bytes: Uint8Array) => T,
  ): Promise<T> {
    const name = this.chunk.codec;
    if (name === 'UNCOMPRESSED' || !isCompressed || bytes.length === 0) {
      if (bytes.length !== size)
        throw corrupt(`an uncompressed page has ${bytes.length} bytes, not the ${size} declared`);
      return use(bytes);
    }
    const codec = CODECS[name];
    if (!codec) {
      throw fail('unsupported', `the compression codec ${name} is not supported`, {
        advice: 'Write the file with snappy or zstd.',
      });
    }
    const decompress = (this.decompress ??= await loadCodec(codec));
    this.counters.add('DecompressedBytes', size);
    const output = this.counters.time('DecompressTime', () => decompress(bytes, size, true));
    return use(output instanceof Promise ? await this.counters.wait('InflateWaitTime', output) : output);
  }
}
