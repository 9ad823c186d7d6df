import { fail, locate } from '../../base/failure';
import type { Switches } from '../../base/optimisations';
import { type TextOptions, unusedTypes } from '../../base/text-options';
import type { ChunkDescription, DictionaryFallback, FileLayout } from '../../formats/description';
import type { OpenFile } from '../../formats/file-reader';
import { detectFormat } from '../../formats/registry';
import { type IoContext, ObjectReader } from '../../io/object-reader';
import type { Io, ObjectInfo } from '../../io/service';
import type { ObjectLocation } from '../../io/store';
import type { Query } from '../../query/plan';
import { HIDDEN_FIELDS, mapColumn, topLevelPath } from '../column-mapper';
import type { TableVersion } from '../versions';
import { openFile } from '../opening/open-file';
import type { FileOptions, FileTableInfo, Projection, SingleFileTable } from '../table';
import { checkPositions, fileColumnsOf, fileSplitOf, statisticsOfSource } from './file-units';

export const namesVersion = (version: TableVersion): boolean =>
  Object.values(version).some((given) => given !== undefined);

/** A table that is one file. A row's global id is its position in that file. */
export class FileTable implements SingleFileTable {
  readonly info: FileTableInfo;
  private cachedLayout: FileLayout | undefined;

  constructor(
    private readonly io: Io,
    private readonly object: ObjectInfo,
    private readonly file: OpenFile,
    private readonly text: TextOptions = {},
  ) {
    const { fields, units, summary } = file;
    this.info = {
      kind: 'file',
      name: object.name,
      bytes: object.size,
      isRemote: object.isRemote,
      rowCount: units.reduce((sum, unit) => sum + unit.rowCount, 0),
      fields,
      hiddenFields: HIDDEN_FIELDS,
      file: summary,
      notices: [...(summary.notices ?? []), ...(summary.text ? unusedTypes(text, fields) : [])],
      units,
      fieldLeaves: fields.map((_, field) => file.leavesOf(topLevelPath(field))),
    };
  }

  static async open(
    location: ObjectLocation,
    { version, text, skipsCounting }: FileOptions & { version: TableVersion },
    context: IoContext,
  ): Promise<FileTable> {
    const { io, ticket } = context;
    const object = await io.open(location, ticket);
    try {
      const format = detectFormat(object);
      if (namesVersion(version)) throw fail('bad-query', 'A file has no snapshots, tags or branches');
      return new FileTable(
        io,
        object,
        await openFile(object, format, context, undefined, { ...text, skipsCounting }),
        text,
      );
    } catch (error) {
      await io.close(object.id);
      throw locate(error, { object: object.name });
    }
  }

  project({ columns }: Query, switches: Switches): Promise<Projection> {
    const { file, object } = this;
    const sources = columns.map((column) => mapColumn(column, object.name, switches.subfield));
    checkPositions(file, sources);
    const options = file.summary.text && JSON.stringify(this.text);
    return Promise.resolve({
      units: file.units,
      levelOf: () => 'statistics',
      leavesOf: (slots) => [...new Set(fileColumnsOf(sources, slots).flatMap(({ path }) => file.leavesOf(path)))],
      compressedBytes: (unit, leaves) => file.compressedBytes(unit, leaves),
      statistics: (unit, slot) => statisticsOfSource(file, unit, sources[slot]),
      // The same file has other units once it is counted.
      identityOf: (unit) => object.version && `${object.version}\n${unit}\n${file.summary.isUncounted}\n${options}`,
      split: (unit, slots) => fileSplitOf(file, object, unit, sources, slots),
    });
  }

  compressedBytes(unit: number, leaves: readonly number[]): number {
    return this.file.compressedBytes(unit, leaves);
  }

  async layout(io: IoContext): Promise<FileLayout> {
    try {
      return (this.cachedLayout ??= await this.file.layout(new ObjectReader(this.object, io)));
    } catch (error) {
      throw locate(error, { object: this.object.name });
    }
  }

  describeChunk(unit: number, leaf: number, io: IoContext): Promise<ChunkDescription> {
    return this.file.describeChunk(unit, leaf, new ObjectReader(this.object, io)).catch((error: unknown) => {
      throw locate(error, { object: this.object.name });
    });
  }

  async fallbackOf(unit: number, leaf: number, io: IoContext): Promise<DictionaryFallback | undefined> {
    return this.file.fallbackOf?.(unit, leaf, new ObjectReader(this.object, io));
  }

  async refresh(
    version: TableVersion,
    { ticket }: IoContext,
    { text = {}, skipsCounting }: FileOptions = {},
  ): Promise<this | undefined> {
    if (!skipsCounting && this.file.isWalked && this.file.lacksPositions) return undefined;
    if (JSON.stringify(text) !== JSON.stringify(this.text)) return undefined;
    return !namesVersion(version) && (await this.io.isCurrent(this.object.id, ticket)) ? this : undefined;
  }

  close(): Promise<void> {
    return this.io.close(this.object.id);
  }
}
