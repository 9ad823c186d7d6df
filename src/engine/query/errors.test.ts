import fc from 'fast-check';
import { expect, test } from 'vitest';
import { failureOf, prepare, query, values } from '../../testing/engine';
import { answers, fixture } from '../../testing/fixtures';
import { buildParquet, intPage, leaf } from '../../testing/writers/parquet-builder';
import { describeFailure, toFailure } from '../base/failure';
import { bindQuery } from './bind/bind';
import { parseSql } from './sql/parse';

const mixed = fixture('mixed.duckdb-v1.parquet');

test.each([
  ['SELECT «flg» FROM t', /no column named flg\. Did you mean flag\?/],
  ['SELECT «"ID"» FROM t', /Did you mean id\?/],
  ['SELECT «_row_pos» FROM t', /Did you mean _row_position\?/],
  ['SELECT box.«nn» FROM t', /box has no field named nn\. Did you mean n\?/],
  ['SELECT id.«x» FROM t', /has no fields/],
  ['SELECT id FROM t WHERE s = «"some long text"»', /single quotes/],
  ['SELECT «lenght(s)» FROM t', /Did you mean length\?/],
  ['SELECT CAST(id AS «BIGNIT») FROM t', /Did you mean BIGINT\?/],
  ['SELECT id FROM «users»', /the table t/],
  ['SELECT «FROM» t', /Expected a column or a value/],
  ['SELECT id FROM t WHERE«»', /the query ends/],
  ["SELECT id FROM t WHERE s = «'open»", /never closed/],
  ['SELECT id FROM t WHERE s = «‘»a’', /straight quotes/],
  ['SELECT «1_»000 FROM t', /not a number/],
  ['SELECT id FROM t LIMIT «-»1', /whole number/],
  ['SELECT id FROM t «JOIN» u', /joins/],
  ['SELECT «CASE» WHEN flag THEN 1 END FROM t', /CASE is not supported/],
  ["SELECT '😀' FROM t WHERE «s = 1»", /string and int32 cannot be compared/],
  ["SELECT id FROM t WHERE day = «'2023-02-29'»", /not a valid date/],
  ['SELECT id FROM t WHERE «id»', /Expected a condition/],
  ["SELECT id FROM t WHERE «id» LIKE '1%'", /needs a string/],
  ['SELECT id FROM t WHERE «count(*)» > 1', /HAVING/],
  ['SELECT «s», count(*) FROM t', /neither grouped nor aggregated/],
  ['SELECT «sum(s)» FROM t', /does not take a string/],
  ['SELECT id FROM t ORDER BY «2»', /no output column 2/],
  ['SELECT id FROM t ORDER BY «tags»', /Cannot sort/],
  ['SELECT «CAST(i32 AS TINYINT)» FROM t', /Cannot cast '-?\d+' to int8\. TRY_CAST/],
])('%s', async (marked, message) => {
  const failure = await failureOf(query(mixed, marked.replace(/[«»]/g, '')));
  expect(failure).toMatchObject({
    kind: 'bad-query',
    span: { start: marked.indexOf('«'), end: marked.indexOf('»') - 1 },
  });
  expect(describeFailure(failure)).toMatch(message);
});

test('a bare name ignores case only where that is unambiguous', async () => {
  const fields = ['ab', 'AB', 'Order'].map((name) => leaf('required', name));
  const file = buildParquet({ fields, rows: 1, chunks: [1, 2, 3].map((n) => ({ pages: [intPage(n)] })) });
  expect(await query(file, 'SELECT AB, ab, t.order FROM t')).toEqual(['{"AB":2,"ab":1,"Order":3}']);
  expect(await values(file, 'select "Order" from T -- a comment')).toEqual([3]);
  expect((await failureOf(query(file, 'SELECT Ab FROM t'))).advice).toBe('Write "ab" or "AB".');
});

test.each(['(', 'NOT ', '- ', '1 + ', 'abs('])('a query nested by thousands of %s is refused', async (opening) => {
  const failure = await failureOf(query(mixed, `SELECT ${opening.repeat(50_000)}1 FROM t`));
  expect(failure).toMatchObject({ kind: 'bad-query', cause: expect.stringMatching(/nests/) });
});

test('a request survives JSON', () => {
  for (const { sql } of answers()) expect(JSON.parse(JSON.stringify(parseSql(sql)))).toEqual(parseSql(sql));
});

test('a query with a word swapped either runs or is blamed', async () => {
  const { table } = await prepare(mixed);
  const queries = answers().map(({ sql }) => sql.split(/(?<=[ (])|(?=[ ,)])/));
  const words = [...new Set(queries.flat()), ''];
  const isBlamed = fc.asyncProperty(
    fc.constantFrom(...queries),
    fc.nat(),
    fc.constantFrom(...words),
    async (parts, at, word) => {
      const sql = parts.with(at % parts.length, word).join('');
      try {
        bindQuery(parseSql(sql), table.info);
        await query(mixed, sql);
      } catch (error) {
        expect(toFailure(error), sql).toMatchObject({ kind: 'bad-query' });
      }
    },
  );
  await fc.assert(isBlamed, { seed: 1, numRuns: 2000, unbiased: true });
});

test('a query whose binding would double at each level is refused', async () => {
  const failure = await failureOf(query(mixed, `SELECT id${' IS NULL'.repeat(190)} FROM t`));
  expect(failure.cause).toBe('The query is too complex');
});
