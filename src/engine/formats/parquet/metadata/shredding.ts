// Which of a Variant's columns a path needs, and whether one typed column can stand for it.
import { typeIdOf } from '../../../data/variant/primitives';
import type { Reason } from '../../../profile/evidence';
import type { ColumnStatistics } from '../../../query/pruner';
import type { VariantPath } from '../../../variant/path';
import { type Leaf, type SchemaNode, variantNode } from './schema';

export type VariantNode = SchemaNode & { kind: 'variant' };
type LeafNode = SchemaNode & { kind: 'leaf' };

function member(group: SchemaNode | undefined, name: string): SchemaNode | undefined {
  return group?.kind === 'struct' ? group.children.find(({ field }) => field.name === name) : undefined;
}

function keeping(group: SchemaNode, kept: readonly (SchemaNode | undefined)[]): SchemaNode {
  const children = kept.filter((child) => child !== undefined);
  const type = { kind: 'struct' as const, fields: children.map(({ field }) => field) };
  return { ...group, kind: 'struct', field: { ...group.field, type }, children };
}

/** A shredded field is never in its object's residual, so that is left out wherever the path goes through one. */
function needed(group: SchemaNode, steps: VariantPath): SchemaNode {
  if (steps.length === 0 || group.kind !== 'struct') return group;
  const [step, ...rest] = steps;
  const [metadata, value, typed] = ['metadata', 'value', 'typed_value'].map((name) => member(group, name));
  const field = typeof step === 'string' ? member(typed, step) : undefined;
  if (typed && field) return keeping(group, [metadata, keeping(typed, [needed(field, rest)])]);
  if (typed?.kind !== 'list' || typeof step !== 'number') return keeping(group, [metadata, value]);
  const child = needed(typed.child, rest);
  const list: SchemaNode = { ...typed, child, field: { ...typed.field, type: { kind: 'list', element: child.field } } };
  return keeping(group, [metadata, value, list]);
}

/** `node` is a Variant, or a group that stores one without saying so. */
export function pathNode(node: SchemaNode, steps: VariantPath): VariantNode {
  return variantNode(needed(node.kind === 'variant' ? node.storage : node, steps), steps);
}

export const isShreddable = ({ type, physical }: Leaf): boolean =>
  typeIdOf(type) !== undefined && !(type.kind === 'binary' && physical !== 'BYTE_ARRAY');

/** The columns in which the values at a path lie, one for each row. */
export interface PathColumns {
  typed?: LeafNode;
  /** Holds whatever `typed` could not. */
  residual?: Leaf;
  /** Why `typed` is absent. */
  obstacle?: Reason;
}

export function columnsOf({ storage, steps }: VariantNode): PathColumns {
  if (storage.kind === 'leaf') return { typed: storage };
  let [group, depth] = [storage as SchemaNode, 0];
  for (; depth < steps.length; depth++) {
    const field = member(member(group, 'typed_value'), steps[depth] as string);
    if (!field) break;
    group = field;
  }
  const [value, typed] = [member(group, 'value'), member(group, 'typed_value')];
  const residual = value?.kind === 'leaf' ? value.leaf : undefined;
  if (group.kind !== 'struct' || (value && !residual)) return { obstacle: 'no-bounds' };
  if (!typed) return { residual, obstacle: 'not-shredded' };
  if (typed.kind !== 'leaf') return { obstacle: 'shredded-container' };
  return isShreddable(typed.leaf) ? { typed, residual } : { obstacle: 'no-bounds' };
}

/** Why a residual with these statistics keeps its typed column from speaking; undefined if it is proved empty. */
function residualObstacle({ nulls, rows }: ColumnStatistics): Reason | undefined {
  if (nulls === rows) return undefined;
  return nulls === undefined ? 'residual-unknown' : 'has-residual';
}

/** The statistics of a Variant or a path of it over some rows, from those of its leaves over the same. */
export function pathStatistics(
  node: VariantNode,
  rows: number,
  of: (leaf: Leaf) => ColumnStatistics,
): ColumnStatistics {
  const { typed, residual, obstacle } = columnsOf(node);
  const inTheWay = residual && residualObstacle(of(residual));
  const isWhole = node.steps.length === 0;
  if (!typed) return obstacle === 'not-shredded' && !inTheWay && !isWhole ? { rows, nulls: rows } : { rows, obstacle };
  if (inTheWay) return { rows, obstacle: inTheWay };
  const statistics = of(typed.leaf);
  // Where a whole Variant has neither column set it is a Variant null, which is not NULL.
  if (isWhole && statistics.nulls !== 0) return { rows, obstacle: 'has-residual' };
  return { ...statistics, shreddedAs: typed.leaf.type };
}
