import { fixture } from '../../src/testing/fixtures';
import { orcFixtures } from '../../src/testing/writers/orc';
import type { Target } from './input';
import { mutateBytes } from './mutate-bytes';
import { mutateOrc, ORC_PARTS } from './mutate-orc';
import { queryFor } from './parquet-targets';
import type { Random } from './random';

/** The large ones add time, and no kind of stream. */
const FILES = orcFixtures('(?!long|strides)[^.]+');

function target(
  files: string[],
  mutate: (file: Uint8Array, random: Random) => Uint8Array | Promise<Uint8Array>,
): Target {
  return async (random) => {
    const origin = random.pick(files);
    const source = await mutate(fixture(origin), random);
    return { origin, source, queries: ['SELECT * FROM t', await queryFor(origin, random)] };
  };
}

export const ORC_TARGETS: [string, Target][] = [
  ['orc/bytes', target(FILES, mutateBytes)],
  ...ORC_PARTS.map((part): [string, Target] => [
    `orc/${part}`,
    target(part === 'statistics' ? orcFixtures('mixed|clocks') : FILES, (file, random) =>
      mutateOrc(file, part, random),
    ),
  ]),
];
