import { groupBy, tally, unique, uniqueBy } from '../common/collections.js';
import type { Episode, Step } from '../common/events.js';
import { counted, cut, oneLine } from '../common/text/cut.js';
import { isoDate } from '../common/time.js';
import type { Signal } from './counting/count.js';
import { recoveriesFrom } from './counting/cures.js';
import { type RecurringFailure, typicalLine } from './counting/failures.js';
import type { RecurringCommand } from './counting/habits.js';
import { type Action, conversationsOf, errorsOf, type History, textOf } from './history.js';

// How evidence is put to a model. Nothing here judges: it chooses examples, counts and cuts.

const COMMAND = 170;
const ERROR_LINE = 160;
const STEPS_AFTER = 3;
const STEPS_SEARCHED = 12;

export function describeSignal(history: History, signal: Signal): string {
  const count = `${counted(signal.conversations, 'conversation')}, last ${isoDate(signal.sightings.at(-1)?.at ?? 0)}`;
  switch (signal.kind) {
    case 'failure':
      return `${count}: ${describeFailure(history, signal)}`;
    case 'command':
      return `${count}: ${describeCommand(signal)}`;
    case 'edit':
      return signal.paths.length > 1
        ? `${count}: ${signal.paths.join(' + ')} changed together (any of them in ${signal.anyChanged})`
        : `${count}: ${signal.paths} ${signal.paths[0]?.includes('*.') ? 'was added' : 'changed'}`;
    case 'request':
      return `${count}: typed "${signal.phrase}" ${signal.sightings.length} times${signal.commands.length > 0 ? `, then ${signal.commands.join('; ')}` : ''}`;
    case 'nomination':
      return `nominated ${quoted(signal.note, 400)}\n${describeEpisode(history, signal.episode)}`;
  }
}

/** A failed call, what the agent made of it, and what followed. */
export function describeFailedCall(history: History, { step, episode, index }: Action, known = ''): string {
  const others = errorsOf(step)
    .split('\n')
    .filter((line) => line && line !== known);
  const following = episode.steps.slice(index + 1, index + 1 + STEPS_SEARCHED);
  const programs = history.partsOf(step).map(({ words }) => words[0]);
  const isTelling = (next: Step): boolean =>
    next.kind !== 'command' || history.partsOf(next).some(({ looks, words }) => !looks || programs.includes(words[0]));
  const next = withoutRepeats(following.filter(isTelling).map((one) => describeStep(one, step)));
  const typed = following.length <= STEPS_AFTER ? history.after(episode)?.request : undefined;
  return [
    `  ${describeStep(step)}`,
    others.length > 0 &&
      `    printed: ${others
        .slice(0, 2)
        .map((line) => cut(line, ERROR_LINE))
        .join(' ⏎ ')}`,
    step.diagnosis && `    agent: ${cut(step.diagnosis, 240)}`,
    next.length > 0 && `    next: ${next.slice(0, STEPS_AFTER).join(' ⏎ ')}`,
    typed && `    then typed: ${quoted(typed, 160)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** A request and its work, without the looking around. */
export function describeEpisode(history: History, episode: Episode, mostSteps = 16): string {
  const steps = episode.steps.filter(
    (step) =>
      step.kind !== 'command' ||
      step.outcome === 'failed' ||
      history.partsOf(step).some(({ looks, key }) => !looks || key.split(' ').length > 2),
  );
  const lines = withoutRepeats(
    steps.map((step) => {
      if (step.outcome !== 'failed') return describeStep(step);
      return `${describeStep(step)} → ${cut(step.output?.split('\n')[0] ?? '', ERROR_LINE)}${step.diagnosis ? ` agent: ${cut(step.diagnosis, 160)}` : ''}`;
    }),
  );
  const half = mostSteps / 2;
  const shown =
    lines.length > mostSteps
      ? [...lines.slice(0, half), `(${lines.length - mostSteps} more)`, ...lines.slice(-half)]
      : lines;
  const next = history.after(episode)?.request;
  return [
    episode.request ? `typed ${quoted(episode.request, 400)}` : `plan: ${episode.topic ?? 'none'}`,
    ...shown,
    ...(next ? [`then typed: ${quoted(next, 160)}`] : []),
  ]
    .map((line) => `  ${line}`)
    .join('\n');
}

/** With `beside`, a long command is cut around the part in which it differs from that one. */
export function describeStep(step: Step, beside?: Step): string {
  const outcome = step.outcome === 'failed' ? 'FAILED' : step.outcome;
  if (step.kind !== 'command') {
    const what = step.kind === 'edit' ? `${step.created ? 'write' : 'edit'} ${step.path}` : `skill ${step.name}`;
    return step.outcome === 'ok' ? what : `${outcome} ${what}`;
  }
  const command = plainCommand(step.command);
  const other = beside?.kind === 'command' ? plainCommand(beside.command) : '';
  let shared = 0;
  while (shared < other.length && command[shared] === other[shared]) shared++;
  // The error often names the word at fault.
  const blamed = beside
    ? []
    : errorsOf(step)
        .split(/[\s'"`]+/)
        .filter((word) => word.length > 1 && !/^\p{L}+\W?$/u.test(word));
  const focus = Math.max(
    shared < command.length ? shared : 0,
    ...blamed.slice(0, 20).map((word) => command.indexOf(word)),
  );
  const text =
    command.length > COMMAND && focus > COMMAND - 40
      ? `${cut(command, 40)} …${cut(command.slice(focus - 50), COMMAND - 40)}`
      : cut(command, COMMAND);
  const closing = step.outcome === 'ok' && step.output ? ` → ${cut(oneLine(step.output), 60)}` : '';
  return `${outcome} ${text}${step.cwd && !/^[~/]/.test(step.cwd) ? ` (in ${step.cwd})` : ''}${closing}`;
}

/** The start and the end, since a lasting rule is often the last sentence. */
export function quoted(text: string, limit: number): string {
  const line = oneLine(text);
  const tail = Math.floor(limit / 3);
  return `"${line.length > limit ? `${cut(line, limit - tail)} ${line.slice(-tail).toWellFormed()}` : line}"`;
}

function describeFailure(history: History, failure: RecurringFailure): string {
  const { hits, conversations } = failure;
  const line = typicalLine(failure);
  const variants = unique(hits.map((hit) => hit.line)).filter(
    (other) => other.replace(/\d+/g, '') !== line.replace(/\d+/g, ''),
  );
  const cures = [...groupBy(recoveriesFrom(history, failure), ({ parts }) => parts[0]?.key).values()]
    .filter((same) => conversationsOf(same).length > 1)
    .sort((a, b) => b.length - a.length)
    .slice(0, 2);
  const cured = new Set(cures.map((same) => same.at(-1)?.step));
  const score = ({ step }: Action): number =>
    2 * Number(cured.has(step)) + Math.min(1.5, (step.diagnosis?.length ?? 0) / 120);
  const examples = uniqueBy(
    hits.toReversed().sort((a, b) => score(b) - score(a)),
    ({ episode }) => episode.conversation,
  );
  const rates = failureRates(history, hits);
  return [
    cut(line, ERROR_LINE + 20),
    variants.length > 0 &&
      `  also as: ${variants
        .slice(-2)
        .map((other) => cut(other, ERROR_LINE))
        .join(' ⏎ ')}`,
    rates && `  from: ${rates}`,
    ...cures.map(
      (same) =>
        `  worked next in ${conversationsOf(same).length}: ${cut(same.at(-1)?.parts.map(textOf).join(' && ') ?? '', COMMAND)}`,
    ),
    ...examples
      .slice(
        0,
        failure.hits.every(({ step }) => step.outcome !== 'failed')
          ? 1
          : conversations >= 8
            ? 3
            : conversations >= 3
              ? 2
              : 1,
      )
      .map((hit) => describeFailedCall(history, hit, hit.line)),
  ]
    .filter(Boolean)
    .join('\n');
}

/** For the commands that print an error: in how many of their runs. */
function failureRates(history: History, hits: Action[]): string {
  const keysOf = ({ step }: Action): string[] => unique(history.partsOf(step).map(({ key }) => key));
  return tally(uniqueBy(hits, ({ step }) => step).flatMap(keysOf))
    .slice(0, 3)
    .map(([key, count]) => `${cut(key, 60)} (${count} of ${history.runsOf(key)} runs)`)
    .join(', ');
}

function describeCommand({ name, runs, after }: RecurringCommand): string {
  const worked = runs.filter(({ step }) => step.outcome !== 'failed');
  const forms = [...groupBy(worked.toReversed(), ({ part }) => textOf(part))]
    .map(([text, same]) => ({ text, count: conversationsOf(same).length }))
    .sort((a, b) => b.count - a.count)
    .filter(({ count }, at) => at === 0 || count >= 2)
    .slice(0, 3);
  const shown = `${name}, as ${forms.map(({ text, count }) => `${cut(text, COMMAND)} (${count})`).join(' ⏎ ')}`;
  // What is particular to the project is often one option or variable, in commands that otherwise vary.
  const options = worked.flatMap((run) =>
    run.part.words.flatMap((word, at, words) => {
      const value = /^[\w.]{1,20}$/.test(words[at + 1] ?? '') && !word.includes('=') ? ` ${words[at + 1]}` : '';
      return /^--?[a-z][\w-]{2,}|^[A-Z_]+=/.test(word) && !shown.includes(word)
        ? { ...run, option: cut(word + value, 50) }
        : [];
    }),
  );
  const usual = [...groupBy(options, ({ option }) => option)]
    .map(([option, same]) => [option, conversationsOf(same).length] as const)
    .filter(([, count]) => count >= 3)
    .sort((a, b) => b[1] - a[1]);
  const also = usual
    .slice(0, 4)
    .map(([option, count]) => `${option} (${count})`)
    .join(', ');
  const failed = runs.length - worked.length;
  return `${shown}${also && `; also with ${also}`}${failed > 0 ? ` [${failed} of ${runs.length} runs failed]` : ''}${after ? ` [mostly after a change to ${after}]` : ''}`;
}

function plainCommand(command: string): string {
  return oneLine(command)
    .replace(/^cd \.\/? && /, '')
    .replace(/ 2>&1| \| (?:tail|head) -\w+(?: \d+)?$/g, '');
}

function withoutRepeats(lines: string[]): string[] {
  return lines.filter((line, at) => line !== lines[at - 1]);
}
