import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { FILE_NAME, failureOf, query } from '../../../testing/engine';
import { fixture } from '../../../testing/fixtures';
import { buildParquet, group, int32s, intPage, leaf, oneColumn } from '../../../testing/writers/parquet-builder';
import { concatBytes, toUtf8 } from '../../base/bytes';

const good = fixture('nested.v1.parquet');
const column = leaf('required', 'c');
const pages = [intPage(1)];
const withFooter = (footer: Uint8Array, magic = 'PAR1', length = footer.length) =>
  concatBytes([toUtf8(magic), footer, int32s(length), toUtf8(magic)]);
const deep = Array.from({ length: 300 }).reduce<typeof column>((inner) => group('optional', 'g', [inner]), column);

test.each([
  ['corrupt', /is empty/, new Uint8Array(0)],
  ['corrupt', /holds text that is no table/, toUtf8('Access denied\n')],
  ['unsupported', /not a Parquet, .* file.*web page/, toUtf8('<!DOCTYPE html><html></html>')],
  ['unsupported', /not a Parquet, .* file.*Git LFS/, toUtf8('version https://git-lfs.github.com/spec/v1\n')],
  ['unsupported', /gzip file holds no text/, gzipSync(good)],
  ['unsupported', /not a Parquet, .* file.*magic bytes/, new Uint8Array(100)],
  ['unsupported', /encrypted/, withFooter(new Uint8Array(40), 'PARE')],
  ['corrupt', /cut short/, good.subarray(0, 4)],
  ['corrupt', /cut short/, good.subarray(0, -1)],
  ['corrupt', /footer claims 4294967295 bytes/, withFooter(new Uint8Array(9), 'PAR1', -1)],
  ['corrupt', /lacks a schema/, withFooter(Uint8Array.of(0))],
  ['corrupt', /ends in the middle/, withFooter(Uint8Array.of(0x29, 0xfc, 0xff, 0xff, 0xff, 0xff, 0x07))],
  ['corrupt', /nests too deeply/, withFooter(new Uint8Array(100_000).fill(0x1c))],
  ['corrupt', /more fields than/, oneColumn(column, { pages }, { 2: [{ 4: 'schema', 5: 2 ** 30 }] })],
  ['corrupt', /row count/, buildParquet({ fields: [column], rows: -1, chunks: [{ pages }] })],
  ['corrupt', /has 1 columns/, buildParquet({ fields: [column, column], rows: 1, chunks: [{ pages }] })],
  ['corrupt', /outside the file's data/, oneColumn(column, { pages, metadata: { 7: 2n ** 40n } })],
  ['corrupt', /outside the file's data/, oneColumn(column, { pages, metadata: { 9: -4n } })],
  ['limit', /nests more than/, oneColumn(deep, { pages })],
])('%s: %s', async (kind, cause, bytes) => {
  const failure = await failureOf(query(bytes));
  expect(failure).toMatchObject({ kind, object: FILE_NAME, cause: expect.stringMatching(cause) });
  expect(failure.advice).toBeDefined();
});
