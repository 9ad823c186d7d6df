import { expect, test, vi } from 'vitest';
import { newRuntime, observe } from '../../../testing/engine';
import { fixture, padded } from '../../../testing/fixtures';
import { serve } from '../../../testing/servers/server';
import { ByteCache } from './byte-cache';
import { IoService } from '../service';
import type { Shelf } from './disk';

const SQL = 'SELECT sum(token) AS n FROM t';

function shelfOf(files: Map<string, Uint8Array>): Shelf {
  return {
    list: async () => [...files.keys()],
    read: async (name) => files.get(name)!.slice(),
    write: async (name, bytes) => void files.set(name, bytes.slice()),
    remove: async (name) => void files.delete(name),
  };
}

/** One visit to the page: nothing is in memory. */
async function visit(url: string, shelf: Shelf) {
  const cache = new ByteCache();
  const io = new IoService(undefined, cache, async () => shelf);
  await io.useDisk(true);
  const { rows, counters, requests } = await observe(url, SQL, { runtime: newRuntime(0, io) });
  await cache.disk!.settled();
  expect(rows.map((row) => JSON.parse(row))).toEqual([{ n: (3999 * 4000) / 2 }]);
  return {
    io,
    fromDisk: counters.BytesFromDisk ?? 0,
    fetches: requests.filter(({ purpose }) => purpose !== 'open').length,
  };
}

async function filled() {
  const [server, files] = [await serve(padded(fixture('events.parquet'))), new Map<string, Uint8Array>()];
  const url = `${server.url}?signature=hush`;
  await visit(url, shelfOf(files));
  return { server, url, files };
}

test('a later visit reads from the disk, where no name gives the URL away', async () => {
  const { url, files } = await filled();
  const { fromDisk, fetches } = await visit(url, shelfOf(files));
  expect(fetches).toBe(0);
  expect(fromDisk).toBeGreaterThan(0);
  for (const name of files.keys()) expect(name).toMatch(/^v1-[0-9a-f]{64}-\d+-\d+$/);
});

test('another version of the object is not served from it', async () => {
  const { server, url, files } = await filled();
  server.etag = '"2"';
  expect((await visit(url, shelfOf(files))).fromDisk).toBe(0);
});

test.each<[string, (bytes: Uint8Array) => Uint8Array]>([
  ['with a bit flipped', (bytes) => bytes.map((byte, i) => (i === bytes.length >> 1 ? byte ^ 1 : byte))],
  ['cut short', (bytes) => bytes.subarray(0, -1)],
  ['emptied', () => new Uint8Array(0)],
])('files %s are dropped, and fetched again', async (_, damage) => {
  const { url, files } = await filled();
  for (const [name, bytes] of files) files.set(name, damage(bytes));
  expect((await visit(url, shelfOf(files))).fromDisk).toBe(0);
  expect((await visit(url, shelfOf(files))).fetches).toBe(0);
});

test('files of another format version, and strays, are removed', async () => {
  const { url, files } = await filled();
  const later = new Map(Array.from(files, ([name, bytes]) => [name.replace('v1', 'v2'), bytes]));
  later.set('stray', new Uint8Array(9));
  expect((await visit(url, shelfOf(later))).fromDisk).toBe(0);
  expect([...later.keys()].sort()).toEqual([...files.keys()].sort());
});

test('a full disk costs nothing but the cache', async () => {
  const { server, files } = await filled();
  const write = vi.fn(() => Promise.reject(new DOMException('full', 'QuotaExceededError')));
  await visit(server.url, { ...shelfOf(files), write });
  expect(write).toHaveBeenCalled();
  expect(files.size).toBe(0);
});

test('turning it off empties it', async () => {
  const { url, files } = await filled();
  await (await visit(url, shelfOf(files))).io.useDisk(false);
  expect(files.size).toBe(0);
});
