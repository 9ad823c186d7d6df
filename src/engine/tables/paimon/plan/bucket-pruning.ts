// Which buckets a query's values can lie in.
import { mapLimited } from '../../../base/async';
import { obtain } from '../../../base/collections';
import { murmur3 } from '../../../base/hashes/murmur3';
import type { Scalar } from '../../../data/scalar';
import type { IoContext } from '../../../io/object-reader';
import type { TermCheck } from '../../../profile/evidence';
import { conjunctsOf, type Query, type TermOf } from '../../../query/plan';
import { pointsOf } from '../../../query/value-set';
import { whyUnusable } from '../../stitch/dispensable';
import { binaryRowOf } from '../values/binary-row-writer';
import type { Group } from './groups';
import { isClustered, isKeyed, type Key, keyFieldsOf, keyRangeOf } from '../keyed/keys';
import { READS_AT_ONCE } from './planning';
import { listedIn, type Schema } from '../metadata/schema';
import { isSameScalar, type PaimonField } from '../metadata/types';

const MAX_KEYS = 10_000;
const MAX_SCHEMAS = 100;
const SEED = 42;

type Hash = (key: Key, buckets: number) => number;

interface Dealing {
  fields: PaimonField[];
  hash: Hash;
}

type Plan = Dealing & { terms: TermOf<'in'>[]; keys: Key[] };

function dealingOf(schema: Schema): Dealing | undefined {
  const named = listedIn(schema, 'bucket-key').flatMap((name) => schema.byName.get(name) ?? []);
  const fields = schema.options.has('bucket-key') ? named : keyFieldsOf(schema);
  const isFixed = /^([1-9]\d*|-2)$/.test(schema.options.get('bucket')?.trim() ?? '');
  const hashable = ['boolean', 'int', 'decimal', 'date', 'time', 'timestamp', 'string', 'binary'];
  if (!isFixed || fields.length === 0 || !fields.every(({ type }) => hashable.includes(type.kind))) return undefined;
  const kind = schema.options.get('bucket-function.type')?.trim().toLowerCase() ?? 'default';
  if (kind === 'default')
    return { fields, hash: (key, buckets) => Math.abs(murmur3(binaryRowOf(fields, key), SEED) % buckets) };
  if (kind !== 'mod' || fields.length > 1 || fields[0].type.kind !== 'int') return undefined;
  return {
    fields,
    hash: ([value], buckets) => (Number(((value ?? 0n) as bigint) % BigInt(buckets)) + buckets) % buckets,
  };
}

/** Whether the first and last key of a keyed file hash to the bucket that it lies in. */
function isDealtSo({ files: [{ entry, written }] }: Group, { fields, hash }: Dealing): boolean {
  const buckets = entry.totalBuckets ?? 0;
  if (buckets < 2 || entry.bucket < 0 || isClustered(entry, written.schema)) return true;
  const places = fields.map((field) => keyFieldsOf(written.schema).indexOf(field));
  const bucketOf = (key: Key): number =>
    hash(
      places.map((place) => key[place]),
      buckets,
    );
  return !places.includes(-1) && keyRangeOf(entry, written.schema).every((key) => bucketOf(key) === entry.bucket);
}

/** Whether the bucket key has the type that it had in every schema before the file's. */
async function hasKeptItsType({ origin, files }: Group, { fields }: Dealing, context: IoContext): Promise<boolean> {
  const { id: count } = files[0].written.schema;
  if (count > MAX_SCHEMAS) return false;
  try {
    const ids = Array.from({ length: count }, (_, id) => id);
    const earlier = await mapLimited(ids, READS_AT_ONCE, (id) => origin.branch.schema(id, context));
    const had = earlier.flatMap((schema) => schema.fields);
    return fields.every((field) => had.every((old) => old.id !== field.id || isSameScalar(old, field)));
  } catch (error) {
    whyUnusable(error);
    return false;
  }
}

export class BucketJudge {
  private readonly plans = new Map<Schema, Plan | undefined>();
  private readonly wanted = new Map<string, Set<number>>();
  private readonly trusted = new Map<Schema, boolean>();
  private readonly keptType = new Map<Schema, boolean>();

  private constructor(
    private readonly query: Query,
    private readonly groups: readonly Group[],
  ) {}

  static async of(query: Query, groups: readonly Group[], context: IoContext): Promise<BucketJudge> {
    const judge = new BucketJudge(query, groups);
    for (const group of context.switches.bucket ? groups : []) {
      const [{ entry, written }] = group.files;
      if (isKeyed(written.schema) || entry.isFirstWritten || judge.keptType.has(written.schema)) continue;
      const plan = judge.planOf(group);
      if (plan) judge.keptType.set(written.schema, await hasKeptItsType(group, plan, context));
    }
    return judge;
  }

  /** Empty unless the query names exact values for all of the bucket key. */
  checksOf(group: Group): TermCheck[] {
    const [{ entry, written }] = group.files;
    const plan = this.planOf(group);
    const buckets = entry.totalBuckets ?? 0;
    if (!plan || buckets < 2 || entry.bucket < 0 || entry.bucket >= buckets) return [];
    const name = `${group.origin.branch.name} ${written.schema.id} ${buckets}`;
    const isWanted = obtain(this.wanted, name, () => new Set(plan.keys.map((key) => plan.hash(key, buckets)))).has(
      entry.bucket,
    );
    if (!isWanted && !this.isHashKnown(group, plan)) return [];
    return plan.terms.map(({ id }) => ({
      term: id,
      level: 'bucket',
      reason: isWanted ? 'same-bucket' : 'other-bucket',
    }));
  }

  /**
   * Early PyPaimon hashed in its own way. Its append files have no sequence numbers. A keyed file's end keys can fit
   * by chance, so one file that does not fit speaks against all.
   */
  private isHashKnown({ files: [{ entry, written }] }: Group, dealing: Dealing): boolean {
    const { schema } = written;
    // Compaction casts a key to its new type, but leaves it in the bucket that its old type hashed to.
    const isAsHashed = entry.isFirstWritten || this.keptType.get(schema) === true;
    if (!isKeyed(schema)) return isAsHashed && entry.minSequence < entry.maxSequence;
    return obtain(this.trusted, schema, () =>
      this.groups.every((group) => group.files[0].written.schema !== schema || isDealtSo(group, dealing)),
    );
  }

  private planOf({ origin, files: [{ written }] }: Group): Plan | undefined {
    return obtain(this.plans, written.schema, () => this.planFor(written.schema, origin.schema));
  }

  private planFor(written: Schema, current: Schema): Plan | undefined {
    const dealing = dealingOf(written);
    const terms: TermOf<'in'>[] = [];
    let keys: Key[] = [[]];
    for (const field of dealing?.fields ?? []) {
      const index = current.fields.findIndex((now) => now.id === field.id && isSameScalar(now, field));
      const term = conjunctsOf(this.query.filter).find((part): part is TermOf<'in'> => {
        if (part.op !== 'in' || part.input.op !== 'column' || part.matchesNull || !pointsOf(part.values)) return false;
        const { hidden, path } = this.query.columns[part.input.slot];
        return !hidden && path[0] === index;
      });
      const points: Scalar[] | undefined = term && pointsOf(term.values);
      if (!term || !points || keys.length * points.length > MAX_KEYS) return undefined;
      terms.push(term);
      keys = keys.flatMap((key) => points.map((point) => [...key, point]));
    }
    return dealing && { ...dealing, terms, keys };
  }
}
