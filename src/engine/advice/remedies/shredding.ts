// Paths of a Variant, as the nested type that a writer is told to shred.
import { groupBy } from '../../base/collections';
import type { DataType } from '../../data/types';
import type { ShreddedPath } from '../fixes';

interface TypeSyntax<T> {
  scalar(type: DataType | undefined): T;
  object(members: [name: string, type: T][]): T;
}

export function shreddedType<T>(paths: readonly ShreddedPath[], syntax: TypeSyntax<T>): T {
  const deeper = paths.filter(({ keys }) => keys.length > 0);
  if (deeper.length === 0) return syntax.scalar(paths.find(({ type }) => type)?.type);
  return syntax.object(
    Array.from(
      groupBy(deeper, ({ keys }) => keys[0]),
      ([name, same]) => [
        name,
        shreddedType(
          same.map(({ keys, type }) => ({ keys: keys.slice(1), type })),
          syntax,
        ),
      ],
    ),
  );
}

/** The names that DuckDB and Paimon share. */
export function sqlTypeOf(type: DataType | undefined, instant: string): string {
  switch (type?.kind) {
    case 'boolean':
      return 'BOOLEAN';
    case 'int':
      return 'BIGINT';
    case 'float':
    case 'decimal':
      return 'DOUBLE';
    case 'date':
      return 'DATE';
    case 'timestamp':
      return type.utc ? instant : 'TIMESTAMP';
    default:
      return 'STRING';
  }
}

export const SHREDDING_NOTE =
  'Add the paths that are shredded now. The types are guessed from the query, so check them in the Variant view: a value of another type stays unshredded.';
