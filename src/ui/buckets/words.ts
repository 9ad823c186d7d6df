import type { Bucket, LevelFile } from '../../engine/tables/outline/buckets';

export function bucketName({ partition, number }: Bucket): string {
  const name = number < 0 ? 'No bucket yet' : `Bucket ${number}`;
  return partition === '' ? name : `${partition} · ${name.toLowerCase()}`;
}

export const keysOf = ({ keys: [first, last] }: LevelFile): string => (first === last ? first : `${first} to ${last}`);
