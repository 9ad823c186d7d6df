// The columns that a load's expressions can name: the source's own, those from its path, and those with only a default.
import { badQuery } from '../base/failure';
import { nearestName } from '../base/search';
import { RECORD_NAME } from '../base/text-options';
import type { Field } from '../data/types';
import type { Vector } from '../data/vector';
import { matchingNames } from '../query/bind/names';
import { partitionsOf } from '../tables/file-set/partitions';
import type { TableInfo } from '../tables/table';
import { textSummaryOf } from '../tables/outline/insides';
import { constantOf, within } from './expressions';
import type { LoadSettings } from './settings';

export interface Input extends Field {
  origin: 'file' | 'path' | 'default';
  /** The scan gives it, but from the folders beneath the source. */
  isPartition?: boolean;
  /** One row: the path's value, or the default. */
  constant?: Vector;
}

export const isFileSet = (info: TableInfo): boolean => info.kind === 'lake' && info.branch === undefined;

/** The exact name, or else the only one that differs from it in case. */
export function indexNamed(name: string, fields: readonly Field[]): number | undefined {
  const names = fields.map((field) => field.name);
  const matches = matchingNames({ text: name, quoted: false, start: 0, end: 0 }, names);
  return matches.length === 1 ? matches[0] : undefined;
}

export function unknownName(cause: string, name: string, fields: readonly Field[]): Error {
  const names = fields.map((field) => field.name);
  const nearest = nearestName(name, names);
  return badQuery(cause, undefined, nearest && `Did you mean ${nearest}?`);
}

/** The `name=value` folders that lead to the source. Those beneath a folder are columns of it already. */
export function pathInputs(info: TableInfo): Input[] {
  const { fields, columns } = partitionsOf([info.kind === 'file' ? info.name : `${info.name}/`]);
  const own = info.kind === 'lake' ? info.partitionKeys : [];
  return fields.flatMap((field, i) =>
    own.includes(field.name) ? [] : [{ ...field, origin: 'path', constant: columns[i] }],
  );
}

export function inputsOf(info: TableInfo, { pathColumns = [], sourceDefaults = [] }: LoadSettings): Input[] {
  const partitions = info.kind === 'lake' && isFileSet(info) ? info.partitionKeys : [];
  const inputs = info.fields.flatMap((field): Input[] =>
    textSummaryOf(info) && field.name === RECORD_NAME
      ? []
      : [{ ...field, origin: 'file', isPartition: partitions.includes(field.name) }],
  );
  const inPath = pathInputs(info);
  for (const name of pathColumns) {
    if (info.kind === 'lake' && info.partitionKeys.includes(name)) continue;
    const index = indexNamed(name, inPath);
    if (index === undefined) throw unknownName(`The source’s path has no folder ${name}=…`, name, inPath);
    inputs[indexNamed(name, inputs) ?? inputs.length] = inPath[index];
  }
  for (const [name, sql] of new Map(sourceDefaults)) {
    const constant = within(`The source default of ${name}`, () => constantOf(sql));
    const index = indexNamed(name, inputs);
    if (index === undefined) inputs.push({ name, type: constant.type, nullable: true, origin: 'default', constant });
    else if (inputs[index].origin === 'file') inputs[index].constant = constant;
  }
  return inputs;
}
