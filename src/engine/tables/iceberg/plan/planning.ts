// From a snapshot to its live files, reading only the manifests that are wanted.
import { mapLimited } from '../../../base/async';
import type { IoContext } from '../../../io/object-reader';
import { DeleteIndex } from '../deletes/applying';
import type { ContentFile, Manifest } from '../metadata/manifests';
import type { TableState } from '../metadata/state';

const READS_AT_ONCE = 12;

/** A data file, and what applies to it. */
export interface Task {
  file: ContentFile;
  deletes: ContentFile[];
}

export async function liveFiles(
  { store, snapshot }: TableState,
  context: IoContext,
  isWanted: (manifest: Manifest) => boolean = () => true,
): Promise<ContentFile[]> {
  const read = async (): Promise<ContentFile[]> => {
    const { manifests, files } = await store.listingOf(snapshot, context);
    const wanted = manifests.filter(isWanted);
    const listed = await mapLimited(wanted, READS_AT_ONCE, (manifest) => store.filesOf(manifest, context));
    context.counters.add('ManifestsRead', wanted.length);
    return [files, ...listed].flat().filter(({ status }) => status !== 'removed');
  };
  return context.counters.wait('ManifestReadTime', read());
}

/** Oldest first. */
export async function planTasks(
  state: TableState,
  context: IoContext,
  isWanted?: (manifest: Manifest) => boolean,
): Promise<Task[]> {
  const files = await liveFiles(state, context, isWanted);
  const { counters, switches } = context;
  return counters.time('GroupingTime', () => {
    const data = files.filter(({ content }) => content === 'data').sort((a, b) => a.sequence - b.sequence);
    const index = new DeleteIndex(
      files.filter(({ content }) => content !== 'data'),
      state.store,
      switches['file-group'],
    );
    counters.add('FilesPlanned', data.length);
    return data.map((file) => ({ file, deletes: index.deletesOf(file) }));
  });
}
