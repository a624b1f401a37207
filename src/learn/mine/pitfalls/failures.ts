import { addTo, groupBy } from '../../../common/collections.js';
import type { Step } from '../../../common/events.js';
import { errorShape, isSummary, markOf, namesCause } from '../../../common/shell/error-lines.js';
import { type Action, conversationsOf, type Work } from '../work/work.js';
import { type Recovery, recoveryFrom } from './cures.js';

/** One failed command, and the line that best says why. */
export interface Failed {
  action: Action;
  work: Work;
  line: string;
  shape: string;
  /** The line blames the surroundings or the call, not the code. */
  isCause: boolean;
  recovery: Recovery;
}

const CHATTER_CONVERSATIONS = 2;
const ASSERTION = /expect\(|^\W*(?:expected|received)\b|assert|^\(fail\)|^--- FAIL|^FAILED |Test Case '/i;
// The compiler cannot find a name in the code, which is not the same as a missing package.
const MISTAKE_IN_CODE =
  /cannot find (?:name|type|value|symbol|function|macro|'\w+' in scope)|is required (?:in type|by)/i;

/** Every failed command of a project. */
export function failuresIn(works: Work[]): Failed[] {
  const actions = works.flatMap((work) => work.actions).filter(({ call }) => call);
  const bySteps = groupBy(actions, ({ step }) => step);
  const shapes = new Map<string, string>();
  const shapeOf = (line: string): string => shapes.get(line) ?? shapes.set(line, errorShape(line)).get(line) ?? '';

  const printedWhenPassing = new Map<string, Action[]>();
  const printedWhenFailing = new Map<string, Action[]>();
  for (const [step, [first]] of bySteps) {
    if (step.kind !== 'command' || !first) continue;
    for (const mark of step.chatter ?? []) addTo(printedWhenPassing, mark, first);
    for (const line of linesOf(step)) addTo(printedWhenFailing, shapeOf(line), first);
  }
  const spread = new Map([...printedWhenFailing].map(([shape, where]) => [shape, conversationsOf(where)]));
  const isChatter = ([shape, failing]: [string, number]): boolean =>
    conversationsOf(printedWhenPassing.get(markOf(shape)) ?? []) >= Math.max(CHATTER_CONVERSATIONS, failing / 3);
  const chatter = new Set([...spread].filter(isChatter).map(([shape]) => shape));

  return [...bySteps].flatMap(([step, stepActions]) => {
    if (step.outcome !== 'failed') return [];
    const lines = linesOf(step).filter((line) => !chatter.has(shapeOf(line)));
    const rank = (line: string): number =>
      (isCause(line) ? 2e6 : isSummary(line) || ASSERTION.test(line) ? 0 : 1e6) + (spread.get(shapeOf(line)) ?? 0);
    const line = lines.reduce((best, other) => (rank(other) > rank(best) ? other : best), lines[0] ?? '');
    const action = culpritOf(stepActions, lines);
    return [
      { action, work: action.work, line, shape: shapeOf(line), isCause: isCause(line), recovery: recoveryFrom(action) },
    ];
  });
}

/** Says only that something failed, or that the code under test is wrong. */
export function saysNothing(line: string): boolean {
  return line === '' || (!isCause(line) && (isSummary(line) || ASSERTION.test(line)));
}

function isCause(line: string): boolean {
  return namesCause(line) && !ASSERTION.test(line) && !MISTAKE_IN_CODE.test(line);
}

function linesOf(step: Step): string[] {
  return step.outcome === 'failed' && step.output ? step.output.split('\n') : [];
}

/** Which program of a line failed: the one that the error names, else the likeliest. */
function culpritOf(actions: Action[], lines: string[]): Action {
  const isNamed = ({ call }: Action): boolean => {
    const [program = '', ...rest] = call?.written ?? [];
    return lines.some(
      (line) =>
        line.startsWith(`${program}: `) ||
        line.includes(` ${program}: `) ||
        line.endsWith(`: ${program}`) ||
        rest.some((word) => line.includes(`'${word}'`) || line.includes(`"${word}"`)),
    );
  };
  const working = actions.filter(({ role }) => role !== 'look');
  return (
    actions.find(isNamed) ??
    working.find(({ call, role }) => call?.isCheck || role === 'particular') ??
    working.find(({ key }) => key === 'git commit') ??
    working.at(-1) ??
    (actions[0] as Action)
  );
}
