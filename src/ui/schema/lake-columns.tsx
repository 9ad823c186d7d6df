import type { ReactNode } from 'react';
import { sumOf } from '../../engine/base/collections';
import type { LakeTableInfo, RangeMap } from '../../engine/tables/lake';
import { formatBytes, formatCount, formatShare } from '../parts/format';
import { Meter } from '../parts/pictures/meter';
import type { TableColumn } from '../parts/row-table';
import type { ColumnHealth, Health } from '../../engine/tables/outline/health';
import type { FieldEntry } from './field-tree';

/** What a table's manifests say of each field. */
export function lakeColumns(table: LakeTableInfo, map: RangeMap, health: Health, entries: FieldEntry[]): TableColumn[] {
  const largest = health.columns.reduce((most, { bytes }) => Math.max(most, bytes), 0);
  const ofField =
    (show: (parts: ColumnHealth[]) => ReactNode) =>
    (row: number): ReactNode => {
      const parts = health.columns.filter((_, i) =>
        entries[row].path.every((index, depth) => map.columns[i].path.at(depth) === index),
      );
      return parts.length > 0 && show(parts);
    };
  const bytesOf = (parts: ColumnHealth[]): number => sumOf(parts, ({ bytes }) => bytes);
  const evolution: TableColumn[] = [
    {
      title: 'Shadowed',
      width: 84,
      alignsEnd: true,
      cell: ofField((parts) => formatBytes(sumOf(parts, ({ shadowedBytes }) => shadowedBytes))),
    },
    {
      title: 'Most versions',
      width: 96,
      alignsEnd: true,
      cell: ofField((parts) => formatCount(Math.max(...parts.map(({ mostVersions }) => mostVersions)))),
    },
    {
      title: 'Rows in no file',
      width: 104,
      alignsEnd: true,
      cell: ofField((parts) =>
        formatShare(Math.min(...parts.map(({ unwrittenRows }) => unwrittenRows)), health.rangeRows),
      ),
    },
  ];
  return [
    {
      title: <span className="unseen">Role</span>,
      width: 90,
      cell: (row) =>
        entries[row].path.length === 1 &&
        table.partitionKeys.includes(entries[row].field.name) && <span className="muted">partition key</span>,
    },
    { title: 'Stored, about', width: 96, alignsEnd: true, cell: ofField((parts) => formatBytes(bytesOf(parts))) },
    {
      title: <span className="unseen">Relative size</span>,
      width: 50,
      grows: true,
      cell: ofField((parts) => <Meter share={Math.min(1, bytesOf(parts) / largest)} />),
    },
    ...(table.isStitched ? evolution : []),
  ];
}
