import { HarvestError } from '../../common/errors.js';
import type { Conversation } from '../../common/events.js';
import { rewriteProposals } from '../../curate/proposals/inbox.js';
import { episodesIn } from '../../logs/load-episodes.js';
import type { Model } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import { listReviews, type Review } from '../../store/failures.js';
import { withLock } from '../../store/lock.js';
import { type Patching, patchFailures } from '../patch/failing-skills.js';
import { findConversation } from './find.js';
import { failureHistory } from './history.js';
import { extentOf, type Reviewed, reflect } from './reflect.js';

export interface ByHandOptions {
  /** Try patches at once. */
  patch?: boolean;
  /** Review it again, although it has not changed. */
  fresh?: boolean;
}

export type ReviewedByHand = Reviewed & Omit<Patching, 'failures'> & { isStored: boolean };

/** Reviews the conversation that a person names. It waits for a run that is going on, which may patch the same skill. */
export function reflectByHand(
  context: Context,
  typed: string,
  model: Model,
  options: ByHandOptions = {},
): Promise<ReviewedByHand> {
  const work = async (): Promise<ReviewedByHand> => {
    const conversation = await findConversation(context, typed);
    const episodes = episodesIn(context, [conversation]);
    if (episodes.length === 0) throw new HarvestError(`${conversation.id} holds no request or step to review.`);
    const stored = options.fresh ? undefined : storedReview(context, conversation, extentOf(episodes));
    const review = stored ?? (await reflect(context, conversation, model)).review;
    const failures = failureHistory(context)
      .failures.filter((one) => one.conversation === conversation.id)
      .reverse();
    const { postponed, failure } = await patchFailures(context, options.patch ? failures : [], model);
    if (options.patch) await rewriteProposals(context);
    return { review, failures, postponed, failure, isStored: Boolean(stored) };
  };
  return context.dryRun ? work() : withLock(context.paths.stateDir, 'run', work, { onWait: context.reporter.say });
}

/** One that followed a flag looked at one skill only, so it does not stand in. */
function storedReview({ db, paths }: Context, { id }: Conversation, extent: string): Review | undefined {
  return listReviews(db, paths.library).findLast(
    (one) => one.conversation === id && one.extent === extent && !one.flag,
  );
}
