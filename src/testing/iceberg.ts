// The Iceberg fixtures, by the names in fixtures/iceberg/README.md. `shipments` is the sample.
import { fixturePath } from './fixtures';
import { editText, type Files, warehouseAt } from './warehouse';

export const WAREHOUSE = fixturePath('iceberg');

export const { filesOf, dropped, tablesWithCases, casesOf } = warehouseAt(WAREHOUSE, 'shipments');

/** As text, since parsing it would round the snapshots' ids. */
export const withMetadata = (table: string, edit: (json: string) => string): Files =>
  editText(filesOf(table), /\.metadata\.json$/, edit);
