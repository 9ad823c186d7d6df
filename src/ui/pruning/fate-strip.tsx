import type { ReactElement } from 'react';
import { Canvas, type Point, type Surface } from '../parts/pictures/canvas';
import { useSay } from '../state/queries';
import { fateLabel, fatePaint, type PageFate } from './fates';

/** With fewer units, the table beside it shows them all. */
export const STRIP_FROM_UNITS = 25;

const OPACITY = { solid: 1, hatched: 0.45, pale: 0.22, outline: 0.15 };

interface Props {
  noun: string;
  fates: readonly PageFate[];
  selected: number;
  onPick: (index: number) => void;
}

/** Every row group or page at a glance, however many there are. What was read is drawn last, so it is never hidden. */
export function FateStrip({ noun, fates, selected, onPick }: Props): ReactElement {
  const say = useSay();
  const draw = ({ context, width, height, palette }: Surface): void => {
    const step = width / fates.length;
    const gap = step > 4 ? 1 : 0;
    for (const drawsRead of [false, true]) {
      for (let start = 0, end = 1; start < fates.length; start = end++) {
        while (gap === 0 && fates[end] === fates[start]) end++;
        if ((fates[start] === 'read') !== drawsRead) continue;
        const { tone, fill } = fatePaint(fates[start]);
        context.fillStyle = palette[tone];
        context.globalAlpha = OPACITY[fill];
        context.fillRect(start * step, 2, Math.max((end - start) * step - gap, drawsRead ? 1 : 0.5), height - 4);
      }
    }
    context.globalAlpha = 1;
    context.strokeStyle = palette.text;
    if (selected >= 0) context.strokeRect(selected * step - 0.5, 0.5, Math.max(step, 3), height - 1);
  };
  const indexAt = ({ x, width }: Point): number =>
    Math.max(0, Math.min(fates.length - 1, Math.floor((x / width) * fates.length)));
  return (
    <Canvas
      label={`Every ${noun} by what became of it. The table below says the same.`}
      style={{ flex: '1 1 280px', height: 18 }}
      draw={draw}
      onPick={(point) => fates.length > 0 && onPick(indexAt(point))}
      tipAt={(point) => (fates.length > 0 ? `${noun} ${indexAt(point)}: ${fateLabel(fates[indexAt(point)], say)}` : '')}
    />
  );
}
