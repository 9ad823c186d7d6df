import type { OpenFile, FileOpening } from '../../formats/file-reader';
import { loadFormat } from '../../formats/registry';
import { type IoContext, ObjectReader } from '../../io/object-reader';
import type { ObjectInfo } from '../../io/service';
import { cached } from '../caches';

/** A footer in memory, with what has been decoded from it, is a few times its size. */
const weigh = ({ summary }: OpenFile): number =>
  3 * (summary.heldBytes ?? summary.footerBytes) + 500 * summary.leaves.length;

/** A smaller file has come whole, so counting its rows costs no request. */
const UNCOUNTED_BYTES = 256 * 1024;

/** `recordedRows` is what a table says that it holds. */
export async function openFile(
  object: ObjectInfo,
  formatName: string,
  context: IoContext,
  recordedRows?: number,
  opening: FileOpening = {},
): Promise<OpenFile> {
  const format = await loadFormat(formatName);
  const [reader, { counters }] = [new ObjectReader(object, context), context];
  const rows = format.openCounted && object.size > UNCOUNTED_BYTES ? recordedRows : undefined;
  const load = (): Promise<OpenFile> =>
    (rows === undefined ? undefined : format.openCounted?.(reader, counters, rows)) ??
    format.open(reader, counters, opening);
  const { skipsCounting = false, ...text } = opening;
  const walk = format.openCounted && (rows ?? (skipsCounting && !text.isUnsplit));
  const detail = `${formatName} ${formatName === 'text' ? JSON.stringify(text) : walk}`;
  return cached({ kind: 'metadata', object, detail, load, bytesOf: weigh }, context);
}
