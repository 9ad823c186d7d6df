// The member `profile` of a saved scan: counters, requests and the workers' timeline.
import type { CounterValues } from '../../profile/counters';
import type { RequestRecord } from '../../profile/requests';
import type { SplitSpan, Timeline } from '../../profile/timeline';
import { array, converted, entries, index, list, maybeNumber, number, oneOf, record } from './shape';
import { byteRange, fileName, ms } from './values';

export interface SavedProfile {
  counters: CounterValues;
  requests: RequestRecord[];
  timeline: Timeline;
}

const request = record<RequestRecord>({
  object: fileName,
  ...byteRange,
  purpose: oneOf([
    'open',
    'version',
    'listing',
    'catalog',
    'snapshot',
    'manifest',
    'deletes',
    'index',
    'blob',
    'footer',
    'dictionary',
    'bloom',
    'page-index',
    'filter-pages',
    'output-pages',
    'whole-object',
  ]),
  bytes: number,
  attempt: index,
  status: maybeNumber,
  outcome: oneOf(['done', 'failed', 'cancelled']),
  queuedAt: ms,
  sentAt: ms,
  firstByteAt: ms,
  endedAt: ms,
});

export const profileShape = record<SavedProfile>({
  counters: converted(entries(ms), (values: CounterValues) => Object.entries(values), Object.fromEntries),
  requests: list(request),
  timeline: record<Timeline>({
    busy: list(array(ms)),
    splits: list(record<SplitSpan>({ worker: index, unit: index, start: ms, end: ms })),
  }),
});
