import { uniqueBy } from '../../common/collections.js';
import type { Episode } from '../../common/events.js';
import { counted } from '../../common/text/cut.js';
import { runsPlugin } from '../../hooks/ledger.js';
import type { Occurrence } from '../../learn/mine/types.js';
import { prescribedIn, runFinder } from './commands.js';
import { commandRuns, type History } from './history.js';
import type { Flag, Sighting } from './types.js';

const MIN_CONVERSATIONS = 3;

/** Its first showing in each conversation since `since`. A job's situation is what leads it, not a pitfall on its way. */
export function situationsOf({ skill, lessons, conversations }: History, since: number): Occurrence[] {
  const couldLoad = new Set(
    conversations.filter((one) => runsPlugin(one) && one.startedAt > since).map(({ id }) => id),
  );
  const leading = lessons.filter(
    ({ then }, index) => skill.record?.kind === 'lessons' || index === 0 || then.kind === 'request' || then.wantedName,
  );
  const occurrences = leading.flatMap(({ now }) => now.occurrences).sort((a, b) => a.at - b.at);
  return uniqueBy(occurrences, ({ conversation }) => conversation).filter((one) => couldLoad.has(one.conversation));
}

/** A skill of small lessons is handed over, so nobody needs to load it. */
export function loadingFlags(history: History): Flag[] {
  return history.skill.record?.kind === 'lessons' ? [] : [...notLoaded(history), ...misloaded(history)];
}

function notLoaded(history: History): Flag[] {
  const { skill, loads, episodes, revisedAt } = history;
  const situations = situationsOf(history, revisedAt);
  const loadedIn = new Set(loads.map(({ conversation }) => conversation));
  const missed = situations.filter(({ conversation }) => !loadedIn.has(conversation));
  if (skill.hidden || missed.length < MIN_CONVERSATIONS || 2 * missed.length <= situations.length) return [];
  const summary = `It was not loaded in ${missed.length} of the ${counted(situations.length, 'conversation')} in which its situation came up.`;
  const byId = new Map(episodes.map((episode) => [episode.id, episode]));
  const evidence = missed.flatMap(({ episode }) => byId.get(episode) ?? []).map(sightingOf);
  return [{ kind: 'not-loaded', skill: skill.name, summary, evidence }];
}

function misloaded({ skill, loads, lessons, episodes, revisedAt }: History): Flag[] {
  const chosen = uniqueBy(
    loads.filter(({ via, at }) => via === 'tool' && at > revisedAt),
    ({ conversation }) => conversation,
  );
  if (chosen.length < MIN_CONVERSATIONS) return [];
  const runsOf = runFinder(commandRuns(episodes));
  const files = lessons.flatMap(({ then }) => then.files.map((file) => file.replace(/\*.*/, '')));
  const editsItsFile = ({ steps }: Episode): boolean =>
    steps.some((step) => step.kind === 'edit' && files.some((file) => step.path.startsWith(file)));
  const withItsWork = new Set(
    [
      ...lessons.flatMap(({ now }) => now.occurrences),
      ...prescribedIn(skill.body).flatMap((command) => runsOf(command).map(({ episode }) => episode)),
      ...episodes.filter(editsItsFile),
    ].map(({ conversation }) => conversation),
  );
  const idle = chosen.flatMap(({ conversation, at }) =>
    withItsWork.has(conversation)
      ? []
      : (episodes.findLast((episode) => episode.conversation === conversation && episode.at <= at) ?? []),
  );
  if (idle.length < MIN_CONVERSATIONS || 2 * idle.length < chosen.length) return [];
  const summary = `None of its work followed in ${idle.length} of the ${counted(chosen.length, 'conversation')} in which the agent loaded it.`;
  return [{ kind: 'misloaded', skill: skill.name, summary, evidence: idle.map(sightingOf) }];
}

export function sightingOf({ id, conversation, at, request }: Episode): Sighting {
  return { conversation, episode: id, at, prompt: request };
}
