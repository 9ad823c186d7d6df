// Which of a folder's metadata files is the table's current one. Only a catalog knows that for certain.
import { fromUtf8 } from '../../../base/bytes';
import { fail, toFailure } from '../../../base/failure';
import type { IoContext } from '../../../io/object-reader';
import type { FolderInfo } from '../../../io/service';
import { METADATA_FILE } from '../../opening/marks';
import { TableMetadata } from './table-metadata';
import { nameOf } from './paths';

const HINT = 'version-hint.text';
const ENDINGS = ['.metadata.json', '.gz.metadata.json', '.metadata.json.gz'];

export interface FoundMetadata {
  /** From the table's folder. Absent for what a catalog sent. */
  path: string | undefined;
  bytes: Uint8Array;
  notices: string[];
}

const versionOf = (name: string): number => Number(/^v?(\d{1,15})[-.]/.exec(name)?.[1] ?? -1);

/** As a table with no catalog names its files. */
const isByPath = (name: string): boolean => /^v\d+\./.test(name);

async function updateTimeOf({ bytes }: FoundMetadata): Promise<number> {
  return (await TableMetadata.parse(bytes)).json.optional('number', 'last-updated-ms') ?? 0;
}

function withDoubt(found: FoundMetadata, names: readonly string[]): FoundMetadata {
  const other = names
    .filter((name) => !isByPath(name))
    .sort()
    .at(-1);
  if (other === undefined || !isByPath(nameOf(found.path ?? ''))) return found;
  const notice = `This is the table as of ${found.path}. A catalog has written metadata here too, such as ${other}, which may be later.`;
  return { ...found, notices: [notice] };
}

class Search {
  constructor(
    private readonly folder: FolderInfo,
    private readonly context: IoContext,
  ) {}

  async find(): Promise<FoundMetadata | undefined> {
    const bytes = (await this.read(HINT))?.bytes;
    const hint = bytes && bytes.length < 1000 ? fromUtf8(bytes).trim() : '';
    const hinted = await this.follow(hint);
    // A remote folder of manifests may take many pages to list.
    if (hinted && this.folder.isRemote) return hinted;
    const { io, ticket } = this.context;
    const names = (await io.list(this.folder.id, 'metadata', ticket))?.filter((name) => METADATA_FILE.test(name));
    if (hinted) return withDoubt(hinted, names ?? []);
    const found = names ? await this.latestOfBoth(names) : await this.latestFrom(1);
    if (found || hint === '') return found;
    throw fail('not-found', 'it names no metadata file that exists', {
      object: `${this.folder.name}/metadata/${HINT}`,
      advice: 'Open the table by its metadata file.',
    });
  }

  private async follow(hint: string): Promise<FoundMetadata | undefined> {
    if (/^\d{1,15}$/.test(hint)) return (await this.latestFrom(Number(hint))) ?? this.readStem(hint, ENDINGS);
    return /^[\w.-]+$/.test(hint) ? this.readStem(hint, METADATA_FILE.test(hint) ? [''] : ENDINGS) : undefined;
  }

  /** A hint is written after its commit, and so may lag. */
  private async latestFrom(first: number): Promise<FoundMetadata | undefined> {
    let found = await this.readStem(`v${first}`, ENDINGS);
    for (let version = first + 1; found; version++) {
      const next = await this.readStem(`v${version}`, ENDINGS.slice(0, 2));
      if (!next) break;
      found = next;
    }
    return found;
  }

  /** A table that was moved into a catalog starts its numbers afresh, under names of another kind. */
  private async latestOfBoth(names: readonly string[]): Promise<FoundMetadata | undefined> {
    const own = await this.newest(names.filter(isByPath));
    const listed = await this.newest(names.filter((name) => !isByPath(name)));
    if (!own || !listed) return own ?? listed;
    const [ownTime, listedTime] = await Promise.all([own, listed].map(updateTimeOf));
    return listedTime >= ownTime ? listed : withDoubt(own, names);
  }

  private async newest(names: readonly string[]): Promise<FoundMetadata | undefined> {
    const last = names.reduce((most, name) => Math.max(most, versionOf(name)), -1);
    const newest = names.filter((name) => versionOf(name) === last).sort();
    if (newest.length > 1) {
      throw fail('unsupported', `only its catalog knows which is current of ${newest.slice(0, 4).join(' and ')}`, {
        object: this.folder.name,
        advice: 'Open one of those files in metadata/, or open the table through its catalog.',
      });
    }
    const found = newest.length > 0 ? await this.read(newest[0]) : undefined;
    if (!found || isByPath(newest[0])) return found;
    const notice = `This is the table as of its highest-numbered metadata file, ${newest[0]}. Only its catalog knows whether that was committed.`;
    return { ...found, notices: [notice] };
  }

  private async readStem(stem: string, endings: readonly string[]): Promise<FoundMetadata | undefined> {
    for (const ending of endings) {
      const found = await this.read(stem + ending);
      if (found) return found;
    }
    return undefined;
  }

  /** Some stores deny a missing key, and some servers answer every path with a page. */
  private async read(name: string): Promise<FoundMetadata | undefined> {
    const [{ io, ticket }, path] = [this.context, `metadata/${name}`];
    try {
      const bytes = await io.readFile({ folder: this.folder.id, paths: [path] }, 'snapshot', ticket);
      return /^\s*</.test(fromUtf8(bytes.subarray(0, 64))) ? undefined : { path, bytes, notices: [] };
    } catch (error) {
      const { kind } = toFailure(error);
      if (kind === 'not-found' || (kind === 'denied' && this.folder.isRemote)) return undefined;
      throw error;
    }
  }
}

/** Undefined if the folder is no Iceberg table. */
export const findMetadata = (folder: FolderInfo, context: IoContext): Promise<FoundMetadata | undefined> =>
  new Search(folder, context).find();
