import { bytesOf } from '../bytes';
import { fail } from '../failure';
import { HighWater } from '../scratch';
import { KERNELS } from './binary';

const HIGH_WATER_BYTES = 32 * 1024 * 1024;
const SPARE_BYTES = 64;
const WASM_PAGE_BYTES = 65_536;

/** What kernels/index.ts exports. Buffers are given by their addresses. */
interface Kernels {
  memory: WebAssembly.Memory;
  firstFreeByte(): number;
  uncompress(input: number, inputEnd: number, output: number, outputEnd: number): number;
  surveyRuns(input: number, inputEnd: number, width: number, count: number, value: number): number;
  unpackRuns8(input: number, width: number, count: number, limit: number, output: number): number;
  unpackRuns32(input: number, width: number, count: number, limit: number, output: number): number;
  packStrings(input: number, inputEnd: number, count: number, runs: number, offsets: number): number;
  takeOffsets(starts: number, rows: number, count: number, offsets: number): number;
  takeStrings(starts: number, bytes: number, rows: number, count: number, offsets: number, output: number): void;
  takeValues(values: number, size: number, places: number, count: number, output: number): void;
  addToWords(words: number, count: number, addend: number): void;
  findPlaces(
    definition: number,
    repetition: number,
    count: number,
    depth: number,
    placeFrom: number,
    presentFrom: number,
    isList: boolean,
    present: number,
    offsets: number,
  ): number;
  markDoubles(values: number, count: number, low: number, high: number, marksNan: number, mask: number): void;
  markLongs(values: number, count: number, low: number, high: number, mask: number): void;
  skipStruct(at: number, end: number, depth: number): number;
  find(from: number, end: number, needle: number, length: number): number;
  inputReached(): number;
  unpackIntegers(input: number, end: number, wanted: number, output: number, version: 1 | 2, isSigned: boolean): number;
  narrowIntegers(values: number, count: number, low: number, high: number): number;
  unpackBytes(input: number, end: number, wanted: number, output: number): number;
  spreadBits(bytes: number, count: number): void;
  unpackVarints(input: number, end: number, wanted: number, output: number, size: number): number;
  rescale(values: number, scales: number, count: number, size: number, scale: number): number;
}

let module: WebAssembly.Module | undefined;

function instantiate(): Kernels {
  module ??= new WebAssembly.Module(Uint8Array.from(atob(KERNELS), (character) => character.charCodeAt(0)));
  return new WebAssembly.Instance(module).exports as unknown as Kernels;
}

/** The kernels, with a memory in which one task at a time lays out its buffers. A task must not wait. */
class Workspace {
  private instance: Kernels | undefined;
  private used = 0;
  private readonly water = new HighWater(HIGH_WATER_BYTES);

  get kernels(): Kernels {
    return (this.instance ??= instantiate());
  }

  /** Starts a task. What the last one left is lost. */
  begin(): Kernels {
    // WebAssembly memory never shrinks, so only a new instance gives it back.
    if (this.water.releasesBefore(this.used)) this.instance = undefined;
    this.used = this.kernels.firstFreeByte();
    return this.kernels;
  }

  /** Addresses outlast this, but views do not. */
  reserve(length: number): number {
    const { memory } = this.kernels;
    const address = 16 * Math.ceil(this.used / 16);
    this.used = address + length + SPARE_BYTES;
    const lacking = this.used - memory.buffer.byteLength;
    try {
      if (lacking > 0) memory.grow(Math.ceil(lacking / WASM_PAGE_BYTES));
    } catch {
      throw fail('limit', `there is no memory for ${length} bytes of decoded values`, {
        advice: 'Write the file with smaller pages.',
      });
    }
    return address;
  }

  put(array: ArrayBufferView): number {
    const address = this.reserve(array.byteLength);
    this.bytes(address, array.byteLength).set(bytesOf(array));
    return address;
  }

  holds({ buffer }: ArrayBufferView): boolean {
    return buffer === this.instance?.memory.buffer;
  }

  bytes(address: number, length: number): Uint8Array {
    return new Uint8Array(this.kernels.memory.buffer, address, length);
  }

  int32(address: number, length: number): Int32Array {
    return new Int32Array(this.kernels.memory.buffer, address, length);
  }
}

/** Holds the block that was decompressed last, so that it can be decoded where it lies. */
export const blockSpace = new Workspace();

/** For tasks that copy in their input and copy out their result. */
export const workspace = new Workspace();

export function loadKernels(): void {
  for (const space of [blockSpace, workspace]) space.begin();
}
