import './controls.css';
import { lazy, type ReactElement, Suspense } from 'react';
import { HandOffPanel } from '../hand-off/hand-off';
import { formatCount } from '../parts/format';
import { pool } from '../state/engine';
import { useApp } from '../state/store';
import { Caches } from './caches';
import { Keys } from './keys';
import { Menu } from './menu';
import { Switches } from './switches';
import { Verify } from './verify';

const ExportForm = lazy(async () => ({ default: (await import('../export/export-form')).ExportForm }));
const SaveForm = lazy(async () => ({ default: (await import('../saved/save-form')).SaveForm }));

export function Controls(): ReactElement {
  const keys = useApp((state) => state.keys);
  const disabled = useApp((state) => state.address.disabled);
  const isPlanned = useApp(({ status }) => status.isPlanned && status.state !== 'failed');
  const isAtRest = useApp(({ status }) => status.isPlanned && status.state !== 'running');
  const isExporting = useApp(({ exporting }) => exporting?.state === 'running');
  const hasPlan = useApp(({ status }) => status.isPlanned);
  const off = disabled.length > 1 ? `${disabled.length} off` : `${disabled.at(0)} off`;
  return (
    <div className="row wrap push tools">
      <Menu title="Keys" badge={keys && formatCount(keys.length)} width={420}>
        {() => <Keys />}
      </Menu>
      <Menu title="Optimisations" badge={disabled.length > 0 && off} width={980}>
        {() => <Switches />}
      </Menu>
      <Menu title="Caches" width={620}>
        {() => <Caches />}
      </Menu>
      <Menu
        title="Verify"
        width={460}
        isDisabled={!isPlanned}
        onClose={() => void pool.coordinator.checks.cancelVerifying()}
      >
        {(close) => <Verify close={close} />}
      </Menu>
      <hr aria-orientation="vertical" />
      <Menu title="Run elsewhere" width={680} isDisabled={!hasPlan}>
        {() => <HandOffPanel />}
      </Menu>
      <Menu
        title="Save scan"
        width={440}
        isDisabled={!isAtRest}
        onClose={() => void pool.coordinator.outputs.cancelSaving()}
      >
        {(close) => (
          <Suspense>
            <SaveForm close={close} />
          </Suspense>
        )}
      </Menu>
      <Menu title="Export" badge={isExporting && 'running'} width={440} isDisabled={!isPlanned && !isExporting}>
        {(close) => (
          <Suspense>
            <ExportForm close={close} />
          </Suspense>
        )}
      </Menu>
    </div>
  );
}
