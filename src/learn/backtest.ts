import { addTo, groupBy, memoised, unique, uniqueBy } from '../common/collections.js';
import type { Episode } from '../common/events.js';
import type { Backtest, Lesson, Trigger } from '../common/lesson.js';
import { commandMatcher, errorMatcher, pathMatcher, promptMatcher } from '../hooks/match.js';
import { type Action, conversationsOf, errorsOf, type History } from './history.js';

/** A moment at which a trigger would have fired. A prompt has no step. */
export type Firing = Pick<Action, 'episode'> & Partial<Action> & { at: number };

/** Where a trigger goes wrong, for the model to put right. */
export interface Misfires {
  /** Cited moments that it did not meet in time. */
  missed: Firing[];
  /** Moments at which it fired for nothing. */
  needless: Firing[];
}

const STOP_CONVERSATIONS = 3;
const STOP_FAILED_SHARE = 0.9;
/** A trigger must meet this much of its own evidence in time. */
const ENOUGH_CITED = 0.6;
const NEARLY_ALL = 0.85;
/** Of the conversations in which it fires, this many must be ones that needed it. */
const ENOUGH_NEEDED = { edit: 0.05, prompt: 0.4, command: 0.15 };
/** A failure that no trigger foresees is told at the start if it hits this share of conversations. */
const START_SHARE = 0.05;
const RECENT_CONVERSATIONS = 60;

/** Runs a lesson's trigger over the history by the hooks' own rules, and chooses the trigger to publish. */
export function backtest(history: History, lesson: Lesson): Backtest {
  const own = measure(history, lesson, lesson.trigger);
  const { trigger, errors, kind } = lesson;
  const meets = ({ cited, citedFired }: Backtest): boolean => citedFired >= ENOUGH_CITED * cited;
  if (lesson.author === 'person') return own;
  if (kind === 'request' && trigger.kind === 'prompt') {
    const phrases = trigger.phrases.filter((phrase) =>
      earnsPlace(measure(history, lesson, { ...trigger, phrases: [phrase] })),
    );
    return measure(history, lesson, { ...trigger, phrases: phrases.length > 0 ? phrases : [lesson.title] });
  }

  const stopping = trigger.kind === 'command' ? stoppingPart(history, lesson, trigger) : undefined;
  if (stopping)
    return {
      ...stopping,
      atStart: (stopping.citedFired < NEARLY_ALL * stopping.cited && isCommon(history, lesson)) || undefined,
    };
  // What is said before a command arrives after it has run, which is too late for a mistake in that command.
  const isInTime = trigger.kind === 'edit' || trigger.kind === 'prompt';
  const isMistake = kind === 'pitfall' || kind === 'correction';
  const leavesMany = kind === 'pitfall' && own.citedFired < NEARLY_ALL * own.cited && isCommon(history, lesson);
  if (isInTime && meets(own) && earnsPlace(own) && !leavesMany) return own;
  if (isMistake && isCommon(history, lesson)) return measure(history, lesson, { kind: 'start' });
  if (errors.length > 0) return trigger.kind === 'output' ? own : measure(history, lesson, { kind: 'output' });
  if (trigger.kind !== 'output' && kind === 'workflow' && earnsPlace(own)) return own;
  if (trigger.kind === 'command' && own.citedFired > 0 && kind === 'pitfall') return own;
  return measure(history, lesson, { kind: 'start' });
}

/** Empty when the trigger meets its evidence and does not fire all over. */
export function misfiresOf(history: History, lesson: Lesson): Misfires {
  const { trigger } = lesson;
  if (trigger.kind === 'start' || trigger.kind === 'output') return { missed: [], needless: [] };
  const firings = firingsOf(history, lesson, trigger);
  const result = measure(history, lesson, trigger);
  const cited = citedMoments(history, lesson);
  const seen = new Set(conversationsOf(cited));
  const missed = result.citedFired < NEARLY_ALL * result.cited ? unmet(cited, firings) : [];
  if (trigger.kind === 'command' && lesson.kind === 'pitfall') {
    const shows = errorMatcher(lesson.errors);
    const passed = firings.filter(({ step }) => step?.outcome === 'ok' && !shows(errorsOf(step)));
    // With most calls passing, the mistake is not in the command, and no other pattern would help.
    return { missed, needless: !result.stops && 2 * passed.length < firings.length ? passed : [] };
  }
  return {
    missed,
    needless: earnsPlace(result) ? [] : firings.filter(({ episode }) => !seen.has(episode.conversation)),
  };
}

function measure(history: History, lesson: Lesson, trigger: Trigger): Backtest {
  const firings = firingsOf(history, lesson, trigger);
  const cited = citedMoments(history, lesson);
  const calls = trigger.kind === 'command' ? firings.filter(({ step }) => step?.outcome !== 'unknown') : [];
  const shows = errorMatcher(lesson.errors);
  const failed = calls.filter(({ step }) => step && (step.outcome === 'failed' || shows(errorsOf(step))));
  const result = {
    conversations: history.conversations.length,
    firedIn: conversationsOf(firings).length,
    cited: cited.length,
    citedFired: cited.length - unmet(cited, firings).length,
    calls: calls.length,
    failed: failed.length,
  };
  const stops =
    trigger.kind === 'command' &&
    conversationsOf(failed).length >= STOP_CONVERSATIONS &&
    failed.length >= STOP_FAILED_SHARE * calls.length &&
    2 * result.citedFired >= result.firedIn &&
    !lesson.commands.some(commandMatcher(trigger));
  return { ...result, stops, trigger };
}

/** The patterns whose calls nearly always failed, if together they are proven. */
function stoppingPart(history: History, lesson: Lesson, trigger: Trigger & { kind: 'command' }): Backtest | undefined {
  const patterns = trigger.patterns.filter((pattern) => {
    const one = { ...trigger, patterns: [pattern] };
    const { calls, failed } = measure(history, lesson, one);
    return calls > 0 && failed >= STOP_FAILED_SHARE * calls && !lesson.commands.some(commandMatcher(one));
  });
  const result = patterns.length > 0 ? measure(history, lesson, { ...trigger, patterns }) : undefined;
  return result?.stops ? result : undefined;
}

function firingsOf(history: History, { errors }: Lesson, trigger: Trigger): Firing[] {
  const { actions, erring, episodes } = history;
  const fired = (some: Action[]): Firing[] =>
    some.filter(({ step }) => step.outcome !== 'denied').map((action) => ({ ...action, at: action.step.at }));
  const at = (episode: Episode): Firing => ({ episode, at: episode.at });
  switch (trigger.kind) {
    case 'command': {
      const { patterns, unless } = trigger;
      const places = unique(
        patterns.flatMap((pattern) => runsMatching(history)(JSON.stringify({ patterns: [pattern], unless }))),
      );
      return fired(places.sort((a, b) => a - b).map((place) => actions[place] as Action));
    }
    case 'edit': {
      const matches = memoised(pathMatcher(trigger.globs));
      return fired(actions.filter(({ step }) => step.kind === 'edit' && matches(step.path)));
    }
    case 'output': {
      const matches = errorMatcher(errors);
      return fired(erring.filter(({ step }) => matches(errorsOf(step))));
    }
    case 'prompt': {
      const matches = promptMatcher(trigger.phrases);
      return episodes.filter(({ request }) => matches(request)).map(at);
    }
    case 'start':
      return uniqueBy(episodes, ({ conversation }) => conversation).map(at);
  }
}

const matchers = new WeakMap<History, (trigger: string) => number[]>();

/** Gives places in `actions`. A pattern is tried alone and with others, and matching means parsing, so each is run once. */
function runsMatching(history: History): (trigger: string) => number[] {
  let find = matchers.get(history);
  if (find) return find;
  const places = new Map<string, number[]>();
  for (const [at, { step }] of history.actions.entries()) if (step.kind === 'command') addTo(places, step.command, at);
  const commands = [...places.keys()];
  find = memoised((trigger: string) =>
    commands.filter(commandMatcher(JSON.parse(trigger))).flatMap((command) => places.get(command) ?? []),
  );
  matchers.set(history, find);
  return find;
}

/** In each conversation of the history, the first moment that the lesson cites. */
function citedMoments({ episodes }: History, { evidence, kind }: Lesson): Firing[] {
  const byEpisode = groupBy(evidence, ({ episode }) => episode);
  const moments = episodes
    .filter(({ id }) => byEpisode.has(id))
    .flatMap((episode) =>
      (byEpisode.get(episode.id) ?? []).map(({ at, events, quote }) => ({
        episode,
        // By the time that the person gives a reminder, it is too late for one.
        at: quote && kind !== 'request' ? at - 1 : at,
        step: episode.steps.find(({ id }) => id === events[0]),
      })),
    );
  return uniqueBy(moments, ({ episode }) => episode.conversation);
}

function unmet(moments: Firing[], firings: Firing[]): Firing[] {
  const fired = groupBy(firings, ({ episode }) => episode.conversation);
  return moments.filter(({ episode, at }) => !fired.get(episode.conversation)?.some((firing) => firing.at <= at));
}

function earnsPlace({ trigger, firedIn, citedFired }: Backtest): boolean {
  if (trigger.kind === 'start' || trigger.kind === 'output') return true;
  return citedFired > 0 && citedFired >= ENOUGH_NEEDED[trigger.kind] * firedIn;
}

function isCommon({ conversations }: History, { evidence }: Lesson): boolean {
  const hit = new Set(unique(evidence.map(({ conversation }) => conversation)));
  const shareOf = (some: string[]): number => some.filter((id) => hit.has(id)).length / some.length;
  return Math.max(shareOf(conversations), shareOf(conversations.slice(-RECENT_CONVERSATIONS))) >= START_SHARE;
}
