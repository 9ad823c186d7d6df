// Our types as Parquet's. None is written as a near equivalent: what has no exact form is refused.
import type { SchemaElement } from 'hyparquet-writer';
import { fail } from '../base/failure';
import { BINARY, childFields, type DataType, type DecimalType, type Field, typeName } from '../data/types';

type Leaf = Omit<SchemaElement, 'name'>;

const UNITS = { ms: 'MILLIS', us: 'MICROS', ns: 'NANOS' } as const;

const VARIANT_MEMBERS: Field[] = ['metadata', 'value'].map((name) => ({ name, type: BINARY, nullable: false }));

export const unwritable = (column: string, why: string, advice?: string): Error =>
  fail('unsupported', `The column ${column} cannot be written as Parquet: ${why}`, { advice });

export const isOptional = ({ nullable, type }: Field): boolean => nullable || type.kind === 'null';

function decimalLeaf({ precision, scale }: DecimalType): Leaf {
  const logical_type = { type: 'DECIMAL', precision, scale } as const;
  const annotation = { converted_type: 'DECIMAL', logical_type, precision, scale } as const;
  if (precision <= 18) return { type: precision <= 9 ? 'INT32' : 'INT64', ...annotation };
  const bits = (10n ** BigInt(precision)).toString(2).length + 1;
  return { type: 'FIXED_LEN_BYTE_ARRAY', type_length: Math.ceil(bits / 8), ...annotation };
}

function leafOf(type: DataType): Leaf | undefined {
  switch (type.kind) {
    case 'null':
      return { type: 'INT32', logical_type: { type: 'NULL' } };
    case 'boolean':
      return { type: 'BOOLEAN' };
    case 'int':
      // The writer gives the logical type's width the wrong Thrift type, and Arrow then refuses the whole footer.
      return {
        type: type.bits === 64 ? 'INT64' : 'INT32',
        converted_type: `${type.signed ? '' : 'U'}INT_${type.bits}`,
      };
    case 'float':
      if (type.bits === 16) return { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 2, logical_type: { type: 'FLOAT16' } };
      return { type: type.bits === 32 ? 'FLOAT' : 'DOUBLE' };
    case 'decimal':
      return decimalLeaf(type);
    case 'date':
      return { type: 'INT32', converted_type: 'DATE', logical_type: { type: 'DATE' } };
    case 'time':
      return {
        type: type.unit === 'ms' ? 'INT32' : 'INT64',
        logical_type: { type: 'TIME', isAdjustedToUTC: false, unit: UNITS[type.unit] },
      };
    case 'timestamp':
      return { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: type.utc, unit: UNITS[type.unit] } };
    case 'string':
      // With the converted type too, the writer would quote the text as a JSON string.
      if (type.flavour === 'json') return { type: 'BYTE_ARRAY', logical_type: { type: 'JSON' } };
      // An enum too, since pyarrow reads Parquet's ENUM as bytes.
      return { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } };
    case 'binary':
      if (type.flavour === 'bson')
        return { type: 'BYTE_ARRAY', converted_type: 'BSON', logical_type: { type: 'BSON' } };
      return type.flavour === undefined || type.flavour === 'blob' ? { type: 'BYTE_ARRAY' } : undefined;
    case 'uuid':
      return { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 16, logical_type: { type: 'UUID' } };
    default:
      return undefined;
  }
}

function membersOf(fields: readonly Field[], parent?: string): SchemaElement[] {
  const names = new Set<string>();
  return fields.flatMap((field) => {
    const path = parent === undefined ? field.name : `${parent}.${field.name}`;
    if (names.has(field.name)) throw unwritable(path, 'another has the same name');
    names.add(field.name);
    return elementsOf(field, path);
  });
}

function elementsOf(field: Field, path: string): SchemaElement[] {
  const { name, type, id } = field;
  const repetition_type = isOptional(field) ? 'OPTIONAL' : 'REQUIRED';
  const own = { name, repetition_type, field_id: id } as const;
  const group = (members: readonly Field[], element: SchemaElement): SchemaElement[] => [
    { ...element, num_children: members.length },
    ...membersOf(members, path),
  ];
  if (type.kind === 'variant') return group(VARIANT_MEMBERS, { ...own, logical_type: { type: 'VARIANT' } });
  if (type.kind === 'struct') {
    if (type.fields.length === 0) throw unwritable(path, 'it is a struct with no fields');
    return group(type.fields, own);
  }
  if (type.kind === 'list') {
    return [
      { ...own, num_children: 1, converted_type: 'LIST', logical_type: { type: 'LIST' } },
      ...group([{ ...type.element, name: 'element' }], { name: 'list', repetition_type: 'REPEATED' }),
    ];
  }
  if (type.kind === 'map') {
    const [key, value] = childFields(type);
    const entry = [
      { ...key, name: 'key', nullable: false },
      { ...value, name: 'value' },
    ];
    return [
      { ...own, num_children: 1, converted_type: 'MAP', logical_type: { type: 'MAP' } },
      ...group(entry, { name: 'key_value', repetition_type: 'REPEATED' }),
    ];
  }
  const leaf = leafOf(type);
  if (!leaf) throw unwritable(path, `its type, ${typeName(type)}, is not supported`);
  return [{ ...own, ...leaf }];
}

export function parquetSchema(fields: readonly Field[]): SchemaElement[] {
  return [{ name: 'schema', num_children: fields.length }, ...membersOf(fields)];
}
