// What became of each row group, chunk and page, looked up in the scan's evidence.
import { partitionPoint } from '../../engine/base/search';
import { clip, countRows, type RowRanges, touches } from '../../engine/data/row-ranges';
import type { PageDescription } from '../../engine/formats/description';
import {
  type PruningLevel,
  type Reason,
  REASON_CODES,
  REASONS,
  type UnitEvidence,
  type UnitFate,
} from '../../engine/profile/evidence';
import type { PruningReport } from '../../engine/scan/reports/report';
import type { ChunkDetail } from '../../worker/protocol';
import type { Paint } from '../parts/pictures/legend';
import { sayUsual } from '../parts/nouns';
import { FATE_TONES } from '../parts/pictures/tones';
import type { PageLocator } from '../state/selection';

export type PageFate = UnitFate | 'not-needed' | 'not-shown' | 'not-projected';

const LEVEL_NAMES: Record<PruningLevel, string> = {
  manifest: 'Manifests',
  partition: 'Partition',
  bucket: 'Bucket',
  'file-group': 'File statistics',
  'global-index': 'Global index',
  'file-index': 'File index',
  statistics: 'Statistics',
  dictionary: 'Dictionary',
  bloom: 'Bloom filter',
  'page-index': '{PageIndex}',
  'condition-cache': 'Condition cache',
  'top-n': 'Top-N bound',
};

export const levelName = (level: PruningLevel, say = sayUsual): string => say(LEVEL_NAMES[level]);

export function isSkipped(fate: string): fate is PruningLevel {
  return fate in LEVEL_NAMES;
}

export function fateLabel(fate: PageFate, say = sayUsual): string {
  if (isSkipped(fate)) return `Skipped: ${fate === 'top-n' ? 'top-N bound' : levelName(fate, say).toLowerCase()}`;
  const labels = {
    read: 'Read',
    metadata: 'From metadata',
    'not-reached': 'Not reached',
    'not-needed': 'Not needed',
    'not-shown': 'Not shown yet',
    'not-projected': 'Not in the query',
  };
  return labels[fate];
}

export function fatePaint(fate: PageFate): Paint {
  if (fate === 'not-needed' || fate === 'not-shown') return { tone: 'data', fill: 'pale' };
  if (fate === 'not-reached' || fate === 'not-projected') return { tone: 'idle', fill: 'outline' };
  return { tone: FATE_TONES[fate], fill: fate === 'read' ? 'solid' : fate === 'metadata' ? 'pale' : 'hatched' };
}

export function bytesFetched(unit: UnitEvidence, leaf: number): number {
  return countRows(unit.reads.find((read) => read.leaf === leaf)?.fetched ?? []);
}

/** Statistics proved that every row matches, so the filter read none of it. */
export function matchedByProof(
  { fate, checks, rowCount, matchedRows }: UnitEvidence,
  terms: PruningReport['terms'],
): boolean {
  const isProved = (id: number): boolean => checks.some(({ term, reason }) => term === id && REASONS[reason] === 'all');
  return fate === 'read' && matchedRows === rowCount && terms.length > 0 && terms.every(({ id }) => isProved(id));
}

/** A group whose own files' indexes left no row to test. */
export function isRuledOutInside({ fate, removed = {}, filteredRows, matchedRows }: UnitEvidence): boolean {
  const byIndexes = Object.entries(removed).some(
    ([stage, rows]) => stage !== 'deleted' && stage !== 'merged' && rows > 0,
  );
  return fate === 'read' && byIndexes && filteredRows + matchedRows === 0;
}

/** Whether some term had nothing to speak for or against it at any level. */
export function wasUnchecked({ checks, pageChecks }: UnitEvidence, terms: PruningReport['terms']): boolean {
  const wasJudged = (id: number): boolean =>
    checks.some(({ term, reason }) => term === id && REASONS[reason] !== 'unknown') ||
    pageChecks.some(
      ({ term, reasons }) => term === id && reasons.some((code) => REASONS[REASON_CODES[code]] !== 'unknown'),
    );
  return terms.length > 0 && !terms.some(({ id }) => wasJudged(id));
}

export function pageFates(report: PruningReport, unit: UnitEvidence, leaf: number, chunk: ChunkDetail): PageFate[] {
  const decoded = new Set(unit.reads.find((read) => read.leaf === leaf)?.pages);
  const isProjected = report.leaves.includes(leaf);
  return chunk.pages.map(({ start, id = start, firstRow = 0, rowCount = unit.rowCount }, page): PageFate => {
    if (decoded.has(id)) return 'read';
    if (!isProjected) return 'not-projected';
    if (unit.fate !== 'read') return unit.fate;
    const covered = (rows: RowRanges): number => countRows(clip(rows, firstRow, firstRow + rowCount));
    const byIndex = covered(unit.skippedByPageIndex);
    if (byIndex === rowCount) return 'page-index';
    const byBloom = byIndex + covered(unit.skippedByBloom);
    if (byBloom === rowCount) return 'bloom';
    const byCache = byBloom + covered(unit.skippedByCache);
    if (byCache === rowCount) return 'condition-cache';
    if (byCache + covered(unit.skippedByBound) === rowCount) return 'top-n';
    if (chunk.holdsResult[page]) return 'not-shown';
    return touches(unit.visited, firstRow, firstRow + rowCount) ? 'not-needed' : 'not-reached';
  });
}

/** Each term's reason for the page of its own column that holds `row`. */
export function pageReasons({ pageChecks }: UnitEvidence, row: number): { term: number; reason: Reason }[] {
  return pageChecks.map(({ term, firstRows, reasons }) => ({
    term,
    reason: REASON_CODES[reasons[partitionPoint(firstRows.length, (page) => firstRows[page] > row) - 1]],
  }));
}

/** Where each page has a bloom filter of its own, a page's reason may come from that. */
export const pageLevelOf = (reason: Reason): PruningLevel => (reason.endsWith('-bloom') ? 'bloom' : 'page-index');

/** Pages with an id may share their bytes, so they go by their rows. */
export function locatorOf({ id, start, firstRow = 0 }: PageDescription): PageLocator {
  return id === undefined ? { offset: start } : { row: firstRow };
}

/** -1 if there is none. */
export function findPage({ pages }: ChunkDetail, locator: PageLocator | undefined): number {
  if (!locator) return -1;
  if ('offset' in locator) return pages.findIndex(({ end }) => end > locator.offset);
  return pages.findIndex(({ firstRow, rowCount = 0 }) => firstRow !== undefined && firstRow + rowCount > locator.row);
}
