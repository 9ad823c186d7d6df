// Where each of a query's columns comes from, for one data file.
import { toUtf8 } from '../../../base/bytes';
import { fail } from '../../../base/failure';
import { vectorOf } from '../../../data/scalar';
import { type DataType, INT32, INT64, STRING } from '../../../data/types';
import { nullVector } from '../../../data/vector';
import type { ColumnRef } from '../../../query/plan';
import type { Computed, Part, SoughtById, StitchedColumn } from '../../stitch/plan';
import { type ColumnFile, type ContentFile, refuseEncrypted } from '../metadata/manifests';
import type { IcebergField } from '../metadata/schema';
import type { TableState } from '../metadata/state';
import { identityValue } from './statistics';
import type { ManifestStore } from '../metadata/store';

export const ROW_ID = '_row_id';
const POSITION_ID = 2147483645;
const ALIGNMENT = {
  positionId: POSITION_ID,
  refusal: 'a column file that does not match its data file row for row is not supported',
};

export type Column = Pick<ColumnRef, 'path' | 'hidden' | 'steps'>;

export interface HiddenField extends IcebergField {
  /** Its value by the metadata. */
  of(file: ContentFile): Computed;
  /** A rewritten file may hold other values for it. */
  isInherited: boolean;
}

function hidden(id: number, name: string, type: DataType, of: HiddenField['of'], isInherited = false): HiddenField {
  const declared = type === STRING ? 'string' : type === INT32 ? 'int' : 'long';
  return { id, name, type, declared, nullable: isInherited, children: [], aliases: undefined, of, isInherited };
}

const constant = (value: number | undefined): Computed => ({
  kind: 'constant',
  value: value === undefined ? null : BigInt(value),
});
const position = (first: number | undefined): Computed =>
  first === undefined ? constant(undefined) : { kind: 'position', first };

const METADATA_COLUMNS = [
  hidden(2147483646, '_file', STRING, ({ path }) => ({ kind: 'constant', value: toUtf8(path) })),
  hidden(POSITION_ID, '_pos', INT64, () => position(0)),
  hidden(POSITION_ID, '_row_position', INT64, () => position(0)),
  hidden(2147483643, '_spec_id', INT32, ({ partition }) => constant(partition.spec.id)),
];

const WITH_LINEAGE = [
  hidden(2147483540, ROW_ID, INT64, ({ firstRowId }) => position(firstRowId), true),
  hidden(
    2147483539,
    '_last_updated_sequence_number',
    INT64,
    (file) => constant(file.firstRowId === undefined ? undefined : file.sequence),
    true,
  ),
  ...METADATA_COLUMNS,
];

export const hiddenFieldsOf = ({ metadata }: ManifestStore): HiddenField[] =>
  metadata.version >= 3 ? WITH_LINEAGE : METADATA_COLUMNS;

export function fieldsAlong({ schema, store }: TableState, { path, hidden: isHidden }: Column): IcebergField[] {
  const fields: IcebergField[] = [];
  for (const index of path)
    fields.push((fields.at(-1)?.children ?? (isHidden ? hiddenFieldsOf(store) : schema.fields))[index]);
  return fields;
}

export function partOf(store: ManifestStore, own: ContentFile | ColumnFile, { rowCount }: ContentFile): Part {
  refuseEncrypted(own.record, 'this file', store.nameOf(own.path));
  const part = { file: store.paths.refer(own.path, own.bytes), format: own.format, start: 0, rowCount };
  return 'fieldIds' in own ? { ...part, alignment: ALIGNMENT } : part;
}

/** The data file is part 0, and its column files follow. */
export const partsOf = (store: ManifestStore, file: ContentFile): Part[] =>
  [file, ...(file.columnFiles ?? [])].map((own) => partOf(store, own, file));

export const partHolding = ({ columnFiles = [] }: ContentFile, top: IcebergField): number =>
  1 + columnFiles.findIndex(({ fieldIds }) => fieldIds.includes(top.id));

export function soughtIn(part: number, fields: IcebergField[], more?: Partial<SoughtById>): StitchedColumn {
  const { name, type, unsupported } = fields[fields.length - 1];
  if (unsupported === undefined) return { provider: { kind: 'by-id', part, fields, ...more }, type, within: [] };
  throw fail('unsupported', `The field ${name} has the type ${unsupported}, which is not supported`, {
    advice: 'Leave its column out of the query.',
  });
}

/** For a file that is recorded as holding the field. */
export const required = (field: IcebergField): IcebergField => ({ ...field, nullable: false, fallback: undefined });

/** `trustsPartition` spares reading a column whose one value the partition gives. */
export function storedColumn(
  { metadata }: ManifestStore,
  file: ContentFile,
  fields: IcebergField[],
  trustsPartition: boolean,
  steps?: ColumnRef['steps'],
): StitchedColumn {
  const { type } = fields[fields.length - 1];
  const [own, part] = [identityValue(file.partition, fields[fields.length - 1]), partHolding(file, fields[0])];
  if (part > 0) return soughtIn(part, [required(fields[0]), ...fields.slice(1)], { steps });
  if (own !== undefined && trustsPartition) return { provider: { kind: 'constant', value: own }, type, within: [] };
  const constants = file.partition.spec.fields.flatMap(({ sourceId = -1 }): NonNullable<SoughtById['constants']> => {
    const source = [...fields, metadata.pathOf(sourceId)?.at(-1)].find((field) => field?.id === sourceId);
    const value = source && identityValue(file.partition, source);
    if (!source || value === undefined) return [];
    return [[sourceId, value === null ? nullVector(source.type, 1) : vectorOf(source.type, [value])]];
  });
  return soughtIn(0, fields, { constants, steps });
}

function hiddenColumn(file: ContentFile, field: HiddenField): StitchedColumn {
  const otherwise = field.of(file);
  if (!field.isInherited || file.firstRowId === undefined) return { provider: otherwise, type: field.type, within: [] };
  const { id, name, type, declared } = field;
  if (name !== ROW_ID && file.columnFiles && partHolding(file, field) === 0) {
    throw fail('unsupported', `the v4 spec does not say what ${name} is where no column file holds it`, {
      object: file.path,
    });
  }
  const stored = { id, name, type, declared, nullable: true, children: [], aliases: [] };
  return soughtIn(partHolding(file, field), [stored], { otherwise });
}

export function columnOf(
  state: TableState,
  file: ContentFile,
  column: Column,
  { subfield, partition }: { subfield: boolean; partition: boolean },
): StitchedColumn {
  const { path, steps } = column;
  if (state.conflict) throw fail('unsupported', state.conflict, { object: state.store.folder.name });
  const fields = fieldsAlong(state, column);
  if (column.hidden) return hiddenColumn(file, fields[0] as HiddenField);
  if (subfield) return storedColumn(state.store, file, fields, partition, steps);
  const whole = storedColumn(state.store, file, fields.slice(0, 1), partition);
  return { ...whole, within: [...path.slice(1), ...(steps ? [steps] : [])] };
}
