import '../values/values.css';
import { type ReactElement, useState } from 'react';
import { isNumeric } from '../../engine/data/types';
import type { LoadReport } from '../../engine/load/check';
import { formatCount, plural } from '../parts/format';
import { Notice } from '../parts/states/notice';
import { type GridCell, VirtualGrid } from '../grid/virtual-grid';
import { oneLine, textWidth } from './cells';

/** The first accepted rows, as they would reach the target. */
export function LoadedRows({ report, rows }: { report: LoadReport; rows: (string | null)[][] }): ReactElement {
  const [active, setActive] = useState<GridCell>();
  const { fields, loaded } = report;
  if (loaded === 0) return <Notice title="No row would load" />;
  const columns = fields.map(({ name, type }, i) => ({
    width: textWidth([name, ...rows.map((row) => row[i])]),
    alignsEnd: isNumeric(type),
  }));
  return (
    <>
      <VirtualGrid
        label="Loaded rows"
        className="load-grid"
        rowCount={rows.length}
        columns={columns}
        header={(column) => <span className="clip">{fields[column].name}</span>}
        cell={(row, column) => (
          <span className={rows[row][column] === null ? 'null' : 'clip mono'}>
            {oneLine(rows[row][column] ?? 'NULL')}
          </span>
        )}
        active={active}
        isSelected={(row, column) => row === active?.row && column === active.column}
        onActivate={setActive}
      />
      {loaded > rows.length && (
        <p className="load-foot small muted">
          The first {formatCount(rows.length)} of {plural(loaded, 'row')}. The Parquet file has them all.
        </p>
      )}
    </>
  );
}
