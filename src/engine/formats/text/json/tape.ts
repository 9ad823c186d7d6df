// Parses JSON into a flat list of nodes that point into its bytes, so that no number is rounded and no string made.
import { fromUtf8 } from '../../../base/bytes';
import { BACKSLASH, CR, LF, QUOTE, SPACE, TAB } from '../cutter';

export const Node = { null: 0, true: 1, false: 2, number: 3, string: 4, escaped: 5, array: 6, object: 7 } as const;

export const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT, COMMA] = [91, 93, 123, 125, 44];
const MAX_DEPTH = 256;
/** What parsing returns in place of a position: the bytes end too soon, or `problem` is set. */
export const [UNFINISHED, MALFORMED] = [-1, -2];
export const TOO_DEEP = `it nests more than ${MAX_DEPTH} deep, which is the limit`;

const [COLON, MINUS, PLUS, PERIOD, ZERO, LETTER_E, LETTER_U] = [58, 45, 43, 46, 48, 101, 117];
const codesOf = (text: string): number[] => Array.from(text, (character) => character.charCodeAt(0));

/** Python writes the last three. */
const WORDS = Object.entries({
  null: Node.null,
  true: Node.true,
  false: Node.false,
  NaN: Node.number,
  Infinity: Node.number,
  '-Infinity': Node.number,
}).map(([word, kind]) => ({ codes: codesOf(word), kind }));

const ESCAPES = new Map(codesOf('"\\/bfnrt').map((letter, i) => [letter, codesOf('"\\/\b\f\n\r\t')[i]]));

export const isSpace = (byte: number): boolean => byte === SPACE || byte === LF || byte === CR || byte === TAB;
const isDigit = (byte: number): boolean => byte >= ZERO && byte <= ZERO + 9;

function hexAt(bytes: Uint8Array, at: number): number {
  let value = 0;
  for (let i = at; i < at + 4; i++) {
    const letter = (bytes[i] | 32) - 97;
    value = 16 * value + (isDigit(bytes[i]) ? bytes[i] - ZERO : letter >= 0 && letter < 6 ? 10 + letter : NaN);
  }
  return value;
}

export class Tape {
  bytes: Uint8Array = new Uint8Array(0);
  length = 0;
  kinds = new Uint8Array(1024);
  /** A string's are within its quotes. */
  starts = new Int32Array(1024);
  ends = new Int32Array(1024);
  /** The node after all of its own. An object's are keys and values in turn. */
  afters = new Int32Array(1024);
  problem = '';
  /** A line end has been passed since this was cleared. */
  spansLines = false;

  skipSpace(from: number): number {
    const { bytes } = this;
    let at = from;
    for (; at < bytes.length && isSpace(bytes[at]); at++)
      if (bytes[at] === LF || bytes[at] === CR) this.spansLines = true;
    return at;
  }

  /** Adds the value at `at`, and returns where it ends. A number that ends the bytes may be unfinished. */
  parse(at: number, depth = 0): number {
    if (at >= this.bytes.length) return UNFINISHED;
    const byte = this.bytes[at];
    if (byte === QUOTE) return this.parseString(at + 1);
    if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) return this.parseContainer(at, byte === OPEN_OBJECT, depth + 1);
    return isDigit(byte === MINUS ? this.bytes[at + 1] : byte) ? this.parseNumber(at) : this.parseWord(at);
  }

  /** Its text in the file. */
  sourceOf(node: number): string {
    const margin = Number(this.kinds[node] === Node.string || this.kinds[node] === Node.escaped);
    return fromUtf8(this.bytes.subarray(this.starts[node] - margin, this.ends[node] + margin));
  }

  /** A string's value. */
  bytesOf(node: number): Uint8Array {
    const [start, end] = [this.starts[node], this.ends[node]];
    if (this.kinds[node] !== Node.escaped) return this.bytes.subarray(start, end);
    const value = new Uint8Array(end - start);
    return value.subarray(0, this.unescape(start, end, value, 0));
  }

  /** Half a surrogate pair has no UTF-8, and becomes U+FFFD. */
  unescape(start: number, end: number, to: Uint8Array, from: number): number {
    const { bytes } = this;
    let length = from;
    for (let at = start; at < end; at++) {
      if (bytes[at] !== BACKSLASH) to[length++] = bytes[at];
      else if (bytes[++at] !== LETTER_U) to[length++] = ESCAPES.get(bytes[at]) ?? 0;
      else {
        let point = hexAt(bytes, at + 1);
        at += 4;
        const low = bytes[at + 1] === BACKSLASH && bytes[at + 2] === LETTER_U ? hexAt(bytes, at + 3) : 0;
        if (point >>> 10 === 0x36 && low >>> 10 === 0x37) {
          point = 0x10000 + ((point & 1023) << 10) + (low & 1023);
          at += 6;
        } else if (point >>> 11 === 0x1b) point = 0xfffd;
        const trailing = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
        to[length++] = trailing === 0 ? point : (0xff80 >>> trailing) | (point >>> (6 * trailing));
        for (let left = trailing - 1; left >= 0; left--) to[length++] = 0x80 | ((point >>> (6 * left)) & 63);
      }
    }
    return length;
  }

  private add(kind: number, start: number, end: number): number {
    const node = this.length++;
    if (node === this.kinds.length) this.grow();
    this.kinds[node] = kind;
    this.starts[node] = start;
    this.ends[node] = end;
    this.afters[node] = node + 1;
    return node;
  }

  private grow(): void {
    const size = 2 * this.kinds.length;
    const kinds = new Uint8Array(size);
    kinds.set(this.kinds);
    this.kinds = kinds;
    for (const name of ['starts', 'ends', 'afters'] as const) {
      const grown = new Int32Array(size);
      grown.set(this[name]);
      this[name] = grown;
    }
  }

  private expected(what: string, at: number): number {
    if (at >= this.bytes.length) return UNFINISHED;
    const [found] = fromUtf8(this.bytes.subarray(at, at + 4));
    return this.refuse(`its JSON has ${JSON.stringify(found)} in place of ${what}`);
  }

  private refuse(problem: string): number {
    this.problem = problem;
    return MALFORMED;
  }

  private parseString(start: number): number {
    const { bytes } = this;
    let kind: number = Node.string;
    for (let at = start; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === QUOTE) {
        this.add(kind, start, at);
        return at + 1;
      }
      if (byte === BACKSLASH) {
        kind = Node.escaped;
        const isHex = bytes[++at] === LETTER_U;
        if (at + (isHex ? 4 : 0) >= bytes.length) break;
        if (isHex ? Number.isNaN(hexAt(bytes, at + 1)) : !ESCAPES.has(bytes[at])) return this.expected('an escape', at);
      } else if (byte < SPACE && byte !== TAB) return this.expected('the end of a string', at);
    }
    return UNFINISHED;
  }

  /** Returns where they end, or fails if there are none. */
  private parseDigits(from: number): number {
    let at = from;
    while (at < this.bytes.length && isDigit(this.bytes[at])) at++;
    return at > from ? at : this.expected('a digit', at);
  }

  private parseNumber(start: number): number {
    const { bytes } = this;
    const first = bytes[start] === MINUS ? start + 1 : start;
    let at = bytes[first] === ZERO ? first + 1 : this.parseDigits(first);
    if (bytes[at] === PERIOD) at = this.parseDigits(at + 1);
    if (at >= 0 && (bytes[at] | 32) === LETTER_E) {
      at = this.parseDigits(bytes[at + 1] === PLUS || bytes[at + 1] === MINUS ? at + 2 : at + 1);
    }
    if (at >= 0 && isDigit(bytes[at])) return this.refuse('its JSON has a number with a leading zero');
    if (at >= 0) this.add(Node.number, start, at);
    return at;
  }

  private parseWord(start: number): number {
    const { bytes } = this;
    for (const { codes, kind } of WORDS) {
      let matched = 0;
      while (matched < codes.length && bytes[start + matched] === codes[matched]) matched++;
      if (matched < codes.length && start + matched < bytes.length) continue;
      if (matched < codes.length) return UNFINISHED;
      this.add(kind, start, start + matched);
      return start + matched;
    }
    return this.expected('a value', start);
  }

  /** Returns where its value starts. */
  private parseKey(at: number): number {
    const end = this.bytes[at] === QUOTE ? this.parseString(at + 1) : this.expected('a key', at);
    if (end < 0) return end;
    const colon = this.skipSpace(end);
    return this.bytes[colon] === COLON ? this.skipSpace(colon + 1) : this.expected('a colon', colon);
  }

  private parseContainer(start: number, isObject: boolean, depth: number): number {
    if (depth > MAX_DEPTH) return this.refuse(TOO_DEEP);
    const { bytes } = this;
    const node = this.add(isObject ? Node.object : Node.array, start, start);
    const close = isObject ? CLOSE_OBJECT : CLOSE_ARRAY;
    let at = this.skipSpace(start + 1);
    for (let hasMore = bytes[at] !== close; hasMore;) {
      if (isObject && (at = this.parseKey(at)) < 0) return at;
      if ((at = this.parse(at, depth)) < 0) return at;
      at = this.skipSpace(at);
      hasMore = bytes[at] === COMMA;
      if (hasMore) at = this.skipSpace(at + 1);
      else if (bytes[at] !== close) return this.expected(`a comma or ${isObject ? '}' : ']'}`, at);
    }
    this.ends[node] = at + 1;
    this.afters[node] = this.length;
    return at + 1;
  }
}
