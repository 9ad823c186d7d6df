import { expect, test } from 'vitest';
import { failureOf, FILE_NAME, query, values } from '../../../testing/engine';
import { fixture } from '../../../testing/fixtures';
import {
  type Assembly,
  edited,
  Footer,
  Kind,
  type OrcParts,
  PostScript,
  streamsOf,
} from '../../../testing/writers/orc';
import type { Proto } from '../../../testing/writers/protobuf';

type Make = () => Promise<Uint8Array>;

/** Neither is compressed. */
const [FLAT, NESTED] = ['primitives.cpp-0-11', 'nested.cpp'];
/** The ids of columns of `primitives`. */
const COLUMN = { int16: 2, int64: 4, double: 11, text: 12, blob: 13, d9: 14, instant: 18 };

const falsified =
  (wanted: Parameters<NonNullable<Assembly['falsify']>>[0], edit: (message: Proto) => unknown, name = FLAT): Make =>
  () =>
    edited(name, () => undefined, { falsify: (part, message) => part === wanted && edit(message) });

const withStream =
  (column: number, kind: number, content: (old: Uint8Array) => ArrayLike<number>, name = FLAT): Make =>
  () =>
    edited(name, (parts: OrcParts) => {
      for (const stream of streamsOf(parts, column, kind))
        stream.content = Uint8Array.from(content(stream.content as Uint8Array));
    });

/** 260 times a varint, in the first run-length encoding. */
const repeated =
  (...varint: number[]) =>
  () => [127, 0, ...varint, 127, 0, ...varint];
const typeOf = (footer: Proto, column: number) => footer.all(Footer.types)[column];

test.each<[string, RegExp, Make]>([
  ['corrupt', /footer larger than the file/, falsified('postscript', (own) => own.set(PostScript.footerLength, 1e9))],
  ['corrupt', /footer larger than the file/, falsified('postscript', (own) => own.set(PostScript.metadataLength, 1e9))],
  ['unsupported', /compression kind 9/, falsified('postscript', (own) => own.set(PostScript.codec, 9))],
  ['unsupported', /version 2\.0/, falsified('postscript', (own) => own.set(PostScript.version, Uint8Array.of(2, 0)))],
  ['limit', /64 MiB/, falsified('postscript', (own) => own.set(PostScript.blockSize, 2 ** 30), 'primitives.cpp-zlib')],
  ['corrupt', /zlib data/, falsified('postscript', (own) => own.set(PostScript.blockSize, 9), 'primitives.cpp-zlib')],
  ['corrupt', /do not add up/, falsified('footer', (own) => own.set(Footer.rows, 141))],
  ['corrupt', /outside the file's data/, falsified('footer', (own) => own.all(Footer.stripes)[0].set(3, 1e9))],
  [
    'corrupt',
    /too short for its values|ends before/,
    falsified('footer', (own) =>
      own
        .set(Footer.rows)
        .all(Footer.stripes)[0]
        .set(5, 2 ** 40),
    ),
  ],
  ['corrupt', /do not form a tree/, falsified('footer', (own) => typeOf(own, 1).set(2, 0), NESTED)],
  ['unsupported', /int16 has the ORC type 40/, falsified('footer', (own) => typeOf(own, COLUMN.int16).set(1, 40))],
  ['corrupt', /decimal\(99,2\)/, falsified('footer', (own) => typeOf(own, COLUMN.d9).set(5, 99))],
  ['corrupt', /would be rounded/, falsified('footer', (own) => typeOf(own, COLUMN.d9).set(6, 1))],
  ['corrupt', /longer than the stripe/, falsified('stripe', (own) => own.all(1)[0].set(3, 1e9))],
  ['corrupt', /no encoding for column/, falsified('stripe', (own) => own.set(2))],
  ['unsupported', /int16 has the ORC encoding 7/, falsified('stripe', (own) => own.all(2)[COLUMN.int16].set(1, 7))],
  ['corrupt', /dictionary id is out of range/, falsified('stripe', (own) => own.all(2)[COLUMN.text].set(2, 2))],
  ['limit', /over the limit of 2²⁸/, falsified('stripe', (own) => own.all(2)[COLUMN.text].set(2, 2 ** 40))],
  ['unsupported', /time zone, Mars\/Olympus/, falsified('stripe', (own) => own.set(3, 'Mars/Olympus'), 'clocks.utc')],
  ['corrupt', /ends before its last value/, withStream(COLUMN.double, Kind.DATA, (old) => old.subarray(0, -1))],
  ['corrupt', /ends before its last value/, withStream(COLUMN.int64, Kind.DATA, (old) => old.subarray(0, 50))],
  ['corrupt', /stream is missing/, withStream(COLUMN.int64, Kind.DATA, () => [])],
  ['corrupt', /a value is out of range/, withStream(COLUMN.int16, Kind.DATA, repeated(128, 128, 4))],
  ['corrupt', /too short for its values/, withStream(COLUMN.blob, Kind.LENGTH, repeated(128, 128, 64))],
  ['corrupt', /more than 2 GiB/, withStream(COLUMN.blob, Kind.LENGTH, repeated(255, 255, 255, 255, 7))],
  ['corrupt', /decimal is too large/, withStream(COLUMN.d9, Kind.DATA, () => [...Array(20).fill(255), 1])],
  ['corrupt', /timestamp is out of range/, withStream(COLUMN.instant, Kind.SECONDARY, repeated(255, 127))],
  [
    'corrupt',
    /timestamp is out of range/,
    withStream(COLUMN.instant, Kind.SECONDARY, repeated(...Array(8).fill(128), 32)),
  ],
  [
    'corrupt',
    /chunk runs past its stream/,
    withStream(COLUMN.int64, Kind.DATA, (old) => old.subarray(0, -1), 'primitives.cpp-zstd'),
  ],
  ['corrupt', /tag names no branch/, withStream(2, Kind.DATA, () => [5, 0, 0, 127, 9], 'unions.java')],
])('%s: %s', async (kind, cause, make) => {
  const failure = await failureOf(query(await make()));
  expect(failure).toMatchObject({ kind, cause: expect.stringMatching(cause), object: FILE_NAME });
  expect(failure.offset).toBeGreaterThan(0);
});

test.each([3, 4, 100, 5000, -20, -1])('a file cut at %i says that it is incomplete', async (end) => {
  expect(await failureOf(query(fixture(`orc/${FLAT}.orc`).slice(0, end)))).toMatchObject({
    kind: 'corrupt',
    cause: expect.stringContaining('does not end in an ORC postscript'),
  });
});

test('damage fails only the queries that read it', async () => {
  const column = await withStream(COLUMN.int64, Kind.DATA, () => [])();
  expect(await values(column, 'SELECT int8 FROM t LIMIT 1')).toEqual([-128]);
  let stripes = 0;
  const stripe = await edited('strides.java', () => undefined, {
    falsify: (part, own) => part === 'stripe' && stripes++ === 1 && own.all(1)[0].set(3, 1e9),
  });
  expect(await values(stripe, 'SELECT id FROM t WHERE id = 5')).toEqual([5]);
  expect((await failureOf(query(stripe))).cause).toMatch(/stripe 1.*longer than the stripe/);
});
