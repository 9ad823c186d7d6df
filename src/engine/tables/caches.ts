// What each worker keeps of what it has parsed. A key holds the object's version; with none, nothing outlives a pass.
import { Cache, type CacheStats } from '../base/cache';
import { Memo } from '../base/memo';
import type { GroupTable } from '../data/keys/group-table';
import type { RowRanges } from '../data/row-ranges';
import type { IoContext } from '../io/object-reader';
import type { Io, ObjectInfo } from '../io/service';

const KINDS = {
  metadata: {
    switch: 'metadata-cache',
    hits: 'MetadataCacheHits',
    misses: 'MetadataCacheMisses',
    capacity: 64_000_000,
  },
  deletes: { switch: 'delete-cache', hits: 'DeleteCacheHits', misses: 'DeleteCacheMisses', capacity: 32_000_000 },
} as const;

const CONDITION_CAPACITY = 32_000_000;
/** What one pass is at work on. */
const LOADS_IN_USE = 32;
const KEY_TABLES_IN_USE = 4;

class WorkerCaches {
  readonly metadata = new Cache<string, unknown>(KINDS.metadata.capacity);
  readonly deletes = new Cache<string, unknown>(KINDS.deletes.capacity);
  /** By filter, the number that stands for it in `conditions`' keys. A list of keys makes a filter's text long. */
  readonly filters = new Cache<string, number>(CONDITION_CAPACITY);
  readonly conditions = new Cache<string, RowRanges>(CONDITION_CAPACITY);
  readonly loads = new Memo<string, unknown>(LOADS_IN_USE);
  readonly keyTables = new Memo<string, GroupTable>(KEY_TABLES_IN_USE);

  stats(): ParsedCacheStats {
    return { metadata: this.metadata.stats(), deletes: this.deletes.stats(), conditions: this.conditions.stats() };
  }

  clear(): void {
    for (const cache of [this.metadata, this.deletes, this.filters, this.conditions]) cache.clear();
  }
}

export type ParsedCacheStats = Record<'metadata' | 'deletes' | 'conditions', CacheStats>;

const known = new WeakMap<Io, WorkerCaches>();

/** Each worker has an `Io` of its own. */
export function cachesOf(io: Io): WorkerCaches {
  const caches = known.get(io) ?? new WorkerCaches();
  known.set(io, caches);
  return caches;
}

export interface Cacheable<T> {
  kind: keyof typeof KINDS;
  object: ObjectInfo;
  /** All else that the value depends on, its form included. */
  detail: string;
  load(): Promise<T>;
  bytesOf(value: T): number;
}

export function cached<T>(wanted: Cacheable<T>, { io, ticket, counters, switches }: IoContext): Promise<T> {
  const { kind, object, detail } = wanted;
  const caches = cachesOf(io);
  const key = switches[KINDS[kind].switch] && object.version !== undefined ? `${object.version}\n${detail}` : undefined;
  return caches.loads.get(`${ticket}\n${object.id}\n${detail}`, ticket, async () => {
    const held = key === undefined ? undefined : (caches[kind].get(key) as T | undefined);
    if (key !== undefined) counters.add(KINDS[kind][held ? 'hits' : 'misses']);
    const value = held ?? (await wanted.load());
    if (key !== undefined && !held) caches[kind].set(key, value, key.length + wanted.bytesOf(value));
    return value;
  }) as Promise<T>;
}
