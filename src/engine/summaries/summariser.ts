// Summarises one column's values as they pass.
import { compareBytes, fromUtf8, toHex } from '../base/bytes';
import { compareScalars, isUnsigned, type Scalar, scalarAt } from '../data/scalar';
import { type DataType, isBytes, isOrdered } from '../data/types';
import { type DictionaryVector, isValid, type Vector } from '../data/vector';
import { Bins } from './bins';
import type { ColumnSummary } from './summary';

const MAX_DISTINCT = 10_000;
/** Of all the different values, so that long texts can't fill the memory. */
const MAX_KEPT_BYTES = 8 * 1024 * 1024;
const TOP_VALUES = 10;
const SAFE_HIGH = 2 ** 21;
const REPLACEMENT = '\ufffd';

/** Up to 53 bits, a whole number is held as a number, since a BigInt for each row is slow. */
function valueAt(vector: Vector, row: number): Scalar {
  if (vector.shape === 'number') return vector.values[row];
  if (vector.shape === 'words' && vector.width === 2) {
    const high = vector.words[2 * row + 1];
    const least = isUnsigned(vector.type) ? 0 : 1 - SAFE_HIGH;
    if (high >= least && high < SAFE_HIGH) return high * 2 ** 32 + (vector.words[2 * row] >>> 0);
  }
  return scalarAt(vector, row) as Scalar;
}

/** A number and a BigInt compare exactly. */
const isBelow = (a: Scalar, b: Scalar): boolean =>
  typeof a === 'object' ? compareBytes(a, b as Uint8Array) < 0 : a < (b as number | bigint);

/** Texts that are no UTF-8 may decode alike. */
function keyOf(type: DataType, bytes: Uint8Array): string {
  const text = type.kind === 'string' ? fromUtf8(bytes) : REPLACEMENT;
  return text.includes(REPLACEMENT) ? REPLACEMENT + toHex(bytes) : text;
}

const own = (value: Scalar): Scalar => (value instanceof Uint8Array ? value.slice() : value);

export class Summariser {
  private rows = 0;
  private nulls = 0;
  private unbinned = 0;
  private min: Scalar | undefined;
  private max: Scalar | undefined;
  private values: Map<unknown, [value: Scalar, count: number]> | undefined;
  private keptBytes = 0;
  private readonly hasValues: boolean;
  private readonly bins: Bins | undefined;

  constructor(private readonly type: DataType) {
    this.hasValues = isOrdered(type) && type.kind !== 'variant';
    this.values = this.hasValues ? new Map() : undefined;
    this.bins =
      this.hasValues && !isBytes(type) && type.kind !== 'boolean' ? new Bins(type.kind !== 'float') : undefined;
  }

  add(vector: Vector): void {
    this.rows += vector.length;
    // A dictionary may be far longer than one batch.
    if (this.hasValues && vector.shape === 'dictionary' && vector.dictionary.length <= vector.length)
      return this.addByIds(vector);
    const [source, ids] = vector.shape === 'dictionary' ? [vector.dictionary, vector.ids] : [vector];
    for (let row = 0; row < vector.length; row++) {
      if (!isValid(vector, row)) this.nulls++;
      else if (this.hasValues) this.addValue(valueAt(source, ids ? ids[row] : row), 1);
    }
  }

  finish(basis: ColumnSummary['basis']): ColumnSummary {
    const { rows, nulls, unbinned, values, bins, type } = this;
    const typed = (value: Scalar): Scalar =>
      typeof value === 'number' && type.kind !== 'float' ? BigInt(value) : value;
    const [min, max] = [this.min, this.max].map((value) => (value === undefined ? undefined : typed(value)));
    const top =
      values &&
      Array.from(values.values(), ([value, count]): [Scalar, number] => [typed(value), count])
        .sort(([a, m], [b, n]) => n - m || compareScalars(a, b))
        .slice(0, TOP_VALUES);
    return { basis, rows, nulls, min, max, unbinned, histogram: bins?.finish(), top, distinct: values?.size };
  }

  private addByIds(vector: DictionaryVector): void {
    const counts = new Int32Array(vector.dictionary.length);
    for (let row = 0; row < vector.length; row++) {
      if (isValid(vector, row)) counts[vector.ids[row]]++;
      else this.nulls++;
    }
    counts.forEach((times, id) => times > 0 && this.addValue(valueAt(vector.dictionary, id), times));
  }

  private addValue(value: Scalar, times: number): void {
    if (!Number.isNaN(value)) {
      if (this.min === undefined || isBelow(value, this.min)) this.min = own(value);
      if (this.max === undefined || isBelow(this.max, value)) this.max = own(value);
    }
    const isText = typeof value === 'object';
    if (typeof value === 'number' && !Number.isFinite(value)) this.unbinned += times;
    else if (!isText) this.bins?.add(value, times);
    if (!this.values) return;
    const key = isText ? keyOf(this.type, value) : value;
    const known = this.values.get(key);
    if (known) return void (known[1] += times);
    this.values.set(key, [own(value), times]);
    if (isText) this.keptBytes += value.length;
    if (this.values.size > MAX_DISTINCT || this.keptBytes > MAX_KEPT_BYTES) this.values = undefined;
  }
}
