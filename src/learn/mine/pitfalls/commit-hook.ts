import { code, type Found, found, listed } from '../pattern.js';
import { typicalCommand } from '../work/typical.js';
import { type Action, didWork, lastByKey, occurrenceIn, type Work } from '../work/work.js';
import type { Failed } from './failures.js';
import { errorAndNeedle } from './needle.js';

const HOOK = /pre-commit|commit-msg|husky|lefthook|lint-staged|hook id:/i;
const MAX_CHECKS = 3;

/** A hook's errors are ordinary one by one. That commits keep being refused is a lesson: run its checks first. */
export function commitHookPitfall(failures: Failed[], works: Work[]): Found[] {
  const lineOf = ({ action }: Failed): string | undefined =>
    action.step.output?.split('\n').find((line) => HOOK.test(line));
  const refused = failures.filter((failure) => failure.action.key === 'git commit' && lineOf(failure));
  if (refused.length < 2) return [];
  const isPlainCheck = (action: Action): boolean =>
    action.role === 'routine' && action.call?.isCheck === true && didWork(action);
  const checks = [...lastByKey(works, isPlainCheck).values()].filter((runs) => runs.length >= refused.length / 2);
  const commands = checks
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_CHECKS)
    .map(typicalCommand);
  const { error, needle } = errorAndNeedle(refused.flatMap((failure) => lineOf(failure) ?? []));
  const advice = commands.length > 0 ? `run ${listed(commands.map(code))} before committing` : undefined;
  return [
    found({
      kind: 'pitfall',
      title: `The pre-commit hook refuses commits${advice ? `: ${advice}` : ''}`,
      steps: [...commands, 'git commit', `Fails: ${error}`],
      lesson:
        advice && `The pre-commit hook refuses a commit that fails its checks: ${advice}, and never skip the hook.`,
      commands,
      failure: { tool: 'command', error, needle, command: typicalCommand(refused.map(({ action }) => action)) },
      occurrences: refused.map(({ action, work, recovery }) =>
        occurrenceIn(work, [action.step.id], { stepsToCure: recovery.steps }),
      ),
      saves: 2,
    }),
  ];
}
