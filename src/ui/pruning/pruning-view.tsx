import './pruning.css';
import type { ReactElement } from 'react';
import type { FileTableInfo, TableInfo } from '../../engine/tables/table';
import { InFile } from '../parts/in-file';
import { Loaded } from '../parts/states/loaded';
import { Notice } from '../parts/states/notice';
import { useGroups } from '../state/lake-queries';
import { useFileId, usePruning } from '../state/queries';
import { useApp } from '../state/store';
import { FilePruning } from './file-pruning';
import { GroupPruning } from './group-pruning';

const WAITING = 'Planning the scan…';

function OfFile({ file }: { file: FileTableInfo }): ReactElement {
  const isOfTable = useFileId() !== undefined;
  return (
    <Loaded query={usePruning()} waiting={WAITING}>
      {(report) =>
        isOfTable && report.leaves.length === 0 ? (
          <Notice title="The query has read nothing of this file">
            <p>Layout shows what it is made of.</p>
          </Notice>
        ) : (
          <FilePruning table={file} report={report} />
        )
      }
    </Loaded>
  );
}

function OfGroups(): ReactElement {
  return (
    <Loaded query={useGroups()} waiting={WAITING}>
      {(report) =>
        report ? (
          <GroupPruning report={report} />
        ) : (
          <Notice title="A system table is built from metadata, so nothing is pruned" />
        )
      }
    </Loaded>
  );
}

export function PruningView({ table }: { table: TableInfo }): ReactElement {
  const [runId, id] = [useApp((state) => state.runId), useFileId()];
  const neverRan = useApp(({ status }) => !status.isPlanned && status.state !== 'running');
  if (neverRan) return <Notice title="The query did not run, so nothing was pruned" />;
  if (table.kind === 'lake' && id === undefined) return <OfGroups key={runId} />;
  return <InFile>{(file) => <OfFile key={`${runId}:${id}`} file={file} />}</InFile>;
}
