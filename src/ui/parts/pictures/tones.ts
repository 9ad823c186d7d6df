// Which colour each thing has. The colours themselves are in theme.css.
import type { CSSProperties } from 'react';
import type { SegmentKind } from '../../../engine/formats/description';
import type { UnitFate } from '../../../engine/profile/evidence';
import type { Purpose } from '../../../engine/profile/requests';

export const TONES = [
  'data',
  'statistics',
  'dictionary',
  'bloom',
  'page-index',
  'top-n',
  'partition',
  'deleted',
  'idle',
] as const;
export type Tone = (typeof TONES)[number];

export const toneStyle = (tone: Tone): CSSProperties => ({ '--tone': `var(--${tone})` }) as CSSProperties;

export const FATE_TONES: Record<UnitFate, Tone> = {
  manifest: 'partition',
  partition: 'partition',
  bucket: 'partition',
  'file-group': 'statistics',
  'global-index': 'dictionary',
  'file-index': 'bloom',
  statistics: 'statistics',
  metadata: 'statistics',
  dictionary: 'dictionary',
  bloom: 'bloom',
  'page-index': 'page-index',
  'condition-cache': 'partition',
  'top-n': 'top-n',
  read: 'data',
  'not-reached': 'idle',
};

/** The words here and in `PURPOSES` are for `Say` to fill. */
export const SEGMENTS: Record<SegmentKind, { label: string; tone: Tone }> = {
  data: { label: 'Data {piece}s', tone: 'data' },
  dictionary: { label: 'Dictionary', tone: 'dictionary' },
  bloom: { label: 'Bloom filter', tone: 'bloom' },
  'column-index': { label: 'Column index', tone: 'page-index' },
  'offset-index': { label: 'Offset index', tone: 'page-index' },
  footer: { label: 'Footer', tone: 'statistics' },
  header: { label: 'Header', tone: 'statistics' },
  'row-index': { label: 'Row index', tone: 'page-index' },
  'unit-footer': { label: 'Stripe footer', tone: 'top-n' },
  encrypted: { label: 'Encrypted', tone: 'idle' },
};

export const PURPOSES: Record<Purpose, { label: string; tone: Tone; meaning: string }> = {
  open: { label: 'Open', tone: 'idle', meaning: "The first bytes, which give the file's size and format." },
  version: {
    label: 'Version check',
    tone: 'idle',
    meaning: 'Two bytes, to check that the file is unchanged since the last query.',
  },
  catalog: { label: 'Catalog', tone: 'partition', meaning: 'A question to the catalog, or a request for its token.' },
  listing: { label: 'Listing', tone: 'partition', meaning: 'One page of the names in a folder.' },
  snapshot: {
    label: 'Snapshot',
    tone: 'idle',
    meaning: 'A snapshot, a schema, table metadata or a hint, or a look for a later one.',
  },
  manifest: { label: 'Manifest', tone: 'partition', meaning: "A list of the table's files, or of such lists." },
  index: { label: 'Table index', tone: 'bloom', meaning: 'A part of a file index or a global index.' },
  deletes: {
    label: 'Deletes',
    tone: 'deleted',
    meaning: 'A deletion vector or a delete file: the positions or keys of the rows that are deleted.',
  },
  blob: { label: 'BLOB', tone: 'data', meaning: 'The bytes of BLOBs that are shown or returned.' },
  footer: { label: 'Footer', tone: 'statistics', meaning: 'The schema, the {unit}s and their statistics.' },
  dictionary: {
    label: 'Dictionary',
    tone: 'dictionary',
    meaning: 'A dictionary, to see whether any entry matches.',
  },
  bloom: {
    label: 'Bloom filter',
    tone: 'bloom',
    meaning: 'A bloom filter, or as much of it as the values sought need.',
  },
  'page-index': { label: '{PageIndex}', tone: 'page-index', meaning: "Each {page}'s place and bounds." },
  'filter-pages': { label: 'Filter {piece}s', tone: 'data', meaning: '{Piece}s of the columns that the filter tests.' },
  'output-pages': { label: 'Output {piece}s', tone: 'data', meaning: '{Piece}s of the columns that the result needs.' },
  'whole-object': {
    label: 'Whole file',
    tone: 'data',
    meaning: 'The whole file: it is small, or its server ignores Range.',
  },
};
