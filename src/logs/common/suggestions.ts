import { withoutReminders } from '../../common/shell/output.js';
import { parseShell } from '../../common/shell/parse.js';
import { onlyShows } from '../../common/shell/programs.js';

/** A tool's result. `mayHold` saves decoding it. */
export interface Printed {
  position: number;
  mayHold(text: string): boolean;
  text(): string;
}

export const RECENT_RESULTS = 8;
const MAX_REMEMBERED = 5000;
const PLAIN_COMMAND = /^[\w ./:@=,+-]+$/;
const GOES_ON = /[\w/-]/;

export function printedText(text: string, position: number): Printed {
  return { position, mayHold: (part) => text.includes(part), text: () => text };
}

/** Finds the commands that the agent took from a tool's result, whose text anyone may have written. */
export class Suggestions {
  readonly #results: Printed[] = [];
  readonly #ran = new Set<string>();

  add(result: Printed): void {
    if (this.#results.push(result) > RECENT_RESULTS) this.#results.shift();
  }

  /** The line that spelled out a part of the command that is run for the first time. */
  sourceOf(command: string, position: number): string | undefined {
    if (this.#ran.size > MAX_REMEMBERED) this.#ran.clear();
    let source: string | undefined;
    for (const part of partsOf(command)) {
      if (this.#ran.has(part)) continue;
      this.#ran.add(part);
      for (const result of this.#results.toReversed()) {
        if (!source && result.position < position && result.mayHold(part)) source = lineWith(result.text(), part);
      }
    }
    return source;
  }
}

/** A bare name such as `make` is in too many texts to tell anything. */
function partsOf(command: string): string[] {
  const calls = PLAIN_COMMAND.test(command)
    ? [command.split(' ')]
    : parseShell(command).invocations.map(({ written }) => written);
  return calls
    .filter((words) => !onlyShows(words))
    .map((words) => words.join(' '))
    .filter((part) => /[ /]/.test(part) && !part.includes('\n'));
}

function lineWith(text: string, part: string): string | undefined {
  return withoutReminders(text)
    .split('\n')
    .find((line) => {
      const at = line.indexOf(part);
      return at >= 0 && !GOES_ON.test(line[at - 1] ?? '') && !GOES_ON.test(line[at + part.length] ?? '');
    });
}
