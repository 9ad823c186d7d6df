import { readFile } from 'node:fs/promises';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { sharedNow } from '../engine/base/async';
import { fail, type Failure, LakeError, toFailure } from '../engine/base/failure';
import type { Batch } from '../engine/data/vector';
import { ByteCache } from '../engine/io/cache/byte-cache';
import { IoService } from '../engine/io/service';
import { decodeKeys, parseKeys } from '../engine/query/keys';
import { parseSql } from '../engine/query/sql/parse';
import { LocalScannerHost } from '../engine/scan/host';
import { PROFILE_FORMATS, type ProfileFormat } from '../engine/scan/reports/profile-json';
import { Run } from '../engine/scan/run';
import { Scan } from '../engine/scan/scan';
import { streamResult } from '../engine/scan/stream';
import { describeDifference, Verifier } from '../engine/scan/verify/verify';
import type { Table } from '../engine/tables/table';
import { textSummaryOf } from '../engine/tables/outline/insides';
import { openFailure } from '../node/file-store';
import { disk } from '../node/file-system';
import type { Environment } from './access';
import type { ScanCommand } from './arguments';
import { describeSource } from './describe';
import { handedOff, warnOfLargeScan } from './hand-off';
import { type FormatName, FORMATS, isBinary, printable } from './output';
import { openProfileFile } from './profile-file';
import { locationOf } from './sources';
import { tidyingMemory } from './tidy-memory';

/** One query repeats few reads: a top N's second pass, and a set of files' footers. */
const BYTE_CACHE_CAPACITY = 32_000_000;

type Tell = (message: string) => void;

export async function write(
  pieces: Iterable<string> | AsyncIterable<string | Uint8Array>,
  output: Writable,
): Promise<void> {
  try {
    await pipeline(pieces, output, { end: false });
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    // The reader has had enough, as `head` does.
    if (code === 'EPIPE') return;
    throw syscall === 'write' ? fail('limit', `The output cannot be written (${code})`) : error;
  }
}

async function readKeys(path: string | undefined): Promise<string[] | undefined> {
  if (path === undefined) return undefined;
  return parseKeys(
    decodeKeys(await readFile(path).catch((error: unknown) => Promise.reject(openFailure(error, path)))),
  );
}

function refuseTerminal(format: FormatName, output: Writable): void {
  if (!isBinary(format) || !('isTTY' in output && output.isTTY)) return;
  throw fail('unsupported', `--format ${format} is binary, and is not written to a terminal`, {
    advice: `Send it to a file, as with > result.${format}, or to a pipe.`,
  });
}

/** A binary file is unreadable without its footer, whether the scan failed or the writer did. */
async function* markingUnfinished<Piece>(pieces: AsyncIterable<Piece>, tell: Tell): AsyncGenerator<Piece, void> {
  let isStarted = false;
  try {
    for await (const piece of pieces) {
      yield piece;
      isStarted = true;
    }
  } catch (error) {
    if (isStarted) tell('the output is partial: it has no footer, and cannot be read.');
    throw error;
  }
}

async function* markingPartial(batches: AsyncIterable<Batch>, tell: Tell): AsyncGenerator<Batch, void> {
  let rows = 0;
  try {
    for await (const batch of batches) {
      yield batch;
      rows += batch.length;
    }
  } catch (error) {
    if (rows > 0) tell(`the output is partial: it stops after ${rows} rows.`);
    throw error;
  }
}

async function verify(verifier: Verifier, tell: Tell): Promise<void> {
  const { rows, difference } = await verifier.verify();
  if (!difference) return tell(`verified: all ${rows} rows are the same with every optimisation off.`);
  tell(describeDifference(difference));
  const advice = 'The rows above are wrong: run it with --disable all.';
  if (difference.lie !== undefined) throw fail('corrupt', difference.lie.slice(0, -1), { advice });
  throw fail('internal', 'No false statistic was found, so this may be a fault in lakeglass', { advice });
}

export async function runScan(
  command: ScanCommand,
  output: Writable,
  errors: Writable,
  environment: Environment,
): Promise<void> {
  const { sql, keysPath } = command;
  const tell: Tell = (message) => void errors.write(`lakeglass: ${printable(message)}\n`);
  if (!command.describes && command.handsOffTo === undefined) refuseTerminal(command.format, output);
  // A slip in the query shouldn't wait for a download.
  parseSql(sql);
  const io = new IoService(disk, new ByteCache(BYTE_CACHE_CAPACITY));
  const host = new LocalScannerHost(io);
  const run = new Run({ io, hosts: [host] }, { ...command, keys: await readKeys(keysPath) });
  const location = await locationOf(command, environment);
  const listed =
    location.kind === 'list' ? location.items.flatMap((item) => (item.kind === 'path' ? [item.path] : [])) : [];
  const { tokenPath = '', client } = command.access;
  const inputs = [...command.sources, ...listed, keysPath ?? '', tokenPath, client?.secretPath ?? ''];
  const profiles = await Promise.all(
    Object.entries(command.profilePaths).flatMap(([format, path]) =>
      path === undefined
        ? []
        : [openProfileFile(path, inputs).then((file) => ({ format: format as ProfileFormat, file }))],
    ),
  );
  let [table, scan, failure, endedAt]: [Table?, Scan?, Failure?, number?] = [];
  try {
    table = await run.open(location, command.version, undefined, sql);
    for (const notice of table.info.notices) tell(`note: ${notice}`);
    const takesNoSplit = table.info.kind === 'file' && table.info.file.isRowWise && command.text?.isUnsplit;
    if (command.text && !textSummaryOf(table.info) && !takesNoSplit)
      tell('note: it is not CSV or JSON, so the flags for those do nothing.');
    if (command.describes) {
      await write([describeSource(table.info)], output);
    } else if (command.handsOffTo !== undefined) {
      scan = await Scan.plan(run, table, sql);
      await write(
        [await handedOff(command.handsOffTo, scan, { location, version: command.version, table }, tell)],
        output,
      );
    } else {
      scan = await Scan.plan(run, table, sql);
      const encode = await FORMATS[command.format](scan.fields, command.isVerbatim);
      warnOfLargeScan(scan, table, tell);
      const verifier = command.verifies ? new Verifier(run.runtime, table, sql, run.options) : undefined;
      if (verifier) tell(`verifying will read up to ${await verifier.bytesToRead()} bytes more.`);
      const batches = tidyingMemory(streamResult(scan));
      const pieces = isBinary(command.format)
        ? markingUnfinished(encode(batches, host.counters), tell)
        : encode(markingPartial(batches, tell), host.counters);
      await write(pieces, output);
      endedAt = sharedNow();
      run.record.counters.merge(host.counters.drain());
      if (verifier) await verify(verifier, tell).finally(() => verifier.cancel());
    }
  } catch (error) {
    failure = toFailure(error);
  }
  for (const notice of run.record.notices) tell(`note: ${notice}`);
  await run.cancel();
  await table?.close();
  const elapsedMs = (endedAt ?? sharedNow()) - run.record.startedAt;
  for (const { format, file } of profiles) {
    await file.writeFile(PROFILE_FORMATS[format]({ run, scan, sql, elapsedMs, failure }));
    await file.close();
  }
  if (failure) throw new LakeError(failure);
}
