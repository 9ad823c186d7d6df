// Mutations of one part of an ORC file. The lengths and offsets around it are set right, so that the reader reaches it.
import { type OrcParts, putTogether, takeApart } from '../../src/testing/writers/orc';
import { Proto } from '../../src/testing/writers/protobuf';
import { mutateBytes, mutateInteger } from './mutate-bytes';
import type { Random } from './random';

/** Bytes don't say whether they are a message, but other bytes seldom parse as one. */
function asMessage(value: Uint8Array | Proto): Proto | undefined {
  try {
    return value instanceof Proto ? value : new Proto(value);
  } catch {
    return undefined;
  }
}

function mutateMessage({ fields }: Proto, random: Random): void {
  if (fields.length === 0) return;
  // A field that is repeated a hundred times should not crowd out the others.
  const id = random.pick([...new Set(fields.map((each) => each.id))]);
  const field = random.pick(fields.filter((each) => each.id === id));
  const { value } = field;
  if (random.oneIn(8)) fields.splice(fields.indexOf(field), 1, ...random.pick([[], [field, field]]));
  else if (typeof value === 'bigint') field.value = mutateInteger(value, random);
  else {
    const inner = asMessage(value);
    if (inner) mutateMessage((field.value = inner), random);
    else field.value = mutateBytes(value as Uint8Array, random);
  }
}

function mutateStream({ stripes }: OrcParts, isIndex: boolean, random: Random): void {
  const streams = stripes
    .flatMap((stripe) => stripe.streams)
    .filter(({ content }) => content instanceof Proto === isIndex);
  if (streams.length === 0) return;
  const stream = random.pick(streams);
  if (stream.content instanceof Proto) mutateMessage(stream.content, random);
  else stream.content = mutateBytes(stream.content, random);
}

export const ORC_PARTS = ['postscript', 'footer', 'stripe', 'statistics', 'index', 'stream'] as const;

export async function mutateOrc(
  file: Uint8Array,
  part: (typeof ORC_PARTS)[number],
  random: Random,
): Promise<Uint8Array> {
  const parts = await takeApart(file);
  for (let left = random.edits(); left > 0; left--) {
    if (part === 'statistics') mutateMessage(parts.metadata, random);
    if (part === 'index' || part === 'stream') mutateStream(parts, part === 'index', random);
  }
  return putTogether(parts, {
    // A small file is held whole, so only a padded one is read in ranges.
    padding: random.oneIn(8) ? 300_000 : 0,
    falsify(falsified, message) {
      if (falsified === part) mutateMessage(message, random);
    },
  });
}
