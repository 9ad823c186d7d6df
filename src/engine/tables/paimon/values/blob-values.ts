// Descriptors, and the ARRAY and MAP payloads of BLOB files, as references.
import { newBitmap, setBit } from '../../../base/bits';
import { fromBigEndian, fromUtf8 } from '../../../base/bytes';
import { Cursor, readDeltas } from '../../../base/cursor';
import { sumOf } from '../../../base/collections';
import { corrupt, fail } from '../../../base/failure';
import { type BlobReference, referenceAt, referenceVector, withReferences } from '../../../data/blob-reference';
import { type Scalar, scalarAt, vectorOf } from '../../../data/scalar';
import type { DataType } from '../../../data/types';
import type { Vector } from '../../../data/vector';
import { type IoContext, ObjectReader } from '../../../io/object-reader';
import { openNamed } from '../../stitch/open-part';
import type { PaimonType } from '../metadata/types';

const DESCRIPTOR_MAGIC = 0x424c4f4244455343n;
const ARRAY_MAGIC = 1094861634;
const MAP_MAGIC = 1296188226;
const HEADER_BYTES = 9;
/** A payload this small is read once, where a larger one has its ends read and its values left. */
const WHOLE_PAYLOAD_BYTES = 16 * 1024;

function parseDescriptor(bytes: Uint8Array): BlobReference {
  const cursor = new Cursor(bytes, 'a BLOB descriptor');
  const version = cursor.uint8();
  if (version > 2) throw fail('unsupported', `version ${version} of the BLOB descriptor is not supported`);
  if (version === 2 && cursor.int64() !== DESCRIPTOR_MAGIC) throw corrupt('a BLOB descriptor has no signature');
  const path = fromUtf8(cursor.take(cursor.uint32()));
  const [offset, length] = [Number(cursor.int64()), Number(cursor.int64())];
  if (offset < 0 || length < -1) throw corrupt('a BLOB descriptor has a negative range');
  return { path, offset, length, isRecord: false };
}

export function describedBlobs(descriptors: Vector): Vector {
  return referenceVector(
    Array.from({ length: descriptors.length }, (_, row) => {
      const bytes = scalarAt(descriptors, row) as Uint8Array | null;
      return bytes && parseDescriptor(bytes);
    }),
  );
}

function parseKey(type: DataType, bytes: Uint8Array): Scalar {
  if (type.kind === 'string' || type.kind === 'binary') return bytes;
  if (type.kind === 'decimal' && type.precision > 18) return fromBigEndian(bytes);
  const widths: Partial<Record<DataType['kind'], number>> = { boolean: 1, date: 4, time: 4, decimal: 8 };
  const width = type.kind === 'int' ? type.bits / 8 : widths[type.kind];
  if (bytes.length !== width) throw corrupt(`a key of a BLOB map has ${bytes.length} bytes`);
  return fromBigEndian(bytes.toReversed());
}

interface Collection {
  keys: (Scalar | null)[];
  values: (BlobReference | null)[];
}

async function readCollection(
  object: ObjectReader,
  { path, offset, length }: BlobReference,
  keyType?: DataType,
): Promise<Collection> {
  const whole = length <= WHOLE_PAYLOAD_BYTES ? await object.read(offset, offset + length, 'blob') : undefined;
  const open = async (start: number, end: number): Promise<Cursor> => {
    if (start < 0 || end > length) throw corrupt('a collection of BLOBs is cut short', { offset });
    return new Cursor(
      whole?.subarray(start, end) ?? (await object.read(offset + start, offset + end, 'blob')),
      'a collection of BLOBs',
    );
  };
  const trailerStart = length - (keyType ? 8 : 4);
  const [header, trailer] = await Promise.all([open(0, HEADER_BYTES), open(trailerStart, length)]);
  if (header.uint32() !== (keyType ? MAP_MAGIC : ARRAY_MAGIC))
    throw corrupt('a collection of BLOBs has no signature', { offset });
  if (header.uint8() !== 1)
    throw fail('unsupported', 'this version of a collection of BLOBs is not supported', { offset });
  const count = header.uint32();
  const [keyIndexBytes, valueIndexBytes] = [keyType ? trailer.uint32() : 0, trailer.uint32()];
  const indexStart = trailerStart - keyIndexBytes - valueIndexBytes;
  const index = await open(indexStart, trailerStart);
  const [keyLengths, valueLengths] = [keyIndexBytes, valueIndexBytes].map((size) =>
    readDeltas(index.take(size), 'the index of a collection of BLOBs'),
  );
  const [keyBytes, valueBytes] = [keyLengths, valueLengths].map((sizes) => sumOf(sizes, (size) => Math.max(0, size)));
  if (
    valueLengths.length !== count ||
    (keyType && keyLengths.length !== count) ||
    HEADER_BYTES + keyBytes + valueBytes !== indexStart
  ) {
    throw corrupt('the index of a collection of BLOBs does not add up', { offset });
  }
  const keys = await open(HEADER_BYTES, HEADER_BYTES + keyBytes);
  let end = offset + HEADER_BYTES + keyBytes;
  return {
    keys: keyLengths.map((size) => (size < 0 ? null : parseKey(keyType as DataType, keys.take(size)))),
    values: valueLengths.map((size) =>
      size < 0 ? null : { path, offset: (end += size) - size, length: size, isRecord: false },
    ),
  };
}

/** `records` all lie in one file. */
export async function unpackCollections(
  records: Vector,
  of: PaimonType,
  folder: number,
  context: IoContext,
): Promise<Vector> {
  const type = withReferences(of.type) as DataType & { kind: 'list' | 'map' };
  const keyType = type.kind === 'map' ? of.children[0].type : undefined;
  const references = Array.from({ length: records.length }, (_, row) => referenceAt(records, row));
  const path = references.find((reference) => reference !== null)?.path;
  const object =
    path === undefined ? undefined : new ObjectReader(await openNamed({ folder, paths: [path] }, context), context);
  const collections = await Promise.all(
    references.map(async (reference) => reference && object && readCollection(object, reference, keyType)),
  );
  const [offsets, validity] = [new Int32Array(records.length + 1), newBitmap(records.length)];
  collections.forEach((collection, row) => {
    offsets[row + 1] = offsets[row] + (collection?.values.length ?? 0);
    if (collection) setBit(validity, row);
  });
  const values = referenceVector(collections.flatMap((collection) => collection?.values ?? []));
  const keys =
    keyType &&
    vectorOf(
      keyType,
      collections.flatMap((collection) => collection?.keys ?? []),
    );
  const child: Vector = keys
    ? { shape: 'struct', type: type.element.type, length: values.length, validity: undefined, children: [keys, values] }
    : values;
  return { shape: 'list', type, length: records.length, validity, offsets, child };
}
