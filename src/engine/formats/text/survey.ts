// Opens a text file: finds its encoding and dialect, and learns its columns from all its rows or from a sample.
import { breathe } from '../../base/async';
import { fromUtf8 } from '../../base/bytes';
import { fail } from '../../base/failure';
import type { Dialect, Encoding } from '../../base/text-options';
import type { ObjectReader } from '../../io/object-reader';
import type { Counters } from '../../profile/counters';
import type { FileOpening } from '../file-reader';
import { compressionOf, isText, otherKindOf } from '../signatures';
import { type Chunks, type Compression, fetched, skipping, sliced, transcoder, unpacked } from './content/chunks';
import { detectEncoding, encodedLength, hasExactLengths, markOf } from './content/encoding';
import { readSample, type Sample } from './content/sample';
import { CsvSurveyor } from './csv/surveyor';
import { afterLines } from './cutter';
import { JsonSurveyor, looksLikeJson } from './json/surveyor';
import { MAX_RECORD_BYTES, RecordStream } from './record-stream';
import type { Findings, Surveyor } from './surveyor';

const WHOLE_BYTES = 8 * 1024 * 1024;
/** Between the places noted in a file that is read through. */
const MARK_BYTES = 2 * 1024 * 1024;
const LEAST_BYTES = 64 * 1024;
/** An opening ends when its reads are cancelled. */
const NEVER = new AbortController().signal;

/** A record at which reading can start. */
export interface Mark {
  offset: number;
  line: number;
  row: number;
}

export interface Survey extends Findings {
  compression: Compression;
  isSplittable: boolean;
  /** The first is where the records start. */
  marks: Mark[];
  rows: number;
  /** Every row was seen. */
  isWhole: boolean;
  hasFaults: boolean;
}

function usualDialect(head: Uint8Array, encoding: Encoding, given: FileOpening): Dialect {
  const { delimiter = ',', quote = '"', escape = 'doubled', skipLines = 0, nulls = [], padsRows = false } = given;
  const isCharacter = (text: string): boolean => /^[^\r\n\P{ASCII}]$/u.test(text);
  if (!isCharacter(delimiter) || (quote !== '' && !isCharacter(quote)) || quote === given.delimiter) {
    throw fail('bad-query', 'The delimiter and the quote must each be one ASCII character, and must differ');
  }
  const syntax = given.syntax ?? (given.delimiter === undefined && looksLikeJson(head, given) ? 'json' : 'csv');
  return { syntax, encoding, delimiter, quote, escape, skipLines, hasHeader: false, nulls, padsRows };
}

function refuseBinary({ head }: Sample, compression: Compression): void {
  const isTar = fromUtf8(head.subarray(257, 262)) === 'ustar';
  const other = otherKindOf(head) ?? (isTar ? 'a tar archive' : isText(head) ? undefined : 'no text');
  if (other) throw fail('unsupported', `this ${compression} file holds ${other}`, { advice: 'Unpack it first.' });
}

class Opening {
  rows = 0;
  private hasFaults = false;
  private readonly encoding: Encoding;
  private readonly notices: string[] = [];
  private readonly surveyor: Surveyor;
  private readonly marks: Mark[];

  constructor(
    private readonly sample: Sample,
    given: FileOpening,
    private readonly counters: Counters,
  ) {
    const { head, probes, isWhole } = sample;
    const { encoding, isGuess } = given.encoding
      ? { encoding: given.encoding, isGuess: false }
      : detectEncoding([head, ...probes]);
    if (isGuess)
      this.notices.push(`It is not UTF-8, and is read as ${encoding}. If its letters look wrong, name its encoding.`);
    const mark = markOf(head);
    const skipped = mark?.encoding === encoding ? mark.length : 0;
    const bytes = transcoder(encoding)(head.subarray(skipped));
    const dialect = usualDialect(bytes, encoding, given);
    const Kind = dialect.syntax === 'json' ? JsonSurveyor : CsvSurveyor;
    [this.encoding, this.surveyor] = [encoding, new Kind({ bytes, isLast: isWhole }, dialect, given)];
    const { start, line } = this.surveyor;
    // Line ends are the same bytes in any encoding but UTF-16.
    const lines = hasExactLengths(encoding) ? 0 : line - 1;
    const rest = bytes.subarray(afterLines(bytes, 0, lines), start);
    const above =
      afterLines(head.subarray(skipped), 0, lines) +
      (encoding === 'utf-8' ? rest.length : encodedLength(encoding, fromUtf8(rest)));
    this.marks = [{ offset: skipped + above, line, row: 0 }];
  }

  /** `content` is the file's from its start. */
  async readThrough(content: Chunks, isWhole: boolean): Promise<void> {
    const { surveyor, marks } = this;
    const { cutter } = surveyor;
    const stream = new RecordStream(cutter, this.encoding, marks[0].offset, this.counters);
    cutter.line = marks[0].line;
    for await (const { count, faults } of stream.batches(skipping(content, marks[0].offset), () => isWhole)) {
      const offset = stream.offsetOf(cutter.starts[0]);
      if (offset - marks[marks.length - 1].offset >= MARK_BYTES)
        marks.push({ offset, line: cutter.lines[0], row: this.rows });
      this.counters.time('TextSurveyTime', () => surveyor.observe(true));
      this.rows += count;
      this.hasFaults ||= faults.size > 0;
      await breathe(NEVER);
    }
  }

  /** A probe that was cut wrongly can only make a type wider than it need be. */
  readProbes(): void {
    const { surveyor, sample } = this;
    const { cutter } = surveyor;
    if (!surveyor.isSplittable || this.encoding !== 'utf-8') return;
    for (const probe of sample.probes) {
      for (let at = surveyor.boundary(probe); at >= 0;) {
        at = cutter.cut(probe, at, probe === sample.probes.at(-1));
        if (cutter.count === 0) break;
        surveyor.observe(false);
        this.rows += cutter.count;
      }
    }
  }

  finish(isWhole: boolean, compression: Compression): Survey {
    const { surveyor, marks, rows, hasFaults } = this;
    const findings = surveyor.findings(isWhole);
    const isSplittable = surveyor.isSplittable && !compression && hasExactLengths(this.encoding);
    const notices = [...this.notices, ...findings.notices];
    return { ...findings, notices, compression, isSplittable, marks, rows, isWhole, hasFaults };
  }
}

export async function survey(object: ObjectReader, counters: Counters, given: FileOpening): Promise<Survey> {
  const { size, signature } = object.info;
  const [compression, { wholeBytes = WHOLE_BYTES }] = [compressionOf(signature), given];
  for (let leastBytes = LEAST_BYTES; ; leastBytes *= 20) {
    const sample = await readSample(object, compression, { wholeBytes, leastBytes }, counters);
    if (compression) refuseBinary(sample, compression);
    const start = (): Opening => counters.time('TextSurveyTime', () => new Opening(sample, given, counters));
    let opening = start();
    await opening.readThrough(sliced(sample.head), sample.isWhole);
    if (sample.isWhole) return opening.finish(true, compression);
    // Its first records are longer than the sample.
    if (opening.rows < 2 && leastBytes < MAX_RECORD_BYTES) continue;
    // A load must not take a key for absent because the sample lacks it.
    if (
      !given.surveysWhole &&
      !(given.describesRecords && opening.finish(false, compression).layout.syntax === 'json')
    ) {
      counters.time('TextSurveyTime', () => opening.readProbes());
      return opening.finish(false, compression);
    }
    const packed = fetched((from, to) => object.read(from, to, 'footer'), 0, size, true);
    opening = start();
    await opening.readThrough(compression ? unpacked(packed, size, compression, counters) : packed, true);
    return opening.finish(true, compression);
  }
}
