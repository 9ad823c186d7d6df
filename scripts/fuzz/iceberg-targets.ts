import { SYSTEM_TABLES } from '../../src/engine/tables/iceberg/explain/system-tables';
import { casesOf, filesOf, tablesWithCases } from '../../src/testing/iceberg';
import type { Target } from './input';
import { mutateAvroSchema, mutateAvroValues } from './mutate-avro';
import { mutateBytes } from './mutate-bytes';
import { mutatePuffin } from './mutate-framed';
import { mutateJson } from './mutate-json';
import { type Fixture, mutateParquet, ofAvro, targetsIn } from './table-targets';

/** The sample is left out for its size. */
export const ICEBERG_TABLES: Fixture[] = tablesWithCases()
  .filter((name) => name !== 'shipments')
  .map((name) => ({ name, files: filesOf(name), cases: casesOf(name) }));

const target = targetsIn({ tables: ICEBERG_TABLES, systemTables: Object.keys(SYSTEM_TABLES) });

export const ICEBERG_TARGETS: [string, Target][] = [
  ['iceberg/metadata', target(/(?<!\.gz)\.metadata\.json$/, mutateJson)],
  ['iceberg/hint-and-gzip', target(/version-hint\.text$|\.gz\.metadata\.json$/, mutateBytes)],
  ['iceberg/avro-bytes', target(/\.avro$/, mutateBytes)],
  ['iceberg/avro-schema', target(/\.avro$/, ofAvro(mutateAvroSchema))],
  ['iceberg/manifest', target(/-m\d+\.avro$/, ofAvro(mutateAvroValues))],
  ['iceberg/manifest-list', target(/\/snap-/, ofAvro(mutateAvroValues))],
  ['iceberg/vectors', target(/\.puffin$/, mutatePuffin)],
  ['iceberg/deletes', target(/-deletes\.parquet$/, mutateParquet)],
  ['iceberg/data', target(/(?<!-deletes)\.parquet$/, mutateParquet)],
];
