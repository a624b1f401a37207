import type { Conversation, Episode, LogEvent, PromptEvent } from '../common/events.js';
import type { Context } from '../store/context.js';
import { eventsOf, findConversations } from '../store/conversations.js';

/** In UTF-8 bytes, by which two words are about as long in any script. */
const GO_AHEAD_BYTES = 18;
const RETYPED_PREFIX = 20;

/** Splits a conversation at each request. A bare go-ahead is no request, so the work after it belongs to the last one. */
export function episodesOf({ id: conversation, project }: Conversation, events: LogEvent[]): Episode[] {
  const episodes: Episode[] = [];
  const begin = (event: LogEvent, request: string): Episode => {
    const { topic, answers } = event.kind === 'prompt' ? event : { topic: undefined, answers: undefined };
    const episode: Episode = { id: event.id, conversation, project, at: event.at, request, topic, answers, steps: [] };
    episodes.push(episode);
    return episode;
  };
  for (const event of events) {
    const current = episodes.at(-1);
    if (event.kind === 'prompt') {
      if (current && isGoAhead(event)) continue;
      if (current && isRetyped(current, event.text)) current.request = event.text;
      else begin(event, event.text);
    } else if (event.kind === 'reply') {
      if (current) current.reply = event.text;
    } else if (event.kind === 'skill' && event.via === 'typed') {
      // Built-in commands such as /context start no work.
      if (event.expanded) begin(event, `/${event.name} ${event.args ?? ''}`.trim()).steps.push(event);
    } else {
      (current ?? begin(event, '')).steps.push(event);
    }
  }
  return episodes;
}

/** A word or two in answer to a question, or a bare number or letter. A short reply to anything else may be a request. */
function isGoAhead({ text, answers = '' }: PromptEvent): boolean {
  if (/^(?:\d+|[a-z])\W*$/i.test(text)) return true;
  const isShort = text !== '' && Buffer.byteLength(text) <= GO_AHEAD_BYTES && text.split(/\s+/).length <= 2;
  return isShort && /[?？؟][^\p{L}\p{N}]*$/u.test(answers);
}

/** People interrupt at once and send the same request again, mended. */
function isRetyped({ steps, reply, request }: Episode, text: string): boolean {
  return (
    steps.length === 0 && !reply && text !== '' && request.slice(0, RETYPED_PREFIX) === text.slice(0, RETYPED_PREFIX)
  );
}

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
