// The member `table` of a saved scan: manifests, and groups of files.
import type { ManifestEvidence, TermCheck } from '../../profile/evidence';
import type { GroupReport } from '../../scan/reports/report';
import type { DataFile, LakeTableInfo, RangeName } from '../../tables/lake';
import type { DeleteSource } from '../../tables/stitch/plan';
import type { SnapshotName } from '../../tables/versions';
import { check, judged } from './evidence';
import {
  array,
  entries,
  fixed,
  flag,
  index,
  list,
  maybeFlag,
  maybeNumber,
  maybeText,
  number,
  oneOf,
  optional,
  record,
  text,
} from './shape';
import { noProperties, tableBasics } from './source';
import { doubles, fileName, ints, prose } from './values';

export interface GroupContents {
  group: number;
  files: DataFile[];
  deletes: DeleteSource[];
}

export interface SavedTable {
  info: LakeTableInfo;
  /** Absent if the query read a system table. */
  pruning?: GroupReport;
  groups: GroupContents[];
}

const tableInfo = record<LakeTableInfo>({
  kind: fixed(() => 'lake'),
  ...tableBasics,
  format: text,
  flavour: text,
  branch: maybeText,
  snapshot: optional(record<SnapshotName>({ id: number, name: text, timeMs: number })),
  partitionKeys: list(text),
  facts: entries(prose),
  properties: noProperties,
  // These lead to views and queries that need the table itself.
  isStitched: fixed(() => false),
  systemTables: fixed<string[]>(() => []),
});

const groupReport = record<GroupReport>({
  ...judged,
  manifests: list(
    record<ManifestEvidence>({
      name: fileName,
      bytes: number,
      addedFiles: number,
      removedFiles: number,
      keptFiles: maybeNumber,
      holdsDeletes: maybeFlag,
      isRead: flag,
      because: optional(prose),
      checks: list<TermCheck>(check),
    }),
  ),
  names: list(record<RangeName>({ key: fixed(() => ''), firstRowId: maybeNumber, partition: text, runs: maybeNumber })),
  fileCounts: ints,
  unitBytes: doubles,
  opened: list(array(fileName)),
});

export const contentsShape = record<GroupContents>({
  group: index,
  files: list(
    record<DataFile>({
      id: fileName,
      name: fileName,
      role: oneOf(['normal', 'blob', 'vector']),
      format: text,
      bytes: number,
      start: number,
      rowCount: number,
      sequence: maybeNumber,
      snapshot: maybeNumber,
      isCompacted: flag,
      level: maybeNumber,
      sidecar: optional(fileName),
    }),
  ),
  deletes: list(
    record<DeleteSource>({
      id: fileName,
      name: fileName,
      kind: oneOf(['vector', 'positions', 'keys']),
      count: maybeNumber,
      snapshot: maybeNumber,
    }),
  ),
});

export const tableShape = record<SavedTable>({
  info: tableInfo,
  pruning: optional(groupReport),
  groups: list(contentsShape),
});
