import './tree.css';
import { type KeyboardEvent, type ReactElement, type ReactNode, useMemo } from 'react';
import { obtain } from '../../engine/base/collections';
import { type GridColumn, VirtualGrid } from '../grid/virtual-grid';
import { type Branching, isOpen, nodeAt, type Outline, type Position, positionAt, rowOf } from './outline';
import type { TreeState } from './use-tree';

const INDENT_PIXELS = 14;
/** Deeper rows are numbered instead, so that they stay in view. */
const MAX_INDENTS = 10;
const UNFOLDED_ROWS = 2000;
const REMEMBERED_ROWS = 500;

export interface TreeColumn<Node> extends GridColumn {
  title: ReactNode;
  cell: (node: Node, isOpen: boolean) => ReactNode;
}

interface Props<Node> {
  label: string;
  tree: TreeState<Node>;
  /** The first is indented. */
  columns: readonly TreeColumn<Node>[];
  hasHeader?: boolean;
  isLit?: (node: Node, row: number) => boolean;
  peekRow?: number;
  onPoint?: (position: Position | undefined) => void;
}

interface Row<Node> {
  position: Position;
  node: Node;
  opened: boolean;
}

/** Each row is reached from the root once, however many cells it has. */
function rowsOf<Node extends Branching<Node>>(root: Node, outline: Outline | undefined): (row: number) => Row<Node> {
  const known = new Map<number, Row<Node>>();
  return (row) => {
    if (known.size > REMEMBERED_ROWS) known.clear();
    return obtain(known, row, () => {
      const position = positionAt(outline, row);
      return { position, node: nodeAt(root, position), opened: isOpen(outline, position) };
    });
  };
}

/** A tree of any size as a table. The arrows move, open and close, and `*` opens all that is beneath. */
export function TreeGrid<Node extends Branching<Node>>(props: Props<Node>): ReactElement {
  const { label, tree, columns, hasHeader = true, isLit, peekRow, onPoint } = props;
  const { root, outline, cursor } = tree;
  const rowAt = useMemo(() => rowsOf(root, outline), [root, outline]);
  const activeRow = rowOf(outline, cursor);

  const onKeyDown = (event: KeyboardEvent): void => {
    const { node, opened } = rowAt(activeRow);
    const toggle = (): void => (opened ? tree.close : tree.open)(cursor);
    const actions: Partial<Record<string, () => void>> = {
      ArrowRight: () => (opened ? tree.reveal([...cursor, 0]) : node.count > 0 && toggle()),
      ArrowLeft: () => (opened ? toggle() : tree.reveal(cursor.slice(0, -1))),
      Enter: toggle,
      ' ': toggle,
      '*': () => tree.open(cursor, UNFOLDED_ROWS),
    };
    const action = event.altKey || event.metaKey ? undefined : actions[event.key];
    if (action) event.preventDefault();
    action?.();
  };

  const cell = (row: number, column: number): ReactNode => {
    const { position, node, opened } = rowAt(row);
    const content = columns[column].cell(node, opened);
    if (column > 0) return content;
    return (
      <>
        <span
          className="tree-indent small muted"
          style={{ width: INDENT_PIXELS * Math.min(position.length, MAX_INDENTS) }}
        >
          {position.length > MAX_INDENTS && `level ${position.length}`}
        </span>
        <span
          className={`tree-toggle${node.count === 0 ? '' : opened ? ' open' : ' closed'}`}
          aria-hidden
          onClick={() => (opened ? tree.close : tree.open)(position)}
        />
        {content}
      </>
    );
  };

  return (
    <VirtualGrid
      label={label}
      role="treegrid"
      className="tree"
      rowCount={1 + (outline?.rows ?? 0)}
      columns={columns}
      header={hasHeader ? (column) => columns[column].title : undefined}
      cell={cell}
      rowDetails={(row) => {
        const { position, node, opened } = rowAt(row);
        return {
          'aria-level': position.length + 1,
          'aria-expanded': node.count > 0 ? opened : undefined,
          'data-lit': isLit?.(node, row) || undefined,
        };
      }}
      active={{ row: activeRow, column: 0 }}
      onActivate={({ row }) => tree.reveal(rowAt(row).position)}
      onPoint={onPoint && ((row) => onPoint(row === undefined ? undefined : rowAt(row).position))}
      peekRow={peekRow}
      onKeyDown={onKeyDown}
    />
  );
}
