import { speculative } from '../../base/async';
import { concatBytes } from '../../base/bytes';
import type { ByteRange } from '../../io/store';

const FIRST_BYTES = 64 * 1024;
const PEEK_BYTES = 1024;
const MAX_BYTES = 2 * 1024 * 1024;
const WINDOWS_AHEAD = 3;

export type Fetch = (start: number, end: number) => Promise<Uint8Array>;

/** Reads forward through a file in windows that grow, so that a short read fetches little and a long one seldom waits. */
export class Windows {
  private readonly held: (ByteRange & { bytes: Promise<Uint8Array> })[] = [];
  private readonly aheadEnd: number;
  private size: number;

  /** Past `aheadEnd`, only what is asked for is fetched. */
  constructor(
    private readonly fetch: Fetch,
    private readonly fileSize: number,
    { aheadEnd = fileSize, wantsAll = false } = {},
  ) {
    this.aheadEnd = aheadEnd;
    this.size = wantsAll ? MAX_BYTES : FIRST_BYTES;
  }

  /** The next read may well be the only one near its place. */
  expectJump(): void {
    this.size = PEEK_BYTES;
  }

  /** `start` must not precede that of an earlier read. */
  async read(start: number, end: number): Promise<Uint8Array> {
    const { held, fileSize } = this;
    while (held.length > 0 && held[0].end <= start) held.shift();
    const most = Math.min(fileSize, Math.max(end, this.aheadEnd));
    const horizon = Math.min(most, end + (this.size === MAX_BYTES ? WINDOWS_AHEAD * MAX_BYTES : 0));
    for (let from = held.at(-1)?.end ?? start; from < horizon; this.size = Math.min(2 * this.size, MAX_BYTES)) {
      const to = Math.min(most, from + this.size);
      held.push({ start: from, end: to, bytes: speculative(this.fetch(from, to)) });
      from = to;
    }
    const parts: Uint8Array[] = [];
    for (const window of held) {
      if (window.start >= end) break;
      parts.push((await window.bytes).subarray(Math.max(0, start - window.start), end - window.start));
    }
    return parts.length === 1 ? parts[0] : concatBytes(parts);
  }
}
