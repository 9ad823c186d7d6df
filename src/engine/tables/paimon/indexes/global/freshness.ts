// Whether a global index still holds the values that a group's rows have. Only the metadata's proof makes it fresh.
import { mapLimited } from '../../../../base/async';
import type { IoContext } from '../../../../io/object-reader';
import type { Coverage } from '../../../lake';
import type { Group, GroupFile, Origin } from '../../plan/groups';
import { READS_AT_ONCE } from '../../plan/planning';
import { columnSequenceOf, holdersOf, partitionValue } from '../../plan/providers';
import { isSameScalar, type PaimonField } from '../../metadata/types';
import { isStoredExactly } from '../extra-files';

export type Judgement = Pick<Coverage, 'freshness' | 'because'>;

/** The most digits that Python's decimals keep by default. */
const PYTHON_DIGITS = 28;

const MAX_SCHEMAS = 100;

const fresh = (because: string): Judgement => ({ freshness: 'fresh', because });
export const unproven = (because: string): Judgement => ({ freshness: 'unproven', because });

/**
 * An index holds keys of the type that its column had when it was built, and doesn't say which that was. It was built
 * under one of the schemas from that of the snapshot that it read to that of this one, so all of those must agree.
 */
export async function doubtOfType(
  { branch, snapshot }: Origin,
  field: PaimonField,
  builtFrom: number | undefined,
  context: IoContext,
): Promise<Judgement | undefined> {
  const last = snapshot?.schemaId ?? 0;
  const read = builtFrom === undefined || last === 0 ? undefined : await branch.findSnapshot(builtFrom, context);
  const first = Math.min(last, read?.schemaId ?? 0);
  if (last - first >= MAX_SCHEMAS)
    return unproven('Too many schemas would have to be read to tell the type of its keys.');
  const ids = Array.from({ length: last + 1 - first }, (_, i) => first + i);
  const schemas = await mapLimited(ids, READS_AT_ONCE, (id) => branch.schema(id, context));
  const other = schemas.flatMap(({ fields }) => fields).find((had) => had.id === field.id && !isSameScalar(had, field));
  if (other) return unproven(`The column was once ${other.declared}, and the index may hold keys of that type.`);
  const mayBeRounded = builtFrom === undefined && field.type.kind === 'decimal' && field.type.precision > PYTHON_DIGITS;
  return mayBeRounded ? unproven('PyPaimon may have built it, and has rounded keys with this many digits.') : undefined;
}

/** A cast at the time of building may have given other values than ours, as with a time zone. */
function isReadAsWritten(file: GroupFile, field: PaimonField): boolean {
  const written = file.written.fields.get(field.id)?.field as PaimonField;
  const [from, to] = [written.type, field.type];
  const isWidened = from.kind === 'int' && to.kind === 'int' && from.bits <= to.bits;
  return (isWidened || isSameScalar(written, field)) && isStoredExactly(file, from);
}

/** A commit stamps its files with its own id, and compaction keeps those numbers, so they date each column. */
export function freshnessIn(group: Group, field: PaimonField, builtFrom: number | undefined): Judgement {
  if (partitionValue(group, field) !== undefined)
    return unproven('The column is a partition key, which needs no index.');
  const { all } = holdersOf(group, [field]);
  if (all.length === 0) return unproven('No file of this range holds the column, so there is nothing to look up.');
  if (!isReadAsWritten(all[0], field)) return unproven('The values here are converted as they are read.');
  const written = all.reduce(
    (last, file) => Math.max(last, columnSequenceOf(file, field.id) ?? file.entry.maxSequence),
    0,
  );
  if (builtFrom === undefined) {
    const born = group.files.reduce((first, { entry }) => Math.min(first, entry.minSequence), Infinity);
    return written === born && !all[0].entry.isCompacted
      ? fresh(`It names no snapshot, but the column has not changed since snapshot ${born} added these rows.`)
      : unproven(`It names no snapshot, so it may be older than snapshot ${written}, which wrote the column here.`);
  }
  if (builtFrom >= (group.origin.snapshot?.id ?? 0))
    return unproven(`It names snapshot ${builtFrom}, which is no earlier one.`);
  if (written <= builtFrom)
    return fresh(`It was built from snapshot ${builtFrom}, and the column was last written here by ${written}.`);
  const isDated = !all[0].entry.isCompacted;
  return isDated
    ? {
        freshness: 'stale',
        because: `It was built from snapshot ${builtFrom}, and ${written} wrote the column here again.`,
      }
    : {
        freshness: 'stale',
        because: `It was built from snapshot ${builtFrom}, and the compacted file here may hold values from ${written}.`,
      };
}
