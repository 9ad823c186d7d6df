// Spells a bound query's expressions for another engine. Being bound, they have exact names, types and literals.
import { childFields, type DataType, type Field, isExactNumber, sameType } from '../data/types';
import { scaleOf } from '../query/conversion';
import { likeText } from '../query/like';
import type { Aggregate, ColumnRef, Expr, ExprOf, Predicate, Slot } from '../query/plan';
import { contains, isEverything } from '../query/value-set';
import { cannot, type Dialect, MAX_PRECISION } from './dialect';
import { literalIn, typeIn } from './literals';
import { likeIn, valueSetIn } from './value-sets';

const untyped = (): Error =>
  cannot(
    'Other engines treat a Variant with no type in ways of their own',
    "Give it one, as in variant_get(v, '$.a', 'bigint').",
  );

/** What the slots stand for. */
export interface Slots {
  text(slot: Slot): string;
  column?(slot: Slot): ColumnRef;
}

export function columnIn(dialect: Dialect, fields: readonly Field[], { path, hidden, name }: ColumnRef): string {
  if (hidden) throw cannot(`${name} has no like in ${dialect.title}`, 'Leave it out of the query.');
  let within = fields;
  const names = path.map((index) => {
    const field = within[index];
    const isTwin = (other: Field): boolean => other !== field && other.name.toLowerCase() === field.name.toLowerCase();
    if (!dialect.tellsCase && within.some(isTwin))
      throw cannot(`${dialect.title} cannot tell ${name} from a name that differs only in case`, 'Try Spark.');
    within = childFields(field.type);
    return field.name;
  });
  return names.slice(1).reduce((outer, field) => dialect.field(outer, field), dialect.identifier(names[0]));
}

export class Speller {
  constructor(
    private readonly dialect: Dialect,
    private readonly slots: Slots,
    /** Hears what may differ on that engine. */
    private readonly notes: Set<string>,
  ) {}

  value(expr: Expr): string {
    const { dialect } = this;
    switch (expr.op) {
      case 'column':
        if (this.slots.column?.(expr.slot).steps) throw untyped();
        return this.slots.text(expr.slot);
      case 'literal':
        return literalIn(dialect, expr.type, expr.value);
      case 'cast':
        return this.cast(expr);
      case 'step': {
        const { step, input } = expr;
        if (step.kind === 'path') throw untyped();
        const outer = this.value(input);
        return step.kind === 'element'
          ? dialect.element(outer, step.index)
          : dialect.field(outer, childFields(input.type)[step.index].name);
      }
      case 'arithmetic':
        return this.arithmetic(expr);
      case 'call':
        return this.call(expr);
      case 'truth':
        return `CASE WHEN ${this.condition(expr.whenTrue)} THEN TRUE WHEN ${this.condition(expr.whenFalse)} THEN FALSE END`;
    }
  }

  /** It may be FALSE where ours is NULL, or the reverse, so nothing may negate it. */
  condition(predicate: Predicate): string {
    const { dialect } = this;
    switch (predicate.op) {
      case 'and':
      case 'or':
        if (predicate.parts.length === 0) return predicate.op === 'and' ? 'TRUE' : 'FALSE';
        return `(${predicate.parts.map((part) => this.condition(part)).join(` ${predicate.op.toUpperCase()} `)})`;
      case 'in': {
        const { input, values, matchesNull } = predicate;
        const tested = this.compared(input);
        const ways = [
          matchesNull && `${tested} IS NULL`,
          (values.length > 0 || !matchesNull) && valueSetIn(dialect, tested, input.type, values),
          // Spark and DuckDB skip row groups by bounds that leave NaN out.
          input.type.kind === 'float' &&
            !isEverything(values) &&
            contains(values, NaN) &&
            `${dialect.isNan}(${tested})`,
        ].filter((way) => way !== false);
        return ways.length > 1 ? `(${ways.join(' OR ')})` : ways[0];
      }
      case 'like':
        return likeIn(dialect, this.value(predicate.input), likeText(predicate.pattern), predicate.negated);
      case 'compare':
        if (predicate.left.type.kind === 'variant') throw untyped();
        return `${this.compared(predicate.left)} ${predicate.operator} ${this.value(predicate.right)}`;
      case 'variant':
        throw untyped();
    }
  }

  aggregate({ name, input, distinct }: Aggregate): string {
    if (input?.type.kind === 'float' && name === 'sum')
      this.notes.add('Floats are added in another order, so their last digits may differ.');
    const value = input ? this.compared(input) : '*';
    const mayOverflow = name === 'sum' && input?.type.kind === 'int' && input.type.bits === 64;
    return `${name}(${distinct ? 'DISTINCT ' : ''}${mayOverflow ? `CAST(${value} AS DECIMAL(38, 0))` : value})`;
  }

  /** For a value that is tested, grouped or sorted. */
  compared(expr: Expr): string {
    const { title, ordersNan } = this.dialect;
    if (expr.type.kind === 'variant') throw untyped();
    if (expr.type.kind === 'float' && !ordersNan) this.notes.add(`${title} may not hold NaN to be the greatest float.`);
    return this.value(expr);
  }

  private cast({ input, type, lenient, onlyStrings }: ExprOf<'cast'>): string {
    const { dialect, slots } = this;
    // The wider type that stands for it would let more values through.
    if (lenient && type.kind === 'int' && !type.signed)
      throw cannot('TRY_CAST to an unsigned integer has no sure spelling elsewhere', 'Cast to a signed one.');
    // Our TIMESTAMP has nanoseconds, which others have only in a type apart, or not at all.
    const isFine = input.type.kind === 'timestamp' && input.type.unit === 'ns' && !input.type.wide;
    const to: DataType = type.kind === 'timestamp' && !isFine ? { kind: 'timestamp', unit: 'us', utc: type.utc } : type;
    if (input.type.kind === 'variant') {
      if (input.op !== 'column' || !slots.column || onlyStrings) throw untyped();
      if (!dialect.variantGet) throw cannot(`A path in a Variant has no sure spelling in ${dialect.title}`);
      return dialect.variantGet(
        slots.text(input.slot),
        slots.column(input.slot).steps ?? [],
        typeIn(dialect, to),
        lenient,
      );
    }
    if (
      type.kind === 'string'
        ? ['float', 'timestamp', 'time', 'binary'].includes(input.type.kind)
        : input.type.kind === 'string'
    ) {
      this.notes.add(`${dialect.title} has its own rules for casting to and from text.`);
    }
    const mayRound = type.kind === 'int' && (input.type.kind === 'float' || scaleOf(input.type) > 0);
    const rounding = input.type.kind === 'float' ? dialect.roundEven : 'round';
    const value = mayRound && dialect.roundEven ? `${rounding}(${this.value(input)})` : this.value(input);
    return `${lenient ? 'TRY_CAST' : 'CAST'}(${value} AS ${typeIn(dialect, to)})`;
  }

  /** Our integers widen, and theirs would overflow. */
  private widened(operand: Expr, result: DataType): string {
    const value = this.value(operand);
    if (operand.type.kind !== 'int' || !isExactNumber(result) || sameType(operand.type, result)) return value;
    return `CAST(${value} AS ${result.kind === 'int' ? 'BIGINT' : 'DECIMAL(20, 0)'})`;
  }

  private arithmetic({ operator, left, right, type }: ExprOf<'arithmetic'>): string {
    const isSure = right.op === 'literal' && right.value !== 0 && right.value !== 0n;
    if (!isSure && type.kind === 'float' && '/%'.includes(operator))
      this.notes.add('Dividing by zero may be an error there.');
    const second =
      operator === '%' && !isSure && type.kind !== 'float' ? `nullif(${this.value(right)}, 0)` : this.value(right);
    if (type.kind === 'decimal' && type.precision > MAX_PRECISION)
      this.notes.add(`A result of more than ${MAX_PRECISION} digits is rounded there, or is an error.`);
    const text = `(${operator === '%' ? this.value(left) : this.widened(left, type)} ${operator} ${second})`;
    // Spark divides as doubles.
    const isNarrow = operator === '/' && type.kind === 'float' && type.bits < 64;
    return isNarrow ? `CAST(${text} AS ${typeIn(this.dialect, type)})` : text;
  }

  private call({ name, args, type }: ExprOf<'call'>): string {
    if (name === 'variant_typeof' || name === 'is_variant_null') throw untyped();
    const values = args.map((arg) => (name === 'negate' || name === 'abs' ? this.widened(arg, type) : this.value(arg)));
    // Two minus signs together would start a comment.
    if (name === 'negate') return `(- ${values[0]})`;
    if (name === 'mean') return `(CAST(${values[0]} AS DOUBLE) / nullif(${values[1]}, 0))`;
    return name === 'length' ? this.dialect.length(values[0], args[0].type.kind) : `${name}(${values.join(', ')})`;
  }
}
