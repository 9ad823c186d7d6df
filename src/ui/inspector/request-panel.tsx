import type { ReactElement, ReactNode } from 'react';
import type { ByteRange } from '../../engine/io/store';
import type { RequestRecord } from '../../engine/profile/requests';
import { segmentAt, segmentName } from '../layout/fetched';
import { Facts } from '../parts/facts';
import { formatBytes, formatCount, formatMs, formatRows } from '../parts/format';
import { PURPOSES } from '../parts/pictures/tones';
import { useFile, useLayout, useProfile, useSay } from '../state/queries';
import { GoTo, Heading, Section } from './panel';

const MAX_LINKS = 12;

function LinkList({
  title,
  count,
  link,
}: {
  title: string;
  count: number;
  link: (index: number) => ReactNode;
}): ReactNode {
  if (count <= 0) return null;
  return (
    <Section title={title}>
      <ul>
        {Array.from({ length: Math.min(count, MAX_LINKS) }, (_, i) => (
          <li key={i}>{link(i)}</li>
        ))}
        {count > MAX_LINKS && <li className="muted">and {formatCount(count - MAX_LINKS)} more</li>}
      </ul>
    </Section>
  );
}

/** The requests that brought any of these bytes. */
export function RequestLinks({ range }: { range: ByteRange }): ReactNode {
  const say = useSay();
  const name = useFile().data?.name;
  const requests =
    useProfile().data?.requests.filter(
      ({ object, start, bytes }) => object === name && start < range.end && start + bytes > range.start,
    ) ?? [];
  const link = (i: number): ReactNode => (
    <GoTo view="profile" selection={{ kind: 'request', request: requests[i] }}>
      {say(PURPOSES[requests[i].purpose].label)}: {formatBytes(requests[i].bytes)} at {formatMs(requests[i].sentAt)}
    </GoTo>
  );
  return <LinkList title="Fetched by" count={requests.length} link={link} />;
}

export function RequestPanel({ request }: { request: RequestRecord }): ReactElement {
  const say = useSay();
  const { purpose, start, end, bytes, status, outcome, attempt, queuedAt, sentAt, firstByteAt, endedAt } = request;
  const [table, known] = [useFile().data, useLayout().data];
  const layout = table?.name === request.object && known?.kinds.length ? known : undefined;
  const first = layout ? segmentAt(layout, start) : 0;
  const count = layout && end > start ? segmentAt(layout, end - 1) - first + 1 : 0;
  return (
    <>
      <Heading kind="Request">{say(PURPOSES[purpose].label)}</Heading>
      <p>{say(PURPOSES[purpose].meaning)}</p>
      <Facts
        facts={{
          File: table?.name !== request.object && <code>{request.object}</code>,
          Bytes: end > start && formatRows(start, end - start),
          Received: formatBytes(bytes),
          Outcome: status === undefined ? outcome : `${outcome}, HTTP ${status}`,
          Retry: attempt > 0 && attempt,
          'Sent at': formatMs(sentAt),
          Queued: formatMs(sentAt - queuedAt),
          Waiting: formatMs(firstByteAt - sentAt),
          Receiving: formatMs(endedAt - firstByteAt),
        }}
      />
      <LinkList
        title="What it covers"
        count={count}
        link={(i) =>
          table &&
          layout && (
            <GoTo view="layout" selection={{ kind: 'segment', index: first + i }}>
              {segmentName(table, layout, first + i)}
            </GoTo>
          )
        }
      />
    </>
  );
}
