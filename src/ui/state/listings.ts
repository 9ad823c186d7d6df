// What the tree of sources has listed, and which of its folders are open. A folder is known by its place in the tree.
import { type Failure, toFailure } from '../../engine/base/failure';
import type { Entry } from '../../engine/io/folders/folder';
import { reachable } from './credentials';
import { pool } from './engine';
import type { Source } from './sources';
import { getState, update } from './store';

export interface Listing {
  entries: Entry[];
  /** The cursor of the page to come. */
  next?: string;
  state: 'loading' | 'partial' | 'whole' | Failure;
}

const collator = new Intl.Collator('en', { numeric: true });
const isFile = ({ name }: Entry): number => Number(!name.endsWith('/'));

const put = (id: string, listing: Listing): void => update({ listings: new Map(getState().listings).set(id, listing) });

/** A page is sorted within itself, so that the rows on show stay where they are. */
export async function listMore(id: string, folder: Source): Promise<void> {
  const before = getState().listings.get(id);
  if (before?.state === 'loading' || before?.state === 'whole' || !folder.location) return;
  const loading: Listing = { entries: before?.entries ?? [], next: before?.next, state: 'loading' };
  put(id, loading);
  const after = await pool.coordinator.sources.browse(reachable(folder.location, folder), loading.next).then(
    ({ entries, next }): Listing => {
      const known = new Set(loading.entries.map(({ name }) => name));
      const fresh = entries.filter(({ name }) => name !== '/' && !known.has(name) && known.add(name));
      fresh.sort((a, b) => isFile(a) - isFile(b) || collator.compare(a.name, b.name));
      return {
        entries: [...loading.entries, ...fresh],
        next,
        state: next === undefined || next === loading.next ? 'whole' : 'partial',
      };
    },
    (error: unknown): Listing => ({ ...loading, state: toFailure(error) }),
  );
  if (getState().listings.get(id) === loading) put(id, after);
}

/** Closing a folder forgets what was beneath it, so that opening it again lists it afresh. */
export function setExpanded(id: string, isExpanded: boolean): void {
  const { expanded, listings } = getState();
  if (isExpanded) return update({ expanded: new Set(expanded).add(id) });
  update({
    expanded: new Set([...expanded].filter((other) => other !== id)),
    listings: new Map([...listings].filter(([other]) => !other.startsWith(id))),
  });
}
