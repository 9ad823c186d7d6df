import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { observe } from '../../../../testing/engine';
import { range } from '../../../../testing/fixtures';

const GROUP_ROWS = 4000;

/** Every row group spans the same range, and has a dictionary and a bloom filter, as DuckDB writes them. */
function fileOf(distinct: number): Uint8Array {
  const keyOf = (row: number) => String(4 * (row % distinct) + Math.floor(row / GROUP_ROWS)).padStart(60, '0');
  const data = range(0, 4 * GROUP_ROWS).map(keyOf);
  return new Uint8Array(
    parquetWriteBuffer({
      codec: 'UNCOMPRESSED',
      rowGroupSize: GROUP_ROWS,
      columnData: [{ name: 'key', type: 'STRING', encoding: 'RLE_DICTIONARY', data, bloomFilter: true }],
    }),
  );
}

test.each([
  [2000, 'bloom'],
  [20, 'dictionary'],
])('with %i values in each dictionary, the %s rules a row group out', async (distinct, fate) => {
  const sql = `SELECT count(*) AS n FROM t WHERE key = '${'42'.padStart(60, '0')}'`;
  const { rows, fates } = await observe(fileOf(distinct), sql, { disabled: ['statistics'] });
  expect(rows).toEqual([`{"n":${GROUP_ROWS / distinct}}`]);
  expect(fates).toEqual([fate, fate, 'read', fate]);
});
