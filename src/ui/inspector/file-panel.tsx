import type { ReactElement } from 'react';
import type { FileTableInfo } from '../../engine/tables/table';
import { Facts } from '../parts/facts';
import { formatBytes, formatCount } from '../parts/format';
import { useFileId, useSay } from '../state/queries';
import { useApp } from '../state/store';
import { Heading, Properties } from './panel';

export function FilePanel({ table }: { table: FileTableInfo }): ReactElement {
  const say = useSay();
  const sourceLabel = useApp((state) => state.source?.label);
  const label = useFileId()?.replace(/.*\//, '') ?? sourceLabel;
  const { format, writer, footerBytes, leaves, properties, text, isRowWise } = table.file;
  return (
    <>
      <Heading kind={`${format} file`}>{label}</Heading>
      <Facts
        facts={{
          Size: formatBytes(table.bytes),
          Rows: table.file.isUncounted ? 'not counted' : formatCount(table.rowCount),
          [say('{Unit}s')]: formatCount(table.units.length),
          Columns: isRowWise ? formatCount(table.fields.length) : `${formatCount(leaves.length)} stored`,
          [isRowWise ? 'Header' : 'Footer']: !text && formatBytes(footerBytes),
          Writer: !text && (writer ?? 'not recorded'),
        }}
      />
      <Properties title="Properties" properties={properties} />
      <p className="muted">{say('Select a cell, a field, a {unit}, a {page} or a request to see why it is so.')}</p>
    </>
  );
}
