// From the addresses that a table records to where its files lie now. A table is often not where it says.
import { fail } from '../../../base/failure';
import { publicName } from '../../../io/address';
import { isAbsolute } from '../../../io/folders/folder';
import type { FileRef } from '../../../io/folders/open-folder';

const SCHEME = /^[a-z][a-z0-9+.-]*:(\/\/)?/i;
const SCHEME_AND_HOST = /^[a-z][a-z0-9+.-]*:(\/\/[^/]*)?/i;
/** Such a name was made once, so whatever bears it under the same folders is the same file. */
const UNIQUE_NAME = /([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16})[^/]*$/i;

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

const hasHost = (path: string): boolean => /^[a-z][a-z0-9+.-]*:\/\/[^/]/i.test(path);

/** Two addresses, less what writers spell in several ways: the scheme, and a host that one of them leaves out. */
function comparable(a: string, b: string): string[] {
  const start = hasHost(a) && hasHost(b) ? SCHEME : SCHEME_AND_HOST;
  return [a, b].map((path) => path.replace(start, '').replace(/^\.\//, ''));
}

export class Paths {
  private readonly prefix: string | undefined;

  constructor(
    private readonly folder: number,
    location: string | undefined,
    private readonly mayBeRelative: boolean,
  ) {
    this.prefix = location?.replace(/\/*$/, '/');
  }

  /** Its path from the table's folder. Undefined for one that is recorded as lying elsewhere. */
  within(recorded: string): string | undefined {
    const { prefix } = this;
    if (prefix !== undefined && recorded.startsWith(prefix)) return recorded.slice(prefix.length).replace(/^\/+/, '');
    if (this.mayBeRelative && !isAbsolute(recorded)) return recorded;
    const [path, start] = comparable(recorded, prefix ?? '');
    return prefix !== undefined && path.startsWith(start) ? path.slice(start.length).replace(/^\/+/, '') : undefined;
  }

  /** What views and evidence call the file. */
  idOf(recorded: string): string {
    return this.within(recorded) ?? recorded;
  }

  refer(recorded: string, size?: number): FileRef {
    const own = this.within(recorded);
    const moved = own === undefined && UNIQUE_NAME.test(recorded) && /^.*\/((?:meta)?data\/.+)$/s.exec(recorded)?.[1];
    const paths =
      own === undefined ? [recorded, ...(moved ? [moved] : [])] : [own, ...(isAbsolute(recorded) ? [recorded] : [])];
    return { folder: this.folder, paths, size, isSizeLoose: true };
  }

  /** Whether both lie under the table's location as it is spelt, so that their order as text means something. */
  arePlain(...recorded: string[]): boolean {
    return recorded.every((path) => this.prefix !== undefined && path.startsWith(this.prefix));
  }

  /** What a delete file must know of a data file to tell whether it is the one meant. */
  targetOf(recorded: string): Target {
    const isUnique = UNIQUE_NAME.test(recorded);
    const tail = this.within(recorded) ?? (isUnique ? /^.*\/(data\/.+)$/s.exec(recorded)?.[1] : undefined);
    return { recorded, tail, isUnique, prefix: this.prefix };
  }
}

export interface Target {
  recorded: string;
  /** Its path within the table, and whether that alone proves a file to be the same. */
  tail: string | undefined;
  isUnique: boolean;
  /** The table's location. */
  prefix: string | undefined;
}

/** Tools that move a table rewrite its manifests, but may leave the old addresses in its delete files. */
export function isTarget(reference: string, { recorded, tail, isUnique, prefix }: Target): boolean {
  if (reference === recorded) return true;
  const [named, own] = comparable(reference, recorded);
  if (named === own) return true;
  if (tail === undefined || !`/${reference}`.endsWith(`/${tail}`)) return false;
  if (isUnique) return true;
  if (!tail.startsWith('data/') || (prefix !== undefined && reference.startsWith(prefix))) return false;
  throw fail(
    'unsupported',
    `a delete names ${publicName(reference)}, which may be this file's old address, or another file`,
    {
      object: tail,
      advice: 'If the table was moved, rewrite the paths in its position delete files too.',
    },
  );
}
