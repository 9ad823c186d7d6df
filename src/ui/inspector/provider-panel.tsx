import type { ReactElement, ReactNode } from 'react';
import { toFailure } from '../../engine/base/failure';
import type { RowRanges } from '../../engine/data/row-ranges';
import type { MappedFile, MappedRange } from '../../engine/tables/lake';
import { Facts } from '../parts/facts';
import { FailureCard } from '../parts/states/failure-card';
import { formatBytes, formatCount, formatList, formatRows, plural } from '../parts/format';
import { Loaded } from '../parts/states/loaded';
import { type Cover, coversOf, FreshnessBadge, indexName } from '../providers/coverage';
import { type Overlay, useOverlay } from '../providers/overlay';
import { columnAt, type Standing, standingOf, versionsOf } from '../../engine/tables/outline/version-stack';
import { fateLabel } from '../pruning/fates';
import { type TableMap, useDeletedRows, useRangeMap } from '../state/lake-queries';
import { FileCard, FileCards } from './file-card';
import { GoTo, Heading, Section } from './panel';

const MAX_DELETED_RUNS = 12;

const TITLES: Record<Standing, string> = {
  provides: 'Provider',
  'in part': 'Provides some rows',
  shadowed: 'Shadowed',
};

function deletedText(rows: RowRanges, firstRowId: number): string {
  const runs = Array.from({ length: Math.min(rows.length / 2, MAX_DELETED_RUNS) }, (_, i) =>
    formatRows(firstRowId + rows[2 * i], rows[2 * i + 1] - rows[2 * i]),
  );
  return runs.join('; ') + (rows.length / 2 > runs.length ? '; …' : '');
}

function detailsOf(range: MappedRange, file: MappedFile, overlay: Overlay | undefined): (string | false | undefined)[] {
  return [
    file.rowCount < range.rowCount && `row ids ${formatRows((range.firstRowId ?? 0) + file.start, file.rowCount)}`,
    range.files[range.anchor] === file && 'the anchor',
    overlay?.opened.has(file.id) && 'opened by the query',
    file.sidecar !== undefined && overlay?.opened.has(file.sidecar) && 'its sidecar was read by the query',
  ];
}

interface Props {
  map: TableMap;
  range: MappedRange;
  overlay: Overlay | undefined;
}

function ColumnStack({ map, range, overlay, column }: Props & { column: number }): ReactElement {
  const { isPartitionKey, isNullable } = map.columns[column];
  const versions = versionsOf(map, range, column);
  if (isPartitionKey)
    return <p>It is a partition key, so its value comes from the manifest, and no file is read for it.</p>;
  if (versions.length === 0)
    return (
      <p>
        No file of this range holds it, so{' '}
        {isNullable ? 'it is NULL in every row' : 'reading it is an error: it is NOT NULL'}.
      </p>
    );
  const cards = versions.flatMap((files, depth) =>
    files.map((file) => {
      const standing = standingOf(versions, depth, file);
      const changedAt = file.columnSequences?.[map.columnSets[file.columnSet].columns.indexOf(column)];
      const details = [
        changedAt !== undefined && `this column last changed at ${formatCount(changedAt)}`,
        ...detailsOf(range, file, overlay),
      ];
      return (
        <FileCard
          key={file.id}
          file={file}
          title={TITLES[standing]}
          isIdle={standing === 'shadowed'}
          details={details}
        />
      );
    }),
  );
  return (
    <Section title={plural(versions.length, 'version')}>
      {versions.length > 1 && versions[0][0].role === 'blob' && (
        <p>Each row takes its newest BLOB that is not a placeholder.</p>
      )}
      <FileCards label="Versions" cards={cards} />
    </Section>
  );
}

function RangeFiles({ map, range, overlay }: Props): ReactElement {
  const cards = range.files.map((file) => {
    const { columns, dropped } = map.columnSets[file.columnSet];
    const names = [
      ...columns.map((column) => map.columns[column].name),
      ...(dropped > 0 ? [plural(dropped, 'dropped column')] : []),
    ];
    return <FileCard key={file.id} file={file} title={formatList(names)} details={detailsOf(range, file, overlay)} />;
  });
  return (
    <Section title={plural(cards.length, 'file')}>
      <FileCards label="Files" cards={cards} />
    </Section>
  );
}

function IndexCard({ map, range, cover }: Pick<Props, 'map' | 'range'> & { cover: Cover }): ReactElement {
  const { index, freshness, because, start, end } = cover;
  const column = map.columns.find(({ path }) => path[0] === index.field)?.storedPath[0];
  const use = !index.isSearchable
    ? 'Queries here do not use this kind of index.'
    : freshness === 'fresh'
      ? 'A filter on the column can look these rows up.'
      : 'So these rows are scanned.';
  return (
    <li className="file-card">
      <div className="row">
        <strong className="clip">
          {indexName(index.kind)} on <code>{column}</code>
        </strong>
        <FreshnessBadge freshness={freshness} />
      </div>
      <p>
        {because} {use}
      </p>
      <span className="small muted">
        {[
          end - start < range.rowCount &&
            `here, only row ids ${formatRows((range.firstRowId ?? 0) + start, end - start)}`,
          `spans row ids ${formatRows(index.firstRowId, index.rowCount)}`,
          `${formatBytes(index.bytes)} in ${plural(index.fileCount, 'file')}`,
        ]
          .filter(Boolean)
          .join(' · ')}
      </span>
    </li>
  );
}

/** `column` is -1 for the whole range. */
function Indexes({ map, range, column }: Pick<Props, 'map' | 'range'> & { column: number }): ReactNode {
  const field = column < 0 ? undefined : map.columns[column].path[0];
  if (!map.indexes?.some((index) => field === undefined || index.field === field)) return null;
  const cards = coversOf(map, range, column).map((cover, i) => (
    <IndexCard key={i} map={map} range={range} cover={cover} />
  ));
  return (
    <Section title="Global indexes">
      {cards.length > 0 ? (
        <FileCards label="Global indexes" cards={cards} />
      ) : (
        <p>No index spans these rows, so a filter scans them.</p>
      )}
    </Section>
  );
}

function Range({ map, index, column }: { map: TableMap; index: number; column: number }): ReactElement {
  const range = map.ranges[index];
  const { firstRowId = 0, rowCount, partition, problem } = range;
  const [overlay, deleted] = [useOverlay(map), useDeletedRows(map, index)];
  const group = overlay?.groupOf(range);
  const fate = overlay && fateLabel(overlay.fateOf(range));
  return (
    <>
      <Heading kind={`Row ids ${formatRows(firstRowId, rowCount)}`}>
        {column < 0 ? 'The whole range' : <code>{map.columns[column].name}</code>}
      </Heading>
      {problem && <FailureCard failure={{ ...problem, object: undefined }} />}
      {deleted.error && <FailureCard failure={toFailure(deleted.error)} />}
      <Facts
        facts={{
          Partition: partition !== '' && <code>{partition}</code>,
          Rows: formatCount(rowCount),
          'Deleted ids': deleted.data && deletedText(deleted.data, firstRowId),
          Query:
            group === undefined ? (
              fate
            ) : (
              <GoTo view="pruning" selection={{ kind: 'group', group }}>
                {fate}
              </GoTo>
            ),
        }}
      />
      {column < 0 || problem ? (
        <RangeFiles map={map} range={range} overlay={overlay} />
      ) : (
        <ColumnStack map={map} range={range} overlay={overlay} column={column} />
      )}
      <Indexes map={map} range={range} column={column} />
    </>
  );
}

export function ProviderPanel({ rangeKey, path }: { rangeKey: string; path: number[] | undefined }): ReactElement {
  return (
    <Loaded query={useRangeMap()} waiting="Reading the manifests…">
      {(map) => {
        const index = map.ranges.findIndex(({ key }) => key === rangeKey);
        return index < 0 ? (
          <Heading kind="Range">Not in this snapshot</Heading>
        ) : (
          <Range map={map} index={index} column={columnAt(map, path)} />
        );
      }}
    </Loaded>
  );
}
