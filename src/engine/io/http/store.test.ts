import { describe, expect, test, vi } from 'vitest';
import { drain, failureOf, observe, prepare, query, values } from '../../../testing/engine';
import { expectedRows, fixture, padded } from '../../../testing/fixtures';
import { type Habit, replyTo, serve } from '../../../testing/servers/server';

const small = fixture('nested.v1.parquet');
const large = padded(small);
const ROWS = expectedRows('nested');

const ignoresRange =
  (object: Uint8Array): Habit =>
  () =>
    replyTo(undefined, object, '"1"');
const hidesContentRange: Habit = () => ({ headers: {} });

test("the bytes and requests reported are the server's own count", async () => {
  const server = await serve(padded(fixture('events.parquet')));
  const { rows, counters, requests } = await observe(server.url, 'SELECT token FROM t WHERE id = 1');
  expect(rows).toEqual(['{"token":3919}']);
  expect(counters).toMatchObject({ Requests: server.requests, BytesFetched: server.bodyBytes, Retries: 0 });
  expect(requests.reduce((sum, { bytes }) => sum + bytes, 0)).toBe(server.bodyBytes);
});

test('a small object is read whole, once', async () => {
  const server = await serve(small);
  expect(await query(server.url)).toEqual(ROWS);
  expect(server).toMatchObject({ requests: 2, bodyBytes: small.length });
});

test('six requests are in flight at most, across all scanners', async () => {
  const server = await serve(large);
  const scan = await prepare(server.url, undefined, { disabled: ['merge'], workers: 2 });
  let most = 0;
  server.habit = async () => {
    most = Math.max(most, server.open);
    await vi.waitFor(() => expect(most).toBeGreaterThanOrEqual(6), { timeout: 30_000 });
  };
  expect(await drain(scan)).toEqual(ROWS);
  expect(most).toBe(6);
  expect(server.requests).toBeGreaterThan(12);
});

describe('the rows are right from a server that', () => {
  const whole = ignoresRange(large);

  test.each<[string, Habit]>([
    ['ignores Range', whole],
    ['ignores Range after the first request', (call) => (call.index > 0 ? whole(call) : undefined)],
    ['hides Content-Range', hidesContentRange],
    [
      'hides Content-Range and refuses HEAD',
      (call) => (call.request.method === 'HEAD' ? { status: 403 } : hidesContentRange(call)),
    ],
    [
      'shortens ranges',
      ({ request }) => {
        const [start, last] = request.headers.range!.slice('bytes='.length).split('-').map(Number);
        return replyTo(`bytes=${start}-${Math.min(last, start + 2999)}`, large, '"1"');
      },
    ],
    ['weakens its ETag', ({ index, reply }) => ({ headers: { ...reply.headers, etag: index % 2 ? 'W/"1"' : '"1"' } })],
  ])('%s', async (_, habit) => {
    expect(await query((await serve(large, habit)).url)).toEqual(ROWS);
  });
});

describe.each([0, 2])('request %i is retried after', (faulty) => {
  test.each<[string, Habit]>([
    ['503', () => ({ status: 503 })],
    ['429', () => ({ status: 429 })],
    [
      'a dropped connection',
      ({ response }) => {
        response.destroy();
        return null;
      },
    ],
    [
      'a body cut off',
      ({ response, reply: { status, headers, body } }) => {
        response.writeHead(status, { ...headers, 'content-length': body.length });
        response.write(body.subarray(0, 10), () => response.destroy());
        return null;
      },
    ],
    ['a body that ends early', ({ reply }) => ({ body: reply.body.subarray(0, 10) })],
  ])('%s', async (_, fault) => {
    const server = await serve(large, (call) => (call.index === faulty ? fault(call) : undefined));
    expect(await observe(server.url)).toMatchObject({ rows: ROWS, counters: { Retries: 1 } });
  });
});

describe('a failure names the object, without its signature, and says what to do', () => {
  test.each([
    [403, 'denied', 1],
    [404, 'not-found', 1],
    [400, 'network', 1],
    [500, 'network', 5],
  ])('HTTP %i', async (status, kind, requests) => {
    const server = await serve(large, () => ({ status }));
    const failure = await failureOf(query(`${server.url}?signature=secret`));
    const cause = expect.stringContaining(`HTTP ${status}`);
    expect(failure).toEqual({ kind, object: server.url, cause, advice: expect.any(String) });
    expect(server.requests).toBe(requests);
  });

  test('an empty object', async () => {
    const { url } = await serve(new Uint8Array(0));
    expect(await failureOf(query(url))).toMatchObject({ object: url, cause: 'the file is empty' });
  });

  test('other bytes than those asked for', async () => {
    const { url } = await serve(large, ({ index }) => (index > 0 ? replyTo('bytes=1-9', large, '"1"') : undefined));
    expect(await failureOf(query(url))).toMatchObject({ object: url, cause: expect.stringMatching(/other bytes/) });
  });
});

test.each([
  ['ETag', { etag: '"2"' }],
  ['size', { object: padded(large) }],
  ['size, to below the range asked for', { object: small.subarray(0, 2) }],
])('an object whose %s changes during the scan is an error', async (_, change) => {
  const server = await serve(large);
  const scan = await prepare(server.url);
  Object.assign(server, change);
  expect(await failureOf(drain(scan))).toMatchObject({ kind: 'changed', object: server.url });
});

describe('a download of more than 64 MB from a server that ignores Range', () => {
  const huge = padded(small, 64_000_000);

  test('needs consent', async () => {
    const { url } = await serve(huge, ignoresRange(huge));
    expect(await failureOf(query(url))).toMatchObject({ kind: 'limit', needs: 'full-download', object: url });
    expect(await values({ kind: 'url', url, allowFullDownload: true }, 'SELECT count(*) FROM t')).toEqual([90]);
  });

  test('needs it when the length is not announced', async () => {
    const { url } = await serve(huge, ({ response }) => {
      response.write(huge);
      return null;
    });
    expect(await failureOf(query(url))).toMatchObject({ needs: 'full-download' });
  });
});

test('a URL with a password is refused before any request', async () => {
  const server = await serve(small);
  const failure = await failureOf(query(server.url.replace('//', '//me:secret@')));
  expect(failure.kind).toBe('unsupported');
  expect(JSON.stringify(failure)).not.toContain('secret');
  expect(server.requests).toBe(0);
});
