import '../parts.css';
import type { ReactElement } from 'react';
import { type Tone, toneStyle } from './tones';

export interface Paint {
  tone: Tone;
  fill: 'solid' | 'pale' | 'hatched' | 'outline';
}

export function Swatch({ tone, fill }: Paint): ReactElement {
  return <span className={`swatch paint-${fill}`} style={toneStyle(tone)} aria-hidden />;
}

export function Legend({ entries }: { entries: (Paint & { label: string })[] }): ReactElement {
  return (
    <ul className="legend" aria-label="Legend">
      {entries.map(({ label, ...paint }) => (
        <li key={label}>
          <Swatch {...paint} />
          {label}
        </li>
      ))}
    </ul>
  );
}
