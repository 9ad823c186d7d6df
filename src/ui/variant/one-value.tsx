import { type ReactElement, useState } from 'react';
import { pathText } from '../../engine/variant/path';
import { formatBytes } from '../parts/format';
import { Swatch } from '../parts/pictures/legend';
import { Notice } from '../parts/states/notice';
import { nodeAt, type Position, rowOf } from '../tree/outline';
import { type TreeColumn, TreeGrid } from '../tree/tree-grid';
import { TreeSearch } from '../tree/tree-search';
import { useTree } from '../tree/use-tree';
import { focusOf, NodeActions } from '../values/node-actions';
import { NodeLabel } from '../values/node-label';
import type { ValueNode } from '../values/nodes';
import { WholeLeaf } from '../values/value-tree';
import { type Part, valuePartsOf } from './anatomy';
import { BytesPane } from './bytes-pane';

function Origin({ encoded }: Pick<ValueNode, 'encoded'>): ReactElement | undefined {
  if (!encoded) return undefined;
  const isShredded = encoded.shredded.has(encoded.at);
  return (
    <span className="row small" title={`It lies in a ${isShredded ? 'typed_value' : 'binary value'} column.`}>
      <Swatch tone={isShredded ? 'statistics' : 'idle'} fill={isShredded ? 'solid' : 'outline'} />
      {isShredded ? 'shredded' : <span className="muted">residual</span>}
    </span>
  );
}

const COLUMNS: TreeColumn<ValueNode>[] = [
  {
    title: 'Key and value',
    width: 160,
    grows: true,
    cell: (node, isOpen) => <NodeLabel node={node} isOpen={isOpen} />,
  },
  { title: 'Type', width: 108, cell: ({ type }) => <span className="clip small muted">{type}</span> },
  {
    title: 'Size',
    width: 62,
    alignsEnd: true,
    cell: ({ encoded }) => encoded && <span className="small">{formatBytes(encoded.end - encoded.at)}</span>,
  },
  { title: 'From', width: 92, cell: ({ encoded }) => <Origin encoded={encoded} /> },
];

/** A value's tree beside its bytes. `column` is its place in the result. */
export function OneValue({ root, column }: { root: ValueNode; column: number }): ReactElement {
  const tree = useTree(root);
  const [pointedNode, pointAtNode] = useState<Position>();
  const [pointedPart, pointAtPart] = useState<Part>();
  const { node, path } = focusOf(tree);
  const focus = node.encoded;
  const variant = focus?.variant;
  const parts = variant && valuePartsOf(variant);
  const pointed = pointedNode && nodeAt(root, pointedNode).encoded;
  // A Variant may lie inside a struct or a list, so the way to its root is what the focus has above it.
  const toTree = (at: number): Position =>
    parts && focus
      ? [...tree.cursor.slice(0, tree.cursor.length - parts.positionOf(focus.at).length), ...parts.positionOf(at)]
      : [];
  const litRow = pointedPart?.node === undefined ? undefined : rowOf(tree.outline, toTree(pointedPart.node));
  const hasPointedKey = ({ encoded }: ValueNode): boolean =>
    pointedPart?.keyId !== undefined &&
    encoded?.variant === variant &&
    parts?.keyOf(encoded?.at ?? 0) === pointedPart.keyId;
  return (
    <div className="one-value">
      <div className="fill">
        <div className="toolbar">
          <TreeSearch tree={tree} label="Search keys and values" />
        </div>
        <TreeGrid
          label="Variant tree"
          tree={tree}
          columns={COLUMNS}
          isLit={(own, row) => (litRow === undefined ? hasPointedKey(own) : row === litRow)}
          peekRow={litRow}
          onPoint={pointAtNode}
        />
        <div className="node-details stack">
          <code className="clip" aria-label="Path">
            {pathText(path)}
          </code>
          <div className="leaf-room">
            <WholeLeaf key={tree.cursor.join()} node={node} />
          </div>
          <NodeActions tree={tree} column={column} />
        </div>
      </div>
      {focus && parts ? (
        <BytesPane
          parts={parts}
          focus={focus}
          lit={pointed && pointed.variant === variant ? pointed : focus}
          onPoint={pointAtPart}
          onPick={(at) => tree.reveal(toTree(at))}
        />
      ) : (
        <div className="fill bytes-pane">
          <Notice title="No bytes to show">
            {root.count > 0
              ? 'Select a Variant in the tree.'
              : 'There is no Variant here. SQL NULL is not a Variant null.'}
          </Notice>
        </div>
      )}
    </div>
  );
}
