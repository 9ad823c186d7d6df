import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { drain, failureOf, prepare } from '../../../testing/engine';
import { bytesOf, encoded, readText, zstdStored } from '../../../testing/text';

const ROWS = [
  { id: 1, name: 'Müller; Söhne', price: 1234.5, day: '2024-03-04' },
  { id: 2, name: 'say "hi", then\nleave', price: -0.25, day: '2024-12-31' },
  { id: 3, name: 'café | €', price: null, day: null },
];

function written({ delimiter = ',', end = '\n', comma = false, quotesAll = false, escape = '""' } = {}) {
  const cell = (value) => {
    const text = comma && typeof value === 'number' ? String(value).replace('.', ',') : String(value ?? '');
    const needsQuotes = quotesAll || text.includes(delimiter) || /["\n]/.test(text);
    return needsQuotes ? `"${text.replaceAll('"', escape)}"` : text;
  };
  return [Object.keys(ROWS[0]), ...ROWS.map(Object.values)].map((row) => row.map(cell).join(delimiter) + end).join('');
}

const CLEAN = written();
const utf16 = (text) => Buffer.from(text, 'utf16le');

describe('a file as people save it gives the rows of a clean one', () => {
  it.each([
    ['commas', CLEAN],
    ['tabs', written({ delimiter: '\t' })],
    ['pipes', written({ delimiter: '|' })],
    ['semicolons and decimal commas', written({ delimiter: ';', comma: true })],
    ['quoted decimal commas', written({ comma: true })],
    ['a space after each comma', written({ delimiter: ', ' })],
    ['sep=', `sep=^\r\n${written({ delimiter: '^' })}`],
    ['CRLF', written({ end: '\r\n' })],
    ['CR', written({ end: '\r' })],
    ['no last line end', CLEAN.trimEnd()],
    ['every cell quoted', written({ quotesAll: true })],
    ['quotes escaped as Spark does', written({ escape: '\\"' })],
    ['a delimiter at the end of each line', written({ end: ',\n' })],
    ['blank rows', `\n${written({ end: '\n\n,,,\n  \n' })}`],
    ['title rows', `Orders, by day\nExported on 2024-04-02\n\n${CLEAN}`],
    ['padded title rows', `Orders,,,\nExported:,2024-04-02,,\n,,,\n${CLEAN}`],
    ['a title as wide as the table', `Orders, by day, by shop, by price\n\n${CLEAN}`],
    ['more title rows than rows', `Orders\nFrom: a, b\nTo: c, d\n${CLEAN}`],
    ['a comment', `# made by hand; do not edit\n${CLEAN}`],
    ['a BOM', `\ufeff${CLEAN}`],
    ['UTF-16 with a BOM', utf16(`\ufeff${CLEAN}`)],
    ['UTF-16 without', utf16(CLEAN)],
    ['big-endian UTF-16', utf16(`\ufeff${CLEAN}`).swap16()],
    ['Windows-1252', encoded(CLEAN, 'windows-1252')],
    ['zstd', zstdStored(bytesOf(CLEAN))],
    ['gzip', gzipSync(CLEAN)],
    ['gzip in two members', Buffer.concat([gzipSync(CLEAN.slice(0, 40)), gzipSync(CLEAN.slice(40))])],
  ])('%s', async (_, file) => {
    const { rows, types } = await readText(file);
    expect(rows).toEqual(ROWS);
    expect(types).toEqual({ id: 'int64', name: 'string', price: 'float64', day: 'date' });
  });

  it('under the name of a Parquet file, with a notice', async () => {
    const scan = await prepare(bytesOf(CLEAN));
    expect([(await drain(scan)).length, scan.table.info.notices]).toEqual([3, [expect.stringContaining('.parquet')]]);
  });

  it('GB18030, with a notice that it was a guess', async () => {
    const { rows, notices } = await readText(encoded('城市,数量\n北京市,1\n上海,2\n', 'gb18030'));
    expect(rows).toEqual([
      { 城市: '北京市', 数量: 1 },
      { 城市: '上海', 数量: 2 },
    ]);
    expect(notices).toContain('gb18030');
  });

  it('one column, with a notice that its empty lines may have been NULLs', async () => {
    expect(await readText('a\n1\n\n3\n')).toMatchObject({
      rows: [{ a: 1 }, { a: 3 }],
      notices: expect.stringContaining('NULLs'),
    });
    expect((await readText('a\r\n1\r\n')).notices).toBe('');
  });

  it('any text survives its quotes', async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'ab ,;\t|"\n\r\\é😀'), maxLength: 6 }).map((text) => `x${text}`);
    const property = fc.asyncProperty(
      fc.array(cell, { minLength: 1 }),
      fc.constantFrom(...',;\t|'),
      async (cells, by) => {
        const lines = cells.map((text, i) => `${i}${by}"${text.replaceAll('"', '""')}"\r\n`);
        const { rows } = await readText(`n${by}text\r\n${lines.join('')}`);
        expect(rows).toEqual(cells.map((text, n) => ({ n, text })));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });
});

describe('the header', () => {
  it.each([
    ['duplicate and empty names', 'a,,a,a_2\n1,2,3,4\n', [{ a: 1, column2: 2, a_3: 3, a_2: 4 }]],
    ['an unnamed index', ',name\n0,x\n', [{ column1: 0, name: 'x' }]],
    [
      'none',
      '1,x\n2,y\n',
      [
        { column1: 1, column2: 'x' },
        { column1: 2, column2: 'y' },
      ],
    ],
    [
      'none, and a sparse first row',
      '1,,,\n2,3,4,5\n',
      [
        { column1: 1, column2: null, column3: null, column4: null },
        { column1: 2, column2: 3, column3: 4, column4: 5 },
      ],
    ],
    [
      'a name on two lines',
      '"first\nname",age\nann,unknown\nbob,3\n',
      [
        { 'first\nname': 'ann', age: 'unknown' },
        { 'first\nname': 'bob', age: '3' },
      ],
    ],
    ['numbered by pandas', ',0,1\n0,1.5,2.5\n', [{ column1: 0, 0: 1.5, 1: 2.5 }]],
    [
      'none above the row names of R',
      'a\tb\nx\t1\t2\ny\t3\t4\n',
      [
        { column1: 'x', a: 1, b: 2 },
        { column1: 'y', a: 3, b: 4 },
      ],
    ],
    ['years', 'land,2020,2021\nFR,1,2\n', [{ land: 'FR', 2020: 1, 2021: 2 }]],
    ['one that starts like another format', 'ORCID,n\nx,1\n', [{ ORCID: 'x', n: 1 }]],
    ['one in brackets', '<a>,[b]\n1,2\n', [{ '<a>': 1, '[b]': 2 }]],
    ['one column of decimal commas', 'price\n1,5\n2,25\n', [{ price: 1.5 }, { price: 2.25 }]],
    [
      'one column of names',
      'name\nLovelace, Ada\nHopper, Grace\n',
      [{ name: 'Lovelace, Ada' }, { name: 'Hopper, Grace' }],
    ],
    [
      'Hive text',
      'a\u0001\\N\n"b\u00017\n',
      [
        { column1: 'a', column2: null },
        { column1: '"b', column2: 7 },
      ],
    ],
    ['alone', 'a,b\n', []],
  ])('%s', async (_, file, rows) => {
    expect((await readText(file)).rows).toEqual(rows);
  });

  it('is no row of numbers and NA, and is doubted aloud where it has a value', async () => {
    expect((await readText('ann,1,x,NA\nbob,2,y,3\n')).rows).toHaveLength(2);
    expect((await readText('ann,US\nbob,US\n')).notices).toContain('"US" looks like a value');
    expect((await readText('1,ann,7A\n2,bob,12\n')).notices).toContain('"1" looks like a value');
    expect((await readText('ann,DE\nbob,US\n')).notices).toContain('nothing sets it apart');
    expect((await readText('name,age\nbob,41\n')).notices).toBe('');
  });

  it('backslashes that might be the escapes of a dump are kept, and it says so', async () => {
    expect((await readText('id\tnote\n1\tone\\ntwo\n')).notices).toContain('backslashes are kept');
    expect((await readText('id\tnote\n1\tC:\\work\n')).notices).toBe('');
  });

  it('is not taken for a title when the rows are short', async () => {
    const file = 'a,b,c,d\n1,2\n3,4\n5,6\n';
    const failure = await failureOf(readText(file));
    expect(failure).toMatchObject({ cause: expect.stringContaining('line 2'), offset: 8, text: { padsRows: true } });
    expect((await readText(file, failure.text)).rows[0]).toEqual({ a: 1, b: 2, c: null, d: null });
  });

  it('is where the user says', async () => {
    const { rows } = await readText("x:y\n1:2\n'a:b':NA\n", {
      delimiter: ':',
      quote: "'",
      skipLines: 1,
      hasHeader: true,
      nulls: ['NA'],
    });
    expect(rows).toEqual([{ 1: 'a:b', 2: null }]);
  });
});

describe('backslashes', () => {
  const values = async (file) => (await readText(file)).rows.map((row) => Object.values(row)[1]);
  const MANY = new Array(1500).fill('a');

  it.each([
    ['PostgreSQL', '1\t\\N\n2\ta\\\\b\\n\\t\\f\n3\t"q"\n4\t\n', [null, 'a\\b\n\t\f', '"q"', '']],
    ['MySQL', '1\ta\\\nb\n2\tc\\\td\n3\t\\\\N\n4\t\\N\n', ['a\nb', 'c\td', '\\N', null]],
    ['MySQL with quotes', '1,"a\\\nb"\n2,"\\"c"\n3,\\N\n', ['a\nb', '"c', null]],
    ['Python with no quotes', '1,a\\,b\n2,\\"c\\"\n3,d\\\\\n', ['a,b', '"c"', 'd\\']],
    ['Hive', '1\u0001\n2\u0001\\N\n3\u0001a\\nb\n', ['', null, 'a\\nb']],
    ['paths beside NULLs', '1\tc:\\temp\n2\td:\\work\n3\t\\N\n', ['c:\\temp', 'd:\\work', null]],
    ['a path beside a bare quote', '1\t"a\n2\tc:\\temp\n', ['"a', 'c:\\temp']],
    ['a path in quotes', '1,"c:\\"\n2,"d:\\temp"\n', ['c:\\', 'd:\\temp']],
    ['a late NULL', `${'1\ta\n'.repeat(1500)}2\t\\N\n`, [...MANY, null]],
    ['a late quote of Spark', `${'1,a\n'.repeat(1500)}2,"say \\"hi\\""\n`, [...MANY, 'say "hi"']],
  ])('%s', async (_, file, expected) => {
    expect(await values(file)).toEqual(expected);
  });
});

describe('a malformed file', () => {
  it.each([
    ['a long row', 'a,b\n"x\ny",1\n2,3,4\n5,6\n', 'line 4: it has 3 cells', 12],
    ['an unclosed quote', 'a,b\n1,2\n3,"x\n5,6\n', 'line 3: a quote is never closed', 8],
    ['text after a quote', 'a,b\n1,2\n3,"x"y\n5,6\n', 'line 3: text follows', 8],
    ['in UTF-16', utf16('\ufeffa,b\né,2\n3\n5,6\n'), 'line 3: it has 1 cell', 18],
    ['in GB18030', encoded('城市,b\n北京,2\n3\n5,6\n', 'gb18030'), 'line 3: it has 1 cell', 14],
  ])('%s is an error with its line and byte, even for a count', async (_, file, cause, offset) => {
    for (const sql of ['SELECT * FROM t', 'SELECT count(*) FROM t']) {
      expect(await failureOf(readText(file, {}, sql))).toMatchObject({
        kind: 'corrupt',
        cause: expect.stringContaining(cause),
        offset,
      });
    }
    expect((await readText(file, {}, 'SELECT * FROM t LIMIT 1')).rows).toHaveLength(1);
  });

  it('code page 949 is read rightly or not at all, as the platform allows', async () => {
    const read = readText(Buffer.from('a,b\n\x8c\x63,1\n', 'latin1'), { encoding: 'euc-kr' });
    expect(await read.then(({ rows }) => rows[0].a, String)).toMatch(/^똠$|code page 949/);
  });

  it('a stray byte in UTF-8 garbles nothing else', async () => {
    const file = Buffer.concat([Buffer.from('a,b\né,1\nü,2\nx'), Buffer.of(0xe9), Buffer.from(',3\n')]);
    expect((await readText(file, {}, 'SELECT a FROM t LIMIT 2')).rows).toEqual([{ a: 'é' }, { a: 'ü' }]);
    expect((await failureOf(readText(file))).cause).toMatch(/line 4.*not UTF-8/);
  });

  it('gzip that is cut short or damaged is refused', async () => {
    const packed = gzipSync(CLEAN, { level: 0 });
    for (const file of [packed.subarray(0, -12), packed.subarray(0, -3), Uint8Array.from(packed).with(50, 65)]) {
      expect((await failureOf(readText(file))).cause).toContain('gzip data is corrupt');
    }
    expect((await failureOf(readText(gzipSync(Buffer.alloc(100))))).cause).toContain('holds no text');
  });

  it('a record past the limit is refused', async () => {
    const failure = await failureOf(readText(`a,b\n1,2\n3,"${'x'.repeat(17 << 20)}"\n`));
    expect(failure).toMatchObject({ kind: 'limit', cause: expect.stringContaining('line 3'), offset: 8 });
  });
});
