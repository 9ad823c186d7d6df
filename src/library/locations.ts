// From the names that a program or the command gives to locations.
import { fail } from '../engine/base/failure';
import { publicName } from '../engine/io/address';
import type { ListedLocation } from '../engine/io/store';

/** One letter before the colon is a drive. */
export const hasScheme = (name: string): boolean => /^[a-z][a-z0-9+.-]+:\/\//i.test(name);

export const listedLocation = (name: string, allowFullDownload?: boolean): ListedLocation =>
  hasScheme(name) ? { kind: 'url', url: name, allowFullDownload } : { kind: 'path', path: name };

export const looksLikeBareUrl = (name: string): boolean =>
  !hasScheme(name) && /\?[\w-]+=[^/]*$|\?[\w-]+=.*&/.test(name);

/** Taken as a path, such a name would be echoed with its signature. */
export const bareUrlNotFound = (name: string): Error =>
  fail('not-found', 'no such file', { object: publicName(name), advice: 'A URL starts with https://.' });
