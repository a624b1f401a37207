import { groupBy } from '../../collections.js';
import type { Episode } from '../../mine/types.js';
import type { CommandEvent } from '../../store/event-types.js';
import { ranCalls, shownCalls } from '../gates/calls.js';
import { matchCall } from '../gates/match.js';

const MAX_CLOSING_LINE = 80;
const USUAL_RUNS = 2;

/** Finds the runs, oldest first, in which a command succeeded as the last thing on its line. */
export function runsFinder(episodes: Episode[]): (command: string) => CommandEvent[] {
  const runs = episodes
    .flatMap(({ steps }) => steps)
    .flatMap((step) => (step.kind === 'command' && step.outcome === 'ok' ? step : []))
    .sort((a, b) => a.at - b.at)
    .map((step) => ({ step, calls: ranCalls(step.command), last: shownCalls(step.command)?.at(-1) }));
  return (command) => {
    const wanted = shownCalls(command)?.at(-1);
    if (!wanted) return [];
    return runs
      .filter(({ calls, last }) =>
        calls.some((call) => call.words.at(-1) === last?.words.at(-1) && matchCall(wanted, call) === 'same'),
      )
      .map(({ step }) => step);
  };
}

/** The latest form of the line that these runs usually end with, its numbers aside. */
export function closingLine(runs: CommandEvent[]): string | undefined {
  const lines = runs.flatMap(({ output }) => (output && output.length <= MAX_CLOSING_LINE ? output : []));
  const shapes = [...groupBy(lines, (line) => line.replace(/[\d.]+\w*/g, '0').replace(/\s+/g, ' ')).values()];
  const usual = shapes.sort((a, b) => b.length - a.length)[0] ?? [];
  return usual.length >= USUAL_RUNS && usual.length * 3 >= runs.length ? usual.at(-1) : undefined;
}
