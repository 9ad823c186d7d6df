// Opens a table's files where they are read.
import { noteBusy } from '../../base/busy';
import { sumOf } from '../../base/collections';
import { corrupt, fail, LakeError, locate, toFailure } from '../../base/failure';
import type { BlobFile, OpenFile } from '../../formats/file-reader';
import { loadBlobFormat, loadFormat } from '../../formats/registry';
import { type IoContext, ObjectReader } from '../../io/object-reader';
import type { FileRef } from '../../io/folders/open-folder';
import type { FileInFolder } from '../../io/service';
import { cached } from '../caches';
import { openFile } from '../opening/open-file';
import { idOf, type Part } from './plan';

/** Says that it was the table that named a missing file, and not the user. */
export function asNamedByTable(error: unknown): never {
  const failure = toFailure(error);
  if (failure.kind !== 'not-found') throw error;
  throw new LakeError({
    ...failure,
    cause: `the table's metadata names this file, but it is missing: ${failure.cause}`,
    advice: 'The table was copied in part, or this snapshot has expired.',
  });
}

export function openNamed(file: FileRef, { io, ticket }: IoContext): Promise<FileInFolder> {
  return io.openIn(file, ticket).catch(asNamedByTable).finally(noteBusy);
}

function checkRowCount({ rowCount, alignment }: Part, found: number, { name: object }: FileInFolder): void {
  if (found === rowCount) return;
  const cause = `it holds ${found} rows, where the table records ${rowCount}`;
  throw alignment ? fail('unsupported', `${cause}: ${alignment.refusal}`, { object }) : corrupt(cause, { object });
}

/** Opens a file whatever its count of rows. */
export async function openUncounted(
  part: Pick<Part, 'file' | 'format' | 'text'>,
  context: IoContext,
  recordedRows?: number,
): Promise<{ object: FileInFolder; file: OpenFile; rowCount: number }> {
  // A format that we lack is refused before anything is fetched.
  await loadFormat(part.format).catch((error: unknown) => {
    throw locate(error, { object: idOf(part) });
  });
  const object = await openNamed(part.file, context);
  const file = await openFile(object, part.format, context, recordedRows, part.text).catch((error: unknown) => {
    throw locate(error, { object: object.name });
  });
  return { object, file, rowCount: sumOf(file.units, ({ rowCount }) => rowCount) };
}

export async function openColumnar(part: Part, context: IoContext): Promise<{ object: FileInFolder; file: OpenFile }> {
  const { object, file, rowCount } = await openUncounted(part, context, part.rowCount);
  checkRowCount(part, rowCount, object);
  return { object, file };
}

export async function openBlobs(part: Part, context: IoContext): Promise<{ object: FileInFolder; file: BlobFile }> {
  const format = await loadBlobFormat();
  const object = await openNamed(part.file, context);
  const load = (): Promise<BlobFile> => format.open(new ObjectReader(object, context));
  const bytesOf = ({ rowCount }: BlobFile): number => 16 * rowCount;
  const file = await cached({ kind: 'metadata', object, detail: 'blob', load, bytesOf }, context).catch(
    (error: unknown) => {
      throw locate(error, { object: object.name });
    },
  );
  checkRowCount(part, file.rowCount, object);
  return { object, file };
}
