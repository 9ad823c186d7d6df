import { type ReactElement, type ReactNode, useState } from 'react';
import { holdsBlobs } from '../../engine/data/blob-reference';
import type { RowChanges as Changes, RowCost } from '../../engine/scan/history/row-changes';
import type { Commit } from '../../engine/tables/versions';
import { naturalWidth, TALL_ROW_PIXELS } from '../data/column-widths';
import { formatBytes, formatCount, formatList, plural } from '../parts/format';
import { Notice } from '../parts/states/notice';
import { RowTable, type TableColumn } from '../parts/row-table';
import { useAnswer } from '../state/history-queries';
import { CellValue } from '../values/cell-value';
import { Answered } from './answered';

const LONG_VALUE_PIXELS = 200;
const STACKED_WIDTH_FACTOR = 1.5;

function Found({ changes }: { changes: Changes }): ReactElement {
  const { counts, fields, before, after, shown } = changes;
  const [selected, setSelected] = useState(-1);
  const total = counts.added + counts.removed + counts.changed;
  const kept =
    counts.unchanged > 0 &&
    `${plural(counts.unchanged, 'other row')} in those files ${counts.unchanged === 1 ? 'is' : 'are'} the same.`;
  if (total === 0)
    return (
      <Notice title="The two have the same rows">{kept && <p>{plural(counts.unchanged, 'row')} compared.</p>}</Notice>
    );
  // Long values are told apart more easily one above the other.
  const isStacked = (column: number): boolean =>
    !holdsBlobs(fields[column].type) && naturalWidth(fields[column], after.columns[column]) > LONG_VALUE_PIXELS;
  const cell = (row: number, column: number): ReactNode => {
    const change = shown[row];
    const old = change.before >= 0 && <CellValue vector={before.columns[column]} index={change.before} />;
    const fresh = change.after >= 0 && <CellValue vector={after.columns[column]} index={change.after} />;
    if (!change.columns.includes(column)) return <span className="row mono clip">{fresh || old}</span>;
    return (
      <span className={`row mono clip cell-change ${isStacked(column) ? 'stacked' : ''}`}>
        <del className="row">{old}</del> <ins className="row">{fresh}</ins>
      </span>
    );
  };
  const altered = new Set(shown.flatMap((change) => change.columns));
  const rankOf = (column: number): number => (column <= changes.keyCount ? 0 : altered.has(column) ? 1 : 2);
  const widthOf = (column: number): number => {
    const [old, fresh] = [before, after].map((batch) => naturalWidth(fields[column], batch.columns[column]));
    if (!altered.has(column)) return Math.max(old, fresh);
    return isStacked(column) ? Math.max(old, fresh) * STACKED_WIDTH_FACTOR : old + fresh;
  };
  const columns: TableColumn[] = [
    {
      title: 'Change',
      width: 92,
      cell: (row) => <span className={`change ${shown[row].kind}`}>{shown[row].kind}</span>,
    },
    // What changed is brought forward, after the key and the first column.
    ...[...fields.keys()]
      .toSorted((a, b) => rankOf(a) - rankOf(b))
      .map((column) => ({
        title: <code className="clip">{fields[column].name}</code>,
        width: widthOf(column),
        grows: true,
        cell: (row: number) => cell(row, column),
      })),
  ];
  const isTall = fields.some(({ type }) => holdsBlobs(type)) || [...altered].some(isStacked);
  const kinds = (['added', 'removed', 'changed'] as const).filter((kind) => counts[kind] > 0);
  return (
    <>
      <p className="verdict-line">
        <strong>{formatList(kinds.map((kind) => `${plural(counts[kind], 'row')} ${kind}`))}.</strong> {kept}
        {shown.length < total && ` ${formatCount(shown.length)} are listed.`}
      </p>
      <RowTable
        label="Changes of rows"
        rowHeight={isTall ? TALL_ROW_PIXELS : undefined}
        rowCount={shown.length}
        columns={columns}
        selectedRow={selected}
        onSelect={setSelected}
      />
    </>
  );
}

export function RowChanges({
  tableId,
  from,
  to,
  cost,
}: {
  tableId: number;
  from: Commit;
  to: Commit;
  cost: RowCost;
}): ReactNode {
  const [isWanted, setWanted] = useState(false);
  const asked = useAnswer(tableId, isWanted ? { kind: 'rows', from: from.key, to: to.key } : undefined);
  if (cost.units === 0)
    return (
      <Notice title="The two have the same rows">
        <p>No data file and no delete that applies to one differs.</p>
      </Notice>
    );
  if (isWanted)
    return (
      <Answered asked={asked} waiting="Comparing the rows…">
        {(changes) => <Found changes={changes} />}
      </Answered>
    );
  return (
    <Notice title={`This reads about ${formatBytes(cost.bytes)}`}>
      <p>
        That is {plural(cost.rows, 'row')} on the two sides, from only the files that differ or whose deletes do. Both
        are read with the later schema.{' '}
        {cost.key.length > 0 ? (
          <>
            A changed row is told by <code>{cost.key.join(', ')}</code>.
          </>
        ) : (
          'The table has no row ids or identifier fields, so a changed row shows as one removed and one added.'
        )}
      </p>
      <button type="button" className="button primary" onClick={() => setWanted(true)}>
        Compare the rows
      </button>
    </Notice>
  );
}
