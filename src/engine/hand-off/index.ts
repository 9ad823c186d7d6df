// The same query, at the same snapshot, for an engine that has more room than a browser.
import { type Failure, LakeError } from '../base/failure';
import { childFields, type DataType } from '../data/types';
import type { SourceLocation } from '../io/store';
import type { Scan } from '../scan/scan';
import type { Table } from '../tables/table';
import type { TableVersion } from '../tables/versions';
import { cannot } from './dialect';
import { doris } from './engines/doris';
import { duckdb } from './engines/duckdb';
import { spark } from './engines/spark';
import { trino } from './engines/trino';
import { originOf } from './origin';
import { statementIn } from './statement';

const DIALECTS = { spark, duckdb, trino, doris };

export type EngineName = keyof typeof DIALECTS;
export const ENGINE_NAMES = Object.keys(DIALECTS) as EngineName[];

export type HandOff = { title: string } & (
  { sql: string; isTested: boolean; notes: string[]; refusal?: undefined } | { refusal: Failure }
);

export interface Opened {
  location: SourceLocation;
  version: TableVersion;
  table: Table;
}

const FINE_INSTANT: DataType = { kind: 'timestamp', unit: 'ns', utc: true };

const hasNanoseconds = ({ type }: { type: DataType }): boolean =>
  (type.kind === 'timestamp' && type.unit === 'ns') || childFields(type).some(hasNanoseconds);

export function handOff(engine: EngineName, scan: Scan, { location, version, table }: Opened): HandOff {
  const dialect = DIALECTS[engine];
  const [{ title }, { query, relation }] = [dialect, scan];
  try {
    if (relation !== table) throw cannot('Each engine has system tables of its own', 'Query the table itself.');
    const origin = originOf(location, version, table.info, scan);
    const from = dialect.from(origin);
    const notes = new Set([...(from.isByName ? [] : origin.notes), ...from.notes]);
    if (
      origin.snapshot &&
      !origin.isPast &&
      (origin.format === 'Paimon' || /VERSION|snapshot_from_id/.test(from.table))
    ) {
      notes.add('A snapshot that is named is read with the schema that it was written in, which may be older.');
    }
    if (!dialect.typeName(FINE_INSTANT) && query.columns.some(hasNanoseconds))
      notes.add(`${title} may cut a timestamp’s nanoseconds off, or fail to read it.`);
    const statement = statementIn(dialect, query, table.info.fields, from, notes);
    return {
      title,
      isTested: from.isTested ?? false,
      sql: [...from.setup, statement].map((one) => `${one};\n`).join(''),
      notes: [...notes],
    };
  } catch (error) {
    if (!(error instanceof LakeError)) throw error;
    return { title, refusal: error.failure };
  }
}
