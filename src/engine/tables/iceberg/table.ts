import { compareBytes } from '../../base/bytes';
import { cancelled, fail, locate } from '../../base/failure';
import { Memo } from '../../base/memo';
import type { Switches } from '../../base/optimisations';
import type { Vector } from '../../data/vector';
import type { IoContext } from '../../io/object-reader';
import type { FolderInfo } from '../../io/service';
import type { Query } from '../../query/plan';
import type { LakeTable, LakeTableInfo, RangeMap } from '../lake';
import { Fields } from '../decoding/record';
import { type Claim, SharedFolder } from '../opening/shared-folder';
import type { Deletes, Part } from '../stitch/plan';
import type { Projection, Relation } from '../table';
import type { TableVersion, Versions } from '../versions';
import { defaultOf } from './metadata/defaults';
import { deletesOf } from './deletes/sources';
import { filesOf, mapRanges } from './explain/describe';
import type { FoundMetadata } from './metadata/find-metadata';
import { historyOf, propertiesAt } from './explain/history';
import { TableMetadata } from './metadata/table-metadata';
import { nameOf } from './metadata/paths';
import { planTasks, type Task } from './plan/planning';
import { projectTable } from './plan/projection';
import { hiddenFieldsOf, partOf, ROW_ID } from './plan/providers';
import { toField } from './metadata/schema';
import { readAs, resolveState, type TableState } from './metadata/state';
import { ManifestStore } from './metadata/store';
import { SYSTEM_TABLES } from './explain/system-tables';
import { treeOf } from './explain/tree';

const EXPERIMENTAL =
  'Iceberg v4 is experimental here: its spec is a draft, and no released writer exists to check this reader against.';

/** Finds the table's current metadata afresh. Undefined if there is none any more. */
export type Finder = (context: IoContext) => Promise<FoundMetadata | undefined>;

/** One metadata file, and the way to the next. */
interface Origin {
  shared: SharedFolder;
  find: Finder;
  found: FoundMetadata;
}

function rowKeyOf({ snapshot, schema }: TableState): string[][] | undefined {
  const identifiers = schema.identifierIds.map((id) => schema.paths.get(id)?.map(({ name }) => name) ?? []);
  // An update by an equality delete gives its row a new id, so identifier fields come first.
  if (identifiers.length > 0 && identifiers.every(({ length }) => length > 0)) return identifiers;
  return snapshot?.json.raw('first-row-id') === undefined ? undefined : [[ROW_ID]];
}

function infoOf(state: TableState, { path, notices }: FoundMetadata): LakeTableInfo {
  const { store, branch, snapshot, schema } = state;
  const { metadata, folder } = store;
  const isDraft = metadata.version >= 4;
  const partitionKeys = metadata.specs
    .get(metadata.defaultSpecId)
    ?.fields.flatMap(({ name, sourceId = -1, transform, declared }) => {
      const column =
        metadata
          .pathOf(sourceId)
          ?.map((field) => field.name)
          .join('.') ?? name;
      return transform.kind === 'void' ? [] : [transform.kind === 'identity' ? column : `${declared}(${column})`];
    });
  const facts = {
    Sequence: snapshot && metadata.version > 1 ? String(snapshot.sequence) : undefined,
    Schema: String(schema.id),
    Specs: metadata.specs.size > 1 ? String(metadata.specs.size) : undefined,
    Metadata: path && nameOf(path),
    Location: metadata.location,
    Writer: snapshot?.summary.get('engine-name'),
  };
  return {
    kind: 'lake',
    name: folder.name,
    isRemote: folder.isRemote,
    fields: schema.fields.map(toField),
    hiddenFields: hiddenFieldsOf(store).map(toField),
    format: 'Iceberg',
    flavour: `v${metadata.version}${isDraft ? ' (experimental)' : ''}`,
    isStitched: isDraft,
    branch,
    snapshot: snapshot && { id: snapshot.id, name: snapshot.name, timeMs: snapshot.timeMs },
    rowKey: rowKeyOf(state),
    partitionKeys: partitionKeys ?? [],
    systemTables: Object.keys(SYSTEM_TABLES),
    facts: Object.entries(facts).flatMap(([label, value]) => (value === undefined ? [] : [[label, value]])),
    properties: [...metadata.properties],
    notices: isDraft ? [...notices, EXPERIMENTAL] : notices,
  };
}

/** Parts of a metadata file are only looked at when they are needed, so their faults are given its name here. */
async function blaming<T>(folder: FolderInfo, { path }: FoundMetadata, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw locate(error, { object: path === undefined ? folder.name : `${folder.name}/${path}` });
  }
}

async function storeOf(folder: FolderInfo, found: FoundMetadata): Promise<ManifestStore> {
  return new ManifestStore(folder, await blaming(folder, found, () => TableMetadata.parse(found.bytes)));
}

export class IcebergTable implements LakeTable {
  readonly info: LakeTableInfo;
  readonly folder: FolderInfo;
  readonly versions: Versions;
  private readonly planned = new Memo<'all', Task[]>();

  private constructor(
    private readonly origin: Origin,
    private readonly state: TableState,
    private readonly claim?: Claim,
  ) {
    const { store, snapshot, schema } = state;
    this.info = infoOf(state, origin.found);
    this.folder = store.folder;
    this.versions = {
      history: () => this.blaming(() => historyOf(state)),
      at: (version) => this.blaming(() => new IcebergTable(origin, resolveState(store, version))),
      withFilesOf: (version) =>
        this.blaming(() => new IcebergTable(origin, readAs(resolveState(store, version), schema))),
      metadataTree: () => snapshot && treeOf(store, snapshot),
      properties: (context) => propertiesAt(state, context),
    };
  }

  static async open(
    folder: FolderInfo,
    find: Finder,
    found: FoundMetadata,
    version: TableVersion,
    { io }: IoContext,
  ): Promise<IcebergTable> {
    const state = await blaming(folder, found, async () => resolveState(await storeOf(folder, found), version));
    const shared = new SharedFolder(io, folder);
    return new IcebergTable({ shared, find, found }, state, shared.claim());
  }

  async refresh(version: TableVersion, context: IoContext): Promise<IcebergTable | undefined> {
    const { origin, state: before } = this;
    const found = await origin.find(context);
    if (!found) return undefined;
    const isUnchanged = compareBytes(found.bytes, origin.found.bytes) === 0;
    const state = resolveState(isUnchanged ? before.store : await storeOf(this.folder, found), version);
    if (origin.shared.isClosed) throw cancelled();
    const isSame = (['store', 'branch', 'snapshot', 'schema'] as const).every((key) => state[key] === before[key]);
    return isSame && this.claim?.isHeld ? this : new IcebergTable({ ...origin, found }, state, origin.shared.claim());
  }

  async close(): Promise<void> {
    await this.claim?.release();
  }

  project(query: Query, switches: Switches, context: IoContext): Promise<Projection> {
    return this.blaming(() => projectTable(this.state, query, switches, context));
  }

  systemTable(name: string, context: IoContext): Promise<Relation> {
    return this.blaming(() => SYSTEM_TABLES[name](this.info, this.state, context));
  }

  async rangeMap(context: IoContext): Promise<RangeMap> {
    return mapRanges(this.state, await this.tasks(context));
  }

  async deletesOf(range: number, context: IoContext): Promise<Deletes[]> {
    return deletesOf(this.state.store, (await this.tasks(context))[range]);
  }

  writeDefault(column: string): Vector | undefined {
    const { fields, json } = this.state.schema;
    const index = fields.findIndex(({ name }) => name === column);
    const recorded = new Fields(json.list('fields')[index], 'a field').raw('write-default');
    return recorded === undefined ? undefined : defaultOf(fields[index], recorded);
  }

  async partOf(id: string, context: IoContext): Promise<Part> {
    const { store } = this.state;
    for (const { file } of await this.tasks(context)) {
      const own = filesOf(file).find(({ path }) => store.paths.idOf(path) === id);
      if (own) return partOf(store, own, file);
    }
    throw fail('not-found', 'this snapshot has no such file', { object: id });
  }

  private blaming<T>(work: () => T | Promise<T>): Promise<T> {
    return blaming(this.folder, this.origin.found, work);
  }

  private tasks(context: IoContext): Promise<Task[]> {
    return this.planned.get('all', context.ticket, () => planTasks(this.state, context));
  }
}
