// The files of a set, and what their footers say.
import { mapLimited } from '../../base/async';
import { LakeError, locate, toFailure } from '../../base/failure';
import type { OpenFile, FileOpening } from '../../formats/file-reader';
import { detectFormat } from '../../formats/registry';
import type { IoContext } from '../../io/object-reader';
import type { FileInFolder } from '../../io/service';
import { openFile } from '../opening/open-file';

const FOOTERS_AT_ONCE = 12;

export interface Member {
  /** Its place in the set. */
  index: number;
  path: string;
  /** As `_file` gives it. */
  name: string;
  /** Its path alone rules out all its rows, for the query that the set was opened for. */
  isExcluded: boolean;
  /** Set once it is known to have no rows to give. */
  absence?: 'missing' | 'empty';
}

/** A file that is opened for its columns may have wrong units. */
type Wanted = 'columns' | 'rows';

export interface OpenMember {
  member: Member;
  object: FileInFolder;
  format: string;
  file: OpenFile;
}

/** Whether the first of the files that isn't empty is Parquet. */
export async function areParquet(
  folder: number,
  paths: readonly string[],
  { io, ticket }: IoContext,
): Promise<boolean> {
  for (const path of paths) {
    const object = await io.openIn({ folder, paths: [path], isUnknown: true }, ticket);
    if (object.size > 0) return detectFormat(object) === 'parquet';
  }
  return false;
}

export class Members {
  constructor(
    readonly folder: number,
    readonly all: readonly Member[],
    private readonly skipsMissing: boolean,
    readonly text: FileOpening,
  ) {}

  /** `use` gets each footer while it is at hand, so that thousands of them are never held together. */
  visit<T>(
    some: readonly Member[],
    context: IoContext,
    use: (open: OpenMember) => T,
    wanted: Wanted = 'rows',
  ): Promise<(T | undefined)[]> {
    return mapLimited(some, FOOTERS_AT_ONCE, async (member) => {
      try {
        const open = await this.open(member, wanted, context);
        return open && use(open);
      } catch (error) {
        throw locate(error, { object: member.name });
      }
    });
  }

  private async open(member: Member, wanted: Wanted, context: IoContext): Promise<OpenMember | undefined> {
    if (member.absence) return undefined;
    const object = await context.io
      .openIn({ folder: this.folder, paths: [member.path], isUnknown: true }, context.ticket)
      .catch((error: unknown) => {
        const failure = toFailure(error);
        if (failure.kind !== 'not-found') throw error;
        if (!this.skipsMissing) throw new LakeError({ ...failure, needs: 'skip-missing' });
        context.counters.add('FilesMissing');
      });
    if (!object || object.size === 0) {
      member.absence = object ? 'empty' : 'missing';
      return undefined;
    }
    const format = detectFormat(object);
    // Given any count, a format does not read the file through to find its own.
    const file = await openFile(object, format, context, wanted === 'columns' ? 0 : undefined, this.text);
    return { member, object, format, file };
  }
}
