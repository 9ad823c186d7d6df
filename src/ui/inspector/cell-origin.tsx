import type { ReactElement } from 'react';
import type { TracedColumn, TracedVersion } from '../../engine/scan/reports/trace-cell';
import type { LakeTableInfo } from '../../engine/tables/lake';
import { Facts } from '../parts/facts';
import { formatCount } from '../parts/format';
import { Loaded } from '../parts/states/loaded';
import { useCellTrace } from '../state/lake-queries';
import { CellValue } from '../values/cell-value';
import { FileCard, FileCards } from './file-card';
import { GoTo, Section } from './panel';

const TITLES: Record<TracedVersion['state'], string> = {
  provides: 'Provides it',
  shadowed: 'An older value',
  placeholder: 'A placeholder',
};

const FOLDED = { ...TITLES, provides: 'Merged into it' };
const CHOSEN = { ...TITLES, provides: 'The record that won', shadowed: 'A record that lost' };

function Versions({
  column: { name, versions },
  titles,
}: {
  column: TracedColumn;
  titles: typeof TITLES;
}): ReactElement {
  if (typeof versions === 'string') return <p>{versions}</p>;
  const cards = versions.map(({ file, state, position, value, failure }) => (
    <FileCard
      key={file.id}
      file={file}
      title={titles[state]}
      isIdle={state !== 'provides'}
      details={[`position ${formatCount(position)}`]}
    >
      {value && (
        <div className="value mono row">
          <CellValue vector={value} index={0} />
        </div>
      )}
      {state === 'placeholder' && <span className="muted">This commit left the row as it was.</span>}
      {failure && <span className="danger">Not read: {failure.cause}.</span>}
    </FileCard>
  ));
  return (
    <>
      {!versions.some(({ state }) => state === 'provides') && (
        <p>No file holds it for this row, so it is NULL. That is not a NULL that was written.</p>
      )}
      <FileCards label={`Versions of ${name}`} cards={cards} />
    </>
  );
}

export function CellOrigin({
  table,
  rowId,
  column,
}: {
  table: LakeTableInfo;
  rowId: number;
  column: number;
}): ReactElement {
  return (
    <Section title="Where it came from">
      <Loaded query={useCellTrace(rowId, column)} waiting="Tracing it…">
        {({ unit, range, position, columns }) => (
          <>
            <Facts
              facts={{
                'Row id': range.firstRowId !== undefined && formatCount(range.firstRowId + position),
                Partition: range.partition !== '' && <code>{range.partition}</code>,
                'See it in': (
                  <span className="row">
                    {table.isStitched && (
                      <GoTo
                        view="providers"
                        selection={{ kind: 'provider', range: range.key, path: columns.at(0)?.path }}
                      >
                        Providers
                      </GoTo>
                    )}
                    <GoTo view="pruning" selection={{ kind: 'group', group: unit }}>
                      Pruning
                    </GoTo>
                  </span>
                ),
              }}
            />
            {columns.map((traced) => (
              <div key={traced.name} className="stack">
                {columns.length > 1 && <code>{traced.name}</code>}
                <Versions
                  column={traced}
                  titles={range.runs === undefined ? TITLES : table.merge?.folds ? FOLDED : CHOSEN}
                />
              </div>
            ))}
          </>
        )}
      </Loaded>
    </Section>
  );
}
