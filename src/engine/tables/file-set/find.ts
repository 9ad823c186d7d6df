// Walks a folder for the files of a set, and gives up early on one that is better browsed.
import { fail } from '../../base/failure';
import { placeOf } from '../../io/address';
import type { IoContext } from '../../io/object-reader';
import type { FolderInfo } from '../../io/service';
import type { Glob } from '../../io/url-patterns';
import { ANY_TABLE_MARK, holdsData } from '../opening/marks';
import { type Found, refuseTables } from './listing';

/** Five pages of a bucket's listing. */
const UNASKED_FILES = 5000;

export interface Search {
  glob?: Glob;
  /** The user can choose from the folder instead, so a store's folder of mere folders is not walked far. */
  mayBrowse?: boolean;
}

const tooWide = (object: string, cause: string): Error =>
  fail('limit', cause, { object, advice: 'Choose from within it, or end its address with /**.', remedy: 'browse' });

/** Undefined where the store cannot list. */
export async function findFiles(
  { id, name, isRemote }: FolderInfo,
  { glob, mayBrowse }: Search,
  { io, ticket }: IoContext,
): Promise<Found | undefined> {
  const top = mayBrowse && isRemote && !glob ? await io.entries(id, '', undefined, ticket) : undefined;
  if (top?.entries.length === 0 && top.next === undefined) return { paths: [] };
  const isWary = top !== undefined && !holdsData(top.entries);
  const bounds = { only: glob?.only, isShallow: glob?.isShallow, limit: isWary ? UNASKED_FILES : Infinity };
  const walk = await io.walk(id, { ...bounds, mark: ANY_TABLE_MARK }, ticket);
  if (!walk) return undefined;
  if (walk.isWhole && !(isWary && placeOf(name)?.key === '')) return { ...walk, spelt: glob?.spelt };
  refuseTables(name, walk.paths);
  const beneath = walk.isWhole ? '' : `, and more than ${UNASKED_FILES} files beneath`;
  throw tooWide(name, `this holds no data at its top${beneath}`);
}
