import { unique } from '../../common/collections.js';
import type { Episode } from '../../common/events.js';
import type { Candidate } from '../../learn/mine/types.js';
import { typicalCommand } from '../../learn/mine/work/typical.js';
import { type Action, conversationsOf, didWork, isNotable, lastByKey, worksOf } from '../../learn/mine/work/work.js';
import { closingLine, isHandIn, runsIn } from '../runs.js';
import { commandText, lines, quoted } from './format.js';
import { isTelling, skipsCheck } from './steps.js';

const MAX_HABITS = 12;
const MIN_CONVERSATIONS = 2;
/** What any agent does, and reading, are mentioned only when they are this common. */
const EVERYDAY_SHARE = 0.25;
const LATEST = 5;

/** What was done in the episodes of a job's ready requests and workflows, with counts: the norm, which no example shows. */
export function habitsOf(candidates: Candidate[], episodes: ReadonlyMap<string, Episode>): string | undefined {
  const own = candidates.filter(({ kind, ready }, index) => index === 0 || (ready && kind !== 'pitfall'));
  const cited = unique(
    own.flatMap(({ occurrences }) => occurrences.flatMap(({ episode }) => episodes.get(episode) ?? [])),
  );
  const works = worksOf(
    cited.toSorted((a, b) => a.at - b.at),
    new Set(),
  );
  const runs = runsIn(cited);
  const latest = new Set(works.slice(-LATEST));
  const isStep = (action: Action): boolean => didWork(action) && isTelling(action) && !skipsCheck(action.step);
  const habits = [...lastByKey(works, isStep).values()]
    .filter((actions) => conversationsOf(actions) >= MIN_CONVERSATIONS)
    .filter((actions) => actions.some(isNotable) || actions.length >= EVERYDAY_SHARE * works.length)
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_HABITS)
    .map((actions) => {
      const { call, key } = actions[0] as Action;
      const command = call && typicalCommand(actions);
      const ending = command && !isHandIn(command) && closingLine(runs.of(command));
      const outcome = actions.some((action) => action.outcome === 'ok') ? 'ok' : 'unknown';
      const lately = actions.filter(({ work }) => latest.has(work)).length;
      const share = `${actions.length}/${works.length}, lately ${lately}/${latest.size}`;
      const what = `${share}: ${outcome} ${command ? commandText(command) : key}`;
      return ending ? `${what} → ends with ${quoted(ending)}` : what;
    });
  if (habits.length === 0) return undefined;
  return lines(["## in how many of the job's episodes each step was taken", ...habits]);
}
