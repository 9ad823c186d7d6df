import type { ReactElement } from 'react';
import type { Bucket, LevelFile } from '../../engine/tables/outline/buckets';
import { FileCard, FileCards } from '../inspector/file-card';
import { Heading, Section } from '../inspector/panel';
import { Facts } from '../parts/facts';
import { formatBytes, formatCount, plural, shortFileName } from '../parts/format';
import { Loaded } from '../parts/states/loaded';
import { showFile } from '../state/actions';
import { useBuckets } from '../state/lake-queries';
import { bucketName, keysOf } from './words';

function Panel({ bucket, file }: { bucket: Bucket; file: LevelFile }): ReactElement {
  const { name, level, keys, span, rowCount, retractions, deletedRows, firstSequence, sequence = 0, bytes } = file;
  const overlap = bucket.overlaps.find(({ files }) => files.includes(bucket.files.indexOf(file)));
  const rivals = (overlap?.files ?? [])
    .toSorted((a, b) => a - b)
    .map((place) => bucket.files[place])
    .filter((other) => other !== file && other.span[0] <= span[1] && other.span[1] >= span[0]);
  const reading = overlap
    ? `Reading it takes a merge of ${overlap.runs} sorted runs, and only a filter on the key can use its indexes.`
    : 'It is read by itself, so any filter can use its indexes.';
  return (
    <>
      <Heading kind={`Level ${level} · ${bucketName(bucket)}`}>
        <code title={name}>{shortFileName(name)}</code>
      </Heading>
      <p>{file.isPending ? 'As in Paimon, no read sees its records until a compaction has taken them in.' : reading}</p>
      <Facts
        facts={{
          'First key': <code>{keys[0]}</code>,
          'Last key': <code>{keys[1]}</code>,
          Records: formatCount(rowCount),
          Retractions: retractions === undefined ? 'not counted' : retractions > 0 && formatCount(retractions),
          Deleted: deletedRows !== 0 && (deletedRows === 'unknown' ? 'not counted' : formatCount(deletedRows)),
          Sequence: `${formatCount(firstSequence)} to ${formatCount(sequence)}`,
          Size: formatBytes(bytes),
          'Written by': file.isCompacted ? 'a compaction' : 'a commit of new records',
        }}
      />
      <button type="button" className="link" onClick={() => showFile(file.id)}>
        Look into the file
      </button>
      {rivals.length > 0 && (
        <Section title={`Its keys overlap ${plural(rivals.length, 'file')}`}>
          <FileCards
            label="Overlapping files"
            cards={rivals.map((other) => (
              <FileCard key={other.id} file={other} title={keysOf(other)} />
            ))}
          />
        </Section>
      )}
    </>
  );
}

export function LevelFilePanel({ id }: { id: string }): ReactElement {
  return (
    <Loaded query={useBuckets()} waiting="Reading the manifests…">
      {(buckets) => {
        const bucket = buckets.find(({ files }) => files.some((file) => file.id === id));
        const file = bucket?.files.find((known) => known.id === id);
        return bucket && file ? <Panel bucket={bucket} file={file} /> : <p>This snapshot has no such file.</p>;
      }}
    </Loaded>
  );
}
