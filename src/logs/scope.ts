import type { Conversation } from '../common/events.js';
import { isInside } from '../common/files.js';
import { resolvePath } from '../common/paths.js';
import type { Context } from '../store/context.js';
import { conversationSources, listConversations } from '../store/conversations.js';
import { folderPlacer } from './projects/choice.js';

export type Scoped = Conversation & { revision: number };

const NEEDS_CONSENT = /^(?:codex|gemini|opencode)/;

/**
 * The conversations that this run learns from: a person's, in the logs asked for, and in a project that is not left out.
 * `forModel` leaves out other agents' conversations that the person has not allowed to reach the model.
 */
export function conversationsInScope(context: Context, { forModel = false }: { forModel?: boolean } = {}): Scoped[] {
  const { db, logs, asOf } = context;
  const sources = conversationSources(db);
  const place = folderPlacer(context);
  return listConversations(db, asOf).flatMap((conversation) => {
    const { revision = 0, usual = false, paths = [] } = sources.get(conversation.id) ?? {};
    const isAskedFor = logs ? isAnyInside(paths, logs) : usual;
    const isWithheld = forModel && !isShared(context, conversation, paths);
    if (!isAskedFor || isWithheld || conversation.headless || place(conversation.folder).refusal) return [];
    return [{ ...conversation, revision }];
  });
}

/** Tells whether a conversation's text may go to the model. An excluded one's never may, nor another agent's without a yes. */
export function sendableTest(context: Context): (conversationId: string) => boolean {
  const sources = conversationSources(context.db);
  const place = folderPlacer(context);
  const withheld = listConversations(context.db).filter(
    (each) => place(each.folder).refusal || !isShared(context, each, sources.get(each.id)?.paths ?? []),
  );
  const ids = new Set(withheld.map(({ id }) => id));
  return (conversationId: string): boolean => !ids.has(conversationId);
}

function isShared({ settings, logs, paths }: Context, { format }: Conversation, sources: string[]): boolean {
  const agent = NEEDS_CONSENT.exec(format)?.[0];
  if (!agent || settings.logs.share.some((shared) => shared === agent)) return true;
  return isAnyInside(sources, logs ?? settings.logs.paths.map((path) => resolvePath(path, paths.home)));
}

function isAnyInside(paths: string[], places: string[]): boolean {
  return paths.some((path) => places.some((place) => isInside(path, place)));
}
