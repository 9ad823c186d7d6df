// A log of some 20 MB in the benchmark's shape, from another writer, with the values that went into it.
import { parquetWriteBuffer } from 'hyparquet-writer';

const EVENTS = 160_000;
export const GROUP_EVENTS = 40_000;

const COUNTRIES = ['DE', 'FR', 'JP', 'KE', 'PE'];

const scrambled = (id: number, salt: number): number => {
  const mixed = Math.imul(id + 1, 0x9e3779b1 + 2 * salt);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0;
};

/** Only `id` is clustered. `kind` is a refund in the third row group alone. */
export const eventAt = (id: number) => ({
  id,
  user: scrambled(id, 1),
  kind: id === 2.5 * GROUP_EVENTS ? 'refund' : ['click', 'view'][id % 2],
  country: COUNTRIES[scrambled(id, 2) % COUNTRIES.length],
  score: scrambled(id, 3) / 2 ** 32,
  message: id % 11 === 0 ? null : Array.from({ length: 16 }, (_, i) => scrambled(id, 4 + i).toString(36)).join(' '),
});

export type Event = ReturnType<typeof eventAt>;

export const allEvents = (): Event[] => Array.from({ length: EVENTS }, (_, id) => eventAt(id));

/** Uncompressed, so that pages are read where they arrived. */
export function eventLog(events: Event[]): Uint8Array {
  const column = (name: keyof Event) => ({ name, data: events.map((event) => event[name]), columnIndex: true });
  const plain = { encoding: 'PLAIN' } as const;
  const buffer = parquetWriteBuffer({
    codec: 'UNCOMPRESSED',
    rowGroupSize: GROUP_EVENTS,
    pageSize: 32_000,
    columnData: [
      { ...column('id'), ...plain, type: 'INT32' },
      { ...column('user'), ...plain, type: 'INT64', data: events.map(({ user }) => BigInt(user)), bloomFilter: true },
      { ...column('kind'), type: 'STRING' },
      { ...column('country'), type: 'STRING' },
      { ...column('score'), ...plain, type: 'DOUBLE' },
      { ...column('message'), ...plain, type: 'STRING' },
    ],
  });
  return new Uint8Array(buffer);
}
