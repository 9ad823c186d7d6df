import {
  Dictionary,
  Field,
  Int32,
  makeData,
  makeVector,
  Struct,
  Table,
  tableToIPC,
  Utf8,
  vectorFromArray,
} from 'apache-arrow';
import { expect, test } from 'vitest';
import { failureOf, prepare, query, values } from '../../../testing/engine';
import { expectedRows, fixture, range } from '../../../testing/fixtures';
import { bytesOf, concatBytes, toUtf8, viewOf } from '../../base/bytes';

const END_MARKER_BYTES = 8;
const words = (form: 'file' | 'stream' = 'stream') =>
  tableToIPC(new Table({ word: vectorFromArray(['one', 'three', 'seventeen'], new Utf8()) }), form);

const int32s = (...numbers: number[]) => bytesOf(Int32Array.from(numbers));
const int64s = (...numbers: number[]) => bytesOf(BigInt64Array.from(numbers, BigInt));

/** Overwrites the last place that holds `old`. */
function edited(file: Uint8Array, old: Uint8Array, replacement: Uint8Array): Uint8Array {
  const at = Buffer.from(file).lastIndexOf(old);
  expect(at).toBeGreaterThan(0);
  return concatBytes([file.subarray(0, at), replacement, file.subarray(at + replacement.length)]);
}

async function expectFailure(file: Uint8Array, kind: string, cause: RegExp, sql?: string) {
  expect(await failureOf(query(file, sql))).toMatchObject({ kind, cause: expect.stringMatching(cause) });
}

test.each([
  [/go backwards/, int32s(0, 3, 8, 17), int32s(0, 8, 3, 17)],
  [/outside its buffer/, int32s(0, 3, 8, 17), int32s(-1, 3, 8, 17)],
  [/outside its buffer/, int32s(0, 3, 8, 17), int32s(0, 3, 8, 1000)],
  [/column of another length/, int64s(3, 0), int64s(2, 0)],
  [/more NULLs than values/, int64s(3, 0), int64s(3, 4)],
  [/outside its buffer/, int64s(3, 0), int64s(3, 1)],
  [/outside its batch/, int64s(16, 24), int64s(24, 24)],
])('damage is named: %s', (cause, old, replacement) =>
  expectFailure(edited(words(), old, replacement), 'corrupt', cause),
);

test('an index must lie within its dictionary', async () => {
  const word = vectorFromArray(['a', 'b', 'c', 'b'], new Dictionary(new Utf8(), new Int32()));
  const file = tableToIPC(new Table({ word }), 'stream');
  for (const index of [3, -1]) {
    const damaged = edited(file, int32s(0, 1, 2, 1), int32s(0, 1, 2, index));
    await expectFailure(damaged, 'corrupt', /^column word: an index is outside its dictionary/);
  }
});

test('a file that is cut short anywhere fails', async () => {
  const file = words('file');
  for (const length of range(8, file.length)) await expectFailure(file.subarray(0, length), 'corrupt', /cut short/);
});

test('a stream that is cut short fails, or gives whole batches and a notice', async () => {
  const [file, rows] = [fixture('arrow/deltas.plain.arrows'), expectedRows('arrow/deltas')];
  const counts = new Set<number>();
  for (let length = 64; length < file.length; length += 4) {
    const cut = file.subarray(0, length);
    const scan = await prepare(cut).catch(() => undefined);
    if (!scan) await expectFailure(cut, 'corrupt', /cut short/);
    else {
      expect(scan.table.info.notices).toEqual([expect.stringMatching(/no end marker/)]);
      const found = await query(cut);
      expect(found).toEqual(rows.slice(0, found.length));
      counts.add(found.length);
    }
  }
  expect([...counts]).toEqual([0, 3, 6, 9, 12]);
});

test('a second stream is not left out in silence', async () => {
  await expectFailure(concatBytes([words(), words()]), 'unsupported', /bytes follow the end/);
  await expectFailure(concatBytes([words().subarray(0, -END_MARKER_BYTES), words()]), 'corrupt', /second schema/);
});

test('a batch that the footer leaves out is given notice of', async () => {
  const file = fixture('arrow/scalars.plain.arrow');
  // The list of blocks is its length, and then the first one's offset, which follows the magic and the schema.
  const firstBatch = 16 + viewOf(file).getInt32(12, true);
  const damaged = edited(file, concatBytes([int32s(2), int64s(firstBatch)]), int32s(1));
  expect((await prepare(damaged)).table.info.notices).toEqual([expect.stringMatching(/in no batch that the footer/)]);
  expect((await prepare(file)).table.info.notices).toEqual([]);
});

test('Feather 1 is refused by name', () =>
  expectFailure(concatBytes([toUtf8('FEA1'), new Uint8Array(64), toUtf8('FEA1')]), 'unsupported', /Feather version 1/));

test('a big-endian stream opens, and its columns are refused', async () => {
  const file = words();
  const view = viewOf(file);
  const follow = (at: number) => at + view.getUint32(at, true);
  const slotOf = (table: number, field: number) => table - view.getInt32(table, true) + 4 + 2 * field;
  const child = (table: number, field: number) => follow(table + view.getUint16(slotOf(table, field), true));
  const schema = child(follow(8), 2);
  // The count of fields is 1, as is the enum's Big, so the absent `endianness` is pointed at it.
  view.setUint16(slotOf(schema, 0), child(schema, 1) - schema, true);
  expect(await values(file, 'SELECT count(*) FROM t')).toEqual([3]);
  await expectFailure(file, 'unsupported', /big-endian/);
});

test('a NOT NULL field of a dictionary’s values is nullable if it holds a NULL', async () => {
  const type = new Struct([new Field('a', new Int32(), false)]);
  const dictionary = makeVector(
    makeData({ type, length: 2, children: vectorFromArray([1, null], new Int32()).data.slice() }),
  );
  const coded = makeData({ type: new Dictionary(type, new Int32()), length: 2, data: Int32Array.of(1, 0), dictionary });
  const file = tableToIPC(new Table({ s: makeVector(coded) }));
  expect(await values(file)).toEqual([{ a: null }, { a: 1 }]);
  expect((await prepare(file)).fields[0].type).toMatchObject({ fields: [{ name: 'a', nullable: true }] });
});
