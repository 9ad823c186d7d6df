// A table's merge options, as a rule for the merge.
import { fail } from '../../../base/failure';
import { holdsBlobs } from '../../../data/blob-reference';
import { isNested } from '../../../data/types';
import type { Slot } from '../../../query/plan';
import { type FieldFunction, FUNCTION_NAMES, type MergeRule, type SequenceGroup } from '../../merge/plan';
import { isOn, listedIn, type Schema } from '../metadata/schema';
import type { PaimonField } from '../metadata/types';
import { fieldNamed } from './keys';

const ENGINES = ['deduplicate', 'first-row', 'partial-update', 'aggregation'] as const;
const IGNORE_DELETE = ['ignore-delete', ...ENGINES.slice(0, 3).map((engine) => `${engine}.ignore-delete`)];

const NUMBERS = ['int', 'float', 'decimal'];
/** A function that is not here takes any kind. */
const KINDS_TAKEN: Partial<Record<FieldFunction['name'], string[]>> = {
  sum: NUMBERS,
  product: NUMBERS,
  bool_and: ['boolean'],
  bool_or: ['boolean'],
  listagg: ['string'],
  collect: ['list'],
  merge_map: ['map'],
};

const valueOf = ({ options }: Schema, option: string): string | undefined => options.get(option)?.trim();

export const engineNameOf = (rules: Schema): string => valueOf(rules, 'merge-engine')?.toLowerCase() ?? 'deduplicate';

function engineOf(rules: Schema): MergeRule['engine'] {
  const name = engineNameOf(rules);
  const engine = ENGINES.find((known) => known === name);
  if (!engine) throw fail('unsupported', `the merge-engine ${name} is not supported`);
  return engine;
}

const namesIn = (rules: Schema, option: string): string[] => listedIn(rules, option).filter((name) => name !== '');

const isOrdered = ({ type }: PaimonField): boolean => !isNested(type) && type.kind !== 'variant' && !holdsBlobs(type);

export function orderedField(rules: Schema, name: string, role: string): PaimonField {
  const field = fieldNamed(rules, name, role);
  if (isOrdered(field)) return field;
  throw fail(
    'unsupported',
    `the ${role} ${name} is of the type ${field.declared}, and merging by that is not supported`,
  );
}

type SlotOf = (field: PaimonField) => Slot;

function groupsOf(rules: Schema, slotOf: SlotOf): SequenceGroup[] | undefined {
  const removing = namesIn(rules, 'partial-update.remove-record-on-sequence-group');
  const groups = [...rules.options.keys()].flatMap((option): SequenceGroup[] => {
    const names = /^fields\.(.+)\.sequence-group$/s.exec(option)?.[1].split(',');
    if (!names) return [];
    const members = namesIn(rules, option).filter((name) => !names.includes(name));
    return [
      {
        sequence: names.map((name) => slotOf(orderedField(rules, name, 'sequence field'))),
        members: members.map((name) => slotOf(fieldNamed(rules, name, 'member of a sequence group'))),
        removesRow: names.some((name) => removing.includes(name)),
      },
    ];
  });
  const slots = groups.flatMap(({ sequence, members }) => [...sequence, ...members]);
  if (new Set(slots).size < slots.length) throw fail('unsupported', 'a field in two sequence groups is not supported');
  return groups.length > 0 ? groups : undefined;
}

export function plainFunction(name: FieldFunction['name'], column: string): FieldFunction {
  return { name, column, ignoresRetraction: false, isDistinct: false, delimiter: ',' };
}

/** Undefined where a partial update just takes the field's value. */
export function functionOf(rules: Schema, field: PaimonField): FieldFunction | undefined {
  const { name: column, type } = field;
  const isAggregation = engineOf(rules) === 'aggregation';
  const option = (name: string): string => `fields.${column}.${name}`;
  if (rules.primaryKeys.includes(column) || rules.partitionKeys.includes(field))
    return plainFunction('primary-key', column);
  const given =
    isAggregation && namesIn(rules, 'sequence.field').includes(column)
      ? 'last_value'
      : (valueOf(rules, option('aggregate-function')) ?? valueOf(rules, 'fields.default-aggregate-function'));
  if (given === undefined && !isAggregation) return undefined;
  const wanted = given?.replace('first_not_null_value', 'first_non_null_value') ?? 'last_non_null_value';
  const name = FUNCTION_NAMES.find((known) => known === wanted);
  const isTaken =
    name === 'min' || name === 'max' ? isOrdered(field) : name && (KINDS_TAKEN[name]?.includes(type.kind) ?? true);
  if (!name || !isTaken) {
    throw fail(
      'unsupported',
      `The field ${column} is merged by ${wanted}, which is not supported${name ? ` for ${field.declared}` : ''}`,
      {
        advice: 'Leave its column out of the query, or see its records in t$records.',
      },
    );
  }
  return {
    name,
    column,
    ignoresRetraction: isOn(rules, option('ignore-retract')),
    isDistinct: isOn(rules, option('distinct')),
    delimiter: rules.options.get(option('list-agg-delimiter')) ?? ',',
  };
}

/** All but the functions, which depend on the columns that are read. */
export function ruleOf(rules: Schema, slotOf: SlotOf): Omit<MergeRule, 'functions'> {
  const engine = engineOf(rules);
  const ignoring = IGNORE_DELETE.find((option) => rules.options.has(option));
  const looksUp =
    valueOf(rules, 'changelog-producer')?.toLowerCase() === 'lookup' ||
    ['deletion-vectors.enabled', 'force-lookup'].some((option) => isOn(rules, option));
  return {
    engine,
    orderBy: namesIn(rules, 'sequence.field').map((name) => slotOf(orderedField(rules, name, 'sequence field'))),
    isDescending: valueOf(rules, 'sequence.field.sort-order')?.toLowerCase() === 'descending',
    ignoresDeletes: ignoring !== undefined && isOn(rules, ignoring),
    removesOnDelete: isOn(rules, `${engine}.remove-record-on-delete`),
    isLookedUp: looksUp && engine !== 'first-row',
    groups: engine === 'partial-update' ? groupsOf(rules, slotOf) : undefined,
  };
}
