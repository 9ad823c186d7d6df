import { proxy } from 'comlink';
import { toFailure } from '../../engine/base/failure';
import type { ExportProgress, ExportRequest } from '../../worker/protocol';
import { download } from '../parts/download';
import { pool } from '../state/engine';
import { getState, update } from '../state/store';
import { nameAfter } from './file-name';

/** What Chromium adds to the standard. */
type PickedFile = FileSystemFileHandle & { remove?: () => Promise<void> };
type SavePicker = { showSaveFilePicker?: (options: { suggestedName: string }) => Promise<PickedFile> };

const NO_PROGRESS: ExportProgress = { rows: 0, bytes: 0, fetchedBytes: 0, pausedAt: undefined };

/** Undefined where there is no picker, or it is not allowed, as in a frame. */
async function pickFile(suggestedName: string): Promise<PickedFile | 'dismissed' | undefined> {
  try {
    return await (window as SavePicker).showSaveFilePicker?.({ suggestedName });
  } catch (error) {
    return error instanceof DOMException && error.name === 'AbortError' ? 'dismissed' : undefined;
  }
}

/** The picker makes an empty file at once, which would pass for an empty result. Returns whether one is still there. */
async function removeIfEmpty(handle: PickedFile): Promise<boolean> {
  const file = await handle.getFile().catch(() => undefined);
  if (file?.size !== 0) return false;
  const removal = handle.remove?.().then(() => false);
  return (await removal?.catch(() => true)) ?? true;
}

const warnOfLeaving = (event: BeforeUnloadEvent): void => event.preventDefault();

/** Call it from a click, which the picker needs. */
export async function runExport({ format, isVerbatim }: ExportRequest): Promise<void> {
  const { runId, source, status } = getState();
  const suggested = nameAfter(source?.label ?? '', `-result.${format}`);
  const handle = await pickFile(suggested);
  if (handle === 'dismissed') return;
  const name = handle?.name ?? suggested;
  const totalRows = status.isCounted ? status.rowCount : undefined;
  let isOver = false;
  const show = (progress: ExportProgress): void => {
    if (!isOver) update({ exporting: { name, state: 'running', progress, totalRows } });
  };
  show(NO_PROGRESS);
  addEventListener('beforeunload', warnOfLeaving);
  try {
    const { file, ...result } = await pool.coordinator.outputs
      .exportResult(runId, { format, isVerbatim, handle }, proxy(show))
      .finally(() => {
        isOver = true;
        removeEventListener('beforeunload', warnOfLeaving);
      });
    if (file) download(name, file.slice(0, file.size, 'application/octet-stream'));
    update({ exporting: { name, state: 'done', result } });
  } catch (error) {
    const isLeftEmpty = handle !== undefined && (await removeIfEmpty(handle));
    update({ exporting: { name, state: 'failed', failure: toFailure(error), isLeftEmpty } });
  }
}

export const cancelExport = (): void => void pool.coordinator.outputs.cancelExport();
export const raiseExportCap = (bytes: number): void => void pool.coordinator.outputs.setExportByteCap(bytes);
export const dismissExport = (): void => update({ exporting: undefined });
