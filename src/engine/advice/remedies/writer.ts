import type { Field } from '../../data/types';
import type { LakeTableInfo } from '../../tables/lake';
import type { Instruction } from '../findings';
import type { Fix, TableFix } from '../fixes';
import type { Properties } from './quoting';

export type FileFix = Exclude<Fix, TableFix>;

export interface FileTarget {
  isOrc: boolean;
  fields: Field[];
  /** For a set of files: the columns that its folders are named for. */
  partitionKeys: string[];
}

/** A program that writes plain files. */
export interface FileWriter {
  name: string;
  /** Matches how its files name their writer. */
  signature: RegExp;
  writesOrc: boolean;
  instruct: (fix: FileFix, target: FileTarget) => Instruction;
}

export interface TableTarget {
  info: LakeTableInfo;
  /** The last part of its address. */
  name: string;
  isOrc: boolean;
}

export type TableWriter = (fix: Fix, target: TableTarget) => Instruction;

export const COMMA_IN_NAME: Instruction = {
  note: 'The setting is a list with commas between the names, so it cannot name this column. Rename it first.',
};

export const hasComma = (names: readonly string[]): boolean => names.some((name) => name.includes(','));

/** Adds a column to a property that lists them. */
export function listing(
  key: string,
  column: string,
  { properties }: LakeTableInfo,
  setting: (properties: Properties) => Instruction,
): Instruction {
  const listed = new Map(properties).get(key)?.split(',') ?? [];
  return hasComma([column]) ? COMMA_IN_NAME : setting([[key, [...new Set([...listed, column])].join()]]);
}
