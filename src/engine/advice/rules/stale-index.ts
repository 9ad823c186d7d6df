// Global indexes that can no longer answer for their rows.
import { groupBy, sumOf } from '../../base/collections';
import { formatShare, plural } from '../../base/quantities';
import { type Slot, testedSlot } from '../../query/plan';
import { quoteIdentifier } from '../../query/sql/tokens';
import type { IndexCheck } from '../../tables/stitch/indexes';
import { holds } from '../../tables/outline/version-stack';
import { hitShare } from '../estimates';
import { groupCosts, groupEvidence, openedFiles } from '../group-costs';
import type { Fault, Rule, Study } from '../study';

const titleOf = (kind: string, column: string): string => `The ${kind} index on ${column} is stale`;

/** Those that this query asked, and had to do without. */
function refused(study: Study): Fault[] {
  const { terms } = study.scan.query;
  const refusals = study.groups.flatMap((group) =>
    (group.evidence.checks as IndexCheck[])
      .filter(({ reason }) => reason === 'stale-index')
      .map((check) => ({ group, check, slot: testedSlot(terms[check.term]) as Slot })),
  );
  return Array.from(
    groupBy(refusals, ({ slot }) => slot),
    ([slot, same]): Fault => {
      const { bytesOf, totalBytes } = groupCosts(study);
      const groups = [...new Set(same.map(({ group }) => group))];
      const inVain = groups.filter(({ evidence }) => evidence.matchedRows === 0);
      const [name, { kind: indexKind = 'btree', note = '' }] = [study.nameOf(slot), same[0].check];
      return {
        kind: 'stale-index',
        columns: [name],
        title: titleOf(indexKind, name),
        detail:
          `The query could not use it in ${plural(groups.length, 'range')}, and searched the files. ${note}`.trim(),
        stake: {
          bytes: sumOf(groups, (group) => bytesOf(group) * (1 - hitShare(group.evidence))),
          ofBytes: totalBytes,
          requests: sumOf(inVain, (group) => openedFiles(study, group).length),
        },
        assumption: 'A fresh index leaves only the pages that hold a match. Its own reads are not counted.',
        evidence: [groupEvidence(inVain.at(0) ?? groups[0], 'The index’s verdict on one range')],
        fix: { kind: 'rebuild-index', column: study.pathOf(slot), indexKind },
      };
    },
  );
}

/** Those that the table's map shows, whatever the query. */
function mappedAsStale({ mapped, info }: Study): Fault[] {
  if (!mapped?.map.indexes) return [];
  const { map, health } = mapped;
  const { indexes = [] } = map;
  const spans = map.ranges.flatMap((range) =>
    (range.coverage ?? [])
      .filter(({ freshness, index }) => freshness === 'stale' && indexes[index].isSearchable)
      .map((coverage) => ({ range, coverage, index: indexes[coverage.index] })),
  );
  return Array.from(groupBy(spans, ({ index }) => `${index.field} ${index.kind}`).values(), (same): Fault => {
    const [{ range: first, coverage, index }] = same;
    const field = info.fields[index.field].name;
    const [name, column] = [quoteIdentifier(field), map.columns.findIndex(({ path }) => path[0] === index.field)];
    const providerBytes = (range: typeof first): number => {
      const provider = range.files.find((file) => holds(map, file, column));
      return provider ? health.bytesIn(provider, column) : 0;
    };
    const ranges = [...new Set(same.map(({ range }) => range))];
    const rows = sumOf(same, (span) => span.coverage.end - span.coverage.start);
    return {
      kind: 'stale-index',
      columns: [name],
      title: titleOf(index.kind, name),
      detail: `It is out of date for ${formatShare(rows, health.rangeRows)} of the rows, in ${plural(ranges.length, 'range')}. ${coverage.because}`,
      stake: {
        bytes: sumOf(ranges, providerBytes),
        ofBytes: sumOf(map.ranges, providerBytes),
        requests: ranges.length,
      },
      assumption: `The figures are for a lookup of one value of ${name}, which must now search those ranges.`,
      evidence: [
        {
          label: 'The index over one range',
          view: 'providers',
          selection: { kind: 'provider', range: first.key, path: [index.field] },
        },
      ],
      fix: { kind: 'rebuild-index', column: [field], indexKind: index.kind },
    };
  });
}

export const staleIndexes: Rule = (study) => {
  const asked = refused(study);
  const { query } = study.scan;
  // Of a column that the query tests, its own evidence says more than the map.
  const tested = new Set(query.terms.flatMap((term) => testedSlot(term) ?? []).map((slot) => study.nameOf(slot)));
  return [...asked, ...mappedAsStale(study).filter(({ columns }) => !tested.has(columns[0]))];
};
