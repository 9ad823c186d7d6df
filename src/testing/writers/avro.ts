// Avro files laid out by hand from the specification, for what no writer at hand makes.
import { readdirSync, readFileSync } from 'node:fs';
import { zigzag } from '../../../scripts/fuzz/mutate-bytes';
import { concatBytes, toUtf8 } from '../../engine/base/bytes';
import { fixturePath } from '../fixtures';
import { canonical } from '../rows';

/** A number is a varint, and text has its length before it. Bytes stand as they are. */
export type Token = number | bigint | string | Uint8Array;

const SYNC = toUtf8('0123456789abcdef');

export const sized = (bytes: Uint8Array): Uint8Array => concatBytes([zigzag(bytes.length), bytes]);

export const encode = (tokens: readonly Token[]): Uint8Array =>
  concatBytes(
    tokens.map((token) => {
      if (token instanceof Uint8Array) return token;
      return typeof token === 'string' ? sized(toUtf8(token)) : zigzag(token);
    }),
  );

export const recordOf = (name: string, fields: Record<string, unknown>) => ({
  type: 'record',
  name,
  fields: Object.entries(fields).map(([field, type]) => ({ name: field, type })),
});

export const blockOf = (count: number, body: Uint8Array): Uint8Array => encode([count, sized(body), SYNC]);

export function avroFile(
  schema: unknown,
  blocks: readonly Uint8Array[],
  header: Record<string, string> = {},
): Uint8Array {
  const entries = Object.entries({ 'avro.schema': JSON.stringify(schema), ...header });
  return concatBytes([encode([toUtf8('Obj\u0001'), entries.length, ...entries.flat(), 0, SYNC]), ...blocks]);
}

/** One block, with a column `c`. */
export const avroColumn = (type: unknown, ...rows: Token[][]): Uint8Array =>
  avroFile(recordOf('row', { c: type }), [blockOf(rows.length, encode(rows.flat()))]);

/** Those that fastavro wrote, in the codecs that are read. */
export const avroFixtures = (): string[] =>
  readdirSync(fixturePath('avro'))
    .filter((name) => /(?<!bzip2|xz)\.avro$/.test(name))
    .map((name) => `avro/${name}`)
    .sort();

export const rowsOfAvro = (file: string): string[] =>
  readFileSync(fixturePath(`${file.split('.')[0]}.jsonl`), 'utf8')
    .split('\n')
    .slice(0, -1)
    .map(canonical);
