import type { ReactElement } from 'react';
import { sumOf } from '../../engine/base/collections';
import type { PruningReport } from '../../engine/scan/reports/report';
import type { FileTableInfo } from '../../engine/tables/table';
import { Legend } from '../parts/pictures/legend';
import { select } from '../state/actions';
import { useSay } from '../state/queries';
import { useApp } from '../state/store';
import { FateStrip, STRIP_FROM_UNITS } from './fate-strip';
import { fateLabel, fatePaint } from './fates';
import { Funnel } from './funnel';
import { PagesPanel } from './pages-panel';
import { useTermChoice } from './term-choice';
import { UnitMap } from './unit-map';

export function FilePruning({ table, report }: { table: FileTableInfo; report: PruningReport }): ReactElement {
  const say = useSay();
  const selection = useApp((state) => state.selection);
  const { lacksIndexes, format } = table.file;
  const { term, chooser } = useTermChoice(lacksIndexes ? [] : report.terms);
  const fates = report.units.map(({ fate }) => fate);
  const legend = [
    { ...fatePaint('read'), label: 'Fetched' },
    { ...fatePaint('not-needed'), label: 'Not fetched' },
    ...[...new Set(fates)]
      .filter((fate) => fate !== 'read')
      .map((fate) => ({ ...fatePaint(fate), label: fateLabel(fate, say) })),
  ];
  return (
    <>
      <Funnel
        report={report}
        whole="The file"
        noun={say('{Unit}s')}
        lacksIndexes={lacksIndexes}
        levelOrder={table.file.levelOrder}
        bytes={sumOf(report.chunkBytes, (bytes) => bytes)}
      />
      <div className="toolbar">
        <Legend entries={legend} />
        {lacksIndexes ? <strong>{format} has no indexes, so a filter must read every row.</strong> : chooser}
        {fates.length >= STRIP_FROM_UNITS && (
          <FateStrip
            noun={say('{unit}')}
            fates={fates}
            selected={selection && 'unit' in selection ? selection.unit : -1}
            onPick={(unit) => select({ kind: 'unit', unit })}
          />
        )}
      </div>
      <UnitMap table={table} report={report} term={term} />
      {selection?.kind === 'chunk' && <PagesPanel table={table} report={report} selection={selection} />}
      <p className="pruning-note small muted">
        {lacksIndexes
          ? 'Only LIMIT, or the same filter run before, can leave a part unread. As Parquet or ORC, it could be pruned.'
          : say('Select a cell to open its {page}s. These are this reader’s decisions: another engine may prune less.')}
        {table.file.hasEstimatedSizes && say(' A column’s size in each {unit} is estimated.')}
      </p>
    </>
  );
}
