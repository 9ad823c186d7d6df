// What the names in a folder say that it is.

/** By the folder that holds each mark. Reading such a table's files as they lie would return deleted and replaced rows. */
export const TABLE_MARKS: { format: string; title: string; folder?: string; mark: RegExp }[] = [
  { format: 'Delta', title: 'a Delta Lake table', folder: '_delta_log/', mark: /(^|\/)_delta_log\// },
  { format: 'Hudi', title: 'a Hudi table', folder: '.hoodie/', mark: /(^|\/)\.hoodie\// },
  {
    format: 'Iceberg',
    title: 'an Iceberg table',
    folder: 'metadata/',
    mark: /(^|\/)metadata\/[^/]*\.metadata\.json(\.gz)?$/,
  },
  { format: 'Lance', title: 'a Lance dataset', folder: '_versions/', mark: /(^|\/)_versions\/[^/]*\.manifest$/ },
  { format: 'Paimon', title: 'a Paimon table', folder: 'schema/', mark: /(^|\/)schema\/schema-\d+$/ },
  {
    format: 'Hive ACID',
    title: 'a transactional Hive table',
    mark: /(^|\/)(base|(delete_)?delta_\d+)_\d+(_v?\d+)?\/bucket_/,
  },
];

/** The name of an Iceberg table's metadata, by which the table can be opened too. */
export const METADATA_FILE = /\.metadata\.json(\.gz)?$/;

export const ANY_TABLE_MARK = new RegExp(TABLE_MARKS.map(({ mark }) => mark.source).join('|'));

export const PAIMON_DATA_FILE = /(^|[/\\])bucket-\d+[/\\](data|changelog)-[^/\\]*$/;

const PARQUET = /\.(parquet|parq|pq)(\.\w+)?$/i;
const ORC_OR_AVRO = /\.(orc|avro)(\.(snappy|zlib|deflate|zstd?|lz4|lzo))?$/i;
const UNLABELLED = /(^|\/)(\d+_\d+[^./]*|part-[^./]*|\d{8}_\d{6}_[^./]*|[^./]*\d[^./]*)(\.(snappy|gz|zstd?|c\d+))?$/;

/** The ending that a data file's name usually has. */
export const DATA_ENDING = /\.(parquet|parq|pq|orc|avro|arrows?|feather|(csv|tsv|json|jsonl|ndjson)(\.(gz|zstd?))?)$/i;

/** Kinds that often lie beside data as its notes, and so are a folder's data only where it has no other. */
export const LESSER_KINDS: { title: string; ending: RegExp }[] = [
  { title: 'Arrow', ending: /\.(arrows?|feather|ipc)$/i },
  { title: 'CSV', ending: /\.(csv|tsv|psv|tab)(\.(gz|zstd?))?$/i },
  { title: 'JSON', ending: /\.(json|jsonl|ndjson)(\.(gz|zstd?))?$/i },
];

/** As in Spark, a partition's folder may start with an underscore. A name that the user spelt is not hidden. */
export const isHidden = (path: string, spelt?: RegExp): boolean =>
  path.endsWith('_$folder$') ||
  path.split('/').some((name) => /^(\.(?!\.?$)|_[^=]*$)/.test(name) && !spelt?.test(name));

/** What a file's name says of it; undefined for no data. Hive gives its files no extension, or only that of a codec. */
export function labelOf(path: string): 'parquet' | 'orc-or-avro' | 'unlabelled' | undefined {
  if (PARQUET.test(path)) return 'parquet';
  return ORC_OR_AVRO.test(path) ? 'orc-or-avro' : UNLABELLED.test(path) ? 'unlabelled' : undefined;
}

/** Whether a folder with these entries holds data itself, or in partitions. */
export const holdsData = (entries: readonly { name: string }[]): boolean =>
  entries.some(
    ({ name }) =>
      !isHidden(name) &&
      (labelOf(name) !== undefined || /\.(csv|tsv|jsonl|arrow)(\.\w+)?$/i.test(name) || /^[^=]+=.*\/$/s.test(name)),
  );
