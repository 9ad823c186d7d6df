// The parts of a saved scan name each other by position. The views trust those positions, so they are checked here.
import type { TermCheck } from '../../profile/evidence';
import type { Judged } from '../../scan/reports/report';
import type { SavedScan } from './document';
import type { SavedFile } from './files';
import { must } from './shape';
import type { SavedTable } from './table';

const areBelow = (indexes: Iterable<number>, count: number): boolean => [...indexes].every((index) => index < count);
const haveLength = (length: number, ...lists: ArrayLike<unknown>[]): boolean =>
  lists.every((list) => list.length === length);

function checkTerms({ terms }: Judged, checks: readonly Pick<TermCheck, 'term'>[]): void {
  must(
    checks.every(({ term }) => term < terms.length),
    'a verdict is on a term that is not there',
  );
}

function checkJudged(report: Judged): void {
  must(
    report.terms.every(({ id }, i) => id === i) && report.units.every(({ index }, i) => index === i),
    'its terms or units are out of order',
  );
  for (const { checks, pageChecks } of report.units) {
    checkTerms(report, [...checks, ...pageChecks]);
    must(
      pageChecks.every(({ firstRows, reasons }) => firstRows.length === reasons.length),
      'the pages and their verdicts differ in number',
    );
  }
}

function checkFile({ info, pruning, layout, chunks }: SavedFile): void {
  checkJudged(pruning);
  const leafCount = info.file.leaves.length;
  const leaves = [
    ...pruning.leaves,
    ...pruning.terms.flatMap((term) => term.leaves),
    ...info.fieldLeaves.flat(),
    ...chunks.map(({ leaf }) => leaf),
  ];
  must(areBelow(leaves, leafCount) && areBelow(layout?.leaves ?? [], leafCount), 'it names a column that is not there');
  must(
    pruning.units.length + (pruning.unlisted?.units ?? 0) === info.units.length &&
      pruning.chunkBytes.length === pruning.units.length * pruning.leaves.length,
    'a file and its evidence differ in size',
  );
  must(
    chunks.every(({ unit, pages, holdsResult }) => unit < pruning.units.length && pages.length === holdsResult.length),
    'a list of pages does not fit its file',
  );
  must(
    !layout || (layout.totals.length === leafCount && areBelow(layout.units, info.units.length)),
    'a layout does not fit its file',
  );
}

function checkTable({ pruning }: SavedTable): void {
  if (!pruning) return;
  checkJudged(pruning);
  const { units, names, fileCounts, unitBytes, opened, manifests } = pruning;
  must(haveLength(units.length, names, fileCounts, unitBytes, opened), 'the lists of groups differ in length');
  for (const { checks } of manifests) checkTerms(pruning, checks);
}

export function checkReferences({ table, files, profile: { timeline } }: SavedScan): void {
  must(table !== undefined || (files.length === 1 && files[0].id === ''), 'it describes no source');
  must(
    timeline.splits.every(({ worker }) => worker < timeline.busy.length),
    'a split is of a worker that is not there',
  );
  if (table) checkTable(table);
  files.forEach(checkFile);
}
