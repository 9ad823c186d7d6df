import type { Writable } from 'node:stream';
import { adviseOn } from '../../engine/advice/advise';
import { IoService } from '../../engine/io/service';
import { parseSql } from '../../engine/query/sql/parse';
import { LocalScannerHost } from '../../engine/scan/host';
import { Run } from '../../engine/scan/run';
import { Scan } from '../../engine/scan/scan';
import { streamResult } from '../../engine/scan/stream';
import type { Table } from '../../engine/tables/table';
import { disk } from '../../node/file-system';
import { TableDesk } from '../../worker/desks/table-desk';
import type { Environment } from '../access';
import type { InspectCommand } from '../arguments';
import { asJson, asText, type QuerySummary, summariseSource } from './inspect-report';
import { printable } from '../output';
import { write } from '../scan-command';
import { locationOf } from '../sources';
import { tidyingMemory } from '../tidy-memory';

async function runQuery(scan: Scan, sql: string): Promise<QuerySummary> {
  let rows = 0;
  for await (const { length } of tidyingMemory(streamResult(scan))) rows += length;
  await scan.run.sync();
  const { BytesFetched: bytes = 0, Requests: requests = 0 } = scan.run.record.counters.snapshot();
  return { sql, rows, bytes, requests };
}

export async function runInspect(
  command: InspectCommand,
  output: Writable,
  errors: Writable,
  environment: Environment,
): Promise<void> {
  const sql = command.sql ?? 'SELECT * FROM t';
  // A slip in the query shouldn't wait for a download.
  parseSql(sql);
  const io = new IoService(disk);
  const run = new Run({ io, hosts: [new LocalScannerHost(io)] }, { ...command, countsRows: true });
  let table: Table | undefined;
  try {
    table = await run.open(await locationOf(command, environment), command.version, undefined, sql);
    const scan = await Scan.plan(run, table, sql);
    const query = command.sql === undefined ? undefined : await runQuery(scan, sql);
    const advice = await adviseOn(scan, new TableDesk(0, '', table, run.runtime));
    for (const notice of [...table.info.notices, ...run.record.notices])
      errors.write(`lakeglass: note: ${printable(notice)}\n`);
    const report = { source: summariseSource(table.info, scan), query, advice };
    await write([command.printsJson ? asJson(report) : asText(report)], output);
  } finally {
    await run.cancel();
    await table?.close();
  }
}
