import type { FolderInfo } from '../../io/service';
import type { TableEntry, TableFormat } from '../lake';
import { readDeletes } from './deletes/files';
import { findMetadata } from './metadata/find-metadata';
import { type Finder, IcebergTable } from './table';

function finderOf(folder: FolderInfo, entry: TableEntry | undefined): Finder {
  if (!entry) return (context) => findMetadata(folder, context);
  if ('load' in entry) return async (context) => ({ path: undefined, bytes: await entry.load(context), notices: [] });
  const { path } = entry;
  return async ({ io, ticket }) => {
    return { path, bytes: await io.readFile({ folder: folder.id, paths: [path] }, 'snapshot', ticket), notices: [] };
  };
}

export const iceberg: TableFormat = {
  async recognise(folder, context, entry) {
    const find = finderOf(folder, entry);
    const found = await find(context);
    return found && ((version) => IcebergTable.open(folder, find, found, version, context));
  },
  readDeletes: (deletes, context) => readDeletes(deletes, iceberg, context),
  adapt() {
    throw new Error('Iceberg puts no steps in its plans');
  },
};
