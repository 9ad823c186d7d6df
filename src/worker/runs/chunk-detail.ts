import type { ChunkDescription } from '../../engine/formats/description';
import type { FileUnit } from '../../engine/formats/file-reader';
import type { LiveRun } from './live-run';
import type { ChunkDetail } from '../protocol';

/** `fileStart` is the id of the file's first row, if the run's plan has the file. */
export function chunkDetail(
  { result }: LiveRun,
  chunk: ChunkDescription,
  unit: FileUnit,
  fileStart: number | undefined,
): ChunkDetail {
  const holdsResult = chunk.pages.map(({ firstRow = 0, rowCount = unit.rowCount }) => {
    const firstId = (fileStart ?? 0) + unit.firstRow + firstRow;
    return fileStart !== undefined && (result?.rows.holdsAny(firstId, firstId + rowCount) ?? false);
  });
  return { ...chunk, holdsResult };
}
