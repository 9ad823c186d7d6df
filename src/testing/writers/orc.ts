// The ORC fixtures, and a way to take one apart, edit it and put it together again.
import { readdirSync } from 'node:fs';
import { concatBytes, toUtf8 } from '../../engine/base/bytes';
import { loadKernels } from '../../engine/base/kernels/workspace';
import { type Compression, unpackSection } from '../../engine/formats/orc/stream/compression';
import { Counters } from '../../engine/profile/counters';
import { fixture, fixturePath, range } from '../fixtures';
import { Proto } from './protobuf';

/** Every `orc/NAME.WAY.orc`, or those of some tables. */
export function orcFixtures(table = '[^.]+'): string[] {
  const names = readdirSync(fixturePath('orc')).filter((name) => new RegExp(`^(${table})\\..+\\.orc$`).test(name));
  return names.sort().map((name) => `orc/${name}`);
}

/** Field ids and codes, from the format's definition. */
export const PostScript = { footerLength: 1, codec: 2, blockSize: 3, version: 4, metadataLength: 5, writerVersion: 6 };
export const Footer = {
  stripes: 3,
  types: 4,
  rows: 6,
  statistics: 7,
  stride: 8,
  writer: 9,
  calendar: 11,
  software: 12,
};
export const Kind = {
  PRESENT: 0,
  DATA: 1,
  LENGTH: 2,
  DICTIONARY_DATA: 3,
  SECONDARY: 5,
  ROW_INDEX: 6,
  BLOOM: 7,
  BLOOM_UTF8: 8,
};

const CODECS = [undefined, 'zlib', 'snappy', 'lzo', 'lz4', 'zstd', 'brotli'] as const;
const isIndex = (kind: number): boolean => kind >= Kind.ROW_INDEX && kind <= Kind.BLOOM_UTF8;

export interface OrcStream {
  kind: number;
  column: number;
  /** An index is unpacked, and data is as stored. */
  content: Proto | Uint8Array;
}

export interface OrcParts {
  postscript: Proto;
  footer: Proto;
  /** The stripes' statistics. */
  metadata: Proto;
  stripes: { footer: Proto; streams: OrcStream[] }[];
  compression: Compression;
}

export async function takeApart(file: Uint8Array): Promise<OrcParts> {
  await loadKernels();
  let end = file.length - 1 - file[file.length - 1];
  const postscript = new Proto(file.subarray(end, -1));
  const compression = {
    codec: CODECS[postscript.number(PostScript.codec)],
    blockBytes: postscript.number(PostScript.blockSize),
  };
  const message = async (start: number, length: number) =>
    new Proto(await unpackSection(file.subarray(start, start + length), start, compression, new Counters()));
  const before = (length: number) => message((end -= length), length);
  const footer = await before(postscript.number(PostScript.footerLength));
  const metadata = await before(postscript.number(PostScript.metadataLength));
  const stripes = [];
  for (const info of footer.all(Footer.stripes)) {
    let at = info.number(1);
    const own = await message(at + info.number(2) + info.number(3), info.number(4));
    const streams = [];
    for (const listed of own.all(1)) {
      const [kind, column, length] = [1, 2, 3].map((id) => listed.number(id));
      streams.push({ kind, column, content: isIndex(kind) ? await message(at, length) : file.slice(at, at + length) });
      at += length;
    }
    stripes.push({ footer: own, streams });
  }
  return { postscript, footer, metadata, stripes, compression };
}

/** In chunks that are stored plain. */
function pack(content: Proto | Uint8Array, { codec, blockBytes }: Compression): Uint8Array {
  if (content instanceof Uint8Array) return content;
  const bytes = content.encode();
  if (!codec) return bytes;
  const chunks = range(0, Math.ceil(bytes.length / blockBytes)).flatMap((chunk) => {
    const body = bytes.subarray(chunk * blockBytes, (chunk + 1) * blockBytes);
    const header = 2 * body.length + 1;
    return [Uint8Array.of(header, header >> 8, header >> 16), body];
  });
  return concatBytes(chunks);
}

export interface Assembly {
  /** Zeros before the tail, so that the file is read in ranges and no stream comes with the footer. */
  padding?: number;
  /** Called on each of these once its lengths and offsets are set, to falsify them. */
  falsify?: (part: 'stripe' | 'footer' | 'postscript', message: Proto) => void;
}

export function putTogether(parts: OrcParts, { padding = 0, falsify }: Assembly = {}): Uint8Array {
  const { postscript, footer, metadata, compression } = parts;
  const pieces = [toUtf8('ORC')];
  let at = pieces[0].length;
  const add = (content: Proto | Uint8Array): number => {
    const { length } = pieces[pieces.push(pack(content, compression)) - 1];
    at += length;
    return length;
  };
  parts.stripes.forEach((stripe, index) => {
    const info = footer.all(Footer.stripes)[index].set(1, at).set(2, 0).set(3, 0);
    stripe.footer.set(1);
    for (const { kind, column, content } of stripe.streams) {
      const [length, area] = [add(content), isIndex(kind) ? 2 : 3];
      info.set(area, info.number(area) + length);
      stripe.footer.fields.push(...new Proto().set(1, new Proto().set(1, kind).set(2, column).set(3, length)).fields);
    }
    falsify?.('stripe', stripe.footer);
    info.set(4, add(stripe.footer));
  });
  add(new Uint8Array(padding));
  falsify?.('footer', footer);
  postscript.set(PostScript.metadataLength, add(metadata)).set(PostScript.footerLength, add(footer));
  falsify?.('postscript', postscript);
  add(Uint8Array.of(add(postscript.encode())));
  return concatBytes(pieces);
}

export async function edited(name: string, edit: (parts: OrcParts) => unknown, assembly?: Assembly) {
  const parts = await takeApart(fixture(`orc/${name}.orc`));
  edit(parts);
  return putTogether(parts, assembly);
}

export function streamsOf({ stripes }: OrcParts, column: number, kind: number): OrcStream[] {
  return stripes.flatMap(({ streams }) => streams.filter((stream) => stream.column === column && stream.kind === kind));
}

/** A column's statistics in the file, in each stripe and in each stride. */
export function statisticsOf(parts: OrcParts, column: number): Proto[] {
  return [
    parts.footer.all(Footer.statistics)[column],
    ...parts.metadata.all(1).map((stripe) => stripe.all(1)[column]),
    ...streamsOf(parts, column, Kind.ROW_INDEX).flatMap(({ content }) => (content as Proto).all(1, 2)),
  ];
}
