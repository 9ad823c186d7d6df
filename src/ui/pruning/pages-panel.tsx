import { type ReactElement, useMemo } from 'react';
import type { PruningReport } from '../../engine/scan/reports/report';
import type { FileTableInfo } from '../../engine/tables/table';
import type { ChunkDetail } from '../../worker/protocol';
import { formatBytes, formatCount, formatRows, plural } from '../parts/format';
import { Swatch } from '../parts/pictures/legend';
import { Loaded } from '../parts/states/loaded';
import { RowTable, type TableColumn } from '../parts/row-table';
import { select } from '../state/actions';
import { useChunk, useSay } from '../state/queries';
import type { ChunkSelection } from '../state/selection';
import { BoundsBar, boundsScale, termOnLeaf } from './bounds-bar';
import { FateStrip } from './fate-strip';
import { fateLabel, fatePaint, findPage, locatorOf, pageFates } from './fates';

interface Props {
  table: FileTableInfo;
  report: PruningReport;
  selection: ChunkSelection;
}

function Pages({ table, report, selection, chunk }: Props & { chunk: ChunkDetail }): ReactElement {
  const say = useSay();
  const { pages, hasAllPages, hasPageIndex } = chunk;
  const { leaf } = selection;
  const unit = report.units[selection.unit];
  const { name, type } = table.file.leaves[leaf];
  const term = useMemo(
    () =>
      termOnLeaf(
        report.terms.find(({ column, leaves }) => column && leaves[0] === leaf),
        name,
        type,
      ),
    [report.terms, leaf, name, type],
  );
  const scale = useMemo(() => boundsScale(term, pages), [term, pages]);
  const fates = useMemo(() => pageFates(report, unit, leaf, chunk), [report, unit, leaf, chunk]);
  const selected = findPage(chunk, selection.page);
  const pick = (page: number): void => select({ ...selection, page: locatorOf(pages[page]) });
  const columns: TableColumn[] = [
    {
      title: say('{Page}'),
      width: 216,
      cell: (page) => (
        <>
          <span className="unit-number">{page}</span>
          <Swatch {...fatePaint(fates[page])} />
          <span className={fates[page] === 'read' ? undefined : 'muted'}>{fateLabel(fates[page], say)}</span>
        </>
      ),
    },
    {
      title: hasPageIndex ? 'Min–max' : say('Min–max: there is no {pageIndex}'),
      width: 160,
      grows: true,
      cell: (page) =>
        hasPageIndex && <BoundsBar term={term} bounds={pages[page]} scale={scale} paint={fatePaint(fates[page])} />,
    },
    {
      title: 'Rows in the file',
      width: 170,
      alignsEnd: true,
      cell: (page) => {
        const { firstRow, rowCount = 0 } = pages[page];
        return firstRow === undefined ? '' : formatRows(unit.firstRow + firstRow, rowCount);
      },
    },
    { title: 'Size', width: 80, alignsEnd: true, cell: (page) => formatBytes(pages[page].end - pages[page].start) },
  ];
  return (
    <>
      <div className="toolbar">
        <span>
          <strong>
            <code>{name}</code> in {say('{unit}')} {unit.index}
          </strong>{' '}
          <span className="muted">
            · {formatCount(fates.filter((fate) => fate === 'read').length)} of {hasAllPages ? '' : 'the first '}
            {plural(pages.length, say('{page}'))} read
          </span>
        </span>
        <FateStrip noun={say('{page}')} fates={fates} selected={selected} onPick={pick} />
        <button type="button" className="button compact" onClick={() => select({ kind: 'unit', unit: unit.index })}>
          Close
        </button>
      </div>
      <RowTable
        label={say('{Page}s')}
        startRow={Math.max(0, fates.indexOf('read'))}
        rowCount={pages.length}
        columns={columns}
        selectedRow={selected}
        onSelect={pick}
      />
    </>
  );
}

export function PagesPanel(props: Props): ReactElement {
  const say = useSay();
  return (
    <section className="fill pages" aria-label={say('{Page}s of the selected {chunk}')}>
      <Loaded query={useChunk(props.selection.unit, props.selection.leaf)} waiting={say('Listing the {page}s…')}>
        {(chunk) => <Pages {...props} chunk={chunk} />}
      </Loaded>
    </section>
  );
}
