import { queryOptions, useQuery, type UseQueryOptions } from '@tanstack/react-query';
import { isCatalogKind, namesTable } from '../../engine/io/address';
import type { FolderKind } from '../../engine/tables/opening/browse';
import { reachable } from '../state/credentials';
import { pool, queryClient } from '../state/engine';
import { storePlace } from '../state/sources';
import type { Row } from './rows';

const KEEP_MS = 60_000;
/** A row that is only scrolled past costs no listing. */
const SETTLE_MS = 80;

const KIND_NAMES = {
  bucket: 'Bucket',
  catalog: 'Catalog',
  namespace: 'Namespace',
  database: 'Database',
  files: 'Data files',
  folder: 'Folder',
};

export type RowKind = FolderKind | { kind: 'bucket' | 'catalog' | 'namespace' };

const isBucket = (row: Row): boolean => row.isFolder && storePlace(row.source().address)?.key === '';

/** In a catalog the address says it all, so nothing is asked. */
function kindInCatalog(row: Row): RowKind | undefined {
  const { address } = row.source();
  const { kind, key } = storePlace(address) ?? {};
  if (row.role === 'end' || !isCatalogKind(kind)) return undefined;
  if (namesTable(address))
    return { kind: 'table', format: kind === 'iceberg' ? 'Iceberg' : 'Paimon', isReadable: true };
  return { kind: key === '' ? 'catalog' : kind === 'iceberg' ? 'namespace' : 'database' };
}

function kindQuery(row: Row): UseQueryOptions<RowKind> {
  return queryOptions<RowKind>({
    queryKey: ['kind', row.id],
    async queryFn({ signal }) {
      const source = row.source();
      if (isBucket(row) || !source.location) return { kind: 'bucket' };
      await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
      signal.throwIfAborted();
      return pool.coordinator.sources.classify(reachable(source.location, source));
    },
    gcTime: KEEP_MS,
  });
}

export function useKind(row: Row): RowKind | undefined {
  const known = kindInCatalog(row);
  const { data } = useQuery({ ...kindQuery(row), enabled: row.isFolder && !known });
  return known ?? data;
}

export async function findKind(row: Row): Promise<RowKind | undefined> {
  return kindInCatalog(row) ?? queryClient.fetchQuery(kindQuery(row)).catch(() => undefined);
}

export const isQueryable = (found: RowKind | undefined): boolean =>
  found?.kind === 'files' || (found?.kind === 'table' && found.isReadable);

export function describeKind(found: RowKind): string {
  if (found.kind === 'table') return `${found.format} table${found.isReadable ? '' : ', not supported'}`;
  return KIND_NAMES[found.kind];
}
