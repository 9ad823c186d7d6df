import { newBitmap, setBit } from '../../base/bits';
import { toUtf8 } from '../../base/bytes';
import { rangeOf } from '../../data/row-ranges';
import { type Scalar, vectorOf } from '../../data/scalar';
import { childFields, type DataType, type Field, isNested } from '../../data/types';
import type { Vector } from '../../data/vector';
import type { ColumnRef } from '../../query/plan';
import { valuesWithin } from '../column-mapper';
import type { Relation, TableBasics } from '../table';

const UNIT_ROWS = 1000;

/** A number or a boolean stands for an exact value; text for its bytes; an array for a list, a map's pairs or a struct. */
export type Cell = Scalar | string | boolean | null | undefined | readonly Cell[];

export type HeldColumn<Row> = [name: string, type: DataType, cell: (row: Row) => Cell];

function scalarOf(type: DataType, cell: Cell): Scalar | null {
  if (cell === undefined || cell === null) return null;
  if (typeof cell === 'string') return toUtf8(cell);
  return cell instanceof Uint8Array || type.kind === 'float' ? (cell as Scalar) : BigInt(cell as number);
}

function columnOf(type: DataType, cells: readonly Cell[]): Vector {
  if (!isNested(type))
    return vectorOf(
      type,
      cells.map((cell) => scalarOf(type, cell)),
    );
  const arrays = cells as (Cell[] | null | undefined)[];
  const [offsets, validity] = [new Int32Array(arrays.length + 1), newBitmap(arrays.length)];
  arrays.forEach((array, row) => {
    offsets[row + 1] = offsets[row] + (array?.length ?? 0);
    if (array) setBit(validity, row);
  });
  const own = { type, length: arrays.length, validity };
  if ('element' in type) {
    return {
      ...own,
      shape: 'list',
      offsets,
      child: columnOf(
        type.element.type,
        arrays.flatMap((array) => array ?? []),
      ),
    };
  }
  const children = childFields(type).map((field, i) =>
    columnOf(
      field.type,
      arrays.map((array) => array?.[i]),
    ),
  );
  return { ...own, shape: 'struct', children };
}

/** A table of rows that are in memory. A column is built when a query names it. */
export function heldTable<Row>(of: TableBasics, rows: readonly Row[], columns: readonly HeldColumn<Row>[]): Relation {
  const fields = columns.map(([name, type]): Field => ({ name, type, nullable: true }));
  const units = Array.from({ length: Math.ceil(rows.length / UNIT_ROWS) }, (_, unit) => ({
    firstRow: unit * UNIT_ROWS,
    rowCount: Math.min(UNIT_ROWS, rows.length - unit * UNIT_ROWS),
  }));
  return {
    info: { name: of.name, isRemote: of.isRemote, fields, hiddenFields: [] },
    project: (query) =>
      Promise.resolve({
        units,
        leavesOf: () => [],
        compressedBytes: () => 0,
        levelOf: () => 'statistics',
        statistics: (unit) => ({ rows: units[unit].rowCount }),
        split(unit, slots) {
          const { firstRow, rowCount } = units[unit];
          const build = ({ path: [top, ...within] }: ColumnRef): Vector => {
            const [, type, cell] = columns[top];
            return valuesWithin(columnOf(type, rows.slice(firstRow, firstRow + rowCount).map(cell)), within);
          };
          return {
            kind: 'held',
            unit,
            firstRowId: firstRow,
            rows: rangeOf(0, rowCount),
            settled: new Map(),
            columns: new Map(slots.map((slot) => [slot, build(query.columns[slot])])),
          };
        },
      }),
  };
}
