// A BinaryRow's bytes, exactly as Paimon lays them out, since it hashes those.
import { concatBytes, viewOf } from '../../../base/bytes';
import { floorDivide } from '../../../data/calendar';
import type { Scalar } from '../../../data/scalar';
import type { PaimonType } from '../metadata/types';

const HEADER_BITS = 8;
const WIDE_DECIMAL_BYTES = 16;

/** The fewest bytes of big-endian two's complement. */
function shortestBytes(value: bigint): Uint8Array {
  let length = 1;
  while (BigInt.asIntN(8 * length, value) !== value) length++;
  return Uint8Array.from({ length }, (_, i) => Number((value >> BigInt(8 * (length - 1 - i))) & 0xffn));
}

export function binaryRowOf(fields: readonly PaimonType[], values: readonly (Scalar | null)[]): Uint8Array {
  const firstSlot = 8 * Math.ceil((fields.length + HEADER_BITS) / 64);
  const fixed = new Uint8Array(firstSlot + 8 * fields.length);
  const [view, parts] = [viewOf(fixed), [fixed]];
  let end = fixed.length;
  fields.forEach(({ type }, i) => {
    const [slot, value] = [firstSlot + 8 * i, values[i]];
    const point = (bytes: Uint8Array, room: number, low: number): void => {
      const part = new Uint8Array(8 * Math.ceil(room / 8));
      part.set(bytes);
      parts.push(part);
      view.setUint32(slot, low, true);
      view.setUint32(slot + 4, (end += part.length) - part.length, true);
    };
    if (value === null) {
      fixed[(i + HEADER_BITS) >>> 3] |= 1 << (i & 7);
    } else if (typeof value !== 'bigint') {
      const bytes = value as Uint8Array;
      if (bytes.length > 7) return point(bytes, bytes.length, bytes.length);
      fixed.set(bytes, slot);
      fixed[slot + 7] = 0x80 | bytes.length;
    } else if (type.kind === 'decimal' && type.precision > 18) {
      const bytes = shortestBytes(value);
      point(bytes, Math.max(WIDE_DECIMAL_BYTES, bytes.length), bytes.length);
    } else if (type.kind === 'timestamp' && type.unit !== 'ms') {
      const nanos = type.unit === 'us' ? value * 1000n : value;
      const millis = floorDivide(nanos, 1_000_000n);
      point(new Uint8Array(BigInt64Array.of(millis).buffer), 8, Number(nanos - millis * 1_000_000n));
    } else {
      const bits = type.kind === 'int' ? type.bits : type.kind === 'date' || type.kind === 'time' ? 32 : 64;
      view.setBigUint64(slot, BigInt.asUintN(bits, value), true);
    }
  });
  return concatBytes(parts);
}
