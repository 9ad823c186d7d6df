// The file's bytes, wrapped into lines like text. "Offsets" are file bytes; x and y are CSS pixels.
import type { ReactElement } from 'react';
import { clip } from '../../engine/data/row-ranges';
import type { FileLayout } from '../../engine/formats/description';
import type { ByteRange } from '../../engine/io/store';
import type { FileTableInfo } from '../../engine/tables/table';
import { Canvas, type Point, type Surface } from '../parts/pictures/canvas';
import { formatBytes, formatCount } from '../parts/format';
import type { Size } from '../parts/use-size';
import { type ByteRanges, segmentAt, segmentKind, segmentName } from './fetched';

const GUTTER = 76;
const LINE_HEIGHT = 26;
const BAND_HEIGHT = 22;
const UNFETCHED_OPACITY = 0.22;
const CHARACTER_WIDTH = 6.2;

class Lines {
  readonly count: number;
  private readonly bytesPerLine: number;
  private readonly lineWidth: number;

  constructor(
    private readonly range: ByteRange,
    { width, height }: Size,
  ) {
    this.count = Math.max(1, Math.floor(height / LINE_HEIGHT));
    this.bytesPerLine = (range.end - range.start) / this.count;
    this.lineWidth = width - GUTTER - 2;
  }

  get bytesPerPixel(): number {
    return this.bytesPerLine / this.lineWidth;
  }

  startOf(line: number): number {
    return this.range.start + line * this.bytesPerLine;
  }

  offsetAt({ x, y }: Point): number {
    const line = Math.min(this.count - 1, Math.floor(y / LINE_HEIGHT));
    return Math.floor(this.startOf(line) + Math.max(0, x - GUTTER) * this.bytesPerPixel);
  }

  /** Calls `box` for each line's part of the bytes. */
  forBoxes(start: number, end: number, box: (x: number, y: number, width: number) => void): void {
    const first = Math.max(0, Math.floor((start - this.range.start) / this.bytesPerLine));
    for (let line = first; line < this.count && this.startOf(line) < end; line++) {
      const from = Math.max(start, this.startOf(line));
      const to = Math.min(end, this.startOf(line + 1));
      box(
        GUTTER + (from - this.startOf(line)) / this.bytesPerPixel,
        line * LINE_HEIGHT + 2,
        (to - from) / this.bytesPerPixel,
      );
    }
  }
}

interface Props {
  table: FileTableInfo;
  layout: FileLayout;
  fetched: ByteRanges;
  range: ByteRange;
  highlight: ByteRange | undefined;
  onPick: (segment: number) => void;
  onZoom: (offset: number) => void;
}

function drawSegments(
  { context, palette }: Surface,
  lines: Lines,
  layout: FileLayout,
  start: number,
  end: number,
  isFetched: boolean,
): void {
  context.globalAlpha = isFetched ? 1 : UNFETCHED_OPACITY;
  for (let i = segmentAt(layout, start); i < layout.starts.length && layout.starts[i] < end; i++) {
    const from = Math.max(start, layout.starts[i]);
    const { tone } = segmentKind(layout, i);
    // Slivers of one colour are drawn as one.
    const isSliver = (segment: number): boolean =>
      layout.ends[segment] - layout.starts[segment] < 4 * lines.bytesPerPixel;
    const gap = isSliver(i) ? 0 : 1;
    while (isSliver(i) && layout.starts[i + 1] < end && isSliver(i + 1) && segmentKind(layout, i + 1).tone === tone)
      i++;
    context.fillStyle = palette[tone];
    lines.forBoxes(from, Math.min(end, layout.ends[i]), (x, y, width) =>
      context.fillRect(x, y, Math.max(width - gap, isFetched ? 1.5 : 0.5), BAND_HEIGHT),
    );
  }
  context.globalAlpha = 1;
}

function drawLabels({ context, palette }: Surface, lines: Lines, { table, layout, range, fetched }: Props): void {
  context.font = '11px "Inter Variable", sans-serif';
  context.textBaseline = 'middle';
  for (let i = segmentAt(layout, range.start); i < layout.starts.length && layout.starts[i] < range.end; i++) {
    if (layout.ends[i] - layout.starts[i] < 20 * lines.bytesPerPixel) continue;
    const name = layout.leaves[i] < 0 ? 'footer' : table.file.leaves[layout.leaves[i]].name;
    lines.forBoxes(layout.starts[i], layout.ends[i], (x, y, width) => {
      const fits = (text: string): boolean => text.length * CHARACTER_WIDTH + 8 < width;
      const text = [...(layout.units[i] < 0 ? [] : [`${name} · ${layout.units[i]}`]), name].find(fits);
      if (text === undefined) return;
      const from = lines.offsetAt({ x: x + 4, y, width: 0, height: 0 });
      const extent = text.length * CHARACTER_WIDTH * lines.bytesPerPixel;
      const under = clip(fetched, from, from + extent);
      const isOnSolid = under.length === 2 && under[1] - under[0] > 0.95 * extent;
      if (under.length > 0 && !isOnSolid) return;
      context.fillStyle = isOnSolid ? palette.page : palette.muted;
      context.fillText(text, x + 4, y + BAND_HEIGHT / 2);
    });
  }
  context.textAlign = 'right';
  context.fillStyle = palette.muted;
  const isFine = lines.startOf(1) - lines.startOf(0) < range.end / 100;
  for (let line = 0; line < lines.count; line++) {
    const offset = lines.startOf(line);
    context.fillText(
      isFine ? formatCount(offset) : formatBytes(offset),
      GUTTER - 6,
      line * LINE_HEIGHT + 2 + BAND_HEIGHT / 2,
      GUTTER - 6,
    );
  }
}

export function ByteMap(props: Props): ReactElement {
  const { table, layout, fetched, range, highlight, onPick, onZoom } = props;
  const draw = (surface: Surface): void => {
    const { context, palette } = surface;
    const lines = new Lines(range, surface);
    drawSegments(surface, lines, layout, range.start, range.end, false);
    const shown = clip(fetched, range.start, range.end);
    for (let i = 0; i < shown.length; i += 2) drawSegments(surface, lines, layout, shown[i], shown[i + 1], true);
    drawLabels(surface, lines, props);
    context.strokeStyle = palette.text;
    context.lineWidth = 1.5;
    if (highlight)
      lines.forBoxes(highlight.start, highlight.end, (x, y, width) =>
        context.strokeRect(x - 1, y - 1, width + 2, BAND_HEIGHT + 2),
      );
  };
  const offsetAt = (point: Point): number => new Lines(range, point).offsetAt(point);
  return (
    <Canvas
      label="The file's bytes from start to end, with those fetched drawn solid. The table below says the same."
      style={{ flex: 1.5, minHeight: 6 * LINE_HEIGHT, margin: '8px 12px 8px 4px' }}
      draw={draw}
      onPick={(point) => onPick(segmentAt(layout, offsetAt(point)))}
      onZoom={(point) => onZoom(offsetAt(point))}
      tipAt={(point) => segmentName(table, layout, segmentAt(layout, offsetAt(point)))}
    />
  );
}
