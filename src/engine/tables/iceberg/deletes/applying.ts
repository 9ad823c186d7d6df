// Which delete files apply to a data file: by reference, sequence number and partition.
import { fromUtf8 } from '../../../base/bytes';
import { obtain } from '../../../base/collections';
import { corrupt } from '../../../base/failure';
import { compareScalars, type Scalar } from '../../../data/scalar';
import { STRING } from '../../../data/types';
import type { ColumnStatistics } from '../../../query/pruner';
import { FILE_PATH_ID } from './files';
import type { ContentFile } from '../metadata/manifests';
import { boundOf } from '../metadata/metrics';
import type { Partition } from '../metadata/partitions';
import { isTarget, nameOf } from '../metadata/paths';
import { fileStatistics } from '../plan/statistics';
import type { ManifestStore } from '../metadata/store';

interface Indexed {
  file: ContentFile;
  /** The least and greatest address of a data file that it names, where it records both. */
  targets?: [string, string];
  /** For each key column. */
  keys?: ColumnStatistics[];
}

export const keyIdsOf = ({ record }: ContentFile): number[] => record.list('equality_ids').map(Number);

function targetsOf({ record }: ContentFile): Indexed['targets'] {
  const only = record.optional('text', 'referenced_data_file');
  if (only !== undefined) return [only, only];
  const [low, high] = (['lower_bounds', 'upper_bounds'] as const).map((name) =>
    boundOf(record, name, FILE_PATH_ID, STRING),
  );
  return low && high ? [fromUtf8(low as Uint8Array), fromUtf8(high as Uint8Array)] : undefined;
}

const isBefore = (a: Scalar | undefined, b: Scalar | undefined): boolean =>
  a !== undefined && b !== undefined && compareScalars(a, b) < 0;

function areDisjoint(a: ColumnStatistics, b: ColumnStatistics): boolean {
  const sharesNoNull = a.nulls === 0 || b.nulls === 0;
  const sharesNoNan = typeof a.min !== 'number' || a.nans === 0 || b.nans === 0;
  return sharesNoNull && sharesNoNan && (isBefore(a.max, b.min) || isBefore(b.max, a.min));
}

export class DeleteIndex {
  /** Those for one data file, by its name. */
  private readonly byName = new Map<string, Indexed[]>();
  private readonly byPartition = new Map<Partition, Indexed[]>();
  private readonly global: Indexed[] = [];

  /** `usesBounds` lets it leave out a delete file whose bounds miss a data file's. */
  constructor(
    files: readonly ContentFile[],
    private readonly store: ManifestStore,
    private readonly usesBounds: boolean,
  ) {
    for (const file of files.toSorted((a, b) => a.sequence - b.sequence)) {
      const targets = file.content === 'keys' ? undefined : targetsOf(file);
      const isReferenced = file.content !== 'keys' && file.record.raw('referenced_data_file') !== undefined;
      if (file.content === 'vector' && !isReferenced) {
        throw corrupt('a deletion vector does not say which data file it is for', { object: store.nameOf(file.path) });
      }
      const only = targets?.[0] === targets?.[1] ? targets?.[0] : undefined;
      if (only !== undefined) obtain(this.byName, nameOf(only), () => []).push({ file, targets });
      // Bounds with no extension may have been cut short, and then name no file.
      if (isReferenced || (usesBounds && /\.(parquet|orc|avro)$/.test(only ?? ''))) continue;
      if (file.content === 'keys' && !file.partition.spec.isPartitioned) this.global.push({ file });
      else obtain(this.byPartition, file.partition, () => []).push({ file, targets });
    }
  }

  /** Oldest first. */
  deletesOf(data: ContentFile): ContentFile[] {
    const named = this.byName.get(nameOf(data.path)) ?? [];
    const shared = [...(this.byPartition.get(data.partition) ?? []), ...this.global];
    if (named.length + shared.length === 0) return [];
    const target = this.store.paths.targetOf(data.path);
    const isLater = ({ file }: Indexed): boolean => file.sequence >= data.sequence + Number(file.content === 'keys');
    const ownKeys = new Map<number, ColumnStatistics>();
    const applying = [
      ...named.filter((one) => isLater(one) && isTarget(one.targets?.[0] ?? '', target)),
      ...shared.filter((one) => isLater(one) && !(this.usesBounds && this.misses(one, data, ownKeys))),
    ];
    const files = [...new Set(applying.map(({ file }) => file))];
    const vectors = files.filter(({ content }) => content === 'vector');
    if (vectors.length > 1) throw corrupt('it has two deletion vectors', { object: this.store.nameOf(data.path) });
    // A vector takes in all the positions that were deleted before it.
    return files
      .filter(({ content }) => content !== 'positions' || vectors.length === 0)
      .sort((a, b) => a.sequence - b.sequence);
  }

  private misses(one: Indexed, data: ContentFile, ownKeys: Map<number, ColumnStatistics>): boolean {
    const { file, targets } = one;
    if (file.content !== 'keys') {
      const isAscii = /^[ -~]*$/.test(data.path);
      return (
        targets !== undefined &&
        isAscii &&
        this.store.paths.arePlain(data.path, ...targets) &&
        (data.path < targets[0] || data.path > targets[1])
      );
    }
    const statisticsIn = (holder: ContentFile, id: number): ColumnStatistics => {
      const path = this.store.metadata.pathOf(id);
      return path ? fileStatistics(holder, path) : { rows: holder.rowCount };
    };
    const ids = keyIdsOf(file);
    const keys = (one.keys ??= ids.map((id) => statisticsIn(file, id)));
    return ids.some((id, i) =>
      areDisjoint(
        obtain(ownKeys, id, () => statisticsIn(data, id)),
        keys[i],
      ),
    );
  }
}
