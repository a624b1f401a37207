import type { Conversation, Episode, LogEvent } from '../common/events.js';

const GO_AHEAD =
  /^(?:(?:y|yes|yep|yeah|ok|okay|sure|go|go on|go ahead|continue|proceed|retry|try again|do it|please|ja|oui|s[ií]|好的?|是的?|可以|继续|繼續|はい|続けて|お願いします|\d)[\s,.!，。！]*){1,3}$/i;
const RETYPED_PREFIX = 20;

/** Splits a conversation at each request. A bare go-ahead is no request, so the work after it belongs to the last one. */
export function episodesOf({ id: conversation, project }: Conversation, events: LogEvent[]): Episode[] {
  const episodes: Episode[] = [];
  const begin = ({ id, at }: LogEvent, request: string, topic?: string): Episode => {
    const episode: Episode = { id, conversation, project, at, request, topic, steps: [] };
    episodes.push(episode);
    return episode;
  };
  for (const event of events) {
    const current = episodes.at(-1);
    if (event.kind === 'prompt') {
      if (current && GO_AHEAD.test(event.text)) continue;
      if (current && isRetyped(current, event.text)) current.request = event.text;
      else begin(event, event.text, event.topic);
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

/** People interrupt at once and send the same request again, mended. */
function isRetyped({ steps, reply, request }: Episode, text: string): boolean {
  return (
    steps.length === 0 && !reply && text !== '' && request.slice(0, RETYPED_PREFIX) === text.slice(0, RETYPED_PREFIX)
  );
}
