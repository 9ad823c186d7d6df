// pyarrow, which writes with Arrow's Parquet library and with ORC C++.
import { sumOf } from '../../base/collections';
import { childFields, type Field, isNested } from '../../data/types';
import type { Instruction } from '../findings';
import type { ColumnPath } from '../fixes';
import { dotted, pythonList, pythonText } from './quoting';
import type { FileFix, FileTarget, FileWriter } from './writer';

const ORC_INDEX = 'row_index_stride=10000';
const PAGE_INDEX = 'write_page_index=True';

function call(name: string, ...all: string[]): string {
  const line = `${name}(${all.join(', ')})`;
  return line.length <= 72 ? line : `${name}(\n${all.map((argument) => `    ${argument},\n`).join('')})`;
}

function write({ isOrc }: FileTarget, options: string[], table = 'table'): string {
  return call(`${isOrc ? 'orc' : 'pq'}.write_table`, table, isOrc ? '"out.orc"' : '"out.parquet"', ...options);
}

const columnsWithin = ({ type }: Field): number => 1 + sumOf(childFields(type), columnsWithin);

/** ORC numbers every node of the schema in order, and the row itself is 0. */
function orcColumnId(fields: readonly Field[], [name, ...rest]: ColumnPath): number {
  const index = fields.findIndex((field) => field.name === name);
  const own = 1 + sumOf(fields.slice(0, index), columnsWithin);
  return rest.length === 0 ? own : own + orcColumnId(childFields(fields[index].type), rest);
}

/** A name that starts with a dot would be read as a path. */
function sortKey(path: ColumnPath): string {
  const isBare = path.length === 1 && !path[0].startsWith('.');
  return `(${isBare ? pythonText(path[0]) : `pc.field(${path.map(pythonText).join(', ')})`}, "ascending")`;
}

function instruct(fix: FileFix, target: FileTarget): Instruction {
  const { isOrc, fields, partitionKeys } = target;
  const index = isOrc ? ORC_INDEX : PAGE_INDEX;
  switch (fix.kind) {
    case 'sort': {
      const sorted = `table.sort_by([${fix.columns.map(sortKey).join(', ')}])`;
      return { code: write(target, fix.addsPageIndex ? [index] : [], sorted) };
    }
    case 'statistics':
      if (isOrc) return { code: write(target, []), note: 'A current ORC writer always writes statistics.' };
      return { code: write(target, [fix.isInt96 ? 'use_deprecated_int96_timestamps=False' : 'write_statistics=True']) };
    case 'page-index':
      return { code: write(target, [index]) };
    case 'bloom':
      if (isOrc) {
        return {
          code: write(target, [`bloom_filter_columns=[${orcColumnId(fields, fix.column)}]`, 'bloom_filter_fpp=0.01']),
          note: `That is ORC’s number for ${dotted(fix.column)}.`,
        };
      }
      return {
        code: write(target, [
          `bloom_filter_options={${pythonText(dotted(fix.column))}: {"ndv": ${fix.distinctValues}, "fpp": 0.01}}`,
        ]),
        note: 'Leave the column out of use_dictionary, since a whole dictionary is read first. Raise ndv if the row groups grow. Older releases of pyarrow lack this option.',
      };
    case 'dictionary':
      return {
        code: write(target, [
          fix.limitBytes
            ? `dictionary_pagesize_limit=${fix.limitBytes}`
            : `use_dictionary=[name for name in table.column_names if name != ${pythonText(fix.column[0])}]`,
        ]),
        note:
          !fix.limitBytes && fields.some(({ type }) => isNested(type))
            ? 'A nested column keeps its dictionaries only if its leaves are listed, as in tags.list.element.'
            : undefined,
      };
    case 'shred':
      return { note: 'pyarrow has no setting that shreds a Variant. DuckDB and Spark have.' };
    case 'unit-size':
      if (isOrc) return { code: write(target, [`stripe_size=${fix.bytes}`]) };
      return {
        code: write(target, [`row_group_size=${fix.rows}`, PAGE_INDEX]),
        note: 'A ParquetWriter starts a row group at every write, so gather small batches first.',
      };
    case 'fewer-statistics':
      return {
        code: write(target, [`write_statistics=${pythonList(fix.kept.map(dotted))}`]),
        note: 'List every column that is filtered.',
      };
    case 'file-size': {
      if (isOrc)
        return { note: 'pyarrow cannot write a dataset as ORC. Join the tables, and write each partition whole.' };
      const partitioning =
        partitionKeys.length > 0 ? [`partitioning=${pythonList(partitionKeys)}`, 'partitioning_flavor="hive"'] : [];
      const sizes = [`max_rows_per_file=${fix.rows}`, `max_rows_per_group=${Math.min(fix.rows, 1_000_000)}`];
      const least = `min_rows_per_group=${Math.min(fix.rows, 100_000)}`;
      return { code: call('ds.write_dataset', 'table', '"out"', 'format="parquet"', ...partitioning, ...sizes, least) };
    }
  }
}

export const pyarrow: FileWriter = {
  name: 'pyarrow',
  signature: /^(parquet-cpp|ORC C\+\+)/,
  writesOrc: true,
  instruct,
};
