import type { ReactElement, ReactNode } from 'react';
import { type GridColumn, type GridProps, VirtualGrid } from '../grid/virtual-grid';

export interface TableColumn extends GridColumn {
  title: ReactNode;
  cell: (row: number) => ReactNode;
}

interface Props extends Pick<GridProps, 'label' | 'rowCount' | 'rowHeight' | 'className' | 'startRow'> {
  columns: readonly TableColumn[];
  /** Negative for none. */
  selectedRow: number;
  onSelect: (row: number) => void;
}

/** A virtual table with a few fixed columns, in which whole rows are selected. */
export function RowTable({ columns, selectedRow, onSelect, ...grid }: Props): ReactElement {
  return (
    <VirtualGrid
      {...grid}
      columns={columns}
      header={(column) => columns[column].title}
      cell={(row, column) => columns[column].cell(row)}
      active={selectedRow < 0 ? undefined : { row: selectedRow, column: 0 }}
      onActivate={({ row }) => onSelect(row)}
    />
  );
}
