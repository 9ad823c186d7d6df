import { type ReactElement, type ReactNode, useMemo } from 'react';
import type { PathCount } from '../../engine/variant/census';
import { pathText, type VariantPath } from '../../engine/variant/path';
import { CopyButton } from '../parts/copy-button';
import { formatBytes, formatCount, formatList, formatShare, plural } from '../parts/format';
import { Meter } from '../parts/pictures/meter';
import { refine } from '../state/actions';
import { nodeAt } from '../tree/outline';
import { type TreeColumn, TreeGrid } from '../tree/tree-grid';
import { type Searchable, TreeSearch } from '../tree/tree-search';
import { useTree } from '../tree/use-tree';

const FIRST_ROWS = 200;

interface PathNode extends Searchable<PathNode> {
  counts: PathCount;
  name: string;
  /** With an array's first element for all of them. Absent beneath keys that were counted together. */
  path: VariantPath | undefined;
}

function pathNode(counts: PathCount, name: string, path: VariantPath | undefined): PathNode {
  const child = (index: number): PathNode => {
    const own = counts.children[index];
    const { step } = own;
    if (typeof step === 'object') return pathNode(own, step.key || '""', path && [...path, step.key]);
    return step === 'elements' ? pathNode(own, '[*]', path && [...path, 0]) : pathNode(own, '(other keys)', undefined);
  };
  return { counts, name, path, count: counts.children.length, child, words: () => name };
}

function Share({ part, whole, tone }: { part: number; whole: number; tone: 'data' | 'statistics' }): ReactElement {
  return (
    <>
      <Meter share={part / whole} tone={tone} />
      <span className={`path-share${part === 0 ? ' muted' : ''}`}>{formatShare(part, whole)}</span>
    </>
  );
}

function typeMix({ types, values }: PathCount): string {
  if (types.length === 1) return types[0].name;
  return types.map(({ name, values: own }) => `${name} ${formatShare(own, values)}`).join(' · ');
}

function columnsFor({ variants }: PathCount): TreeColumn<PathNode>[] {
  return [
    { title: 'Path', width: 160, grows: true, cell: ({ name }) => <code className="clip">{name}</code> },
    {
      title: 'Types',
      width: 150,
      grows: true,
      cell: ({ counts }) => (
        <span className={`clip small${counts.types.length > 1 ? '' : ' muted'}`} title={typeMix(counts)}>
          {typeMix(counts)}
        </span>
      ),
    },
    {
      title: 'Share of the Variants',
      width: 170,
      cell: ({ counts }) => <Share part={counts.variants} whole={variants} tone="data" />,
    },
    { title: 'Values', width: 90, alignsEnd: true, cell: ({ counts }) => formatCount(counts.values) },
    { title: 'Encoded size', width: 100, alignsEnd: true, cell: ({ counts }) => formatBytes(counts.bytes) },
    {
      title: 'Shredded',
      width: 170,
      cell: ({ counts }) => <Share part={counts.shreddedValues} whole={counts.values} tone="statistics" />,
    },
  ];
}

/** What the counts mean for a query of the path. */
function costSentence({ counts: { values, shreddedValues, types, residualTypes }, path }: PathNode): string {
  if (shreddedValues === 0) {
    return 'No value of it is in a shredded column: a query reads the residual that holds it, and a filter on it cannot prune by bounds.';
  }
  const misfits = `but for ${plural(values - shreddedValues, 'value')} in the residual (${formatList(residualTypes)})`;
  const state = shreddedValues < values ? `Shredded, ${misfits}.` : 'Shredded.';
  if (types.some(({ name }) => name === 'object' || name === 'array')) {
    return `${state} A query of a shredded path inside it reads only that path’s columns.`;
  }
  if (path?.includes(0)) return `${state} It lies in an array, so a filter on it cannot prune.`;
  return shreddedValues < values
    ? `${state} Row groups and pages that hold any of those cannot be pruned.`
    : `${state} A query of it reads only its own columns, and a filter on it can prune.`;
}

interface Props {
  paths: PathCount;
  /** As SQL names it. */
  column: string;
  /** Whether a query can follow a path from the column itself, which it can't from a list of Variants. */
  isQueryable: boolean;
  toolbar: ReactNode;
}

export function PathTree({ paths, column, isQueryable, toolbar }: Props): ReactElement {
  const root = useMemo(() => pathNode(paths, column, []), [paths, column]);
  const tree = useTree(root, FIRST_ROWS);
  const node = nodeAt(root, tree.cursor);
  const { path } = node;
  return (
    <>
      <div className="toolbar">
        <TreeSearch tree={tree} label="Search paths" />
        {toolbar}
      </div>
      <TreeGrid label="Paths" tree={tree} columns={columnsFor(paths)} />
      <div className="node-details stack">
        <p>
          {path && <code>{pathText(path)} </code>}
          <span className="muted">{costSentence(node)}</span>
        </p>
        {path && (
          <div className="row wrap">
            <CopyButton
              label={path.includes(0) ? 'Copy the first element’s path' : 'Copy path'}
              text={() => pathText(path)}
            />
            {isQueryable && path.length > 0 && (
              <>
                <button
                  type="button"
                  className="button compact"
                  onClick={() => refine({ kind: 'add-path', root: column, path }, 'data')}
                >
                  {path.includes(0) ? 'Add the first element’s as a column' : 'Add as column'}
                </button>
                {/* SQL has no path to any element of an array. */}
                {!path.includes(0) && (
                  <button
                    type="button"
                    className="button compact"
                    onClick={() => refine({ kind: 'filter-path', root: column, path, test: 'present' }, 'data')}
                  >
                    Filter: has this path
                  </button>
                )}
              </>
            )}
          </div>
        )}
      </div>
    </>
  );
}
