// A Roaring bitmap between its length and its checksum. Iceberg and Paimon frame it alike.
import { viewOf } from '../../base/bytes';
import { crc32 } from '../../base/hashes/crc32';
import { Cursor } from '../../base/cursor';
import { corrupt, locate } from '../../base/failure';
import { readRoaring32, readRoaring64 } from '../../data/roaring';
import { countRows, type RowRanges } from '../../data/row-ranges';
import { type IoContext, ObjectReader } from '../../io/object-reader';
import { cached } from '../caches';
import { openNamed } from '../stitch/open-part';
import type { PositionDeletes } from '../stitch/plan';

/** The first is big-endian, and the second little-endian. */
const MAGIC_32 = 1581511376;
const MAGIC_64 = 1681511377;
/** The size before a vector, and the checksum after it. */
const FRAME_BYTES = 8;

export interface StoredVector extends PositionDeletes {
  kind: 'vector';
  offset: number;
  length: number;
}

function parseVector(framed: Uint8Array): RowRanges {
  const frame = new Cursor(framed, 'a deletion vector');
  const body = frame.take(frame.view.getUint32(frame.skip(4)));
  if (frame.view.getInt32(frame.skip(4)) !== crc32(body))
    throw corrupt("a deletion vector's CRC checksum does not match its bytes");
  const cursor = new Cursor(body, 'a deletion vector');
  if (cursor.uint32() === MAGIC_64) return readRoaring64(cursor);
  if (viewOf(body).getUint32(0) === MAGIC_32) return readRoaring32(cursor);
  throw corrupt('a deletion vector has an unknown signature');
}

export async function readVector(
  { file, offset, length, count }: StoredVector,
  context: IoContext,
): Promise<RowRanges> {
  const object = await openNamed(file, context);
  const load = async (): Promise<RowRanges> => {
    // A 64-bit vector's length counts its frame, and a 32-bit one's doesn't.
    const end = Math.min(object.size, offset + length + FRAME_BYTES);
    const framed = await new ObjectReader(object, context).read(offset, end, 'deletes');
    return context.counters.time('DeleteTime', () => parseVector(framed));
  };
  try {
    const bytesOf = (rows: RowRanges): number => 8 * rows.length;
    const rows = await cached({ kind: 'deletes', object, detail: `${offset}+${length}`, load, bytesOf }, context);
    if (count === undefined || count === countRows(rows)) return rows;
    throw corrupt(`a deletion vector holds ${countRows(rows)} positions, where the table records ${count}`);
  } catch (error) {
    throw locate(error, { object: object.name, offset });
  }
}
