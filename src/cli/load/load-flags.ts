// The flags of `lakeglass load`.
import { badQuery } from '../../engine/base/failure';
import type { LoadSettings } from '../../engine/load/settings';

export const LOAD_OPTIONS = {
  into: { type: 'string' },
  columns: { type: 'string' },
  set: { type: 'string' },
  'by-position': { type: 'boolean' },
  default: { type: 'string' },
  'from-path': { type: 'string' },
  where: { type: 'string' },
  lenient: { type: 'boolean' },
  flexible: { type: 'boolean' },
  accepted: { type: 'string' },
  rejected: { type: 'string' },
  nulled: { type: 'string' },
  'max-rejected': { type: 'string' },
} as const;

export const LOAD_HELP = `To check a load, which changes no table. The flags above that find and read a SOURCE apply too:
  --into TABLE           the target: a table or a file, whose schema is used
  --columns LIST         or its columns: "id BIGINT PRIMARY KEY, name VARCHAR(40) NOT NULL DEFAULT ''"
  --set COLUMN=SQL       a target column's expression (repeatable; default: the source column of its name)
  --by-position          match the other columns by position, not by name
  --default COLUMN=SQL   a source column's value where a record lacks it (repeatable)
  --from-path NAME       take a source column from the path's folder NAME=value (repeatable)
  --where CONDITION      check only these rows of the source, and count the others as unselected
  --lenient              turn a value that doesn't fit to NULL, and count it, in place of rejecting its row
  --flexible             update by key: a missing key rejects the row, and a missing value is left unchanged
  --accepted FILE        write the accepted rows, as Parquet
  --rejected FILE        write the rejected rows, as CSV
  --nulled FILE          write the rows with a value that was turned to NULL, as CSV
  --max-rejected SHARE   exit with 1 past this share of rejects, such as 0.05 or 5% (default: 0)
  --format NAME          the report, as text (default) or json`;

export interface LoadFlags {
  target: { table: string } | { columns: string };
  settings: LoadSettings;
  outputPaths: Record<'accepted' | 'rejected' | 'nulled', string | undefined>;
  /** From 0 to 1. */
  maxRejected: number;
  format: 'text' | 'json';
}

const misuse = (cause: string, advice = 'See lakeglass --help.'): Error => badQuery(cause, undefined, advice);

/** The SQL may hold an equals sign, so a name that does is put in double quotes. */
function assignment(flag: string, given: string): [column: string, sql: string] {
  const [, quoted, bare, sql] = /^\s*(?:"((?:[^"]|"")*)"\s*|([^=]+))=(.+)$/s.exec(given) ?? [];
  if (sql === undefined) throw misuse(`--${flag} takes COLUMN=SQL`, `For example: --${flag} "state='new'".`);
  return [quoted?.replaceAll('""', '"') ?? bare.trim(), sql];
}

function shareOf(text: string): number {
  const [, digits, percent] = /^(\d+\.?\d*|\.\d+)(%?)$/.exec(text) ?? [];
  const share = Number(percent ? `${digits}e-2` : digits);
  if (share <= 1) return share;
  throw misuse('--max-rejected takes a share from 0 to 1, or a percentage', 'For example: 0.05 or 5%.');
}

/** `given` has each flag's values, in order. */
export function loadFlagsOf(given: ReadonlyMap<string, readonly string[]>): LoadFlags {
  const last = (flag: string): string | undefined => given.get(flag)?.at(-1);
  const assignments = (flag: string): [string, string][] | undefined =>
    given.get(flag)?.map((text) => assignment(flag, text));
  const [table, columns, format = 'text'] = [last('into'), last('columns'), last('format')];
  if ((table === undefined) === (columns === undefined)) throw misuse('load takes one of --into and --columns');
  if (format !== 'text' && format !== 'json')
    throw misuse(`There is no report named ${format}`, 'Choose text or json.');
  if ((given.get('where')?.length ?? 0) > 1) throw misuse('--where is given once', 'Join the conditions with AND.');
  return {
    target: table === undefined ? { columns: columns as string } : { table },
    settings: {
      expressions: assignments('set'),
      isByPosition: given.has('by-position'),
      sourceDefaults: assignments('default'),
      pathColumns: given.get('from-path')?.slice(),
      preFilter: last('where'),
      isLenient: given.has('lenient'),
      isFlexible: given.has('flexible'),
    },
    outputPaths: { accepted: last('accepted'), rejected: last('rejected'), nulled: last('nulled') },
    maxRejected: shareOf(last('max-rejected') ?? '0'),
    format,
  };
}
