import { type ReactElement, useMemo, useState } from 'react';
import { sumOf } from '../../engine/base/collections';
import type { GroupReport, TermSummary } from '../../engine/scan/reports/report';
import { textWidth } from '../data/column-widths';
import { formatBytes, formatCount, formatRows, plural, shortFileName } from '../parts/format';
import { Legend, Swatch } from '../parts/pictures/legend';
import { RowTable, type TableColumn } from '../parts/row-table';
import { select } from '../state/actions';
import { useApp } from '../state/store';
import { BoundsBar, boundsOf, boundsScale } from './bounds-bar';
import { FateStrip, STRIP_FROM_UNITS } from './fate-strip';
import { fateLabel, fatePaint, type PageFate } from './fates';
import { Funnel } from './funnel';
import { useTermChoice } from './term-choice';
import { UnitLabel } from './unit-label';

const MAX_PARTITION_PIXELS = 194;

interface Props {
  report: GroupReport;
  term: TermSummary | undefined;
}

function useBoundsColumn(
  term: TermSummary | undefined,
  judged: readonly Parameters<typeof boundsOf>[0][],
  fateOf: (row: number) => PageFate,
): TableColumn[] {
  const scale = useMemo(
    () =>
      boundsScale(
        term,
        judged.map((unit) => boundsOf(unit, term) ?? {}),
      ),
    [term, judged],
  );
  if (!term) return [];
  const cell = (row: number): ReactElement => (
    <BoundsBar term={term} bounds={boundsOf(judged[row], term)} scale={scale} paint={fatePaint(fateOf(row))} />
  );
  return [{ title: <span className="clip">Min–max of {term.column?.name}</span>, width: 150, grows: true, cell }];
}

function Groups({ report: { units, names, terms, opened, fileCounts, unitBytes }, term }: Props): ReactElement {
  const selected = useApp(({ selection }) => (selection?.kind === 'group' ? selection.group : -1));
  const [startRow] = useState(() =>
    Math.max(
      0,
      units.findIndex(({ fate }) => fate === 'read'),
    ),
  );
  const partitions: TableColumn = {
    title: 'Partition',
    width: Math.min(
      MAX_PARTITION_PIXELS,
      textWidth(names.reduce((most, { partition }) => Math.max(most, partition.length), 9)),
    ),
    grows: !term,
    cell: (row) => <code className="clip">{names[row].partition}</code>,
  };
  const hasRowIds = names.some(({ firstRowId }) => firstRowId !== undefined);
  const openings: TableColumn = {
    title: 'Files opened',
    width: 92,
    alignsEnd: true,
    cell: (row) => `${opened[row].length} of ${fileCounts[row]}`,
  };
  const columns: TableColumn[] = [
    { title: 'Group of files', width: 216, cell: (row) => <UnitLabel unit={units[row]} terms={terms} /> },
    ...(names.some(({ partition }) => partition !== '') ? [partitions] : []),
    ...useBoundsColumn(term, units, (row) => units[row].fate),
    {
      title: hasRowIds ? 'Row ids' : 'Rows',
      width: hasRowIds ? 150 : 116,
      alignsEnd: true,
      cell: (row) =>
        names[row].firstRowId === undefined
          ? units[row].rowCount > 0 && plural(units[row].rowCount, 'row')
          : formatRows(names[row].firstRowId, units[row].rowCount),
    },
    ...(fileCounts.some((count) => count > 1) ? [openings] : []),
    {
      title: 'Providers’ size',
      width: 100,
      alignsEnd: true,
      cell: (row) => units[row].rowCount > 0 && formatBytes(unitBytes[row]),
    },
  ];
  return (
    <RowTable
      label="Groups of files"
      rowCount={units.length}
      startRow={startRow}
      columns={columns}
      selectedRow={selected}
      onSelect={(group) => select({ kind: 'group', group })}
    />
  );
}

function Manifests({ report: { manifests }, term }: Props): ReactElement {
  const selected = useApp(({ selection }) => (selection?.kind === 'manifest' ? selection.index : -1));
  const fateOf = (row: number): PageFate => (manifests[row].isRead ? 'read' : 'manifest');
  const columns: TableColumn[] = [
    {
      title: 'Manifest',
      width: 216,
      cell: (row) => (
        <>
          <Swatch {...fatePaint(fateOf(row))} />
          {manifests[row].isRead ? 'Read' : 'Skipped'}
          <code className="clip muted">{shortFileName(manifests[row].name)}</code>
        </>
      ),
    },
    ...useBoundsColumn(term, manifests, fateOf),
    {
      title: 'Adds files',
      width: 92,
      alignsEnd: true,
      cell: (row) => formatCount(manifests[row].addedFiles + (manifests[row].keptFiles ?? 0)),
    },
    { title: 'Removes', width: 80, alignsEnd: true, cell: (row) => formatCount(manifests[row].removedFiles) },
    { title: 'Size', width: 80, alignsEnd: true, cell: (row) => formatBytes(manifests[row].bytes) },
  ];
  return (
    <RowTable
      label="Manifests"
      rowCount={manifests.length}
      columns={columns}
      selectedRow={selected}
      onSelect={(index) => select({ kind: 'manifest', index })}
    />
  );
}

export function GroupPruning({ report }: { report: GroupReport }): ReactElement {
  const selection = useApp((state) => state.selection);
  const [showsManifests, setShowsManifests] = useState(selection?.kind === 'manifest');
  const { term, chooser } = useTermChoice(report.terms);
  const { units, manifests, unitBytes } = report;
  const fates = units.map(({ fate }) => fate);
  return (
    <>
      <Funnel
        report={report}
        whole="The table"
        noun="Groups"
        bytes={sumOf(unitBytes, (bytes) => bytes)}
        manifests={manifests}
      />
      <div className="toolbar">
        <div className="segmented" role="group" aria-label="What to list">
          <button type="button" aria-pressed={!showsManifests} onClick={() => setShowsManifests(false)}>
            {plural(units.length, 'group')}
          </button>
          {manifests.length > 0 && (
            <button type="button" aria-pressed={showsManifests} onClick={() => setShowsManifests(true)}>
              {plural(manifests.length, 'manifest')}
            </button>
          )}
        </div>
        {!showsManifests && (
          <Legend entries={[...new Set(fates)].map((fate) => ({ ...fatePaint(fate), label: fateLabel(fate) }))} />
        )}
        {chooser}
        {!showsManifests && fates.length >= STRIP_FROM_UNITS && (
          <FateStrip
            noun="group"
            fates={fates}
            selected={selection?.kind === 'group' ? selection.group : -1}
            onPick={(group) => select({ kind: 'group', group })}
          />
        )}
      </div>
      {showsManifests ? <Manifests report={report} term={term} /> : <Groups report={report} term={term} />}
      <p className="pruning-note small muted">
        Select a group to look into its files. These are this reader’s decisions: another engine may prune less.
      </p>
    </>
  );
}
