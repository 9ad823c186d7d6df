// Which tables can be read. An option that may change reading is either understood or refused.
import { fail, type LakeError } from '../../../base/failure';
import type { Schema } from './schema';

/** Options here can change which rows or values a read gives. */
const READING =
  /^(data-evolution|row-tracking|deletion-vectors|scan|incremental|chain-table|query-auth|encryption|blob|video)\b|\bstorage-layout$/;

const MERGING =
  /^(sequence|partial-update|aggregation|deduplicate|first-row|merge-engine)\.|^(postpone\.merge-on-read|batch-scan-mode)$/;

/** Those of them that this reader follows, or that only steer writers, streaming reads and parallelism. */
const UNDERSTOOD = new RegExp(
  `^(${[
    'data-evolution\\.(enabled|nested-field\\.enabled|write-cols-optimization\\.enabled)',
    'data-evolution\\.(reassign|row-id-conflict-rewrite|row-sidecar|merge-into|compaction)\\..*',
    'row-tracking\\.(enabled|partition-group-on-commit)',
    'deletion-vectors\\.(enabled|bitmap64|modifiable|merge-on-read)',
    'scan\\.(fallback-branch(\\..*)?|primary-branch|max-splits-per-task|plan-.*|ignore-(corrupt|lost)-files)',
    'scan\\.(.*parallelism.*|native-plan\\..*|split-enumerator\\..*|watermark\\..*|bounded(\\..*)?|remove-normalize)',
    'scan\\.(max-snapshot\\..*|dedicated-split-generation|push-down|partitions\\.refresh.*|checkpoint-align\\..*)',
    'sequence\\.(field|field\\.sort-order|snapshot-ordering|auto-padding)',
    '(partial-update|deduplicate|first-row)\\.ignore-delete',
    '(partial-update|aggregation)\\.remove-record-on-delete|partial-update\\.remove-record-on-sequence-group',
    'blob(\\..*|-field|-descriptor-field|-descriptor\\..*|-view-field|-view\\.resolve\\.enabled|-as-descriptor)',
    'blob-(compaction\\..*|write-.*|external-storage-.*)',
  ].join('|')})$`,
);

/** Values with which an option does nothing. */
const IDLE = /^(false|none|default|latest|latest-full|full)?$/i;

export function refusalOf({ primaryKeys, options }: Schema, object: string): LakeError | undefined {
  const refuse = (cause: string): LakeError =>
    fail('unsupported', cause, { object, advice: 'Its metadata can still be queried, as t$files or t$options.' });
  const isSet = (option: string): boolean => options.get(option)?.trim().toLowerCase() === 'true';
  if (isSet('pk-clustering-override') && isSet('deletion-vectors.merge-on-read')) {
    return refuse('merging on read under pk-clustering-override is not supported');
  }
  const kind = options.get('type') ?? 'table';
  if (!/^(materialized-)?table$/i.test(kind)) return refuse(`tables of the type ${kind} are not supported`);
  for (const [key, value] of options) {
    if (
      (READING.test(key) || (primaryKeys.length > 0 && MERGING.test(key))) &&
      !UNDERSTOOD.test(key) &&
      !IDLE.test(value.trim())
    ) {
      return refuse(`the option ${key} may change how the table is read, and is not supported`);
    }
  }
  return undefined;
}

/** Options that the current Paimon ignores when reading, as we do, although an older one did not. */
export function optionNotices({ options }: Schema): string[] {
  return [...options.keys()]
    .filter((key) => /^fields\..*\.default-value$/.test(key))
    .map((key) => `The option ${key} is not applied, as in Paimon 2. Paimon 1.1 and older show it in place of NULL.`);
}

/** Bytes, from text such as "128 mb". */
export function memorySize({ options }: Schema, option: string, byDefault: number): number {
  const match = /^(\d+)\s*([kmgt]?)/i.exec(options.get(option)?.trim() ?? '');
  return match ? Number(match[1]) * 1024 ** ['', 'k', 'm', 'g', 't'].indexOf(match[2].toLowerCase()) : byDefault;
}
