import { describe, expect, test } from 'vitest';
import { FILE_NAME, type Source, prepare } from '../../../testing/engine';
import { answers, fixture, padded } from '../../../testing/fixtures';
import { asDropped, dropped } from '../../../testing/paimon';
import { type Chunk, int32s, intPage, leaf, oneColumn } from '../../../testing/writers/parquet-builder';
import { thrift } from '../../../testing/writers/thrift';
import { concatBytes } from '../../base/bytes';
import { Verifier } from './verify';

async function verifierOf(source: Source, sql: string) {
  const { run, table } = await prepare(source, sql, { workers: 2 });
  return new Verifier(run.runtime, table, sql, run.options);
}

const verify = async (source: Source, sql: string) => (await verifierOf(source, sql)).verify();
const fileOf = (chunk: Chunk) => oneColumn(leaf('required', 'c'), chunk);
const claiming = (min: number, max: number, ...held: number[]) =>
  fileOf({ pages: [intPage(...held)], metadata: { 12: { 3: 0n, 5: int32s(max), 6: int32s(min) } } });

test('honest files pass, and every row is compared', async () => {
  for (const { sql, rows } of answers().filter((_, i) => i % 5 === 0)) {
    expect(await verify(fixture('mixed.indexed.parquet'), sql), sql).toEqual({
      rows: rows.length,
      bytes: expect.any(Number),
    });
  }
  expect((await verify(dropped('photos'), 'SELECT * FROM t')).difference).toBeUndefined();
});

test('it says first how much the unoptimised run will read', async () => {
  const [file, sql] = [padded(fixture('events.parquet')), 'SELECT city FROM t WHERE id = 7'];
  const [verifier, plain] = [await verifierOf(file, sql), await prepare(file, sql, { disabled: ['all'] })];
  for await (const batch of plain.filterPass({
    columns: plain.query.outputs.map(({ expr }) => expr),
    candidates: plain.candidates(),
  }))
    expect(batch.length).toBe(1);
  const read = plain.run.record.requests.filter(({ purpose }) => !['open', 'footer'].includes(purpose));
  expect(await verifier.bytesToRead()).toBe(read.reduce((sum, { bytes }) => sum + bytes, 0));
});

describe('names the file and the statistic that lied', () => {
  const liar = claiming(5, 6, 5, 99, 6);
  const falsePages = fileOf({
    pages: [intPage(1, 2), intPage(3, 99)],
    offsetIndex: (all) => all,
    columnIndex: { 1: [false, false], 2: [int32s(1), int32s(3)], 3: [int32s(2), int32s(4)], 4: 0, 5: [0n, 0n] },
  });
  const emptyBloom = concatBytes([thrift({ 1: 32, 2: { 1: {} }, 3: { 1: {} }, 4: { 1: {} } }), new Uint8Array(32)]);

  test.each([
    [
      'a lost row',
      liar,
      'SELECT c FROM t WHERE c = 99',
      /statistics of c in row group 0 \(min 5, max 6.*no row has c = 99, but its row 1 holds 99/,
    ],
    ['a row let through', liar, 'SELECT c FROM t WHERE c < 10', /every row has c < 10, but its row 1 holds 99/],
    ['a false MAX', liar, 'SELECT max(c) FROM t', /max\(c\) is 6, but its rows give 99/],
    ['a page index', falsePages, 'SELECT c FROM t WHERE c > 50', /page index of c .* its row 3 holds 99/],
    [
      'a bloom filter',
      fileOf({ pages: [intPage(1, 99)], bloom: emptyBloom }),
      'SELECT c FROM t WHERE c = 99',
      /bloom filter of c/,
    ],
  ])('%s', async (_, file, sql, sentence) => {
    const { difference } = await verify(file, sql);
    expect(difference?.lie).toMatch(sentence);
    expect(difference?.lie).toContain(FILE_NAME);
  });

  test.each(['SELECT c FROM t WHERE c > 50', 'SELECT c FROM t ORDER BY c DESC LIMIT 1'])(
    'among many files: %s',
    async (sql) => {
      const files = new Map([claiming(7, 8, 7, 8), liar, claiming(1, 1, 1)].map((file, i) => [`${i}.parquet`, file]));
      const { difference } = await verify(asDropped(files), sql);
      expect(difference).toMatchObject({
        row: 0,
        plain: '[99]',
        lie: expect.stringMatching(/^table\/1\.parquet: .* holds 99/),
      });
    },
  );
});
