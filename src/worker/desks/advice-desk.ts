// Loaded when advice is first asked for, so that a query never waits for its code.
import { adviseOn } from '../../engine/advice/advise';
import type { Advice } from '../../engine/advice/findings';
import type { LiveRun } from '../runs/live-run';
import type { TableDesk } from './table-desk';

export async function advise(live: LiveRun, desk: TableDesk): Promise<Advice> {
  await live.run.sync();
  return adviseOn(live.planned, desk);
}
