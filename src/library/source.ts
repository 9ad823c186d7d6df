// The engine on the caller's thread, behind the public types.
import type { RecordBatch, Schema } from 'apache-arrow';
import { sharedNow } from '../engine/base/async';
import { badQuery, cancelled, type Failure, LakeError, toFailure } from '../engine/base/failure';
import { sortTextOptions } from '../engine/base/text-checks';
import { arrowSchema, toArrow } from '../engine/data/arrow';
import { typeName } from '../engine/data/types';
import { nullVector } from '../engine/data/vector';
import { isRemoteAddress, rootOf } from '../engine/io/address';
import type { FileSystem } from '../engine/io/locations';
import { IoService } from '../engine/io/service';
import type { SourceLocation } from '../engine/io/store';
import { LocalScannerHost } from '../engine/scan/host';
import { PROFILE_FORMATS } from '../engine/scan/reports/profile-json';
import { Run, type RunOptions } from '../engine/scan/run';
import { Scan as EngineScan } from '../engine/scan/scan';
import { streamResult } from '../engine/scan/stream';
import type { Table, TableInfo } from '../engine/tables/table';
import { textSummaryOf } from '../engine/tables/outline/insides';
import type { OpenOptions, Profile, Scan, Source, TextSummary } from './api';
import { bareUrlNotFound, listedLocation, looksLikeBareUrl } from './locations';

type Given = string | readonly string[] | Blob;

function locationOf(
  given: Given,
  { connections = [], moved, allowOutside, allowFullDownload }: OpenOptions,
): SourceLocation {
  const names = given instanceof Blob ? [] : [given].flat();
  const items = names.map((name) => listedLocation(name, allowFullDownload));
  const access = {
    allowOutside,
    move: moved && { from: moved.from, to: moved.to ?? '', isOwn: true },
    connections: connections.map(({ for: address = names.find(isRemoteAddress), ...connection }) => {
      if (address === undefined) throw badQuery('A connection must say what it is for, since the source is local');
      return { ...connection, root: rootOf(address) };
    }),
  };
  if (given instanceof Blob)
    return { kind: 'blob', blob: given, name: (given as Partial<File>).name ?? 'blob', ...access };
  if (items.length === 0) throw badQuery('The list of files is empty');
  return typeof given === 'string'
    ? { ...items[0], ...access }
    : { kind: 'list', name: `${items.length} files`, items, ...access };
}

/** Each scan opens the source for itself, so none holds anything once it has ended. The caches are shared. */
function scanOf(run: Run, open: (run: Run, sql: string) => Promise<Table>, sql: string, signal?: AbortSignal): Scan {
  let [scan, failure, endedAt]: [EngineScan?, Failure?, number?] = [];
  async function* batches(): AsyncGenerator<RecordBatch, void> {
    const cancel = (): void => void run.cancel();
    const unlessAborted = <T>(value: T): T => {
      if (signal?.aborted) throw cancelled();
      return value;
    };
    signal?.addEventListener('abort', cancel);
    let table: Table | undefined;
    try {
      table = await open(unlessAborted(run), sql);
      scan = await EngineScan.plan(run, unlessAborted(table), sql);
      let isEmpty = true;
      for await (const batch of streamResult(unlessAborted(scan))) {
        isEmpty = false;
        yield toArrow(scan.fields, unlessAborted(batch));
        unlessAborted(batch);
      }
      if (isEmpty)
        yield toArrow(scan.fields, { length: 0, columns: scan.fields.map(({ type }) => nullVector(type, 0)) });
    } catch (error) {
      throw new LakeError((failure = toFailure(error)));
    } finally {
      signal?.removeEventListener('abort', cancel);
      await run.cancel();
      await table?.close();
      endedAt = sharedNow();
    }
  }
  let isStarted = false;
  return {
    [Symbol.asyncIterator]() {
      if (isStarted) throw badQuery('A scan runs only once', undefined, 'Call scan again.');
      isStarted = true;
      return batches();
    },
    profile() {
      const elapsedMs = (endedAt ?? sharedNow()) - run.record.startedAt;
      return JSON.parse(PROFILE_FORMATS.profile({ run, scan, sql, elapsedMs, failure })) as Profile;
    },
  };
}

/** A copy, since the caches share the engine's own. */
function publishedText(info: TableInfo): TextSummary | undefined {
  const text = textSummaryOf(info);
  if (!text) return undefined;
  const { dialect, compression, surveyedRows, isWhole } = text;
  const columns = text.columns.map((column) => ({ ...column, type: typeName(column.type) }));
  return { dialect: structuredClone(dialect), compression, columns, surveyedRows, isWhole };
}

export async function openWith(fileSystem: FileSystem, given: Given, options: OpenOptions): Promise<Source> {
  const { snapshot, tag, asOf, branch, matchBy: matching, skipMissing: skipsMissing } = options;
  const { valid: text, invalid } = sortTextOptions(options.text ?? {});
  if (invalid.length > 0) throw badQuery(`The option text.${invalid[0]} is unknown, or cannot take that value`);
  const [location, io] = [locationOf(given, options), new IoService(fileSystem)];
  const runtime = { io, hosts: [new LocalScannerHost(io)] };
  const newRun = (more?: RunOptions): Run => new Run(runtime, { matching, skipsMissing, text, ...more });
  const open = (run: Run, sql?: string): Promise<Table> =>
    run.open(location, { snapshot: snapshot?.toString(), tag, asOf, branch }, undefined, sql);
  const table = await open(newRun()).catch((error: unknown) => {
    const { kind, object = '' } = toFailure(error);
    throw kind === 'not-found' && looksLikeBareUrl(object) ? bareUrlNotFound(object) : error;
  });
  await table.close();
  const { fields } = table.info;
  let schema: Schema | undefined;
  return {
    name: table.info.name,
    // On demand, so that a column with no Arrow type leaves the others readable.
    get schema() {
      return (schema ??= arrowSchema(fields));
    },
    notices: table.info.notices,
    text: publishedText(table.info),
    scan: (sql = 'SELECT * FROM t', { keys, disable, memoryLimit, signal } = {}) =>
      scanOf(newRun({ keys, disabled: disable, memoryLimit }), open, sql, signal),
  };
}
