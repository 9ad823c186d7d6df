// Spark's DataFrameWriter, which hands its options to parquet-java and ORC Java.
import type { Instruction } from '../findings';
import { dotted, type Properties, pythonText, sparkPath } from './quoting';
import { COMMA_IN_NAME, type FileFix, type FileTarget, type FileWriter, hasComma } from './writer';

function write({ isOrc, partitionKeys }: FileTarget, options: Properties, step?: string): string {
  const lines = [
    `df${step ?? ''}.write`,
    ...options.map(([key, value]) => `.option(${pythonText(key)}, ${pythonText(String(value))})`),
    ...(partitionKeys.length > 0 ? [`.partitionBy(${partitionKeys.map(pythonText).join(', ')})`] : []),
    `.${isOrc ? 'orc' : 'parquet'}("out")`,
  ];
  return lines.length > 2 ? `(${lines.join('\n  ')})` : lines.join('');
}

const configure = (key: string, value: string): string => `spark.conf.set("${key}", "${value}")`;

const namesOf = (columns: readonly string[][]): string => columns.map((path) => pythonText(sparkPath(path))).join(', ');

const ORC_INDEX: Properties = [
  ['orc.create.index', true],
  ['orc.row.index.stride', 10_000],
];

function instruct(fix: FileFix, target: FileTarget): Instruction {
  const { isOrc } = target;
  const keys = target.partitionKeys.map((key) => [key]);
  switch (fix.kind) {
    case 'sort': {
      const step = `.orderBy(${namesOf([...keys, ...fix.columns])})`;
      return { code: write(target, isOrc && fix.addsPageIndex ? ORC_INDEX : [], step) };
    }
    case 'statistics':
      if (fix.isInt96)
        return {
          code: `${configure('spark.sql.parquet.outputTimestampType', 'TIMESTAMP_MICROS')}\n${write(target, [])}`,
        };
      if (isOrc) return { code: write(target, []), note: 'A current ORC writer always writes statistics.' };
      return { code: write(target, [[`parquet.column.statistics.enabled#${dotted(fix.column)}`, true]]) };
    case 'page-index':
      if (isOrc) return { code: write(target, ORC_INDEX) };
      return {
        code: write(target, []),
        note: 'There is no setting: parquet-java has always written a page index since 1.11, which Spark has from 3.2.',
      };
    case 'bloom': {
      const name = dotted(fix.column);
      if (isOrc)
        return hasComma([name]) ? COMMA_IN_NAME : { code: write(target, [['orc.bloom.filter.columns', name]]) };
      return {
        // A count of values would be too low once the rewrite joins row groups, and the filter would pass them all.
        code: write(target, [[`parquet.bloom.filter.enabled#${name}`, true]]),
        note: 'Each filter takes parquet.bloom.filter.max.bytes, which is 1 MiB: enough for 800,000 values in a row group.',
      };
    }
    case 'dictionary':
      return {
        code: write(target, [
          fix.limitBytes
            ? ['parquet.dictionary.page.size', fix.limitBytes]
            : [`parquet.enable.dictionary#${dotted(fix.column)}`, false],
        ]),
      };
    case 'shred':
      if (isOrc) return { note: 'Spark shreds Variants only in Parquet.' };
      return {
        code: [
          configure('spark.sql.variant.writeShredding.enabled', 'true'),
          configure('spark.sql.variant.inferShreddingSchema', 'true'),
          write(target, []),
        ].join('\n'),
        note: 'From Spark 4.1. It picks the commonest paths itself, and has no public setting that names one.',
      };
    case 'unit-size':
      return {
        code: write(target, [[isOrc ? 'orc.stripe.size' : 'parquet.block.size', fix.bytes]]),
        note: 'Each task writes files of its own, so it must be given at least that much.',
      };
    case 'fewer-statistics':
      return {
        code: write(target, [
          ['parquet.column.statistics.enabled', false],
          ...fix.kept.map((path): Properties[number] => [`parquet.column.statistics.enabled#${dotted(path)}`, true]),
        ]),
        note: 'From parquet-java 1.15. Turn them on for every column that is filtered.',
      };
    case 'file-size': {
      const step = `.repartition(${keys.length > 0 ? namesOf(keys) : fix.fileCount})`;
      return { code: write(target, [], step) };
    }
  }
}

export const spark: FileWriter = { name: 'Spark', signature: /^(parquet-mr|ORC Java)\b/, writesOrc: true, instruct };
