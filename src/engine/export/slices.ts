// Cuts batches by what they take to write, which can be far more than what they take to hold.
import { sumOf } from '../base/collections';
import { sliceBatch } from '../data/gather';
import { type Batch, isValid, type Vector } from '../data/vector';

const SLICE_ROWS = 65_536;
const SLICE_BYTES = 32 * 1024 * 1024;
/** A writer makes an object or an index for each value of a list, and a cap on rows does not bound those. */
const ELEMENT_BYTES = 16;

function vectorWeight(vector: Vector, start: number, end: number, extraEach = 0): number {
  const rows = end - start;
  switch (vector.shape) {
    case 'number':
      return rows * (extraEach + vector.values.BYTES_PER_ELEMENT);
    case 'words':
      return rows * (extraEach + 4 * vector.width);
    case 'bytes':
      return rows * (extraEach + 4) + vector.offsets[end] - vector.offsets[start];
    case 'boxed':
      return vectorWeight(vector.typed, start, end, extraEach);
    case 'list':
      return 4 * rows + vectorWeight(vector.child, vector.offsets[start], vector.offsets[end], ELEMENT_BYTES);
    case 'struct':
      return sumOf(vector.children, (child) => vectorWeight(child, start, end, extraEach));
    case 'dictionary': {
      const { ids, dictionary } = vector;
      if (dictionary.shape !== 'bytes') return vectorWeight(dictionary, 0, rows, extraEach);
      let bytes = rows * (extraEach + 4);
      for (let row = start; row < end; row++) {
        if (isValid(vector, row)) bytes += dictionary.offsets[ids[row] + 1] - dictionary.offsets[ids[row]];
      }
      return bytes;
    }
  }
}

/** From `start`, as many rows as fit both caps, and at least one. `bytes` counts a dictionary's value at each use. */
export function sliceWithin(
  batch: Batch,
  start: number,
  mostRows: number,
  mostBytes: number,
): { slice: Batch; bytes: number } {
  for (let rows = Math.min(mostRows, batch.length - start); ;) {
    const end = start + rows;
    const bytes = sumOf(batch.columns, (column) => vectorWeight(column, start, end));
    if (bytes <= mostBytes || rows === 1) return { slice: sliceBatch(batch, start, end), bytes };
    rows = Math.max(1, Math.floor((rows * mostBytes) / bytes));
  }
}

/** A sorted or grouped result is one batch of any size. In slices, it is written in bounded memory and can be stopped. */
export async function* inSlices(batches: AsyncIterable<Batch>): AsyncGenerator<Batch, void> {
  for await (const batch of batches) {
    for (let start = 0; start < batch.length;) {
      const { slice } = sliceWithin(batch, start, SLICE_ROWS, SLICE_BYTES);
      start += slice.length;
      yield slice;
    }
  }
}
