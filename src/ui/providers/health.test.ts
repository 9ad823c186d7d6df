import { expect, test } from 'vitest';
import type { MappedFile, RangeMap } from '../../engine/tables/lake';
import { measureHealth } from '../../engine/tables/outline/health';
import { forecast } from './what-if';

const column = (name: string, index: number) => ({
  name,
  path: [index],
  storedPath: [name],
  isPartitionKey: false,
  isNullable: true,
  holdsBlobs: name === 'image',
});

const file = (sequence: number, columnSet: number, bytes: number, more: Partial<MappedFile> = {}) =>
  ({
    id: `${sequence}`,
    role: 'normal',
    start: 0,
    rowCount: 100,
    sequence,
    snapshot: sequence,
    columnSet,
    bytes,
    ...more,
  }) as MappedFile;

/** In the first range, `b` was written again and some images were replaced. The second has no images. */
const map: RangeMap = {
  columns: ['a', 'b', 'image'].map(column),
  columnSets: [[0, 1], [1], [2]].map((columns) => ({ columns, dropped: 0 })),
  compactions: [],
  ranges: [
    {
      key: 'first',
      firstRowId: 0,
      partition: '',
      rowCount: 100,
      anchor: 2,
      deletedRows: 10,
      files: [file(3, 2, 500, { role: 'blob' }), file(2, 1, 300), file(1, 0, 400), file(1, 2, 5000, { role: 'blob' })],
    },
    {
      key: 'second',
      firstRowId: 100,
      partition: '',
      rowCount: 100,
      anchor: 0,
      deletedRows: 0,
      files: [file(4, 0, 400)],
    },
  ],
};
const health = measureHealth(map, [1, 3, NaN]);

test("a file's bytes are shared out by its columns' weights", () => {
  expect(health).toMatchObject({
    rangeRows: 200,
    physicalRows: 300,
    providersPerRange: 1.5,
    shadowedBytes: 300 + 500,
    deletedBytes: (100 + 300 + 5000) / 10,
  });
  expect(health.columns.map(({ mostVersions, unwrittenRows }) => [mostVersions, unwrittenRows])).toEqual([
    [1, 0],
    [2, 0],
    [2, 100],
  ]);
});

test('an update rewrites a column for its whole range, and a BLOB only for the rows that change', () => {
  const matched = new Map([['first', 2]]);
  expect(forecast(map, health, { columns: [1], matched })).toMatchObject({
    changedRows: 2,
    rewrittenRows: 100,
    bytes: 300,
  });
  expect(forecast(map, health, { columns: [2], matched }).bytes).toBe(2 * 50);
});
