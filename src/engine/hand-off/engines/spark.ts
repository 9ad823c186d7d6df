import { childFields, type DataType } from '../../data/types';
import { pathText } from '../../variant/path';
import { backslashed, cannot, type Dialect, type From, noReader, quotedBy, standardTypeName } from '../dialect';
import { AT_ANY_DEPTH } from '../files';
import { typeIn } from '../literals';
import { checkKeys, isPlainText, type Origin } from '../origin';

const identifier = quotedBy('`');

/** The last keeps `${…}` in a name or a text as it is. */
const SETTINGS = [
  "SET TIME ZONE 'UTC'",
  'SET spark.sql.caseSensitive = true',
  'SET spark.sql.variable.substitute = false',
];

function typeName(type: DataType): string | undefined {
  if (type.kind === 'timestamp')
    return type.unit === 'ns' && !type.wide ? undefined : type.utc ? 'TIMESTAMP' : 'TIMESTAMP_NTZ';
  if (type.kind === 'list') return `ARRAY<${typeIn(spark, type.element.type)}>`;
  if (type.kind === 'struct')
    return `STRUCT<${childFields(type)
      .map((field) => `${identifier(field.name)}: ${typeIn(spark, field.type)}`)
      .join(', ')}>`;
  const own: Partial<Record<DataType['kind'], string>> = {
    string: 'STRING',
    null: 'STRING',
    uuid: 'STRING',
    binary: 'BINARY',
    variant: 'VARIANT',
  };
  return own[type.kind] ?? standardTypeName(type);
}

type Options = Record<string, string | boolean | undefined>;

function textOptions({ text }: Origin): [string, Options] {
  if (!text || !isPlainText(text) || text.dialect.skipLines > 0) {
    throw cannot('Spark cannot be told this file’s encoding, title or spellings', 'Export it as Parquet first.');
  }
  const { syntax, delimiter, quote, escape, hasHeader, nulls } = text.dialect;
  if (syntax === 'json') return ['json', { mode: 'FAILFAST' }];
  const quoting = { quote, escape: escape === 'doubled' ? quote || undefined : '\\', multiLine: quote !== '' };
  return [
    'csv',
    { mode: 'FAILFAST', header: hasHeader, sep: delimiter.replace('\\', '\\\\'), ...quoting, nullValue: nulls.at(0) },
  ];
}

/** It takes any path for a glob. */
const plainly = (path: string): string => path.replace(/[\\[\]{},*?]/g, '\\$&');

function fileOptions(origin: Origin): Options {
  const { root, paths, pattern } = origin.files;
  const isPartitioned = origin.keys.length > 0;
  checkKeys(origin, 'Spark');
  if (origin.usesKeys && paths.some((path) => /%[89a-f][\da-f].*\//is.test(root + path)))
    throw cannot('Spark misreads a partition’s value that escapes letters beyond ASCII', 'Try DuckDB.');
  // Hadoop's `**` is one level deep, and a folder is searched only for partitions unless more is asked.
  if (pattern?.startsWith(AT_ANY_DEPTH)) {
    return {
      path: plainly(root),
      pathGlobFilter: pattern.slice(AT_ANY_DEPTH.length),
      recursiveFileLookup: !isPartitioned || undefined,
    };
  }
  if (root.endsWith('://') || paths.some((path) => path.includes('://')))
    throw cannot('A view in Spark has one path', 'Open the files of one store.');
  const spelt = paths.map(plainly).join();
  // Within braces, Hadoop takes the escapes off before it matches.
  if (pattern === undefined && paths.length > 1 && spelt.includes('\\'))
    throw cannot('Spark would take these files’ names for patterns', 'Open them by their folder.');
  return {
    path: plainly(root) + (pattern ?? (paths.length > 1 ? `{${spelt}}` : spelt)),
    basePath: isPartitioned ? (pattern ? root : (root + paths[0]).replace(/[^/]+=[^/]*\/.*/s, '') || '.') : undefined,
  };
}

/** Spark would guess the keys' types, and take `007` for 7. */
function typedKeys({ fields, keys }: Origin): Pick<From, 'setup' | 'table'> {
  const columns = [
    ...fields.map(({ name }) => identifier(name)),
    ...keys.map(({ name, type }) => `CAST(${identifier(name)} AS ${typeIn(spark, type)}) AS ${identifier(name)}`),
  ];
  return {
    setup: ['SET spark.sql.sources.partitionColumnTypeInference.enabled = false'],
    table: keys.every(({ type }) => type.kind === 'string') ? 'source' : `(SELECT ${columns.join(', ')} FROM source)`,
  };
}

function readerOf(origin: Origin): [provider: string, options: Options] {
  const { format, path, snapshot, tag, isPast, branch, metadata, isSet } = origin;
  // The metadata file pins a branch's latest snapshot, and keeps a schema that is newer than it.
  if (format === 'Iceberg')
    return ['iceberg', { path: metadata ?? path, versionAsOf: isPast || !metadata ? snapshot : branch }];
  if (format === 'Paimon')
    return ['paimon', { path, branch, ...(tag ? { 'scan.tag-name': tag } : { 'scan.snapshot-id': snapshot }) }];
  if (format === 'Parquet' || format === 'ORC') return [format.toLowerCase(), { mergeSchema: isSet || undefined }];
  if (format === 'Avro') return ['avro', {}];
  if (!origin.text) throw noReader('Spark', origin);
  const [provider, options] = textOptions(origin);
  return [provider, { ...options, ...(format === 'JSON' && { multiLine: true }) }];
}

const PACKAGES: Partial<Record<string, string>> = {
  iceberg: 'iceberg-spark-runtime',
  paimon: 'paimon-spark',
  avro: 'spark-avro',
};

function from(origin: Origin): From {
  const { names, snapshot, tag, branch, format, fields, text, isSet, keys } = origin;
  if (origin.isInCatalog) {
    const onBranch = format === 'Paimon' && branch ? names.with(-1, `${names.at(-1)}$branch_${branch}`) : names;
    const table =
      ['lake', ...onBranch].map(identifier).join('.') +
      (snapshot ? ` VERSION AS OF ${tag ? backslashed(tag) : snapshot}` : '');
    return { setup: SETTINGS, table, notes: ['For lake, write the name that your Spark has for this catalog.'] };
  }
  const [provider, own] = readerOf(origin);
  const isTable = provider === 'iceberg' || provider === 'paimon';
  const all = { ...(!isTable && fileOptions(origin)), ...own };
  const options = Object.entries(all).flatMap(([name, value]) => {
    const text = /path$/i.test(name) ? String(value).replace(/^s3:/, 's3a:') : String(value);
    return value === undefined ? [] : `${backslashed(name)} ${backslashed(text)}`;
  });
  const { setup, table } = isSet && keys.length > 0 ? typedKeys(origin) : { setup: [], table: 'source' };
  const columns = text
    ? ` (${fields.map(({ name, type }) => `${identifier(name)} ${typeIn(spark, type)}`).join(', ')})`
    : '';
  const notes = [
    PACKAGES[provider] && `It needs the package ${PACKAGES[provider]}.`,
    /^(https?|hf):/.test(String(all.path)) && 'Spark does not read this kind of address: give the path in a store.',
    provider === 'csv' && 'Spark reads an empty string in CSV as NULL.',
  ];
  return {
    setup: [
      ...SETTINGS,
      ...setup,
      `CREATE OR REPLACE TEMPORARY VIEW source${columns}\nUSING ${provider} OPTIONS (${options.join(', ')})`,
    ],
    table,
    isTested: provider !== 'paimon' && provider !== 'avro',
    notes: notes.filter((note) => typeof note === 'string'),
  };
}

export const spark: Dialect = {
  title: 'Spark',
  identifier,
  string: backslashed,
  binary: (hex) => `X'${hex}'`,
  typeName,
  tellsCase: true,
  hasLikeEscape: true,
  roundEven: 'bround',
  ordersNan: true,
  isNan: 'isnan',
  element: (list, index) => `get(${list}, ${index})`,
  field: (struct, name) => `${struct}.${identifier(name)}`,
  length: (value, kind) => `${kind === 'list' || kind === 'map' ? 'cardinality' : 'length'}(${value})`,
  variantGet: (variant, path, type, isLenient) =>
    `${isLenient ? 'try_' : ''}variant_get(${variant}, ${backslashed(pathText(path))}, ${backslashed(type)})`,
  from,
};
