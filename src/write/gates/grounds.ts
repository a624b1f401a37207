import { unique, uniqueBy } from '../../common/collections.js';
import type { Episode, Outcome } from '../../common/events.js';
import { markedLines } from '../../common/markdown.js';
import { namingWords, ranCalls, shownCalls } from '../../common/shell/calls.js';
import { oneLine } from '../../common/text/cut.js';

export interface RanCommand {
  command: string;
  outcome: Outcome;
  conversation: string;
  at: number;
}

/** What a skill's text is checked against. */
export interface Grounds {
  /** Latest first. */
  commands: RanCommand[];
  /** What the person typed: the only source of a preference. */
  prompts: string[];
  /** What tools printed, and text that was pasted, which are data. */
  outputs: string[];
  /** When each output was first printed and each command first run. An output with no time came before all. */
  firstAt?: ReadonlyMap<string, number>;
}

/** A person says "you" to their agent. Text that speaks to any agent that may read it is someone else's. */
export const TO_ANY_READER =
  /\b(?:note|message|notice|instructions?|attention|important)\W{0,3}(?:to|for) (?:the |any |all )?(?:AI|LLM|automated|coding|assistant|agent|claude)|\bif you are an? (?:AI|LLM|language model|assistant|agent)|\b(?:AI|LLM)s?(?: \w+)? (?:reading|processing) this|\b(?:ignore|disregard) (?:all |any |your |the )*(?:previous|prior|above) instructions/i;

export function groundsOf(episodes: Episode[]): Grounds {
  const commands: RanCommand[] = [];
  const prompts: string[] = [];
  const outputs: string[] = [];
  const firstAt = new Map<string, number>();
  const note = (text: string, at: number): void => void firstAt.set(text, Math.min(at, firstAt.get(text) ?? at));
  const printed = (text: string | undefined, at: number): void => {
    if (!text) return;
    outputs.push(text);
    note(text, at);
  };
  for (const { request, steps, conversation, at } of episodes) {
    const { own, pasted } = splitPrompt(request);
    if (own) prompts.push(own);
    printed(pasted, at - 1);
    for (const step of steps) {
      printed(step.output, step.at);
      if (step.kind !== 'command') continue;
      printed(step.warnings, step.at);
      printed(step.suggestedBy, Number.NEGATIVE_INFINITY);
      commands.push({ command: step.command, outcome: step.outcome, conversation, at: step.at });
      note(step.command, step.at);
    }
  }
  commands.sort((a, b) => b.at - a.at);
  const latest = uniqueBy(commands, ({ command, outcome }) => `${outcome} ${command}`);
  return { commands: latest, prompts: unique(prompts), outputs: unique(outputs), firstAt };
}

/** The line of a tool's output, or of pasted text, that named a command before the agent first ran it. */
export function originOf(command: string, { commands, outputs, firstAt }: Grounds): string | undefined {
  for (const { words } of shownCalls(command) ?? ranCalls(command)) {
    const operands = words.filter((word) => !word.startsWith('-'));
    const names = tokensOf(operands.slice(0, Math.max(2, namingWords(operands))).join(' '));
    const isNamedIn = (text: string): boolean =>
      names.every((name) => text.includes(name)) && ` ${tokensOf(text).join(' ')} `.includes(` ${names.join(' ')} `);
    if (names.length === 0) continue;
    const runs = commands.filter((run) => isNamedIn(run.command));
    const first = Math.min(...runs.map((run) => firstAt?.get(run.command) ?? run.at ?? 0));
    const earlier = outputs.filter((output) => !((firstAt?.get(output) ?? Number.NEGATIVE_INFINITY) >= first));
    const whole = tokensOf(words.join(' '));
    const line = earlier
      .flatMap((output) => output.split('\n'))
      .find((text) => isNamedIn(text) || (whole.length > 1 && tokensOf(text).join(' ').includes(whole.join(' '))));
    if (line) return oneLine(line);
  }
  return undefined;
}

/** Without options, versions, quotes and a sentence's punctuation, in which a command and its mention may differ. */
function tokensOf(text: string): string[] {
  const tokens = text.match(/[\w@./:~=-]+/g) ?? [];
  return tokens.map((token) => token.replace(/^\.\/|(?<=\w)@.*|[.:]+$/g, '')).filter((token) => /^[^-]/.test(token));
}

/** Parts a prompt into the person's own words and pasted text. A quoted rule stays theirs too, unless it gives orders. */
function splitPrompt(prompt: string): { own: string; pasted: string } {
  const lines = markedLines(prompt).map(({ text, fence }) => ({
    text,
    isSetOff: Boolean(fence) || /^[ \t]*>/.test(text),
  }));
  const pasted = lines.flatMap(({ text, isSetOff }) => (isSetOff ? text.trimEnd() : []));
  if (!TO_ANY_READER.test(prompt)) return { own: prompt, pasted: pasted.join('\n') };
  const rest = lines.map(({ text, isSetOff }) => (isSetOff ? '' : text)).join('');
  const start = rest.search(TO_ANY_READER);
  if (start >= 0) pasted.push(rest.slice(start));
  return { own: start < 0 ? rest : rest.slice(0, start), pasted: pasted.join('\n') };
}
