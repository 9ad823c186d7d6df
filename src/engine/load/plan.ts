// A load's settings, bound to a source and a target. Planning reads nothing.
import { groupBy } from '../base/collections';
import { badQuery } from '../base/failure';
import { type Field, STRING } from '../data/types';
import { bindCondition } from '../query/bind/conditions';
import { ColumnTable, matchingNames } from '../query/bind/names';
import { RowScope } from '../query/bind/scopes';
import { type ColumnRef, conjunctsOf, type Expr, type Predicate, slotsOf } from '../query/plan';
import type { Syntax } from '../query/sql/request';
import { quoteIdentifier } from '../query/sql/tokens';
import type { TableInfo } from '../tables/table';
import { textSummaryOf } from '../tables/outline/insides';
import { fitConstant, parseExpression, within } from './expressions';
import { indexNamed, type Input, inputsOf, unknownName } from './inputs';
import { type LoadSettings, UNCHANGED_NAME } from './settings';
import type { Target, TargetColumn } from './target';
import { castSpelling, textTypeFor } from './text-types';

export interface Bound<Node> {
  node: Node;
  sql: string;
  /** The inputs that it reads. */
  reads: number[];
}

export interface PlannedColumn {
  column: TargetColumn;
  /** Absent where the source has nothing for it. */
  value?: Bound<Expr>;
}

export interface LoadPlan {
  settings: LoadSettings;
  inputs: Input[];
  /** By slot. A path starts with an input's index. */
  references: ColumnRef[];
  /** The inputs that anything reads, in order. */
  used: number[];
  /** What a text source's reader must be told, for the inputs to have these types. */
  textTypes: [column: string, type: string][];
  /** The pre-filter's conjuncts. */
  conditions: Bound<Predicate>[];
  columns: PlannedColumn[];
  /** Those of the accepted rows. */
  fields: Field[];
}

interface Written {
  sql: string;
  syntax: Syntax;
}

const UNCHANGED_FIELD: Field = {
  name: UNCHANGED_NAME,
  type: { kind: 'list', element: { name: 'element', type: STRING, nullable: false } },
  nullable: false,
};

const subjectOf = ({ name }: Field): string => `The expression for ${name}`;

function checkFlexible({ columns }: Target, { sourceDefaults = [] }: LoadSettings): void {
  if (!columns.some(({ isKey }) => isKey)) {
    const advice = 'Choose a table with a primary key, or type the columns with a PRIMARY KEY.';
    throw badQuery('A flexible update needs a target with key columns', undefined, advice);
  }
  if (columns.some(({ name }) => name === UNCHANGED_NAME)) {
    throw badQuery(`A flexible update adds the column ${UNCHANGED_NAME}, which the target has already`);
  }
  if (sourceDefaults.length > 0) {
    throw badQuery('A flexible update leaves a missing value unchanged, so it takes no source defaults');
  }
}

/** For each target column: the user's expression, or else the name of the input that it matches. */
function expressionsFor({ columns }: Target, inputs: Input[], settings: LoadSettings): (Written | undefined)[] {
  const given = new Map<number, string>();
  for (const [name, sql] of settings.expressions ?? []) {
    const index = indexNamed(name, columns);
    if (index === undefined) throw unknownName(`The target has no column named ${name}`, name, columns);
    given.set(index, sql);
  }
  const stored = inputs.filter(({ origin, isPartition }) => origin === 'file' && !isPartition);
  let position = 0;
  return columns.map((column, i) => {
    const index = indexNamed(column.name, inputs);
    const namesake = index === undefined ? undefined : inputs[index];
    // A column that comes from elsewhere than the file takes up none of the file's positions.
    const isPositional = settings.isByPosition && (!namesake || stored.includes(namesake));
    const input = isPositional ? stored.at(position++) : namesake;
    const sql = given.get(i) ?? (input && quoteIdentifier(input.name));
    return sql === undefined ? undefined : { sql, syntax: within(subjectOf(column), () => parseExpression(sql)) };
  });
}

/** Gives each column of a text file that goes straight into the target the target's type, unless the user chose one. */
function adoptTargetTypes(
  info: TableInfo,
  { columns }: Target,
  inputs: Input[],
  written: readonly (Written | undefined)[],
): LoadPlan['textTypes'] {
  const text = textSummaryOf(info);
  if (!text) return [];
  const names = inputs.map(({ name }) => name);
  const found = new Set(text.columns.flatMap(({ name, isGiven }) => (isGiven ? [] : [name])));
  const straight = columns.flatMap(({ type }, i) => {
    const syntax = written[i]?.syntax;
    const matches = syntax?.kind === 'name' && syntax.parts.length === 1 ? matchingNames(syntax.parts[0], names) : [];
    return matches.length === 1 ? [{ input: inputs[matches[0]], type }] : [];
  });
  return Array.from(groupBy(straight, ({ input }) => input)).flatMap(([input, uses]) => {
    const targets = uses.map(({ type }) => type);
    const type = textTypeFor(targets, text.dialect.syntax);
    if (!type || input.origin !== 'file' || !found.has(input.name) || input.isPartition) return [];
    input.type = type;
    return [[input.name, castSpelling(type)]];
  });
}

export function planLoad(info: TableInfo, target: Target, settings: LoadSettings): LoadPlan {
  if (settings.isFlexible) checkFlexible(target, settings);
  const inputs = inputsOf(info, settings);
  const written = expressionsFor(target, inputs, settings);
  const textTypes = adoptTargetTypes(info, target, inputs, written);
  for (const input of inputs) {
    const { name, origin, constant } = input;
    if (origin !== 'file' || !constant) continue;
    input.constant = within(`The source default of ${name}`, () => fitConstant(constant, input));
  }
  const table = new ColumnTable({ fields: inputs, hiddenFields: [] });
  const bound = <Node extends Expr | Predicate>(node: Node, sql: string): Bound<Node> => ({
    node,
    sql,
    reads: [...new Set(slotsOf([node]).map((slot) => table.columns[slot].path[0]))],
  });
  const columns = target.columns.map((column, i): PlannedColumn => {
    const { sql, syntax } = written[i] ?? {};
    if (sql === undefined || !syntax) return { column };
    return { column, value: within(subjectOf(column), () => bound(new RowScope({ sql }, table).value(syntax), sql)) };
  });
  const { preFilter: sql = '', isFlexible } = settings;
  const conditions = within('The pre-filter', () => {
    if (sql.trim() === '') return [];
    const condition = bindCondition(new RowScope({ sql }, table), parseExpression(sql));
    return conjunctsOf(condition).map((part) => bound(part, sql));
  });
  const used = [...new Set(table.columns.map(({ path }) => path[0]))].sort((a, b) => a - b);
  const unread = inputs.find(({ origin }, i) => origin === 'default' && !used.includes(i));
  if (unread) {
    const cause = `Nothing reads ${unread.name}, which has a source default`;
    throw unknownName(cause, unread.name, [...inputs.filter((input) => input !== unread), ...target.columns]);
  }
  const fields = target.columns.map(({ name, type, nullable, id, isKey }): Field => ({
    name,
    type,
    id,
    nullable: nullable || (isFlexible === true && !isKey),
  }));
  if (isFlexible) fields.push(UNCHANGED_FIELD);
  return { settings, inputs, references: table.columns, used, textTypes, conditions, columns, fields };
}
