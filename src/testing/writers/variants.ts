// Variants written byte by byte from VariantEncoding.md, and files that hold them.
import { bytesOf, concatBytes, toUtf8 } from '../../engine/base/bytes';
import { buildParquet, byteArrays, group, leaf, levelledPage, type Schema, TYPE } from './parquet-builder';

export type Bytes = number[];

export const little = (value: number | bigint, width: number): Bytes =>
  Array.from({ length: width }, (_, i) => Number((BigInt(value) >> BigInt(8 * i)) & 255n));

export const primitive = (id: number, ...payload: Bytes): Bytes => [id << 2, ...payload];
export const int8 = (value: number) => primitive(3, ...little(value, 1));
export const int64 = (value: bigint) => primitive(6, ...little(value, 8));
export const double = (value: number) => primitive(7, ...bytesOf(Float64Array.of(value)));
export const float = (value: number) => primitive(14, ...bytesOf(Float32Array.of(value)));
export const decimal16 = (unscaled: bigint, scale: number) => primitive(10, scale, ...little(unscaled, 16));
export const short = (text: string): Bytes => [(toUtf8(text).length << 2) | 1, ...toUtf8(text)];
export const long = (text: string) => primitive(16, ...little(toUtf8(text).length, 4), ...toUtf8(text));

const offsetsOf = (parts: Bytes[], width: number): Bytes => {
  let end = 0;
  return [...little(0, width), ...parts.flatMap((part) => little((end += part.length), width))];
};

export function metadata(keys: string[] = [], width = 1, isSorted = false): Bytes {
  const texts = keys.map((key) => [...toUtf8(key)]);
  const header = 1 | (Number(isSorted) << 4) | ((width - 1) << 6);
  return [header, ...little(keys.length, width), ...offsetsOf(texts, width), ...texts.flat()];
}

export function array(items: Bytes[], width = 1, isLarge = false): Bytes {
  const header = 3 | ((width - 1) << 2) | (Number(isLarge) << 4);
  return [header, ...little(items.length, isLarge ? 4 : 1), ...offsetsOf(items, width), ...items.flat()];
}

export function object(fields: [id: number, value: Bytes][], width = 1, idWidth = 1, isLarge = false): Bytes {
  const header = 2 | ((width - 1) << 2) | ((idWidth - 1) << 4) | (Number(isLarge) << 6);
  const values = fields.map(([, value]) => value);
  const ids = fields.flatMap(([id]) => little(id, idWidth));
  return [header, ...little(fields.length, isLarge ? 4 : 1), ...ids, ...offsetsOf(values, width), ...values.flat()];
}

export const binary = (name: string, repetition: 'required' | 'optional' = 'optional') =>
  leaf(repetition, name, TYPE.BYTE_ARRAY);

export function variantGroup(repetition: 'required' | 'optional', name: string, fields: Schema[]): Schema {
  const [head, ...rest] = group(repetition, name, [binary('metadata', 'required'), ...fields]);
  return [{ ...head, 10: { 16: {} } }, ...rest];
}

/** A column `v`. A null row is SQL NULL. */
export function variantFile(rows: (Bytes | null)[], keys: Bytes = metadata(), isAnnotated = true): Uint8Array {
  const members = [binary('value', 'required')];
  const field = isAnnotated
    ? variantGroup('optional', 'v', members)
    : group('optional', 'v', [binary('metadata', 'required'), ...members]);
  const chunk = (of: (row: Bytes) => Bytes) => {
    const values = concatBytes(rows.flatMap((row) => (row ? [byteArrays(of(row))] : [])));
    return { pages: [levelledPage([rows.map((row) => Number(row !== null))], values)] };
  };
  return buildParquet({ fields: [field], rows: rows.length, chunks: [chunk(() => keys), chunk((row) => row)] });
}
