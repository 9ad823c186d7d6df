import type { ReactElement, ReactNode } from 'react';
import { sumOf } from '../../engine/base/collections';
import type { Scalar } from '../../engine/data/scalar';
import type { DataType } from '../../engine/data/types';
import type { ByteRange } from '../../engine/io/store';
import { type Bounds, REASONS, type UnitEvidence } from '../../engine/profile/evidence';
import type { PruningReport } from '../../engine/scan/reports/report';
import type { FileTableInfo } from '../../engine/tables/table';
import type { ChunkDetail } from '../../worker/protocol';
import { Facts } from '../parts/facts';
import { formatBound, formatBytes, formatCount, formatRows } from '../parts/format';
import { Loaded } from '../parts/states/loaded';
import { termOnLeaf } from '../pruning/bounds-bar';
import { bytesFetched, findPage, type PageFate, pageFates, pageLevelOf, pageReasons } from '../pruning/fates';
import { boundSentence, BY_CACHE, fill, termSentence, unitSentence } from '../pruning/sentences';
import { useChunk, useSay } from '../state/queries';
import type { ChunkSelection } from '../state/selection';
import { GoTo, Heading, Section } from './panel';
import { RequestLinks } from './request-panel';
import { Check, TermCard, TermChecks } from './unit-panel';

interface Props {
  table: FileTableInfo;
  report: PruningReport;
  selection: ChunkSelection;
}

function boundFacts(type: DataType, { min, max, nulls }: Bounds): Record<string, ReactNode> {
  const bound = (value: Scalar | undefined): ReactNode =>
    value !== undefined && <code>{formatBound(type, value)}</code>;
  return { Min: bound(min), Max: bound(max), Nulls: nulls !== undefined && formatCount(nulls) };
}

function pageSentence(fate: PageFate, report: PruningReport, unit: UnitEvidence): ReactNode {
  if (fate === 'not-projected') return 'Not read: the query does not name this column.';
  if (fate === 'read') return 'Read: it was fetched and decoded, because the query needed rows in it.';
  if (unit.fate !== 'read')
    return (
      <>
        {fill('Its whole {unit} went unread.')} {unitSentence(report, unit)}
      </>
    );
  if (fate === 'page-index') return fill('Skipped: the {pageIndex} proves that none of its rows can match.');
  if (fate === 'bloom') return 'Skipped: its bloom filters prove that none of its rows can match.';
  if (fate === 'condition-cache') return `Skipped: ${BY_CACHE}`;
  if (fate === 'top-n') return <>Skipped. {boundSentence(report, unit)}</>;
  if (fate === 'not-shown')
    return 'Not read yet: it holds rows of the result, and is fetched when the grid shows them.';
  if (fate === 'not-needed') return 'Not read: the result needs none of its values, so it was never decoded.';
  return 'Not reached: the scan has not needed these rows, or stopped before them.';
}

function PagePanel({
  table,
  report,
  selection,
  chunk,
  index,
}: Props & { chunk: ChunkDetail; index: number }): ReactElement {
  const say = useSay();
  const { leaf } = selection;
  const unit = report.units[selection.unit];
  const page = chunk.pages[index];
  const { name, type } = table.file.leaves[leaf];
  const reasons = page.firstRow === undefined ? [] : pageReasons(unit, page.firstRow);
  return (
    <>
      <Heading kind={say(`{Unit} ${unit.index}`)}>
        {say('{Page}')} {index} of <code>{name}</code>
      </Heading>
      <p>{pageSentence(pageFates(report, unit, leaf, chunk)[index], report, unit)}</p>
      {reasons.map(({ term: id, reason }) => {
        const term = report.terms[id];
        const other = {
          kind: 'chunk',
          unit: unit.index,
          leaf: term.leaves[0],
          page: { row: page.firstRow ?? 0 },
        } as const;
        return (
          <TermCard key={id} term={term}>
            <Check level={pageLevelOf(reason)} verdict={REASONS[reason]}>
              {term.leaves[0] === leaf ? (
                termSentence(termOnLeaf(term, name, type), reason, page)
              ) : (
                <GoTo view="pruning" selection={other}>
                  See the {say('{page}')} of {term.column?.name} where these rows start
                </GoTo>
              )}
            </Check>
          </TermCard>
        );
      })}
      <Facts
        facts={{
          Rows: page.firstRow !== undefined && formatRows(unit.firstRow + page.firstRow, page.rowCount ?? 0),
          ...boundFacts(type, page),
          Size: formatBytes(page.end - page.start),
          Offset: (
            <GoTo view="layout" selection={selection}>
              {formatCount(page.start)}
            </GoTo>
          ),
        }}
      />
      <RequestLinks range={page} />
    </>
  );
}

function WholeChunk({ table, report, selection, chunk }: Props & { chunk: ChunkDetail }): ReactElement {
  const say = useSay();
  const { leaf } = selection;
  const unit = report.units[selection.unit];
  const { name, type } = table.file.leaves[leaf];
  const size = sumOf<ByteRange>(chunk.streams ?? [chunk], ({ start, end }) => end - start);
  return (
    <>
      <Heading kind={say(`{Unit} ${unit.index}`)}>
        <code>{name}</code>
      </Heading>
      <p>{unitSentence(report, unit)}</p>
      <TermChecks terms={report.terms.filter(({ leaves }) => leaves.includes(leaf))} unit={unit} />
      <Section title={say('{Chunk}')}>
        <Facts
          facts={{
            Fetched: `${formatBytes(Math.min(size, bytesFetched(unit, leaf)))} of ${formatBytes(size)}`,
            ...boundFacts(type, chunk),
            Values: chunk.valueCount !== undefined && formatCount(chunk.valueCount),
            Codec:
              chunk.uncompressedBytes === undefined
                ? chunk.codec
                : `${chunk.codec}, from ${formatBytes(chunk.uncompressedBytes)}`,
            Encodings: chunk.encodings.join(', '),
            Dictionary: chunk.dictionaryBytes !== undefined && formatBytes(chunk.dictionaryBytes),
            'Bloom filter': chunk.hasBloom ? 'yes' : 'none',
            [say('{PageIndex}')]: chunk.hasPageIndex ? 'yes' : 'none',
            Offset: (
              <GoTo view="layout" selection={selection}>
                {formatCount(chunk.start)}
              </GoTo>
            ),
          }}
        />
      </Section>
      {chunk.streams && chunk.streams.length > 0 && (
        <Section title={say('{Piece}s')}>
          <Facts
            facts={Object.fromEntries(chunk.streams.map(({ name, start, end }) => [name, formatBytes(end - start)]))}
          />
        </Section>
      )}
      <RequestLinks range={chunk} />
    </>
  );
}

export function ChunkPanel(props: Props): ReactElement {
  const say = useSay();
  const { unit, leaf, page } = props.selection;
  return (
    <Loaded query={useChunk(unit, leaf)} waiting={say('Listing the {page}s…')}>
      {(chunk) => {
        const index = findPage(chunk, page);
        return index < 0 ? (
          <WholeChunk {...props} chunk={chunk} />
        ) : (
          <PagePanel {...props} chunk={chunk} index={index} />
        );
      }}
    </Loaded>
  );
}
