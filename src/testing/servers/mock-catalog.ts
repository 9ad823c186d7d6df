// Loopback catalogs that follow Iceberg's and Paimon's OpenAPI documents.
import { type Answer, type Call, KEYS, type Mock, mockServer, TOKEN } from './mock-store';

export const CLIENT = { clientId: 'explorer', clientSecret: 'cl1ent+s3cret&=é' };

type Properties = Record<string, string>;

export const jsonAnswer = (body: object | string, status = 200): Answer => ({
  status,
  headers: { 'content-type': 'application/json' },
  body: typeof body === 'string' ? body : JSON.stringify(body),
});

/** What an Iceberg catalog vends for the buckets of `mockBuckets`. */
export const vendedKeys = (endpoint: string, sessionToken = 'vended-session'): Properties => ({
  's3.endpoint': endpoint,
  's3.access-key-id': KEYS.accessKeyId,
  's3.secret-access-key': KEYS.secretAccessKey,
  's3.session-token': sessionToken,
});

function paged<T>(all: T[], token: string | null, size: number): [T[], string | null] {
  const start = Number(token?.replace('from &+', '') ?? 0);
  return [all.slice(start, start + size), start + size < all.length ? `from &+${start + size}` : null];
}

export interface IcebergEntry {
  names: string[];
  /** Absent for a view. */
  metadata?: string;
  config?: Properties;
  grants?: { prefix: string; config: Properties }[];
}

export interface IcebergRules {
  needs?: 'bearer' | 'oauth';
  warehouse?: string;
  overrides?: Properties;
  pageSize?: number;
}

export interface IcebergMock extends Mock {
  /** The tokens that it has issued, and still honours. */
  tokens: string[];
}

/** Its messages echo the caller's token, as some servers' do. */
const icebergError = ({ headers }: Call, code: number, type: string): Answer =>
  jsonAnswer({ error: { message: `No, ${headers.authorization}`, type, code } }, code);

export async function mockIceberg(entries: IcebergEntry[], rules: IcebergRules = {}): Promise<IcebergMock> {
  const { needs, warehouse = null, overrides = {}, pageSize = 100 } = rules;
  const tokens = needs === 'bearer' ? [TOKEN] : [];
  const separator = overrides['namespace-separator'] ?? '%1F';
  const base = `/v1/${overrides.prefix ? `${overrides.prefix}/` : ''}namespaces`;
  const within = (levels: string[]) =>
    entries.filter(({ names }) => names.length > levels.length && levels.every((level, i) => names[i] === level));
  let issued = 0;

  const issueToken = ({ body }: Call): Answer => {
    const form = new URLSearchParams(body);
    const expected = {
      grant_type: 'client_credentials',
      client_id: CLIENT.clientId,
      client_secret: CLIENT.clientSecret,
    };
    if (Object.entries(expected).some(([name, value]) => form.get(name) !== value))
      return jsonAnswer({ error: 'invalid_client', error_description: body }, 401);
    tokens.push(`issued-token-${++issued}`);
    return jsonAnswer({ access_token: tokens.at(-1), token_type: 'bearer', expires_in: 3600 });
  };

  const answer = (call: Call): Answer => {
    const { pathname, searchParams: query } = call.url;
    if (pathname === '/v1/oauth/tokens' && call.method === 'POST') return issueToken(call);
    if (needs && !tokens.some((token) => call.headers.authorization === `Bearer ${token}`))
      return icebergError(call, 401, 'NotAuthorizedException');
    if (pathname === '/v1/config') {
      if (query.get('warehouse') !== warehouse) return icebergError(call, 404, 'NoSuchWarehouseException');
      return jsonAnswer({ defaults: { prefix: overrides.prefix && 'overridden' }, overrides });
    }
    if (!pathname.startsWith(base)) return icebergError(call, 400, 'BadRequestException');
    const [namespace, kind, name] = pathname.slice(base.length + 1).split('/');
    const levels = namespace
      ? namespace.split(separator).map(decodeURIComponent)
      : (query.get('parent')?.split(decodeURIComponent(separator)) ?? []);
    const found = within(levels);
    if (levels.length > 0 && found.length === 0) return icebergError(call, 404, 'NoSuchNamespaceException');
    const own = found.filter(({ names }) => names.length === levels.length + 1);
    if (!kind) {
      const inner = new Set(found.filter((entry) => !own.includes(entry)).map(({ names }) => names[levels.length]));
      const [page, next] = paged([...inner], query.get('pageToken'), pageSize);
      return jsonAnswer({ namespaces: page.map((level) => [...levels, level]), 'next-page-token': next });
    }
    const ofKind = own.filter(({ metadata }) => (metadata === undefined) === (kind === 'views'));
    if (!name) {
      const [page, next] = paged(ofKind, query.get('pageToken'), pageSize);
      const identifiers = page.map(({ names }) => ({ namespace: levels, name: names.at(-1) }));
      return jsonAnswer({ identifiers, 'next-page-token': next });
    }
    const entry = ofKind.find(({ names }) => names.at(-1) === decodeURIComponent(name));
    if (!entry) return icebergError(call, 404, 'NoSuchTableException');
    const vends = call.headers['x-iceberg-access-delegation']?.includes('vended-credentials');
    const rest = JSON.stringify(
      vends ? { config: entry.config ?? {}, 'storage-credentials': entry.grants } : { config: {} },
    );
    return jsonAnswer(`{"metadata":${entry.metadata ?? '{}'},${rest.slice(1)}`);
  };

  const mock = await mockServer(answer);
  return Object.assign(mock, { tokens, cors: { exposed: '', allowed: 'Authorization, X-Iceberg-Access-Delegation' } });
}

export interface PaimonEntry {
  database: string;
  name: string;
  path: string;
  schemaId: number;
  options?: Properties;
  isExternal?: boolean;
  /** The JSON of the latest snapshot, by branch. */
  snapshots: Record<string, string>;
  token?: Properties;
}

/** It wants `TOKEN`, has the warehouse `lake`, and lists two names to a page. */
export function mockPaimon(entries: PaimonEntry[]): Promise<Mock> {
  const missing = (resourceType: string) => jsonAnswer({ resourceType, message: 'No', code: 404 }, 404);
  return mockServer(({ url: { pathname, searchParams: query }, headers }) => {
    if (headers.authorization !== `Bearer ${TOKEN}`) return { status: 401 };
    if (pathname === '/v1/config' && query.get('warehouse') === 'lake')
      return jsonAnswer({ defaults: { prefix: 'a/b', 'data-token.enabled': 'true' } });
    const [start, database, kind, name, part] = pathname.replace('/v1/a%2Fb/', '').split('/').map(decodeURIComponent);
    if (start !== 'databases') return missing('CATALOG');
    const listing = (key: string, names: string[]) => {
      const [page, nextPageToken] = paged([...new Set(names)], query.get('pageToken'), 2);
      return jsonAnswer({ [key]: page, nextPageToken });
    };
    if (!database)
      return listing(
        'databases',
        entries.map((entry) => entry.database),
      );
    const within = entries.filter((entry) => entry.database === database);
    if (within.length === 0) return missing('DATABASE');
    if (!name)
      return listing(
        'tables',
        within.map((entry) => entry.name),
      );
    const [table, branch = 'main'] = name.split('$branch_');
    const entry = kind === 'tables' ? within.find((known) => known.name === table) : undefined;
    if (!entry) return missing('TABLE');
    const { path, schemaId, options = {}, isExternal = false, snapshots, token } = entry;
    if (!part) return jsonAnswer({ name, path, isExternal, schemaId, schema: { options } });
    if (isExternal) return missing('TABLE');
    if (part === 'token') return jsonAnswer({ token, expiresAtMillis: Date.now() + 3_600_000 });
    return snapshots[branch]
      ? jsonAnswer(`{"snapshot":{"snapshot":${snapshots[branch]},"recordCount":0}}`)
      : missing('SNAPSHOT');
  });
}
