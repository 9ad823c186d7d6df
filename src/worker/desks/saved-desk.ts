import { fail } from '../../engine/base/failure';
import type { SavedScan } from '../../engine/export/saved/document';
import type { SavedFile } from '../../engine/export/saved/files';
import { readSavedScan } from '../../engine/export/saved/saved-file';
import type { GroupContents } from '../../engine/export/saved/table';
import type { FileLayout } from '../../engine/formats/description';
import { profileTree } from '../../engine/profile/tree';
import type { GroupReport, ProfileReport } from '../../engine/scan/reports/report';
import type { TableInfo } from '../../engine/tables/table';
import type { ChunkDetail, OpenedScan } from '../protocol';

function held<T>(part: T | undefined, what: string): T {
  if (part !== undefined) return part;
  throw fail('not-found', `The saved scan does not hold ${what}`, { advice: 'Open the source itself to see more.' });
}

/** Answers the views from a saved scan. It has no way to reach the source. */
export class SavedDesk {
  private constructor(
    readonly tableId: number,
    private readonly scan: SavedScan,
  ) {}

  static async open(tableId: number, file: Blob, name: string): Promise<SavedDesk> {
    return new SavedDesk(tableId, await readSavedScan(file, name));
  }

  summary(): OpenedScan {
    const { run, profile, files } = this.scan;
    const { BytesFetched: bytes = 0, Requests: requests = 0 } = profile.counters;
    const mappedFiles = files.flatMap(({ id, layout }) => (layout?.kinds.length ? [id] : []));
    return { ...run, tableId: this.tableId, name: this.info().name, bytes, requests, mappedFiles };
  }

  info(): TableInfo {
    return (this.scan.table ?? this.file()).info;
  }

  profile(): ProfileReport {
    const { counters, requests, timeline } = this.scan.profile;
    return { tree: profileTree(counters), requests, timeline };
  }

  groups(): GroupReport | null {
    return this.scan.table?.pruning ?? null;
  }

  group(wanted: number): GroupContents {
    const contents = this.scan.table?.groups.find(({ group }) => group === wanted);
    return held(contents, 'the files of this group');
  }

  file(wanted = ''): SavedFile {
    const file = this.scan.files.find(({ id }) => id === wanted);
    return held(file, 'the inside of this file');
  }

  layout(file?: string): FileLayout {
    return held(this.file(file).layout, 'the layout of this file');
  }

  chunk(unit: number, leaf: number, file?: string): ChunkDetail {
    const chunk = this.file(file).chunks.find((saved) => saved.unit === unit && saved.leaf === leaf);
    return held(chunk, 'the pages of this column here');
  }
}
