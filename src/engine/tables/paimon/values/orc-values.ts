// Where what Paimon reads from an ORC file is not what the file holds, or what its manifest says.
import { copySpan } from '../../../base/bytes';
import { NANOS_PER_DAY, NANOS_PER_SECOND, nanosPerStep } from '../../../data/calendar';
import type { Scalar } from '../../../data/scalar';
import { bytesVector, type BytesVector } from '../../../data/vector';
import type { ColumnStatistics } from '../../../query/pruner';
import { orcTimeBounds } from '../../pruning/orc-bounds';
import type { Shape } from '../../stitch/plan';
import { isOn, type Schema } from '../metadata/schema';
import type { Step } from './steps';
import type { PaimonType } from '../metadata/types';

const SPACE = 32;
const LEGACY_INSTANTS = 'orc.timestamp-ltz.legacy.type';
const MAX_ZONE_OFFSET = 16n * 3600n * NANOS_PER_SECOND;
const YEAR_1901 = -25_202n * NANOS_PER_DAY;

const isPadded = ({ type, length }: PaimonType): boolean => type.kind === 'string' && length?.isFixed === true;

/** ORC pads a CHAR with spaces, and Java's reader takes off all that end it. */
export function unpadded(shape: Shape, written: PaimonType): Shape {
  const { children } = written;
  switch (shape.kind) {
    case 'scalar':
      return isPadded(written) ? { ...shape, step: { kind: 'unpad', next: shape.step as Step } satisfies Step } : shape;
    case 'list':
      return { ...shape, element: unpadded(shape.element, children[0]) };
    case 'map':
      return { ...shape, key: unpadded(shape.key, children[0]), value: unpadded(shape.value, children[1]) };
    case 'struct': {
      const childNamed = (name: string): PaimonType => children.find((child) => child.name === name) as PaimonType;
      const fields = shape.fields.map(
        (field) => field && { ...field, shape: unpadded(field.shape, childNamed(field.name)) },
      );
      return { ...shape, fields };
    }
  }
}

export function unpad({ type, length, offsets, bytes, validity }: BytesVector): BytesVector {
  const [ends, kept] = [new Int32Array(length + 1), new Uint8Array(offsets[length])];
  for (let row = 0; row < length; row++) {
    let end = offsets[row + 1];
    while (end > offsets[row] && bytes[end - 1] === SPACE) end--;
    copySpan(bytes, offsets[row], end, kept, ends[row]);
    ends[row + 1] = ends[row] + end - offsets[row];
  }
  return bytesVector(type, ends, kept, validity);
}

/** What still holds of a manifest's figures for a column of an ORC file. */
export function orcStatistics(statistics: ColumnStatistics, field: PaimonType): ColumnStatistics {
  const { rows, nulls, min, max } = statistics;
  const { type } = field;
  if (isPadded(field)) return { rows, nulls, untrusted: true };
  if (type.kind !== 'timestamp' && type.kind !== 'date') return statistics;
  // Java's old classes, through which the bounds pass, have another calendar and other zones for early times.
  if (min !== undefined && (min as bigint) * nanosPerStep(type) < YEAR_1901) return { rows, nulls, untrusted: true };
  if (type.kind === 'date') return statistics;
  // An instant's bounds, or with orc.timestamp-ltz.legacy.type its values, are shifted by the writer's time zone.
  const slack = type.utc ? MAX_ZONE_OFFSET / nanosPerStep(type) : 0n;
  const moved = (bound: Scalar | undefined, by: bigint): Scalar | undefined =>
    bound === undefined ? undefined : (bound as bigint) + by;
  const [low, high] = orcTimeBounds([moved(min, -slack), moved(max, slack)], type);
  return { ...statistics, min: low, max: high };
}

const holdsInstants = ({ type, children }: PaimonType): boolean =>
  (type.kind === 'timestamp' && type.utc) || children.some(holdsInstants);

export function orcNotices(schema: Schema): string[] {
  const isLegacy = schema.options.get('file.format')?.toLowerCase() === 'orc' && isOn(schema, LEGACY_INSTANTS, true);
  if (!isLegacy || !schema.fields.some(holdsInstants)) return [];
  return [`With ${LEGACY_INSTANTS}, instants are off by their writer's time zone, unless that was UTC.`];
}
