import { fail } from '../../../base/failure';
import { Fields } from '../../decoding/record';

const NEWEST_VERSION = 3;

export interface Snapshot {
  id: number;
  schemaId: number;
  timeMs: number;
  /** The base list, and then the delta. */
  manifestLists: [string, string];
  indexManifest: string | undefined;
  json: Fields;
}

/** A tag holds the same JSON. */
export const parseSnapshot = (bytes: Uint8Array): Snapshot => snapshotOf(Fields.fromJson(bytes, 'the snapshot'));

export function snapshotOf(json: Fields): Snapshot {
  const version = json.optional('number', 'version') ?? 1;
  if (version > NEWEST_VERSION) throw fail('unsupported', `version ${version} of the snapshot format is not supported`);
  return {
    id: json.count('id'),
    schemaId: json.count('schemaId'),
    timeMs: json.number('timeMillis'),
    manifestLists: [json.text('baseManifestList'), json.text('deltaManifestList')],
    indexManifest: json.optional('text', 'indexManifest'),
    json,
  };
}
