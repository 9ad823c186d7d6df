// Loopback servers that follow the stores' documentation, for those whose makers publish no emulator.
import { createHash, createHmac } from 'node:crypto';
import { createServer, type IncomingHttpHeaders, type OutgoingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export const KEYS = { accessKeyId: 'AKIDLAKEGLASS', secretAccessKey: 'sEcReT/of+the-Lake0123456789' };
export const TOKEN = 'tok_0f8a7c6d5e4b';

export type Objects = Map<string, Uint8Array>;

export interface Call {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface Answer {
  status: number;
  headers?: OutgoingHttpHeaders;
  body?: Uint8Array | string;
  /** As some stores answer errors. */
  lacksCors?: boolean;
}

export interface Cors {
  exposed: string;
  allowed: string;
}

export interface Mock {
  url: string;
  calls: Call[];
  cors: Cors | undefined;
  /** Replaces the answer, where it returns one. */
  habit?: (call: Call, usual: () => Answer) => Answer | undefined | Promise<Answer | undefined>;
  close(): void;
}

export async function mockServer(answer: (call: Call) => Answer): Promise<Mock> {
  const server = createServer(async (request, response) => {
    const { method = 'GET', headers } = request;
    const sent = method === 'POST' ? await text(request) : '';
    const call = { method, headers, body: sent, url: new URL(`http://${headers.host}${request.url}`) };
    mock.calls.push(call);
    const reply: Answer =
      method === 'OPTIONS' ? { status: 204 } : ((await mock.habit?.(call, () => answer(call))) ?? answer(call));
    const cors = mock.cors &&
      !reply.lacksCors && {
        'access-control-allow-origin': '*',
        'access-control-allow-headers': mock.cors.allowed,
        'access-control-expose-headers': mock.cors.exposed,
        'access-control-max-age': 600,
      };
    const body = Buffer.from(reply.body ?? '');
    response.writeHead(reply.status, { 'content-length': body.length, ...cors, ...reply.headers }).end(body);
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  const mock: Mock = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls: [],
    cors: { exposed: 'Content-Range, ETag, Link, Retry-After', allowed: 'Authorization, Cache-Control' },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  return mock;
}

export function objectAnswer(object: Uint8Array, range: string | undefined): Answer {
  const etag = `"${createHash('md5').update(object).digest('hex')}"`;
  const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(range ?? '') ?? [];
  if (first === undefined) return { status: 200, headers: { etag }, body: object };
  const body = object.subarray(Number(first), last ? Number(last) + 1 : undefined);
  if (body.length === 0) return { status: 416 };
  const part = `bytes ${first}-${Number(first) + body.length - 1}/${object.length}`;
  return { status: 206, headers: { etag, 'content-range': part }, body };
}

export const xmlAnswer = (status: number, body: string): Answer => ({
  status,
  headers: { 'content-type': 'application/xml' },
  body: `<?xml version="1.0" encoding="UTF-8"?>\n${body}`,
});

export const s3Error = (status: number, code: string, more = ''): Answer =>
  xmlAnswer(status, `<Error><Code>${code}</Code>${more}</Error>`);

const uriEncode = (text: string) =>
  [...Buffer.from(text)]
    .map((byte) => String.fromCharCode(byte))
    .map((char) => (/[\w.~-]/.test(char) ? char : `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`))
    .join('');

/** Signature Version 4 in a query, by Amazon's description. A plus in the query is taken as a plus. */
function signatureFault({ method, url, headers }: Call, region: string): Answer | undefined {
  const pairs = url.search
    .slice(1)
    .split('&')
    .map((pair) => pair.split('=').map(decodeURIComponent));
  const given = Object.fromEntries(pairs);
  if (!given['X-Amz-Signature']) return s3Error(403, 'AccessDenied');
  const [keyId, ...scope] = given['X-Amz-Credential'].split('/');
  if (keyId !== KEYS.accessKeyId) return s3Error(403, 'InvalidAccessKeyId');
  if (scope[1] !== region) return s3Error(400, 'AuthorizationQueryParametersError', `<Region>${region}</Region>`);
  const query = pairs
    .filter(([name]) => name !== 'X-Amz-Signature')
    .map((pair) => pair.map(uriEncode))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const path = url.pathname.split('/').map((part) => uriEncode(decodeURIComponent(part.replaceAll('+', ' '))));
  const request = [
    method,
    path.join('/'),
    query.map((pair) => pair.join('=')).join('&'),
    `host:${headers.host}\n`,
    'host',
    'UNSIGNED-PAYLOAD',
  ].join('\n');
  const signed = [
    'AWS4-HMAC-SHA256',
    given['X-Amz-Date'],
    scope.join('/'),
    createHash('sha256').update(request).digest('hex'),
  ];
  const signature = [...scope, signed.join('\n')].reduce<Buffer>(
    (key, part) => createHmac('sha256', key).update(part).digest(),
    Buffer.from(`AWS4${KEYS.secretAccessKey}`),
  );
  if (signature.toString('hex') === given['X-Amz-Signature']) return undefined;
  // S3 echoes what it was sent.
  return s3Error(
    403,
    'SignatureDoesNotMatch',
    `<Message>${given['X-Amz-Signature']} ${given['X-Amz-Security-Token']}</Message>`,
  );
}

/** Keys beneath a prefix, with those under a delimiter rolled up. */
function namesUnder(objects: Objects, prefix: string, isDeep: boolean): string[] {
  const keys = [...objects.keys()].filter((key) => key.startsWith(prefix));
  return [
    ...new Set(keys.map((key) => (isDeep ? key : prefix + key.slice(prefix.length).replace(/\/.*/s, '/')))),
  ].sort();
}

export interface BucketRules {
  /** `keys` or `bearer` makes every bucket private, apart from those named `public`. */
  needs?: 'keys' | 'bearer';
  region?: string;
  pageSize?: number;
  deniesListing?: boolean;
  /** As directory buckets do. */
  listsUnordered?: boolean;
  /** Aliyun: only by host name, and a range that ends past the object is ignored. */
  isOss?: boolean;
}

function listObjects(
  objects: Objects,
  query: URLSearchParams,
  { pageSize = 1000, listsUnordered }: BucketRules,
): Answer {
  const [prefix, isDeep] = [query.get('prefix') ?? '', !query.has('delimiter')];
  const names = namesUnder(objects, prefix, isDeep);
  if (listsUnordered) names.reverse();
  const start = Number(query.get('continuation-token')?.replace('a+b/c= ', '') ?? 0);
  const entries = names.slice(start, start + pageSize).map((name) => {
    const key = uriEncode(name).replaceAll('%20', '+').replaceAll('%2F', '/');
    return isDeep || name === prefix || !name.endsWith('/')
      ? `<Contents><Key>${key}</Key><Size>${objects.get(name)!.length}</Size></Contents>`
      : `<CommonPrefixes><Prefix>${key}</Prefix></CommonPrefixes>`;
  });
  const isCut = start + pageSize < names.length;
  const next = isCut ? `<NextContinuationToken>a+b/c= ${start + pageSize}</NextContinuationToken>` : '';
  return xmlAnswer(
    200,
    `<ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/"><Prefix>${uriEncode(prefix)}</Prefix><EncodingType>url</EncodingType><IsTruncated>${isCut}</IsTruncated>${next}${entries.join('')}</ListBucketResult>`,
  );
}

/** S3's protocol, which Google's XML API, R2 and OSS also speak. */
export function mockBuckets(buckets: Record<string, Objects>, rules: BucketRules = {}): Promise<Mock> {
  return mockServer((call) => {
    const { url, headers } = call;
    const inHost = /^(.+)\.localhost$/.exec(url.hostname)?.[1];
    if (rules.isOss && !inHost) return s3Error(403, 'SecondLevelDomainForbidden');
    const [bucket, ...names] = [
      ...(inHost ? [inHost] : []),
      ...url.pathname.slice(1).split('/').map(decodeURIComponent),
    ];
    const needs = bucket === 'public' ? undefined : rules.needs;
    const fault = needs === 'keys' && signatureFault(call, rules.region ?? 'us-east-1');
    if (fault) return fault;
    if (needs === 'bearer' && headers.authorization !== `Bearer ${TOKEN}`)
      return s3Error(401, 'AuthenticationRequired');
    if (bucket === '') {
      const all = Object.keys(buckets).map((name) => `<Bucket><Name>${name}</Name></Bucket>`);
      return xmlAnswer(200, `<ListAllMyBucketsResult><Buckets>${all.join('')}</Buckets></ListAllMyBucketsResult>`);
    }
    if (!Object.hasOwn(buckets, bucket)) return s3Error(404, 'NoSuchBucket');
    const isListing = url.searchParams.get('list-type') === '2';
    if (isListing && !rules.deniesListing) return listObjects(buckets[bucket], url.searchParams, rules);
    const object = isListing ? undefined : buckets[bucket].get(names.join('/'));
    if (!object) return rules.deniesListing ? s3Error(403, 'AccessDenied') : s3Error(404, 'NoSuchKey');
    const endsPast = Number(/-(\d+)$/.exec(headers.range ?? '')?.[1]) >= object.length;
    return objectAnswer(object, rules.isOss && endsPast ? undefined : headers.range);
  });
}

/** The Hub, with the private repository datasets/lake/set, and a CDN on another origin whose URLs work once. */
export async function mockHub(revisions: Record<string, Objects>): Promise<Mock & { cdn: Mock }> {
  const issued = new Map<string, Uint8Array>();
  const cdn = await mockServer(({ url, headers }) => {
    const object = issued.get(url.search);
    issued.delete(url.search);
    return object ? objectAnswer(object, headers.range) : { status: 403 };
  });
  const hub = await mockServer(({ url, headers }) => {
    if (headers.authorization !== `Bearer ${TOKEN}`)
      return { status: 401, headers: { 'x-error-code': 'RepoNotFound' } };
    const parts = /^(?:\/api)?\/datasets\/lake\/set\/(resolve|tree)\/([^/]+)\/?(.*)$/.exec(url.pathname) ?? [];
    const [, action, revision, path] = parts.map(decodeURIComponent);
    const objects = revisions[revision];
    if (!objects) return { status: 404, headers: { 'x-error-code': 'RevisionNotFound' } };
    const missing = { status: 404, headers: { 'x-error-code': 'EntryNotFound' } };
    if (action === 'resolve') {
      if (!objects.has(path)) return missing;
      const search = `?Signature=${hub.calls.length}`;
      issued.set(search, objects.get(path)!);
      return { status: 302, headers: { location: `${cdn.url}/blob${search}` } };
    }
    const [prefix, isDeep] = [path && `${path}/`, url.searchParams.get('recursive') === 'true'];
    const names = [...new Set([false, isDeep].flatMap((deep) => namesUnder(objects, prefix, deep)))];
    if (names.length === 0) return missing;
    const start = Number(url.searchParams.get('cursor'));
    const end = start + Number(url.searchParams.get('limit') ?? 3);
    const entries = names.slice(start, end).map((name) => ({
      type: name.endsWith('/') ? 'directory' : 'file',
      path: name.replace(/\/$/, ''),
      size: objects.get(name)?.length ?? 0,
    }));
    const link = `<${hub.url}${url.pathname}?recursive=${isDeep}&cursor=${end}>; rel="next"`;
    return { status: 200, headers: end < names.length ? { link } : {}, body: JSON.stringify(entries) };
  });
  const { close } = hub;
  return Object.assign(hub, { cdn, close: () => [close(), cdn.close()] });
}
