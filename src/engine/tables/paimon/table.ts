import { cancelled, fail } from '../../base/failure';
import { Memo } from '../../base/memo';
import type { Switches } from '../../base/optimisations';
import type { Vector } from '../../data/vector';
import type { IoContext } from '../../io/object-reader';
import type { FolderInfo } from '../../io/service';
import type { Query } from '../../query/plan';
import type { Keyed } from '../outline/buckets';
import { folds } from '../merge/plan';
import type { LakeTable, LakeTableInfo, RangeMap } from '../lake';
import type { TableVersion, Versions } from '../versions';
import { type Claim, SharedFolder } from '../opening/shared-folder';
import { type Deletes, idOf, type Part } from '../stitch/plan';
import type { Projection, Relation } from '../table';
import { mapRanges } from './explain/describe';
import type { Group } from './plan/groups';
import { findCompactions, readHistory } from './explain/history';
import { isKeyed } from './keyed/keys';
import { engineNameOf } from './keyed/rule';
import { mapGlobalIndexes } from './indexes/planning';
import type { Metadata } from './metadata/store';
import { optionNotices, refusalOf } from './metadata/options';
import { orcNotices } from './values/orc-values';
import { planGroups } from './plan/planning';
import { projectTable } from './plan/projection';
import { deletesOf, hiddenFieldsOf, partOf } from './plan/providers';
import { isEvolving, type Schema, tracksRows, writeDefaultOf } from './metadata/schema';
import { readAs, resolveState, type TableState } from './metadata/state';
import { SYSTEM_TABLES } from './explain/system-tables';
import { treeOf } from './explain/tree';
import { toField } from './metadata/types';
import { ROW_ID } from './plan/written';

const ROW_TRACKING = 'row_tracking';
const RECORDS = 'records';

function flavourOf(schema: Schema): string {
  if (schema.primaryKeys.length > 0) return 'primary-key';
  return isEvolving(schema) ? 'Data Evolution' : tracksRows(schema) ? 'row-tracking' : 'append';
}

/** A key that leaves out a partition key is unique only within a partition, as far as a read goes. */
const wholeKeyOf = ({ primaryKeys, partitionKeys }: Schema): string[] => [
  ...new Set([...primaryKeys, ...partitionKeys.map(({ name }) => name)]),
];

function infoOf({ own, readFrom, latestSchema, isUnmerged }: TableState): LakeTableInfo {
  const { branch, snapshot, schema } = own;
  const engine = isKeyed(schema) && !isUnmerged ? engineNameOf(own.writtenAs ?? schema) : undefined;
  const others = readFrom.filter((state) => state !== own).map((state) => state.branch.name);
  const facts = {
    Schema: String(schema.id),
    'Also reads': others.length > 0 ? `the branch ${others.join()}` : undefined,
    'Primary key': schema.primaryKeys.join(', ') || undefined,
    Merge: engine,
    Writer: snapshot?.json.optional('text', 'writerVersion')?.replace(/-[0-9a-f]{40}$/, ''),
    Comment: schema.json.optional('text', 'comment') || undefined,
  };
  return {
    kind: 'lake',
    name: branch.metadata.name,
    isRemote: branch.metadata.folder.isRemote,
    fields: schema.fields.map(toField),
    hiddenFields: hiddenFieldsOf(schema, isUnmerged ? 'records' : 'rows'),
    format: 'Paimon',
    flavour: flavourOf(schema),
    isStitched: isEvolving(schema),
    branch: branch.name,
    snapshot: snapshot && { id: snapshot.id, name: String(snapshot.id), timeMs: snapshot.timeMs },
    rowKey: isKeyed(schema) ? wholeKeyOf(schema).map((name) => [name]) : tracksRows(schema) ? [[ROW_ID]] : undefined,
    merge: engine === undefined ? undefined : { engine, folds: folds(engine) },
    partitionKeys: schema.partitionKeys.map(({ name }) => name),
    systemTables: [
      ...Object.keys(SYSTEM_TABLES),
      ...(tracksRows(schema) ? [ROW_TRACKING] : []),
      ...(isKeyed(schema) ? [RECORDS] : []),
    ],
    facts: Object.entries(facts).flatMap(([label, value]) => (value === undefined ? [] : [[label, value]])),
    properties: [...latestSchema.options],
    notices: [
      ...new Set(readFrom.flatMap((state) => [...state.branch.notices])),
      ...optionNotices(latestSchema),
      ...orcNotices(latestSchema),
    ],
  };
}

/** Equal for two states that read the same. A manifest list's name is unique, so it tells a recreated table apart. */
function identityOf({ readFrom, latestSchema }: TableState): string {
  const parts = readFrom.map(({ branch, snapshot, schema }) => [
    branch.name,
    snapshot?.json.entries(),
    schema.json.entries(),
  ]);
  return JSON.stringify([parts, latestSchema.id]);
}

export class PaimonTable implements LakeTable {
  readonly info: LakeTableInfo;
  readonly folder: FolderInfo;
  readonly versions: Versions;
  readonly keyed?: Keyed;
  private readonly planned = new Memo<'all', Group[]>();

  private constructor(
    private readonly shared: SharedFolder,
    private readonly state: TableState,
    private readonly claim?: Claim,
  ) {
    const { own } = state;
    const { metadata } = own.branch;
    this.info = infoOf(state);
    this.folder = metadata.folder;
    this.versions = {
      history: (extent, context) => readHistory(own, extent === 'whole', context),
      at: async (version, context) => new PaimonTable(shared, await resolveState(metadata, version, context)),
      withFilesOf: async (version, context) =>
        new PaimonTable(shared, readAs(await resolveState(metadata, version, context), own.schema)),
      metadataTree: () => own.snapshot && treeOf(own, own.snapshot),
      properties: () => Promise.resolve([...own.schema.options]),
    };
    this.keyed = this.info.merge && {
      records: () => this.unmerged(),
      buckets: async (context) => (await import('./keyed/buckets')).bucketsOf(await this.groups(context)),
    };
  }

  static async open(metadata: Metadata, version: TableVersion, context: IoContext): Promise<PaimonTable> {
    const [state, shared] = [
      await resolveState(metadata, version, context),
      new SharedFolder(context.io, metadata.folder),
    ];
    return new PaimonTable(shared, state, shared.claim());
  }

  async refresh(version: TableVersion, context: IoContext): Promise<PaimonTable> {
    const { shared, claim } = this;
    const state = await resolveState(this.state.own.branch.metadata, version, context);
    if (shared.isClosed) throw cancelled();
    return identityOf(state) === identityOf(this.state) && claim?.isHeld
      ? this
      : new PaimonTable(shared, state, shared.claim());
  }

  async close(): Promise<void> {
    await this.claim?.release();
  }

  async project(query: Query, switches: Switches, context: IoContext): Promise<Projection> {
    const refusal = refusalOf(this.state.latestSchema, this.info.name);
    if (refusal) throw refusal;
    return projectTable(this.state, query, switches, context);
  }

  systemTable(name: string, context: IoContext): Promise<Relation> {
    if (name === ROW_TRACKING) return Promise.resolve(this.showingHidden(0, 2));
    if (name === RECORDS) return Promise.resolve(this.unmerged().showingHidden(2, 5));
    return SYSTEM_TABLES[name](this.info, this.state, context);
  }

  async rangeMap(context: IoContext): Promise<RangeMap> {
    const { own } = this.state;
    const groups = await this.groups(context);
    const map = mapRanges(
      groups,
      own.schema,
      this.info.isStitched ? await findCompactions(own, groups, context) : new Map(),
    );
    return mapGlobalIndexes(map, groups, context);
  }

  async deletesOf(range: number, context: IoContext): Promise<Deletes[]> {
    return deletesOf((await this.groups(context))[range]);
  }

  writeDefault(column: string): Vector | undefined {
    return writeDefaultOf(this.state.own.schema, column);
  }

  async partOf(id: string, context: IoContext): Promise<Part> {
    for (const group of await this.groups(context)) {
      const file = group.files.find(
        (candidate) => id.endsWith(candidate.entry.name) && idOf(partOf(group, candidate)) === id,
      );
      if (file) return partOf(group, file);
    }
    throw fail('not-found', 'this snapshot has no such file', { object: id });
  }

  private groups(context: IoContext): Promise<Group[]> {
    return this.planned.get('all', context.ticket, () => planGroups(this.state, context));
  }

  private unmerged(): PaimonTable {
    return new PaimonTable(this.shared, { ...this.state, readFrom: [this.state.own], isUnmerged: true });
  }

  private showingHidden(start: number, end: number): Relation {
    const { fields, hiddenFields } = this.info;
    return {
      info: { ...this.info, fields: [...fields, ...hiddenFields.slice(start, end)] },
      project: (query, switches, context) => {
        const columns = query.columns.map((column) =>
          column.hidden || column.path[0] < fields.length
            ? column
            : { ...column, hidden: true, path: [start + column.path[0] - fields.length] },
        );
        return this.project({ ...query, columns }, switches, context);
      },
    };
  }
}
