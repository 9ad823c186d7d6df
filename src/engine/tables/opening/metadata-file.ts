// An Iceberg table may be opened by one of its metadata files.
import { fail } from '../../base/failure';
import { lastName, placeOf, publicName, splitQuery } from '../../io/address';
import type { SourceLocation } from '../../io/store';
import { METADATA_FILE } from './marks';

/** The file's own folder is taken to lie in the table's. */
const LAST_TWO_NAMES = /([^/\\]+)[/\\][^/\\]+$/;

function needsFolder(object: string): Error {
  return fail('unsupported', 'this is an Iceberg table’s metadata, and its other files cannot be reached from it', {
    object,
    advice: 'Open the table’s folder, the one that holds metadata/.',
  });
}

/** The table's folder, and the file's path in it. Undefined for any other source. */
export function entryOf(location: SourceLocation): { folder: SourceLocation; path: string } | undefined {
  if (location.kind === 'blob' && METADATA_FILE.test(location.name)) throw needsFolder(location.name);
  if (location.kind !== 'url' && location.kind !== 'path' && location.kind !== 'held') return undefined;
  const [whole, query] = location.kind === 'url' ? splitQuery(location.url) : [location.path, ''];
  if (!METADATA_FILE.test(whole)) return undefined;
  const found = LAST_TWO_NAMES.exec(location.kind === 'url' ? whole.replace(/^[^/]*\/\/[^/]*/, '') : whole);
  const above = found ? whole.slice(0, -found[0].length) : '';
  if (location.kind === 'path') {
    // Its own folder has no name in the path, as when the command is run in it.
    if (found && !/^\.+$/.test(found[1]))
      return { folder: { ...location, path: above || '.' }, path: found[0].replace('\\', '/') };
    return {
      folder: { ...location, path: `${whole.replace(/[^/\\]+$/, '')}..` },
      path: `metadata/${whole.replace(/^.*[/\\]/s, '')}`,
    };
  }
  if (!found) throw needsFolder(publicName(whole));
  if (location.kind === 'held') return { folder: { ...location, path: above }, path: found[0] };
  if (placeOf(above)?.bucket === '' && placeOf(above)?.key === '') throw needsFolder(publicName(whole));
  return { folder: { ...location, url: above + query }, path: `${lastName(above + found[1])}/${lastName(whole)}` };
}
