import { groupBy, sum } from '../../common/collections.js';
import type { Lesson, Sighting } from '../../common/lesson.js';
import { runsCommand } from '../../evaluate/outcomes/observe.js';
import { helpOf, repeatsOf } from '../../evaluate/repeats.js';
import { errorMatcher } from '../../hooks/match.js';
import type { LessonPlace } from '../../library/lesson-places.js';
import type { Given, HookMoment } from './deliver.js';

export interface Counts {
  repeats: number;
  /** Those whose call was denied, with the reason. */
  stopped: number;
  /** Those of the others that the agent had been told of: at the start, at a request or at an edit. */
  forewarned: number;
  /** Those of the others that it was told of with the error. */
  hinted: number;
  /** Those of the rest that were a call of a missing skill, which by then was published under that name. */
  prevented: number;
}

export interface ReplayScore extends Counts {
  /** All that were given, whether or not a repeat followed. */
  stops: number;
  wrongStops: number;
  hints: number;
  wrongHints: number;
  /** Commonest first. */
  setbacks: (Counts & { id: string; title: string; whyMissed?: string })[];
  hintsGiven: { conversation: string; at: number; after: string; hint: string; wrong?: string }[];
}

export interface Walked {
  moments: HookMoment[];
  given: Given[];
  /** The calls of a skill that was there by then. */
  answered: Set<HookMoment>;
  /** What the walk learned, with its evidence from the whole of the logs. */
  learned: Lesson[];
  places: Map<string, LessonPlace>;
}

/** Judges what was given by the mistakes that the whole of the logs show, which are those that `status` counts. */
export function scoreOf(mistakes: Lesson[], walked: Walked): ReplayScore {
  const { moments, given, answered, learned, places } = walked;
  const tried = new Set(moments.map(({ conversation }) => conversation.id));
  const calls = new Map(moments.map((moment) => [moment.step?.id, moment]));
  const givenIn = groupBy(given, ({ conversation }) => conversation);
  const markOf = ({ episode, events }: Sighting): string => events[0] ?? episode;
  const citing = groupBy(
    learned.flatMap((lesson) => lesson.evidence.map((sighting) => ({ lesson, mark: markOf(sighting) }))),
    ({ mark }) => mark,
  );
  const scored = mistakes.flatMap((mistake) => {
    const repeats = repeatsOf(mistake).filter(({ conversation }) => tried.has(conversation));
    const lessonsOn = (hit: Sighting): Lesson[] => (citing.get(markOf(hit)) ?? []).map(({ lesson }) => lesson);
    const fates = repeats.map((hit) => {
      const call = calls.get(markOf(hit));
      const ids = new Set([mistake, ...lessonsOn(hit)].map(({ id }) => id));
      const inTime = (givenIn.get(hit.conversation) ?? []).filter(
        ({ lesson, moment }) => ids.has(lesson) && (moment === call || moment.at < (call ?? hit).at),
      );
      return helpOf(inTime) ?? (call && answered.has(call) ? 'prevented' : 'missed');
    });
    const counts = countsOf((key) => fates.filter((fate) => key === 'repeats' || fate === key).length);
    const missed = repeats[fates.lastIndexOf('missed')];
    const { id, title } = mistake;
    return repeats.length > 0
      ? { id, title, ...counts, whyMissed: missed && whyMissed(lessonsOn(missed), places) }
      : [];
  });
  const hintsGiven = given.flatMap(({ via, conversation, lesson, moment, text }) => {
    const { step, at } = moment;
    if (via !== 'output' || !step) return [];
    const after =
      step.kind === 'command' ? step.command : step.kind === 'edit' ? `Edit ${step.path}` : `Skill ${step.name}`;
    const wrong = whyWrong(
      moment,
      learned.find(({ id }) => id === lesson),
    );
    return { conversation, at, after, hint: text, wrong };
  });
  const stops = given.filter(({ via }) => via === 'stop');
  return {
    ...countsOf((key) => sum(scored.map((one) => one[key]))),
    stops: stops.length,
    wrongStops: stops.filter(({ moment }) => moment.step?.outcome === 'ok').length,
    hints: hintsGiven.length,
    wrongHints: hintsGiven.filter(({ wrong }) => wrong).length,
    setbacks: scored.sort((a, b) => b.repeats - a.repeats),
    hintsGiven,
  };
}

function countsOf(count: (key: keyof Counts) => number): Counts {
  return {
    repeats: count('repeats'),
    stopped: count('stopped'),
    forewarned: count('forewarned'),
    hinted: count('hinted'),
    prevented: count('prevented'),
  };
}

function whyMissed(lessons: Lesson[], places: Map<string, LessonPlace>): string {
  const states = lessons.map(({ id }) => places.get(id)?.state);
  if (states.includes('published')) return 'Its lesson was not yet published, or its trigger did not fire.';
  if (states.includes('waiting')) return 'Its lesson has a risky step, and waits.';
  return lessons[0]?.hold?.reason ?? 'Counting alone finds no lesson that passes the checks.';
}

function whyWrong({ step, episode }: HookMoment, lesson?: Lesson): string | undefined {
  if (step?.outcome !== 'failed') return 'The call had not failed.';
  const later = episode?.steps.slice(episode.steps.indexOf(step) + 1) ?? [];
  const edited = later.findIndex(({ kind }) => kind === 'edit');
  const runs = later.slice(0, edited < 0 ? undefined : edited).filter((one) => one.kind === 'command');
  const runsCure = runsCommand(lesson?.cure?.commands.at(-1) ?? '');
  const isRetry = ({ command }: { command: string }): boolean => step.kind === 'command' && command === step.command;
  const cure = runs.find((run) => runsCure(run.command) && !isRetry(run));
  const retry = cure && lesson?.cure?.how === 'first' ? runs.slice(runs.indexOf(cure)).find(isRetry) : undefined;
  const printsError = errorMatcher(lesson?.errors ?? []);
  const isFutile = [cure, retry].some((run) => run?.outcome === 'failed' && printsError(run.output ?? ''));
  return isFutile ? 'The agent ran that fix, and the error stayed.' : undefined;
}
