import type { ReactElement, ReactNode } from 'react';
import type { UnitEvidence } from '../../engine/profile/evidence';
import type { GroupReport } from '../../engine/scan/reports/report';
import type { DataFile } from '../../engine/tables/lake';
import type { IndexCheck } from '../../engine/tables/stitch/indexes';
import type { TableInfo } from '../../engine/tables/table';
import { Facts } from '../parts/facts';
import { formatBytes, formatCount, formatRows, plural, shortFileName } from '../parts/format';
import { Loaded } from '../parts/states/loaded';
import { indexName } from '../providers/coverage';
import { fateLabel, levelName } from '../pruning/fates';
import { unitSentence } from '../pruning/sentences';
import { useGroupDeletes, useGroupFiles, useGroups } from '../state/lake-queries';
import { DeleteCard, FileCard, FileCards } from './file-card';
import { GoTo, Heading, Section } from './panel';
import { TermChecks } from './unit-panel';

function WithReport({ children }: { children: (report: GroupReport) => ReactNode }): ReactElement {
  return (
    <Loaded query={useGroups()} waiting="Gathering the evidence…">
      {(report) => report && children(report)}
    </Loaded>
  );
}

/** What the levels' verdicts leave out: which index answered, and with how many rows. */
function IndexesAsked({ report: { terms }, unit }: { report: GroupReport; unit: UnitEvidence }): ReactNode {
  const checks = unit.checks.filter(
    (check): check is IndexCheck => check.level === 'global-index' || check.level === 'file-index',
  );
  const cards = checks.map(({ term, level, kind, listedRows, note }) => (
    <li key={`${level} ${term}`} className={listedRows === undefined ? 'file-card idle' : 'file-card'}>
      <div className="row">
        <strong>{kind === undefined ? levelName(level) : indexName(kind)}</strong>
        <span className="small muted push">
          {listedRows === undefined
            ? 'rules out no row'
            : `leaves ${formatCount(listedRows)} of ${plural(unit.rowCount, 'row')}`}
        </span>
      </div>
      {note && <p>{note}</p>}
      <span className="small muted">
        {levelName(level)} · <code>{terms[term].text}</code>
      </span>
    </li>
  ));
  return (
    cards.length > 0 && (
      <Section title="Indexes">
        <FileCards label="Indexes" cards={cards} />
      </Section>
    )
  );
}

function Group({ table, report, group }: { table: TableInfo; report: GroupReport; group: number }): ReactElement {
  const [unit, { key, firstRowId, partition, runs }, opened] = [
    report.units[group],
    report.names[group],
    new Set(report.opened[group]),
  ];
  const isRead = ({ id, sidecar = id }: DataFile): boolean => opened.has(id) || opened.has(sidecar);
  const files = useGroupFiles(group).data?.toSorted((a, b) => Number(isRead(b)) - Number(isRead(a))) ?? [];
  const deletes = useGroupDeletes(group).data ?? [];
  const cards = files.map((file) => (
    <FileCard
      key={file.id}
      file={file}
      title={opened.has(file.id) ? 'Opened' : isRead(file) ? 'Read from its row sidecar' : 'Not opened'}
      isIdle={!isRead(file)}
    />
  ));
  return (
    <>
      <Heading kind={fateLabel(unit.fate)}>Group {group}</Heading>
      <p>{unitSentence(report, unit)}</p>
      <Facts
        facts={{
          Partition: partition !== '' && <code>{partition}</code>,
          'Row ids': firstRowId !== undefined && formatRows(firstRowId, unit.rowCount),
          'Sorted runs': runs !== undefined && formatCount(runs),
          [runs === undefined ? 'Rows' : 'Records']: unit.rowCount > 0 ? formatCount(unit.rowCount) : 'not counted',
          Deleted: Boolean(unit.removed?.deleted) && formatCount(unit.removed?.deleted ?? 0),
          'Merged away': Boolean(unit.removed?.merged) && formatCount(unit.removed?.merged ?? 0),
          'See it in': table.kind === 'lake' && table.isStitched && (
            <GoTo view="providers" selection={{ kind: 'provider', range: key }}>
              Providers
            </GoTo>
          ),
        }}
      />
      <TermChecks terms={report.terms} unit={unit} />
      <IndexesAsked report={report} unit={unit} />
      <Section title={plural(report.fileCounts[group], 'file')}>
        <FileCards label="Files" cards={cards} />
      </Section>
      {deletes.length > 0 && (
        <Section title="Deletes that apply">
          <FileCards
            label="Deletes"
            cards={deletes.map((source) => (
              <DeleteCard key={source.id} source={source} />
            ))}
          />
        </Section>
      )}
    </>
  );
}

export function GroupPanel({ table, group }: { table: TableInfo; group: number }): ReactElement {
  return <WithReport>{(report) => <Group table={table} report={report} group={group} />}</WithReport>;
}

export function ManifestPanel({ index }: { index: number }): ReactElement {
  return (
    <WithReport>
      {({ manifests, terms }) => {
        const { name, isRead, bytes, addedFiles, keptFiles, removedFiles, holdsDeletes, because, checks } =
          manifests[index];
        const why =
          because ?? (isRead ? 'its bounds do not rule it out' : 'no row of the files that it lists can match');
        return (
          <>
            <Heading kind={holdsDeletes ? 'Delete manifest' : 'Manifest'}>
              <code title={name}>{shortFileName(name)}</code>
            </Heading>
            <p>{`${isRead ? 'Read' : 'Skipped'}: ${why}.`}</p>
            <Facts
              facts={{
                Adds: plural(addedFiles, 'file'),
                Keeps: keptFiles !== undefined && plural(keptFiles, 'file'),
                Removes: plural(removedFiles, 'file'),
                Size: formatBytes(bytes),
              }}
            />
            <TermChecks terms={terms} unit={{ checks, pageChecks: [] }} />
          </>
        );
      }}
    </WithReport>
  );
}
