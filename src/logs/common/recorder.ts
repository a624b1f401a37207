import type { EventSink, RawConversation, RawEvent } from '../reader.js';
import { type Action, actionsOf, kindOfTool, type ToolCall } from './tools.js';

/** One thing that happened in a conversation. `say` is the agent's text; `skill` is one that the person invoked. */
export type Entry =
  | { kind: 'prompt' | 'say'; text: string }
  | { kind: 'call'; call: ToolCall }
  | { kind: 'skill'; name: string; args?: string; dir?: string; expanded?: boolean };

export type Place = Pick<RawEvent, 'id' | 'at' | 'position' | 'cwd' | 'bySubagent'>;

export interface Step {
  place: Place;
  entry: Entry;
}

/** What a recorder must remember to carry on in a later read. */
export interface TurnState {
  promptId: string;
  searches: number;
}

const SLASH_COMMAND = /^\/(?!(?:tmp|etc|usr|var|opt|home|bin)\s)([\w:-]+)(?:\s+|$)/;

/** Turns entries, given in order, into events. */
export class Recorder {
  readonly #sink: Pick<EventSink, 'add'>;
  readonly #conversation: RawConversation;
  readonly #turn: TurnState;
  #reply: RawEvent | undefined;

  constructor(sink: Pick<EventSink, 'add'>, conversation: RawConversation, turn?: TurnState) {
    this.#sink = sink;
    this.#conversation = conversation;
    this.#turn = { promptId: '', searches: 0, ...turn };
  }

  /** Records a run of steps, and gives the state that the next run starts from. */
  record(steps: Step[]): TurnState {
    for (const { place, entry } of steps) {
      if (entry.kind === 'call') this.#call(place, entry.call);
      else if (entry.kind === 'skill') this.#add(place, { ...entry, via: 'typed', outcome: 'ok' });
      // A subagent talks to its parent, not to the person.
      else if (place.bySubagent || !entry.text.trim()) continue;
      else if (entry.kind === 'prompt') this.#prompt(place, entry.text.trim());
      else this.#say(place, entry.text.trim());
    }
    this.#giveReply();
    return { ...this.#turn };
  }

  #prompt(place: Place, text: string): void {
    this.#giveReply();
    this.#turn.promptId = place.id;
    // Searches that led to no command or edit are no part of the next request.
    this.#turn.searches = 0;
    this.#add(place, { kind: 'prompt', text });
  }

  /** The last thing said before the next prompt is the reply. It takes its id from the prompt, so there is only one. */
  #say(place: Place, text: string): void {
    if (this.#turn.promptId) this.#reply = { ...place, id: `${this.#turn.promptId}:reply`, kind: 'reply', text };
  }

  #call(place: Place, call: ToolCall): void {
    const actions = actionsOf(call);
    const kind = kindOfTool(call.name);
    if (actions.length === 0 && (kind === 'read' || kind === 'search')) this.#turn.searches++;
    for (const [index, action] of actions.entries()) {
      this.#add(index === 0 ? place : { ...place, id: `${place.id}:${index}` }, action);
    }
  }

  #add(place: Place, action: Action): void {
    this.#sink.add(this.#conversation, { ...place, ...action, searches: this.#turn.searches || undefined });
    this.#turn.searches = 0;
  }

  #giveReply(): void {
    if (this.#reply) this.#sink.add(this.#conversation, this.#reply);
    this.#reply = undefined;
  }
}

/** The ids of the events that these steps give, for taking them back. */
export function eventIdsOf(steps: Step[], conversation: RawConversation): string[] {
  const ids: string[] = [];
  new Recorder({ add: (_, event) => ids.push(event.id) }, conversation).record(steps);
  return ids;
}

/** For logs that keep a slash command as it was typed. A path such as `/etc/hosts` is none. */
export function slashCommandIn(text: string): Extract<Entry, { kind: 'skill' }> | undefined {
  const match = SLASH_COMMAND.exec(text);
  return match ? { kind: 'skill', name: match[1] ?? '', args: text.slice(match[0].length) || undefined } : undefined;
}
