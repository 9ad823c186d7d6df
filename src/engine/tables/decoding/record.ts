// Checked access to decoded JSON and Avro, whose shapes come from the file.
import { fromUtf8 } from '../../base/bytes';
import { corrupt, fail } from '../../base/failure';

/** A type nests 100 deep at most, and a struct takes three levels of JSON for each. */
const MAX_JSON_DEPTH = 512;
const ESCAPE_MARK_OR_NUMBER = /\\.|["[\]{}]|-?\d[\d.eE+-]*/gs;
const LONG_INTEGER = /^-?\d{16,}$/;

/** One pass, which also bounds the nesting for whatever walks the value later. */
function quoteLongIntegers(json: string, what: string): string {
  let [isInString, depth] = [false, 0];
  return json.replace(ESCAPE_MARK_OR_NUMBER, (token) => {
    if (token === '"') isInString = !isInString;
    if (isInString) return token;
    if (token === ']' || token === '}') depth--;
    if ((token === '[' || token === '{') && ++depth > MAX_JSON_DEPTH) {
      throw fail('limit', `${what} nests more than ${MAX_JSON_DEPTH} deep`);
    }
    return LONG_INTEGER.test(token) ? `"${token}"` : token;
  });
}

export class Fields {
  private readonly members: Record<string, unknown>;

  constructor(
    value: unknown,
    private readonly what: string,
  ) {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) throw corrupt(`${what} is not a record`);
    this.members = value as Record<string, unknown>;
  }

  /** An integer too long for a double comes out as its digits. */
  static fromJson(bytes: Uint8Array, what: string): Fields {
    const text = quoteLongIntegers(fromUtf8(bytes), what);
    try {
      return new Fields(JSON.parse(text), what);
    } catch (error) {
      throw error instanceof SyntaxError ? corrupt(`${what} is not JSON`) : error;
    }
  }

  /** Undefined for null too, since older writers leave later fields out. */
  raw(key: string): unknown {
    return (Object.hasOwn(this.members, key) ? this.members[key] : undefined) ?? undefined;
  }

  /** What `read` gives for the key, if it is there. */
  optional<Kind extends 'text' | 'number' | 'long' | 'bytes' | 'list' | 'texts' | 'record'>(
    read: Kind,
    key: string,
  ): ReturnType<Fields[Kind]> | undefined {
    return this.raw(key) === undefined ? undefined : (this[read](key) as ReturnType<Fields[Kind]>);
  }

  text(key: string): string {
    const value = this.raw(key);
    if (typeof value !== 'string') throw this.malformed(key);
    return value;
  }

  long(key: string): bigint {
    const value = this.raw(key);
    if (typeof value === 'bigint') return value;
    if (Number.isSafeInteger(value) || (typeof value === 'string' && /^-?\d+$/.test(value)))
      return BigInt(value as number);
    throw this.malformed(key);
  }

  /** An integer. One that a double would round is refused. */
  number(key: string): number {
    const raw = this.raw(key);
    const value = Number.isSafeInteger(raw) ? (raw as number) : Number(this.long(key));
    if (Number.isSafeInteger(value)) return value;
    throw fail('limit', `${key} in ${this.what} is above 2^53`);
  }

  count(key: string): number {
    const value = this.number(key);
    if (value < 0) throw this.malformed(key);
    return value;
  }

  bytes(key: string): Uint8Array {
    const value = this.raw(key);
    if (!(value instanceof Uint8Array)) throw this.malformed(key);
    return value;
  }

  list(key: string): unknown[] {
    const value = this.raw(key);
    if (!Array.isArray(value)) throw this.malformed(key);
    return value;
  }

  texts(key: string): string[] {
    const values = this.list(key);
    if (!values.every((value) => typeof value === 'string')) throw this.malformed(key);
    return values;
  }

  record(key: string): Fields {
    return new Fields(this.raw(key), `${key} in ${this.what}`);
  }

  entries(): [string, unknown][] {
    return Object.entries(this.members);
  }

  values(): unknown[] {
    return Object.values(this.members);
  }

  private malformed(key: string): Error {
    return corrupt(`${key} in ${this.what} is missing or malformed`);
  }
}
