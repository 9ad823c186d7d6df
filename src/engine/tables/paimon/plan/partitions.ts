// A partition's values, and the folders that writers keep its files in.
import { obtain } from '../../../base/collections';
import type { Scalar } from '../../../data/scalar';
import { scalarText } from '../../../data/scalar-text';
import type { FileRef } from '../../../io/folders/open-folder';
import { BinaryRow } from '../values/binary-row';
import { castText, objectText, pythonText } from '../values/java-text';
import type { Placed } from '../metadata/manifests';
import type { Metadata } from '../metadata/store';
import { isOn, type Schema } from '../metadata/schema';
import type { PaimonType } from '../metadata/types';

export interface Partition {
  values: (Scalar | null)[];
  /** For people. Two spellings of one partition have the same. */
  label: string;
  /** Each ends in a slash, or is empty. The likeliest is first. */
  folders: string[];
}

const escapeName = (name: string): string =>
  name.replace(
    /[^ -~\u0080-\uffff]|["#%'*/:=?\\{}[\]^]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );

export class Partitions {
  private readonly known = new Map<string, Partition>();

  constructor(
    private readonly metadata: Metadata,
    private readonly schema: Schema,
  ) {}

  of({ partition, partitionKey }: Placed): Partition {
    return obtain(this.known, partitionKey, () => this.decode(new BinaryRow(partition)));
  }

  /** `key=value/…`, with each value spelt by `spell`. */
  spelt(
    values: Partition['values'],
    spell: (type: PaimonType, value: Scalar) => string,
    escape = (name: string): string => name,
  ): string {
    const blank = this.schema.options.get('partition.default-name') ?? '__DEFAULT_PARTITION__';
    const names = this.schema.partitionKeys.map((key, i) => {
      const value = values[i];
      const text = value === null ? '' : spell(key, value);
      return `${escape(key.name)}=${escape(text.trim() === '' ? blank : text)}`;
    });
    return names.join('/');
  }

  dataFile(file: Placed): FileRef {
    const directory = this.schema.options.get('data-file.path-directory')?.replace(/(?<!\/)\/*$/, '/') ?? '';
    return this.refer(
      file,
      this.of(file).folders.map((folder) => `${directory}${folder}bucket-${file.bucket}/`),
    );
  }

  indexFile(file: Placed): FileRef {
    return isOn(this.schema, 'index-file-in-data-file-dir') ? this.dataFile(file) : this.refer(file, ['index/']);
  }

  private refer({ name, bytes, externalPath }: Placed, folders: string[]): FileRef {
    const { folder, root } = this.metadata;
    // The strategy entropy-inject puts folders of binary digits before the name.
    const entropy = /\/bucket-\d+\/((?:[01]+\/)+)[^/]+$/.exec(externalPath ?? '')?.[1] ?? '';
    const own = folders.map((path) => root + path + entropy + name);
    // Its name is unique, so one in its usual place within the table is a copy of it.
    return { folder: folder.id, size: bytes, paths: externalPath === undefined ? own : [externalPath, ...own] };
  }

  private decode(row: BinaryRow): Partition {
    const keys = this.schema.partitionKeys;
    const values = keys.map((key, i) => row.get(i, key));
    const labels = values.map((value, i) => {
      const text = value === null ? 'NULL' : scalarText(keys[i].type, value);
      return `${keys[i].name}=${value instanceof Uint8Array && /^(NULL|\s*)$|[,']/.test(text) ? `'${text.replaceAll("'", "''")}'` : text}`;
    });
    const javaText = isOn(this.schema, 'partition.legacy-name', true) ? objectText : castText;
    const spellings = [
      this.spelt(values, javaText, escapeName),
      this.spelt(values, pythonText),
      this.spelt(values, pythonText, escapeName),
    ];
    return { values, label: labels.join(', '), folders: [...new Set(spellings)].map((path) => path && `${path}/`) };
  }
}
