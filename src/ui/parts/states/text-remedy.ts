import type { TextOptions } from '../../../engine/base/text-options';
import { formatList, plural } from '../format';
import { capitalised } from '../nouns';

/** What a button that adds these options does. */
export function remedyLabel(options: TextOptions): string {
  const { types = [], encoding, escape, hasHeader, padsRows, isUnsplit, surveysWhole } = options;
  const steps = [
    types.length === 1 && `read ${types[0][0]} as ${types[0][1]}`,
    types.length > 1 && `change the types of ${plural(types.length, 'column')}`,
    encoding && `read it as ${encoding}`,
    escape && `read quotes within cells as ${escape === 'doubled' ? escape : 'escaped by a backslash'}`,
    hasHeader !== undefined && `read the first row as ${hasHeader ? 'the header' : 'data'}`,
    padsRows && 'fill short rows with NULLs',
    isUnsplit && 'read it in one piece',
    surveysWhole && 'find the types from every row',
  ].filter((step) => typeof step === 'string');
  return capitalised(formatList(steps, Infinity) || 'read it that way');
}
