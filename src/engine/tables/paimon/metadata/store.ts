// The files under a table's folder that say what it holds. Manifests never change, so they are remembered.
import { corrupt, locate } from '../../../base/failure';
import { Memo } from '../../../base/memo';
import type { IoContext } from '../../../io/object-reader';
import type { FolderInfo } from '../../../io/service';
import type { Purpose } from '../../../profile/requests';
import type { TableEntry } from '../../lake';
import { asNamedByTable } from '../../stitch/open-part';
import { manifestRecords } from './manifest-records';
import {
  type DeletionVector,
  type FileEntry,
  type IndexManifest,
  type ManifestMeta,
  toFileEntry,
  toIndexManifest,
  toManifestMeta,
} from './manifests';
import type { Snapshot } from './snapshot';

const REMEMBERED_MANIFESTS = 2000;

export class Metadata {
  private readonly lists = new Memo<string, ManifestMeta[]>(REMEMBERED_MANIFESTS);
  private readonly manifests = new Memo<string, FileEntry[]>(REMEMBERED_MANIFESTS);
  private readonly indexes = new Memo<string, IndexManifest>(16);

  /** `root` leads from the folder to the table: empty, or ending in a slash. */
  constructor(
    readonly folder: FolderInfo,
    readonly root = '',
    readonly entry?: TableEntry,
  ) {}

  get name(): string {
    return this.nameOf('').slice(0, -1);
  }

  nameOf(path: string): string {
    return `${this.folder.name}/${this.root}${path}`;
  }

  async read<T>(
    path: string,
    purpose: Purpose,
    { io, ticket }: IoContext,
    parse: (bytes: Uint8Array) => T | Promise<T>,
  ): Promise<T> {
    const bytes = await io.readFile({ folder: this.folder.id, paths: [this.root + path] }, purpose, ticket);
    try {
      return await parse(bytes);
    } catch (error) {
      throw locate(error, { object: this.nameOf(path) });
    }
  }

  list(path: string, { io, ticket }: IoContext): Promise<string[] | undefined> {
    return io.list(this.folder.id, this.root + path, ticket);
  }

  manifestList(name: string, context: IoContext): Promise<ManifestMeta[]> {
    return this.lists.get(name, context.ticket, () =>
      this.records(name, context, (records) => records.map(toManifestMeta)),
    );
  }

  async manifestsOf(snapshot: Snapshot | undefined, context: IoContext): Promise<ManifestMeta[]> {
    return (await Promise.all(snapshot?.manifestLists.map((list) => this.manifestList(list, context)) ?? [])).flat();
  }

  entriesOf({ name, addedFiles, removedFiles }: ManifestMeta, context: IoContext): Promise<FileEntry[]> {
    return this.manifests.get(name, context.ticket, () =>
      this.records(name, context, (records) => {
        if (records.length === addedFiles + removedFiles) return records.map(toFileEntry);
        throw corrupt(`it has ${records.length} entries, where its list records ${addedFiles + removedFiles}`);
      }),
    );
  }

  async deletionVectorsOf(
    snapshot: Pick<Snapshot, 'indexManifest'> | undefined,
    context: IoContext,
  ): Promise<Map<string, DeletionVector>> {
    return (await this.indexManifestOf(snapshot, context)).deletionVectors;
  }

  async indexManifestOf(
    snapshot: Pick<Snapshot, 'indexManifest'> | undefined,
    context: IoContext,
  ): Promise<IndexManifest> {
    const name = snapshot?.indexManifest;
    return name === undefined
      ? toIndexManifest([])
      : this.indexes.get(name, context.ticket, () => this.records(name, context, toIndexManifest));
  }

  private records<T>(name: string, context: IoContext, convert: (records: unknown[]) => T): Promise<T> {
    const path = `manifest/${name}`;
    return this.read(path, 'manifest', context, async (bytes) =>
      convert(await manifestRecords(this.nameOf(path), bytes, context)),
    ).catch(asNamedByTable);
  }
}
