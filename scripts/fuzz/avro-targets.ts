import { avroFixtures } from '../../src/testing/writers/avro';
import { fixture } from '../../src/testing/fixtures';
import type { Target } from './input';
import { mutateAvroSchema, mutateAvroValues } from './mutate-avro';
import { mutateBytes } from './mutate-bytes';
import type { Random } from './random';
import { ofAvro } from './table-targets';

const FILES = avroFixtures().map((origin) => ({ origin, bytes: fixture(origin) }));

/** Each steps over most of a record. */
const QUERIES = [
  'SELECT * FROM t WHERE id % 3 = 1',
  'SELECT id FROM t LIMIT 5 OFFSET 7',
  'SELECT * FROM t ORDER BY id DESC LIMIT 3',
  'SELECT count(*), max(id) FROM t',
  'SELECT point.y, suit, count(*) FROM t WHERE price < 1 GROUP BY 1, 2',
  'SELECT v.price, v[1] FROM t WHERE v IS NOT NULL',
];

function target(
  files: typeof FILES,
  mutate: (bytes: Uint8Array, random: Random) => Uint8Array | Promise<Uint8Array>,
): Target {
  return async (random) => {
    const { origin, bytes } = random.pick(files);
    return { origin, source: await mutate(bytes, random), queries: ['SELECT * FROM t', random.pick(QUERIES)] };
  };
}

/** The mutator finds values with the manifests' decoder, which takes no recursion and no array of nulls. */
const PLAIN_FILES = FILES.filter(({ origin }) => !/recursive|gaps/.test(origin));

export const AVRO_TARGETS: [string, Target][] = [
  ['avro/bytes', target(FILES, mutateBytes)],
  ['avro/schema', target(FILES, ofAvro(mutateAvroSchema))],
  ['avro/values', target(PLAIN_FILES, ofAvro(mutateAvroValues))],
  [
    'avro/records',
    target(
      FILES,
      ofAvro((file, random) => ({ ...file, records: mutateBytes(file.records, random) })),
    ),
  ],
];
