import { fail } from '../../engine/base/failure';
import { Memo } from '../../engine/base/memo';
import type { IoContext } from '../../engine/io/object-reader';
import { compareSnapshots } from '../../engine/scan/history/compare';
import type { Enquiry } from '../../engine/scan/history/enquiry';
import { commitNamed, versionsOf } from '../../engine/scan/history/line';
import { compareRows } from '../../engine/scan/history/row-changes';
import { traceRows } from '../../engine/scan/history/row-fate';
import type { LakeTable } from '../../engine/tables/lake';
import type { History, MetadataNode, Recorded } from '../../engine/tables/versions';
import type { HistoryAnswers, HistoryQuestion, MetadataEntry } from '../protocol';

const REMEMBERED_NODES = 64;

/** Answers the History view's questions about an open table. */
export class HistoryDesk {
  private readonly nodes = new Memo<string, MetadataNode[]>(REMEMBERED_NODES);

  constructor(
    private readonly table: LakeTable,
    private readonly history: History,
    private readonly aside: <T>(work: (io: IoContext) => Promise<T>) => Promise<T>,
  ) {}

  /** `path` holds a child's place at each level, beneath a root whose one child is the snapshot. */
  async metadata(commit: string, path: readonly number[]): Promise<MetadataEntry[]> {
    return (await this.childrenAt(commit, path)).map((node) => {
      const { kind, title, name, status, partition, bytes, rows } = node;
      return { kind, title, name, status, partition, bytes, rows, hasChildren: 'children' in node };
    });
  }

  async recorded(commit: string, path: readonly number[]): Promise<Recorded> {
    return (await this.nodeAt(commit, path)).recorded();
  }

  answer(enquiry: Enquiry, question: HistoryQuestion): Promise<HistoryAnswers[HistoryQuestion['kind']]> {
    const { table, history } = this;
    if (question.kind === 'fate') return traceRows(enquiry, table, history, question.condition);
    const [from, to] = [commitNamed(history, question.from), commitNamed(history, question.to)];
    return question.kind === 'rows'
      ? compareRows(enquiry, table, from, to)
      : compareSnapshots(enquiry, table, history, from, to);
  }

  private async nodeAt(commit: string, path: readonly number[]): Promise<MetadataNode> {
    const node = (await this.childrenAt(commit, path.slice(0, -1))).at(path[path.length - 1]);
    if (!node) throw fail('not-found', 'The snapshot’s metadata has no such entry');
    return node;
  }

  private childrenAt(commit: string, path: readonly number[]): Promise<MetadataNode[]> {
    return this.nodes.get(`${commit}\n${path.join()}`, 0, async () => {
      const parent = path.length > 0 ? await this.nodeAt(commit, path) : undefined;
      return this.aside(async (io) => {
        if (parent) return (await parent.children?.(io)) ?? [];
        const table = await versionsOf(this.table).at(commitNamed(this.history, commit).version, io);
        return [versionsOf(table).metadataTree() ?? []].flat();
      });
    });
  }
}
