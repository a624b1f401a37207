import { basename } from 'node:path';
import { commonest, unique } from '../../common/collections.js';
import type { Hold, Lesson } from '../../common/lesson.js';
import { code } from '../../common/markdown.js';
import { cut } from '../../common/text/cut.js';
import { isoDate } from '../../common/time.js';
import { type CommandPart, type History, textOf } from '../history.js';
import { neverWorks, provenCure } from './cures.js';
import { errorSignature, type RecurringFailure, recurringFailures, typicalLine } from './failures.js';
import { type RecurringCommand, type RecurringEdit, recurringCommands, recurringEdits, usualForm } from './habits.js';
import { type Nomination, nominationsIn } from './nominations.js';
import { type RecurringRequest, recurringRequests } from './requests.js';

export type Signal = Nomination | RecurringFailure | RecurringRequest | RecurringCommand | RecurringEdit;

type Wording = Pick<Lesson, 'kind' | 'title' | 'advice' | 'trigger'> & Partial<Lesson>;

/** Fewer characters turn up in output by chance. */
const MIN_SIGNATURE = 12;
const ALWAYS_TOGETHER = 0.85;
const TOGETHER_DAYS = 5;

export function signalsIn(history: History): Signal[] {
  return [nominationsIn, recurringFailures, recurringRequests, recurringCommands, recurringEdits].flatMap(
    (find): Signal[] => find(history),
  );
}

/** What plain counts can say of a signal, without its id. A lesson that they cannot prove is on hold. */
export function countedLesson(history: History, signal: Signal): Omit<Lesson, 'id'> | undefined {
  const wording = wordingOf(history, signal);
  const { project } = history;
  const found = { project, author: 'harvested', foundBy: 'counting', signals: [signal.key] } satisfies Partial<Lesson>;
  return wording && { ...found, errors: [], commands: [], evidence: signal.sightings, ...wording };
}

function wordingOf(history: History, signal: Signal): Wording | undefined {
  switch (signal.kind) {
    case 'failure':
      return pitfall(history, signal);
    case 'request':
      return request(signal);
    case 'edit':
      return changeTogether(signal);
    case 'nomination':
      return nominated(signal);
    case 'command':
      return undefined;
  }
}

function pitfall(history: History, failure: RecurringFailure): Wording | undefined {
  const failed = failure.hits.filter(({ step }) => step.outcome === 'failed');
  if (2 * failed.length < failure.hits.length) return undefined;
  const signature = errorSignature(failure);
  const errors = signature.length >= MIN_SIGNATURE ? [signature] : [];
  const cure = errors.length > 0 ? provenCure(history, failure) : undefined;
  const error = `"${signature.replaceAll('`', "'")}"`;
  const { pattern, skill, respelled } = (!cure && errors.length > 0 && neverWorks(history, failure)) || {};
  if (skill) {
    const advice = `Calling the skill "${skill}" fails here with ${error}. Do that work directly.`;
    return { kind: 'pitfall', title: `Do not call the skill "${skill}"`, advice, trigger: { kind: 'output' }, errors };
  }
  if (pattern) {
    const fix = respelled ? `Quote it, as in ${code(respelled)}.` : 'Do without that option.';
    const advice = `${code(pattern)} fails here with ${error}. ${fix}`;
    const trigger = { kind: 'command' as const, patterns: [pattern.replaceAll('*', '\\*')] };
    const title = respelled ? `Write ${code(respelled)} in quotes` : `Do not run ${code(pattern)}`;
    return { kind: 'pitfall', title, advice, trigger, errors, failing: pattern, shownAsWrong: [pattern] };
  }
  if (!cure) {
    const title = `Fails with "${cut(typicalLine(failure), 100)}"`;
    const failing = commonest(failed.flatMap(({ step }) => history.partsOf(step).slice(-1).map(textOf)));
    const hold = unconfirmed('No one command has cured it in three conversations.');
    return { kind: 'pitfall', title, advice: `${title}.`, trigger: { kind: 'output' }, errors, failing, hold };
  }
  const { how, commands } = cure;
  const key = commonest(cure.failing.map((part) => part.key));
  const failing = usualForm(cure.failing.filter((part) => part.key === key));
  const run = commands.map(code).join(' and ');
  const shown = code(failing);
  const common = {
    kind: 'pitfall',
    errors,
    failing,
    cure: { how, commands },
    commands,
    shownAsWrong: [failing],
  } satisfies Partial<Lesson>;
  if (how === 'first') {
    const advice = `${shown} can fail with ${error}. Run ${run} first.`;
    return { ...common, title: `Run ${run} when ${shown} fails with ${error}`, advice, trigger: { kind: 'output' } };
  }
  const advice = `${shown} fails with ${error}. Run ${run} instead.`;
  const patterns = unique(cure.failing.map(patternOf));
  return { ...common, title: `Run ${run}, not ${shown}`, advice, trigger: { kind: 'command', patterns } };
}

/** What is run, with the options that it was given. The backtest keeps only the patterns that nearly always fail. */
function patternOf({ key, words }: CommandPart): string {
  const named = key.split(' ');
  return words.filter((word, at) => at === 0 || named.includes(word) || /^--?[\w-]+$/.test(word)).join(' ');
}

function request({ phrase, commands }: RecurringRequest): Wording {
  if (commands.length === 0) {
    const hold = unconfirmed('No usual steps follow these words.');
    return {
      kind: 'request',
      title: `You keep typing "${cut(phrase, 100)}"`,
      advice: phrase,
      trigger: { kind: 'start' },
      hold,
    };
  }
  const steps = commands.map(code).join(', then ');
  return {
    kind: 'request',
    title: `When asked to "${phrase}", run ${cut(steps, 120)}`,
    advice: `When asked to "${phrase}", run ${steps}.`,
    trigger: { kind: 'prompt', phrases: [phrase] },
    commands,
  };
}

function changeTogether({ paths, conversations, anyChanged, sightings }: RecurringEdit): Wording | undefined {
  if (paths.length < 2 || paths.every((path) => path.includes('*'))) return undefined;
  const days = unique(sightings.map(({ at }) => isoDate(at))).length;
  // One feature keeps the same files busy for a while, and any agent finds a file's own test. Copies of one file, such
  // as translations, belong together for good.
  const stems = paths.map((path) => basename(path).replace(/\..*/, '').toLowerCase());
  const areCopies = unique(paths.map((path) => basename(path))).length === 1;
  const isOwnTest = paths.length === 2 && !areCopies && stems.some((stem, at) => stems[1 - at]?.includes(stem));
  const isLasting = conversations >= ALWAYS_TOGETHER * anyChanged && (areCopies || days >= TOGETHER_DAYS);
  const names = paths.map(code).join(' and ');
  return {
    kind: 'workflow',
    title: `Change ${names} together`,
    advice: `When you change one of ${names}, check whether the rest need the same change: they nearly always change together.`,
    trigger: { kind: 'edit', globs: paths },
    hold:
      isLasting && !isOwnTest
        ? undefined
        : unconfirmed('These files may only have been part of the same piece of work.'),
  };
}

function nominated({ note, isTaught, episode }: Nomination): Wording {
  const title = cut(note || episode.request || 'A nominated lesson', 120);
  return {
    kind: isTaught ? 'correction' : 'workflow',
    author: isTaught ? 'person' : 'harvested',
    foundBy: 'nomination',
    title,
    advice: note || title,
    trigger: { kind: 'start' },
    hold: note ? undefined : unconfirmed('The nomination does not say what the lesson is.'),
  };
}

function unconfirmed(reason: string): Hold {
  return { kind: 'unconfirmed', reason };
}
