import { z } from 'zod';
import { unique } from '../common/collections.js';
import type { Lesson, Trigger } from '../common/lesson.js';
import { codeSpans } from '../common/markdown.js';
import { cut, oneLine } from '../common/text/cut.js';
import { errorMatcher, triggerProblem } from '../hooks/match.js';
import { errorsOf, type History } from './history.js';

/** The part of a lesson that a model writes. `prompts/lesson.md` explains each field. */
export const wordingSchema = z.object({
  advice: z.string(),
  wrong: z.array(z.string()).optional(),
  instead: z.string().optional(),
  errors: z.array(z.string()).optional(),
  trigger: z.object({
    on: z.enum(['command', 'edit', 'prompt', 'output', 'start']),
    match: z.array(z.string()).optional(),
    unless: z.array(z.string()).optional(),
    needsCommand: z.string().optional(),
    needsFile: z.string().optional(),
  }),
});

export type ModelWording = z.infer<typeof wordingSchema>;

type Worded = Pick<Lesson, 'advice' | 'trigger' | 'errors' | 'commands' | 'shownAsWrong' | 'failing' | 'cure'>;

const MIN_ERROR = 6;
const MAX_LISTED = 8;

/** A model's wording as a lesson's fields. An error that no call printed is dropped, and so is a trigger that cannot work. */
export function worded(history: History, wording: ModelWording): Worded {
  const advice = oneLine(wording.advice).toWellFormed();
  const printed = history.actions.map(({ step }) => errorsOf(step)).join('\n');
  const errors = listed(wording.errors).filter((error) => error.length >= MIN_ERROR && errorMatcher([error])(printed));
  const shownAsWrong = listed(wording.wrong);
  const programs = new Set(
    history.actions.flatMap(({ step }) => history.partsOf(step).map(({ words }) => programOf(words))),
  );
  const commands = codeSpans(advice).filter(
    (span) => programs.has(programOf(span.split(' '))) && /[ /]/.test(span) && !shownAsWrong.includes(span),
  );
  const [failing] = shownAsWrong;
  const instead = commands.find((command) => command === wording.instead);
  const trigger = triggerOf(wording.trigger);
  return {
    advice,
    trigger: triggerProblem({ trigger, errors }) ? { kind: errors.length > 0 ? 'output' : 'start' } : trigger,
    errors,
    commands,
    shownAsWrong,
    failing,
    cure:
      failing && instead
        ? { how: 'instead', commands: [instead] }
        : errors.length > 0 && commands.length > 0
          ? { how: 'first', commands }
          : undefined,
  };
}

/** A lesson as a model would have written it. */
export function wordingOf({ advice, trigger, errors, shownAsWrong, cure }: Lesson): ModelWording {
  const match =
    trigger.kind === 'command'
      ? trigger.patterns
      : trigger.kind === 'edit'
        ? trigger.globs
        : trigger.kind === 'prompt'
          ? trigger.phrases
          : undefined;
  const needs = trigger.kind === 'edit' ? trigger.needs : undefined;
  const unless = trigger.kind === 'command' ? trigger.unless : undefined;
  return {
    advice,
    wrong: shownAsWrong,
    instead: cure?.how === 'instead' ? cure.commands[0] : undefined,
    errors,
    trigger: { on: trigger.kind, match, unless, needsCommand: needs?.command, needsFile: needs?.file },
  };
}

function triggerOf({ on, match, unless, needsCommand, needsFile }: ModelWording['trigger']): Trigger {
  const needs = { command: needsCommand || undefined, file: needsFile || undefined };
  if (on === 'command') return { kind: on, patterns: listed(match), ...(unless?.length && { unless: listed(unless) }) };
  if (on === 'edit') return { kind: on, globs: listed(match), ...((needs.command ?? needs.file) && { needs }) };
  return on === 'prompt' ? { kind: on, phrases: listed(match) } : { kind: on };
}

function programOf(words: string[]): string | undefined {
  return words.find((word) => !/^\w+=/.test(word));
}

function listed(texts: string[] = []): string[] {
  return unique(texts.map((text) => cut(text.trim(), 200)).filter(Boolean)).slice(0, MAX_LISTED);
}
