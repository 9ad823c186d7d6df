// Looks into folders for the tree of sources, one page at a time.
import { fail } from '../../base/failure';
import type { Page } from '../../io/folders/folder';
import type { IoContext } from '../../io/object-reader';
import type { SourceLocation } from '../../io/store';
import { literally } from '../../io/url-patterns';
import { holdsData, TABLE_MARKS } from './marks';
import { TABLE_FORMATS } from '../registry';

export type FolderKind =
  | { kind: 'table'; format: string; isReadable: boolean }
  /** `files` holds data files, itself or in partitions. */
  | { kind: 'database' | 'files' | 'folder' };

type Lister = (path: string, cursor?: string) => Promise<Page>;

async function listing<T>(
  given: SourceLocation,
  { io, ticket }: IoContext,
  use: (list: Lister, name: string) => Promise<T>,
): Promise<T> {
  const folder = await io.openFolder(given.kind === 'url' ? { ...given, url: literally(given.url) } : given);
  const refuse = (): Promise<never> =>
    Promise.reject(fail('unsupported', 'this cannot be listed', { object: folder?.name }));
  if (!folder) return refuse();
  const list: Lister = async (path, cursor) => (await io.entries(folder.id, path, cursor, ticket)) ?? refuse();
  return use(list, folder.name).finally(() => io.close(folder.id));
}

export function browse(location: SourceLocation, cursor: string | undefined, context: IoContext): Promise<Page> {
  return listing(location, context, (list) => list('', cursor));
}

export function classify(location: SourceLocation, context: IoContext): Promise<FolderKind> {
  return listing<FolderKind>(location, context, async (list, name) => {
    const { entries, next } = await list('');
    for (const { format, folder, mark } of TABLE_MARKS) {
      // Behind many partitions, a table's own folders come on a later page.
      if (!folder || (next === undefined && !entries.some((entry) => entry.name === folder))) continue;
      if ((await list(folder)).entries.some((entry) => mark.test(folder + entry.name))) {
        return { kind: 'table', format, isReadable: Object.hasOwn(TABLE_FORMATS, format.toLowerCase()) };
      }
    }
    return { kind: name.endsWith('.db') ? 'database' : holdsData(entries) ? 'files' : 'folder' };
  });
}
