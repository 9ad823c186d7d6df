import { childFields, type DataType, type Field } from '../../data/types';
import type { TextSummary } from '../../formats/description';
import { cannot, type Dialect, type From, noReader, quotedBy, standardTypeName } from '../dialect';
import type { Files } from '../files';
import { typeIn } from '../literals';
import { checkKeys, isPlainText, type Origin } from '../origin';

const [identifier, string] = [quotedBy('"'), quotedBy("'")];

function typeName(type: DataType): string | undefined {
  if (type.kind === 'timestamp')
    return type.unit === 'ns' ? (type.utc ? undefined : 'TIMESTAMP_NS') : type.utc ? 'TIMESTAMPTZ' : 'TIMESTAMP';
  if (type.kind === 'list') return `${typeIn(duckdb, type.element.type)}[]`;
  if (type.kind === 'struct')
    return `STRUCT(${type.fields.map((field) => `${identifier(field.name)} ${typeIn(duckdb, field.type)}`).join(', ')})`;
  const own: Partial<Record<DataType['kind'], string>> = {
    string: 'VARCHAR',
    null: 'VARCHAR',
    binary: 'BLOB',
    uuid: 'UUID',
    time: 'TIME',
    variant: 'JSON',
  };
  return own[type.kind] ?? standardTypeName(type);
}

const typesOf = (fields: readonly Field[]): string =>
  `{${fields.map(({ name, type }) => `${string(name)}: ${string(typeIn(duckdb, type))}`).join(', ')}}`;

const isFloating = ({ type }: Field): boolean => type.kind === 'float' || childFields(type).some(isFloating);

/** It takes any path but a URL for a glob. */
const plainly = (path: string): string => (/^https?:/i.test(path) ? path : path.replace(/[[*?]/g, '[$&]'));

function finding({ root, paths, pattern }: Files): { setup: string[]; found: string } {
  if (pattern === undefined) {
    const all = paths.map((path) => string(plainly(root + path)));
    return { setup: [], found: all.length > 1 ? `[${all.join(', ')}]` : all[0] };
  }
  // A glob also finds work in progress, such as Spark's _temporary.
  const isData = `NOT regexp_matches(replace(file, ${string(root)}, '/'), '/(\\.|_[^=/]*(/|$))')`;
  const glob = `glob(${string(plainly(root) + pattern)})`;
  const name = /[[*?]/.test(root + paths.join()) ? "regexp_replace(file, '[[*?]', '[\\0]', 'g')" : 'file';
  return {
    setup: [`SET VARIABLE files = (SELECT list(${name} ORDER BY file) FROM ${glob}\n  WHERE ${isData})`],
    found: "getvariable('files')",
  };
}

function textReader({ fields }: Origin, text: TextSummary): [string, ...string[]] {
  if (!isPlainText(text))
    throw cannot('DuckDB cannot be told this file’s encoding or spellings', 'Export it as Parquet first.');
  const { syntax, delimiter, quote, escape, hasHeader, skipLines, nulls, padsRows } = text.dialect;
  const columns = `columns = ${typesOf(fields)}`;
  if (syntax === 'json') return ['read_json', columns];
  return [
    'read_csv',
    `auto_detect = false, header = ${hasHeader}, skip = ${skipLines}, null_padding = ${padsRows}, allow_quoted_nulls = false`,
    `delim = ${string(delimiter)}, quote = ${string(quote)}, escape = ${string(escape === 'doubled' ? quote : '\\')}`,
    `nullstr = [${['', ...nulls].map(string).join(', ')}]`,
    columns,
  ];
}

function from(origin: Origin): From {
  const { format, text, isSet, keys, snapshot, metadata, isPast, names } = origin;
  const setup = ["SET TimeZone = 'UTC'"];
  if (format === 'Iceberg') {
    const notes = ['It needs the iceberg extension.'];
    if (origin.isInCatalog) {
      const table = ['lake', names.slice(0, -1).join('.'), ...names.slice(-1)].map(identifier).join('.');
      const pinned = snapshot ? `(FROM ${table} AT (VERSION => ${snapshot}))` : table;
      return { setup, table: pinned, notes: [...notes, 'First ATTACH the catalog as lake.'] };
    }
    const version =
      snapshot && (isPast || origin.branch !== undefined || !metadata) ? `, snapshot_from_id = ${snapshot}` : '';
    return { setup, table: `iceberg_scan(${string(metadata ?? origin.path)}${version})`, notes };
  }
  if (!text && format !== 'Parquet' && format !== 'Avro') throw noReader('DuckDB', origin);
  const [reader, ...options] = text ? textReader(origin, text) : [`read_${format.toLowerCase()}`];
  checkKeys(origin, 'DuckDB');
  const files = finding(origin.files);
  const all = [
    files.found,
    keys.length > 0 ? `hive_types = ${typesOf(keys)}` : 'hive_partitioning = false',
    ...(isSet && !text ? ['union_by_name = true'] : []),
    // Else it skips row groups by bounds that leave NaN out.
    ...(format === 'Parquet' && origin.fields.some(isFloating) ? ['can_have_nan = true'] : []),
    ...options,
  ];
  const notes = format === 'Avro' ? ['It needs the avro extension.'] : [];
  return {
    setup: [...setup, ...files.setup],
    table: `${reader}(${all.join(options.length > 0 ? ',\n  ' : ', ')})`,
    notes,
    mayReorder: keys.length > 0,
    isTested: format !== 'Avro',
  };
}

const LENGTHS: Partial<Record<DataType['kind'], string>> = { binary: 'octet_length', map: 'cardinality' };

export const duckdb: Dialect = {
  title: 'DuckDB',
  identifier,
  string,
  binary: (hex) => `from_hex('${hex}')`,
  typeName,
  hasLikeEscape: false,
  ordersNan: true,
  isNan: 'isnan',
  element: (list, index) => `${list}[${index + 1}]`,
  field: (struct, name) => `(${struct}).${identifier(name)}`,
  length: (value, kind) => `${LENGTHS[kind] ?? 'length'}(${value})`,
  variantGet(variant, path, type, isLenient) {
    const reached = path.reduce<string>(
      (outer, step) => `variant_extract(${outer}, ${typeof step === 'number' ? step + 1 : string(step)})`,
      variant,
    );
    return `${isLenient ? 'TRY_CAST' : 'CAST'}(${reached} AS ${type})`;
  },
  from,
};
