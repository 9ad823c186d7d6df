// A BLOB is fetched when a cell shows it, and a large one only when the user asks.
import './values.css';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type ReactElement, useEffect, useState } from 'react';
import { toFailure } from '../../engine/base/failure';
import { decodeReference } from '../../engine/data/blob-reference';
import { scalarAt } from '../../engine/data/scalar';
import type { Vector } from '../../engine/data/vector';
import { formatBytes } from '../parts/format';
import { Loaded } from '../parts/states/loaded';
import { pool } from '../state/engine';
import { useApp } from '../state/store';
import { BytesView, MediaElement, saveBytes } from './bytes-view';
import { sniff } from './media';

const MAX_CELL_BYTES = 1_000_000;
const MAX_UNASKED_BYTES = 8_000_000;
/** Cells that scroll past within this time fetch nothing. */
const REST_MS = 100;
const KEEP_MS = 10_000;

interface Props {
  vector: Vector;
  index: number;
}

/** `length` is undefined where only fetching would tell. */
function useBlob(
  { vector, index }: Props,
  mostBytes: number,
): { length: number | undefined; isWanted: boolean; query: UseQueryResult<Uint8Array> } {
  const runId = useApp((state) => state.runId);
  const encoded = scalarAt(vector, index) as Uint8Array;
  const { path, offset, length } = decodeReference(encoded);
  const isWanted = (length < 0 ? Number.MAX_VALUE : length) <= mostBytes;
  const query = useQuery({
    queryKey: ['blob', runId, path, offset, length],
    queryFn: () => pool.coordinator.result.blob(runId, encoded.slice()),
    enabled: isWanted,
    gcTime: KEEP_MS,
  });
  return { length: length < 0 ? query.data?.length : length, isWanted, query };
}

export function BlobCell({ isBare = false, ...props }: Props & { isBare?: boolean }): ReactElement {
  const [hasRested, setRested] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setRested(true), REST_MS);
    return () => clearTimeout(timer);
  }, []);
  const { length, query } = useBlob(props, hasRested ? MAX_CELL_BYTES : -1);
  const media = query.data && sniff(query.data);
  const words = query.error ? 'not read' : length === undefined ? 'BLOB' : formatBytes(length);
  return (
    <span className="blob-cell" title={query.error ? toFailure(query.error).cause : undefined}>
      <span className="thumbnail">
        {query.data && media?.kind === 'image' ? (
          <MediaElement bytes={query.data} media={media} />
        ) : (
          (media?.name ?? 'BLOB')
        )}
      </span>
      {!isBare && <span className={query.error ? 'danger' : 'muted'}>{words}</span>}
    </span>
  );
}

export function BlobPreview(props: Props): ReactElement {
  const [isAsked, setAsked] = useState(false);
  const { length, isWanted, query } = useBlob(props, isAsked ? Infinity : MAX_UNASKED_BYTES);
  if (!isWanted && !query.data) {
    return (
      <button type="button" className="button compact" onClick={() => setAsked(true)}>
        Fetch {length === undefined ? 'this BLOB, of unknown size' : formatBytes(length)}
      </button>
    );
  }
  return (
    <Loaded query={query} waiting="Fetching the BLOB…">
      {(bytes) => (
        <div className="stack blob-preview">
          <BytesView bytes={bytes} />
          <span className="row small muted">
            {sniff(bytes)?.name ?? 'BLOB'} · {formatBytes(bytes.length)}
            <button type="button" className="link push" onClick={() => saveBytes(bytes)}>
              Save
            </button>
          </span>
        </div>
      )}
    </Loaded>
  );
}
