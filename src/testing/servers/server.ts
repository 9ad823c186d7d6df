// A loopback server for one object, whose behaviour a test can replace request by request.
import { createServer, type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { type RangeServer, serveFolder } from '../../../scripts/range-server';
import { WAREHOUSE } from '../paimon';

export interface Reply {
  status: number;
  headers: OutgoingHttpHeaders;
  body: Uint8Array;
}

export interface Call {
  /** Counts requests from 0. */
  index: number;
  request: IncomingMessage;
  response: ServerResponse;
  /** What a faultless server would answer. */
  reply: Reply;
}

/** Returns what to change in the reply, or `null` to leave the response to the test. */
export type Habit = (call: Call) => Partial<Reply> | null | void | Promise<Partial<Reply> | null | void>;

export interface TestServer {
  url: string;
  object: Uint8Array;
  etag: string;
  habit: Habit | undefined;
  requests: number;
  bodyBytes: number;
  /** Requests that are neither answered nor dropped. */
  open: number;
}

export function replyTo(range: string | undefined, object: Uint8Array, etag: string): Reply {
  const match = /^bytes=(\d+)-(\d*)$/.exec(range ?? '');
  if (!match) return { status: 200, headers: { etag }, body: object };
  const start = Number(match[1]);
  if (start >= object.length) return { status: 416, headers: {}, body: new Uint8Array(0) };
  const body = object.subarray(start, match[2] ? Number(match[2]) + 1 : undefined);
  const headers = { etag, 'content-range': `bytes ${start}-${start + body.length - 1}/${object.length}` };
  return { status: 206, headers, body };
}

/** It closes when the test ends. */
export async function serve(object: Uint8Array, habit?: Habit): Promise<TestServer> {
  const state: TestServer = { url: '', object, etag: '"1"', habit, requests: 0, bodyBytes: 0, open: 0 };
  const server = createServer(async (request, response) => {
    state.open++;
    response.on('close', () => state.open--);
    const reply = replyTo(request.headers.range, state.object, state.etag);
    const call = { index: state.requests++, request, response, reply };
    const changes = await state.habit?.(call);
    if (changes === null) return;
    const { status, headers, body } = { ...reply, ...changes };
    if (request.method !== 'HEAD') state.bodyBytes += body.length;
    response.writeHead(status, { 'content-length': body.length, ...headers }).end(body);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  state.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/data.parquet`;
  return state;
}

/** A folder of tables, on a server that cannot list. It closes when the test ends. */
export async function serveTables(folder = WAREHOUSE): Promise<RangeServer> {
  const server = await serveFolder(folder);
  onTestFinished(() => server.close());
  return server;
}
