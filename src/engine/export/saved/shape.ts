// Shapes write values as JSON and read them back, checking as they go. A record takes only the members that it names.

export interface Shape<T> {
  write: (value: T) => unknown;
  read: (json: unknown) => T;
}

/** Says what is wrong, and gathers where as it rises. */
export class Misshapen extends Error {
  readonly path: (string | number)[] = [];
}

export function must(isRight: boolean, complaint: string): asserts isRight {
  if (!isRight) throw new Misshapen(complaint);
}

function readAt<T>(step: string | number, shape: Shape<T>, json: unknown): T {
  try {
    return shape.read(json);
  } catch (error) {
    if (error instanceof Misshapen) error.path.unshift(step);
    throw error;
  }
}

function plain<T>(isRight: (json: unknown) => boolean, complaint: string): Shape<T> {
  return {
    write: (value) => value,
    read(json) {
      must(isRight(json), complaint);
      return json as T;
    },
  };
}

export const isObject = (json: unknown): json is Record<string, unknown> =>
  typeof json === 'object' && json !== null && !Array.isArray(json);

export const text = plain<string>((json) => typeof json === 'string', 'is not text');
export const flag = plain<boolean>((json) => typeof json === 'boolean', 'is not true or false');
export const number = plain<number>(Number.isFinite, 'is not a number');

export const integer = (least: number, most = Infinity): Shape<number> =>
  plain(
    (json) => Number.isInteger(json) && (json as number) >= least && (json as number) <= most,
    'is not a whole number in its range',
  );

export const oneOf = <const T>(words: readonly T[]): Shape<T> =>
  plain((json) => words.includes(json as T), 'is not a value that this version knows');

/** `from` and `to` convert between the value and what `stored` holds. */
export const converted = <T, Stored>(
  stored: Shape<Stored>,
  to: (value: T) => Stored,
  from: (stored: Stored) => T,
): Shape<T> => ({ write: (value) => stored.write(to(value)), read: (json) => from(stored.read(json)) });

export const checked = <T>(shape: Shape<T>, check: (value: T) => void): Shape<T> =>
  converted(
    shape,
    (value) => value,
    (value) => (check(value), value),
  );

export const optional = <T>(shape: Shape<T>): Shape<T | undefined> => ({
  write: (value) => (value === undefined ? undefined : shape.write(value)),
  // In an array, JSON spells an absent value as null.
  read: (json) => (json === undefined || json === null ? undefined : shape.read(json)),
});

export const array = <T>(item: Shape<T>): Shape<T[]> => ({
  write: (values) => values.map((value) => item.write(value)),
  read(json) {
    must(Array.isArray(json), 'is not a list');
    return json.map((member, i) => readAt(i, item, member));
  },
});

/** A member of a record that is left out when it is empty. */
export const list = <T>(item: Shape<T>): Shape<T[]> =>
  converted(
    optional(array(item)),
    (values) => (values.length > 0 ? values : undefined),
    (values) => values ?? [],
  );

/** An object's own members, whatever their names. */
export const entries = <T>(item: Shape<T>): Shape<[string, T][]> => ({
  write: (pairs) => Object.fromEntries(pairs.map(([key, value]) => [key, item.write(value)])),
  read(json) {
    must(isObject(json), 'is not an object');
    return Object.entries(json).map(([key, member]) => [key, readAt(key.slice(0, 40), item, member)]);
  },
});

export type Members<T> = { [Key in keyof T]: Shape<T[Key]> };

/** An optional member with no shape is not saved. A member of the JSON with no shape is passed over. */
export function record<T>(members: Members<T>): Shape<T> {
  const shapes = Object.entries(members) as [keyof T & string, Shape<unknown>][];
  return {
    write: (value) => Object.fromEntries(shapes.map(([key, shape]) => [key, shape.write(value[key])])),
    read(json) {
      must(isObject(json), 'is not an object');
      const read = shapes.map(([key, shape]) => [key, readAt(key, shape, json[key])]);
      return Object.fromEntries(read.filter(([, value]) => value !== undefined)) as T;
    },
  };
}

/** A member that the file doesn't hold. */
export const fixed = <T>(make: () => T): Shape<T> => ({ write: () => undefined, read: make });

/** For a shape that holds itself. */
export const later = <T>(shape: () => Shape<T>): Shape<T> => ({
  write: (value) => shape().write(value),
  read: (json) => shape().read(json),
});

export const [maybeNumber, maybeFlag, maybeText] = [optional(number), optional(flag), optional(text)];

/** A place in a list. */
export const index = integer(0);
