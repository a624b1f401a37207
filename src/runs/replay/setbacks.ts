import { groupBy, uniqueBy } from '../../common/collections.js';
import type { Episode, Step } from '../../common/events.js';
import { errorShape } from '../../common/shell/error-lines.js';
import { firstHits, isSetback } from '../../evaluate/outcomes/repeats.js';
import { failuresIn, saysNothing } from '../../learn/mine/pitfalls/failures.js';
import type { Candidate } from '../../learn/mine/types.js';
import { worksOf } from '../../learn/mine/work/work.js';

/** A failure or correction, and its first hit in each conversation, oldest first. */
export interface Setback {
  title: string;
  /** Absent for an error that the miner makes nothing of. */
  candidate?: Candidate;
  hits: { conversation: string; episode: string; at: number }[];
}

/** Every one in these episodes, whether or not anything could be said about it. */
export function setbacksIn(episodes: Episode[], candidates: Candidate[]): Setback[] {
  const mined = candidates.filter(isSetback);
  const claimed = new Set(mined.flatMap(({ occurrences }) => occurrences.map(({ events }) => events[0])));
  const others = [...groupBy(episodes, ({ project }) => project).values()]
    .flatMap((own) => [...groupBy(errorsIn(own), ({ line }) => errorShape(line)).values()])
    .filter((same) => !same.some(({ step }) => claimed.has(step.id)));
  return [
    ...mined.map((candidate) => ({ title: candidate.title, candidate, hits: firstHits(candidate) })),
    ...others.map((same) => ({
      title: same.at(-1)?.line ?? '',
      hits: uniqueBy(
        same.sort((a, b) => a.step.at - b.step.at),
        ({ episode }) => episode.conversation,
      ).map(({ episode, step }) => ({ conversation: episode.conversation, episode: episode.id, at: step.at })),
    })),
  ];
}

/** A failure that says only "1 test failed" cannot be known for the same one again. */
function errorsIn(episodes: Episode[]): { step: Step; episode: Episode; line: string }[] {
  const commands = failuresIn(worksOf(episodes, new Set()))
    .filter(({ line }) => !saysNothing(line))
    .map(({ action, work, line }) => ({ step: action.step, episode: work.episode, line }));
  const tools = episodes.flatMap((episode) =>
    episode.steps.flatMap((step) =>
      step.kind !== 'command' && step.outcome === 'failed' && step.output ? { step, episode, line: step.output } : [],
    ),
  );
  return [...commands, ...tools];
}
