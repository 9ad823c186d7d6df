// DuckDB's COPY, which writes Parquet and no ORC.
import type { Instruction } from '../findings';
import { duckName, duckPath, duckText } from './quoting';
import { SHREDDING_NOTE, shreddedType, sqlTypeOf } from './shredding';
import type { FileFix, FileTarget, FileWriter } from './writer';

/** DuckDB makes a chunk one page unless told otherwise, and gives that no index. This holds 16,384 dictionary ids. */
const PAGE_INDEX = ['WRITE_PAGE_INDEX true', 'DATA_PAGE_SIZE_LIMIT 32768'];
const PAGE_INDEX_NOTE = 'Older releases of DuckDB lack the two page options, and write no page index.';

/** Room for every value of one of its usual row groups. */
const DICTIONARIES = ['DICTIONARY_SIZE_LIMIT 1000000', 'STRING_DICTIONARY_PAGE_SIZE_LIMIT 100000000'];

function copy(options: string[], order = '', to = 'out.parquet'): string {
  return `COPY (SELECT * FROM t${order}) TO '${to}' (\n  ${['FORMAT parquet', ...options].join(',\n  ')}\n);`;
}

function instruct(fix: FileFix, { partitionKeys }: FileTarget): Instruction {
  switch (fix.kind) {
    case 'sort': {
      const order = ` ORDER BY ${fix.columns.map(duckPath).join(', ')}`;
      return fix.addsPageIndex ? { code: copy(PAGE_INDEX, order), note: PAGE_INDEX_NOTE } : { code: copy([], order) };
    }
    case 'statistics':
      return { code: copy([]), note: 'There is no setting: DuckDB writes statistics unasked.' };
    case 'page-index':
      return { code: copy(PAGE_INDEX), note: PAGE_INDEX_NOTE };
    case 'bloom':
      return {
        code: copy(DICTIONARIES),
        note: 'DuckDB gives a bloom filter only to a chunk with a dictionary, so this keeps one for every column. The file grows, and an engine that reads the dictionary first gains little.',
      };
    case 'dictionary':
      return fix.limitBytes
        ? {
            code: copy([
              `DICTIONARY_SIZE_LIMIT ${fix.limitBytes}`,
              `STRING_DICTIONARY_PAGE_SIZE_LIMIT ${fix.limitBytes}`,
            ]),
            note: 'The first limit counts values, and the second bytes.',
          }
        : { code: copy([]), note: 'There is no setting for one column: DuckDB drops a dictionary that does not pay.' };
    case 'shred': {
      if (fix.column.length > 1) return { note: 'DuckDB’s SHREDDING option names only top-level columns.' };
      const type = shreddedType<string>(fix.paths, {
        scalar: (scalar) => sqlTypeOf(scalar, 'TIMESTAMPTZ'),
        object: (members) => `STRUCT(${members.map(([name, member]) => `${duckName(name)} ${member}`).join(', ')})`,
      });
      return { code: copy([`SHREDDING {${duckName(fix.column[0])}: ${duckText(type)}}`]), note: SHREDDING_NOTE };
    }
    case 'unit-size':
      return { code: copy([`ROW_GROUP_SIZE ${fix.rows}`, ...PAGE_INDEX]), note: PAGE_INDEX_NOTE };
    case 'fewer-statistics':
      return {
        note: 'DuckDB has no setting that leaves statistics out. Write fewer columns to a file, or use pyarrow.',
      };
    case 'file-size': {
      const partitioning = `PARTITION_BY (${partitionKeys.map(duckName).join(', ')})`;
      return { code: copy([partitionKeys.length > 0 ? partitioning : `FILE_SIZE_BYTES ${fix.bytes}`], '', 'out') };
    }
  }
}

export const duckdb: FileWriter = { name: 'DuckDB', signature: /^DuckDB/, writesOrc: false, instruct };
