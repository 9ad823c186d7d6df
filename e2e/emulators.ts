// The real MinIO and Microsoft's Azurite, each started on loopback with nothing that calls home.
import { spawn } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { AwsClient } from 'aws4fetch';
import { findProgram } from '../scripts/programs';
import { mapLimited } from '../src/engine/base/async';
import { KEYS, type Objects } from '../src/testing/servers/mock-store';

export const MINIO = findProgram('LAKEGLASS_MINIO', ['minio']);
export const FIREFOX = findProgram('LAKEGLASS_FIREFOX', ['firefox-esr', 'firefox']);

const escaped = (key: string) => key.split('/').map(encodeURIComponent).join('/');

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function succeeding(request: Promise<Response>): Promise<string> {
  const response = await request;
  const text = await response.text();
  if (!response.ok) throw new Error(`HTTP ${response.status}: ${text}`);
  return text;
}

export async function start(
  program: string,
  args: (folder: string) => string[],
  env: object,
  isReady: () => Promise<unknown>,
) {
  const folder = mkdtempSync(join(tmpdir(), 'lakeglass-store-'));
  const server = spawn(program, args(folder), { cwd: folder, env: { HOME: folder, ...env }, stdio: 'ignore' });
  const ended = once(server, 'exit');
  const close = async () => {
    server.kill('SIGKILL');
    await ended;
    rmSync(folder, { recursive: true });
  };
  await expect(isReady)
    .toPass({ timeout: 40_000, intervals: [200] })
    .catch((error) => close().then(() => Promise.reject(error)));
  return close;
}

export async function startMinio(buckets: Record<string, Objects>) {
  const url = `http://127.0.0.1:${await freePort()}`;
  const env = {
    MINIO_ROOT_USER: KEYS.accessKeyId,
    MINIO_ROOT_PASSWORD: KEYS.secretAccessKey,
    MINIO_UPDATE: 'off',
    MINIO_BROWSER: 'off',
    MINIO_CALLHOME_ENABLE: 'off',
    MINIO_DOMAIN: 'localhost',
  };
  const client = new AwsClient({ ...KEYS, service: 's3', region: 'us-east-1', retries: 0 });
  const args = (folder: string) => ['server', join(folder, 'data'), '--address', new URL(url).host, '--quiet'];
  const close = await start(MINIO!, args, env, () => succeeding(client.fetch(url)));
  for (const [bucket, objects] of Object.entries(buckets)) {
    await succeeding(client.fetch(`${url}/${bucket}`, { method: 'PUT' }));
    await mapLimited([...objects], 8, ([key, body]) =>
      succeeding(client.fetch(`${url}/${bucket}/${escaped(key)}`, { method: 'PUT', body })),
    );
  }
  return {
    url,
    close,
    presign: async (path: string) => (await client.sign(`${url}/${escaped(path)}`, { aws: { signQuery: true } })).url,
    async temporaryKeys() {
      const body = 'Action=AssumeRole&Version=2011-06-15';
      const headers = { 'Content-Type': 'application/x-www-form-urlencoded' };
      const text = await succeeding(client.fetch(url, { method: 'POST', body, headers, aws: { service: 'sts' } }));
      const [accessKeyId, secretAccessKey, sessionToken] = ['AccessKeyId', 'SecretAccessKey', 'SessionToken'].map(
        (name) => new RegExp(`<${name}>(.*?)<`).exec(text)![1],
      );
      return { accessKeyId, secretAccessKey, sessionToken };
    },
  };
}

const ACCOUNT = 'lakeglass';
const ACCOUNT_KEY = Buffer.from('the key of an account that only a test has');

/** An account SAS, by Azure's description of version 2019-12-12. */
export function sasFor(permissions: string, expiry = '2100-01-01T00:00:00Z'): string {
  const fields = { sp: permissions, ss: 'b', srt: 'sco', se: expiry, sv: '2019-12-12' };
  const text = [ACCOUNT, fields.sp, fields.ss, fields.srt, '', fields.se, '', '', fields.sv, ''].join('\n');
  return String(
    new URLSearchParams({ ...fields, sig: createHmac('sha256', ACCOUNT_KEY).update(text).digest('base64') }),
  );
}

export async function startAzurite(container: string, objects: Objects, folderMarks: string[]) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/${ACCOUNT}`;
  const put = (path: string, query: string, body?: Uint8Array | string, headers = {}) =>
    succeeding(fetch(`${url}/${path}?${query}&${sasFor('rwlc')}`, { method: 'PUT', body, headers }));
  const program = join(import.meta.dirname, 'azurite/node_modules/azurite/dist/src/blob/main.js');
  const args = () => [
    program,
    '--blobHost',
    '127.0.0.1',
    '--blobPort',
    `${port}`,
    '--inMemoryPersistence',
    '--silent',
    '--disableTelemetry',
  ];
  const env = { AZURITE_ACCOUNTS: `${ACCOUNT}:${ACCOUNT_KEY.toString('base64')}` };
  const close = await start(process.execPath, args, env, () => put(container, 'restype=container'));
  const rule = {
    AllowedOrigins: '*',
    AllowedMethods: 'GET,HEAD',
    AllowedHeaders: 'Range',
    ExposedHeaders: 'Content-Range,ETag',
    MaxAgeInSeconds: 60,
  };
  const elements = Object.entries(rule).map(([name, value]) => `<${name}>${value}</${name}>`);
  const properties = `<StorageServiceProperties><Cors><CorsRule>${elements.join('')}</CorsRule></Cors></StorageServiceProperties>`;
  await put('', 'restype=service&comp=properties', properties, { 'Content-Type': 'application/xml' });
  const blob = { 'x-ms-blob-type': 'BlockBlob' };
  await mapLimited([...objects], 8, ([key, body]) => put(`${container}/${escaped(key)}`, '', body, blob));
  for (const key of folderMarks)
    await put(`${container}/${key}`, '', new Uint8Array(0), { ...blob, 'x-ms-meta-hdi_isfolder': 'true' });
  return { url, close };
}
