import { floorDivide } from '../data/calendar';
import type { Histogram } from './summary';

const MAX_BINS = 50;
const RING = 64;

/** Counts values whose range is not known ahead. Widths run 1, 2, 10, 20…, so that bins merge whole. */
export class Bins {
  /** A ring, in which each bin from `low` to `high` has a place of its own. */
  private counts = new Float64Array(RING);
  private level: number | undefined;
  private low = Infinity;
  private high = -Infinity;
  private width = 0;
  private wholeWidth = 0n;
  /** The width, as a fraction of whole numbers. */
  private numerator = 0;
  private denominator = 1;
  private zeros = 0;

  /** A whole number's bins are no narrower than 1. */
  constructor(private readonly areWhole: boolean) {}

  add(value: number | bigint, times: number): void {
    // Zero says nothing of the scale.
    if (this.level === undefined && value === 0 && !this.areWhole) return void (this.zeros += times);
    if (this.level === undefined) this.start(Number(value));
    let bin = this.binOf(value);
    while (Math.max(bin, this.high) - Math.min(bin, this.low) >= MAX_BINS || !Number.isSafeInteger(bin)) {
      this.widen();
      bin = this.binOf(value);
    }
    this.count(bin, times);
  }

  finish(): Histogram | undefined {
    const { counts, low, high, width } = this;
    if (low > high) return undefined;
    return {
      first: low,
      width,
      counts: Array.from({ length: high - low + 1 }, (_, i) => counts[(low + i) & (RING - 1)]),
    };
  }

  private binOf(value: number | bigint): number {
    if (typeof value === 'bigint') return Number(floorDivide(value, this.wholeWidth));
    const bin = Math.floor(value / this.width);
    if (this.areWhole) return bin;
    // 0.3 / 0.1 falls short of 3, so the edges decide.
    return value >= this.edgeOf(bin + 1) ? bin + 1 : value < this.edgeOf(bin) ? bin - 1 : bin;
  }

  private edgeOf(bin: number): number {
    return (bin * this.numerator) / this.denominator;
  }

  private start(value: number): void {
    this.setLevel(this.areWhole ? 0 : 2 * Math.max(-300, Math.floor(Math.log10(Math.abs(value))) - 12));
    if (this.zeros > 0) this.count(0, this.zeros);
  }

  private setLevel(level: number): void {
    const [digit, power] = [level % 2 === 0 ? 1 : 2, Math.floor(level / 2)];
    this.level = level;
    this.width = Number(`${digit}e${power}`);
    [this.numerator, this.denominator] = power < 0 ? [digit, Number(`1e${-power}`)] : [this.width, 1];
    if (this.areWhole) this.wholeWidth = BigInt(digit) * 10n ** BigInt(power);
  }

  private count(bin: number, times: number): void {
    this.counts[bin & (RING - 1)] += times;
    if (bin < this.low) this.low = bin;
    if (bin > this.high) this.high = bin;
  }

  private widen(): void {
    const { counts, low, high, level = 0 } = this;
    [this.counts, this.low, this.high] = [new Float64Array(RING), Infinity, -Infinity];
    for (let bin = low; bin <= high; bin++)
      this.count(Math.floor(bin / (level % 2 === 0 ? 2 : 5)), counts[bin & (RING - 1)]);
    this.setLevel(level + 1);
  }
}
