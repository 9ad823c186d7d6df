import { isDeepStrictEqual } from 'node:util';
import { expect, test, vi } from 'vitest';
import { failureOf, linesOf, locationOf, newRuntime, query } from '../../testing/engine';
import { allEvents, eventLog } from '../../testing/writers/event-log';
import { fixture, padded, range } from '../../testing/fixtures';
import { dropped } from '../../testing/paimon';
import { serve } from '../../testing/servers/server';
import { ResultStream } from './result-stream';
import { buffersOf } from '../transport';

const events = padded(fixture('events.parquet'));

test('pulls that are asked for together are answered in order', async () => {
  const stream = new ResultStream(newRuntime(2), locationOf(events), 'SELECT id FROM t');
  const pulled = await Promise.all(range(0, 20).map(() => stream.pull()));
  expect(pulled.at(-1)).toBeUndefined();
  expect(pulled.flatMap((one) => (one ? linesOf(one.fields, one.batch) : []))).toEqual(
    range(0, 4000).map((id) => `{"id":${id}}`),
  );
});

/** The rows, with each batch's buffers spoilt and handed back, and how many of those came round again. */
async function throughSpoiltBuffers(source) {
  const stream = new ResultStream(newRuntime(1), locationOf(source), 'SELECT * FROM t');
  const rows: string[][] = [];
  let reused = 0;
  for (let next = await stream.pull(); next;) {
    rows.push(linesOf(next.fields, next.batch));
    const spent = buffersOf(next.batch).map((buffer) => new Uint8Array(buffer));
    reused += spent.filter((bytes) => bytes.subarray(-8).every((byte) => byte === 0xa5)).length;
    next = await stream.pull(spent.map((bytes) => bytes.fill(0xa5).buffer));
  }
  return { rows: rows.flat(), reused };
}

test('later batches are whole in the buffers of earlier ones, whatever those hold', async () => {
  const written = allEvents();
  const { rows, reused } = await throughSpoiltBuffers(eventLog(written));
  expect(reused).toBeGreaterThan(0);
  expect(rows.filter((row, id) => isDeepStrictEqual(JSON.parse(row), written[id]))).toHaveLength(written.length);
});

test('so are the batches of a merge', async () => {
  const { rows, reused } = await throughSpoiltBuffers(dropped('keyed.db/long_runs'));
  expect(reused).toBeGreaterThan(0);
  expect(rows.join()).toBe((await query(dropped('keyed.db/long_runs'), 'SELECT * FROM t')).join());
});

test('closing fails the pull under way, and drops its requests', async () => {
  const server = await serve(events, ({ index }) => (index < 2 ? undefined : null));
  const stream = new ResultStream(newRuntime(2), locationOf(server.url), 'SELECT * FROM t');
  const failure = failureOf(stream.pull());
  await vi.waitFor(() => expect(server.requests).toBeGreaterThan(2));
  await stream.close();
  expect((await failure).kind).toBe('cancelled');
  await vi.waitFor(() => expect(server.open).toBe(0));
});
