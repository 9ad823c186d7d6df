// The result types of arithmetic, functions and aggregates. Exact results are made wide enough never to overflow.
import { fromUtf8 } from '../../base/bytes';
import { badQuery, type TextSpan } from '../../base/failure';
import { nearestName } from '../../base/search';
import {
  asDecimal,
  BOOLEAN,
  type DataType,
  decimal,
  type DecimalType,
  DOUBLE,
  FLOAT,
  INT64,
  isExactNumber,
  isNumeric,
  isOrdered,
  MAX_PRECISION,
  NULL,
  STRING,
  typeName,
} from '../../data/types';
import { commonType } from '../common-type';
import { isInstantLike } from '../conversion';
import { DATE_PARTS, isDatePart } from '../evaluate/date-parts';
import type { Aggregate, Expr, FunctionName } from '../plan';
import type { Arithmetic } from '../sql/request';
import { castTo, mismatch, stringsOf, variantAdvice } from './coercion';
import { adaptText } from './literals';
import { VARIANT_GETTERS } from './paths';

export const AGGREGATE_NAMES = ['count', 'min', 'max', 'sum', 'avg'];
const FUNCTION_NAMES = [
  'lower',
  'upper',
  'length',
  'abs',
  'coalesce',
  'date_part',
  ...DATE_PARTS,
  ...VARIANT_GETTERS,
  'variant_typeof',
  'is_variant_null',
];

const INT64_DIGITS = 18;

function exactType({ precision, scale }: DecimalType, operands: Expr[], span: TextSpan): DataType {
  if (precision > MAX_PRECISION) throw badQuery(`The result would need more than ${MAX_PRECISION} digits`, span);
  const isInteger = precision <= INT64_DIGITS && operands.every(({ type }) => type.kind === 'int');
  return isInteger ? INT64 : decimal(precision, scale);
}

function exactArithmetic(
  operator: Arithmetic,
  left: Expr,
  right: Expr,
  x: DecimalType,
  y: DecimalType,
  span: TextSpan,
): Expr {
  if (operator === '*') {
    const type = exactType(decimal(x.precision + y.precision, x.scale + y.scale), [left, right], span);
    return { op: 'arithmetic', operator, left, right, type };
  }
  const scale = Math.max(x.scale, y.scale);
  const whole = Math.max(x.precision - x.scale, y.precision - y.scale);
  const type = exactType(decimal(whole + scale + 1, scale), [left, right], span);
  const aligned = (operand: Expr, own: DecimalType): Expr =>
    own.scale === scale ? operand : castTo(operand, type, span);
  return { op: 'arithmetic', operator, left: aligned(left, x), right: aligned(right, y), type };
}

export function bindArithmetic(operator: Arithmetic, left: Expr, right: Expr, span: TextSpan): Expr {
  const [a, b] = [left.type, right.type];
  if (a.kind === 'null' || b.kind === 'null') return { op: 'literal', type: NULL, value: null };
  if (!isNumeric(a) || !isNumeric(b)) {
    throw badQuery(`${operator} needs numbers, not ${typeName(a)} and ${typeName(b)}`, span, variantAdvice(a, b));
  }
  if (isExactNumber(a) && isExactNumber(b) && operator !== '/') {
    return exactArithmetic(operator, left, right, asDecimal(a), asDecimal(b), span);
  }
  const floatBits = [a, b].flatMap((type) => (type.kind === 'float' ? [type.bits] : []));
  const type = floatBits.length > 0 && !floatBits.includes(64) ? FLOAT : DOUBLE;
  return { op: 'arithmetic', operator, left: castTo(left, type, span), right: castTo(right, type, span), type };
}

function bindCoalesce(written: Expr[], span: TextSpan): Expr {
  if (written.length === 0) throw badQuery('coalesce takes at least one argument', span);
  const lead = written.find((arg) => arg.op !== 'literal')?.type ?? NULL;
  const args = written.map((arg) => {
    const adapted = adaptText(arg, lead, span);
    return adapted !== arg && !isNumeric(lead) ? castTo(adapted, lead, span) : adapted;
  });
  const type = args.reduce((common: DataType, arg) => {
    const next = commonType(common, arg.type);
    if (!next) throw mismatch(common, arg.type, span);
    return next;
  }, NULL);
  return { op: 'call', name: 'coalesce', args: args.map((arg) => castTo(arg, type, span)), type };
}

function unaryType(name: FunctionName, input: Expr, span: TextSpan): DataType | undefined {
  const { type } = input;
  if (name === 'lower' || name === 'upper') return type.kind === 'string' ? STRING : undefined;
  if (name === 'variant_typeof') return type.kind === 'variant' ? STRING : undefined;
  if (name === 'is_variant_null') return type.kind === 'variant' ? BOOLEAN : undefined;
  if (name === 'length') return ['string', 'binary', 'list', 'map'].includes(type.kind) ? INT64 : undefined;
  if (name === 'abs' || name === 'negate') {
    if (isExactNumber(type)) return exactType(asDecimal(type), [input], span);
    return type.kind === 'float' ? type : undefined;
  }
  const isClockPart = name === 'hour' || name === 'minute' || name === 'second';
  return isInstantLike(type) || (isClockPart && type.kind === 'time') ? INT64 : undefined;
}

export function bindUnary(name: FunctionName, written: Expr, span: TextSpan): Expr {
  const input = name === 'lower' || name === 'upper' ? stringsOf(written, span) : written;
  if (input.type.kind === 'null') return input;
  const type = unaryType(name, input, span);
  const subject = name === 'negate' ? 'A minus sign' : name;
  if (!type) throw badQuery(`${subject} does not take a ${typeName(input.type)}`, span, variantAdvice(input.type));
  return { op: 'call', name, args: [input], type };
}

export function bindCall(name: string, args: Expr[], span: TextSpan): Expr {
  if (!FUNCTION_NAMES.includes(name)) {
    const nearest = nearestName(name, [...FUNCTION_NAMES, ...AGGREGATE_NAMES]);
    throw badQuery(`There is no function named ${name}`, span, nearest && `Did you mean ${nearest}?`);
  }
  if (name === 'coalesce') return bindCoalesce(args, span);
  if (name === 'date_part') {
    const first = args.at(0);
    const part =
      first?.op === 'literal' && first.value instanceof Uint8Array ? fromUtf8(first.value).toLowerCase() : '';
    if (isDatePart(part) && args.length === 2) return bindUnary(part, args[1], span);
    throw badQuery(`date_part takes one of ${DATE_PARTS.join(', ')}, and then a value`, span);
  }
  if (args.length !== 1) throw badQuery(`${name} takes one argument`, span);
  return bindUnary(name as FunctionName, args[0], span);
}

/** Room for 10¹⁸ of the largest values. */
function sumType(type: DataType): DataType | undefined {
  if (type.kind === 'float' || type.kind === 'null') return DOUBLE;
  if (!isExactNumber(type)) return undefined;
  const { precision, scale } = asDecimal(type);
  return decimal(38 * Math.ceil((precision + INT64_DIGITS) / 38), scale);
}

export function bindAggregate(
  name: Aggregate['name'],
  input: Expr | undefined,
  distinct: boolean,
  span: TextSpan,
): Aggregate {
  if (name === 'count') return { name, input, distinct, type: INT64 };
  if (!input) throw badQuery(`${name} takes one argument`, span);
  const type = name === 'sum' ? sumType(input.type) : isOrdered(input.type) ? input.type : undefined;
  if (!type) throw badQuery(`This aggregate does not take a ${typeName(input.type)}`, span, variantAdvice(input.type));
  return { name, input, distinct: distinct && name === 'sum', type };
}
