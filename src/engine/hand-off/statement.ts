import type { Field } from '../data/types';
import { fingerprint } from '../query/fingerprint';
import { conjunctsOf, type Expr, type Predicate, type Query, type Slot } from '../query/plan';
import type { Dialect, From } from './dialect';
import { columnIn, Speller } from './expressions';

function areAllColumns({ outputs, columns, grouping }: Query, fields: readonly Field[]): boolean {
  const isField = ({ expr, name }: Query['outputs'][number], i: number): boolean => {
    const column = expr.op === 'column' ? columns[expr.slot] : undefined;
    return column?.path.join() === String(i) && !column.hidden && !column.steps && name === fields[i].name;
  };
  return !grouping && outputs.length === fields.length && outputs.every(isField);
}

export function statementIn(
  dialect: Dialect,
  query: Query,
  fields: readonly Field[],
  { table, mayReorder }: From,
  notes: Set<string>,
): string {
  const { columns, grouping, outputs, order, limit, offset } = query;
  const isOwnName = ({ name, expr }: Query['outputs'][number]): boolean => {
    const own = grouping && expr.op === 'column' ? grouping.keys.at(expr.slot) : expr;
    const column = own?.op === 'column' ? columns[own.slot] : undefined;
    return column?.path.length === 1 && !column.hidden && !column.steps && fields[column.path[0]].name === name;
  };
  // Engines differ on whether an alias hides a column of its name.
  const aliases = new Set(outputs.filter((output) => !isOwnName(output)).map(({ name }) => name.toLowerCase()));
  const columnText = (slot: Slot): string => {
    const text = columnIn(dialect, fields, columns[slot]);
    const first = dialect.identifier(fields[columns[slot].path[0]].name);
    return aliases.has(fields[columns[slot].path[0]].name.toLowerCase())
      ? text.replace(first, () => `t.${first}`)
      : text;
  };
  const rows = new Speller(dialect, { text: columnText, column: (slot) => columns[slot] }, notes);
  const grouped = [
    ...(grouping?.keys ?? []).map((key) => rows.compared(key)),
    ...(grouping?.aggregates ?? []).map((one) => rows.aggregate(one)),
  ];
  const results = grouping ? new Speller(dialect, { text: (slot) => grouped[slot] }, notes) : rows;
  const conditions = (speller: Speller, predicate: Predicate): string =>
    conjunctsOf(predicate)
      .map((part) => speller.condition(part))
      .join('\n  AND ');
  // A constant there would be taken for a position.
  const varies = (expr: Expr): boolean => expr.op !== 'literal';
  const keys = grouped.filter((_, i) => grouping && i < grouping.keys.length && varies(grouping.keys[i]));
  // Constant keys make no group of no rows, where no keys would make one.
  const lostKeys = grouping && grouping.keys.length > 0 && keys.length === 0 && grouping.aggregates.length > 0;
  const having = grouping ? [conditions(results, grouping.having), lostKeys && 'count(*) > 0'] : [];
  const selected = (): string[] =>
    outputs.map(
      (output) => results.value(output.expr) + (isOwnName(output) ? '' : ` AS ${dialect.identifier(output.name)}`),
    );
  // After HAVING, Spark can sort by an aggregate only through its output.
  const sortKey = (expr: Expr): string => {
    const [text, place] = [
      results.compared(expr),
      outputs.findIndex((output) => fingerprint(output.expr) === fingerprint(expr)),
    ];
    return grouping && place >= 0 ? String(place + 1) : text;
  };
  const sorted = order
    .filter(({ expr }) => varies(expr))
    .map(
      ({ expr, descending, nullsFirst }) =>
        `${sortKey(expr)}${descending ? ' DESC' : ''} NULLS ${nullsFirst ? 'FIRST' : 'LAST'}`,
    );
  const bounds: [string, string][] = [
    ['LIMIT', limit < Infinity ? String(limit) : ''],
    ['OFFSET', offset > 0 ? String(offset) : ''],
  ];
  if (limit < Infinity || offset > 0)
    notes.add('Rows that tie, or have no ORDER BY, may come in another order there, so LIMIT may keep others.');
  const clauses: [string, string][] = [
    [
      grouping?.aggregates.length === 0 && keys.length === 0 ? 'SELECT DISTINCT' : 'SELECT',
      !mayReorder && areAllColumns(query, fields) ? '*' : selected().join(', '),
    ],
    ['FROM', `${table} AS t`],
    ['WHERE', conditions(rows, query.filter)],
    ['GROUP BY', keys.join(', ')],
    ['HAVING', having.filter(Boolean).join('\n  AND ')],
    ['ORDER BY', sorted.join(', ')],
    ...(dialect.putsOffsetFirst ? bounds.reverse() : bounds),
  ];
  return clauses.flatMap(([word, text]) => (text ? `${word} ${text}` : [])).join('\n');
}
