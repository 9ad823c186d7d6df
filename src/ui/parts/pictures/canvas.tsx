import '../parts.css';
import { type CSSProperties, type MouseEvent, type ReactElement, useEffect, useRef } from 'react';
import { useTheme } from '../../state/theme';
import { type Tone, TONES } from './tones';
import { type Size, useSize } from '../use-size';

const INKS = [...TONES, 'text', 'muted', 'line', 'page'] as const;

export type Palette = Record<Tone | 'text' | 'muted' | 'line' | 'page', string>;

/** Drawing and pointing are both in CSS pixels. */
export interface Surface extends Size {
  context: CanvasRenderingContext2D;
  palette: Palette;
}

export interface Point extends Size {
  x: number;
  y: number;
}

interface Props {
  /** Where the same facts are to be had as text. */
  label: string;
  style: CSSProperties;
  draw: (surface: Surface) => void;
  onPick?: (point: Point) => void;
  onZoom?: (point: Point) => void;
  tipAt?: (point: Point) => string;
}

/** A canvas takes no CSS variables, so each is resolved through the element's own colour. */
function readPalette(element: HTMLElement): Palette {
  const entries = INKS.map((ink) => {
    element.style.color = `var(--${ink})`;
    return [ink, getComputedStyle(element).color];
  });
  return Object.fromEntries(entries) as Palette;
}

export function Canvas({ label, style, draw, onPick, onZoom, tipAt }: Props): ReactElement {
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height } = useSize(frame);
  const theme = useTheme();
  useEffect(() => {
    const request = requestAnimationFrame(() => {
      const element = canvas.current;
      const context = element?.getContext('2d');
      if (!element || !context || width === 0) return;
      element.width = Math.round(width * devicePixelRatio);
      element.height = Math.round(height * devicePixelRatio);
      context.scale(devicePixelRatio, devicePixelRatio);
      draw({ context, width, height, palette: readPalette(element) });
    });
    return () => cancelAnimationFrame(request);
  }, [draw, width, height, theme]);
  const pointOf = ({ nativeEvent }: MouseEvent): Point => ({
    x: nativeEvent.offsetX,
    y: nativeEvent.offsetY,
    width,
    height,
  });
  return (
    <div ref={frame} className="canvas-frame" style={style}>
      <canvas
        ref={canvas}
        role="img"
        aria-label={label}
        onClick={(event) => onPick?.(pointOf(event))}
        onDoubleClick={(event) => onZoom?.(pointOf(event))}
        onMouseMove={(event) => tipAt && (event.currentTarget.title = tipAt(pointOf(event)))}
      />
    </div>
  );
}
