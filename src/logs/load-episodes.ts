import type { Conversation, Episode } from '../common/events.js';
import type { Context } from '../store/context.js';
import { eventsOf, findConversations } from '../store/conversations.js';
import { episodesOf } from './episodes.js';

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
