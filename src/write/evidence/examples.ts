import { sharedCount, unique, uniqueBy } from '../../common/collections.js';
import type { Episode, Step } from '../../common/events.js';
import { isoDate } from '../../common/time.js';
import type { Candidate, Occurrence } from '../../learn/mine/types.js';
import { type Action, isNotable, lastByKey, worksOf } from '../../learn/mine/work/work.js';
import { keyOf } from '../runs.js';
import { brief, commandText, field, lines, quoted } from './format.js';
import { isTelling, skipsCheck } from './steps.js';

interface Example {
  occurrence: Occurrence;
  episode: Episode;
  steps: Step[];
  /** Equal for examples that differ only in their arguments. */
  course: string;
  /** How much of the candidate it shows. */
  score: number;
}

const MAX_EXAMPLES = 3;
/** Examples are chosen among this many of the latest occurrences. */
const RECENT = 30;
const ENOUGH_TO_COMPARE = 5;
const MAX_STEPS = 10;
const SHORT_REQUEST = 120;

/**
 * The occurrences that show most of a candidate, the latest first among equals and each from a conversation of its own.
 * One that got round a check is no example.
 */
export function examplesOf(candidate: Candidate, episodes: ReadonlyMap<string, Episode>): string[] {
  const usual = new Set([...candidate.commands.map(keyOf), ...candidate.files.map((file) => `edit ${file}`)]);
  const occurrences = candidate.occurrences.filter(({ episode }) => episodes.has(episode)).slice(-RECENT);
  const works = worksOf(
    occurrences.flatMap(({ episode }) => episodes.get(episode) ?? []),
    new Set(),
  );
  const byKey = lastByKey(works, () => true);
  const isOneOff = ({ key }: Action): boolean => works.length >= ENOUGH_TO_COMPARE && byKey.get(key)?.length === 1;
  const examples = works.flatMap(({ episode, actions }, index): Example[] => {
    const occurrence = occurrences[index] as Occurrence;
    const isFailure = candidate.failure !== undefined && !candidate.wantedName;
    const shown = isFailure ? failureAndCure(actions, occurrence) : tellingSteps(actions, occurrence, usual, isOneOff);
    const steps = unique(shown.map(({ step }) => step));
    if (steps.length === 0 || steps.some(skipsCheck)) return [];
    const done = new Set(shown.filter(({ outcome }) => outcome !== 'failed').map(({ key }) => key));
    const score = sharedCount(usual, done) + Number(steps.at(-1)?.outcome === 'ok');
    const course = shown.map(({ key, outcome }) => `${outcome} ${key}`).join();
    return [{ occurrence, episode, steps, course, score }];
  });
  const ranked = examples.sort((a, b) => b.score - a.score || b.occurrence.at - a.occurrence.at);
  return uniqueBy(
    uniqueBy(ranked, ({ course }) => course),
    ({ occurrence }) => occurrence.conversation,
  )
    .filter(({ score }, index) => index === 0 || score > 0)
    .slice(0, candidate.ready ? MAX_EXAMPLES : Number(candidate.kind !== 'correction'))
    .map((example) => describe(example, candidate));
}

/** The failure, its cure, and the retry that passed. */
function failureAndCure(actions: Action[], { events }: Occurrence): Action[] {
  const cited = actions.filter(({ step }) => events.includes(step.id));
  const failed = cited.findLast(({ step, role }) => step.id === events[0] && role !== 'look');
  const retry = actions
    .slice((cited.at(-1)?.index ?? 0) + 1)
    .find(({ key, outcome }) => key === failed?.key && outcome === 'ok');
  const isCured = cited.some(({ outcome }) => outcome !== 'failed');
  return retry && isCured && cited.at(-1)?.key !== retry.key ? [...cited, retry] : cited;
}

/** The work in order, without what was done on that day alone. Where it is long, the usual steps have a place first, then what is particular, then the rest. */
function tellingSteps(
  actions: Action[],
  { events }: Occurrence,
  usual: ReadonlySet<string>,
  isOneOff: (action: Action) => boolean,
): Action[] {
  const rankOf = (action: Action): number => {
    if (usual.has(action.key) || events.includes(action.step.id)) return 0;
    if (!isTelling(action) || isOneOff(action) || (action.file && action.outcome === 'failed')) return Infinity;
    return isNotable(action) ? 1 : 2;
  };
  const telling = actions.filter((action) => rankOf(action) < Infinity);
  const lastOfEach = uniqueBy(telling.toReversed(), ({ key, outcome }) => `${outcome} ${key}`);
  const kept = unique(lastOfEach.sort((a, b) => rankOf(a) - rankOf(b)).map(({ step }) => step)).slice(0, MAX_STEPS);
  return telling.filter(({ step }) => kept.includes(step));
}

function describe({ occurrence, episode: { request, reply }, steps }: Example, { failure }: Candidate): string {
  const typed = request.length <= SHORT_REQUEST ? request : occurrence.quote;
  return lines(
    [
      `example of ${isoDate(occurrence.at)}:`,
      field('typed', !failure && typed && quoted(typed)),
      ...steps.map((step) => `${step.outcome} ${whatItWas(step)}${outputOf(step)}`),
      field('the agent then said', !failure && reply && quoted(reply, 200)),
    ],
    '  ',
  );
}

function whatItWas(step: Step): string {
  if (step.kind === 'command') return `${commandText(step.command)}${step.cwd ? ` in ${brief(step.cwd, 60)}` : ''}`;
  return brief(step.kind === 'edit' ? `${step.created ? 'write' : 'edit'} ${step.path}` : `skill ${step.name}`, 200);
}

function outputOf({ output, outcome }: Step): string {
  return output ? ` → output: ${quoted(output, outcome === 'ok' ? 80 : 160)}` : '';
}
