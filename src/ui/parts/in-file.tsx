import type { ReactElement, ReactNode } from 'react';
import type { FileTableInfo } from '../../engine/tables/table';
import { showFile } from '../state/actions';
import { useFile, useFileId } from '../state/queries';
import { Loaded } from './states/loaded';

/** Frames a view of one file. For a table's file, it names it and leads back. */
export function InFile({ children }: { children: (file: FileTableInfo) => ReactNode }): ReactElement {
  const id = useFileId();
  return (
    <>
      {id !== undefined && (
        <nav className="toolbar" aria-label="The file being looked into">
          <button type="button" className="link" onClick={() => showFile(undefined)}>
            ← The whole table
          </button>
          <code className="muted">{id}</code>
        </nav>
      )}
      <Loaded query={useFile()} waiting="Opening the file…">
        {children}
      </Loaded>
    </>
  );
}
