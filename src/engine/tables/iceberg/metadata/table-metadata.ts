// A table's metadata file: its schemas, specs, snapshots and references.
import { unpack } from '../../../base/codecs/unsized';
import { corrupt, fail } from '../../../base/failure';
import { Fields } from '../../decoding/record';
import { Spec } from './partitions';
import { type IcebergField, parseNameMapping, parseSchema, type Schema } from './schema';

export const MAIN = 'main';
const NEWEST_VERSION = 4;

export interface Snapshot {
  /** As digits: it takes 64 bits. */
  name: string;
  /** Its sequence number, or where those don't tell snapshots apart, its place in their order. */
  id: number;
  parent: string | undefined;
  sequence: number;
  timeMs: number;
  summary: Map<string, string>;
  json: Fields;
}

export interface Reference {
  isTag: boolean;
  snapshot: string;
  json: Fields | undefined;
}

const textsOf = (json: Fields | undefined): Map<string, string> =>
  new Map(json?.entries().map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)]));

/** Two writers' ids beyond 2^63 wrap round in manifests, so all are compared as they would be there. */
const wrapped = (id: bigint | string): string => String(BigInt.asIntN(64, BigInt(id)));

function parseSnapshots(values: readonly unknown[]): Snapshot[] {
  const snapshots = values.map((value): Snapshot => {
    const json = new Fields(value, 'a snapshot');
    const sequence = json.optional('number', 'sequence-number') ?? 0;
    return {
      name: String(json.long('snapshot-id')),
      id: sequence,
      parent: json.optional('long', 'parent-snapshot-id')?.toString(),
      sequence,
      timeMs: json.number('timestamp-ms'),
      summary: textsOf(json.optional('record', 'summary')),
      json,
    };
  });
  snapshots.sort((a, b) => a.sequence - b.sequence || a.timeMs - b.timeMs);
  const areNumbered = snapshots.every(({ sequence }, i) => sequence > (i > 0 ? snapshots[i - 1].sequence : 0));
  return areNumbered ? snapshots : snapshots.map((snapshot, i) => ({ ...snapshot, id: i + 1 }));
}

function parseReferences(json: Fields): Map<string, Reference> {
  const references = new Map<string, Reference>();
  const current = json.optional('long', 'current-snapshot-id') ?? -1n;
  if (current !== -1n) references.set(MAIN, { isTag: false, snapshot: String(current), json: undefined });
  for (const [name, value] of json.optional('record', 'refs')?.entries() ?? []) {
    const own = new Fields(value, `the reference ${name}`);
    const snapshot = references.get(name)?.snapshot ?? String(own.long('snapshot-id'));
    references.set(name, { isTag: own.text('type').toLowerCase() === 'tag', snapshot, json: own });
  }
  return references;
}

export class TableMetadata {
  readonly version: number;
  readonly location: string | undefined;
  readonly properties: Map<string, string>;
  readonly currentSchema: Schema;
  /** Oldest first. */
  readonly schemas: Schema[];
  readonly specs: Map<number, Spec>;
  readonly defaultSpecId: number;
  /** Oldest first. */
  readonly snapshots: Snapshot[];
  readonly references: Map<string, Reference>;
  private readonly byName: Map<string, Snapshot>;

  /** `typing` is the schema that gives partitions and delete keys their types, where that is not the current one. */
  constructor(
    readonly json: Fields,
    private readonly typing?: Schema,
  ) {
    this.version = json.number('format-version');
    if (this.version < 1 || this.version > NEWEST_VERSION) {
      throw fail('unsupported', `format version ${this.version} of Iceberg is not supported`);
    }
    if (json.raw('view-uuid') !== undefined) throw fail('unsupported', 'this is an Iceberg view, and not a table');
    this.location = this.version < 4 ? json.text('location') : json.optional('text', 'location');
    this.properties = textsOf(json.optional('record', 'properties'));
    const mappingText = this.properties.get('schema.name-mapping.default');
    const mapping = mappingText === undefined ? undefined : parseNameMapping(mappingText);
    this.schemas = (json.optional('list', 'schemas') ?? [json.raw('schema')])
      .map((value) => parseSchema(value, mapping))
      .sort((a, b) => a.id - b.id);
    const schemaId =
      json.optional('number', 'current-schema-id') ??
      json.optional('record', 'schema')?.optional('number', 'schema-id');
    this.currentSchema = this.schema(schemaId ?? 0);
    const specs = json.optional('list', 'partition-specs') ?? [{ 'spec-id': 0, fields: json.list('partition-spec') }];
    this.specs = new Map(
      specs.map((value) => {
        const spec = new Fields(value, 'a partition spec');
        const id = spec.number('spec-id');
        return [id, new Spec(id, spec.list('fields'), (field) => this.pathOf(field)?.at(-1)?.type)];
      }),
    );
    this.defaultSpecId = json.optional('number', 'default-spec-id') ?? 0;
    this.snapshots = parseSnapshots(json.optional('list', 'snapshots') ?? []);
    this.byName = new Map(this.snapshots.map((snapshot) => [wrapped(snapshot.name), snapshot]));
    this.references = parseReferences(json);
  }

  static async parse(bytes: Uint8Array): Promise<TableMetadata> {
    const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
    return new TableMetadata(
      Fields.fromJson(isGzip ? await unpack('gzip', bytes) : bytes, 'the Iceberg table metadata'),
    );
  }

  schema(id: number): Schema {
    const found = this.schemas.find((schema) => schema.id === id);
    if (!found) throw corrupt(`the table metadata names the schema ${id}, but does not hold it`);
    return found;
  }

  schemaOf({ json }: Snapshot): Schema {
    return this.schema(json.optional('number', 'schema-id') ?? this.currentSchema.id);
  }

  spec(id: number): Spec {
    const found = this.specs.get(id);
    if (!found) throw corrupt(`it has the partition spec ${id}, which the table metadata does not hold`);
    return found;
  }

  /** A field as it last stood, although it may since have been dropped. */
  pathOf(id: number): IcebergField[] | undefined {
    const { paths: preferred } = this.typing ?? this.currentSchema;
    return preferred.get(id) ?? this.schemas.findLast(({ paths }) => paths.has(id))?.paths.get(id);
  }

  snapshot(name: string | bigint | undefined): Snapshot | undefined {
    return name === undefined ? undefined : this.byName.get(wrapped(name));
  }

  /** Oldest first, as far back as they have not expired. */
  ancestry(last: Snapshot | undefined): Snapshot[] {
    const line = new Set<Snapshot>();
    for (let at = last; at && !line.has(at); at = this.snapshot(at.parent)) line.add(at);
    return [...line].reverse();
  }

  /** A log of `timestamp-ms` and one other key, oldest first. */
  log(name: 'snapshot-log' | 'metadata-log'): { timeMs: number; json: Fields }[] {
    return (this.json.optional('list', name) ?? []).map((value) => {
      const json = new Fields(value, `the ${name}`);
      return { timeMs: json.number('timestamp-ms'), json };
    });
  }
}
