// A set of files seen through one query. Each unit is one file, or a run of a large file's row groups.
import { sumOf } from '../../base/collections';
import { fail, LakeError } from '../../base/failure';
import type { Switches } from '../../base/optimisations';
import { rangeOf } from '../../data/row-ranges';
import { scalarAt } from '../../data/scalar';
import { childFields, type DataType, type Field, INT64, sameType, STRING } from '../../data/types';
import type { Vector } from '../../data/vector';
import type { TextSummary } from '../../formats/description';
import type { FilePath, OpenFile } from '../../formats/file-reader';
import type { IoContext } from '../../io/object-reader';
import { fingerprint } from '../../query/fingerprint';
import type { ColumnRef, Query, Slot } from '../../query/plan';
import type { ColumnStatistics } from '../../query/pruner';
import { castBounds } from '../../query/shredded';
import { findByName, HIDDEN_FIELDS, variantPath } from '../column-mapper';
import { constantStatistics, rangeStatistics } from '../pruning/known-statistics';
import type { DataFile, LakeProjection } from '../lake';
import type { Part, StitchedColumn } from '../stitch/plan';
import type { Projection, TableUnit } from '../table';
import type { Matching } from './matching';
import type { Member, Members, OpenMember } from './members';
import type { Partitioning } from './partitions';
import { lacksField, layerOf } from './schema';
import { joinStatistics } from './statistics';
import { refuseMixture } from './text-schema';
import { type TextUnit, textUnitsOf } from './text-units';

/** A larger file is cut at its row groups, so that the workers can share it. */
const UNIT_BYTES = 64 * 1024 * 1024;

export interface FileSet {
  members: Members;
  partitioning: Partitioning;
  /** The value of `_file`, for each file. */
  names: Vector;
  /** The files' columns as merged, those that a partition key hides included. */
  stored: Field[];
  /** For each of the table's first fields, its place in `stored`. The partition keys follow them. */
  shown: number[];
  /** Those of the files that gave the columns, with their titles. */
  formats: Map<string, string>;
  matching: Matching;
  /** Set where the files are text, with what their readers should be told. */
  text?: TextSummary;
  textNotices: Map<string, string>;
}

interface Unit {
  member: Member;
  /** Absent if the file was not opened. */
  part?: Part;
  bytes: number;
  version?: string;
  rowCount: number;
  /** These three go by slot. */
  columns: (StitchedColumn | undefined)[];
  statistics: ColumnStatistics[];
  /** Columns may share physical ones: in a file of records, they all do. */
  columnBytes: [leaf: number, bytes: number][][];
  text?: TextUnit;
  /** By slot, whether the file has no such column. */
  lacks?: boolean[];
}

/** The path's value of a partition key or `_file`, for each file; undefined for any other column. */
function pathColumn({ partitioning, names, shown }: FileSet, { hidden, path }: ColumnRef): Vector | undefined {
  if (hidden) return sameType(HIDDEN_FIELDS[path[0]].type, STRING) ? names : undefined;
  return path[0] < shown.length ? undefined : partitioning.columns[path[0] - shown.length];
}

function storedColumn(
  set: FileSet,
  { member, file }: OpenMember,
  column: ColumnRef,
  readsSubfields: boolean,
): StitchedColumn {
  const whole = [set.shown[column.path[0]], ...column.path.slice(1)];
  const path = readsSubfields ? whole : whole.slice(0, 1);
  const type = path.reduce((outer: DataType, index) => childFields(outer)[index].type, {
    kind: 'struct',
    fields: set.stored,
  });
  const within = whole.slice(path.length);
  const { steps } = column;
  const asNull: StitchedColumn = { provider: { kind: 'constant', value: null }, type: column.type, within: [] };
  try {
    const layer = layerOf(file.fields, set.stored, path, set.matching);
    if (!layer) return asNull;
    const isPushed = steps && readsSubfields && type.kind === 'variant';
    const provider = { kind: 'file' as const, layer: isPushed ? { ...layer, steps } : layer };
    return { provider, type, within: steps && !isPushed ? [...within, steps] : within };
  } catch (error) {
    // The file had no say in the table's types, and the filter will drop all its rows.
    if (member.isExcluded && error instanceof LakeError) return asNull;
    throw error;
  }
}

function pathIn(file: OpenFile, { provider }: StitchedColumn): FilePath | undefined {
  if (provider.kind !== 'file') return undefined;
  const { path, steps = [], shape } = provider.layer;
  const found = findByName(file.fields, path)?.path;
  return found && shape.type.kind === 'variant' ? variantPath(found, steps) : found;
}

function statisticsIn(
  file: OpenFile,
  groups: readonly number[],
  rows: number,
  column: StitchedColumn,
): ColumnStatistics {
  const { provider, within } = column;
  if (provider.kind === 'constant') return constantStatistics(provider.value, rows);
  if (provider.kind === 'position') return rangeStatistics(provider.first, rows);
  const path = pathIn(file, column);
  if (provider.kind !== 'file' || !path || within.length > 0) return { rows };
  const joined = joinStatistics(groups.map((group) => file.statistics(group, path)));
  const { shape } = provider.layer;
  if (shape.kind !== 'scalar' || !shape.isWidened) return joined;
  const widened = castBounds(joined, shape.written, shape.type);
  // Bounds that are rounded on the way would hide the error that reading them gives.
  const mayRound = shape.written.kind === 'int' && shape.type.kind === 'float';
  const isSafe = !mayRound || [widened.min, widened.max].every((bound) => Number.isSafeInteger(bound));
  return widened.obstacle || !isSafe ? { rows, nulls: joined.nulls } : widened;
}

/** The file's row groups that have rows, in runs. */
function runsOf({ file, object }: OpenMember): number[][] {
  // Each worker would download all that precedes its run.
  const staysWhole = file.isWalked && object.isRemote;
  const [runs, leaves] = [new Array<number[]>(), [...file.summary.leaves.keys()]];
  let bytes = 0;
  file.units.forEach(({ rowCount }, group) => {
    if (rowCount === 0) return;
    if (runs.length === 0 || (bytes >= UNIT_BYTES && !staysWhole)) [bytes, runs[runs.length]] = [0, []];
    runs[runs.length - 1].push(group);
    bytes += file.units.length > 1 ? file.compressedBytes(group, leaves) : 0;
  });
  return runs;
}

function checkKeys({ partitioning }: FileSet, { member, file }: OpenMember): void {
  const both = partitioning.fields.find(
    ({ name }) => !partitioning.keys[member.index].has(name) && file.fields.some((field) => field.name === name),
  );
  if (!both) return;
  throw fail('unsupported', `it holds a column ${both.name}, which other files have as a partition key`, {
    advice: 'Open the partitioned files apart from it.',
  });
}

function unitsOf(set: FileSet, open: OpenMember, { columns }: Query, readsSubfields: boolean): Unit[] {
  const { member, object, format, file } = open;
  checkKeys(set, open);
  const fileRows = sumOf(file.units, ({ rowCount }) => rowCount);
  const part = { file: { folder: set.members.folder, paths: [member.path] }, format, rowCount: fileRows };
  const lacks = columns.map(
    (column) =>
      !column.hidden &&
      !pathColumn(set, column) &&
      lacksField(file.fields, set.stored, set.shown[column.path[0]], set.matching),
  );
  if (set.text || file.summary.text) {
    refuseMixture({ ...set, formats: new Map(set.formats).set(format, file.summary.format) }, member.name);
    const constants = columns.map((column) => pathColumn(set, column));
    return textUnitsOf(set, open, columns, constants).map((text) => ({
      member,
      part: { ...part, start: -text.firstRow },
      bytes: object.size,
      rowCount: text.rowCount,
      columns: [],
      statistics: text.statistics,
      columnBytes: columns.map(() => [[0, text.bytes]]),
      text,
      lacks,
    }));
  }
  const mapped = columns.map((column): StitchedColumn | undefined => {
    const constants = pathColumn(set, column);
    if (!constants) return column.hidden ? undefined : storedColumn(set, open, column, readsSubfields);
    return { provider: { kind: 'constant', value: scalarAt(constants, member.index) }, type: column.type, within: [] };
  });
  return runsOf(open).map((groups) => {
    const [{ firstRow }, rowCount] = [file.units[groups[0]], sumOf(groups, (group) => file.units[group].rowCount)];
    const position: StitchedColumn = { provider: { kind: 'position', first: firstRow }, type: INT64, within: [] };
    const own = mapped.map((column) => column ?? position);
    const bytesOf = (path: FilePath | undefined): [number, number][] =>
      (path ? file.leavesOf(path) : []).map((leaf) => [
        leaf,
        sumOf(groups, (group) => file.compressedBytes(group, [leaf])),
      ]);
    return {
      member,
      part: { ...part, start: -firstRow },
      bytes: object.size,
      version: object.version,
      lacks,
      rowCount,
      columns: own,
      statistics: own.map((column) => statisticsIn(file, groups, rowCount, column)),
      columnBytes: own.map((column) => bytesOf(pathIn(file, column))),
    };
  });
}

/** Its rows are never counted, so the statistics speak of one. */
function unopened(set: FileSet, member: Member, { columns }: Query): Unit {
  const statistics = columns.map((column) => {
    const constants = pathColumn(set, column);
    return constants ? constantStatistics(scalarAt(constants, member.index), 1) : { rows: 1 };
  });
  return { member, bytes: 0, rowCount: 0, columns: [], statistics, columnBytes: [] };
}

function dataFileOf({ formats }: FileSet, { member: { path }, part, bytes }: Unit): DataFile {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const [usual = 'parquet'] = formats.keys();
  const { format = usual, start = 0, rowCount = 0 } = part ?? {};
  return { id: path, name, role: 'normal', format, bytes, start, rowCount, snapshot: undefined, isCompacted: false };
}

function lakeOf(set: FileSet, units: readonly Unit[]): LakeProjection {
  return {
    manifests: [],
    describe(index) {
      const { member, part } = units[index];
      const partition = set.partitioning.labels[member.index];
      return {
        key: `${member.path}@${part?.start ?? 0}`,
        firstRowId: undefined,
        partition,
        files: [dataFileOf(set, units[index])],
      };
    },
    deletes: () => [],
    lacks: (index, slot) => units[index].lacks?.[slot] ?? false,
    versionsOf(index, slot) {
      const { part, columns, text } = units[index];
      if (text) return `It comes from the text or the path of ${units[index].member.path}.`;
      const provider = columns[slot]?.provider;
      if (part && provider?.kind === 'file') {
        const column = { provider, type: provider.layer.shape.type, within: [] };
        return [{ file: dataFileOf(set, units[index]), part, column, canProvide: true }];
      }
      return provider?.kind === 'constant' && provider.value === null
        ? []
        : 'It comes from the file’s path, or the row’s place in it.';
    },
  };
}

export async function projectFileSet(
  set: FileSet,
  query: Query,
  switches: Switches,
  context: IoContext,
): Promise<Projection> {
  const { members } = set;
  const wanted = members.all.filter(({ isExcluded }) => !isExcluded || !switches.partition);
  const opened = await members.visit(wanted, context, (open) => unitsOf(set, open, query, switches.subfield));
  const byMember = new Map(wanted.map((member, i) => [member, opened[i] ?? []]));
  const units = members.all.flatMap((member) => byMember.get(member) ?? [unopened(set, member, query)]);
  context.counters.add('FilesPlanned', members.all.length);
  let end = 0;
  const extents = units.map(({ rowCount, part, text }): TableUnit => ({
    firstRow: (end += rowCount) - rowCount,
    rowCount,
    isExcluded: !part,
    isUncounted: text?.isUncounted,
  }));
  const leafOf = (slot: Slot): number[] => (query.columns[slot].hidden ? [] : [query.columns[slot].path[0]]);
  const slots = query.columns.map((_, slot) => slot as Slot);
  return {
    units: extents,
    lake: lakeOf(set, units),
    leavesOf: (some) => [...new Set(some.flatMap(leafOf))],
    compressedBytes(unit, leaves) {
      const wantedSlots = slots.filter((slot) => leaves.includes(leafOf(slot)[0]));
      const physical = new Map(wantedSlots.flatMap((slot) => units[unit].columnBytes.at(slot) ?? []));
      return sumOf(physical.values(), (bytes) => bytes);
    },
    levelOf: (slot) => (slot !== undefined && pathColumn(set, query.columns[slot]) ? 'partition' : 'file-group'),
    statistics: (unit, slot) => units[unit].statistics[slot],
    identityOf(unit, tested) {
      const { version, part, columns } = units[unit];
      return version && fingerprint([version, part?.start, tested.map((slot) => columns[slot])]);
    },
    split(unit, some) {
      const { text } = units[unit];
      if (text) return { ...text.split(some), unit, firstRowId: extents[unit].firstRow };
      return {
        kind: 'stitched',
        format: 'files',
        folder: members.folder,
        parts: [units[unit].part as Part],
        columns: new Map(some.map((slot) => [slot, units[unit].columns[slot] as StitchedColumn])),
        deletes: [],
        unit,
        firstRowId: extents[unit].firstRow,
        rows: rangeOf(0, extents[unit].rowCount),
        settled: new Map(),
      };
    },
  };
}
