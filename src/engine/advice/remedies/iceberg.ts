// An Iceberg table's properties and procedures, in Spark SQL.
import type { Instruction } from '../findings';
import { callOn, dotted, type Properties, setProperties, sparkName, sparkPath } from './quoting';
import { listing, type TableWriter } from './writer';

export const iceberg: TableWriter = (fix, { name, isOrc, info }) => {
  const rewrite = (...others: string[]): string => callOn(name, 'system.rewrite_data_files', ...others);
  const everyFile = "options => map('rewrite-all', 'true')";
  const setting = (properties: Properties, note?: string): Instruction => ({
    code: `${setProperties(name, properties)}\n${rewrite(everyFile)}`,
    note,
  });
  switch (fix.kind) {
    case 'sort': {
      const order = `ALTER TABLE ${sparkName(name)} WRITE ORDERED BY ${fix.columns.map(sparkPath).join(', ')};`;
      return { code: `${order}\n${rewrite("strategy => 'sort'", everyFile)}` };
    }
    case 'statistics': {
      const column = dotted(fix.column);
      const inFiles: Properties = isOrc ? [] : [[`write.parquet.stats-enabled.column.${column}`, true]];
      return setting([[`write.metadata.metrics.column.${column}`, 'full'], ...inFiles]);
    }
    case 'page-index':
      return {
        code: rewrite(everyFile),
        note: 'There is no property for it. Iceberg’s Java writers always write one, so a rewrite in Spark adds it.',
      };
    case 'bloom': {
      const column = dotted(fix.column);
      if (!isOrc) return setting([[`write.parquet.bloom-filter-enabled.column.${column}`, true]]);
      return listing('write.orc.bloom.filter.columns', column, info, setting);
    }
    case 'dictionary':
      if (fix.limitBytes) return setting([['write.parquet.dict-size-bytes', fix.limitBytes]]);
      return setting(
        [[`write.parquet.dict-encoding-enabled.column.${dotted(fix.column)}`, false]],
        'Older releases of Iceberg ignore this property.',
      );
    case 'shred':
      return setting(
        [['write.parquet.shred-variants', true]],
        'From Iceberg 1.11. The writer picks the commonest paths itself, and has no property that names one.',
      );
    case 'unit-size':
      return setting([[isOrc ? 'write.orc.stripe-size-bytes' : 'write.parquet.row-group-size-bytes', fix.bytes]]);
    case 'fewer-statistics':
      return {
        note: 'No one property does it. Set write.parquet.stats-enabled.column.NAME to false for each column that is never filtered.',
      };
    case 'file-size':
      return {
        code: `${setProperties(name, [['write.target-file-size-bytes', fix.bytes]])}\n${rewrite("options => map('min-input-files', '2')")}`,
      };
    case 'compact':
      return { code: rewrite(everyFile), note: 'Column files are a draft, so this needs a writer that knows them.' };
    case 'apply-deletes':
      return { code: rewrite("options => map('delete-file-threshold', '1', 'remove-dangling-deletes', 'true')") };
    case 'rebuild-index':
      return { note: 'Iceberg has no such index.' };
  }
};
