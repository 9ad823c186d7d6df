import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { prepare } from '../../testing/engine';
import { expectedRows, fixture, fixturePath } from '../../testing/fixtures';
import { bytesOf } from '../../testing/text';
import { warehouseAt } from '../../testing/warehouse';
import { fromUtf8 } from '../base/bytes';
import { vectorOf } from '../data/scalar';
import { STRING } from '../data/types';
import { summariesFromMetadata, summariesFromScan } from '.';
import { Summariser } from './summariser';

async function summarise(source, columns, extent) {
  const { run, table } = await prepare(source);
  return extent ? summariesFromScan(run, table, columns, extent) : summariesFromMetadata(run, table, columns);
}

const csv = (values) => bytesOf(`n,v\n${values.map((value, n) => `${n},${value}`).join('\n')}`);

describe('a column’s summary', () => {
  const rows = expectedRows('mixed.indexed.parquet').map((line) => JSON.parse(line));
  const present = rows.map(({ i8 }) => i8).filter((value) => value !== null);

  it.each([undefined, 'all'])('has the nulls and the range that pyarrow reads, from %s', async (extent) => {
    const [summary] = await summarise(fixture('mixed.indexed.parquet'), ['i8'], extent);
    const [min, max] = [Math.min(...present), Math.max(...present)].map(BigInt);
    expect(summary).toMatchObject({ basis: 'exact', rows: rows.length, nulls: rows.length - present.length, min, max });
  });

  it('counts the commonest values', async () => {
    const [{ top, distinct }] = await summarise(fixture('mixed.indexed.parquet'), ['s'], 'all');
    const texts = rows.map(({ s }) => s).filter((value) => value !== null);
    const countOf = (text) => texts.filter((other) => other === text).length;
    expect(top.map(([value]) => countOf(fromUtf8(value)))).toEqual(top.map(([, count]) => count));
    expect([top[0][1], distinct]).toEqual([Math.max(...texts.map(countOf)), new Set(texts).size]);
  });

  it('puts each whole number in its bin', async () => {
    const property = fc.asyncProperty(fc.array(fc.integer(), { minLength: 1 }), async (values) => {
      const [{ histogram }] = await summarise(csv(values), ['v'], 'all');
      const { first, width, counts } = histogram;
      expect(counts).toEqual(
        counts.map((_, i) => values.filter((value) => Math.floor(value / width) === first + i).length),
      );
      expect([counts.reduce((a, b) => a + b), counts.length <= 50]).toEqual([values.length, true]);
    });
    await fc.assert(property, { seed: 4, numRuns: 50 });
  });

  it('bins floats of any size, and leaves out those that are not finite', async () => {
    const [summary] = await summarise(csv([0, 5e-324, 1.7e308, -1.7e308, 'NaN', 'Inf']), ['v'], 'all');
    expect(summary).toMatchObject({ min: -1.7e308, max: Infinity, unbinned: 2 });
    expect(summary.histogram.counts.reduce((a, b) => a + b)).toBe(4);
  });

  it('puts a value that lies on an edge in the bin that starts there', async () => {
    const tenths = Array.from({ length: 40 }, (_, i) => (i + 1) / 10);
    const [floats] = await summarise(csv(tenths.map((value) => value.toExponential())), ['v'], 'all');
    expect(floats.histogram).toEqual({ first: 1, width: 0.1, counts: tenths.map(() => 1) });
    const [wide] = await summarise(csv([10n ** 18n - 1n, 10n ** 18n, -1n]), ['v'], 'all');
    expect(wide.histogram).toEqual({ first: -1, width: 1e17, counts: [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1] });
  });

  it('tells whole numbers apart on both sides of 53 bits', async () => {
    const values = [-(2n ** 63n), -(2n ** 53n) - 1n, -(2n ** 53n), -1n, 2n ** 53n - 1n, 2n ** 53n, 2n ** 53n + 1n];
    const [{ min, max, top }] = await summarise(csv(values), ['v'], 'all');
    expect([min, max, top]).toEqual([values[0], values.at(-1), values.map((value) => [value, 1])]);
  });

  it('tells apart texts that are no UTF-8', () => {
    const summariser = new Summariser(STRING);
    summariser.add(vectorOf(STRING, [Uint8Array.of(0xfe), Uint8Array.of(0xff), bytesOf('\ufffd')]));
    expect(summariser.finish('exact').distinct).toBe(3);
  });

  it('is called exact only where it is', async () => {
    const many = csv(Array.from({ length: 25_000 }, (_, i) => i));
    expect(await summarise(many, ['v'], 'sample')).toMatchObject([{ basis: 'sample', rows: 20_000, top: undefined }]);
    const table = warehouseAt(fixturePath('iceberg')).dropped('position_deletes');
    const [[bounds], [exact]] = [await summarise(table, ['id']), await summarise(table, ['id'], 'sample')];
    expect([bounds.basis, exact.basis, exact.rows < bounds.rows]).toEqual(['bounds', 'exact', true]);
  });
});
