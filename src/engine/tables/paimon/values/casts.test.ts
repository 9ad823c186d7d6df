import { expect, test } from 'vitest';
import { toUtf8 } from '../../../base/bytes';
import { parseTimestamp } from '../../../data/parse-text';
import { type Scalar, vectorOf } from '../../../data/scalar';
import { cellText } from '../../../data/text';
import { castColumn } from './casts';
import { parseType } from '../metadata/types';

function cast(from: string, value: Scalar | string, to: string) {
  const written = parseType(from);
  return cellText(
    castColumn(vectorOf(written.type, [typeof value === 'string' ? toUtf8(value) : value]), written, parseType(to)),
    0,
  );
}

const micros = (text: string) => parseTimestamp(text)! / 1000n;

// The answers follow from the Java Language Specification and Paimon's cast rules.
test.each([
  ['BIGINT', 2n ** 32n + 5n, 'INT', '5'],
  ['INT', 200n, 'TINYINT', '-56'],
  ['DOUBLE', -2.9, 'INT', '-2'],
  ['DOUBLE', 1e20, 'INT', '2147483647'],
  ['DOUBLE', 1e20, 'SMALLINT', '-1'],
  ['DOUBLE', NaN, 'BIGINT', '0'],
  ['DECIMAL(5,2)', -199n, 'INT', '-1'],
  ['DECIMAL(5,2)', 125n, 'DECIMAL(5,1)', '1.3'],
  ['DECIMAL(5,2)', 99999n, 'DECIMAL(3,1)', null],
  ['INT', 7n, 'DECIMAL(12,2)', '7.00'],
  ['DOUBLE', 1e7, 'STRING', '1.0E7'],
  ['DOUBLE', 0.001, 'STRING', '0.001'],
  ['FLOAT', 5, 'STRING', '5.0'],
  ['STRING', '12.9', 'INT', '12'],
  ['STRING', 'Yes', 'BOOLEAN', 'true'],
  ['STRING', 'héllo', 'VARCHAR(2)', 'hé'],
  ['STRING', 'a', 'CHAR(3)', 'a  '],
  ['TIMESTAMP(6)', micros('2024-01-31 12:00:00.5'), 'STRING', '2024-01-31 12:00:00.500000'],
  ['TIMESTAMP(6)', micros('2024-01-31 12:00:00.987654'), 'TIMESTAMP(1)', '2024-01-31T12:00:00.9'],
  ['TIMESTAMP(6)', micros('1969-12-31 23:00:00'), 'DATE', '1969-12-31'],
  ['INT', 86_400n, 'TIMESTAMP(3)', '1970-01-02T00:00:00'],
] as const)('%s %s as %s', (from, value, to, expected) => expect(cast(from, value, to)).toBe(expected));

test.each([
  ['abc', 'INT'],
  ['300', 'TINYINT'],
  ['maybe', 'BOOLEAN'],
])("'%s' as %s is an error that shows the value", (text, to) =>
  expect(() => cast('STRING', text, to)).toThrow(`'${text}'`),
);

test('padding to a huge length is refused', () => {
  expect(() => cast('STRING', 'a', 'CHAR(2147483647)')).toThrow(/over the limit/);
});
