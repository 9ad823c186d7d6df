import {
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Writable } from 'node:stream';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { fixture } from '../../testing/fixtures';
import { tablePath } from '../../testing/paimon';
import { main } from '../main';

const STOCK = 'sku,aisle,on_hand\n1,A,5\n2,B,lots\n3,C,7\n4,D,8\n';

let folder: string;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'lakeglass-'))));
afterEach(() => rmSync(folder, { recursive: true }));

const at = (name: string) => join(folder, name);
const read = (name: string) => readFileSync(at(name), 'utf8');
const rowsIn = async (name: string) => parquetReadObjects({ file: await asyncBufferFromFile(at(name)) });

function file(name: string, content: string | Uint8Array) {
  mkdirSync(dirname(at(name)), { recursive: true });
  writeFileSync(at(name), content);
  return at(name);
}

async function lakeglass(...args: string[]) {
  const text = { out: '', err: '' };
  const sink = (name: 'out' | 'err') =>
    new Writable({
      write(chunk, _, done) {
        text[name] += chunk;
        done();
      },
    });
  return { code: await main(args, sink('out'), sink('err')), ...text };
}

const loadStock = (...flags: string[]) =>
  lakeglass('load', file('stock.csv', STOCK), '--into', tablePath('stock'), ...flags);

test('it reports, writes both results, and exits with 1 at the first reject', async () => {
  const { code, out, err } = await loadStock('--accepted', at('ok.parquet'), '--rejected', at('bad.csv'));
  expect(code).toBe(1);
  expect(out.split('\n')).toEqual([
    '4 rows: 3 loaded, 1 rejected, 0 unselected',
    '',
    'Rejected:',
    '  1  on_hand is not a valid INT',
    'The first:',
    '  line 3: on_hand "lots" is not a valid INT',
    '',
  ]);
  expect(err).toContain('note: Target columns that have no source, and so are NULL: state.');
  expect(err).toContain('25% of the selected rows are rejected, and --max-rejected allows 0%.');
  expect(await rowsIn('ok.parquet')).toEqual([
    { sku: 1, aisle: 'A', on_hand: 5, state: null },
    { sku: 3, aisle: 'C', on_hand: 7, state: null },
    { sku: 4, aisle: 'D', on_hand: 8, state: null },
  ]);
  expect(read('bad.csv')).toBe(
    'file,line,offset,column,value,reason,record\n,3,24,on_hand,lots,is not a valid INT,"2,B,lots"\n',
  );
  expect(readdirSync(folder).sort()).toEqual(['bad.csv', 'ok.parquet', 'stock.csv']);
});

test.each([
  [0, ['--max-rejected', '0.25']],
  [0, ['--max-rejected', '25%']],
  [1, ['--max-rejected', '24.9%']],
  [1, ['--max-rejected', '0.25', '--where', 'sku < 4']],
  [0, ['--where', 'sku > 9']],
  [0, ['--lenient']],
])('exits with %i for %j', async (code, flags) => {
  expect((await loadStock(...flags)).code).toBe(code);
});

test('every setting has a flag, and the report can be JSON', async () => {
  const source = file('day=2024-03-01/rows.txt', '1|1,5\n2|x\n3|2,5\n');
  const { code, out } = await lakeglass(
    ...['load', source, '--delimiter', '|', '--header', 'no', '--decimal', 'comma', '--by-position', '--lenient'],
    ...['--columns', 'id INT, day DATE, price DECIMAL(4,1), shop TEXT, "a=b" BOOLEAN', '--from-path', 'day'],
    ...['--default', "shop='x=y'", '--set', '"a=b"=shop=\'x=y\'', '--where', 'column2 IS NULL OR column2 < 2'],
    ...['--accepted', at('ok.parquet'), '--nulled', at('nulled.csv'), '--format', 'json'],
  );
  expect(code).toBe(0);
  expect(JSON.parse(out)).toMatchObject({
    format: 'lakeglass-load',
    version: 1,
    passed: true,
    loaded: 2,
    rejected: 0,
    unselected: 1,
    nulled: 1,
  });
  const rest = { day: new Date('2024-03-01'), shop: 'x=y', 'a=b': true };
  expect(await rowsIn('ok.parquet')).toEqual([
    { id: 1, price: 1.5, ...rest },
    { id: 2, price: null, ...rest },
  ]);
  expect(read('nulled.csv')).toContain(',2,6,price,x,');
});

test('a flexible update says what it leaves unchanged', async () => {
  const source = file('a.jsonl', '{"sku":1,"state":null}\n');
  const { out } = await lakeglass(
    'load',
    source,
    '--into',
    tablePath('stock'),
    '--flexible',
    '--accepted',
    at('ok.parquet'),
  );
  expect(out).toBe('1 row: 1 loaded, 0 rejected, 0 unselected\n2 values left unchanged\n');
  expect(await rowsIn('ok.parquet')).toMatchObject([{ _unchanged: ['aisle', 'on_hand'] }]);
});

test('a file’s text cannot drive the terminal', async () => {
  const source = file('a.jsonl', '{"n":{"\\u001b[2J\\u009b":1}}\n');
  for (const format of ['text', 'json']) {
    const { out } = await lakeglass('load', source, '--columns', 'n STRUCT<a INT>', '--format', format);
    expect(out).toContain('which the target lacks');
    expect(out.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  }
});

test('no output replaces what the command reads, under any of its names', async () => {
  const [source, target] = [file('in/stock.csv', STOCK), file('target.csv', STOCK)];
  symlinkSync(source, at('soft'));
  linkSync(source, at('hard'));
  const refusals: [string, string, RegExp][] = [
    ...[source, at('soft'), at('hard'), target].map((path): [string, string, RegExp] => [
      source,
      path,
      /would overwrite/,
    ]),
    [at('in/*.csv'), source, /would overwrite/],
    [at('in'), at('in/new.csv'), /would lie within/],
    [source, at('in'), /not a regular file/],
    [source, at('nowhere/new.csv'), /cannot be written \(ENOENT\)/],
  ];
  for (const [from, to, message] of refusals) {
    expect(await lakeglass('load', from, '--into', target, '--rejected', to)).toEqual({
      code: 1,
      out: '',
      err: expect.stringMatching(message),
    });
  }
  expect((await loadStock('--accepted', at('one'), '--rejected', at('in/../one'))).err).toMatch(/two outputs/);
  expect([read('in/stock.csv'), read('target.csv')]).toEqual([STOCK, STOCK]);
  expect(readdirSync(folder, { recursive: true }).sort()).toEqual([
    'hard',
    'in',
    'in/stock.csv',
    'soft',
    'stock.csv',
    'target.csv',
  ]);
});

test('a load that fails midway leaves the old outputs as they were', async () => {
  const damaged = fixture('events.parquet');
  damaged.fill(0xff, Math.floor(damaged.length * 0.4), Math.floor(damaged.length * 0.7));
  const source = file('events.parquet', damaged);
  const outputs = ['--accepted', file('ok.parquet', 'old'), '--rejected', file('bad.csv', 'old')];
  const { code, out, err } = await lakeglass('load', source, '--into', source, ...outputs);
  expect({ code, out }).toEqual({ code: 1, out: '' });
  expect(err).toMatch(/at byte \d+/);
  expect([read('ok.parquet'), read('bad.csv')]).toEqual(['old', 'old']);
  expect(readdirSync(folder).sort()).toEqual(['bad.csv', 'events.parquet', 'ok.parquet']);
});

test('an output that was private stays so', async () => {
  writeFileSync(at('bad.csv'), 'old', { mode: 0o600 });
  await loadStock('--rejected', at('bad.csv'));
  expect(read('bad.csv')).toContain('lots');
  expect(statSync(at('bad.csv')).mode & 0o777).toBe(0o600);
});

test.each([
  [/takes a SOURCE/, ['load', '--columns', 'a INT']],
  [/one of --into and --columns/, ['load', 'a.csv']],
  [/one of --into and --columns/, ['load', 'a.csv', '--into', 'b', '--columns', 'a INT']],
  [/share from 0 to 1/, ['load', 'a.csv', '--into', 'b', '--max-rejected', '5']],
  [/share from 0 to 1/, ['load', 'a.csv', '--into', 'b', '--max-rejected', '']],
  [/--set takes COLUMN=SQL/, ['load', 'a.csv', '--into', 'b', '--set', 'a']],
  [/--sql is not for lakeglass load/, ['load', 'a.csv', '--into', 'b', '--sql', 'SELECT 1']],
  [/--lenient is only for lakeglass load/, ['scan', 'a.csv', '--lenient']],
  [/no type named INTT.*\n {2}a INTT\n {4}\^{4}\n/, ['load', 'a.csv', '--columns', 'a INTT']],
])('%s', async (message, args) => {
  expect(await lakeglass(...args)).toEqual({ code: 1, out: '', err: expect.stringMatching(message) });
});
