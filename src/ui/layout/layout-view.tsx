import './layout.css';
import { type ReactElement, useMemo, useState } from 'react';
import { type FileLayout, SEGMENT_KINDS } from '../../engine/formats/description';
import type { ByteRange } from '../../engine/io/store';
import type { FileTableInfo } from '../../engine/tables/table';
import { formatBytes, formatCount } from '../parts/format';
import { InFile } from '../parts/in-file';
import { Legend, Swatch } from '../parts/pictures/legend';
import { Loaded } from '../parts/states/loaded';
import { Meter } from '../parts/pictures/meter';
import { sayIn } from '../parts/nouns';
import { RowTable, type TableColumn } from '../parts/row-table';
import { SEGMENTS } from '../parts/pictures/tones';
import { select } from '../state/actions';
import { useLayout, useProfile, useSay } from '../state/queries';
import { useApp } from '../state/store';
import { ByteMap } from './byte-map';
import { type ByteRanges, fetchedOf, fetchedRanges, segmentAt, segmentKind } from './fetched';

const ZOOM_FACTOR = 6;
const MIN_SHOWN_BYTES = 256;

function Totals({ layout, fetched }: { layout: FileLayout; fetched: ByteRanges }): ReactElement {
  const say = useSay();
  const totals = useMemo(() => {
    const sums = SEGMENT_KINDS.map((kind) => ({ ...SEGMENTS[kind], size: 0, fetched: 0 }));
    layout.kinds.forEach((kind, i) => {
      sums[kind].size += layout.ends[i] - layout.starts[i];
      sums[kind].fetched += fetchedOf(layout, i, fetched);
    });
    return sums.filter(({ size }) => size > 0);
  }, [layout, fetched]);
  return (
    <ul className="layout-totals" aria-label="Bytes fetched of each kind">
      {totals.map((total) => (
        <li key={total.label}>
          <span className="row small muted">
            <Swatch tone={total.tone} fill="solid" />
            {say(total.label)}
          </span>
          <strong>{formatBytes(total.fetched)}</strong>{' '}
          <span className="small muted">of {formatBytes(total.size)}</span>
        </li>
      ))}
    </ul>
  );
}

function segmentColumns(
  table: FileTableInfo,
  layout: FileLayout,
  fetched: ByteRanges,
  segments: number[],
): TableColumn[] {
  const say = sayIn(table.file.nouns);
  const { names } = layout;
  const size = (row: number): number => layout.ends[segments[row]] - layout.starts[segments[row]];
  const got = (row: number): number => fetchedOf(layout, segments[row], fetched);
  return [
    {
      title: 'Part',
      width: 128,
      cell: (row) => {
        const { tone, label } = segmentKind(layout, segments[row]);
        return (
          <>
            <Swatch tone={tone} fill={got(row) > 0 ? 'solid' : 'pale'} />
            {say(label)}
          </>
        );
      },
    },
    ...(names
      ? [
          {
            title: say('{Piece}'),
            width: 150,
            cell: (row: number) => <code className="clip">{names[segments[row]]}</code>,
          },
        ]
      : []),
    {
      title: 'Column',
      width: 120,
      grows: true,
      cell: (row) =>
        layout.leaves[segments[row]] >= 0 && (
          <code className="clip">{table.file.leaves[layout.leaves[segments[row]]].name}</code>
        ),
    },
    {
      title: say('{Unit}'),
      width: 76,
      alignsEnd: true,
      cell: (row) => layout.units[segments[row]] >= 0 && layout.units[segments[row]],
    },
    { title: 'Offset', width: 116, alignsEnd: true, cell: (row) => formatCount(layout.starts[segments[row]]) },
    { title: 'Size', width: 76, alignsEnd: true, cell: (row) => formatBytes(size(row)) },
    { title: 'Fetched', width: 76, alignsEnd: true, cell: (row) => got(row) > 0 && formatBytes(got(row)) },
    {
      title: 'Share',
      width: 80,
      grows: true,
      cell: (row) => <Meter share={got(row) / size(row)} tone={segmentKind(layout, segments[row]).tone} />,
    },
  ];
}

function Layout({ table, layout }: { table: FileTableInfo; layout: FileLayout }): ReactElement {
  const selection = useApp((state) => state.selection);
  const requests = useProfile().data?.requests;
  const fetched = useMemo(
    () => fetchedRanges(requests?.filter(({ object }) => object === table.name) ?? []),
    [requests, table.name],
  );
  const [range, setRange] = useState<ByteRange>({ start: 0, end: table.bytes });
  const [isFetchedOnly, setFetchedOnly] = useState(false);
  const segments = useMemo(
    () => [...layout.kinds.keys()].filter((i) => !isFetchedOnly || fetchedOf(layout, i, fetched) > 0),
    [layout, fetched, isFetchedOnly],
  );

  let selected = selection?.kind === 'segment' ? selection.index : -1;
  const request =
    selection?.kind === 'request' && selection.request.object === table.name ? selection.request : undefined;
  if (request) selected = segmentAt(layout, request.start);
  if (selection?.kind === 'chunk') {
    selected = layout.kinds.findIndex(
      (kind, i) =>
        SEGMENT_KINDS[kind] === 'data' && layout.units[i] === selection.unit && layout.leaves[i] === selection.leaf,
    );
  }
  const ofSegment = selected < 0 ? undefined : { start: layout.starts[selected], end: layout.ends[selected] };
  const highlight = request ?? ofSegment;

  const shownBytes = range.end - range.start;
  const zoom = (
    factor: number,
    around = highlight ? (highlight.start + highlight.end) / 2 : range.start + shownBytes / 2,
  ): void => {
    const length = Math.min(table.bytes, Math.max(MIN_SHOWN_BYTES, Math.round(shownBytes * factor)));
    const start = Math.max(0, Math.min(table.bytes - length, Math.round(around - length / 2)));
    setRange({ start, end: start + length });
  };
  const dataEnd = layout.ends[layout.kinds.lastIndexOf(SEGMENT_KINDS.indexOf('data'))] ?? 0;
  const pick = (index: number): void => select({ kind: 'segment', index });

  return (
    <>
      <Totals layout={layout} fetched={fetched} />
      <div className="toolbar">
        <Legend
          entries={[
            { tone: 'idle', fill: 'solid', label: 'Solid: fetched by this query' },
            { tone: 'idle', fill: 'pale', label: 'Pale: not fetched' },
          ]}
        />
        <div className="row push">
          <button
            type="button"
            className="button compact"
            disabled={shownBytes <= MIN_SHOWN_BYTES}
            onClick={() => zoom(1 / ZOOM_FACTOR)}
          >
            Zoom in
          </button>
          <button
            type="button"
            className="button compact"
            disabled={shownBytes >= table.bytes}
            onClick={() => zoom(ZOOM_FACTOR)}
          >
            Zoom out
          </button>
          {dataEnd < table.bytes && (
            <button
              type="button"
              className="button compact"
              onClick={() => setRange({ start: dataEnd, end: table.bytes })}
            >
              {table.file.lacksIndexes || layout.kinds.includes(SEGMENT_KINDS.indexOf('row-index'))
                ? 'Footer'
                : 'Indexes and footer'}
            </button>
          )}
          <button
            type="button"
            className="button compact"
            disabled={shownBytes >= table.bytes}
            onClick={() => zoom(Infinity)}
          >
            Whole file
          </button>
        </div>
      </div>
      <ByteMap
        table={table}
        layout={layout}
        fetched={fetched}
        range={range}
        highlight={highlight}
        onPick={pick}
        onZoom={(offset) => zoom(1 / ZOOM_FACTOR, offset)}
      />
      <div className="toolbar small muted">
        The file reads left to right, line by line. Double-click to zoom.
        <label className="row push">
          <input type="checkbox" checked={isFetchedOnly} onChange={(event) => setFetchedOnly(event.target.checked)} />
          List only what was fetched
        </label>
      </div>
      <RowTable
        label="Parts of the file"
        className="segments"
        rowCount={segments.length}
        columns={segmentColumns(table, layout, fetched, segments)}
        selectedRow={segments.indexOf(selected)}
        onSelect={(row) => pick(segments[row])}
      />
    </>
  );
}

export function LayoutView(): ReactElement {
  const layoutQuery = useLayout();
  const tableId = useApp((state) => state.tableId);
  return (
    <InFile>
      {(file) => (
        <Loaded query={layoutQuery} waiting="Mapping the file…">
          {(layout) => <Layout key={`${tableId}:${file.name}`} table={file} layout={layout} />}
        </Loaded>
      )}
    </InFile>
  );
}
