// Finds out whether a source is a file, a set of files or a table, and opens it.
import { badQuery, fail, toFailure } from '../../base/failure';
import { isCatalogAddress, type Place, placeOf, publicName } from '../../io/address';
import type { IoContext } from '../../io/object-reader';
import type { FolderInfo } from '../../io/service';
import type { ListedLocation, SourceLocation, UrlLocation } from '../../io/store';
import { expandUrl, globOf } from '../../io/url-patterns';
import type { ScanRequest } from '../../query/sql/request';
import { findFiles, type Search } from '../file-set/find';
import type { Found } from '../file-set/listing';
import type { FileSetOptions } from '../file-set/table';
import { FileTable, namesVersion } from '../files/file-table';
import type { LakeTable, TableEntry } from '../lake';
import { DATA_ENDING } from './marks';
import { entryOf } from './metadata-file';
import type { TableVersion } from '../versions';
import { TABLE_FORMATS } from '../registry';
import type { FileOptions, Table } from '../table';

/** How servers answer for a folder: not found, denied, a redirect without CORS, an index page or an empty marker. */
const FOLDER_LIKE = ['not-found', 'denied', 'unsupported', 'network'];

export interface OpenOptions extends FileSetOptions, FileOptions, Search {
  version: TableVersion;
  /** The query that will be run, so that a set of files can leave unopened those that it rules out. */
  request?(): ScanRequest | undefined;
}

interface Attempt extends OpenOptions {
  /** The source may well be no folder, so a failure to look into it is not the one to report. */
  isGuess?: boolean;
}

const unlessGuess =
  ({ isGuess }: Attempt) =>
  (error: unknown): undefined => {
    if (!isGuess || !FOLDER_LIKE.includes(toFailure(error).kind) || toFailure(error).remedy) throw error;
  };

async function pathsIn(folder: FolderInfo, attempt: Attempt, context: IoContext): Promise<Found | undefined> {
  const found = await findFiles(folder, attempt, context).catch((error: unknown) =>
    toFailure(error).kind === 'unsupported' ? Promise.reject(error as Error) : unlessGuess(attempt)(error),
  );
  if (found && (found.paths.length > 0 || !folder.isRemote)) return found;
  if (attempt.isGuess) return undefined;
  const object = folder.name;
  if (found) {
    const cause = attempt.glob ? 'no file beneath it matches' : 'nothing lies beneath it';
    throw fail('not-found', cause, { object, advice: 'Check the address, and its capitals.' });
  }
  throw fail('unsupported', 'no table was found here, and plain HTTP cannot list a folder’s files', {
    object,
    advice: 'Give the files’ URLs, a pattern such as part-{00..15}.parquet, or an Iceberg table’s metadata file.',
  });
}

async function openAsTable(folder: FolderInfo, attempt: Attempt, context: IoContext): Promise<LakeTable | undefined> {
  for (const load of Object.values(TABLE_FORMATS)) {
    const open = await (await load()).recognise(folder, context).catch(unlessGuess(attempt));
    if (open) return open(attempt.version);
  }
  return undefined;
}

/** Undefined if the location is no folder, or if a guess came to nothing. */
async function openFolder(
  location: SourceLocation,
  attempt: Attempt,
  context: IoContext,
): Promise<LakeTable | undefined> {
  const folder = await context.io.openFolder(location);
  if (!folder) return undefined;
  const isListed = location.kind === 'list';
  let table: LakeTable | undefined;
  try {
    table = isListed || attempt.glob ? undefined : await openAsTable(folder, attempt, context);
    if (table) return table;
    const found = await (isListed ? context.io.walk(folder.id, {}, context.ticket) : pathsIn(folder, attempt, context));
    if (!found) return undefined;
    // Among files picked together, a marker such as _SUCCESS is still no data.
    const spelt = location.kind === 'files' && location.arePicked ? DATA_ENDING : undefined;
    if (namesVersion(attempt.version)) throw badQuery('A set of files has no snapshots, tags or branches');
    const { FileSetTable } = await import('../file-set/table');
    return (table = await FileSetTable.open(
      folder,
      { ...found, ...(spelt && { spelt }), isListed },
      attempt,
      attempt.request?.(),
      context,
    ));
  } finally {
    if (!table) await context.io.close(folder.id);
  }
}

/** A table whose format is known already. */
async function openKnown(
  format: string,
  folder: FolderInfo,
  entry: TableEntry,
  version: TableVersion,
  context: IoContext,
): Promise<LakeTable> {
  try {
    const open = await (await TABLE_FORMATS[format]()).recognise(folder, context, entry);
    if (!open) throw fail('not-found', 'there is no table here', { object: folder.name });
    return await open(version);
  } catch (error) {
    await context.io.close(folder.id);
    throw error;
  }
}

async function openInCatalog(location: UrlLocation, version: TableVersion, context: IoContext): Promise<LakeTable> {
  const { kind: format } = placeOf(location.url) as Place;
  const folder = await context.io.openInCatalog(location, context.ticket);
  const entry: TableEntry = { load: ({ io, ticket }, branch) => io.askCatalog(folder.id, branch, ticket) };
  return openKnown(format, folder, entry, version, context);
}

export function checkVersion({ snapshot, tag, asOf }: TableVersion): void {
  if ([snapshot, tag, asOf].filter((given) => given !== undefined).length > 1) {
    throw badQuery('Choose one of a snapshot, a tag and a time');
  }
}

function withBracesExpanded(location: SourceLocation): SourceLocation {
  if (location.kind !== 'url' && location.kind !== 'list') return location;
  const given: ListedLocation[] = location.kind === 'url' ? [location] : location.items;
  const items = given.flatMap((item): ListedLocation[] =>
    item.kind === 'url' ? expandUrl(item.url).map((url) => ({ ...item, url })) : [item],
  );
  const folder = items.find((item) => item.kind === 'url' && publicName(item.url).endsWith('/'));
  if (folder?.kind === 'url' && items.length > 1) {
    throw fail('unsupported', 'a folder cannot be one of several sources', {
      object: publicName(folder.url),
      advice: 'In a store, write one pattern, such as {2023,2024}/**.',
    });
  }
  if (location.kind === 'list') return { ...location, items };
  return items.length > 1
    ? { kind: 'list', name: publicName(location.url), items, connections: location.connections }
    : { ...location, ...items[0] };
}

async function openUrl(location: UrlLocation, options: OpenOptions, context: IoContext): Promise<Table> {
  const [name, place] = [publicName(location.url), placeOf(location.url)];
  if (place?.bucket === '' && place.key === '') {
    throw fail('unsupported', 'this names no bucket', { object: name, advice: 'Name one.', remedy: 'browse' });
  }
  if (name.endsWith('/') || place?.key === '') return (await openFolder(location, options, context)) as LakeTable;
  try {
    return await FileTable.open(location, options, context);
  } catch (error) {
    const { kind, cause } = toFailure(error);
    const isMissing = kind === 'not-found' || cause === 'the file is empty';
    // Spark names its folders like files.
    const mightBeFolder = DATA_ENDING.test(name) ? place && isMissing : isMissing || FOLDER_LIKE.includes(kind);
    const table = mightBeFolder && (await openFolder(location, { ...options, isGuess: true }, context));
    return table || Promise.reject(error as Error);
  }
}

export async function openSource(given: SourceLocation, options: OpenOptions, context: IoContext): Promise<Table> {
  if (given.kind === 'url') {
    if (isCatalogAddress(given.url)) return openInCatalog(given, options.version, context);
    const glob = globOf(given.url);
    if (glob) return (await openFolder({ ...given, url: glob.folder }, { ...options, glob }, context)) as LakeTable;
  }
  const location = withBracesExpanded(given);
  const byFile = entryOf(location);
  const folder = byFile && (await context.io.openFolder(byFile.folder));
  if (folder) return openKnown('iceberg', folder, byFile, options.version, context);
  if (location.kind === 'url') return openUrl(location, options, context);
  const table = await openFolder(location, options, context);
  if (table) return table;
  if (location.kind === 'files' || location.kind === 'list') throw new Error('a set of files is always a folder');
  return FileTable.open(location, options, context);
}
