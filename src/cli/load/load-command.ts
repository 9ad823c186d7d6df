import type { Writable } from 'node:stream';
import { ByteCache } from '../../engine/io/cache/byte-cache';
import { IoService } from '../../engine/io/service';
import type { SourceLocation } from '../../engine/io/store';
import { checkLoad, type LoadOutputs, parquetWriter } from '../../engine/load/check';
import { targetOfColumns } from '../../engine/load/column-list';
import { rejectedShare } from '../../engine/load/tally';
import { openTarget } from '../../engine/load/target';
import { LocalScannerHost } from '../../engine/scan/host';
import { Run } from '../../engine/scan/run';
import { disk } from '../../node/file-system';
import type { Environment } from '../access';
import type { LoadCommand } from '../arguments';
import { LISTED_FINDINGS, type Outcome, percent, REPORTS } from './load-report';
import { printable } from '../output';
import { OutputFiles } from '../output-files';
import { isUrl, locationOf } from '../sources';
import { memoryTidier } from '../tidy-memory';

/** A text file's start is read again once its types are chosen. */
const BYTE_CACHE_CAPACITY = 32_000_000;

function tableLocation(address: string, { connections }: SourceLocation, command: LoadCommand): SourceLocation {
  if (!isUrl(address)) return { kind: 'path', path: address, connections };
  return { kind: 'url', url: address, allowFullDownload: command.allowFullDownload, connections };
}

function localInputs({ sources, target, access }: LoadCommand, location: SourceLocation): string[] {
  const listed = location.kind === 'list' ? location.items : [];
  return [
    ...sources,
    ...listed.flatMap((item) => (item.kind === 'path' ? [item.path] : [])),
    ...['table' in target ? target.table : [], access.tokenPath ?? [], access.client?.secretPath ?? []].flat(),
  ];
}

async function openOutputs({ outputPaths }: LoadCommand, files: OutputFiles): Promise<LoadOutputs> {
  const open = async (path: string | undefined): Promise<LoadOutputs['rejected']> =>
    path === undefined ? undefined : files.open(path);
  const accepted = await open(outputPaths.accepted);
  return {
    accepted: accepted && ((fields) => parquetWriter(fields, accepted)),
    rejected: await open(outputPaths.rejected),
    nulled: await open(outputPaths.nulled),
  };
}

/** Returns the exit code. */
export async function runLoad(
  command: LoadCommand,
  output: Writable,
  errors: Writable,
  environment: Environment,
): Promise<number> {
  const { target: choice, settings, version, maxRejected } = command;
  const tell = (message: string): void => void errors.write(`lakeglass: ${printable(message)}\n`);
  const io = new IoService(disk, new ByteCache(BYTE_CACHE_CAPACITY));
  const runtime = { io, hosts: [new LocalScannerHost(io)] };
  const location = await locationOf(command, environment, 'table' in choice ? [choice.table] : []);
  const target =
    'table' in choice
      ? await openTarget(new Run(runtime), tableLocation(choice.table, location, command))
      : targetOfColumns(choice.columns);
  const run = new Run(runtime, { ...command, isStreamed: true });
  const files = new OutputFiles(localInputs(command, location));
  const findings: Outcome['findings'] = { rejected: [], nulled: [] };
  const tidy = memoryTidier();
  const onBatch: LoadOutputs['onBatch'] = (batch) => {
    for (const kind of ['rejected', 'nulled'] as const) {
      findings[kind].push(...batch[kind].slice(0, LISTED_FINDINGS - findings[kind].length));
    }
    tidy(batch.sourceBytes);
  };
  try {
    const outputs = { ...(await openOutputs(command, files)), onBatch };
    const report = await checkLoad(run, { location, version, target, settings }, outputs);
    await files.commit();
    const share = rejectedShare(report);
    const { isLenient = false, isFlexible = false } = settings;
    const isPassed = share <= maxRejected;
    for (const notice of [...report.mappingNotices, ...report.notices]) tell(`note: ${notice}`);
    output.write(REPORTS[command.format]({ report, findings, isLenient, isFlexible, isPassed }));
    if (isPassed) return 0;
    tell(`${percent(share)} of the selected rows are rejected, and --max-rejected allows ${percent(maxRejected)}.`);
    return 1;
  } finally {
    await run.cancel();
    await files.close();
  }
}
