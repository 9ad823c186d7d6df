import { badQuery } from './failure';
import { nearestName } from './search';

const IN_A_TABLE = {
  manifest: 'skip manifests by their partition and row-id bounds',
  partition: 'skip the files of partitions that cannot match',
  bucket: 'skip the buckets that cannot hold the keys asked for',
  'file-group': "skip a table's file groups by their providers' statistics",
  'global-index': "read only the rows that a table's fresh global index lists",
  'file-index': "read only the rows that a data file's bloom, bitmap or bit-sliced index leaves",
};

const IN_A_FILE = {
  statistics: 'skip row groups or stripes by their min, max and null count',
  dictionary: 'skip row groups or stripes whose dictionary holds no match',
  bloom: 'skip row groups or strides by their bloom filters',
  'page-index': 'skip pages or strides by their index, and seek by it',
};

const IN_READING = {
  'row-filter': 'filter rows inside the file reader',
  'dictionary-filter': 'test each dictionary entry once, then filter on ids',
  lazy: 'read other columns only where rows survive',
  subfield: 'read only the named fields of a struct, and the named paths of a Variant',
  'row-sidecar': 'read a few rows from the row-oriented copy of a file, where there is one',
  'blob-reference': 'leave BLOBs unfetched where only their presence or length matters',
};

const IN_THE_QUERY = {
  count: 'answer COUNT from metadata',
  'min-max': 'answer MIN and MAX from metadata',
  limit: 'stop reading at LIMIT, and seek to OFFSET',
  'top-n': 'for ORDER BY with LIMIT, read best first and prune by the running bound',
  reorder: 'test first the terms that have proved cheap and selective',
};

const IN_FETCHING = {
  merge: 'merge nearby byte ranges into one request',
  'byte-cache': 'serve remote bytes that were fetched before',
  'metadata-cache': 'reuse parsed footers and manifests',
  'delete-cache': 'reuse decoded deletion vectors and delete files',
  'condition-cache': 'skip the rows among which the same filter found nothing before',
};

export const OPTIMISATION_GROUPS: Record<string, Record<string, string>> = {
  'Skip parts of a table': IN_A_TABLE,
  'Skip parts of a file': IN_A_FILE,
  'Answer with less': IN_THE_QUERY,
  'Decode less': IN_READING,
  'Fetch less': IN_FETCHING,
};

/** Every way in which a scan avoids work. The rows are the same with any of them off. */
export const OPTIMISATIONS = { ...IN_A_TABLE, ...IN_A_FILE, ...IN_READING, ...IN_THE_QUERY, ...IN_FETCHING };

export type Optimisation = keyof typeof OPTIMISATIONS;

/** True where the optimisation is on. */
export type Switches = Readonly<Record<Optimisation, boolean>>;

const NAMES = Object.keys(OPTIMISATIONS);

export function switchesWithout(disabled: readonly string[]): Switches {
  const unknown = disabled.find((name) => name !== 'all' && !NAMES.includes(name));
  if (unknown !== undefined) {
    const nearest = nearestName(unknown, NAMES);
    const advice = nearest ? `Did you mean ${nearest}?` : `Choose from: all, ${NAMES.join(', ')}.`;
    throw badQuery(`There is no optimisation named "${unknown}"`, undefined, advice);
  }
  const isOn = (name: string): boolean => !disabled.includes('all') && !disabled.includes(name);
  return Object.fromEntries(NAMES.map((name) => [name, isOn(name)])) as Switches;
}
