// Which of a folder's files are its data.
import { groupBy } from '../../base/collections';
import { fail } from '../../base/failure';
import { isHidden, labelOf, LESSER_KINDS, PAIMON_DATA_FILE, TABLE_MARKS } from '../opening/marks';

const OTHER_DATA = /\.(lance|xlsx?|(csv|tsv|jsonl?|ndjson)\.(bz2|xz|lz4|snappy|zip))$/i;

const firstAndCount = (paths: readonly string[]): string =>
  paths.length === 1 ? paths[0] : `${paths[0]} and ${paths.length - 1} more`;

export function refuseTables(folder: string, listed: readonly string[]): void {
  for (const { format, title, mark } of TABLE_MARKS) {
    const path = listed.find((candidate) => mark.test(candidate));
    if (path === undefined) continue;
    const table = path.slice(0, mark.exec(path)?.index);
    const isReadable = ['Paimon', 'Iceberg'].includes(format) && table !== '';
    throw fail('unsupported', `${table === '' ? 'this' : table} is ${title}, whose files cannot be read as they lie`, {
      object: folder,
      advice: isReadable ? 'Open that folder itself.' : 'Open one of its data files to look at that alone.',
      remedy: table === '' ? undefined : 'browse',
    });
  }
}

export interface Found {
  paths: readonly string[];
  /** The paths are the user's own, and all are data. */
  isListed?: boolean;
  /** Names that the user gave, which count even if they look hidden. */
  spelt?: RegExp;
  /** A table's mark that lay among them. */
  marked?: string;
}

/** The user chose these files, so they are read. But their rows are not the table's. */
export function tableNotice(names: readonly string[], marked = ''): string[] {
  const title = names.some((name) => PAIMON_DATA_FILE.test(name))
    ? 'a Paimon table'
    : TABLE_MARKS.find(({ mark }) => mark.test(marked))?.title;
  return title
    ? [`These seem to be files of ${title}. Read as they lie, they include its deleted and replaced rows.`]
    : [];
}

/** Beside Parquet files, those named as ORC or Avro are strays. `areParquet` looks into files whose names don't say. */
export async function dataFilesOf(
  folder: string,
  { paths: listed, spelt }: Found,
  areParquet: (paths: readonly string[]) => Promise<boolean>,
): Promise<{ paths: string[]; notices: string[] }> {
  refuseTables(folder, listed);
  const visible = listed.filter((path) => !isHidden(path, spelt)).sort();
  const byLabel = groupBy(visible, labelOf);
  const unlabelled = byLabel.has('orc-or-avro') ? byLabel.get('unlabelled') : undefined;
  const holdsParquet = byLabel.has('parquet') || (unlabelled !== undefined && (await areParquet(unlabelled)));
  const countOf = ({ ending }: { ending: RegExp }): number => visible.filter((path) => ending.test(path)).length;
  const hasLabelled = [...byLabel.keys()].some((label) => label !== undefined);
  const lesser = hasLabelled
    ? undefined
    : LESSER_KINDS.reduce((most, kind) => (countOf(kind) > countOf(most) ? kind : most));
  const isData = (path: string): boolean => {
    if (lesser) return lesser.ending.test(path);
    const label = labelOf(path);
    return label === 'orc-or-avro' ? !holdsParquet : label !== undefined;
  };
  const [paths, others] = [visible.filter(isData), visible.filter((path) => !isData(path))];
  if (paths.length === 0) {
    const unread = others.find((path) => OTHER_DATA.test(path));
    const found = unread === undefined ? '' : `, and files such as ${unread} are not supported`;
    const cause = `this folder is no Paimon or Iceberg table, and holds no Parquet, ORC, Avro, Arrow, CSV or JSON file${found}`;
    throw fail('unsupported', cause, {
      object: folder,
      advice: 'Choose a folder of such files, or the one that holds a table’s schema/ or metadata/.',
    });
  }
  const wanted = lesser?.title ?? (holdsParquet ? 'Parquet' : 'Parquet, ORC or Avro');
  return { paths, notices: others.length > 0 ? [`Left out, as not ${wanted}: ${firstAndCount(others)}.`] : [] };
}

export function missingNotice(names: readonly string[]): string[] {
  return names.length > 0 ? [`Skipped, as missing: ${firstAndCount(names)}.`] : [];
}
