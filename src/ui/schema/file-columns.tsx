import type { ReactNode } from 'react';
import { childFields } from '../../engine/data/types';
import type { FileLayout, LeafTotals } from '../../engine/formats/description';
import type { FileTableInfo } from '../../engine/tables/table';
import { formatBytes, formatCount, formatShare, plural } from '../parts/format';
import { Swatch } from '../parts/pictures/legend';
import { Meter } from '../parts/pictures/meter';
import { sayIn } from '../parts/nouns';
import type { TableColumn } from '../parts/row-table';
import type { Tone } from '../parts/pictures/tones';
import { type FieldEntry, sumLeaves } from './field-tree';

const AIDS: [title: string, tone: Tone, count: (totals: LeafTotals) => number][] = [
  ['Min–max', 'statistics', (totals) => totals.withStatistics],
  ['Dict', 'dictionary', (totals) => totals.withDictionary],
  ['Bloom', 'bloom', (totals) => totals.withBloom],
  ['{Page}s', 'page-index', (totals) => totals.withPageIndex],
];

/** What a file's footer says of each field. */
export function fileColumns(table: FileTableInfo, layout: FileLayout, entries: FieldEntry[]): TableColumn[] {
  const say = sayIn(table.file.nouns);
  const stored = (row: number): number => sumLeaves(layout, entries[row].leaves, (totals) => totals.compressedBytes);
  const largest = entries.reduce((most, _, row) => Math.max(most, stored(row)), 0);
  const ofLeaf =
    (show: (totals: LeafTotals) => ReactNode) =>
    (row: number): ReactNode => {
      const { field, leaves } = entries[row];
      return childFields(field.type).length === 0 && leaves.length === 1 && show(layout.totals[leaves[0]]);
    };
  const aid = ([title, tone, count]: (typeof AIDS)[number]): TableColumn => ({
    title: say(title),
    width: say(title).length > 5 ? 66 : 52,
    cell: ofLeaf((totals) => {
      const units = count(totals);
      const words = `${formatCount(units)} of ${plural(table.units.length, say('{unit}'))}`;
      return (
        <span className="row" title={words}>
          {units > 0 && <Swatch tone={tone} fill={units === table.units.length ? 'solid' : 'pale'} />}
          <span className="unseen">{words}</span>
        </span>
      );
    }),
  });
  const nullCount = ofLeaf(({ nulls }) =>
    nulls === undefined ? <span className="muted">unknown</span> : formatCount(nulls),
  );
  return [
    { title: 'Stored', width: 72, alignsEnd: true, cell: (row) => formatBytes(stored(row)) },
    {
      title: <span className="unseen">Relative size</span>,
      width: 50,
      grows: true,
      cell: (row) => <Meter share={stored(row) / largest} />,
    },
    { title: 'Of file', width: 60, alignsEnd: true, cell: (row) => formatShare(stored(row), table.bytes) },
    {
      title: 'Nulls',
      width: 92,
      alignsEnd: true,
      // Inside a list, the file counts empty lists as NULLs too.
      cell: (row) => entries[row].sqlName !== undefined && nullCount(row),
    },
    ...AIDS.map(aid),
  ];
}
