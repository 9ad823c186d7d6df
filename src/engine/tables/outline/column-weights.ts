import { mapLimited } from '../../base/async';
import { sumOf } from '../../base/collections';
import { toFailure } from '../../base/failure';
import type { IoContext } from '../../io/object-reader';
import { findByName } from '../column-mapper';
import type { LakeTable, MappedFile, RangeMap } from '../lake';
import { openColumnar } from '../stitch/open-part';

const MAX_FOOTERS = 24;
const READS_AT_ONCE = 6;

/** The largest files of the newest schemas, each bringing a column not yet covered. */
function sampleOf({ ranges, columnSets }: RangeMap): MappedFile[] {
  const files = ranges.flatMap((range) => range.files.filter(({ role }) => role !== 'blob'));
  const covered = new Set<number>();
  return files
    .sort((a, b) => b.schemaId - a.schemaId || b.rowCount - a.rowCount)
    .filter(({ columnSet }) => {
      const before = covered.size;
      for (const column of columnSets[columnSet].columns) covered.add(column);
      return covered.size > before;
    })
    .slice(0, MAX_FOOTERS);
}

/**
 * Stored bytes for each row of each of the map's columns, from a sample of footers; NaN where none told. Manifests give
 * only a file's size, and these share it out among its columns.
 */
export async function columnWeights(table: LakeTable, map: RangeMap, context: IoContext): Promise<number[]> {
  const weights = map.columns.map(() => NaN);
  const measure = async ({ id, columnSet, rowCount }: MappedFile): Promise<void> => {
    const { file } = await openColumnar(await table.partOf(id, context), context);
    for (const column of map.columnSets[columnSet].columns) {
      const { id: fieldId, storedPath } = map.columns[column];
      const byId = file.fields.find((field) => fieldId !== undefined && field.id === fieldId);
      const leaves = findByName(file.fields, byId ? [byId.name] : storedPath)?.path;
      if (!leaves || !Number.isNaN(weights[column])) continue;
      weights[column] =
        sumOf(file.units.keys(), (unit) => file.compressedBytes(unit, file.leavesOf(leaves))) / rowCount;
    }
  };
  // A file that can't be opened only leaves its columns unmeasured.
  await mapLimited(sampleOf(map), READS_AT_ONCE, (file) =>
    measure(file).catch((error: unknown) => {
      if (toFailure(error).kind === 'cancelled') throw error;
    }),
  );
  return weights;
}
