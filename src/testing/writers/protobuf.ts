// Protobuf messages that can be edited and written again.
import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { toUtf8 } from '../../engine/base/bytes';

export interface ProtoField {
  id: number;
  wireType: WireType;
  value: bigint | Uint8Array | Proto;
}

export class Proto {
  fields: ProtoField[] = [];

  constructor(bytes: Uint8Array = new Uint8Array(0)) {
    for (const reader = new BinaryReader(bytes); reader.pos < reader.len;) {
      const [id, wireType] = reader.tag();
      if (wireType === WireType.Varint) this.fields.push({ id, wireType, value: BigInt(reader.uint64()) });
      else if (wireType === WireType.LengthDelimited) this.fields.push({ id, wireType, value: reader.bytes() });
      else this.fields.push({ id, wireType, value: reader.skip(wireType) });
    }
  }

  number(id: number): number {
    return Number(this.fields.find((field) => field.id === id)?.value ?? 0);
  }

  /** The messages at the end of a path of field ids. Edits to them are written with this one. */
  all(id: number, ...path: number[]): Proto[] {
    const found = this.fields
      .filter((field) => field.id === id)
      .map(
        (field) => (field.value = field.value instanceof Proto ? field.value : new Proto(field.value as Uint8Array)),
      );
    return path.length === 0 ? found : found.flatMap((inner) => inner.all(path[0], ...path.slice(1)));
  }

  /** With no value, the field is removed. */
  set(id: number, value?: number | bigint | string | Uint8Array | Proto): this {
    this.fields = this.fields.filter((field) => field.id !== id);
    if (typeof value === 'number' || typeof value === 'bigint') {
      this.fields.push({ id, wireType: WireType.Varint, value: BigInt(value) });
    } else if (value !== undefined) {
      this.fields.push({
        id,
        wireType: WireType.LengthDelimited,
        value: typeof value === 'string' ? toUtf8(value) : value,
      });
    }
    return this;
  }

  encode(): Uint8Array {
    const writer = new BinaryWriter();
    for (const { id, wireType, value } of this.fields) {
      writer.tag(id, wireType);
      if (typeof value === 'bigint') writer.uint64(BigInt.asUintN(64, value));
      else if (value instanceof Proto) writer.bytes(value.encode());
      else if (wireType === WireType.LengthDelimited) writer.bytes(value);
      else writer.raw(value);
    }
    return writer.finish();
  }
}
