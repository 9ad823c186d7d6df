export interface CacheStats {
  entries: number;
  bytes: number;
  capacity: number;
  hits: number;
  misses: number;
  writes: number;
  evictions: number;
}

const noUse = (): Pick<CacheStats, 'hits' | 'misses' | 'writes' | 'evictions'> => ({
  hits: 0,
  misses: 0,
  writes: 0,
  evictions: 0,
});

/** Holds values up to a number of bytes, and lets the least recently used go first. */
export class Cache<Key, T> {
  private readonly entries = new Map<Key, { value: T; bytes: number }>();
  private readonly use = noUse();
  private bytes = 0;

  constructor(
    readonly capacity: number,
    private readonly onDrop: (value: T) => void = () => undefined,
  ) {}

  get(key: Key): T | undefined {
    const entry = this.entries.get(key);
    this.use[entry ? 'hits' : 'misses']++;
    if (!entry) return undefined;
    // A Map keeps its keys in the order of insertion.
    this.entries.delete(key);
    this.entries.set(key, entry);
    return entry.value;
  }

  /** False if the value alone is larger than the cache. */
  set(key: Key, value: T, bytes: number): boolean {
    if (bytes > this.capacity) return false;
    this.delete(key);
    for (; this.bytes + bytes > this.capacity; this.use.evictions++)
      this.delete(this.entries.keys().next().value as Key);
    this.entries.set(key, { value, bytes });
    this.bytes += bytes;
    this.use.writes++;
    return true;
  }

  delete(key: Key): void {
    const entry = this.entries.get(key);
    if (!entry) return;
    this.entries.delete(key);
    this.bytes -= entry.bytes;
    this.onDrop(entry.value);
  }

  clear(): void {
    for (const key of this.entries.keys()) this.delete(key);
  }

  stats(): CacheStats {
    return { entries: this.entries.size, bytes: this.bytes, capacity: this.capacity, ...this.use };
  }
}

export function addStats(all: readonly CacheStats[]): CacheStats {
  const total = { entries: 0, bytes: 0, capacity: 0, ...noUse() };
  for (const stats of all) for (const key of Object.keys(total) as (keyof CacheStats)[]) total[key] += stats[key];
  return total;
}
