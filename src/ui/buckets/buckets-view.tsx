import './buckets.css';
import { type ReactElement, useMemo, useState } from 'react';
import { sumOf } from '../../engine/base/collections';
import type { Bucket } from '../../engine/tables/outline/buckets';
import { formatBytes, formatCount, formatShare, plural } from '../parts/format';
import { Loaded } from '../parts/states/loaded';
import { Notice } from '../parts/states/notice';
import { RowTable, type TableColumn } from '../parts/row-table';
import { useBuckets, useGroups } from '../state/lake-queries';
import { useApp } from '../state/store';
import { Levels } from './levels';
import { bucketName } from './words';

const ROW_PIXELS = 26;

const runsOf = ({ overlaps }: Bucket): number => overlaps.reduce((most, { runs }) => Math.max(most, runs), 1);
const recordsOf = ({ files }: Bucket): number => sumOf(files, ({ rowCount }) => rowCount);
const mergedOf = ({ files, overlaps }: Bucket): number =>
  sumOf(overlaps, (overlap) => sumOf(overlap.files, (file) => files[file].rowCount));

/** The one with the most runs, among those that the query read. */
function mostTelling(buckets: readonly Bucket[], opened: ReadonlySet<string> | undefined): number {
  const scores = buckets.map((bucket) => runsOf(bucket) - (bucket.files.some(({ id }) => opened?.has(id)) ? 0 : 1e9));
  return scores.reduce((best, score, i) => (score > scores[best] ? i : best), 0);
}

function Summary({ buckets }: { buckets: Bucket[] }): ReactElement {
  const [records, merged] = [sumOf(buckets, recordsOf), sumOf(buckets, mergedOf)];
  const pending = sumOf(buckets, ({ files }) => files.filter(({ isPending }) => isPending).length);
  return (
    <div className="toolbar">
      <span>
        <strong>
          {plural(records, 'record')} in {plural(buckets.length, 'bucket')}.
        </strong>{' '}
        {merged === 0
          ? 'No read needs a merge.'
          : `${formatShare(merged, records)} of them lie in files whose keys overlap, and are merged whenever they are read.`}
        {pending > 0 && ` As in Paimon, reads leave out ${plural(pending, 'file')} that compaction has yet to take in.`}
      </span>
    </div>
  );
}

function Buckets({ buckets }: { buckets: Bucket[] }): ReactElement {
  const groups = useGroups().data;
  const opened = useMemo(() => groups && new Set(groups.opened.flat()), [groups]);
  const file = useApp(({ selection }) => (selection?.kind === 'level-file' ? selection.file : undefined));
  const [picked, choose] = useState<number>();
  const usual = useMemo(() => mostTelling(buckets, opened ?? undefined), [buckets, opened]);
  const holding = buckets.findIndex(({ files }) => files.some(({ id }) => id === file));
  const chosen = picked ?? (holding >= 0 ? holding : usual);
  const figure = (title: string, width: number, of: (bucket: Bucket) => string): TableColumn => ({
    title,
    width,
    alignsEnd: true,
    cell: (row) => of(buckets[row]),
  });
  const columns: TableColumn[] = [
    {
      title: 'Bucket',
      width: 150,
      grows: true,
      cell: (row) => <span className="clip">{bucketName(buckets[row])}</span>,
    },
    figure('Runs to merge', 104, (bucket) => (runsOf(bucket) > 1 ? formatCount(runsOf(bucket)) : '')),
    figure('Merged on read', 112, (bucket) => formatShare(mergedOf(bucket), recordsOf(bucket))),
    figure('Records', 96, (bucket) => formatCount(recordsOf(bucket))),
    figure('Size', 80, ({ files }) => formatBytes(sumOf(files, ({ bytes }) => bytes))),
    figure(
      'Files opened',
      104,
      ({ files }) => `${formatCount(files.filter(({ id }) => opened?.has(id)).length)} of ${formatCount(files.length)}`,
    ),
  ];
  return (
    <div className="fill">
      <Summary buckets={buckets} />
      <div className="bucket-list fill" style={{ height: ROW_PIXELS * (buckets.length + 1) + 6 }}>
        <RowTable
          label="Buckets"
          rowHeight={ROW_PIXELS}
          rowCount={buckets.length}
          startRow={chosen}
          columns={columns}
          selectedRow={chosen}
          onSelect={choose}
        />
      </div>
      <Levels bucket={buckets[chosen]} opened={opened ?? undefined} />
    </div>
  );
}

export function BucketsView(): ReactElement {
  const query = useBuckets();
  return (
    <Loaded query={query} waiting="Reading the manifests…">
      {(buckets) =>
        buckets.length === 0 ? (
          <Notice title="This snapshot has no data files" />
        ) : (
          <Buckets key={query.dataUpdatedAt} buckets={buckets} />
        )
      }
    </Loaded>
  );
}
