import { type ReactElement, useMemo } from 'react';
import { obtain } from '../../engine/base/collections';
import type { RangeMap } from '../../engine/tables/lake';
import { Canvas, type Point, type Surface } from '../parts/pictures/canvas';
import { commitColour, commitOf } from '../parts/commit-chip';
import type { Viewport } from '../grid/virtual-grid';
import { isSkipped } from '../pruning/fates';
import { type Theme, useTheme } from '../state/theme';
import type { Overlay } from './overlay';

/** Beyond this, ranges are sampled. */
const MAX_LINES = 2000;

/** One pixel for each cell, in its provider's colour. */
function paintCells({ ranges, columns, columnSets }: RangeMap, theme: Theme): OffscreenCanvas {
  const lines = Math.min(MAX_LINES, ranges.length);
  const canvas = new OffscreenCanvas(columns.length, lines);
  const context = canvas.getContext('2d', { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  const known = new Map<number, number>();
  const pixelOf = (commit: number): number =>
    obtain(known, commit, () => {
      context.fillStyle = commitColour(commit, theme);
      context.fillRect(0, 0, 1, 1);
      return new Uint32Array(context.getImageData(0, 0, 1, 1).data.buffer)[0];
    });
  const image = context.createImageData(columns.length, lines);
  const pixels = new Uint32Array(image.data.buffer);
  for (let line = 0; line < lines; line++) {
    for (const file of ranges[Math.floor((line * ranges.length) / lines)].files.toReversed()) {
      const pixel = pixelOf(commitOf(file));
      for (const column of columnSets[file.columnSet].columns) pixels[line * columns.length + column] = pixel;
    }
  }
  context.putImageData(image, 0, 0);
  return canvas;
}

interface Props {
  map: RangeMap;
  overlay: Overlay | undefined;
  viewport: Viewport | undefined;
  onPick: (range: number, column: number) => void;
}

/** The whole map at a glance, with a frame around the part on screen. */
export function Overview({ map, overlay, viewport, onPick }: Props): ReactElement {
  const theme = useTheme();
  const cells = useMemo(() => paintCells(map, theme), [map, theme]);
  const { ranges, columns } = map;
  const draw = ({ context, width, height, palette }: Surface): void => {
    const [across, down] = [width / columns.length, height / ranges.length];
    context.imageSmoothingEnabled = false;
    context.drawImage(cells, 0, 0, width, height);
    const isPruned = (range: number): boolean =>
      overlay !== undefined && range < ranges.length && isSkipped(overlay.fateOf(ranges[range]));
    context.fillStyle = palette.page;
    context.globalAlpha = 0.65;
    for (let start = 0, end = 0; start < ranges.length; start = ++end) {
      while (isPruned(end)) end++;
      context.fillRect(0, start * down, width, (end - start) * down);
    }
    context.globalAlpha = 1;
    context.fillStyle = palette.deleted;
    ranges.forEach(({ problem }, range) => problem && context.fillRect(0, range * down, width, Math.max(2, down)));
    if (!viewport) return;
    const { firstRow, endRow, firstColumn, endColumn } = viewport;
    context.strokeStyle = palette.text;
    context.lineWidth = 1.5;
    context.strokeRect(
      (firstColumn - 1) * across + 1,
      firstRow * down + 1,
      Math.max(3, (endColumn - firstColumn) * across - 2),
      Math.max(3, (endRow - firstRow) * down - 2),
    );
  };
  const place = (at: number, size: number, count: number): number =>
    Math.max(0, Math.min(count - 1, Math.floor((at / size) * count)));
  return (
    <Canvas
      label="Every range and column, coloured by the commit of its provider. The table beside it says the same."
      style={{ flex: '0 0 132px', margin: 8 }}
      draw={draw}
      onPick={({ x, y, width, height }: Point) =>
        onPick(place(y, height, ranges.length), place(x, width, columns.length))
      }
    />
  );
}
