import type { ByteRange } from '../../io/store';
import type { FileColumn, UnitPlan } from '../file-reader';
import type { BlockList } from './blocks';
import { type Node, parseSchema } from './schema';
import { asRow } from './types';

const MAX_TYPES = 50_000;

/** One scan of a run of blocks, whose rows count from its first. */
export interface BlocksPlan extends UnitPlan {
  schema: string;
  codec: string;
  firstRow: number;
  blocks: BlockList;
  /** With it, no block is listed, and those that start within it are read. */
  stride?: ByteRange;
  columns: readonly FileColumn[];
}

/** The files of one source mostly share a schema. */
let last: { text: string; row: Node } | undefined;

export function rowOf(text: string): Node {
  if (last?.text !== text) last = { text, row: asRow(parseSchema(text, MAX_TYPES)) };
  return last.row;
}
