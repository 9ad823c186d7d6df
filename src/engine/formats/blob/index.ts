// Paimon's BLOB file: records, an index of their lengths, the index's length and a version.
import { viewOf } from '../../base/bytes';
import { crc32 } from '../../base/hashes/crc32';
import { readDeltas } from '../../base/cursor';
import { corrupt, fail } from '../../base/failure';
import { referenceVector } from '../../data/blob-reference';
import { appendRange, listRows } from '../../data/row-ranges';
import type { ObjectReader } from '../../io/object-reader';
import type { BlobFile, BlobFormat } from '../file-reader';

const RECORD_MAGIC = 1481511375;
const HEAD_BYTES = 4;
/** The record's length, and its CRC. */
const FOOT_BYTES = 12;
const TRAILER_BYTES = 5;
const NULL = -1;
const PLACEHOLDER = -2;

async function open(object: ObjectReader): Promise<BlobFile> {
  const indexEnd = object.info.size - TRAILER_BYTES;
  const trailer = await object.read(indexEnd, object.info.size, 'footer');
  if (trailer[4] !== 1) {
    throw fail('unsupported', `version ${trailer[4]} of the BLOB file is not supported, or the file is damaged`);
  }
  const indexStart = indexEnd - viewOf(trailer).getUint32(0, true);
  const lengths = readDeltas(await object.read(indexStart, indexEnd, 'footer'), 'the BLOB index');
  const offsets = new Float64Array(lengths.length + 1);
  const placeholders: number[] = [];
  lengths.forEach((length, row) => {
    if (length === PLACEHOLDER) appendRange(placeholders, row, row + 1);
    else if (length !== NULL && length < HEAD_BYTES + FOOT_BYTES)
      throw corrupt(`a BLOB record has the length ${length}`);
    offsets[row + 1] = offsets[row] + Math.max(0, length);
  });
  if (offsets[lengths.length] !== indexStart) throw corrupt('the BLOB index does not add up to the records before it');
  return {
    rowCount: lengths.length,
    placeholders,
    references: (rows, path) =>
      referenceVector(
        Array.from(listRows(rows), (row) =>
          lengths[row] < 0
            ? null
            : {
                path,
                offset: offsets[row] + HEAD_BYTES,
                length: lengths[row] - HEAD_BYTES - FOOT_BYTES,
                isRecord: true,
              },
        ),
      ),
  };
}

async function readRecord(object: ObjectReader, offset: number, length: number): Promise<Uint8Array> {
  const record = await object.read(offset - HEAD_BYTES, offset + length + FOOT_BYTES, 'blob');
  const view = viewOf(record);
  if (view.getInt32(0, true) !== RECORD_MAGIC) throw corrupt('a BLOB record has no signature', { offset });
  const checksum = view.getInt32(record.length - 4, true);
  // PyPaimon before 2.1 leaves the record's length out of it.
  if (checksum !== crc32(record.subarray(0, -4)) && checksum !== crc32(record.subarray(0, -FOOT_BYTES))) {
    throw corrupt("a BLOB's CRC checksum does not match its bytes", { offset });
  }
  return record.subarray(HEAD_BYTES, -FOOT_BYTES);
}

export const blobFormat: BlobFormat = { open, readRecord };
