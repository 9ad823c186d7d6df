// Where a query's rows come from, as another engine must be told it. No signature or credential is part of it.
import type { Field } from '../data/types';
import type { TextSummary } from '../formats/description';
import { isCatalogAddress, lastName, namesInCatalog, type Place, placeOf } from '../io/address';
import type { SourceLocation } from '../io/store';
import type { Scan } from '../scan/scan';
import type { TableInfo } from '../tables/table';
import { namesVersion } from '../tables/files/file-table';
import type { TableVersion } from '../tables/versions';
import { cannot } from './dialect';
import { type Files, filesOf } from './files';

export interface Origin {
  /** As the views name it. */
  format: string;
  /** A file's or a table's. */
  path: string;
  /** For a source that is no table. */
  files: Files;
  isSet: boolean;
  /** The partition keys. */
  keys: Field[];
  /** Whether the query names one of them. */
  usesKeys: boolean;
  /** The other columns. */
  fields: Field[];
  text?: TextSummary;
  /** Its namespaces and its name, where it has them; else a guess at them. */
  names: string[];
  isInCatalog: boolean;
  snapshot?: string;
  /** For Paimon, whose tags outlive the ids of their snapshots. */
  tag?: string;
  /** It was chosen by its id, a tag or a time, and not as the latest of a branch. */
  isPast: boolean;
  branch?: string;
  /** For Iceberg: the metadata file that was read. */
  metadata?: string;
  notes: string[];
}

export function originOf(
  location: SourceLocation,
  version: TableVersion,
  info: TableInfo,
  { projection, query }: Scan,
): Origin {
  const path = info.name.replace(/(?<=[^/])\/$/, '');
  const url = location.kind === 'url' ? location.url : '';
  const isInCatalog = isCatalogAddress(url);
  const isHere = !['url', 'list', 'path'].includes(location.kind) || placeOf(url || 'http://-')?.kind === 'served';
  const common = {
    path,
    files: filesOf(location, info, projection),
    isInCatalog,
    isPast: namesVersion({ ...version, branch: undefined }),
    names: isInCatalog ? namesInCatalog(placeOf(url) as Place) : ['db', lastName(path).replace(/\..*/s, '')],
    notes: isHere ? ['A page cannot see where a local source lies, so complete its path.'] : [],
  };
  if (info.kind === 'file') {
    const { format, text } = info.file;
    return { ...common, format, fields: info.fields, text, isSet: false, keys: [], usesKeys: false };
  }
  const { format, fields, partitionKeys, text, snapshot, branch, facts } = info;
  const isSet = branch === undefined;
  const [metadata, matching] = ['Metadata', 'Columns'].map((name) => new Map(facts).get(name));
  if (isSet && !matching?.startsWith('by name'))
    throw cannot('Other engines match the files’ columns by name', 'Match them by name here too.');
  if (isSet && text?.dialect.hasHeader && text.dialect.syntax !== 'json')
    common.notes.push('Columns are taken by position there, so every file must have the same header.');
  return {
    ...common,
    format,
    fields: fields.filter(({ name }) => !partitionKeys.includes(name)),
    text,
    isSet,
    keys: fields.filter(({ name }) => partitionKeys.includes(name)),
    usesKeys: query.columns.some(({ path: [field], hidden }) => !hidden && partitionKeys.includes(fields[field].name)),
    snapshot: snapshot?.name,
    tag: format === 'Paimon' ? version.tag : undefined,
    branch: branch === 'main' ? undefined : branch,
    metadata: metadata && `${path}/metadata/${metadata}`,
  };
}

/** Neither engine that reads text by options can follow all that we find. */
export function isPlainText({ dialect, columns }: TextSummary): boolean {
  return (
    dialect.encoding === 'utf-8' &&
    !dialect.skipsSpaces &&
    dialect.nulls.length <= 1 &&
    !dialect.nulls.includes('""') &&
    columns.every(({ spelling }) => !spelling)
  );
}

/** Spark would drop the files that lack a key, which for us are NULL in it. */
export function checkKeys({ files: { root, paths }, keys }: Origin, engine: string): void {
  const depths = new Set(paths.map((path) => (root + path).match(/[^/]=[^/]*\//g)?.length));
  if (keys.length > 0 && depths.size > 1)
    throw cannot(`${engine} needs every file to have every partition key`, 'Open the partitioned files apart.');
}
