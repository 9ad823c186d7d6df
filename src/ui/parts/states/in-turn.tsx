import { type ReactNode, useEffect, useState } from 'react';
import { flushSync } from 'react-dom';

let lastTurn = Promise.resolve();

/**
 * Mounts its children in a task of their own. Panels that appear together would otherwise make one long task,
 * just as the workers take the cores; and React does not slice the renders that a store causes.
 */
export function InTurn({ fallback, children }: { fallback?: ReactNode; children: ReactNode }): ReactNode {
  const [isDue, setDue] = useState(false);
  useEffect(() => {
    lastTurn = lastTurn.then(async () => {
      await new Promise((resolve) => setTimeout(resolve));
      flushSync(() => setDue(true));
    });
  }, []);
  return isDue ? children : fallback;
}
