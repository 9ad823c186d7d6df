// Chooses whose words a fix is put into.
import type { FileTableInfo, TableInfo } from '../../tables/table';
import type { Remedy } from '../findings';
import type { Fix } from '../fixes';
import { duckdb } from './duckdb';
import { iceberg } from './iceberg';
import { paimon } from './paimon';
import { pyarrow } from './pyarrow';
import { spark } from './spark';
import type { FileFix, TableWriter } from './writer';

const FILE_WRITERS = [spark, pyarrow, duckdb];
const TABLE_WRITERS: Partial<Record<string, TableWriter>> = { Iceberg: iceberg, Paimon: paimon };

/** A table has one remedy. Plain files have their own writer's first, and then those of others that could rewrite them. */
export function remediesFor(fix: Fix, info: TableInfo, sampled: FileTableInfo | undefined): Remedy[] {
  const isOrc = sampled?.file.format === 'ORC';
  const ofTable = info.kind === 'lake' && TABLE_WRITERS[info.format];
  if (ofTable) {
    const name = info.name.split('/').findLast(Boolean) ?? info.name;
    return [{ writer: info.format, isOwn: true, ...ofTable(fix, { info, name, isOrc }) }];
  }
  const partitionKeys = info.kind === 'lake' ? info.partitionKeys : [];
  const target = { isOrc, fields: sampled?.fields ?? info.fields, partitionKeys };
  return FILE_WRITERS.filter(({ writesOrc }) => writesOrc || !isOrc)
    .map((writer): Remedy => {
      const { code, note } = writer.instruct(fix as FileFix, target);
      // The others' code writes one file, in which the folders would be lost.
      const isForEach = code && partitionKeys.length > 0 && writer !== spark && fix.kind !== 'file-size';
      return {
        writer: writer.name,
        isOwn: writer.signature.test(sampled?.file.writer ?? ''),
        code,
        note: isForEach ? `Do this for each partition. ${note ?? ''}`.trim() : note,
      };
    })
    .sort((a, b) => Number(b.isOwn) - Number(a.isOwn));
}
