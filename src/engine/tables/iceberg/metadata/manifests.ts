// Manifest lists and manifests of format versions 1 to 3, as records.
import { corrupt, fail } from '../../../base/failure';
import { Fields } from '../../decoding/record';
import type { TableMetadata } from './table-metadata';
import type { Partition, Spec } from './partitions';

const STATUSES = ['existing', 'added', 'removed'] as const;
const CONTENTS = ['data', 'positions', 'keys'] as const;

export interface Manifest {
  path: string;
  /** Absent for Avro. */
  format?: string;
  bytes: number | undefined;
  /** Absent where only the manifest itself says. */
  spec: Spec | undefined;
  holdsDeletes: boolean;
  /** What its entries inherit. */
  sequence: number;
  snapshot: bigint | undefined;
  firstRowId: number | undefined;
  addedFiles: number | undefined;
  keptFiles: number | undefined;
  removedFiles: number | undefined;
  /** One for each of its spec's fields. */
  summaries: Fields[] | undefined;
  record: Fields;
}

/** A file that holds newer values of some of a data file's columns, row for row. */
export interface ColumnFile {
  path: string;
  format: string;
  bytes: number;
  fieldIds: number[];
  /** Known only where a data file has no other. */
  snapshot: bigint | undefined;
  record: Fields;
}

/** A data file, a delete file, or one deletion vector. */
export interface ContentFile {
  status: (typeof STATUSES)[number];
  content: (typeof CONTENTS)[number] | 'vector';
  path: string;
  format: string;
  bytes: number | undefined;
  rowCount: number;
  partition: Partition;
  /** The age of its data, which a compaction may keep. */
  sequence: number;
  snapshot: bigint | undefined;
  firstRowId: number | undefined;
  columnFiles?: ColumnFile[];
  /** All that is recorded of the file, and of its entry. */
  record: Fields;
  entry: Fields;
}

/** What a snapshot lists. From version 4 on, that may be files too. */
export interface Listing {
  manifests: Manifest[];
  files: ContentFile[];
}

/** Whether it is an entry of version 4. */
export const isDraft = (record: Fields): boolean => record.raw('tracking') !== undefined;

export function refuseEncrypted(record: Fields, what: string, object: string): void {
  if (record.optional('bytes', 'key_metadata')?.length || record.raw('key-id') !== undefined) {
    throw fail('unsupported', `${what} is encrypted, and encryption is not supported`, { object });
  }
}

export function oneOf<T>(options: readonly T[], code: number, what: string): T {
  const found = code < 0 ? undefined : options.at(code);
  if (found === undefined) throw fail('unsupported', `the ${what} ${code} is not supported`);
  return found;
}

export function toManifest(value: unknown, metadata: TableMetadata): Manifest {
  const record = new Fields(value, 'a manifest list');
  // Java long named these three after data files.
  const count = (status: string): number | undefined =>
    record.optional('number', `${status}_files_count`) ?? record.optional('number', `${status}_data_files_count`);
  return {
    path: record.text('manifest_path'),
    bytes: record.optional('number', 'manifest_length'),
    spec: metadata.spec(record.number('partition_spec_id')),
    holdsDeletes: oneOf([false, true], record.optional('number', 'content') ?? 0, 'manifest content'),
    sequence: record.optional('number', 'sequence_number') ?? 0,
    snapshot: record.optional('long', 'added_snapshot_id'),
    firstRowId: record.optional('number', 'first_row_id'),
    addedFiles: count('added'),
    keptFiles: count('existing'),
    removedFiles: count('deleted'),
    summaries: record.optional('list', 'partitions')?.map((summary) => new Fields(summary, 'a partition summary')),
    record,
  };
}

/** Hands out what a manifest's entries leave to it. They must be asked for in order. */
export class Inheritance {
  private nextRowId: number | undefined;

  constructor(private readonly manifest: Pick<Manifest, 'sequence' | 'snapshot' | 'firstRowId'>) {
    this.nextRowId = manifest.firstRowId;
  }

  sequence(own: number | undefined, mayInherit: boolean): number {
    if (own !== undefined) return own;
    if (mayInherit || this.manifest.sequence === 0) return this.manifest.sequence;
    throw corrupt('a file that an earlier snapshot added has no sequence number');
  }

  snapshot(own: bigint | undefined): bigint | undefined {
    return own ?? this.manifest.snapshot;
  }

  /** As in Java, only live files use up ids. */
  firstRowId(own: number | undefined, rowCount: number, isLive: boolean): number | undefined {
    if (own !== undefined || this.nextRowId === undefined || !isLive) return own;
    return (this.nextRowId += rowCount) - rowCount;
  }
}

/** Writers escape the names, so values go by their order. But JavaScript puts a name that is a number first. */
function tupleOf(partition: Fields | undefined, { fields }: Spec): unknown[] {
  const entries = partition?.entries() ?? [];
  const isNumber = (name: string): boolean => /^(0|[1-9]\d*)$/.test(name);
  const named = entries.flatMap(([name, value]) => (isNumber(name) ? [] : [value]));
  if (named.length === entries.length) return named;
  return fields.map(({ name }) => (isNumber(name) ? (partition?.raw(name) ?? null) : named.shift()));
}

export function toContentFiles(records: readonly unknown[], manifest: Manifest, spec: Spec): ContentFile[] {
  const inherited = new Inheritance(manifest);
  return records.map((value) => {
    const entry = new Fields(value, 'a manifest entry');
    const record = entry.record('data_file');
    const status = oneOf(STATUSES, entry.number('status'), 'entry status');
    const content = oneOf(CONTENTS, record.optional('number', 'content') ?? 0, 'file content');
    const [format, rowCount] = [record.text('file_format').toLowerCase(), record.count('record_count')];
    return {
      status,
      content: content === 'positions' && format === 'puffin' ? 'vector' : content,
      path: record.text('file_path'),
      format,
      bytes: record.count('file_size_in_bytes'),
      rowCount,
      partition: spec.partitionOf(tupleOf(record.optional('record', 'partition'), spec)),
      sequence: inherited.sequence(entry.optional('number', 'sequence_number'), status !== 'existing'),
      snapshot: inherited.snapshot(entry.optional('long', 'snapshot_id')),
      firstRowId: inherited.firstRowId(record.optional('number', 'first_row_id'), rowCount, status !== 'removed'),
      record,
      entry,
    };
  });
}
