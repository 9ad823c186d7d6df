// The files that were read, said so that another engine finds the same ones.
import { publicName } from '../io/address';
import type { SourceLocation } from '../io/store';
import { expandUrl, globOf, hasPattern } from '../io/url-patterns';
import { isHidden } from '../tables/opening/marks';
import type { Projection, TableInfo } from '../tables/table';

export interface Files {
  /** A folder with its slash, or nothing. */
  root: string;
  /** Each file, from the root. */
  paths: string[];
  /** Finds them from the root, with some hidden files. Its only marks are `*`, and `**` at its start. */
  pattern?: string;
}

export const AT_ANY_DEPTH = '**/';

const ENDING = /\.[a-z]+(\.(gz|zst))?$/i;
const PLAIN_GLOB = /^(\*\*\/[^/]+|((?!\*\*).)+)\.[a-z]+$/is;

function listed(all: string[]): Files {
  let root = all[0].slice(0, all[0].lastIndexOf('/') + 1);
  const isShared = (): boolean => all.every((path) => path.startsWith(root));
  while (!isShared()) root = root.replace(/[^/]*\/$/, '');
  return { root, paths: all.map((path) => path.slice(root.length)) };
}

/** Undefined where only a list is sure to leave out what we did. */
function patternOf(paths: readonly string[], glob: string, isText: boolean): string | undefined {
  if (paths.some((path) => isHidden(path))) return undefined;
  if (!/^\*\*(\/\*)?$/.test(glob)) return PLAIN_GLOB.test(glob) && !/[?[\]{}\\]/.test(glob) ? glob : undefined;
  const [ending, ...others] = new Set(paths.map((path) => ENDING.exec(path)?.[0] ?? ''));
  if (others.length === 0 && ending) return `${AT_ANY_DEPTH}*${ending}`;
  // A stray file fails a reader of Parquet, but may pass for text.
  return isText ? undefined : `${AT_ANY_DEPTH}*`;
}

export function filesOf(location: SourceLocation, info: TableInfo, { units, lake }: Projection): Files {
  if (info.kind === 'file' || info.branch !== undefined || !lake) return listed([info.name]);
  const url = location.kind === 'url' ? location.url : '';
  const isGlob = globOf(url) !== undefined;
  if (location.kind === 'list' || (hasPattern(url) && !isGlob)) {
    const items = location.kind === 'list' ? location.items : [{ kind: 'url' as const, url }];
    return listed(items.flatMap((item) => (item.kind === 'url' ? expandUrl(item.url).map(publicName) : item.path)));
  }
  const paths = [...new Set(units.map((_, unit) => lake.describe(unit).files[0].id))];
  if (location.kind === 'files' && location.arePicked) return listed(paths);
  const given = isGlob ? publicName(url) : `${info.name.replace(/\/$/, '')}/**`;
  const start = isGlob ? given.lastIndexOf('/', given.search(/(?<!\\)[*{]/)) + 1 : given.length - 2;
  return { root: given.slice(0, start), paths, pattern: patternOf(paths, given.slice(start), info.text !== undefined) };
}
