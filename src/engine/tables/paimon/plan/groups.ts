// Live files, gathered into the groups that are read as one: the files of a row range, or else each by itself.
import { groupBy } from '../../../base/collections';
import type { Failure } from '../../../base/failure';
import type { DeletionVector, FileEntry } from '../metadata/manifests';
import type { Partition, Partitions } from './partitions';
import { isEvolving, type Schema } from '../metadata/schema';
import type { BranchState } from '../metadata/state';
import { type Role, roleOf, type Written, writtenBy } from './written';

export interface GroupFile {
  entry: FileEntry;
  role: Role;
  written: Written;
  /** Its first row, counted from the group's first. */
  start: number;
}

/** What the groups of one branch share. */
export interface Origin extends BranchState {
  partitions: Partitions;
  schemas: ReadonlyMap<number, Schema>;
  deletionVectors: ReadonlyMap<string, DeletionVector>;
}

export interface Group {
  origin: Origin;
  partition: Partition;
  firstRowId: number | undefined;
  rowCount: number;
  /** Newest first. Ties keep the manifests' order. */
  files: GroupFile[];
  anchor: GroupFile | undefined;
  deletes: DeletionVector | undefined;
  problem: Failure | undefined;
}

const endOf = ({ firstRowId = 0, rowCount }: FileEntry): number => firstRowId + rowCount;

/** Runs of files whose ranges overlap. Each run keeps the given order. */
function overlapping(entries: readonly FileEntry[]): FileEntry[][] {
  const runOf = new Map<FileEntry, number>();
  let [run, end] = [0, -Infinity];
  for (const entry of entries.toSorted((a, b) => (a.firstRowId ?? 0) - (b.firstRowId ?? 0))) {
    if ((entry.firstRowId ?? 0) >= end) run++;
    end = Math.max(end, endOf(entry));
    runOf.set(entry, run);
  }
  return [...groupBy(entries, (entry) => runOf.get(entry)).values()];
}

function findProblem(files: readonly GroupFile[], anchor: GroupFile | undefined, origin: Origin): Failure | undefined {
  const object = origin.branch.metadata.name;
  const named = ({ entry }: GroupFile): string => `${entry.name} (row ids ${entry.firstRowId} to ${endOf(entry) - 1})`;
  const broken = (cause: string): Failure => ({
    kind: 'corrupt',
    object,
    cause: `the row-range contract is broken: ${cause}`,
    advice: 'No reader can line these files up. An earlier snapshot may be whole.',
  });
  if (!anchor) return broken(`${named(files[0])} lies in no normal file's range`);
  for (const file of files) {
    const [start, end] = [file.start - anchor.start, endOf(file.entry) - endOf(anchor.entry)];
    if (file.role === 'normal' && (start !== 0 || end !== 0))
      return broken(`${named(anchor)} and ${named(file)} overlap in part`);
    if (start < 0 || end > 0) return broken(`${named(file)} reaches outside the range of ${named(anchor)}`);
    if (file !== anchor && origin.deletionVectors.has(file.entry.name)) {
      return broken(`${file.entry.name} has a deletion vector, but the anchor of its range is ${anchor.entry.name}`);
    }
    if (file.written.unknown !== undefined) {
      const cause = `${file.entry.name} was written with the column ${file.written.unknown}, which cannot be resolved in schema ${file.entry.schemaId}`;
      return { kind: 'unsupported', object, cause, advice: 'It may come from a newer Paimon.' };
    }
  }
  return undefined;
}

const isOlder = ({ entry: a }: GroupFile, { entry: b }: GroupFile): boolean =>
  a.maxSequence < b.maxSequence || (a.maxSequence === b.maxSequence && a.name < b.name);

function toGroup(entries: readonly FileEntry[], origin: Origin): Group {
  const first = entries.reduce((least, { firstRowId = 0 }) => Math.min(least, firstRowId), Infinity);
  const hasVectorFiles = entries.some(({ name }) => roleOf(name) === 'vector');
  const files = entries
    .toSorted((a, b) => b.maxSequence - a.maxSequence)
    .map((entry) => ({
      entry,
      role: roleOf(entry.name),
      written: writtenBy(entry, origin.schemas.get(entry.schemaId) as Schema, hasVectorFiles),
      start: (entry.firstRowId ?? 0) - first,
    }));
  const anchor = files.reduce<GroupFile | undefined>(
    (oldest, file) => (file.role === 'normal' && (!oldest || isOlder(file, oldest)) ? file : oldest),
    undefined,
  );
  return {
    origin,
    partition: origin.partitions.of(entries[0]),
    firstRowId: entries[0].firstRowId === undefined ? undefined : first,
    rowCount: entries.reduce((end, entry) => Math.max(end, endOf(entry)), 0) - first,
    files,
    anchor,
    deletes: anchor && origin.deletionVectors.get(anchor.entry.name),
    problem: findProblem(files, anchor, origin),
  };
}

export function groupFiles(live: readonly FileEntry[], origin: Origin): Group[] {
  const entries = live.filter(({ rowCount }) => rowCount > 0);
  const evolves = isEvolving(origin.schema);
  const hasRange = ({ firstRowId }: FileEntry): boolean => evolves && firstRowId !== undefined;
  const alone = entries.filter((entry) => !hasRange(entry)).map((entry) => toGroup([entry], origin));
  const byPlace = groupBy(entries.filter(hasRange), (entry) => `${entry.bucket}:${origin.partitions.of(entry).label}`);
  const ranges = [...byPlace.values()].flatMap(overlapping).map((files) => toGroup(files, origin));
  return [...alone, ...ranges.sort((a, b) => (a.firstRowId ?? 0) - (b.firstRowId ?? 0))];
}
