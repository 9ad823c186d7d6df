// Damages one part of a Parquet file, and mends the sizes, offsets and checksums that would give the damage away.
import { concatBytes, toUtf8, viewOf } from '../../src/engine/base/bytes';
import { type Codec, loadCodec } from '../../src/engine/base/codecs';
import { int32s } from '../../src/testing/writers/parquet-builder';
import { thrift, type ThriftStruct } from '../../src/testing/writers/thrift';
import { mutateBytes, mutateInPlace, mutateInteger } from './mutate-bytes';
import { mutateThrift, readThrift } from './mutate-thrift';
import type { Random } from './random';

// Field ids, from parquet.thrift.
const FILE = { schema: 2, rowGroups: 4 };
const GROUP = { columns: 1, rows: 3 };
const CHUNK = { metadata: 3, offsetIndex: 4, columnIndex: 6 };
const COLUMN = { codec: 4, values: 5, size: 7, data: 9, dictionary: 11, bloom: 14, bloomSize: 15 };
const PAGE = { size: 2, storedSize: 3, crc: 4, v1: 5, dictionary: 7, v2: 8 };
const V2 = { definitionBytes: 5, repetitionBytes: 6, isCompressed: 7 };
const CODECS: Partial<Record<number, Codec>> = {
  1: 'snappy',
  2: 'gzip',
  4: 'brotli',
  5: 'lz4-hadoop',
  6: 'zstd',
  7: 'lz4-raw',
};

interface Page {
  header: ThriftStruct;
  body: Uint8Array;
}

const columnOf = (chunk: ThriftStruct): ThriftStruct => chunk[CHUNK.metadata] as ThriftStruct;

/** A file with its footer as a tree. A changed part is added after the data, so that no other moves. */
class Draft {
  readonly footer: ThriftStruct;
  readonly groups: ThriftStruct[];
  readonly chunks: ThriftStruct[];
  data: Uint8Array;

  constructor(file: Uint8Array) {
    const footerStart = file.length - 8 - viewOf(file).getUint32(file.length - 8, true);
    this.data = file.subarray(0, footerStart);
    this.footer = readThrift(file, footerStart).struct;
    this.groups = this.footer[FILE.rowGroups] as ThriftStruct[];
    this.chunks = this.groups.flatMap((group) => group[GROUP.columns] as ThriftStruct[]);
  }

  /** Returns the offset and the length. */
  add(...parts: Uint8Array[]): [number, number] {
    const start = this.data.length;
    this.data = concatBytes([this.data, ...parts]);
    return [start, this.data.length - start];
  }

  pagesOf(chunk: ThriftStruct): Page[] {
    const column = columnOf(chunk);
    const start = Number(column[COLUMN.dictionary] ?? 0) || Number(column[COLUMN.data]);
    const pages: Page[] = [];
    for (let at = start; at < start + Number(column[COLUMN.size]);) {
      const { struct, end } = readThrift(this.data, at);
      at = end + Number(struct[PAGE.storedSize]);
      pages.push({ header: { ...struct, [PAGE.crc]: undefined }, body: this.data.subarray(end, at) });
    }
    return pages;
  }

  setPages(chunk: ThriftStruct, pages: Page[], hasDictionary: boolean): void {
    const places = pages.map(({ header, body }) => this.add(thrift(header), body));
    const dataPlaces = places.slice(Number(hasDictionary));
    const column = columnOf(chunk);
    column[COLUMN.dictionary] = hasDictionary ? places[0][0] : undefined;
    column[COLUMN.data] = dataPlaces.at(0)?.[0];
    column[COLUMN.size] = this.data.length - places[0][0];
    if (chunk[CHUNK.offsetIndex] === undefined) return;
    const locations = readThrift(this.data, Number(chunk[CHUNK.offsetIndex])).struct[1] as ThriftStruct[];
    const moved = dataPlaces.map(([offset, size], i) => ({ ...locations[i], 1: offset, 2: size }));
    [chunk[CHUNK.offsetIndex], chunk[CHUNK.offsetIndex + 1]] = this.add(thrift({ 1: moved }));
  }

  finish(footer = thrift(this.footer)): Uint8Array {
    return concatBytes([this.data, footer, int32s(footer.length), toUtf8('PAR1')]);
  }
}

async function unpack(page: Page, codec: Codec | undefined): Promise<void> {
  const v2 = (page.header[PAGE.v2] ?? {}) as ThriftStruct;
  const levels = Number(v2[V2.definitionBytes] ?? 0) + Number(v2[V2.repetitionBytes] ?? 0);
  if (!codec || v2[V2.isCompressed] === false || page.body.length === levels) return;
  const values = await (await loadCodec(codec))(page.body.subarray(levels), Number(page.header[PAGE.size]) - levels);
  page.body = concatBytes([page.body.subarray(0, levels), values]);
  page.header[PAGE.storedSize] = page.body.length;
}

type Mutator = (file: Uint8Array, random: Random) => Uint8Array | Promise<Uint8Array>;

function ofDraft(edit: (draft: Draft, random: Random) => void | Promise<void>): Mutator {
  return async (file, random) => {
    const draft = new Draft(file);
    await edit(draft, random);
    return draft.finish();
  };
}

function ofPage(
  form: 'stored' | 'unpacked',
  edit: (page: Page, random: Random, column: ThriftStruct) => void,
): Mutator {
  return ofDraft(async (draft, random) => {
    const group = random.pick(draft.groups.filter((group) => Number(group[GROUP.rows]) > 0));
    if (!group) return;
    const chunk = random.pick(group[GROUP.columns] as ThriftStruct[]);
    const [column, pages] = [columnOf(chunk), draft.pagesOf(chunk)];
    const hasDictionary = pages[0].header[PAGE.dictionary] !== undefined;
    if (form === 'unpacked') {
      for (const page of pages) await unpack(page, CODECS[Number(column[COLUMN.codec])]);
      column[COLUMN.codec] = 0;
    }
    edit(random.pick(pages), random, column);
    draft.setPages(chunk, pages, hasDictionary);
  });
}

/** A structure that the footer points at by an offset and, in the next field, a length. */
function mutatePointedAt(draft: Draft, holders: ThriftStruct[], field: number, random: Random): void {
  const present = holders.filter((holder) => holder[field] !== undefined);
  // A query looks at only a few of them.
  for (const holder of present.filter(() => random.oneIn(3))) {
    const { struct, end } = readThrift(draft.data, Number(holder[field]));
    const bitset = draft.data.subarray(end, end + (field === COLUMN.bloom ? Number(struct[1]) : 0));
    const staysThrift = !random.oneIn(4);
    if (staysThrift) mutateThrift(struct, random);
    const bytes = concatBytes([thrift(struct), bitset]);
    [holder[field], holder[field + 1]] = draft.add(staysThrift ? bytes : mutateBytes(bytes, random));
    if (field === COLUMN.bloom && random.oneIn(2)) holder[COLUMN.bloomSize] = undefined;
  }
}

export const PARQUET_MUTATORS = {
  bytes: (file, random) => (random.oneIn(4) ? mutateBytes(file, random) : mutateInPlace(file, random)),
  'footer-bytes': (file, random) => {
    const draft = new Draft(file);
    return draft.finish(mutateBytes(file.subarray(draft.data.length, -8), random));
  },
  footer: ofDraft(({ footer, groups }, random) => {
    if (groups.length === 0 || !random.oneIn(6)) mutateThrift(footer, random);
    else random.pick(groups)[GROUP.rows] = mutateInteger(BigInt(Number(groups[0][GROUP.rows])), random);
  }),
  schema: ofDraft(({ footer }, random) => mutateThrift(footer[FILE.schema] as ThriftStruct[], random)),
  'page-header': ofPage('stored', ({ header }, random) => mutateThrift(header, random)),
  /** Another encoding, or a count that the footer may bear out. */
  'page-claims': ofPage('unpacked', ({ header }, random, column) => {
    const inner = (header[PAGE.v1] ?? header[PAGE.v2] ?? header[PAGE.dictionary]) as ThriftStruct;
    if (random.oneIn(2)) inner[header[PAGE.v2] ? 4 : random.pick([2, 2, 3, 4])] = random.below(11);
    else inner[1] = mutateInteger(BigInt(Number(inner[1])), random);
    if (random.oneIn(3)) column[COLUMN.values] = inner[1];
  }),
  'page-body': ofPage('unpacked', (page, random) => {
    page.body = (random.oneIn(2) ? mutateBytes : mutateInPlace)(page.body, random);
    page.header[PAGE.size] = page.header[PAGE.storedSize] = page.body.length;
  }),
  codec: ofPage('stored', (page, random, column) => {
    if (random.oneIn(8)) column[COLUMN.codec] = random.below(8);
    else page.body = mutateBytes(page.body, random);
    page.header[PAGE.storedSize] = page.body.length;
  }),
  index: ofDraft((draft, random) =>
    mutatePointedAt(draft, draft.chunks, random.pick([CHUNK.offsetIndex, CHUNK.columnIndex]), random),
  ),
  bloom: ofDraft((draft, random) => mutatePointedAt(draft, draft.chunks.map(columnOf), COLUMN.bloom, random)),
} satisfies Record<string, Mutator>;

export function hasPart(file: Uint8Array, part: 'index' | 'bloom'): boolean {
  return new Draft(file).chunks.some((chunk) =>
    part === 'index' ? chunk[CHUNK.offsetIndex] : columnOf(chunk)[COLUMN.bloom],
  );
}
