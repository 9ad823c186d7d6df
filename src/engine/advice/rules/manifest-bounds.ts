// Files that were opened only to learn from their footers what the manifests could have said.
import { sumOf } from '../../base/collections';
import { formatCount, plural } from '../../base/quantities';
import type { DataType } from '../../data/types';
import { testedSlot } from '../../query/plan';
import { requiredTerms } from '../estimates';
import { groupCosts, groupEvidence, meanFooterBytes, openedFiles } from '../group-costs';
import { isRead, reasonFor } from '../seen-file';
import type { Fault, Rule } from '../study';

/** Of some others, no setting makes a manifest's bounds trusted. */
const canBeBounded = (type: DataType): boolean =>
  ['int', 'decimal', 'date', 'string'].includes(type.kind) || (type.kind === 'timestamp' && !type.wide);

export const missingManifestBounds: Rule = (study) => {
  const { info, scan } = study;
  if (info.kind !== 'lake' || info.branch === undefined || info.merge) return [];
  const faults = requiredTerms(study).flatMap((term): Fault[] => {
    const slot = testedSlot(term);
    if (slot === undefined || !study.isPlain(slot)) return [];
    const { name, type, path } = scan.query.columns[slot];
    if (!canBeBounded(type) || (info.format === 'Paimon' && path.length > 1)) return [];
    const unbounded = study.groups.filter(
      ({ evidence }) => isRead(evidence) && reasonFor(evidence, term, 'file-group') === 'no-bounds',
    );
    const ids = new Set(unbounded.flatMap(({ files }) => files.map(({ id }) => id)));
    const sampled = study.files.filter((file) => ids.has(file.id ?? '') && file.leavesOf([slot]).length > 0);
    const inVain = sampled.filter(({ units }) =>
      units.every((unit) =>
        ['ends-before', 'starts-after', 'falls-between'].includes(reasonFor(unit, term, 'statistics') ?? ''),
      ),
    );
    const unmatched = unbounded.filter(({ evidence }) => evidence.matchedRows === 0);
    if (inVain.length === 0 || unmatched.length === 0) return [];
    const groups = Math.min(unmatched.length, (unbounded.length * inVain.length) / sampled.length);
    const spared = (groups * sumOf(unmatched, (group) => openedFiles(study, group).length)) / unmatched.length;
    return [
      {
        kind: 'no-statistics',
        columns: [name],
        title: `The manifests have no min and max of ${name}`,
        detail:
          `So ${plural(ids.size, 'file')} could not be ruled out unopened. ` +
          `The footers of ${formatCount(inVain.length)} in a sample of ${formatCount(sampled.length)} then ruled out all their rows.`,
        stake: { requests: spared, bytes: spared * meanFooterBytes(study), ofBytes: groupCosts(study).totalBytes },
        assumption: 'Each file that is left unopened saves one request and one footer.',
        evidence: [groupEvidence(unmatched[0], `The manifest’s verdict on ${name}`)],
        fix: { kind: 'statistics', column: study.pathOf(slot), isInt96: false, inManifests: true },
      },
    ];
  });
  return [...new Map(faults.map((fault) => [fault.columns[0], fault])).values()];
};
