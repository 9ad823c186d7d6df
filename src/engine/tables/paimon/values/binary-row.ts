// Paimon's BinaryRow, which holds partition values and the bounds of statistics.
import { fromBigEndian, viewOf } from '../../../base/bytes';
import { corrupt } from '../../../base/failure';
import type { Scalar } from '../../../data/scalar';
import { typeName } from '../../../data/types';
import type { PaimonType } from '../metadata/types';

const COUNT_BYTES = 4;
const HEADER_BITS = 8;
const NANOS_PER_MS = 1_000_000;

export class BinaryRow {
  readonly arity: number;
  private readonly bytes: Uint8Array;
  private readonly view: DataView;
  private readonly firstSlot: number;

  constructor(serialised: Uint8Array) {
    this.arity = serialised.length < COUNT_BYTES ? 0 : viewOf(serialised).getUint32(0);
    this.bytes = serialised.subarray(COUNT_BYTES);
    this.view = viewOf(this.bytes);
    this.firstSlot = 8 * Math.ceil((this.arity + HEADER_BITS) / 64);
    if (this.arity > 0 && this.firstSlot + 8 * this.arity > this.bytes.length)
      throw corrupt('a binary row is cut short');
  }

  get(index: number, { type }: PaimonType): Scalar | null {
    const { view, bytes } = this;
    if (index >= this.arity) throw corrupt('a binary row has too few fields');
    if ((bytes[(index + HEADER_BITS) >>> 3] >>> (index & 7)) & 1) return null;
    const slot = this.firstSlot + 8 * index;
    switch (type.kind) {
      case 'boolean':
        return BigInt(bytes[slot] !== 0);
      case 'int':
        return BigInt.asIntN(type.bits, view.getBigInt64(slot, true));
      case 'date':
      case 'time':
        return BigInt(view.getInt32(slot, true));
      case 'float':
        return type.bits === 64 ? view.getFloat64(slot, true) : view.getFloat32(slot, true);
      case 'decimal':
        return type.precision <= 18 ? view.getBigInt64(slot, true) : fromBigEndian(this.pointedAt(slot));
      case 'string':
      case 'binary':
        return bytes[slot + 7] & 0x80 ? bytes.subarray(slot, slot + (bytes[slot + 7] & 7)) : this.pointedAt(slot);
      case 'timestamp': {
        if (type.unit === 'ms') return view.getBigInt64(slot, true);
        const nanosOfMs = view.getUint32(slot, true);
        if (nanosOfMs >= NANOS_PER_MS) throw corrupt('a timestamp in a binary row is malformed');
        const nanos = viewOf(this.pointedAt(slot, 8)).getBigInt64(0, true) * BigInt(NANOS_PER_MS);
        return type.unit === 'us' ? nanos / 1000n + BigInt(Math.floor(nanosOfMs / 1000)) : nanos + BigInt(nanosOfMs);
      }
      default:
        throw corrupt(`a binary row cannot hold ${typeName(type)} here`);
    }
  }

  private pointedAt(slot: number, length = this.view.getUint32(slot, true)): Uint8Array {
    const start = this.view.getUint32(slot + 4, true);
    if (start < this.firstSlot + 8 * this.arity || start + length > this.bytes.length) {
      throw corrupt('a binary row points outside itself');
    }
    return this.bytes.subarray(start, start + length);
  }
}
