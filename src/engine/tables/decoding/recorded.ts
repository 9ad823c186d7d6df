// Decoded metadata as names and text, for the inspector.
import { firstInvalidUtf8, fromUtf8, toHex } from '../../base/bytes';
import type { Fields } from './record';
import type { Recorded } from '../versions';

const MAX_SHOWN_BYTES = 256;

const isRecord = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

function bytesText(bytes: Uint8Array): string {
  const isText = bytes.length > 0 && bytes.every((byte) => byte >= 32) && firstInvalidUtf8(bytes, 0, bytes.length) < 0;
  if (isText) return fromUtf8(bytes);
  return `0x${toHex(bytes.subarray(0, MAX_SHOWN_BYTES))}${bytes.length > MAX_SHOWN_BYTES ? `… (${bytes.length} bytes)` : ''}`;
}

export function valueText(value: unknown): string {
  if (value === null || value === undefined) return 'null';
  if (value instanceof Uint8Array) return bytesText(value);
  if (Array.isArray(value)) return `[${value.map(valueText).join(', ')}]`;
  if (typeof value !== 'object') return (value as string | number | bigint | boolean).toString();
  const members = value instanceof Map ? [...(value as Map<string, unknown>)] : Object.entries(value);
  return `{${members.map(([name, member]) => `${name}: ${valueText(member)}`).join(', ')}}`;
}

function flattened(name: string, value: unknown): Recorded {
  const members = isRecord(value) ? Object.entries(value) : [];
  return members.length > 0
    ? members.flatMap(([key, member]) => flattened(`${name}.${key}`, member))
    : [[name, valueText(value)]];
}

/** A record within it gives a line for each member, named by its path. */
export function recordedOf(record: Fields, except: readonly string[] = []): Recorded {
  return record.entries().flatMap(([name, value]) => (except.includes(name) ? [] : flattened(name, value)));
}
