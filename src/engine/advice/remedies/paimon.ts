// A Paimon table's options and procedures, in Spark SQL.
import type { Instruction } from '../findings';
import type { Fix } from '../fixes';
import { callOn, dotted, type Properties, setProperties, sparkText } from './quoting';
import { SHREDDING_NOTE, shreddedType, sqlTypeOf } from './shredding';
import { COMMA_IN_NAME, hasComma, listing, type TableTarget, type TableWriter } from './writer';

const LATER_FILES = 'It holds for files written from now on. The others change when a compaction rewrites them.';
const ANY_FILES = "options => 'compaction.min.file-num=2'";

const memorySize = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} mb`;

const indexArguments = (column: string, kind: string): string[] => [
  `index_column => ${sparkText(column)}`,
  `index_type => ${sparkText(kind)}`,
];

/** Sort compaction takes only a plain append table with no buckets. */
function sorting({ columns }: Fix & { kind: 'sort' }, { name, info }: TableTarget): Instruction {
  const names = columns.map(dotted);
  if (columns.some((path) => path.length > 1)) return { note: 'Paimon sorts and indexes only top-level columns.' };
  if (hasComma(names)) return COMMA_IN_NAME;
  if (info.isStitched) {
    return {
      code: callOn(name, 'sys.create_global_index', ...indexArguments(names[0], 'btree')),
      note: 'A Data Evolution table keeps its rows in the order of their ids, so it cannot be sorted. An index finds the same rows, and saves less if they are many.',
    };
  }
  if (info.merge)
    return { note: 'A primary-key table is sorted by its key. Put the column in the key, or partition by it.' };
  if (Number(new Map(info.properties).get('bucket') ?? -1) > 0)
    return { note: 'Sort compaction takes no table with buckets. Sort the rows as they are written.' };
  return { code: callOn(name, 'sys.compact', "order_strategy => 'order'", `order_by => ${sparkText(names.join())}`) };
}

function shreddingSchema({ column, paths }: Fix & { kind: 'shred' }): string {
  const fromRoot = paths.map(({ keys, type }) => ({ keys: [...column, ...keys], type }));
  return JSON.stringify(
    shreddedType<unknown>(fromRoot, {
      scalar: (type) => sqlTypeOf(type, 'TIMESTAMP WITH LOCAL TIME ZONE'),
      object: (members) => ({ type: 'ROW', fields: members.map(([name, type]) => ({ name, type })) }),
    }),
  );
}

export const paimon: TableWriter = (fix, target) => {
  const { name, info, isOrc } = target;
  const setting = (properties: Properties, note = ''): Instruction => ({
    code: setProperties(name, properties),
    note: `${note} ${LATER_FILES}`.trim(),
  });
  const compact = (...others: string[]): string => callOn(name, 'sys.compact', ...others);
  const fully = compact("compact_strategy => 'full'");
  switch (fix.kind) {
    case 'sort':
      return sorting(fix, target);
    case 'statistics':
      if (fix.inManifests) return setting([[`fields.${dotted(fix.column)}.stats-mode`, 'full']]);
      return {
        note: fix.isInt96
          ? 'Paimon stores a timestamp of more than 6 digits as INT96, and has no option for it. Use TIMESTAMP(6).'
          : 'There is no option for it: stats-mode is for manifests. Files gain bounds when Spark or Flink compacts them.',
      };
    case 'page-index':
      if (isOrc) return setting([['orc.create.index', true]]);
      return {
        note: 'There is no option for it. Paimon’s Java writer always writes one, so files gain it when Spark or Flink compacts them.',
      };
    case 'bloom': {
      const column = dotted(fix.column);
      if (isOrc) return listing('orc.bloom.filter.columns', column, info, setting);
      return setting(
        [[`parquet.bloom.filter.enabled#${column}`, true]],
        'To rule out whole files without a rewrite, set file-index.bloom-filter.columns and call sys.rewrite_file_index.',
      );
    }
    case 'dictionary':
      return setting([
        fix.limitBytes
          ? ['parquet.dictionary.page.size', fix.limitBytes]
          : [`parquet.enable.dictionary#${dotted(fix.column)}`, false],
      ]);
    case 'shred':
      return setting([['variant.shreddingSchema', shreddingSchema(fix)]], SHREDDING_NOTE);
    case 'unit-size':
      return setting([['file.block-size', memorySize(fix.bytes)]]);
    case 'fewer-statistics':
      return {
        note: 'Paimon has no option that keeps statistics out of a footer: metadata.stats-mode is for manifests.',
      };
    case 'file-size':
      return {
        code: `${setProperties(name, [['target-file-size', memorySize(fix.bytes)]])}\n${compact(ANY_FILES)}`,
        note: 'Compaction joins small files, and leaves those that are over the target.',
      };
    case 'compact':
      return { code: info.merge ? fully : compact(ANY_FILES) };
    case 'apply-deletes':
      if (info.merge) return { code: fully };
      if (!info.isStitched) return { code: compact("options => 'compaction.delete-ratio-threshold=0.01'") };
      return {
        code: callOn(name, 'sys.materialize_deletion_vectors'),
        note: 'This gives the rows new ids. An ordinary compaction keeps the ids, and so the deleted rows.',
      };
    case 'rebuild-index': {
      const index = indexArguments(dotted(fix.column), fix.indexKind);
      return { code: ['drop', 'create'].map((verb) => callOn(name, `sys.${verb}_global_index`, ...index)).join('\n') };
    }
  }
};
