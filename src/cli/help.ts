import { OPTIMISATIONS } from '../engine/base/optimisations';
import { DEFAULT_MEMORY_LIMIT } from '../engine/scan/memory-limit';
import { LOAD_HELP } from './load/load-flags';
import { TEXT_HELP } from './text-flags';

export const HELP = `Usage: lakeglass [SOURCE] [options]           serve the app, and open it on SOURCE
       lakeglass scan SOURCE... [options]     print a query's rows
       lakeglass inspect SOURCE... [options]  say what it is, and what to rewrite
       lakeglass load SOURCE... [options]     check whether its rows would load into a table

SOURCE is a Parquet, ORC, Avro, Arrow, CSV or JSON file, a folder of them, or a Paimon or Iceberg table: a
path, or an address that starts with https://, s3://, gs://, oss://, az://, abfss:// or hf://. To scan, a
quoted glob or several files also make one table. It is the table t.

Options:
  --sql SQL              the query (default: SELECT * FROM t)
  --endpoint URL         where the store is, such as a MinIO or R2
  --region NAME          the bucket's region
  --style path|virtual   whether the bucket's name goes in the path or in the host
  --anonymous            leave the keys in AWS_ACCESS_KEY_ID and its kin unused
  --token-file FILE      a bearer token, or for Azure a SAS
  -h, --help             show this help
  --version              show the version

To serve:
  --port NUMBER          on this port of 127.0.0.1 (default: any that is free)
  --no-open              print the link, and open no browser

To scan:
  --format NAME          table (default), jsonl, csv, or for a file or a pipe arrow or parquet
  --snapshot ID          read a table as of this snapshot
  --tag NAME             read it as of this tag
  --as-of TIME           read it as it stood then, such as "2025-01-31 12:00" (UTC)
  --branch NAME          read this branch
  --keys FILE            a list of keys, one to a line, for WHERE id IN $keys
  --match-by WHAT        line up the columns of many files by name (default), id or position
  --skip-missing         leave out, and count, the listed files that do not exist
  --memory-limit MB      for ORDER BY, GROUP BY and DISTINCT (default: ${DEFAULT_MEMORY_LIMIT / 1e6})
  --describe             print no rows, but the columns' types, and a text file's dialect
  --hand-off ENGINE      print no rows, but the query for spark, duckdb, trino or doris
  --verify               run it again with every optimisation off, and compare the rows
  --trace FILE           write the timeline to FILE, for Perfetto
  --profile FILE         write the counters, pruning and requests to FILE as JSON
  --disable LIST         turn off these optimisations (comma-separated), or all
  --verbatim             in csv, don't put ' before text that starts like a formula
  --allow-full-download  download more than 64 MB from a server that ignores Range
  --allow-outside        follow a table's metadata to files outside its folder
  --moved-from PREFIX    the table names files under PREFIX, which have moved
  --moved-to PREFIX      to here (default: the table's own folder)

To inspect, beside the flags above that choose a version or find files:
  --sql SQL              run this query, and judge the source by it too (default: read no data)
  --json                 print the summary and the findings as JSON

${LOAD_HELP}

${TEXT_HELP}

To scan a table of a REST catalog, iceberg://WAREHOUSE/NAMESPACE/TABLE or paimon://WAREHOUSE/DATABASE/TABLE:
  --endpoint URL             the catalog's URI. The warehouse - stands for none
  --token-file FILE          a bearer token for the catalog
  --client-id ID             or OAuth client credentials: the id,
  --client-secret-file FILE  and the secret
  --scope SCOPE              the OAuth scope (default: catalog)
  --token-url URL            where tokens come from (default: the catalog's /v1/oauth/tokens)
  --storage s3://BUCKET      read this bucket with AWS_ACCESS_KEY_ID and its kin, not the catalog's keys

Optimisations:
${Object.entries(OPTIMISATIONS)
  .map(([name, meaning]) => `  ${name.padEnd(23)}${meaning}`)
  .join('\n')}

Examples:
  lakeglass s3://lake/warehouse/
  lakeglass scan events.parquet --sql "SELECT country, count(*) FROM t GROUP BY country"
  lakeglass inspect events.parquet --sql "SELECT * FROM t WHERE user_id = 42"
  lakeglass load orders.csv --into warehouse/orders --rejected rejects.csv --max-rejected 1%
`;
