// What differs between the engines that a query can be handed to.
import { fail } from '../base/failure';
import type { DataType } from '../data/types';
import type { VariantPath } from '../variant/path';
import type { Origin } from './origin';

export interface From {
  /** The statements that must come first. */
  setup: string[];
  table: string;
  /** What the user must do or know. Sentences. */
  notes: string[];
  /** Forms like it are run on the real engine, by fixtures/hand-off. */
  isTested?: boolean;
  /** Its `*` may give the columns in another order, or more of them. */
  mayReorder?: boolean;
  /** It names the table, and no path. */
  isByName?: boolean;
}

export interface Dialect {
  title: string;
  identifier(name: string): string;
  string(text: string): string;
  binary(hex: string): string;
  /** Of a type with no parts. Undefined if it has none like it. */
  typeName(type: DataType): string | undefined;
  /** It can tell two names apart that differ only in case. */
  tellsCase?: boolean;
  /** LIKE escapes with a backslash unless told otherwise. */
  hasLikeEscape: boolean;
  putsOffsetFirst?: boolean;
  /** Where its cast to an integer cuts the fraction off: its function that rounds a half to the even. */
  roundEven?: string;
  /** It holds NaN equal to itself and above every number, as we do. */
  ordersNan: boolean;
  isNan: string;
  /** Counted from 0, and NULL past the end. */
  element(list: string, index: number): string;
  field(struct: string, name: string): string;
  length(value: string, kind: DataType['kind']): string;
  variantGet?(variant: string, path: VariantPath, type: string, isLenient: boolean): string;
  from(origin: Origin): From;
}

export const cannot = (what: string, advice?: string): Error => fail('unsupported', what, { advice });

export const noReader = (engine: string, { format }: Origin): Error =>
  cannot(`${engine} has no reader of ${format} that could be relied on here`, 'Try another engine.');

export const quotedBy =
  (quote: string) =>
  (text: string): string =>
    quote + text.replaceAll(quote, quote + quote) + quote;

/** Where a backslash escapes, and a line end is clearer as an escape. */
export const backslashed = (text: string): string =>
  `'${text.replace(/[\\']/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r').replaceAll('\t', '\\t')}'`;

export const MAX_PRECISION = 38;

/** The names that all four share. An unsigned integer takes the next wider type. */
export function standardTypeName(type: DataType): string | undefined {
  switch (type.kind) {
    case 'int': {
      const bits = type.signed ? type.bits : 2 * type.bits;
      return { 8: 'TINYINT', 16: 'SMALLINT', 32: 'INT', 64: 'BIGINT' }[bits] ?? 'DECIMAL(20, 0)';
    }
    case 'decimal':
      return type.scale > MAX_PRECISION
        ? undefined
        : `DECIMAL(${Math.min(type.precision, MAX_PRECISION)}, ${type.scale})`;
    case 'float':
      return type.bits === 64 ? 'DOUBLE' : 'FLOAT';
    case 'boolean':
    case 'date':
      return type.kind.toUpperCase();
    default:
      return undefined;
  }
}
