// What the tests put into stores.
import { parquetWriteBuffer } from 'hyparquet-writer';
import type { Objects } from './servers/mock-store';
import { casesOf, filesOf } from './paimon';

export const ODD_NAMES = ['a b', 'a+b', '100%', '%41', '数据', "it's (1)", 'x&y=z', 'what?', 'no#1', 'a*b', '{a,b}'];

export function parquetOf(ids: number[]): Uint8Array {
  return new Uint8Array(
    parquetWriteBuffer({
      columnData: [{ name: 'id', type: 'INT32', data: ids, encoding: 'PLAIN' }],
      codec: 'UNCOMPRESSED',
    }),
  );
}

/** The nth holds the one row n. */
export const filesNamed = (names: string[]): Objects => new Map(names.map((name, id) => [name, parquetOf([id])]));

export const under = (prefix: string, objects: Objects): Objects =>
  new Map(Array.from(objects, ([key, bytes]) => [prefix + key, bytes]));

export const merged = (...all: Objects[]): Objects => new Map(all.flatMap((objects) => [...objects]));

export const tableUnder = (prefix: string, table: string): Objects => under(prefix, filesOf(table));

/** The writer's own answer, for the latest snapshot. */
export const allRowsOf = (table: string): string[] =>
  casesOf(table).find(({ sql, version }) => sql === 'SELECT * FROM t' && !Object.values(version).some(Boolean))!.rows;
