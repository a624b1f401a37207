import { isDeepStrictEqual } from 'node:util';
import { unique, uniqueBy } from '../common/collections.js';
import type { Lesson, Sighting } from '../common/lesson.js';
import { errorMatcher } from '../hooks/match.js';
import { mintId } from '../store/lessons.js';
import { backtest } from './backtest.js';
import { countedLesson, type Signal } from './counting/count.js';
import { errorsOf, type History, sightingOf } from './history.js';

/** The share of a signal's sightings that a lesson must have to be about the same thing. */
const SAME_EVIDENCE = 0.6;

/**
 * A project's lessons after counting: each with the evidence that the history now shows and a fresh backtest, and with a
 * counted lesson for each signal that none accounts for. `isSettled` lessons keep their words.
 */
export function countedLessons(
  history: History,
  signals: Signal[],
  known: Lesson[],
  isSettled: (lesson: Lesson) => boolean,
): Lesson[] {
  const isOpen = (lesson: Lesson): boolean => lesson.foundBy === 'counting' && !isSettled(lesson);
  const kept = known
    .filter((lesson) => !isOpen(lesson))
    .map((lesson) => withEvidence(history, signals, withSignals(signals, lesson)));
  const open = new Set(known.filter(isOpen));
  const ids = new Set(known.map(({ id }) => id));
  const fresh: Lesson[] = [];
  for (const signal of signals) {
    if (signal.kind === 'command' || kept.some((lesson) => accountsFor(lesson, signal))) continue;
    const counted = countedLesson(history, signal);
    if (!counted) continue;
    // Two lines of one error, or two errors of one mistake, lead to the same advice.
    const isTwin = (other: Lesson): boolean =>
      !other.hold && (accountsFor(other, signal) || saysTheSame(other, counted));
    const isRepeat = (other: Lesson): boolean => other.author === 'person' && other.advice === counted.advice;
    if (counted.author === 'person' ? fresh.some(isRepeat) : [...kept, ...fresh].some(isTwin)) continue;
    const earlier =
      [...open].find((lesson) => lesson.signals?.includes(signal.key)) ??
      [...open].find((lesson) => accountsFor(lesson, signal));
    if (earlier) open.delete(earlier);
    const id = earlier?.id ?? mintId(`${history.identity} ${signal.key}`, (one) => ids.has(one));
    ids.add(id);
    fresh.push({ id, ...counted, ...(earlier?.hold && earlier.hold.kind !== 'unconfirmed' && { hold: earlier.hold }) });
  }
  return [...kept, ...fresh].map((lesson) => withBacktest(history, lesson));
}

// Every lesson is compared with every signal.
const marks = new WeakMap<Lesson, Set<string | undefined>>();

function saysTheSame(one: Lesson, other: Omit<Lesson, 'id'>): boolean {
  const isSameCure = one.cure !== undefined && isDeepStrictEqual(one.cure.commands, other.cure?.commands);
  const isSameCommand = one.trigger.kind === 'command' && isDeepStrictEqual(one.trigger, other.trigger);
  return one.title === other.title || isSameCure || isSameCommand;
}

export function accountsFor(lesson: Lesson, { key, kind, sightings }: Signal): boolean {
  if (lesson.signals?.includes(key)) return true;
  if (kind !== 'failure' && kind !== 'request') return false;
  if ((kind === 'failure') !== (lesson.kind === 'pitfall')) return false;
  const markOf = ({ episode, events }: Sighting): string | undefined => (kind === 'failure' ? events[0] : episode);
  const own = marks.get(lesson) ?? new Set(lesson.evidence.map(markOf));
  marks.set(lesson, own);
  return sightings.filter((sighting) => own.has(markOf(sighting))).length >= SAME_EVIDENCE * sightings.length;
}

/** A lesson that was carried over takes the keys of its signals while their evidence is still the same. */
function withSignals(signals: Signal[], lesson: Lesson): Lesson {
  if (!lesson.carriedOver) return lesson;
  const events = new Set(lesson.evidence.flatMap((sighting) => sighting.events));
  const isOwn = (signal: Signal): boolean =>
    accountsFor(lesson, signal) ||
    (signal.kind === 'nomination' &&
      lesson.foundBy === 'nomination' &&
      events.has(signal.sightings[0]?.events[0] ?? '')) ||
    (signal.kind === 'edit' && signal.paths.length > 1 && signal.paths.every((path) => lesson.advice.includes(path)));
  return { ...lesson, signals: unique([...(lesson.signals ?? []), ...signals.filter(isOwn).map(({ key }) => key)]) };
}

/** Code does the counting: every call that printed one of a lesson's errors is evidence, cited or not. */
export function withEvidence(history: History, signals: Signal[], lesson: Lesson): Lesson {
  const matches = errorMatcher(lesson.errors);
  const byError = lesson.errors.length > 0 ? history.erring.filter(({ step }) => matches(errorsOf(step))) : [];
  // What a pitfall's commands and files show is its cure, not that it came up.
  const isEvidence = ({ key, kind }: Signal): boolean =>
    Boolean(lesson.signals?.includes(key)) &&
    (kind === 'failure' || kind === 'nomination' || lesson.errors.length === 0);
  const evidence = [
    ...byError.map((action) => sightingOf(action)),
    ...lesson.evidence,
    ...signals.filter(isEvidence).flatMap(({ sightings }) => sightings),
  ];
  return { ...lesson, evidence: uniqueBy(evidence, ({ episode }) => episode).sort((a, b) => a.at - b.at) };
}

export function withBacktest(history: History, lesson: Lesson): Lesson {
  if (lesson.hold && lesson.foundBy === 'counting' && !lesson.backtest) return lesson;
  return { ...lesson, backtest: backtest(history, lesson) };
}
