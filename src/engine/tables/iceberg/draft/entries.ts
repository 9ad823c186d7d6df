// Root and leaf manifests of format version 4, which is still a draft.
import { corrupt, fail } from '../../../base/failure';
import { readMumbling } from '../../../data/mumbling';
import { type RowRanges, touches } from '../../../data/row-ranges';
import { childFields, type Field } from '../../../data/types';
import { Fields } from '../../decoding/record';
import {
  type ColumnFile,
  type ContentFile,
  Inheritance,
  type Listing,
  type Manifest,
  oneOf,
} from '../metadata/manifests';
import type { TableMetadata } from '../metadata/table-metadata';
import { type Partition, Spec } from '../metadata/partitions';
import { FIRST_RESERVED_ID, idsWithin } from '../metadata/schema';
import { metricsOf } from './content-stats';
import type { Records } from './records';

/** A replaced entry is the earlier form of a modified one. */
const STATUSES = ['existing', 'added', 'removed', 'removed', 'added'] as const;
const CONTENTS = ['data', undefined, 'keys', 'manifest', 'delete manifest'] as const;

const NO_SPEC = new Spec(-1, [], () => undefined);

const undefinedYet = (what: string): Error =>
  fail('unsupported', `${what}, which the v4 spec does not define, is not supported`);

class Entries {
  readonly listing: Listing = { manifests: [], files: [] };
  private readonly inherited: Inheritance;
  private readonly members: Map<string, Field>;

  constructor(
    fields: readonly Field[],
    private readonly metadata: TableMetadata,
    parent: Parent,
  ) {
    this.inherited = new Inheritance(parent);
    this.members = new Map(fields.map((field) => [field.name, field]));
  }

  add(row: Records['rows'][number], isMasked: boolean): void {
    const { inherited, listing } = this;
    const entry = new Fields(row, 'a manifest entry');
    const tracking = entry.record('tracking');
    const written = oneOf(STATUSES, tracking.number('status'), 'entry status');
    const content = oneOf(CONTENTS, entry.number('content_type'), 'content type') as NonNullable<
      (typeof CONTENTS)[number]
    >;
    const columnFiles = this.columnFilesOf(entry, tracking);
    const updated = new Set(columnFiles?.flatMap(({ fieldIds }) => fieldIds.flatMap((id) => this.idsUnder(id))));
    const metrics = metricsOf(entry.optional('record', 'content_stats'), this.members.get('content_stats'), updated);
    const [rowCount, ownRowId] = [entry.count('record_count'), tracking.optional('number', 'first_row_id')];
    const common = {
      path: entry.text('location'),
      format: entry.text('file_format').toLowerCase(),
      bytes: entry.count('file_size_in_bytes'),
      sequence: inherited.sequence(tracking.optional('number', 'sequence_number'), written !== 'existing'),
      snapshot: inherited.snapshot(tracking.optional('long', 'snapshot_id')),
      record: new Fields({ ...row, ...metrics }, 'a manifest entry'),
    };
    const status = isMasked ? 'removed' : written;
    if (content === 'manifest' || content === 'delete manifest') {
      if (columnFiles) throw undefinedYet('a column file of a manifest');
      if (status !== 'removed')
        listing.manifests.push({
          ...common,
          ...this.countsOf(entry),
          holdsDeletes: content !== 'manifest',
          firstRowId: ownRowId,
        });
      return;
    }
    const firstRowId = inherited.firstRowId(ownRowId, rowCount, content === 'data' && written !== 'removed');
    const file: ContentFile = {
      ...common,
      status,
      content,
      rowCount,
      firstRowId,
      columnFiles,
      entry,
      partition: this.partitionOf(entry),
    };
    listing.files.push(file, ...vectorOf(file, tracking));
  }

  private idsUnder(id: number): number[] {
    const path = this.metadata.pathOf(id);
    if (path?.length === 1) return idsWithin(path[0]);
    if (id >= FIRST_RESERVED_ID) return [id];
    throw undefinedYet(`a column file of the field ${id}, no top-level field,`);
  }

  private columnFilesOf(entry: Fields, tracking: Fields): ColumnFile[] | undefined {
    const listed = entry.optional('list', 'column_files') ?? [];
    const files = listed.map((value): ColumnFile => {
      const record = new Fields(value, 'a column file');
      return {
        path: record.text('location'),
        format: record.text('file_format').toLowerCase(),
        bytes: record.count('file_size_in_bytes'),
        fieldIds: record.list('field_ids').map(Number),
        snapshot:
          listed.length === 1
            ? this.inherited.snapshot(tracking.optional('long', 'latest_column_file_snapshot_id'))
            : undefined,
        record,
      };
    });
    const ids = files.flatMap(({ fieldIds }) => fieldIds);
    if (new Set(ids).size < ids.length) throw corrupt(`two column files of ${entry.text('location')} hold one field`);
    return files.length > 0 ? files : undefined;
  }

  private countsOf(entry: Fields): Pick<Manifest, 'spec' | 'summaries' | 'addedFiles' | 'keptFiles' | 'removedFiles'> {
    const [info, specId] = [entry.record('manifest_info'), entry.optional('number', 'spec_id')];
    const count = (status: string): number => info.optional('number', `${status}_files_count`) ?? 0;
    return {
      spec: specId === undefined ? undefined : this.metadata.spec(specId),
      summaries: undefined,
      addedFiles: info.count('added_files_count') + count('modified'),
      keptFiles: info.count('existing_files_count'),
      removedFiles: count('deleted') + count('replaced'),
    };
  }

  /** One struct has the fields of all the specs. */
  private partitionOf(entry: Fields): Partition {
    const specId = entry.optional('number', 'spec_id');
    const spec = specId === undefined ? NO_SPEC : this.metadata.spec(specId);
    const [struct, tuple] = [this.members.get('partition'), entry.optional('record', 'partition')];
    const values = spec.fields.map(({ id, name, transform }) => {
      const member = struct && childFields(struct.type).find((field) => field.id === id);
      if (transform.kind === 'void') return null;
      if (!member || !tuple) throw undefinedYet(`an entry with no value for the partition field ${name}`);
      return tuple.raw(member.name) ?? null;
    });
    return spec.partitionOf(values);
  }
}

/** A data file's own vector, as the entry that it would have had in a delete manifest. */
function vectorOf(data: ContentFile, tracking: Fields): ContentFile[] {
  const entry = data.entry.optional('record', 'deletion_vector');
  if (!entry) return [];
  const [offset, length] = [entry.count('offset'), entry.count('size_in_bytes')];
  const placed = { referenced_data_file: data.path, content_offset: offset, content_size_in_bytes: length };
  return [
    {
      ...data,
      content: 'vector',
      path: entry.text('location'),
      format: 'puffin',
      bytes: undefined,
      rowCount: entry.count('cardinality'),
      snapshot: tracking.optional('long', 'dv_snapshot_id'),
      firstRowId: undefined,
      columnFiles: undefined,
      record: new Fields({ ...placed, key_metadata: entry.raw('key_metadata') }, 'a deletion vector'),
      entry,
    },
  ];
}

type Parent = Pick<Manifest, 'sequence' | 'snapshot' | 'firstRowId'>;

/** The places of a leaf's entries that later commits have taken out. */
export function maskOf({ record }: Manifest): RowRanges {
  const bitmap = record.optional('record', 'manifest_info')?.optional('bytes', 'dv');
  return bitmap ? readMumbling(bitmap) : [];
}

export function toListing(
  { fields, rows }: Records,
  metadata: TableMetadata,
  parent: Parent,
  mask: RowRanges,
): Listing {
  const entries = new Entries(fields, metadata, parent);
  rows.forEach((row, place) => entries.add(row, touches(mask, place, place + 1)));
  return entries.listing;
}
