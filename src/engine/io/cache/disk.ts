// Byte ranges kept in files. Nothing here ever fails a read: what can't be used is dropped, and fetched again.
import { concatBytes, toHex, toUtf8, viewOf } from '../../base/bytes';
import type { CacheStats } from '../../base/cache';
import { crc32 } from '../../base/hashes/crc32';
import type { ByteRange } from '../store';
import { type Extent, Extents } from './extents';

const DISK_FORMAT_VERSION = 1;
const CAPACITY = 2_000_000_000;
/** Writes that wait beyond this are skipped, so that a slow disk holds no memory. */
const MAX_PENDING_BYTES = 64 * 1024 * 1024;
const CHECKSUM_BYTES = 4;
const FILE_NAME = new RegExp(`^v${DISK_FORMAT_VERSION}-([0-9a-f]{64})-(\\d{1,15})-(\\d{1,15})$`);

/** A folder of our own, with no subfolders. */
export interface Shelf {
  list(): Promise<string[]>;
  read(name: string): Promise<Uint8Array>;
  write(name: string, bytes: Uint8Array): Promise<void>;
  remove(name: string): Promise<void>;
}

const nameOf = ({ object, start, end }: ByteRange & { object: string }): string =>
  `v${DISK_FORMAT_VERSION}-${object}-${start}-${end}`;

/** It covers the name too, so that no file can stand for another. */
const checksumOf = (name: string, bytes: Uint8Array): number => crc32(toUtf8(name)) ^ crc32(bytes);

/** A key holds a URL, perhaps a signed one, so only its digest is written down. */
async function digestOf(key: string): Promise<string> {
  return toHex(new Uint8Array(await crypto.subtle.digest('SHA-256', toUtf8(key) as Uint8Array<ArrayBuffer>)));
}

export class DiskCache {
  private readonly files: Extents<{ isWritten: boolean }>;
  /** Changes to the shelf, in order. */
  private queue = Promise.resolve();
  private pendingBytes = 0;
  private readonly use = { hits: 0, misses: 0 };

  private constructor(
    private readonly shelf: Shelf,
    capacity: number,
  ) {
    this.files = new Extents(capacity, (extent) => this.enqueue(() => shelf.remove(nameOf(extent))));
  }

  /** Files of another format version, and any that overlap, are removed. */
  static async open(shelf: Shelf, capacity = CAPACITY): Promise<DiskCache> {
    const cache = new DiskCache(shelf, capacity);
    for (const name of await shelf.list()) {
      const [, object, start, end] = FILE_NAME.exec(name) ?? [];
      const range = { start: Number(start), end: Number(end) };
      const isUsable = range.start < range.end && cache.files.overlapping(object, range).length === 0;
      const isKept = isUsable && cache.files.fill(object, range, () => ({ isWritten: true })).length > 0;
      if (!isKept) cache.enqueue(() => shelf.remove(name));
    }
    return cache;
  }

  async read(key: string, range: ByteRange): Promise<(ByteRange & { bytes: Uint8Array })[]> {
    const held = this.files.overlapping(await digestOf(key), range).filter(({ value }) => value.isWritten);
    const found = (await Promise.all(held.map((extent) => this.load(extent)))).flat();
    this.use[found.length > 0 ? 'hits' : 'misses']++;
    return found;
  }

  /** Returns at once. `bytes` must not change afterwards. */
  write(key: string, range: ByteRange, bytes: Uint8Array): void {
    if (this.pendingBytes > MAX_PENDING_BYTES) return;
    this.pendingBytes += bytes.length;
    this.enqueue(async () => {
      this.pendingBytes -= bytes.length;
      for (const extent of this.files.fill(await digestOf(key), range, () => ({ isWritten: false }))) {
        const part = bytes.subarray(extent.start - range.start, extent.end - range.start);
        const file = concatBytes([new Uint8Array(CHECKSUM_BYTES), part]);
        viewOf(file).setInt32(0, checksumOf(nameOf(extent), part));
        // A write fails when the disk is full, and then the room is better given back.
        await this.shelf.write(nameOf(extent), file).catch(() => this.files.clear());
        extent.value.isWritten = true;
      }
    });
  }

  async clear(): Promise<void> {
    await this.settled();
    this.files.clear();
    await this.settled();
  }

  /** Resolves once all that has been asked for is on the shelf. */
  async settled(): Promise<void> {
    for (let last; last !== this.queue;) await (last = this.queue);
  }

  stats(): CacheStats {
    return { ...this.files.stats(), ...this.use };
  }

  private async load(extent: Extent<{ isWritten: boolean }>): Promise<(ByteRange & { bytes: Uint8Array })[]> {
    const { start, end } = extent;
    const file = await this.shelf.read(nameOf(extent)).catch(() => undefined);
    const bytes = file?.length === CHECKSUM_BYTES + end - start ? file.subarray(CHECKSUM_BYTES) : undefined;
    if (file && bytes && viewOf(file).getInt32(0) === checksumOf(nameOf(extent), bytes)) return [{ start, end, bytes }];
    this.files.delete(extent);
    return [];
  }

  private enqueue(change: () => Promise<void>): void {
    this.queue = this.queue.then(change).catch(() => undefined);
  }
}
