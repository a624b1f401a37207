import { groupBy, uniqueBy } from '../../common/collections.js';
import { type Call, ranCalls, shownCalls } from '../../common/shell/calls.js';
import { matchCall } from '../../common/shell/match.js';
import { forbids, type Passage, passagesOf } from '../../write/gates/passages.js';

/** A command that a skill tells the agent to run. */
export interface Prescribed {
  text: string;
  calls: Call[];
}

const SHELL_BLOCK = /^(?:|sh|bash|zsh|shell|console)$/;
const SHOWN_FAILING = /^\s*(?:fails|failed|errors|breaks|gives|is not|does not|doesn't)\b/i;
/** An error message in backticks parses as a command too. */
const COMMAND_LIKE = /^(?:[A-Z_]+=\S* +)*(?:[a-z][\w.-]* |[\w.]*\/[\w./-]+\.(?:sh|py)\b|\.\/)/;

export function prescribedIn(markdown: string): Prescribed[] {
  const commands = passagesOf(markdown)
    .filter(isOrder)
    .flatMap(({ text }) => text.split('\n').map((line) => line.trim()))
    .filter((text) => COMMAND_LIKE.test(text))
    .map((text) => ({ text, calls: shownCalls(text) ?? [] }));
  return uniqueBy(commands, ({ text }) => text).filter(({ calls }) => calls.length > 0);
}

/** Finds the runs of a command among these. Each is parsed once. */
export function runFinder<Run extends { command: string }>(runs: Run[]): (wanted: Prescribed) => Run[] {
  const texts = [...groupBy(runs, ({ command }) => command)];
  const parsed = new Map<string, Call[]>();
  const callsOf = (command: string): Call[] =>
    parsed.get(command) ?? parsed.set(command, ranCalls(command)).get(command) ?? [];
  return ({ calls }) =>
    texts.flatMap(([command, same]) => {
      const isRun = (call: Call): boolean =>
        command.includes(call.words[0] ?? '') && callsOf(command).some((ran) => matchCall(call, ran));
      return calls.every(isRun) ? same : [];
    });
}

function isOrder({ kind, language = '', before, after }: Passage): boolean {
  if (kind === 'block') return SHELL_BLOCK.test(language);
  return kind === 'inline' && !forbids(before) && !SHOWN_FAILING.test(after);
}
