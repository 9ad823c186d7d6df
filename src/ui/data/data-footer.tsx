import type { ReactElement } from 'react';
import { formatCount, formatRows } from '../parts/format';
import type { Viewport } from '../grid/virtual-grid';

interface Props {
  viewport: Viewport;
  rowCount: number;
  message: string | undefined;
  onGoTo: (row: number) => void;
}

export function DataFooter({ viewport: { firstRow, endRow }, rowCount, message, onGoTo }: Props): ReactElement {
  return (
    <div className="toolbar data-footer small muted figures">
      <span>
        {endRow - firstRow === 1 ? 'Row' : 'Rows'} {formatRows(firstRow + 1, endRow - firstRow)} of{' '}
        {formatCount(rowCount)}
      </span>
      <span aria-live="polite">{message}</span>
      <input
        type="text"
        inputMode="numeric"
        className="push"
        aria-label="Go to row"
        placeholder="Go to row"
        onKeyDown={({ key, currentTarget }) => {
          const row = Number(currentTarget.value.replace(/[\s,]/g, ''));
          if (key === 'Enter' && Number.isInteger(row) && row >= 1) onGoTo(Math.min(row, rowCount) - 1);
        }}
      />
    </div>
  );
}
