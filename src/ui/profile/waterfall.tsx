import type { CSSProperties, ReactElement } from 'react';
import type { RequestRecord } from '../../engine/profile/requests';
import { formatBytes, formatMs, shortFileName } from '../parts/format';
import { Swatch } from '../parts/pictures/legend';
import { RowTable, type TableColumn } from '../parts/row-table';
import { PURPOSES, toneStyle } from '../parts/pictures/tones';
import { select } from '../state/actions';
import { useSay } from '../state/queries';
import { useApp } from '../state/store';

export function Waterfall({ requests }: { requests: readonly RequestRecord[] }): ReactElement {
  const say = useSay();
  const hasMany = requests.some(({ object }) => object !== requests[0].object);
  const objects: TableColumn = {
    title: 'File',
    width: 130,
    cell: (row) => <code className="clip small">{shortFileName(requests[row].object)}</code>,
  };
  const selected = useApp(({ selection }) => (selection?.kind === 'request' ? selection.request : undefined));
  const totalMs = requests.reduce((latest, { endedAt }) => Math.max(latest, endedAt), 1);
  const span = (from: number, to: number): CSSProperties => ({
    left: `${(100 * from) / totalMs}%`,
    width: `${(100 * (to - from)) / totalMs}%`,
  });
  const columns: TableColumn[] = [
    {
      title: 'Purpose',
      width: 132,
      cell: (row) => (
        <>
          <Swatch tone={PURPOSES[requests[row].purpose].tone} fill="solid" />
          {say(PURPOSES[requests[row].purpose].label)}
        </>
      ),
    },
    ...(hasMany ? [objects] : []),
    {
      title: 'Bytes',
      width: 72,
      alignsEnd: true,
      cell: (row) => {
        const { outcome, bytes, status } = requests[row];
        if (status === 404) return <span className="small muted">absent</span>;
        return outcome === 'done' ? formatBytes(bytes) : <span className={`small request-${outcome}`}>{outcome}</span>;
      },
    },
    {
      title: (
        <span className="timeline-axis">
          <span>0</span>
          <span>{formatMs(totalMs / 2)}</span>
          <span>{formatMs(totalMs)}</span>
        </span>
      ),
      width: 140,
      grows: true,
      cell: (row) => {
        const { queuedAt, sentAt, firstByteAt, endedAt, purpose } = requests[row];
        const words = `From ${formatMs(sentAt)} to ${formatMs(endedAt)}`;
        return (
          <span
            className="timeline"
            role="img"
            aria-label={words}
            title={words}
            style={toneStyle(PURPOSES[purpose].tone)}
          >
            <span className="queued" style={span(queuedAt, sentAt)} />
            <span className="paint-pale" style={span(sentAt, firstByteAt)} />
            <span className="paint-solid" style={span(firstByteAt, endedAt)} />
          </span>
        );
      },
    },
  ];
  return (
    <RowTable
      label="Requests"
      rowCount={requests.length}
      columns={columns}
      selectedRow={requests.findIndex(
        ({ object, start, sentAt }) =>
          object === selected?.object && start === selected.start && sentAt === selected.sentAt,
      )}
      onSelect={(row) => select({ kind: 'request', request: requests[row] })}
    />
  );
}
