// One columnar file of a group, read in the unit's positions and the table's types.
import { corrupt, locate } from '../../base/failure';
import { clip, countRows, joinRanges, type RowRanges, shift } from '../../data/row-ranges';
import { type DataType, sameType } from '../../data/types';
import { faultyRow } from '../../data/variant/locate';
import { nullVector, type Vector } from '../../data/vector';
import { bestValue, isBeyondBound } from '../../formats/best-first';
import type { FileFormat, FilePath, FileScanRequest, OpenFile, ReadContext } from '../../formats/file-reader';
import { loadFormat } from '../../formats/registry';
import { ObjectReader } from '../../io/object-reader';
import type { ObjectInfo } from '../../io/service';
import {
  type ChunkRead,
  emptyTrace,
  type PruningLevel,
  type UnitTrace,
  VARIANT_OBSTACLES,
} from '../../profile/evidence';
import { localise } from '../../query/localise';
import { ALWAYS, type Predicate, type Slot, slotsOf } from '../../query/plan';
import { residualOf } from '../../query/pruner';
import { findByName, variantPath } from '../column-mapper';
import { judgeUnit } from '../pruning/prune-units';
import type { SplitContext } from '../split';
import { bindById } from './by-id';
import { openColumnar } from './open-part';
import type { Pieces } from './pieces';
import { idOf, type Layer, type Part, type SoughtById, type StitchedColumn } from './plan';
import { type Adapt, reshape, sharesStorage } from './reshape';

/** `rows` and `cuts` count from the first row of the table's unit. */
export type PartRequest = Partial<FileScanRequest> & Pick<FileScanRequest, 'rows' | 'outputs'>;

type Layers = ReadonlyMap<Slot, Layer>;

/** One of the file's own units, with the request as it applies there. */
interface Step {
  unit: number;
  first: number;
  request: FileScanRequest;
  context: ReadContext;
  /** Brings the group's trace up to date with this unit's. */
  account(): void;
}

export class ColumnarPart {
  private constructor(
    private readonly part: Part,
    private readonly format: FileFormat,
    private readonly object: ObjectInfo,
    private readonly file: OpenFile,
    private readonly context: SplitContext,
    private readonly adapt: Adapt,
  ) {}

  static async open(part: Part, context: SplitContext, adapt: Adapt): Promise<ColumnarPart> {
    const { object, file } = await openColumnar(part, context.io);
    const { notices } = file.summary;
    context.watch({ file: idOf(part), leaves: new Map(), trace: emptyTrace(), reads: [], notices })();
    return new ColumnarPart(part, await loadFormat(part.format), object, file, context, adapt);
  }

  bind(sought: SoughtById, column: StitchedColumn): StitchedColumn {
    try {
      return this.context.counters.time('PlanTime', () => bindById(sought, column, this.file.fields));
    } catch (error) {
      throw this.located(error);
    }
  }

  /** Whether the file's own values and statistics mean what the table's do, so that it can test them. */
  canTest(layer: Layer): boolean {
    const { shape } = layer;
    const stored = this.find(layer)?.type;
    return (
      stored !== undefined && shape.kind === 'scalar' && shape.step === undefined && sharesStorage(stored, shape.type)
    );
  }

  /** The conjunct as the file can test it on its own values; undefined if a cast on the way could change its truth. */
  localise(conjunct: Predicate, layers: Layers): Predicate | undefined {
    const narrow = new Map<Slot, DataType>();
    for (const slot of slotsOf([conjunct])) {
      const layer = layers.get(slot) as Layer;
      if (this.canTest(layer)) continue;
      const [{ shape }, stored] = [layer, this.find(layer)?.type];
      if (shape.kind !== 'scalar' || shape.step !== undefined || !stored) return undefined;
      const isRescaled = stored.kind === shape.type.kind && (stored.kind === 'int' || stored.kind === 'timestamp');
      if (!isRescaled && !(shape.isWidened && sameType(stored, shape.written))) return undefined;
      narrow.set(slot, stored);
    }
    return localise(conjunct, (slot) => narrow.get(slot));
  }

  /** Where its own units end. */
  boundaries(): number[] {
    return this.file.units.map(({ firstRow, rowCount }) => this.part.start + firstRow + rowCount);
  }

  /** The most that a row of these columns takes, among the units that hold any of `rows`. */
  bytesPerRow(layers: Layers, rows: RowRanges): number {
    const leaves = [...this.leavesOf(layers).values()].flat();
    return this.unitsHolding(rows).reduce((most, { unit }) => Math.max(most, this.file.bytesPerRow(unit, leaves)), 0);
  }

  /** The rows that its statistics and indexes leave. */
  async prune(layers: Layers, pruning: Predicate, rows: RowRanges): Promise<RowRanges> {
    const kept: RowRanges[] = [];
    for (const step of this.steps(layers, { outputs: [], pruning, rows })) {
      const pruned = this.format.prune(this.planOf(step, layers), step.request, step.context);
      kept.push(shift(await pruned.catch((error: unknown) => Promise.reject(this.located(error))), step.first));
    }
    return joinRanges(kept);
  }

  async *read(layers: Layers, request: PartRequest): Pieces {
    let { limit = Infinity } = request;
    try {
      for (const step of this.steps(layers, request)) {
        const outputs = request.outputs.filter((slot) => this.find(layers.get(slot) as Layer));
        this.context.counters.add('ReadersOpened');
        for await (const batch of this.format.read(
          this.planOf(step, layers),
          { ...step.request, outputs, limit },
          step.context,
        )) {
          step.account();
          const length = countRows(batch.rows);
          const columns = new Map<Slot, Vector>();
          for (const slot of length > 0 ? request.outputs : []) {
            columns.set(
              slot,
              await this.finalise(layers.get(slot) as Layer, batch.columns.get(slot), batch.rows, step.first),
            );
          }
          limit -= length;
          yield { rows: shift(batch.rows, step.first), columns };
        }
        if (limit <= 0) return;
      }
    } catch (error) {
      throw this.located(error);
    }
  }

  private located(error: unknown): Error {
    return locate(error, { object: this.object.name });
  }

  private async finalise(
    { shape, path }: Layer,
    stored: Vector | undefined,
    rows: RowRanges,
    first: number,
  ): Promise<Vector> {
    try {
      return stored ? await reshape(stored, shape, this.adapt) : nullVector(shape.type, countRows(rows));
    } catch (error) {
      throw locate(error, {
        object: this.object.name,
        within: [faultyRow(error, rows, first - this.part.start), `column ${path.join('.')}`]
          .filter(Boolean)
          .join(', '),
      });
    }
  }

  private find(layer: Layer): { path: FilePath; type: DataType } | undefined {
    const { path, preferredPath, steps = [], shape, isOptional } = layer;
    const { fields } = this.file;
    const found = (preferredPath && findByName(fields, preferredPath)) ?? findByName(fields, path);
    // The table's schema says that it is a Variant, which some writers leave out of the file's.
    if (found && shape.type.kind === 'variant') return { path: variantPath(found.path, steps), type: shape.type };
    if (found || isOptional) return found;
    throw this.located(corrupt(`it lacks the column ${path.join('.')} that the table records for it`));
  }

  private pathsOf(layers: Layers): Map<Slot, FilePath> {
    const paths = new Map<Slot, FilePath>();
    for (const [slot, layer] of layers) {
      const found = this.find(layer);
      if (found) paths.set(slot, found.path);
    }
    return paths;
  }

  private leavesOf(layers: Layers): Map<Slot, number[]> {
    return new Map(Array.from(this.pathsOf(layers), ([slot, path]) => [slot, this.file.leavesOf(path)]));
  }

  private planOf({ unit, request }: Step, layers: Layers): ReturnType<OpenFile['planUnit']> {
    const wanted = new Set([...request.outputs, ...slotsOf([request.pruning])]);
    const columns = Array.from(this.pathsOf(layers), ([slot, path]) => ({ slot, path }));
    return this.file.planUnit(
      unit,
      columns.filter(({ slot }) => wanted.has(slot)),
    );
  }

  private unitsHolding(wanted: RowRanges): { unit: number; first: number; rows: RowRanges }[] {
    return this.file.units.flatMap(({ firstRow, rowCount }, unit) => {
      const first = this.part.start + firstRow;
      const rows = clip(wanted, first, first + rowCount);
      return rows.length > 0 ? [{ unit, first, rows: shift(rows, -first) }] : [];
    });
  }

  /** Adds to the group's trace what a unit's has gained since the last call. */
  private accountant(trace: UnitTrace, rowCount: number): () => void {
    const group = this.context.trace;
    const counted: Partial<Record<PruningLevel | 'filtered', number>> = {};
    const gain = (level: keyof typeof counted, total: number): number => {
      const fresh = total - (counted[level] ?? 0);
      counted[level] = total;
      return fresh;
    };
    const remove = (level: PruningLevel, total: number): void => {
      group.removed = { ...group.removed, [level]: (group.removed?.[level] ?? 0) + gain(level, total) };
    };
    return () => {
      const { fate } = trace;
      // A table's metadata knows nothing of shredding, so only the file can say why a Variant path went unpruned.
      for (const check of trace.checks.filter(
        ({ level, reason }) => level === 'statistics' && VARIANT_OBSTACLES.includes(reason),
      )) {
        if (!group.checks.some(({ term }) => term === check.term)) group.checks.push(check);
      }
      if (fate !== 'read' && fate !== 'not-reached' && fate !== 'metadata') return remove(fate, rowCount);
      remove('bloom', countRows(trace.skippedByBloom));
      remove('page-index', countRows(trace.skippedByPageIndex));
      remove('condition-cache', countRows(trace.skippedByCache));
      remove('top-n', countRows(trace.skippedByBound));
      group.filteredRows += gain('filtered', trace.filteredRows);
    };
  }

  /** The units that statistics and the top-N bound leave. Each is on record while it is the current one. */
  private *steps(layers: Layers, request: PartRequest): Generator<Step> {
    const { file, context } = this;
    const { filter = ALWAYS, pruning = ALWAYS, cuts = [], bestFirst } = request;
    const [paths, leaves] = [this.pathsOf(layers), this.leavesOf(layers)];
    const object = new ObjectReader(this.object, context.io);
    for (const { unit, first, rows } of this.unitsHolding(request.rows)) {
      const [trace, reads] = [emptyTrace(), new Array<ChunkRead>()];
      const [leave, account] = [
        context.watch({ file: idOf(this.part), leaves, unit, trace, reads }, [
          first,
          first + file.units[unit].rowCount,
        ]),
        this.accountant(trace, countRows(rows)),
      ];
      try {
        const statistics = (slot: Slot): ReturnType<OpenFile['statistics']> =>
          file.statistics(unit, paths.get(slot) as FilePath);
        const levelOf = (): PruningLevel | undefined => (context.switches.statistics ? 'statistics' : undefined);
        const { verdict, checks, settled } = judgeUnit(pruning, { levelOf, statistics });
        trace.checks = checks;
        const needed = levelOf() && bestFirst?.bound();
        const best = bestFirst && bestValue(bestFirst.key, statistics(bestFirst.slot), bestFirst);
        if (verdict === 'none') trace.fate = 'statistics';
        else if (bestFirst && needed !== undefined && isBeyondBound(best, needed, bestFirst)) {
          Object.assign(trace, { fate: 'top-n', bound: { best: best ?? undefined, needed } });
        } else {
          const unsettled = (predicate: Predicate): Predicate =>
            residualOf(predicate, ({ id }) => settled.get(id) ?? 'might');
          const local = {
            ...request,
            rows,
            limit: Infinity,
            filter: unsettled(filter),
            pruning: unsettled(pruning),
            survivors: request.survivors && shift(request.survivors, -first),
            cuts: cuts.map((cut) => cut - first),
          };
          const tally = (leaf: number): ChunkRead => reads[reads.push({ leaf, fetched: [], pages: [] }) - 1];
          yield { unit, first, request: local, context: { ...context, object, trace, tally }, account };
        }
      } finally {
        account();
        leave();
      }
    }
  }
}
