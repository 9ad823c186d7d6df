// The catalog servers that Iceberg and Paimon test their own clients against, each started on loopback.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TOKEN } from '../../src/testing/servers/mock-store';
import { freePort, start, succeeding } from '../emulators';

const JARS = join(import.meta.dirname, 'target/jars');

export const CATALOG_JARS = existsSync(JARS) ? join(JARS, '*') : undefined;

function startJava(program: string, args: (folder: string) => string[], isReady: () => unknown) {
  const command = (folder: string) => [
    '-XX:TieredStopAtLevel=1',
    '-cp',
    CATALOG_JARS!,
    join(import.meta.dirname, `${program}.java`),
    ...args(folder),
  ];
  return start('java', command, { PATH: process.env.PATH }, async () => isReady());
}

/** Its one metadata file is there to be registered. */
export async function startIceberg(metadataLocation: string, metadata: string) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const close = await startJava(
    'IcebergServer',
    () => [`${port}`, metadataLocation, metadata],
    () => succeeding(fetch(`${url}/v1/config`)),
  );
  const post = (path: string, body: object | string) =>
    succeeding(
      fetch(`${url}/v1/${path}`, {
        method: 'POST',
        headers: { 'Content-Type': 'application/json' },
        body: typeof body === 'string' ? body : JSON.stringify(body),
      }),
    );
  return { url, close, post };
}

export async function startPaimon() {
  let [home, url] = ['', ''];
  const close = await startJava(
    'PaimonServer',
    (folder) => [(home = folder), TOKEN],
    () => (url = readFileSync(join(home, 'url'), 'utf8')),
  );
  return { url, close };
}
