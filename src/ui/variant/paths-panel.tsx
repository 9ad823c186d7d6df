import { type ReactElement, type ReactNode, useState } from 'react';
import type { DataType } from '../../engine/data/types';
import type { PathSurvey } from '../../engine/scan/reports/survey-paths';
import type { TableInfo } from '../../engine/tables/table';
import { formatCount, formatShare, plural } from '../parts/format';
import { Loaded } from '../parts/states/loaded';
import { Notice } from '../parts/states/notice';
import { listFields } from '../schema/field-tree';
import { usePathSurvey } from '../state/variant-queries';
import { PathTree } from './path-tree';

const SAMPLE_SIZES = [1000, 10_000, 100_000, 1_000_000, Infinity];
const FIRST_SAMPLE = 10_000;

function endsInVariants(type: DataType): boolean {
  if (type.kind === 'list') return endsInVariants(type.element.type);
  const entry = type.kind === 'map' ? type.element.type : undefined;
  return entry?.kind === 'struct' ? endsInVariants(entry.fields[1].type) : type.kind === 'variant';
}

function sampleSentence({ rows, tableRows, places }: PathSurvey): string {
  if (rows === tableRows) return `Exact: counted over all ${plural(rows, 'row')}.`;
  return `A sample: ${formatCount(rows)} of ${plural(tableRows, 'row')}, from ${plural(places, 'place')} in the table.`;
}

/** The paths of one of the table's columns, whatever the query. `modes` goes first in the toolbar. */
export function PathsPanel({ table, modes }: { table: TableInfo; modes: ReactNode }): ReactElement {
  const columns = listFields(table).flatMap(({ field: { type }, sqlName }) =>
    sqlName !== undefined && endsInVariants(type) ? [{ sqlName, type }] : [],
  );
  const [chosen, setChosen] = useState<string>();
  const [sizes, setSizes] = useState({ now: FIRST_SAMPLE, before: SAMPLE_SIZES[0] });
  const column = columns.find(({ sqlName }) => sqlName === chosen) ?? columns.at(0);
  const { query, progress } = usePathSurvey(column?.sqlName, sizes.now);
  const resize = (now: number): void => setSizes({ now, before: query.data ? sizes.now : sizes.before });
  const counting = `Counting paths… ${progress ? formatShare(progress.rows, progress.plannedRows) : ''}`;
  return (
    <>
      <div className="toolbar">
        {modes}
        <select
          aria-label="Column"
          className="mono"
          value={column?.sqlName}
          onChange={(event) => setChosen(event.target.value)}
        >
          {columns.map(({ sqlName }) => (
            <option key={sqlName}>{sqlName}</option>
          ))}
        </select>
        <label className="row">
          Count over
          <select value={sizes.now} onChange={(event) => resize(Number(event.target.value))}>
            {SAMPLE_SIZES.map((size) => (
              <option key={size} value={size}>
                {size === Infinity ? 'all rows' : plural(size, 'row')}
              </option>
            ))}
          </select>
        </label>
        {query.isFetching && sizes.now > sizes.before && (
          <button type="button" className="button compact" onClick={() => resize(sizes.before)}>
            Cancel
          </button>
        )}
      </div>
      {column ? (
        <Loaded query={query} waiting={counting}>
          {(survey) =>
            survey.paths.values === 0 ? (
              <Notice title="These rows hold no Variant">{sampleSentence(survey)}</Notice>
            ) : (
              <PathTree
                key={query.dataUpdatedAt}
                paths={survey.paths}
                column={column.sqlName}
                isQueryable={column.type.kind === 'variant'}
                toolbar={<span className="muted">{sampleSentence(survey)}</span>}
              />
            )
          }
        </Loaded>
      ) : (
        <Notice title="No column to count">
          This table’s Variants lie in lists of structs. Look at them one value at a time.
        </Notice>
      )}
    </>
  );
}
