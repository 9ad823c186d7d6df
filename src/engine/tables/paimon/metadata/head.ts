// What a catalog says is the latest of a branch. It counts before the table's folder, as in Paimon's own readers.
import type { IoContext } from '../../../io/object-reader';
import type { TableEntry } from '../../lake';
import { Fields } from '../../decoding/record';
import { type Snapshot, snapshotOf } from './snapshot';

export interface Head {
  schemaId: number;
  /** False where writers commit to the folder. */
  keepsSnapshots: boolean;
  snapshot: Snapshot | undefined;
}

/** Undefined for a table that was not opened through a catalog. */
export async function headOf(
  entry: TableEntry | undefined,
  branch: string | undefined,
  context: IoContext,
): Promise<Head | undefined> {
  if (!entry || !('load' in entry)) return undefined;
  const json = Fields.fromJson(await entry.load(context, branch), "the catalog's answer");
  const snapshot = json.optional('record', 'snapshot');
  return {
    schemaId: json.count('schemaId'),
    keepsSnapshots: json.raw('keepsSnapshots') === true,
    snapshot: snapshot && snapshotOf(snapshot),
  };
}
