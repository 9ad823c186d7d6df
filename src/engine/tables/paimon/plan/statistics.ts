// What manifests prove about a column. Whatever is malformed or doubtful is unknown.
import { LakeError } from '../../../base/failure';
import { compareScalars, type Scalar } from '../../../data/scalar';
import { isExactNumber, isNested } from '../../../data/types';
import type { ColumnStatistics } from '../../../query/pruner';
import { BinaryRow } from '../values/binary-row';
import type { GroupFile } from './groups';
import { keyFieldsOf } from '../keyed/keys';
import { type RawStatistics, statisticsOf } from '../metadata/manifests';
import { orcStatistics } from '../values/orc-values';
import type { PaimonField, PaimonType } from '../metadata/types';

/** Writers disagree on the order of bytes, and PyPaimon rounds nanoseconds down. */
const hasTrustedBounds = ({ type }: PaimonType): boolean =>
  type.kind !== 'binary' && !(type.kind === 'timestamp' && type.wide);

function readBounds(
  raw: RawStatistics,
  index: number,
  arity: number,
  field: PaimonType,
): (Scalar | undefined)[] | undefined {
  try {
    const rows = [new BinaryRow(raw.min), new BinaryRow(raw.max)];
    if (rows.some((row) => row.arity !== arity)) return undefined;
    return rows.map((row) => (hasTrustedBounds(field) ? (row.get(index, field) ?? undefined) : undefined));
  } catch (error) {
    if (error instanceof LakeError) return undefined;
    throw error;
  }
}

/** `rows` is NaN where the null count can only tell none from some. */
export function readStatistics(
  raw: RawStatistics,
  index: number,
  arity: number,
  field: PaimonType,
  rows: number,
): ColumnStatistics {
  const bounds = index < 0 || isNested(field.type) ? undefined : readBounds(raw, index, arity, field);
  if (!bounds) return { rows };
  const [min, max] = bounds;
  const count = raw.nulls.length === arity ? raw.nulls[index] : undefined;
  const nulls = typeof count === 'number' ? count : undefined;
  const hasValues = min !== undefined || max !== undefined;
  const isReversed = min !== undefined && max !== undefined && compareScalars(min, max) > 0;
  const isImpossible = nulls !== undefined && (nulls < 0 || nulls > rows || (nulls === rows && hasValues));
  if (isReversed || isImpossible || bounds.some((bound) => Number.isNaN(bound))) return { rows, untrusted: true };
  const isExact = isExactNumber(field.type) || field.type.kind === 'date';
  return { rows, min, max, nulls, minIsExact: isExact, maxIsExact: isExact };
}

/**
 * PyPaimon 1 records a millisecond timestamp's bounds in its machine's time zone, and may round them down. Java gives
 * each row of a plain file its own sequence number, and so is cleared; other files' bounds are widened by this.
 */
const MAX_ZONE_OFFSET_MS = 16n * 3_600_000n;

/** `field` is as the file's schema has it. */
export function fileStatistics({ entry, written }: GroupFile, field: PaimonField): ColumnStatistics {
  const all = written.schema.fields;
  // With no list of columns, statistics may cover the dedicated ones too.
  const coversAll = !entry.writeCols && entry.statistics.nulls.length === all.length;
  const names = entry.statisticsCols ?? (coversAll ? all.map(({ name }) => name) : written.names);
  const keys = keyFieldsOf(written.schema);
  const recorded = keys.includes(field)
    ? readStatistics(
        statisticsOf(entry.file.record('_KEY_STATS')),
        keys.indexOf(field),
        keys.length,
        field,
        entry.rowCount,
      )
    : readStatistics(entry.statistics, names.indexOf(field.name), names.length, field, entry.rowCount);
  const statistics = entry.name.endsWith('.orc') ? orcStatistics(recorded, field) : recorded;
  const { type } = field;
  const mayBeOldPython = entry.minSequence === entry.maxSequence;
  if (!mayBeOldPython || type.kind !== 'timestamp' || type.unit !== 'ms') return statistics;
  const slack = type.utc ? 1n : MAX_ZONE_OFFSET_MS + 1n;
  const moved = (bound: Scalar | undefined, by: bigint): Scalar | undefined =>
    bound === undefined ? undefined : (bound as bigint) + by;
  return { ...statistics, min: moved(statistics.min, -slack), max: moved(statistics.max, slack) };
}
