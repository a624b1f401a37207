import { tally, unique } from '../../common/collections.js';
import type { Episode } from '../../common/events.js';
import { namingWords, shownCalls } from '../../common/shell/calls.js';
import { episodesIn } from '../../logs/load-episodes.js';
import { conversationsInScope } from '../../logs/scope.js';
import type { Context } from '../../store/context.js';

const RECENT_CONVERSATIONS = 100;
/** A step that is this much likelier in a job's episodes than in others is part of the job. */
const TELLING_RATIO = 2;

/**
 * Requests that were for something else than a job, as their work shows. A prompt that merely lies outside the job's
 * episodes is no such proof: the miner misses some, and a follow-up in the same conversation is often the same job.
 */
export function requestsForOtherWork(context: Context, job: Episode[], project: string | null): string[] {
  const involved = new Set(job.map(({ conversation }) => conversation));
  const others = episodesIn(
    context,
    conversationsInScope(context, { forModel: true })
      .filter((one) => !involved.has(one.id) && (project === null || one.project === project))
      .slice(-RECENT_CONVERSATIONS),
  ).map((episode) => ({ request: episode.request, steps: stepNames(episode) }));
  const elsewhere = new Map(tally(others.flatMap(({ steps }) => steps)));
  const telling = new Set(
    tally(job.flatMap(stepNames))
      // What most work does, such as `git status`, tells nothing.
      .filter(
        ([name, count]) =>
          count > 1 && count / job.length >= (TELLING_RATIO * (elsewhere.get(name) ?? 0)) / others.length,
      )
      .map(([name]) => name),
  );
  return others
    .filter(
      ({ request, steps }) => !request.startsWith('/') && steps.length > 0 && !steps.some((one) => telling.has(one)),
    )
    .map(({ request }) => request);
}

function stepNames({ steps }: Episode): string[] {
  return unique(
    steps.flatMap((step) => {
      if (step.kind !== 'command') return step.kind === 'edit' ? step.path : `/${step.name}`;
      return (shownCalls(step.command) ?? []).map(({ words }) => words.slice(0, namingWords(words)).join(' '));
    }),
  );
}
