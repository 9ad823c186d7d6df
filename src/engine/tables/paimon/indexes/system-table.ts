import { type DataType, INT32, INT64, STRING } from '../../../data/types';
import type { HeldColumn } from '../../opening/held-table';
import { Fields } from '../../decoding/record';
import type { IndexFile } from '../metadata/manifests';
import type { Schema } from '../metadata/schema';

const VECTOR: DataType = {
  kind: 'struct',
  fields: Object.entries({ f0: STRING, f1: INT32, f2: INT32, _CARDINALITY: INT64 }).map(([name, type]) => ({
    name,
    type,
    nullable: true,
  })),
};

const globalOf = ({ entry }: IndexFile): Fields | undefined => entry.optional('record', '_GLOBAL_INDEX');

/** Undefined once any of them is dropped. */
function fieldNames(file: IndexFile, { fields }: Schema): string | undefined {
  const meta = globalOf(file);
  const ids = meta ? [meta.number('_INDEX_FIELD_ID'), ...(meta.optional('list', '_EXTRA_FIELD_IDS') ?? [])] : [];
  const names = ids.map((id) => fields.find((field) => field.id === id)?.name);
  return meta && !names.includes(undefined) ? names.join() : undefined;
}

/** Those of `t$table_indexes`, after the partition. */
export function indexColumns(schema: Schema): HeldColumn<IndexFile>[] {
  const vectors = ({ entry }: IndexFile): (string | number | undefined)[][] | undefined =>
    entry
      .optional('list', '_DELETIONS_VECTORS_RANGES')
      ?.map((item) => new Fields(item, 'a deletion vector'))
      .map((range) => [
        range.text('f0'),
        range.count('f1'),
        range.count('f2'),
        range.optional('number', '_CARDINALITY'),
      ]);
  return [
    ['bucket', INT32, ({ bucket }) => bucket],
    ['index_type', STRING, ({ type }) => type],
    ['file_name', STRING, ({ name }) => name],
    ['file_size', INT64, ({ bytes }) => bytes],
    ['row_count', INT64, ({ entry }) => entry.long('_ROW_COUNT')],
    ['dv_ranges', { kind: 'list', element: { name: 'element', type: VECTOR, nullable: true } }, vectors],
    ['row_range_start', INT64, (file) => globalOf(file)?.long('_ROW_RANGE_START')],
    ['row_range_end', INT64, (file) => globalOf(file)?.long('_ROW_RANGE_END')],
    ['index_field_id', INT32, (file) => globalOf(file)?.number('_INDEX_FIELD_ID')],
    ['index_field_name', STRING, (file) => fieldNames(file, schema)],
  ];
}
