import type { ReactElement, ReactNode } from 'react';
import { toHex } from '../../engine/base/bytes';
import { formatCount } from '../parts/format';
import { type GridColumn, VirtualGrid } from '../grid/virtual-grid';
import type { Part, Parts } from './anatomy';

const SHOWN_BYTES = 8;
const INDENT_PIXELS = 10;
const MAX_INDENTS = 6;

const COLUMNS: GridColumn[] = [{ width: 68, alignsEnd: true }, { width: 196 }, { width: 0, grows: true }];

interface Props {
  label: string;
  parts: Parts;
  bytes: Uint8Array;
  /** Where, in `bytes`, the parts start. */
  origin: number;
  activeRow: number | undefined;
  peekRow: number | undefined;
  isLit: (part: Part) => boolean;
  onPoint: (part: Part | undefined) => void;
  onPick: (part: Part, row: number) => void;
}

function bitFields(byte: number, widths: readonly number[]): string {
  const digits = [...byte.toString(2).padStart(8, '0')];
  return widths.map((width) => digits.splice(0, width).join('')).join(' ');
}

/** Bytes, a part to a row, each with what it means. */
export function PartList({
  label,
  parts,
  bytes,
  origin,
  activeRow,
  peekRow,
  isLit,
  onPoint,
  onPick,
}: Props): ReactElement {
  const cell = (row: number, column: number): ReactNode => {
    const { role, start, end, bits, depth, label: meaning } = parts.at(row);
    if (column === 0) return <span className="small muted">{formatCount(start - origin)}</span>;
    if (column === 2) {
      return (
        <span
          className={`clip part-meaning ${role === 'data' ? 'mono' : 'muted'}`}
          style={{ paddingLeft: INDENT_PIXELS * Math.min(depth, MAX_INDENTS) }}
          title={meaning}
        >
          {meaning}
        </span>
      );
    }
    const isCut = end - start > SHOWN_BYTES;
    const hex = toHex(bytes.subarray(start, isCut ? start + SHOWN_BYTES - 1 : end)).replace(/..(?!$)/g, '$& ');
    return (
      <>
        {hex && <code className={`part-bytes part-${role}`}>{isCut ? `${hex} …` : hex}</code>}
        {bits && <code className="muted">{bitFields(bytes[start], bits)}</code>}
      </>
    );
  };
  return (
    <VirtualGrid
      label={label}
      rowCount={parts.count}
      rowHeight={22}
      peekRow={peekRow}
      columns={COLUMNS}
      cell={cell}
      rowDetails={(row) => ({ 'data-lit': isLit(parts.at(row)) || undefined })}
      active={activeRow === undefined ? undefined : { row: activeRow, column: 0 }}
      onActivate={({ row }) => onPick(parts.at(row), row)}
      onPoint={(row) => onPoint(row === undefined ? undefined : parts.at(row))}
    />
  );
}
