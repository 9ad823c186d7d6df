import '../parts.css';
import type { ReactElement } from 'react';
import { type Tone, toneStyle } from './tones';

/** A bar beside a figure that says the same. */
export function Meter({ share, tone = 'data' }: { share: number; tone?: Tone }): ReactElement {
  return (
    <span className="meter" style={toneStyle(tone)} aria-hidden>
      <span style={{ width: `${100 * Math.min(1, share || 0)}%`, minWidth: share > 0 ? 2 : 0 }} />
    </span>
  );
}
