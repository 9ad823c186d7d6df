// What a saved scan tells of any source, be it a file or a table.
import type { FileTableInfo } from '../../tables/table';
import { array, fixed, flag } from './shape';
import { field, fileName } from './values';

export const tableBasics = {
  name: fileName,
  isRemote: flag,
  fields: array(field),
  hiddenFields: fixed<FileTableInfo['hiddenFields']>(() => []),
  notices: fixed<string[]>(() => []),
};

/** Properties are whatever a writer put there, a store's keys included. */
export const noProperties = fixed<[string, string][]>(() => []);
