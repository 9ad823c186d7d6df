// What manifests prove about a column. Whatever is malformed or doubtful is unknown.
import { compareScalars, type Scalar } from '../../../data/scalar';
import { isExactNumber, isNested } from '../../../data/types';
import type { ColumnStatistics } from '../../../query/pruner';
import { constantStatistics } from '../../pruning/known-statistics';
import { orcTimeBounds } from '../../pruning/orc-bounds';
import type { Fields } from '../../decoding/record';
import { type ContentFile, isDraft, type Manifest } from '../metadata/manifests';
import { boundOf, countOf } from '../metadata/metrics';
import type { Partition, Spec, SpecField } from '../metadata/partitions';
import { FIRST_RESERVED_ID, type IcebergField } from '../metadata/schema';
import { type Proof, proofOf } from './transforms';
import { fromBound } from '../metadata/values';

/** The spec's fields that say something of a column, with their places. */
function derivedFrom({ fields }: Spec, { id }: IcebergField): [SpecField, number][] {
  return fields.flatMap((field, i) =>
    field.sourceId === id && field.type && field.transform.kind !== 'void' ? [[field, i] as [SpecField, number]] : [],
  );
}

function tighter(a: Scalar | undefined, b: Scalar | undefined, sign: number): Scalar | undefined {
  return a === undefined || (b !== undefined && sign * compareScalars(b, a) > 0) ? b : a;
}

function both(a: Proof, b: Proof): Proof {
  const [first, second] = [a.isElsewhere, b.isElsewhere];
  return {
    min: tighter(a.min, b.min, 1),
    max: tighter(a.max, b.max, -1),
    isElsewhere: first && second ? (values) => first(values) || second(values) : (first ?? second),
  };
}

/** Undefined unless the column is itself one of the partition's fields. */
export function identityValue({ spec, values }: Partition, column: IcebergField): Scalar | null | undefined {
  return values[
    spec.fields.findIndex(({ sourceId, transform }) => sourceId === column.id && transform.kind === 'identity')
  ];
}

export function partitionStatistics(
  partition: Partition,
  column: IcebergField,
  rows: number,
): ColumnStatistics | undefined {
  const [own, derived] = [identityValue(partition, column), derivedFrom(partition.spec, column)];
  if (own !== undefined) return constantStatistics(own, rows);
  if (derived.length === 0) return undefined;
  if (derived.some(([, i]) => partition.values[i] === null)) return { rows, nulls: rows };
  const proofs = derived.map(([{ transform }, i]) => {
    const value = partition.values[i] as Scalar;
    return proofOf(transform, column.type, value, value);
  });
  return { rows, nulls: 0, ...proofs.reduce(both) };
}

/** Java orders UUIDs as signed numbers, and old writers let a NaN spoil the other bound. */
function areSound({ type }: Pick<SpecField, 'type'>, min: Scalar | undefined, max: Scalar | undefined): boolean {
  const order = min === undefined || max === undefined ? -1 : compareScalars(min, max);
  return order <= 0 && (type?.kind !== 'uuid' || order === 0) && !Number.isNaN(min) && !Number.isNaN(max);
}

function summaryProof(summary: Fields, field: SpecField, column: IcebergField): Proof {
  const [low, high] = ['lower_bound', 'upper_bound'].map((name) => {
    const bytes = summary.optional('bytes', name);
    return bytes && field.type && fromBound(field.type, bytes);
  });
  const isKnown = low !== undefined && high !== undefined && areSound(field, low, high);
  return isKnown ? proofOf(field.transform, column.type, low, high) : {};
}

/** A manifest's rows are not counted, so the null count only tells none, some and all apart. */
export function manifestStatistics(manifest: Manifest, path: readonly IcebergField[]): ColumnStatistics | undefined {
  const [{ spec, summaries, record, holdsDeletes }, column] = [manifest, path[path.length - 1]];
  if (isDraft(record))
    return holdsDeletes || column.id >= FIRST_RESERVED_ID ? undefined : fileStatistics({ record, rowCount: NaN }, path);
  const derived = spec && spec.fields.length === summaries?.length ? derivedFrom(spec, column) : [];
  if (!summaries || derived.length === 0) return undefined;
  const first = summaries[derived[0][1]];
  const nans = first.raw('contains_nan') === false || column.type.kind !== 'float' ? 0 : undefined;
  const hasValues = first.raw('lower_bound') !== undefined || first.raw('upper_bound') !== undefined;
  if (first.raw('contains_null') === true && nans === 0 && !hasValues) return { rows: 1, nulls: 1 };
  const proofs = derived.map(([field, i]) => summaryProof(summaries[i], field, column));
  return { rows: NaN, nulls: first.raw('contains_null') === false ? 0 : undefined, nans, ...proofs.reduce(both) };
}

/** `path` leads from the table's root to the column. */
export function fileStatistics(
  { record, rowCount: rows }: Pick<ContentFile, 'record' | 'rowCount'>,
  path: readonly IcebergField[],
): ColumnStatistics {
  const column = path[path.length - 1];
  const { id, type } = column;
  // An imported file's figures were taken under the name mapping of that day, which may since have lost the column.
  const isUnmapped = path.some(({ aliases }) => aliases?.length === 0);
  if (isNested(type) || type.kind === 'variant' || column.unsupported || isUnmapped) return { rows };
  const recorded = [boundOf(record, 'lower_bounds', id, type), boundOf(record, 'upper_bounds', id, type)];
  const isOrcTime = type.kind === 'timestamp' && /^orc$/i.test(record.optional('text', 'file_format') ?? '');
  const [min, max] = isOrcTime ? orcTimeBounds(recorded, type) : recorded;
  // Within a struct, Java's count for a float leaves out the rows where the struct is NULL.
  const isCounted =
    (countOf(record, 'value_counts', id) ?? rows) === rows && (path.length === 1 || type.kind !== 'float');
  const nulls = isCounted ? countOf(record, 'null_value_counts', id) : undefined;
  const hasValues = min !== undefined || max !== undefined;
  if (nulls !== undefined && (nulls > rows || (nulls === rows && hasValues))) return { rows, untrusted: true };
  if (!areSound(column, min, max)) return { rows, nulls, untrusted: true };
  // Version 4 lets bounds be loose.
  const isExact = (isExactNumber(type) || type.kind === 'date') && !isDraft(record);
  return {
    rows,
    min,
    max,
    nulls,
    nans: countOf(record, 'nan_value_counts', id),
    minIsExact: isExact,
    maxIsExact: isExact,
  };
}
