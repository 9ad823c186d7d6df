import '../parts.css';
import type { ReactElement, ReactNode } from 'react';

/** Fills a view that is empty or still loading. */
export function Notice({ title, children }: { title: string; children?: ReactNode }): ReactElement {
  return (
    <div className="notice">
      <h2>{title}</h2>
      {children}
    </div>
  );
}
