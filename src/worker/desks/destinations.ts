// Where an export's bytes go. None shows a file before `commit`, and `discard` leaves nothing behind.
import { fail, messageOf } from '../../engine/base/failure';

const DRAFTS_FOLDER = 'lakeglass-exports';
/** A smaller file never touches the origin's storage. */
const HELD_BYTES = 8_000_000;
/** A page is not told when a download ends, so its draft stays for longer than any copy from disk to disk takes. */
const DRAFT_LIFE_MS = 15 * 60_000;

type Bytes = Uint8Array<ArrayBuffer>;

export interface Destination {
  write(bytes: Bytes): Promise<void>;
  /** Returns the file, if the page has yet to hand it to the user. */
  commit(): Promise<Blob | undefined>;
  discard(): Promise<void>;
}

const ignore = (): undefined => undefined;

function unwritable(error: unknown): never {
  throw fail('limit', `The file cannot be written (${messageOf(error)})`, {
    advice: 'Check the free space, or export fewer rows or columns.',
  });
}

/** The browser writes beside the file, and moves that into place on closing. */
export async function pickedFile(handle: FileSystemFileHandle): Promise<Destination> {
  const stream = await handle.createWritable().catch(unwritable);
  return {
    write: (bytes) => stream.write(bytes).catch(unwritable),
    commit: () => stream.close().then(ignore, unwritable),
    discard: () => stream.abort().catch(ignore),
  };
}

/** Removes the drafts that closed tabs have left. One that is being written is locked, and stays. */
export async function sweepDrafts(): Promise<void> {
  try {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle(DRAFTS_FOLDER);
    for await (const [name, handle] of folder.entries()) {
      const isOld = handle.kind === 'file' && Date.now() - (await handle.getFile()).lastModified > DRAFT_LIFE_MS;
      if (isOld) await folder.removeEntry(name).catch(ignore);
    }
  } catch {
    // There has been no draft, or the browser gives the page no disk.
  }
}

/** In the origin's private file system, if the browser gives the page one. */
async function draftFile(): Promise<Destination | undefined> {
  const name = `${Date.now()}-${Math.random()}`;
  try {
    const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle(DRAFTS_FOLDER, { create: true });
    const remove = (): Promise<void> => folder.removeEntry(name).catch(ignore);
    const handle = await folder.getFileHandle(name, { create: true });
    const file = await pickedFile(handle).catch(() => remove().then(ignore));
    return (
      file && {
        write: (bytes) => file.write(bytes),
        async commit() {
          await file.commit();
          setTimeout(() => void remove(), DRAFT_LIFE_MS);
          return handle.getFile();
        },
        discard: () => file.discard().then(remove),
      }
    );
  } catch {
    return undefined;
  }
}

/** A file for the page to download: Blobs while it is small, then a draft on disk, or more Blobs where there is no disk. */
export class Spool implements Destination {
  private pieces: Blob[] = [];
  private heldBytes = 0;
  private draft: Destination | undefined;

  async write(bytes: Bytes): Promise<void> {
    if (this.draft) return this.draft.write(bytes);
    const wasSmall = this.heldBytes <= HELD_BYTES;
    this.pieces.push(new Blob([bytes]));
    this.heldBytes += bytes.length;
    if (!wasSmall || this.heldBytes <= HELD_BYTES) return;
    this.draft = await draftFile();
    await this.draft?.write(new Uint8Array(await new Blob(this.pieces.splice(0)).arrayBuffer()));
  }

  async commit(): Promise<Blob | undefined> {
    if (this.draft) return this.draft.commit();
    const file = new Blob(this.pieces);
    // A browser that has run out of room for Blobs says so only when one is read.
    await file.slice(-1).arrayBuffer().catch(unwritable);
    return file;
  }

  async discard(): Promise<void> {
    this.pieces = [];
    await this.draft?.discard();
  }
}
