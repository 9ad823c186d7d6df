// A list of keys that the user pastes or drops, which a query names as `$keys`.
import { fail } from '../base/failure';

const MAX_KEYS = 1_000_000;

const unquoted = (key: string): string =>
  /^(["']).*\1$/s.test(key) && key.length > 1 ? key.slice(1, -1).replaceAll(key[0] + key[0], key[0]) : key;

/** One key to a line; or, all on one line, with commas between them. Quotes keep a key's commas and outer spaces. */
export function parseKeys(text: string): string[] {
  const lines = text
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .filter(Boolean);
  const items = lines.length === 1 ? (lines[0].match(/(?:"[^"]*"|'[^']*'|[^,])+/g) ?? []) : lines;
  if (items.length > MAX_KEYS)
    throw fail('limit', `A list holds at most ${MAX_KEYS} keys, and this has ${items.length}`);
  return items.map((item) => unquoted(item.trim()));
}

/** A spreadsheet's "Unicode text" is UTF-16. */
export function decodeKeys(bytes: Uint8Array): string {
  const utf16 =
    bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : bytes[0] === 0xfe && bytes[1] === 0xff && 'utf-16be';
  try {
    return new TextDecoder(utf16 || 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw fail('unsupported', 'The list of keys is not text in UTF-8 or UTF-16', { advice: 'Save it as UTF-8.' });
  }
}
