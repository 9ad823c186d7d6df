import { parseArgs } from 'node:util';
import { badQuery } from '../engine/base/failure';
import { nearestName } from '../engine/base/search';
import type { TextOptions } from '../engine/base/text-options';
import type { Move } from '../engine/io/folders/relocation';
import { DEFAULT_MEMORY_LIMIT } from '../engine/scan/memory-limit';
import type { ProfileFormat } from '../engine/scan/reports/profile-json';
import { type Matching, MATCHINGS } from '../engine/tables/file-set/matching';
import type { TableVersion } from '../engine/tables/versions';
import type { AccessFlags } from './access';
import { LOAD_OPTIONS, type LoadFlags, loadFlagsOf } from './load/load-flags';
import { type FormatName, FORMATS } from './output';
import { TEXT_OPTIONS, textOptionsOf } from './text-flags';

const SHARED_OPTIONS = {
  sql: { type: 'string' },
  endpoint: { type: 'string' },
  region: { type: 'string' },
  style: { type: 'string' },
  anonymous: { type: 'boolean' },
  'token-file': { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

const SERVE_OPTIONS = { port: { type: 'string' }, 'no-open': { type: 'boolean' } } as const;

/** For scan, load and inspect. */
const SOURCE_OPTIONS = {
  format: { type: 'string' },
  snapshot: { type: 'string' },
  tag: { type: 'string' },
  'as-of': { type: 'string' },
  branch: { type: 'string' },
  'allow-outside': { type: 'boolean' },
  'match-by': { type: 'string' },
  'skip-missing': { type: 'boolean' },
  'allow-full-download': { type: 'boolean' },
  'moved-from': { type: 'string' },
  'moved-to': { type: 'string' },
  'client-id': { type: 'string' },
  'client-secret-file': { type: 'string' },
  scope: { type: 'string' },
  'token-url': { type: 'string' },
  storage: { type: 'string' },
  ...TEXT_OPTIONS,
} as const;

const SCAN_OPTIONS = {
  keys: { type: 'string' },
  'memory-limit': { type: 'string' },
  verify: { type: 'boolean' },
  describe: { type: 'boolean' },
  'hand-off': { type: 'string' },
  trace: { type: 'string' },
  profile: { type: 'string' },
  disable: { type: 'string' },
  verbatim: { type: 'boolean' },
} as const;

const INSPECT_OPTIONS = { json: { type: 'boolean' } } as const;

const OPTIONS = {
  ...SHARED_OPTIONS,
  ...SERVE_OPTIONS,
  ...SOURCE_OPTIONS,
  ...SCAN_OPTIONS,
  ...LOAD_OPTIONS,
  ...INSPECT_OPTIONS,
};

/** Each flag's values, in order. */
type Flags = Map<string, string[]>;

export interface ServeCommand {
  kind: 'serve';
  source: string | undefined;
  sql: string | undefined;
  access: AccessFlags;
  port: number;
  opensBrowser: boolean;
}

/** What is read, and how it is reached. */
export interface SourceFlags {
  sources: string[];
  version: TableVersion;
  access: AccessFlags;
  move: Move | undefined;
  allowOutside: boolean;
  allowFullDownload: boolean;
  matching: Matching;
  skipsMissing: boolean;
  text: TextOptions | undefined;
}

export interface ScanCommand extends SourceFlags {
  kind: 'scan';
  sql: string;
  format: FormatName;
  profilePaths: Record<ProfileFormat, string | undefined>;
  keysPath: string | undefined;
  memoryLimit: number;
  verifies: boolean;
  describes: boolean;
  /** The engine for which the query is printed, in place of its rows. */
  handsOffTo: string | undefined;
  disabled: string[];
  isVerbatim: boolean;
}

export interface LoadCommand extends SourceFlags, LoadFlags {
  kind: 'load';
}

export interface InspectCommand extends SourceFlags {
  kind: 'inspect';
  /** Without one, no data is read. */
  sql: string | undefined;
  printsJson: boolean;
}

export type Command =
  ScanCommand | LoadCommand | InspectCommand | ServeCommand | { kind: 'help' } | { kind: 'version' };

const misuse = (cause: string, advice = 'See lakeglass --help.'): Error => badQuery(cause, undefined, advice);

export function parseCommand(args: string[]): Command {
  const { tokens, positionals } = parseArgs({
    args,
    options: OPTIONS,
    strict: false,
    allowPositionals: true,
    tokens: true,
  });
  const given: Flags = new Map();
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value } = token;
    if (!Object.hasOwn(OPTIONS, name)) {
      const nearest = nearestName(name, Object.keys(OPTIONS));
      throw misuse(`There is no flag ${rawName}`, nearest && `Did you mean --${nearest}?`);
    }
    const takesValue = OPTIONS[name as keyof typeof OPTIONS].type === 'string';
    if (takesValue !== (value !== undefined)) throw misuse(`${rawName} ${takesValue ? 'needs a' : 'takes no'} value`);
    given.set(name, [...(given.get(name) ?? []), value ?? '']);
  }
  if (given.has('help')) return { kind: 'help' };
  if (given.has('version')) return { kind: 'version' };
  const [verb, ...sources] = positionals;
  const refuse = (names: string[], why: string): void => {
    const stray = names.find((name) => given.has(name));
    if (stray) throw misuse(`--${stray} is ${why}`);
  };
  if (verb !== 'inspect') refuse(Object.keys(INSPECT_OPTIONS), 'only for lakeglass inspect');
  if (verb === 'load') {
    refuse(['sql', ...Object.keys({ ...SERVE_OPTIONS, ...SCAN_OPTIONS })], 'not for lakeglass load');
    if (sources.length === 0) throw misuse('load takes a SOURCE, and then options');
    return { kind: 'load', ...sourceFlags(sources, given), ...loadFlagsOf(given) };
  }
  refuse(Object.keys(LOAD_OPTIONS), 'only for lakeglass load');
  if (verb === 'inspect') {
    refuse(['format', ...Object.keys({ ...SERVE_OPTIONS, ...SCAN_OPTIONS })], 'not for lakeglass inspect');
    checkSources(verb, sources);
    const sql = given.get('sql')?.at(-1);
    return { kind: 'inspect', ...sourceFlags(sources, given), sql, printsJson: given.has('json') };
  }
  if (verb === 'scan') {
    refuse(Object.keys(SERVE_OPTIONS), 'not for lakeglass scan');
    return scanCommand(sources, given);
  }
  if (sources.length > 0)
    throw misuse('The only commands are scan, inspect and load, and only one SOURCE can be served');
  refuse(Object.keys(SOURCE_OPTIONS), 'only for lakeglass scan, inspect and load');
  refuse(Object.keys(SCAN_OPTIONS), 'only for lakeglass scan');
  return serveCommand(positionals.at(0), given);
}

function clientOf(given: Flags): AccessFlags['client'] {
  const values = ['client-id', 'client-secret-file', 'scope', 'token-url'].map((flag) => given.get(flag)?.at(-1));
  if (values.every((value) => value === undefined)) return undefined;
  const [id, secretPath, scope, tokenUrl] = values;
  if (!id || !secretPath) throw misuse('OAuth needs both --client-id and --client-secret-file');
  if (given.has('token-file')) throw misuse('Give --token-file or --client-id, not both');
  return { id, secretPath, scope, tokenUrl };
}

function accessOf(given: Flags): AccessFlags {
  const [endpoint, region, style, tokenPath] = ['endpoint', 'region', 'style', 'token-file'].map((flag) =>
    given.get(flag)?.at(-1),
  );
  if (style !== undefined && style !== 'path' && style !== 'virtual') throw misuse('--style is path or virtual');
  return {
    endpoint,
    region,
    style,
    tokenPath,
    isAnonymous: given.has('anonymous'),
    client: clientOf(given),
    storage: given.get('storage'),
  };
}

function serveCommand(source: string | undefined, given: Flags): ServeCommand {
  const port = given.get('port')?.at(-1) ?? '0';
  if (!/^\d+$/.test(port) || Number(port) > 65_535) throw misuse('--port takes a number up to 65535');
  return {
    kind: 'serve',
    source,
    sql: given.get('sql')?.at(-1),
    access: accessOf(given),
    port: Number(port),
    opensBrowser: !given.has('no-open'),
  };
}

function sourceFlags(sources: string[], given: Flags): SourceFlags {
  const last = (flag: string): string | undefined => given.get(flag)?.at(-1);
  const matching = MATCHINGS.find((known) => known === (last('match-by') ?? 'name'));
  if (!matching) throw misuse(`Columns cannot be matched by ${last('match-by')}`, 'Choose name, id or position.');
  const [from, to] = [last('moved-from'), last('moved-to')];
  if (to !== undefined && !from) throw misuse('--moved-to needs --moved-from');
  return {
    sources,
    access: accessOf(given),
    move: from ? { from, to: to ?? '', isOwn: true } : undefined,
    matching,
    skipsMissing: given.has('skip-missing'),
    text: textOptionsOf(given),
    version: { snapshot: last('snapshot'), tag: last('tag'), asOf: last('as-of'), branch: last('branch') },
    allowOutside: given.has('allow-outside'),
    allowFullDownload: given.has('allow-full-download'),
  };
}

function checkSources(verb: string, sources: string[]): void {
  if (sources.length === 0 || sources.slice(1).some((source) => /^select\b/i.test(source) && !/\.\w+$/.test(source))) {
    throw misuse(`${verb} takes a SOURCE, and then options`, 'Put the query after --sql, in quotes.');
  }
}

function scanCommand(sources: string[], given: Flags): ScanCommand {
  checkSources('scan', sources);
  const last = (flag: string): string | undefined => given.get(flag)?.at(-1);
  const format = last('format') ?? 'table';
  if (!Object.hasOwn(FORMATS, format))
    throw misuse(`There is no format named ${format}`, 'Choose table, jsonl, csv, arrow or parquet.');
  const memoryLimit = 1e6 * Number(last('memory-limit') ?? DEFAULT_MEMORY_LIMIT / 1e6);
  if (!(memoryLimit > 0)) throw misuse('--memory-limit takes a number of megabytes');
  return {
    kind: 'scan',
    ...sourceFlags(sources, given),
    memoryLimit,
    keysPath: last('keys'),
    verifies: given.has('verify'),
    describes: given.has('describe'),
    handsOffTo: last('hand-off'),
    sql: last('sql') ?? 'SELECT * FROM t',
    format: format as FormatName,
    profilePaths: { profile: last('profile'), trace: last('trace') },
    disabled: (given.get('disable') ?? []).flatMap((list) => list.split(/[\s,]+/)).filter(Boolean),
    isVerbatim: given.has('verbatim'),
  };
}
