import { commonest, groupBy, unique, uniqueBy } from '../../common/collections.js';
import type { Step } from '../../common/events.js';
import type { Lesson } from '../../common/lesson.js';
import { plainWords } from '../../common/text/plain-words.js';
import { type CommandPart, conversationsOf, errorsOf, type History, textOf } from '../history.js';
import { type Hit, type RecurringFailure, typicalLine } from './failures.js';
import { usualForm } from './habits.js';

/** What was run straight after a failure, and worked. */
export interface Recovery extends Hit {
  failing: CommandPart;
  parts: CommandPart[];
  steps: Step[];
  /** The failing command then passed. */
  isRetried: boolean;
}

export interface ProvenCure extends NonNullable<Lesson['cure']> {
  failing: CommandPart[];
}

const STEPS_AHEAD = 6;
const MAX_PARTS = 2;
const PROVEN_CONVERSATIONS = 3;
const PROVEN_SHARE = 0.3;
const ALWAYS_FAILS = 0.8;

/** The recoveries from a failure. One that needed an edit, or after which the error came again, is none. */
export function recoveriesFrom(history: History, { hits }: RecurringFailure): Recovery[] {
  const failed = new Set(hits.map(({ step }) => step));
  const working = (hit: Hit): CommandPart[] => history.partsOf(hit.step).filter(({ looks }) => !looks);
  const counts = groupBy(hits.flatMap(working), ({ key }) => key);
  return hits.flatMap((hit) => {
    const [failing] = working(hit).sort((a, b) => (counts.get(b.key)?.length ?? 0) - (counts.get(a.key)?.length ?? 0));
    if (!failing || hit.step.outcome !== 'failed') return [];
    const recovery: Recovery = { ...hit, failing, parts: [], steps: [], isRetried: false };
    const isOld = (part: CommandPart): boolean => working(hit).some((old) => textOf(old) === textOf(part));
    for (const step of hit.episode.steps.slice(hit.index + 1, hit.index + 1 + STEPS_AHEAD)) {
      if (step.kind === 'edit' || recovery.isRetried) break;
      const parts = history.partsOf(step).filter(({ looks }) => !looks);
      if (failed.has(step) && recovery.parts.length > 0) return [];
      if (step.outcome !== 'ok' || errorsOf(step).includes(hit.line) || parts.length === 0) continue;
      recovery.isRetried = parts.some((part) => textOf(part) === textOf(failing));
      if (recovery.parts.length === 0) recovery.parts = parts.filter((part) => !isOld(part));
      recovery.steps.push(step);
    }
    return recovery.parts.length > 0 && recovery.parts.length <= MAX_PARTS ? [recovery] : [];
  });
}

/** A cure that worked in several conversations, in the same words, and that the person never spoke against. */
export function provenCure(history: History, failure: RecurringFailure): ProvenCure | undefined {
  const groups = groupBy(recoveriesFrom(history, failure), ({ parts }) => parts[0]?.key);
  const [same = []] = [...groups.values()].sort((a, b) => conversationsOf(b).length - conversationsOf(a).length);
  const worked = conversationsOf(same).length;
  if (worked < PROVEN_CONVERSATIONS || worked < PROVEN_SHARE * failure.conversations) return undefined;
  const tried = uniqueBy(
    same.flatMap(({ parts }) => parts),
    textOf,
  ).flatMap(history.callsOf);
  if (tried.some(({ outcome }) => outcome === 'denied')) return undefined;
  if (same.some((recovery) => mayBeForbidden(history, recovery))) return undefined;

  const once = uniqueBy(same, ({ episode }) => episode.conversation);
  const commands = [0, 1].flatMap((at) => {
    const parts = once.flatMap(({ parts }) => parts[at] ?? []);
    const key = commonest(parts.map((part) => part.key));
    const usual = parts.filter((part) => part.key === key);
    return 2 * usual.length > once.length ? usualForm(usual) : [];
  });
  const failing = same.map((recovery) => recovery.failing);
  const isRetried = 2 * once.filter((recovery) => recovery.isRetried).length >= once.length;
  // A command that only stands in for one that always fails may have any arguments. Any other cure is exact.
  if (isRetried) return commands.join().includes('<') ? undefined : { how: 'first', commands, failing };
  const runs = unique(uniqueBy(failing, textOf).flatMap(history.callsOf)).filter(({ outcome }) => outcome !== 'denied');
  if (runs.filter(({ outcome }) => outcome === 'failed').length >= ALWAYS_FAILS * runs.length) {
    return { how: 'instead', commands: commands.slice(0, 1), failing };
  }
  const retried = once.filter((recovery) => recovery.isRetried).length;
  return retried >= PROVEN_CONVERSATIONS && !commands.join().includes('<')
    ? { how: 'first', commands, failing }
    : undefined;
}

/** A command with the one option that its error names, or a skill's name, when no call of it has ever worked. */
export function neverWorks(
  history: History,
  failure: RecurringFailure,
): { pattern?: string; skill?: string; respelled?: string } | undefined {
  const named = new Set(typicalLine(failure).split(/[\s'"`:,]+/));
  const suspectsIn = (step: Step): string[] =>
    step.kind === 'skill'
      ? named.has(step.name)
        ? [step.name]
        : []
      : history
          .partsOf(step)
          .flatMap(({ key, words }) =>
            words
              .filter((word) => /^--?\w/.test(word) && (named.has(word) || named.has(word.replace(/^-/, ''))))
              .map((option) => `${key} ${option}`),
          );
  const suspect = commonest(failure.hits.flatMap(({ step }) => suspectsIn(step)));
  if (!suspect) return undefined;
  const runs = history.actions.filter(({ step }) => step.outcome !== 'denied' && suspectsIn(step).includes(suspect));
  const isProven =
    conversationsOf(runs).length >= PROVEN_CONVERSATIONS && runs.every(({ step }) => step.outcome !== 'ok');
  if (!isProven) return undefined;
  if (runs[0]?.step.kind === 'skill') return { skill: suspect };
  // The shell, not the program, may be what objects: then the option works in quotes.
  const option = suspect.split(' ').at(-1);
  const words = history.actions.flatMap(({ step }) =>
    step.outcome === 'ok' ? history.partsOf(step).flatMap((part) => part.words) : [],
  );
  const respelled = words.find((word) => word !== option && word.replace(/["']/g, '') === option);
  return respelled || /^[\w-]+$/.test(option ?? '') ? { pattern: suspect, respelled } : undefined;
}

/** Counting cannot tell a yes from a no, so a cure that the person's next words name is left to the model. */
function mayBeForbidden(history: History, { episode, parts, failing }: Recovery): boolean {
  const said = ` ${plainWords(history.after(episode)?.request ?? '')} `;
  const names = parts.flatMap(({ words }) => words.filter((word) => !failing.words.includes(word)));
  return names
    .map((word) => plainWords(word.replace(/^.*\/|\.\w+$/g, '')))
    .some(
      (name) => name.length > 3 && (said.includes(` ${name} `) || (/\P{ASCII}/u.test(said) && said.includes(name))),
    );
}
