// The files that one metadata file leads to. Manifests never change, so they are remembered.
import { obtain } from '../../../base/collections';
import { corrupt, locate } from '../../../base/failure';
import { Memo } from '../../../base/memo';
import { type RowRanges, touches } from '../../../data/row-ranges';
import { readAvro } from '../../../formats/registry';
import { publicName } from '../../../io/address';
import { isAbsolute } from '../../../io/folders/folder';
import type { IoContext } from '../../../io/object-reader';
import type { FolderInfo } from '../../../io/service';
import type { Purpose } from '../../../profile/requests';
import { Fields } from '../../decoding/record';
import { asNamedByTable } from '../../stitch/open-part';
import {
  type ContentFile,
  isDraft,
  type Listing,
  type Manifest,
  refuseEncrypted,
  toContentFiles,
  toManifest,
} from './manifests';
import { type Snapshot, TableMetadata } from './table-metadata';
import { Paths } from './paths';
import { replacedField, type Schema } from './schema';

const REMEMBERED_LISTS = 250;
const REMEMBERED_MANIFESTS = 2000;

/** A version 1 snapshot may name its manifests itself, and say nothing of them. */
function bareManifest(path: string, { name }: Snapshot): Manifest {
  const unknown = { bytes: undefined, spec: undefined, firstRowId: undefined, summaries: undefined };
  const uncounted = { addedFiles: undefined, keptFiles: undefined, removedFiles: undefined };
  const record = new Fields({ manifest_path: path }, 'a snapshot');
  return { ...unknown, ...uncounted, path, holdsDeletes: false, sequence: 0, snapshot: BigInt(name), record };
}

export class ManifestStore {
  readonly paths: Paths;
  private readonly lists = new Memo<string, Listing>(REMEMBERED_LISTS);
  private readonly manifests = new Memo<string, ContentFile[]>(REMEMBERED_MANIFESTS);
  private readonly retyped = new Map<number, ManifestStore>();

  constructor(
    readonly folder: FolderInfo,
    readonly metadata: TableMetadata,
    private readonly base?: ManifestStore,
  ) {
    this.paths = new Paths(folder.id, metadata.location, metadata.version >= 4);
  }

  /** REPLACE TABLE keeps a field's id by its name, whatever its new type. Older manifests hold the old type. */
  typedBy(schema: Schema): ManifestStore {
    if (this.base) return this.base.typedBy(schema);
    if (!replacedField(schema, this.metadata.currentSchema)) return this;
    const make = (): ManifestStore =>
      new ManifestStore(this.folder, new TableMetadata(this.metadata.json, schema), this);
    return obtain(this.retyped, schema.id, make);
  }

  /** For messages. */
  nameOf(recorded: string): string {
    const id = this.paths.idOf(recorded);
    return isAbsolute(id) ? publicName(id) : `${this.folder.name}/${id}`;
  }

  async read<T>(
    recorded: string,
    purpose: Purpose,
    { io, ticket }: IoContext,
    parse: (bytes: Uint8Array) => Promise<T>,
  ): Promise<T> {
    const bytes = await io.readFile(this.paths.refer(recorded), purpose, ticket).catch(asNamedByTable);
    return this.located(recorded, () => parse(bytes));
  }

  async listingOf(snapshot: Snapshot | undefined, context: IoContext): Promise<Listing> {
    if (!snapshot) return { manifests: [], files: [] };
    const { json, summary, name } = snapshot;
    refuseEncrypted(json, `snapshot ${name}`, this.folder.name);
    const [list, root] = [json.optional('text', 'manifest-list'), json.optional('text', 'root-manifest')];
    if (root !== undefined) {
      const own = {
        path: root,
        bytes: undefined,
        sequence: snapshot.sequence,
        snapshot: BigInt(name),
        firstRowId: undefined,
      };
      return this.lists.get(root, context.ticket, () => this.draftListing(own, [], context));
    }
    if (list === undefined) {
      return { manifests: json.texts('manifests').map((path) => bareManifest(path, snapshot)), files: [] };
    }
    return this.lists.get(list, context.ticket, () =>
      this.read(list, 'manifest', context, async (bytes) => {
        const { records } = await readAvro(bytes);
        if (records.length === 0 && Number(summary.get('total-records')) > 0) {
          throw corrupt('it lists no manifest, although its snapshot has rows');
        }
        return { manifests: records.map((record) => toManifest(record, this.metadata)), files: [] };
      }),
    );
  }

  /** Those that it marks as removed too. */
  async filesOf(manifest: Manifest, context: IoContext): Promise<ContentFile[]> {
    const { path, format = 'avro', sequence, firstRowId, record } = manifest;
    refuseEncrypted(record, 'this manifest', this.nameOf(path));
    const mask = isDraft(record)
      ? await this.located(path, async () => (await import('../draft/entries')).maskOf(manifest))
      : [];
    return this.manifests.get([sequence, firstRowId, path, mask].join(' '), context.ticket, async () => {
      if (format === 'avro')
        return this.read(path, 'manifest', context, (bytes) => this.avroFiles(bytes, manifest, mask));
      const { manifests, files } = await this.draftListing(manifest, mask, context);
      if (manifests.length > 0) throw corrupt('a leaf manifest lists a manifest', { object: this.nameOf(path) });
      return files;
    });
  }

  private async avroFiles(bytes: Uint8Array, manifest: Manifest, mask: RowRanges): Promise<ContentFile[]> {
    const { addedFiles = 0, keptFiles = 0, removedFiles = 0 } = manifest;
    const { records, textOf } = await readAvro(bytes);
    const listed = addedFiles + keptFiles + removedFiles;
    // Either figure alone is wrong in some tables that other readers accept.
    if (records.length < listed && bytes.length < (manifest.bytes ?? 0)) {
      throw corrupt(`it is cut short: it has ${records.length} entries, where its list records ${listed}`);
    }
    const files = toContentFiles(
      records,
      manifest,
      manifest.spec ?? this.metadata.spec(Number(textOf('partition-spec-id'))),
    );
    return mask.length === 0
      ? files
      : files.map((file, i) => (touches(mask, i, i + 1) ? { ...file, status: 'removed' } : file));
  }

  private draftListing(
    manifest: Pick<Manifest, 'path' | 'bytes' | 'sequence' | 'snapshot' | 'firstRowId'>,
    mask: RowRanges,
    context: IoContext,
  ): Promise<Listing> {
    return this.located(manifest.path, async () => {
      const [{ readRecords }, { toListing }] = await Promise.all([
        import('../draft/records'),
        import('../draft/entries'),
      ]);
      return toListing(
        await readRecords(this.paths.refer(manifest.path, manifest.bytes), context),
        this.metadata,
        manifest,
        mask,
      );
    });
  }

  private located<T>(recorded: string, work: () => Promise<T>): Promise<T> {
    return work().catch((error: unknown) => Promise.reject(locate(error, { object: this.nameOf(recorded) })));
  }
}
