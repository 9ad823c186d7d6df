import './load.css';
import type { ReactElement } from 'react';
import { toFailure } from '../../engine/base/failure';
import type { TableInfo } from '../../engine/tables/table';
import { formatBytes } from '../parts/format';
import { Notice } from '../parts/states/notice';
import { DEFAULT_SQL, formatAddress } from '../state/address';
import { useApp } from '../state/store';
import { hasKeys, type LoadForm, settingsOf, TYPED_COLUMNS } from './form';
import { useMapping, useTarget, useTargetSources } from './load-queries';
import { cancelCheck, changeForm, startCheck, useCheck, useForm } from './load-store';
import { Outcome } from './outcome';
import { Setup } from './setup';

const MODES = [
  { label: 'Strict', isLenient: false, meaning: 'A value that does not fit rejects its row' },
  { label: 'Lenient', isLenient: true, meaning: 'A value that does not fit becomes NULL, and is counted' },
];

function TargetPicker({ value, onChange }: { value: string; onChange: (target: string) => void }): ReactElement {
  const { opened, samples } = useTargetSources();
  const groups = Object.entries({ 'Opened here': opened, Samples: samples }).filter(([, some]) => some.length > 0);
  return (
    <label className="row">
      <span className="muted">Load into</span>
      <select className="load-target" value={value} onChange={(event) => onChange(event.target.value)}>
        <option value="" disabled>
          Choose a target…
        </option>
        <option value={TYPED_COLUMNS}>Columns that I type</option>
        {groups.map(([title, sources]) => (
          <optgroup key={title} label={title}>
            {sources.map(({ id, label }) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
    </label>
  );
}

export function LoadView({ table }: { table: TableInfo }): ReactElement {
  const address = useApp((state) => state.address);
  const { address: source = '', key: sourceKey, label = '' } = useApp((state) => state.source) ?? {};
  const [form, check] = [useForm(source), useCheck(source)];
  const change = (changes: Partial<LoadForm>): void => changeForm(source, changes);
  const target = useTarget(form);
  const columns = target.data?.columns ?? [];
  const settings = settingsOf(form, columns);
  const mapping = useMapping(target.data, settings);
  const error = target.error ?? (target.data && mapping.error);
  const reading = formatAddress({ ...address, sql: DEFAULT_SQL, file: undefined });
  const subject = JSON.stringify([sourceKey, reading, target.data?.key, settings]);
  const ready = error || target.isPlaceholderData ? undefined : target.data;
  const start = (): void => ready && startCheck(source, subject, ready.target, settings);
  const extent = table.kind === 'file' ? `all ${formatBytes(table.bytes)}` : 'every row';
  return (
    <div className="fill">
      <div className="toolbar">
        <TargetPicker value={form.target} onChange={(chosen) => change({ target: chosen })} />
        <div className="segmented" role="group" aria-label="Mode">
          {MODES.map(({ label: mode, isLenient, meaning }) => (
            <button
              key={mode}
              type="button"
              title={meaning}
              aria-pressed={form.isLenient === isLenient}
              onClick={() => change({ isLenient })}
            >
              {mode}
            </button>
          ))}
        </div>
        <label
          className={hasKeys(columns) ? 'load-option' : 'load-option muted'}
          title="For a target with a key. A missing key rejects the row, and a missing value is left unchanged"
        >
          <input
            type="checkbox"
            disabled={!hasKeys(columns)}
            checked={settings.isFlexible}
            onChange={(event) => change({ isFlexible: event.target.checked })}
          />
          Flexible update
        </label>
        <span className="push small muted">A dry run: it reads {extent}, and changes no table</span>
        {check?.state === 'running' ? (
          <button type="button" className="button load-start" onClick={cancelCheck}>
            Cancel the check
          </button>
        ) : (
          <button type="button" className="button primary load-start" disabled={!ready} onClick={start}>
            Check the load
          </button>
        )}
      </div>
      {form.target === '' ? (
        <Notice title="Would this load into that table?">
          <p>
            Choose a target: a table that you have opened in this page, a sample, or a list of columns. You will see
            each row that it would reject and why, and can download the rest as Parquet.
          </p>
        </Notice>
      ) : (
        <div className="load-panes">
          <Setup
            form={form}
            change={change}
            columns={target.data?.columns}
            isOpening={target.isLoading}
            isFlexible={settings.isFlexible === true}
            mapping={mapping.data?.key === target.data?.key ? mapping.data : undefined}
            failure={error ? toFailure(error) : undefined}
            onSubmit={start}
          />
          <Outcome check={check} isStale={check?.subject !== subject} name={label} />
        </div>
      )}
    </div>
  );
}
