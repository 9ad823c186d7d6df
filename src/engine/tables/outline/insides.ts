// What can be told of the inside of a table's files.
import type { TextSummary } from '../../formats/description';
import type { TableInfo } from '../table';

export const textSummaryOf = (table: TableInfo): TextSummary | undefined =>
  table.kind === 'file' ? table.file.text : table.text;

/** Whether Pruning and Layout can open one of a table's files by itself. */
export const canLookInto = (format: string): boolean => ['parquet', 'orc', 'avro', 'arrow'].includes(format);
