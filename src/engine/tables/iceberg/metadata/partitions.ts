// Partition specs, and the tuples that files have under them.
import { toHex } from '../../../base/bytes';
import { obtain } from '../../../base/collections';
import { corrupt } from '../../../base/failure';
import type { Scalar } from '../../../data/scalar';
import type { DataType } from '../../../data/types';
import { Fields } from '../../decoding/record';
import { parseTransform, partitionText, resultType, type Transform } from '../plan/transforms';
import { fromDecoded } from './values';

const FIRST_FIELD_ID = 1000;

export interface SpecField {
  id: number;
  name: string;
  /** Absent for a transform of several columns. */
  sourceId: number | undefined;
  transform: Transform;
  /** The transform as the metadata spells it. */
  declared: string;
  /** Absent for an unknown transform or column. */
  type: DataType | undefined;
}

export interface Partition {
  spec: Spec;
  /** Undefined where the field has no known type. */
  values: (Scalar | null | undefined)[];
  /** For people. Empty where there are no partitions. */
  label: string;
}

function keyOf(value: unknown): string {
  if (value instanceof Uint8Array) return `x${toHex(value)}`;
  return typeof value === 'string' ? JSON.stringify(value) : Object.is(value, -0) ? '-0' : String(value);
}

export class Spec {
  readonly fields: SpecField[];
  private readonly partitions = new Map<string, Partition>();

  constructor(
    readonly id: number,
    fields: readonly unknown[],
    typeOf: (fieldId: number) => DataType | undefined,
  ) {
    this.fields = fields.map((value, i) => {
      const json = new Fields(value, 'a partition field');
      const sources = json.optional('list', 'source-ids') ?? [json.number('source-id')];
      const [sourceId, declared] = [sources.length === 1 ? Number(sources[0]) : undefined, json.text('transform')];
      const transform: Transform = sourceId === undefined ? { kind: 'unknown' } : parseTransform(declared);
      const type = resultType(transform, sourceId === undefined ? undefined : typeOf(sourceId));
      const id = json.optional('number', 'field-id') ?? FIRST_FIELD_ID + i;
      return { id, name: json.text('name'), sourceId, transform, declared, type };
    });
  }

  get isPartitioned(): boolean {
    return this.fields.some(({ transform }) => transform.kind !== 'void');
  }

  /** The same object for equal tuples. */
  partitionOf(tuple: readonly unknown[]): Partition {
    const { fields } = this;
    if (tuple.length !== fields.length) {
      throw corrupt(`a partition has ${tuple.length} values, where its spec ${this.id} has ${fields.length}`);
    }
    const values = fields.map(({ name, type }, i) => {
      const value = tuple[i] === null ? null : type && fromDecoded(type, tuple[i]);
      if (value === undefined && type) throw corrupt(`a value of the partition field ${name} is of the wrong type`);
      return value;
    });
    const keys = values.map((value, i) => keyOf(value ?? tuple[i]));
    return obtain(this.partitions, keys.join(), () => {
      const labels = fields.flatMap(({ name, transform, type }, i) => {
        const value = values[i];
        const text =
          value === null ? 'NULL' : type && value !== undefined ? partitionText(transform, type, value) : keys[i];
        return transform.kind === 'void' ? [] : [`${name}=${text}`];
      });
      return { spec: this, values, label: labels.join(', ') };
    });
  }
}
