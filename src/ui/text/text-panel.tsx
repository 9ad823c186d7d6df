import './text.css';
import type { ReactElement, ReactNode } from 'react';
import type { Failure } from '../../engine/base/failure';
import type { TextSummary } from '../../engine/formats/description';
import type { TableInfo } from '../../engine/tables/table';
import { textSummaryOf } from '../../engine/tables/outline/insides';
import { plural } from '../parts/format';
import { resetText } from '../state/actions';
import type { Source } from '../state/sources';
import { useApp } from '../state/store';
import { ColumnTypes } from './column-types';
import { DialectForm } from './dialect-form';

const TEXT_NAME = /\.(csv|tsv|psv|tab|txt|dat|json|jsonl|ndjson)(\.(gz|zst|zstd))?( \(\d+\))?$/i;
/** A file of another format, or a part of a table. */
const OTHER_NAME = /\.(parquet|orc|avro|arrows?|feather|puffin|metadata\.json)$|\/(snapshot|manifest|schema)\//i;
const OF_CONTENT: Failure['kind'][] = ['corrupt', 'unsupported', 'limit', 'bad-query'];

function Survey({ text: { dialect, compression, surveyedRows, isWhole } }: { text: TextSummary }): ReactElement {
  const rows = plural(surveyedRows, 'row');
  return (
    <p className="muted">
      <strong>
        {dialect.syntax.toUpperCase()}
        {compression && `, in ${compression}`}
      </strong>
      {' · '}
      {isWhole ? `Types come from all of it: ${rows}.` : `Types come from a sample of ${rows}.`} It has no indexes, so a
      filter reads every row.
    </p>
  );
}

function TextPanel({ text }: { text: TextSummary | undefined }): ReactElement {
  const given = useApp((state) => state.address.text);
  return (
    <div className="fill text-panel">
      <div className="toolbar">
        {text ? <Survey text={text} /> : <p className="muted">Each change tries the file again.</p>}
        <button type="button" className="button compact push" disabled={!given} onClick={resetText}>
          Reset to detected
        </button>
      </div>
      <div className="text-panel-body">
        <DialectForm given={given ?? {}} dialect={text?.dialect} />
        {(text ?? given?.types) && (
          <ColumnTypes
            given={given ?? {}}
            columns={text?.columns ?? []}
            isJson={(given?.syntax ?? text?.dialect.syntax) === 'json'}
          />
        )}
      </div>
    </div>
  );
}

export function FormatView({ table }: { table: TableInfo }): ReactElement {
  return <TextPanel text={textSummaryOf(table)} />;
}

/** For a source that has not opened, and so may or may not be text. `failure` is absent while it is tried again. */
export function UnopenedText({ source, failure }: { source: Source; failure: Failure | undefined }): ReactNode {
  if (!source.location || (failure && !OF_CONTENT.includes(failure.kind))) return null;
  const isText = source.text !== undefined || failure?.text !== undefined || TEXT_NAME.test(source.label);
  const isBareFolder = source.address.endsWith('/') && `${failure?.object}/` === source.address;
  if (!isText && isBareFolder) return null;
  if (!isText && OTHER_NAME.test(failure?.object ?? source.label)) return null;
  return (
    <details className="unopened-text" open={isText}>
      <summary>How to read it as CSV or JSON</summary>
      <TextPanel text={undefined} />
    </details>
  );
}
