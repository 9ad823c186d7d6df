import { expect, test } from 'vitest';
import { linesOf, prepare, query, values } from '../../testing/engine';
import { fixture } from '../../testing/fixtures';
import { byteArrays, CONVERTED, leaf, oneColumn, TYPE } from '../../testing/writers/parquet-builder';
import { scalarAt } from '../data/scalar';
import { BrowsedResult } from '../scan/browse';
import { type Refinement, refineSql } from './refine';

const mixed = fixture('mixed.duckdb-v1.parquet');
const refine = async (sql: string, refinement: Refinement) =>
  refineSql(sql, (await prepare(mixed)).table.info, refinement);

test.each([
  ['SELECT * FROM t', 1, 'descending', 'SELECT * FROM t ORDER BY i8 DESC'],
  ['SELECT id FROM t LIMIT 5;', 0, 'ascending', 'SELECT id FROM t ORDER BY id LIMIT 5;'],
  ['SELECT id, s AS "A b" FROM t ORDER BY id', 1, 'ascending', 'SELECT id, s AS "A b" FROM t ORDER BY "A b"'],
  ['SELECT id + 1 FROM t -- note', 0, 'ascending', 'SELECT id + 1 FROM t ORDER BY 1 -- note'],
  ['SELECT id FROM t ORDER BY id DESC LIMIT 5', 0, 'none', 'SELECT id FROM t LIMIT 5'],
  ['SELECT id, s AS id FROM t', 0, 'ascending', 'SELECT id, s AS id FROM t ORDER BY 1'],
  ['SELECT id, s AS ID FROM t', 0, 'ascending', 'SELECT id, s AS ID FROM t ORDER BY 1'],
] as const)('sorting %s by column %i, %s', async (sql, column, direction, refined) => {
  expect(await refine(sql, { kind: 'sort', column, direction })).toBe(refined);
});

test.each([
  ['SELECT id FROM t LIMIT 5', 7n, false, 'SELECT id FROM t WHERE id = 7 LIMIT 5'],
  ['SELECT id FROM t', 7n, true, 'SELECT id FROM t WHERE id IS DISTINCT FROM 7'],
  [
    'SELECT id AS n FROM t WHERE flag OR i8 > 0',
    null,
    true,
    'SELECT id AS n FROM t WHERE (flag OR i8 > 0) AND id IS NOT NULL',
  ],
  ['SELECT i8 > 0 FROM t', 1n, false, 'SELECT i8 > 0 FROM t WHERE (i8 > 0) = TRUE'],
  [
    'SELECT count(*) FROM t GROUP BY s ORDER BY s',
    7n,
    false,
    'SELECT count(*) FROM t GROUP BY s HAVING count(*) = 7 ORDER BY s',
  ],
])('filtering %s by %s', async (sql, value, exclude, refined) => {
  expect(await refine(sql, { kind: 'filter', column: 0, value, exclude })).toBe(refined);
});

test.each(['primitives.plain', 'logical.plain', 'int96.plain'])(
  'filtering %s by a cell keeps the rows that show the same',
  async (name) => {
    const file = fixture(`${name}.parquet`);
    const scan = await prepare(file);
    const result = new BrowsedResult(scan);
    await result.find();
    for (const [column, field] of scan.fields.entries()) {
      const window = await result.rows.window(0, result.rows.count, [column]);
      const shown = linesOf([field], window).map((line) => line.replace(':-0}', ':0}'));
      for (const cell of new Set(shown)) {
        const value = scalarAt(window.columns[0], shown.indexOf(cell));
        const filter = { kind: 'filter', column: 0, value, exclude: false } as const;
        const sql = refineSql(`SELECT "${field.name}" FROM t`, scan.table.info, filter);
        expect(await query(file, sql), sql).toHaveLength(shown.filter((other) => other === cell).length);
      }
    }
  },
);

test('filtering by a string that is not UTF-8', async () => {
  const pages = [{ count: 2, body: byteArrays([0x61, 0xff], [0x61, 0xfe]) }];
  const file = oneColumn(leaf('required', 'c', TYPE.BYTE_ARRAY, { 6: CONVERTED.UTF8 }), { pages });
  const filter = { kind: 'filter', column: 1, value: Uint8Array.of(0x61, 0xfe), exclude: false } as const;
  const sql = refineSql('SELECT _row_position, c FROM t', (await prepare(file)).table.info, filter);
  expect(await values(file, sql)).toEqual([1]);
});

test('a filter drops OFFSET, which could skip the row chosen', async () => {
  const filter = { kind: 'filter', column: 0, value: 101n, exclude: false } as const;
  const sql = refineSql('SELECT id FROM t LIMIT 10 OFFSET 100', (await prepare(mixed)).table.info, filter);
  expect(sql).toBe('SELECT id FROM t WHERE id = 101 LIMIT 10');
});
