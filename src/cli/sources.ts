// From the command's SOURCE arguments to a location.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { fail } from '../engine/base/failure';
import { lastName } from '../engine/io/address';
import type { ListedLocation, SourceLocation } from '../engine/io/store';
import { bareUrlNotFound, hasScheme, listedLocation, looksLikeBareUrl } from '../library/locations';
import { filesMatching } from '../node/file-system';
import { connectionsFor, type Environment } from './access';
import type { SourceFlags } from './arguments';

export function isUrl(source: string): boolean {
  if (looksLikeBareUrl(source) && !existsSync(source)) throw bareUrlNotFound(source);
  return hasScheme(source);
}

const isGlob = (source: string): boolean => !isUrl(source) && /[*?[{]/.test(source) && !existsSync(source);

async function matchesOf(pattern: string): Promise<ListedLocation[]> {
  // As in a folder, markers such as _SUCCESS and work in progress under _temporary are no data.
  const isHidden = (name: string): boolean => name.startsWith('_') && !name.includes('=') && !pattern.includes(name);
  const paths = (await filesMatching(pattern)).filter((path) => !path.split('/').some(isHidden));
  if (paths.length > 0) return paths.map((path) => ({ kind: 'path', path }));
  throw fail('not-found', 'no file matches', { object: pattern, advice: 'Check the pattern.' });
}

/** `others` are addresses that the command reads beside its sources, and that share its credentials. */
export async function locationOf(
  command: SourceFlags,
  environment: Environment,
  others: readonly string[] = [],
): Promise<SourceLocation> {
  const { sources, allowFullDownload, allowOutside, move } = command;
  const connections = await connectionsFor([...sources, ...others, move?.to ?? ''], command.access, environment);
  const one = (source: string): ListedLocation => listedLocation(source, allowFullDownload);
  if (sources.length === 1 && !isGlob(sources[0])) return { ...one(sources[0]), allowOutside, connections, move };
  const items = await Promise.all(sources.map(async (source) => (isGlob(source) ? matchesOf(source) : [one(source)])));
  const name =
    sources.length === 1
      ? sources[0]
      : `${(isUrl(sources[0]) ? lastName : basename)(sources[0])} and ${sources.length - 1} more`;
  return { kind: 'list', name, items: items.flat(), connections };
}
