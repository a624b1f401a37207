import { roughCalls, withoutReminders } from '../../common/shell/output.js';
import { parseShell } from '../../common/shell/parse.js';

/** A tool's result. `mayHold` saves decoding it. */
export interface Printed {
  position: number;
  /** `asJson` is the text's bytes inside a string of JSON, one to a character. */
  mayHold(part: { text: string; asJson: string }): boolean;
  text(): string;
}

const RECENT_RESULTS = 8;
const MAX_REMEMBERED = 5000;
const GOES_ON = /[\w/-]/;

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
    // A bare name such as `make` is in too many texts to tell anything.
    const fresh = roughCalls(command).filter((call) => /[ /]/.test(call) && !this.#ran.has(call));
    for (const call of fresh) this.#ran.add(call);
    if (fresh.length === 0) return undefined;
    const parts = fresh.map((text) => ({
      text,
      asJson: Buffer.from(JSON.stringify(text).slice(1, -1)).toString('latin1'),
    }));
    for (const result of this.#results.toReversed()) {
      const held = result.position < position ? parts.filter((part) => result.mayHold(part)) : [];
      if (held.length === 0) continue;
      const calls = parseShell(command).invocations.map(({ written }) => written.join(' '));
      for (const call of calls.filter((call) => held.some(({ text }) => call.startsWith(text)))) {
        const line = lineWith(result.text(), call);
        if (line) return line;
      }
    }
    return undefined;
  }
}

function lineWith(text: string, part: string): string | undefined {
  return withoutReminders(text)
    .split('\n')
    .find((line) => {
      const at = line.indexOf(part);
      return at >= 0 && !GOES_ON.test(line[at - 1] ?? '') && !GOES_ON.test(line[at + part.length] ?? '');
    });
}
