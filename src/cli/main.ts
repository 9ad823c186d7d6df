import type { Writable } from 'node:stream';
import { version } from '../../package.json';
import { describeFailure, type Failure, type TextSpan, toFailure } from '../engine/base/failure';
import type { Environment } from './access';
import { parseCommand } from './arguments';
import { HELP } from './help';
import { printable } from './output';
import { runScan } from './scan-command';
import { builtApp } from './serve/app-files';
import { runServe } from './serve/serve-command';
import { remedyLine } from './text-flags';

const CONTEXT_CHARACTERS = 60;
const CONSENTS = {
  'full-download': '--allow-full-download',
  outside: '--allow-outside',
  'skip-missing': '--skip-missing',
};

/** The query's line, with carets under the place. */
function pointAt(sql: string, { start, end }: TextSpan): string {
  const lineStart = Math.max(sql.slice(0, start).lastIndexOf('\n') + 1, start - CONTEXT_CHARACTERS);
  const lineEnd = Math.min(`${sql}\n`.indexOf('\n', start), start + CONTEXT_CHARACTERS);
  const shown = (to: number): string => printable(sql.slice(lineStart, to).replace(/\s/g, ' '));
  const carets = '^'.repeat(Math.max(1, Math.min(end, lineEnd) - start));
  return `  ${shown(lineEnd)}\n  ${' '.repeat(shown(start).length)}${carets}\n`;
}

function explain(failure: Failure, sql: string): string {
  const consent = failure.needs ? `Pass ${CONSENTS[failure.needs]} to go ahead.` : failure.advice;
  const advice = failure.remedy === 'relocate' ? `${consent} --moved-from maps a copied table's paths.` : consent;
  return `lakeglass: ${printable(describeFailure({ ...failure, advice }))}\n${failure.span ? pointAt(sql, failure.span) : remedyLine(failure.text)}`;
}

/** Returns the exit code. A server goes on after that. */
export async function main(
  args: string[],
  output: Writable,
  errors: Writable,
  environment: Environment = {},
): Promise<number> {
  let sql = '';
  try {
    const command = parseCommand(args);
    if (command.kind === 'scan') {
      sql = command.sql;
      await runScan(command, output, errors, environment);
    } else if (command.kind === 'inspect') {
      sql = command.sql ?? '';
      const { runInspect } = await import('./inspect/inspect-command');
      await runInspect(command, output, errors, environment);
    } else if (command.kind === 'load') {
      sql = 'columns' in command.target ? command.target.columns : '';
      const { runLoad } = await import('./load/load-command');
      return await runLoad(command, output, errors, environment);
    } else if (command.kind === 'serve') {
      await runServe(command, builtApp(), output, environment);
    } else {
      output.write(command.kind === 'help' ? HELP : `${version}\n`);
    }
    return 0;
  } catch (error) {
    errors.write(explain(toFailure(error), sql));
    return 1;
  }
}
