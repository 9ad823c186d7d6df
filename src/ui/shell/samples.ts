import type { Tone } from '../parts/pictures/tones';
import type { HistoryPlace, ViewName } from '../state/address';

interface Sample {
  question: string;
  topic: string;
  tone: Tone;
  source: string;
  sql: string;
  view: ViewName;
  history?: HistoryPlace;
}

const EVENTS = 'samples/events.parquet';
const ACTIVITY = 'samples/activity.parquet';
const PHOTOS = 'samples/photos/';
const STOCK = 'samples/stock/';
const SHIPMENTS = 'samples/shipments/';

/** What a load can be checked against before any table is open. */
export const SAMPLE_TABLES = [
  { source: PHOTOS, label: 'photos (Paimon)' },
  { source: STOCK, label: 'stock (Paimon, primary key)' },
  { source: SHIPMENTS, label: 'shipments (Iceberg)' },
];

/** By the kind of source. These come from the scripts in fixtures/. */
export const SAMPLES: Record<string, Sample[]> = {
  'A Parquet file': [
    {
      question: 'How little must be read for one hour?',
      topic: 'Statistics and page index',
      tone: 'statistics',
      source: EVENTS,
      sql: "SELECT * FROM t\nWHERE ts >= '2025-03-09 10:00'\n  AND ts < '2025-03-09 11:00'",
      view: 'pruning',
    },
    {
      question: 'How is one user found in unsorted data?',
      topic: 'Bloom filters',
      tone: 'bloom',
      source: EVENTS,
      sql: 'SELECT * FROM t\nWHERE user_id = 757305422',
      view: 'pruning',
    },
    {
      question: 'Where are the rare refunds?',
      topic: 'Dictionaries',
      tone: 'dictionary',
      source: EVENTS,
      sql: "SELECT id, ts, country, amount FROM t\nWHERE event = 'refund'",
      view: 'pruning',
    },
    {
      question: 'Which bytes do the latest events need?',
      topic: 'Top N',
      tone: 'top-n',
      source: EVENTS,
      sql: 'SELECT * FROM t\nORDER BY ts DESC LIMIT 20',
      view: 'layout',
    },
    {
      question: 'Where does a GROUP BY spend its time?',
      topic: 'Profile',
      tone: 'data',
      source: EVENTS,
      sql: 'SELECT country, sum(amount) AS total\nFROM t GROUP BY country\nORDER BY total DESC',
      view: 'profile',
    },
    {
      question: 'What is inside these nested orders?',
      topic: 'Lists, maps and exact numbers',
      tone: 'data',
      source: 'samples/orders.parquet',
      sql: "SELECT * FROM t\nWHERE ship_to.city = 'Osaka'",
      view: 'data',
    },
  ],
  'An Iceberg table': [
    {
      question: 'Why is this row gone?',
      topic: 'A row’s fate',
      tone: 'deleted',
      source: SHIPMENTS,
      sql: 'SELECT * FROM t WHERE id = 2417',
      view: 'history',
      history: { pane: 'fate', trace: 'id = 2417' },
    },
    {
      question: 'What has happened to this table?',
      topic: 'Commits, branches and manifests',
      tone: 'deleted',
      source: SHIPMENTS,
      sql: 'SELECT * FROM t',
      view: 'history',
    },
    {
      question: 'Which files does one week need?',
      topic: 'Hidden partitions',
      tone: 'partition',
      source: SHIPMENTS,
      sql: "SELECT * FROM t\nWHERE shipped_at >= '2026-05-25'",
      view: 'pruning',
    },
  ],
  'Paimon tables': [
    {
      question: 'Which file provides each column?',
      topic: 'Data Evolution',
      tone: 'partition',
      source: PHOTOS,
      sql: 'SELECT * FROM t',
      view: 'providers',
    },
    {
      question: 'Where did this score come from?',
      topic: 'BLOBs, vectors and older values',
      tone: 'partition',
      source: PHOTOS,
      sql: 'SELECT photo, caption, score, embedding\nFROM t ORDER BY score DESC',
      view: 'data',
    },
    {
      question: 'What does a table’s metadata rule out?',
      topic: 'Manifests and file groups',
      tone: 'partition',
      source: PHOTOS,
      sql: "SELECT * FROM t\nWHERE place > 'alps'\n  AND score BETWEEN 0.91 AND 1",
      view: 'pruning',
    },
    {
      question: 'Which files must be merged to read a key?',
      topic: 'Primary keys: the LSM tree',
      tone: 'partition',
      source: STOCK,
      sql: 'SELECT * FROM t WHERE sku = 4217',
      view: 'buckets',
    },
  ],
  'A Variant column': [
    {
      question: 'What is inside this Variant?',
      topic: 'A tree beside its bytes',
      tone: 'dictionary',
      source: ACTIVITY,
      sql: "SELECT * FROM t\nWHERE event.kind = 'checkout'",
      view: 'variant',
    },
    {
      question: 'Why is this Variant path fast?',
      topic: 'A shredded path prunes',
      tone: 'statistics',
      source: ACTIVITY,
      sql: 'SELECT id, event.kind FROM t\nWHERE event.seq BETWEEN 31000 AND 31099',
      view: 'pruning',
    },
    {
      question: 'And why is this one slow?',
      topic: 'An unshredded path cannot',
      tone: 'data',
      source: ACTIVITY,
      sql: 'SELECT id, event.kind FROM t\nWHERE event.build = 4125',
      view: 'pruning',
    },
    {
      question: 'What should be rewritten?',
      topic: 'Advice, and the setting that mends it',
      tone: 'top-n',
      source: ACTIVITY,
      sql: 'SELECT id, event.kind FROM t\nWHERE event.build = 4125',
      view: 'advice',
    },
  ],
};
