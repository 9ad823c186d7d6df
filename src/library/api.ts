// The library's public types. They stand alone, so that the engine's own may change.
import type { RecordBatch, Schema } from 'apache-arrow';
import type { Dialect, TextColumnOf, TextOptions as AllTextOptions, TextSummaryOf } from '../engine/base/text-options';

export type { Dialect };

/** How to read CSV or JSON. Whatever is absent is found from the content. */
export type TextOptions = Omit<AllTextOptions, 'describesRecords'>;

export type TextColumn = TextColumnOf<string>;

/** How CSV or JSON was understood. */
export type TextSummary = TextSummaryOf<TextColumn>;

export type Credential =
  | { kind: 'keys'; accessKeyId: string; secretAccessKey: string; sessionToken?: string }
  | { kind: 'sas'; token: string }
  | { kind: 'bearer'; token: string }
  /** OAuth's client credentials, for an Iceberg catalog. */
  | { kind: 'oauth'; clientId: string; clientSecret: string; scope?: string; tokenUrl?: string };

export interface Connection {
  /** Any address in the bucket or the catalog's warehouse, or at the web origin, that this is for. The source's own if absent. */
  for?: string;
  /** For a catalog, its URI. */
  endpoint?: string;
  region?: string;
  style?: 'path' | 'virtual';
  credential?: Credential;
}

export interface OpenOptions {
  connections?: readonly Connection[];
  /** At most one of `snapshot`, `tag` and `asOf`. With none, each scan reads the latest. */
  snapshot?: number | string;
  tag?: string;
  asOf?: string;
  branch?: string;
  matchBy?: 'name' | 'id' | 'position';
  skipMissing?: boolean;
  allowOutside?: boolean;
  allowFullDownload?: boolean;
  moved?: { from: string; to?: string };
  text?: TextOptions;
}

export interface ScanOptions {
  /** What `$keys` stands for. */
  keys?: readonly string[];
  /** Optimisations to turn off, or `all`. */
  disable?: readonly string[];
  /** For sorting and grouping, in bytes. */
  memoryLimit?: number;
  signal?: AbortSignal;
}

export interface ProfileLayer {
  layer: string;
  totalMs?: number;
  counters: Record<string, number>;
  children: ProfileLayer[];
}

/** The same as the command's profile file. */
export interface Profile {
  format: 'lakeglass-profile';
  version: 1;
  source?: string;
  sql: string;
  elapsedMs: number;
  /** What the files that were scanned gave notice of, such as a masked column. */
  notices?: string[];
  profile: ProfileLayer;
  requests: { object: string; start: number; end: number; purpose: string; bytes: number; outcome: string }[];
  [key: string]: unknown;
}

/** It runs as it is iterated, once. Leaving the loop stops it. A result with no rows has one empty batch. */
export interface Scan extends AsyncIterable<RecordBatch> {
  /** As it stands: during the scan, or after it has ended or failed. */
  profile(): Profile;
}

export interface Source {
  readonly name: string;
  /** When it was opened. */
  readonly schema: Schema;
  readonly notices: readonly string[];
  /** Only for CSV and JSON. */
  readonly text?: TextSummary;
  /** The source is the table `t`. */
  scan(sql?: string, options?: ScanOptions): Scan;
}
