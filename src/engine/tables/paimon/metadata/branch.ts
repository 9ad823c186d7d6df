// One branch's schemas, snapshots and tags, found without listing where the store can't.
import { fromUtf8 } from '../../../base/bytes';
import { badQuery, corrupt, fail, toFailure } from '../../../base/failure';
import { Memo } from '../../../base/memo';
import type { IoContext } from '../../../io/object-reader';
import { asNamedByTable } from '../../stitch/open-part';
import { type Head, headOf } from './head';
import type { Metadata } from './store';
import { parseSchema, type Schema } from './schema';
import { parseSnapshot, type Snapshot } from './snapshot';

export const MAIN = 'main';

const PROBES_AT_ONCE = 16;
const MAX_PROBES = 2048;

function checkName(kind: string, name: string): string {
  if (name === '' || /[/\\]/.test(name)) throw badQuery(`"${name}" cannot be the name of a ${kind}`);
  return name;
}

/** The last of a run of ids with no gaps, which starts with `known`. It strides, since a hint may lag far behind. */
async function lastOf<T extends { id: number }>(known: T, find: (id: number) => Promise<T | undefined>): Promise<T> {
  let last = known;
  let missing = Infinity;
  for (let stride = 1; last.id + 1 < missing; stride *= 2) {
    const id = missing < Infinity ? Math.floor((last.id + missing) / 2) : last.id + stride;
    const found = await find(id);
    if (found) last = found;
    else missing = id;
  }
  return last;
}

/** What it has read is kept for its lifetime, which is one opening of the table. */
export class Branch {
  readonly notices = new Set<string>();
  private readonly prefix: string;
  private readonly schemas = new Memo<number, Schema | undefined>();
  private readonly snapshots = new Memo<number, Snapshot | undefined>();
  private readonly heads = new Memo<'own', Head | undefined>();
  /** The folders in which a file has been read, which shows that we may read there. */
  private readonly readable = new Set<string>();

  constructor(
    readonly metadata: Metadata,
    readonly name: string,
    /** Absent for the main branch itself. */
    private readonly main?: Branch,
  ) {
    this.prefix = name === MAIN ? '' : `branch/branch-${checkName('branch', name)}/`;
  }

  /** For a schema that is named by a snapshot or a file, and so must be there. */
  async schema(id: number, context: IoContext): Promise<Schema> {
    const found = (await this.findSchema(id, context)) ?? (await this.inheritedSchema(id, context));
    return (
      found ??
      this.metadata.read(`${this.prefix}schema/schema-${id}`, 'snapshot', context, parseSchema).catch(asNamedByTable)
    );
  }

  /** Undefined if the branch doesn't exist. Paimon 0.9 starts a branch with only the schema of its tag. */
  async firstSchemaId(context: IoContext): Promise<number | undefined> {
    if (!this.main || (await this.findSchema(0, context))) return 0;
    const { id: last } = await this.main.latestSchema(0, context);
    for (let id = 1; id <= last; id++) if (await this.findSchema(id, context)) return id;
    return undefined;
  }

  findSchema(id: number, context: IoContext): Promise<Schema | undefined> {
    return this.schemas.get(id, context.ticket, () => this.findNumbered('schema', id, context, parseSchema));
  }

  async findSnapshot(id: number, context: IoContext): Promise<Snapshot | undefined> {
    const latest = (await this.head(context))?.snapshot;
    if (latest?.id === id) return latest;
    return this.snapshots.get(id, context.ticket, () => this.findNumbered('snapshot', id, context, parseSnapshot));
  }

  async findTag(name: string, context: IoContext): Promise<Snapshot | undefined> {
    return this.find('tag', `tag-${checkName('tag', name)}`, context, parseSnapshot);
  }

  /** ALTER TABLE makes no snapshot, so later schemas may exist than any that a snapshot names. */
  async latestSchema(from: number, context: IoContext): Promise<Schema> {
    const head = await this.head(context);
    if (head) return this.schema(head.schemaId, context);
    return lastOf(await this.schema(from, context), (id) => this.findSchema(id, context));
  }

  /** Undefined for a table with no commit yet. */
  async latestSnapshot(context: IoContext): Promise<Snapshot | undefined> {
    const head = await this.head(context);
    if (head?.keepsSnapshots) return head.snapshot;
    const known = await this.anySnapshot(context);
    return known && lastOf(known, (id) => this.findSnapshot(id, context));
  }

  /** The first snapshot up to `latest` that has not expired, and for which `holds` does; else the id after it. */
  async firstWhere(
    latest: number,
    context: IoContext,
    holds: (snapshot: Snapshot) => boolean = () => true,
  ): Promise<number> {
    let [low, high] = [1, latest + 1];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      const snapshot = await this.findSnapshot(middle, context);
      if (snapshot && holds(snapshot)) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** What follows `prefix` in the names under a folder of the branch. Undefined where the store cannot list. */
  async listed(folder: string, prefix: string, context: IoContext): Promise<string[] | undefined> {
    const names = await this.metadata.list(this.prefix + folder, context);
    return names?.flatMap((name) => (name.startsWith(prefix) ? [name.slice(prefix.length)] : [])).sort();
  }

  private head(context: IoContext): Promise<Head | undefined> {
    const { entry } = this.metadata;
    return this.heads.get('own', context.ticket, () =>
      headOf(entry, this.name === MAIN ? undefined : this.name, context),
    );
  }

  private async inheritedSchema(id: number, context: IoContext): Promise<Schema | undefined> {
    return id < ((await this.firstSchemaId(context)) ?? 0) ? this.main?.findSchema(id, context) : undefined;
  }

  /** A branch made from a tag has no hints until its first commit, and its one snapshot has the tag's id. */
  private async forkedSnapshot(
    main: Branch,
    find: (id: number) => Promise<Snapshot | undefined>,
    context: IoContext,
  ): Promise<Snapshot | undefined> {
    const latest = (await main.latestSnapshot(context))?.id ?? 0;
    for (let top = latest; top > 1; top -= PROBES_AT_ONCE) {
      if (latest - top >= MAX_PROBES) {
        throw fail('limit', `the branch ${this.name} has no hint, and none of the last ${MAX_PROBES} snapshot ids`, {
          object: this.metadata.name,
          advice: 'Name its snapshot, or open the table from a folder.',
        });
      }
      const ids = Array.from({ length: Math.min(PROBES_AT_ONCE, top - 1) }, (_, i) => top - i);
      const found = (await Promise.all(ids.map(find))).find((snapshot) => snapshot);
      if (found) return found;
    }
    return undefined;
  }

  private async anySnapshot(context: IoContext): Promise<Snapshot | undefined> {
    const listed = (await this.listed('snapshot', 'snapshot-', context))?.filter((id) => /^\d+$/.test(id)).map(Number);
    if (listed)
      return listed.length === 0
        ? undefined
        : this.findSnapshot(
            listed.reduce((a, b) => Math.max(a, b)),
            context,
          );
    const doubts: Error[] = [];
    const tolerate = (error: unknown): undefined => {
      if (toFailure(error).kind !== 'denied') throw error;
      doubts.push(error as Error);
    };
    for (const hint of ['LATEST', 'EARLIEST']) {
      const text = await this.find('snapshot', hint, context, (bytes) => fromUtf8(bytes).trim()).catch(tolerate);
      const snapshot =
        text !== undefined && /^\d{1,15}$/.test(text) ? await this.findSnapshot(Number(text), context) : undefined;
      if (snapshot) return snapshot;
      if (text === undefined) continue;
      const object = this.metadata.nameOf(`${this.prefix}snapshot/${hint}`);
      doubts.push(
        fail('not-found', 'it names no snapshot that exists', {
          object,
          advice: 'Name a snapshot, or open the table from a folder.',
        }),
      );
    }
    const find = (id: number): Promise<Snapshot | undefined> => this.findSnapshot(id, context).catch(tolerate);
    const first = (await find(1)) ?? (this.main && (await this.forkedSnapshot(this.main, find, context)));
    if (first) return first;
    if (doubts.length > 0) throw doubts[0];
    if (this.main) return undefined;
    this.notices.add(
      'No snapshot or hint was found, and this store cannot list. The table is taken to have no commit yet.',
    );
    return undefined;
  }

  private findNumbered<T extends { id: number }>(
    kind: string,
    id: number,
    context: IoContext,
    parse: (bytes: Uint8Array) => T,
  ): Promise<T | undefined> {
    return this.find(kind, `${kind}-${id}`, context, (bytes) => {
      const found = parse(bytes);
      if (found.id !== id) throw corrupt(`it holds ${kind} ${found.id}`);
      return found;
    });
  }

  private async find<T>(
    folder: string,
    name: string,
    context: IoContext,
    parse: (bytes: Uint8Array) => T,
  ): Promise<T | undefined> {
    try {
      const found = await this.metadata.read(`${this.prefix}${folder}/${name}`, 'snapshot', context, parse);
      this.readable.add(folder);
      return found;
    } catch (error) {
      const { kind, needs } = toFailure(error);
      if (kind === 'not-found') return undefined;
      if (kind !== 'denied' || needs || !this.readable.has(folder) || !this.metadata.folder.isRemote) throw error;
      this.notices.add(
        `The store denied a look for a further ${folder}, although it served others beside it. S3 answers so for a missing key, so it was taken to be missing.`,
      );
      return undefined;
    }
  }
}
