import type { Context } from '../context.js';
import { episodesOf } from '../mine/episodes.js';
import type { Episode } from '../mine/types.js';
import { eventsOf, findConversations } from '../store/conversations.js';
import type { Conversation } from '../store/event-types.js';

/** The episodes of these conversations, each conversation's in order. One that is no longer stored has none. */
export function loadEpisodes(context: Context, conversationIds: Iterable<string>): Episode[] {
  const conversations = [...new Set(conversationIds)].flatMap((id) =>
    findConversations(context.db, id).filter((conversation) => conversation.id === id),
  );
  return episodesIn(context, conversations);
}

export function episodesIn({ db, asOf }: Context, conversations: Conversation[]): Episode[] {
  return conversations.flatMap((conversation) => episodesOf(conversation, eventsOf(db, conversation.id, asOf)));
}
