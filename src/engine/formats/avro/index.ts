import { Cursor } from '../../base/cursor';
import { LakeError } from '../../base/failure';
import type { ObjectReader } from '../../io/object-reader';
import type { Counters } from '../../profile/counters';
import type { FileFormat } from '../file-reader';
import { candidateRows } from '../reading/candidate-rows';
import { Windows } from '../reading/windows';
import { AvroFile } from './avro-file';
import { type BlockList, walkBlocks } from './blocks';
import { checkCount, type Header, readHeader } from './container';
import { type BlocksPlan, rowOf } from './plan';
import { readRows } from './read-rows';
import { stridesOf } from './strides';

const FIRST_HEADER_BYTES = 16 * 1024;
const MAX_HEADER_BYTES = 16 * 1024 * 1024;

/** Nothing says how long the header is. */
async function fetchHeader(object: ObjectReader, counters: Counters): Promise<{ header: Header; blocks: BlockList }> {
  const most = Math.min(object.info.size, MAX_HEADER_BYTES);
  for (let length = FIRST_HEADER_BYTES; ; length *= 8) {
    const bytes = await counters.wait('FooterReadTime', object.read(0, Math.min(length, most), 'footer'));
    const file = new Cursor(bytes, 'the Avro header');
    try {
      const header = counters.time('FooterParseTime', () => readHeader(file));
      counters.add('FooterBytes', file.position);
      return { header, blocks: { sync: header.sync, starts: [file.position], firstRows: [0] } };
    } catch (error) {
      if (!(error instanceof LakeError && error.failure.cause.endsWith('cut short')) || length >= most) throw error;
    }
  }
}

function checkCounts({ schema, codec }: Header, { starts, firstRows }: BlockList): void {
  if (codec !== 'null' || rowOf(schema).isEmpty) return;
  for (let i = 1; i < starts.length; i++)
    checkCount(firstRows[i] - firstRows[i - 1], starts[i] - starts[i - 1], starts[i - 1]);
}

export const avro: FileFormat = {
  async open(object, counters, { skipsCounting, isUnsplit } = {}) {
    const { header, blocks } = await fetchHeader(object, counters);
    const strides = skipsCounting && !isUnsplit ? stridesOf(blocks.starts[0], object.info.size) : undefined;
    if (strides) return counters.time('FooterParseTime', () => new AvroFile(object.info, header, blocks, strides));
    const windows = new Windows((start, end) => object.read(start, end, 'footer'), object.info.size);
    // No block is wanted, so the walk's first step is its last.
    const walk = walkBlocks(blocks, object.info, windows, { rows: [], until: Infinity, from: 0 });
    await counters.wait('FooterReadTime', walk.next());
    checkCounts(header, blocks);
    return counters.time('FooterParseTime', () => new AvroFile(object.info, header, blocks));
  },
  async openCounted(object, counters, recordedRows) {
    const { header, blocks } = await fetchHeader(object, counters);
    return counters.time('FooterParseTime', () => new AvroFile(object.info, header, { ...blocks, recordedRows }));
  },
  prune: (_, request, context) => Promise.resolve(candidateRows(request, context)),
  read: (plan, request, context) => readRows(plan as BlocksPlan, request, context),
};
