import { toArrow } from '../../src/engine/data/arrow';
import { WorkerPool } from '../../src/worker/pool';
import type { Engine } from '../trial';
import { answerOf, joined, noAnswer } from './answer';

/** The app's own worker pool, with every batch delivered to the page as an Arrow record batch. */
export function lakeglassEngine(): Engine {
  const pool = new WorkerPool();
  return {
    start: () => pool.coordinator.sources.warmUp(),
    async run({ url, sql }) {
      let answer = noAnswer();
      for await (const { fields, batch } of pool.stream({ kind: 'url', url }, sql)) {
        answer = joined(answer, answerOf(toArrow(fields, batch)));
      }
      return answer;
    },
  };
}
