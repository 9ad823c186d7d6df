import { fromUtf8 } from '../../base/bytes';
import { toFailure } from '../../base/failure';
import { readVector, type StoredVector } from '../decoding/deletion-vector';
import type { TableFormat } from '../lake';
import { Metadata } from './metadata/store';
import { applyStep, type Step } from './values/steps';
import { PaimonTable } from './table';

export const paimon: TableFormat = {
  async recognise(folder, context, entry) {
    const metadata = new Metadata(folder, '', entry);
    // Schemas never expire. Some servers answer every path with a page, so the text is looked at too.
    const isTable = await metadata
      .read('schema/schema-0', 'open', context, (bytes) => !/^\s*</.test(fromUtf8(bytes.subarray(0, 64))))
      .catch(async (error: unknown) => {
        const { kind } = toFailure(error);
        // Some policies deny a missing key, although they allow listing.
        const isUnlisted =
          kind === 'denied' && (await metadata.list('schema', context))?.includes('schema-0') === false;
        if (kind !== 'not-found' && !isUnlisted) throw error;
      });
    return isTable ? (version) => PaimonTable.open(metadata, version, context) : undefined;
  },
  readDeletes: (deletes, context) => readVector(deletes as StoredVector, context),
  adapt: (vector, step, context) => applyStep(vector, step as Step, paimon, context),
  probeIndex: async (...asked) => (await import('./indexes/probe')).probeIndex(...asked),
};
