import { commonest, groupBy, uniqueBy } from '../../common/collections.js';
import type { Episode } from '../../common/events.js';
import { counted } from '../../common/text/cut.js';
import { code } from '../../learn/mine/pattern.js';
import { type Failed, failuresIn } from '../../learn/mine/pitfalls/failures.js';
import { worksOf } from '../../learn/mine/work/work.js';
import { type Prescribed, prescribedIn, runFinder } from './commands.js';
import { type CommandRun, commandRuns, type History } from './history.js';
import { sightingOf } from './loading.js';
import type { Flag } from './types.js';

/** Once could be a slip in one checkout. */
const MIN_CONVERSATIONS = 2;

/** The skill's commands that have not worked since they began to fail, where one other thing worked in their place. */
export function brokenFlags({ skill, lessons, episodes }: History): Flag[] {
  const runsOf = runFinder(commandRuns(episodes));
  const known = lessons.flatMap(({ then }) => then.failure ?? []);
  return prescribedIn(skill.body).flatMap((command): Flag[] => {
    const streak = failingStreak(runsOf(command));
    // The skill itself says that this one fails so, and what to do then.
    const unforeseen = streak.filter(
      ({ output = '' }) =>
        !known.some(({ needle, cure }) => needle && output.includes(needle) && !cure?.commands.includes(command.text)),
    );
    const replaced = replacements(command, unforeseen, episodes);
    const latest = replaced.at(-1)?.failed.instead;
    if (!latest || replaced.length < MIN_CONVERSATIONS) return [];
    const summary = `${code(command.text)} has failed in its last ${counted(replaced.length, 'conversation')}, and ${code(latest)} worked in its place.`;
    const evidence = replaced.map(({ episode, failed }) => ({ ...sightingOf(episode), failed }));
    return [{ kind: 'broken', skill: skill.name, summary, command: command.text, instead: latest, evidence }];
  });
}

function failingStreak(runs: CommandRun[]): CommandRun[] {
  const inOrder = runs.filter(({ outcome }) => outcome !== 'unknown').sort((a, b) => a.at - b.at);
  return inOrder.slice(inOrder.findLastIndex(({ outcome }) => outcome === 'ok') + 1);
}

interface Replacement {
  episode: Episode;
  failed: { command: string; error: string; instead: string };
}

function replacements(command: Prescribed, runs: CommandRun[], episodes: Episode[]): Replacement[] {
  const conversations = new Set(runs.map(({ episode }) => episode.conversation));
  if (conversations.size < MIN_CONVERSATIONS) return [];
  const ids = new Set(runs.map(({ id }) => id));
  const works = worksOf(
    episodes.filter(({ conversation }) => conversations.has(conversation)),
    new Set(),
  );
  const cured = failuresIn(works)
    .filter((failure) => ids.has(failure.action.step.id) && isAbout(command, failure))
    .flatMap((failure) =>
      failure.recovery.cures
        .filter(({ action }) => action.outcome === 'ok' && action.role !== 'look')
        .map(({ action }) => ({ failure, cure: action })),
    );
  const byCure = groupBy(cured, ({ cure }) => cure.key);
  const best = commonest(
    uniqueBy(cured, ({ failure, cure }) => `${failure.work.episode.conversation} ${cure.key}`).map(
      ({ cure }) => cure.key,
    ),
  );
  return uniqueBy(byCure.get(best ?? '') ?? [], ({ failure }) => failure.work.episode.conversation).map(
    ({ failure, cure }) => ({
      episode: failure.work.episode,
      failed: {
        command: failure.action.call?.written.join(' ') ?? command.text,
        error: failure.line,
        instead: cure.call?.written.join(' ') ?? cure.key,
      },
    }),
  );
}

/** In `a && b`, it may have been the other that failed. */
function isAbout({ calls }: Prescribed, { action }: Failed): boolean {
  const ran = runFinder([{ command: action.call?.written.map((word) => word || "''").join(' ') ?? '' }]);
  return calls.some((call) => ran({ text: '', calls: [call] }).length > 0);
}
