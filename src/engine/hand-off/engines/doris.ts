import type { DataType } from '../../data/types';
import { backslashed, cannot, type Dialect, type From, noReader, quotedBy, standardTypeName } from '../dialect';
import { AT_ANY_DEPTH } from '../files';
import type { Origin } from '../origin';

const identifier = quotedBy('`');

function typeName(type: DataType): string | undefined {
  if (type.kind === 'timestamp') return type.unit === 'ns' ? undefined : 'DATETIME(6)';
  return type.kind === 'string' || type.kind === 'uuid' ? 'STRING' : standardTypeName(type);
}

function from(origin: Origin): From {
  const { format, names, snapshot, branch, isInCatalog, files, keys } = origin;
  const setup = ["SET time_zone = 'UTC'"];
  if (format === 'Iceberg' || format === 'Paimon') {
    if (format === 'Paimon' && branch) throw cannot('A snapshot of a Paimon branch has no sure spelling in Doris');
    const table = [format.toLowerCase(), names.slice(0, -1).join('.'), ...names.slice(-1)].map(identifier).join('.');
    const note = `Write the name that ${isInCatalog ? 'this catalog' : 'this table'} has in your Doris.`;
    return { setup, table: table + (snapshot ? ` FOR VERSION AS OF ${snapshot}` : ''), notes: [note], isByName: true };
  }
  if (format !== 'Parquet' && format !== 'ORC') throw noReader('Doris', origin);
  const { root, paths, pattern } = files;
  const isNested = pattern?.startsWith(AT_ANY_DEPTH) && paths.some((path) => path.includes('/'));
  if ((pattern === undefined && paths.length > 1) || isNested || keys.length > 0) {
    throw cannot(
      'Doris reads a list of files or a folder of folders only as a table of a catalog',
      'Register it in a Hive catalog.',
    );
  }
  const uri = root + (pattern?.replace(AT_ANY_DEPTH, '') ?? paths[0]);
  const where = uri.startsWith('s3')
    ? ''
    : ' It is not in S3, so change its address, or use the function for its store.';
  return {
    setup,
    table: `S3('uri' = ${backslashed(uri)}, 'format' = '${format.toLowerCase()}')`,
    notes: [`Add the store’s s3.endpoint, s3.region and keys.${where}`],
  };
}

const LENGTHS: Partial<Record<DataType['kind'], string>> = {
  string: 'char_length',
  list: 'array_size',
  map: 'map_size',
};

export const doris: Dialect = {
  title: 'Doris',
  identifier,
  string: backslashed,
  binary: (hex) => `unhex('${hex}')`,
  typeName,
  hasLikeEscape: true,
  roundEven: 'round_bankers',
  ordersNan: false,
  isNan: 'isnan',
  element: (list, index) => `element_at(${list}, ${index + 1})`,
  field: (struct, name) => `struct_element(${struct}, ${backslashed(name)})`,
  length: (value, kind) => `${LENGTHS[kind] ?? 'length'}(${value})`,
  from,
};
