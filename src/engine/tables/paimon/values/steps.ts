// What only Paimon knows how to do to a column once it is read.
import type { BytesVector, Vector } from '../../../data/vector';
import type { IoContext } from '../../../io/object-reader';
import type { FolderInfo } from '../../../io/service';
import type { StitchHooks } from '../../lake';
import { describedBlobs, unpackCollections } from './blob-values';
import { castColumn } from './casts';
import { unpad } from './orc-values';
import type { PaimonType } from '../metadata/types';

export type Step =
  | { kind: 'cast'; from: PaimonType; to: PaimonType }
  | { kind: 'unpad'; next: Step | undefined }
  | { kind: 'descriptor' }
  /** `root` leads from the folder to the table that holds the views. */
  | { kind: 'view'; folder: FolderInfo; root: string }
  /** An ARRAY or MAP of BLOBs, packed into one record. */
  | { kind: 'collection'; folder: number; of: PaimonType };

export async function applyStep(column: Vector, step: Step, hooks: StitchHooks, context: IoContext): Promise<Vector> {
  switch (step.kind) {
    case 'cast':
      return context.counters.time('FinalizeTime', () => castColumn(column, step.from, step.to));
    case 'unpad': {
      const trimmed = context.counters.time('FinalizeTime', () => unpad(column as BytesVector));
      return step.next ? applyStep(trimmed, step.next, hooks, context) : trimmed;
    }
    case 'descriptor':
      return describedBlobs(column);
    case 'view':
      return (await import('./blob-views')).viewedBlobs(column, step, hooks, context);
    case 'collection':
      return unpackCollections(column, step.of, step.folder, context);
  }
}
