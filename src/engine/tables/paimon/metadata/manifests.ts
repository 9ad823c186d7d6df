// Manifest lists, manifests and index manifests, as records.
import { toHex } from '../../../base/bytes';
import { corrupt } from '../../../base/failure';
import { Fields } from '../../decoding/record';

const ADD = 0;
const DELETE = 1;
const FROM_WRITE = 0;
const FROM_COMPACTION = 1;

export interface RawStatistics {
  min: Uint8Array;
  max: Uint8Array;
  nulls: unknown[];
}

export interface ManifestMeta {
  name: string;
  bytes: number;
  addedFiles: number;
  removedFiles: number;
  schemaId: number;
  partitions: RawStatistics;
  minRowId: number | undefined;
  maxRowId: number | undefined;
  record: Fields;
}

export interface Placed {
  /** A BinaryRow. */
  partition: Uint8Array;
  /** Equal for equal partitions. */
  partitionKey: string;
  bucket: number;
  name: string;
  bytes: number;
  externalPath: string | undefined;
}

export interface FileEntry extends Placed {
  isAdded: boolean;
  rowCount: number;
  schemaId: number;
  level: number;
  minSequence: number;
  maxSequence: number;
  firstRowId: number | undefined;
  writeCols: string[] | undefined;
  statistics: RawStatistics;
  statisticsCols: string[] | undefined;
  isCompacted: boolean;
  /** Known not to be compacted. Old writers don't say either way. */
  isFirstWritten: boolean;
  /** All that the manifest says of the file, and of its entry. */
  file: Fields;
  entry: Fields;
  totalBuckets: number | undefined;
}

export interface DeletionVector {
  index: Placed;
  offset: number;
  length: number;
  cardinality: number | undefined;
  entry: Fields;
  range: Fields;
}

export function statisticsOf(record: Fields): RawStatistics {
  return {
    min: record.bytes('_MIN_VALUES'),
    max: record.bytes('_MAX_VALUES'),
    nulls: record.optional('list', '_NULL_COUNTS') ?? [],
  };
}

function isAddition(record: Fields): boolean {
  const kind = record.number('_KIND');
  if (kind !== ADD && kind !== DELETE) throw corrupt(`an entry has the unknown kind ${kind}`);
  return kind === ADD;
}

function placeOf(entry: Fields, file: Fields): Placed {
  const partition = entry.bytes('_PARTITION');
  return {
    partition,
    partitionKey: toHex(partition),
    bucket: entry.number('_BUCKET'),
    name: file.text('_FILE_NAME'),
    bytes: file.count('_FILE_SIZE'),
    externalPath: file.optional('text', '_EXTERNAL_PATH'),
  };
}

export function toManifestMeta(value: unknown): ManifestMeta {
  const record = new Fields(value, 'a manifest list');
  return {
    name: record.text('_FILE_NAME'),
    bytes: record.count('_FILE_SIZE'),
    addedFiles: record.count('_NUM_ADDED_FILES'),
    removedFiles: record.count('_NUM_DELETED_FILES'),
    schemaId: record.number('_SCHEMA_ID'),
    partitions: statisticsOf(record.record('_PARTITION_STATS')),
    minRowId: record.optional('number', '_MIN_ROW_ID'),
    maxRowId: record.optional('number', '_MAX_ROW_ID'),
    record,
  };
}

export function toFileEntry(value: unknown): FileEntry {
  const entry = new Fields(value, 'a manifest entry');
  const file = entry.record('_FILE');
  return {
    ...placeOf(entry, file),
    isAdded: isAddition(entry),
    rowCount: file.count('_ROW_COUNT'),
    schemaId: file.count('_SCHEMA_ID'),
    level: file.number('_LEVEL'),
    minSequence: file.number('_MIN_SEQUENCE_NUMBER'),
    maxSequence: file.number('_MAX_SEQUENCE_NUMBER'),
    firstRowId: file.optional('number', '_FIRST_ROW_ID'),
    writeCols: file.optional('texts', '_WRITE_COLS'),
    statistics: statisticsOf(file.record('_VALUE_STATS')),
    statisticsCols: file.optional('texts', '_VALUE_STATS_COLS'),
    isCompacted: file.raw('_FILE_SOURCE') === FROM_COMPACTION,
    isFirstWritten: file.raw('_FILE_SOURCE') === FROM_WRITE,
    file,
    entry,
    totalBuckets: entry.optional('number', '_TOTAL_BUCKETS'),
  };
}

export interface IndexFile extends Placed {
  type: string;
  entry: Fields;
}

export interface IndexManifest {
  files: IndexFile[];
  /** By the name of the data file that each is filed under. */
  deletionVectors: Map<string, DeletionVector>;
}

function deletionVectorsIn(files: readonly IndexFile[]): Map<string, DeletionVector> {
  const vectors = new Map<string, DeletionVector>();
  for (const { type, entry, ...index } of files) {
    if (type !== 'DELETION_VECTORS') continue;
    for (const item of entry.list('_DELETIONS_VECTORS_RANGES')) {
      const range = new Fields(item, 'a deletion vector');
      const file = range.text('f0');
      if (vectors.has(file)) throw corrupt(`${file} has two deletion vectors`);
      const cardinality = range.optional('number', '_CARDINALITY');
      vectors.set(file, { index, offset: range.count('f1'), length: range.count('f2'), cardinality, entry, range });
    }
  }
  return vectors;
}

export function toIndexManifest(records: readonly unknown[]): IndexManifest {
  const files = records
    .map((value) => new Fields(value, 'an index manifest'))
    .filter(isAddition)
    .map((entry) => ({ ...placeOf(entry, entry), type: entry.text('_INDEX_TYPE'), entry }));
  return { files, deletionVectors: deletionVectorsIn(files) };
}

/** What a DELETE must share with the ADD that it cancels. */
function identityOf({ partitionKey, bucket, level, name, externalPath, file }: FileEntry): string {
  const embeddedIndex = file.optional('bytes', '_EMBEDDED_FILE_INDEX');
  return JSON.stringify([
    partitionKey,
    bucket,
    level,
    name,
    externalPath,
    file.optional('texts', '_EXTRA_FILES'),
    embeddedIndex && toHex(embeddedIndex),
  ]);
}

/** The files that the manifests leave, in their order. */
export function liveFiles(manifests: readonly (readonly FileEntry[])[]): FileEntry[] {
  const live = new Map<string, FileEntry>();
  for (const entry of manifests.flat()) {
    const identity = identityOf(entry);
    if (!entry.isAdded) live.delete(identity);
    else if (live.has(identity)) throw corrupt(`the manifests add ${entry.name} twice`);
    else live.set(identity, entry);
  }
  return [...live.values()];
}
