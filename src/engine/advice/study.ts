// What every rule looks at: a scan's plan and evidence, and the footers of a sample of its files.
import { sumOf } from '../base/collections';
import { childFields } from '../data/types';
import type { IoContext } from '../io/object-reader';
import type { UnitEvidence, UnitFate } from '../profile/evidence';
import { skippedRows } from '../profile/funnel';
import type { Slot } from '../query/plan';
import type { Scan } from '../scan/scan';
import type { Health } from '../tables/outline/health';
import type { DataFile, RangeMap, RangeName } from '../tables/lake';
import type { TableInfo } from '../tables/table';
import type { Finding, Remedy } from './findings';
import type { ColumnPath, Fix } from './fixes';
import type { Limits } from './limits';
import type { Stake } from './saving';
import { bytesFetched, isRead, type SeenFile } from './seen-file';

/** A finding, before it is weighed and its fix is put into a writer's words. */
export interface Fault extends Omit<Finding, 'saving' | 'remedies'> {
  stake: Stake;
  fix: Fix | Omit<Remedy, 'isOwn'>;
}

export type Rule = (study: Study) => Fault[] | Promise<Fault[]>;

/** A table's group of files that the filter leaves. */
export interface Group extends RangeName {
  evidence: UnitEvidence;
  files: DataFile[];
}

export interface Mapped {
  map: RangeMap;
  health: Health;
}

const UNPRUNED: readonly UnitFate[] = ['read', 'condition-cache', 'not-reached', 'metadata'];

export const isUnpruned = ({ fate, rowCount, isUncounted = false }: UnitEvidence): boolean =>
  UNPRUNED.includes(fate) && (rowCount > 0 || isUncounted);

function isDecided(unit: UnitEvidence): boolean {
  return isRead(unit) && unit.filteredRows + unit.matchedRows + skippedRows(unit) >= unit.rowCount;
}

export class Study {
  /** The scan's own units: a file's row groups, or a table's groups of files. */
  readonly units: UnitEvidence[];
  /** Empty for a single file. */
  readonly groups: Group[];
  /** Whether the run went through all that the filter leaves, so that what it fetched is the query's cost. */
  readonly isWhole: boolean;
  /** The bytes of pages that the run fetched. */
  readonly fetchedBytes: number;
  /** What a sum of bytes over `files` is multiplied by, to speak for all the files that were read. */
  readonly scale: number;

  constructor(
    readonly scan: Scan,
    readonly info: TableInfo,
    readonly files: SeenFile[],
    /** Present for a table whose rows are stitched from several files, unless it is too large to map. */
    readonly mapped: Mapped | undefined,
    readonly limits: Limits,
    readonly io: IoContext,
  ) {
    const { lake } = scan.projection;
    this.units = scan.run.record.units;
    const unpruned = this.units.filter(isUnpruned);
    this.groups = lake ? unpruned.map((evidence) => ({ ...lake.describe(evidence.index), evidence })) : [];
    this.isWhole = unpruned.every(isDecided);
    const sampled = sumOf(files, (file) => sumOf(file.units, (unit) => file.fetched(unit)));
    const seen = new Set(files.map(({ id }) => id));
    const others = [...scan.run.record.fileVisits.keys()].filter((id) => !seen.has(id));
    this.fetchedBytes = sampled + sumOf(others, (id) => this.fetchedFrom(id));
    this.scale = sampled > 0 ? this.fetchedBytes / sampled : 1;
  }

  /** The bytes of pages fetched from one of a table's files. */
  fetchedFrom(file: string): number {
    return sumOf(this.scan.run.record.fileVisits.get(file)?.values() ?? [], bytesFetched);
  }

  /** Bytes that the sampled files would save, as a stake of the whole run. */
  stakeOf(bytesIn: (file: SeenFile) => number): Stake {
    return { bytes: this.scale * sumOf(this.files, bytesIn), ofBytes: this.fetchedBytes };
  }

  nameOf(slot: Slot): string {
    return this.scan.query.columns[slot].name;
  }

  pathOf(slot: Slot): ColumnPath {
    let { fields } = this.scan.relation.info;
    return this.scan.query.columns[slot].path.map((index) => {
      const { name, type } = fields[index];
      fields = childFields(type);
      return name;
    });
  }

  /** Whether a writer could be told of it by name: it is no system column, and no path of a Variant. */
  isPlain(slot: Slot): boolean {
    const { hidden, steps, type } = this.scan.query.columns[slot];
    return !hidden && steps === undefined && type.kind !== 'variant';
  }
}
