import { statSync } from 'node:fs';
import { uniqueBy } from '../../common/collections.js';
import { HarvestError } from '../../common/errors.js';
import { type Conversation, sessionOf } from '../../common/events.js';
import { resolvePath } from '../../common/paths.js';
import { counted } from '../../common/text/cut.js';
import { rewriteProposals } from '../../curate/proposals/inbox.js';
import { episodesIn } from '../../logs/episodes.js';
import { readLogs } from '../../logs/ingest.js';
import { folderPlacer } from '../../logs/projects/choice.js';
import { conversationsInScope, sendableTest } from '../../logs/scope.js';
import type { Model } from '../../model/types.js';
import type { Context } from '../../store/context.js';
import { conversationSources, findConversations, listConversations } from '../../store/conversations.js';
import { listReviews, type Review } from '../../store/failures.js';
import { withLock } from '../../store/lock.js';
import { type Patching, patchFailures } from '../patch/failing-skills.js';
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

/** The same context, reading only `typed` if that is a log file. To name a file is to allow that it is sent. */
export function withNamedLog(context: Context, typed: string): Context {
  const path = resolvePath(typed, context.paths.home);
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? { ...context, logs: [path] } : context;
}

/** Reads what is new, and finds a conversation that a model may be shown: by id, log file, or as `last`. */
async function findConversation(context: Context, typed: string): Promise<Conversation> {
  await readLogs(context);
  const matches = matching(context, typed);
  const [found] = matches;
  if (!found) {
    throw new HarvestError(
      `No conversation "${typed}" has been read. Give its id, as harvest why shows it, or its log file, or "last".`,
    );
  }
  if (matches.length > 1) {
    const some = matches.slice(0, 3).map(({ id }) => id);
    throw new HarvestError(
      `"${typed}" fits ${counted(matches.length, 'conversation')}, such as ${some.join(', ')}. Give one id.`,
    );
  }
  if (folderPlacer(context)(found.folder).refusal) {
    throw new HarvestError(`${found.id} is in a project that the projects settings leave out, so it is not sent.`);
  }
  if (!sendableTest(context)(found.id)) {
    throw new HarvestError(
      `${found.id} is another agent's conversation. To send it, name its log file or add the agent to logs.share.`,
    );
  }
  return found;
}

function matching(context: Context, typed: string): Conversation[] {
  const { db, paths, logs, asOf } = context;
  const path = resolvePath(typed, paths.home);
  const sources = conversationSources(db);
  const inFile = logs?.includes(path)
    ? listConversations(db, asOf).filter(({ id }) => sources.get(id)?.paths.includes(path))
    : [];
  if (inFile.length > 0) return firstParts(inFile);
  if (typed.toLowerCase() === 'last') {
    return conversationsInScope(context, { forModel: true })
      .sort((a, b) => a.endedAt - b.endedAt)
      .slice(-1);
  }
  const byId =
    [typed, typed.toLowerCase()].map((id) => findConversations(db, id)).find(({ length }) => length > 0) ?? [];
  const exact = byId.filter(({ id }) => id === typed);
  return exact.length > 0 ? exact : firstParts(byId);
}

/** A conversation that moved between projects is one match. Its later parts are named by their whole ids. */
function firstParts(found: Conversation[]): Conversation[] {
  return uniqueBy(found, ({ id }) => sessionOf(id));
}
