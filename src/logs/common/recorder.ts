import type { EventSink, RawConversation, RawEvent } from '../reader.js';
import { type Action, actionsOf, kindOfTool, type ToolCall } from './tools.js';

export type Place = Pick<RawEvent, 'id' | 'at' | 'position' | 'cwd' | 'bySubagent'>;

/** What a recorder must remember to carry on in a later read. */
export interface TurnState {
  promptId: string;
  searches: number;
}

/** Turns what was said and called, given in order, into events. Every format's reader ends here. */
export class Recorder {
  readonly #sink: EventSink;
  readonly #conversation: RawConversation;
  readonly #turn: TurnState;
  #reply: RawEvent | undefined;

  constructor(sink: EventSink, conversation: RawConversation, turn: TurnState = { promptId: '', searches: 0 }) {
    this.#sink = sink;
    this.#conversation = conversation;
    this.#turn = { ...turn };
  }

  get turn(): TurnState {
    return { ...this.#turn };
  }

  /** A subagent's prompts were written by its parent, and are dropped. */
  prompt(place: Place, text: string): void {
    if (place.bySubagent || !text.trim()) return;
    this.finish();
    this.#turn.promptId = place.id;
    this.act(place, { kind: 'prompt', text: text.trim() });
  }

  /** The last thing said before the next prompt is the reply. It takes its id from the prompt, so there is only one. */
  say(place: Place, text: string): void {
    if (place.bySubagent || !this.#turn.promptId || !text.trim()) return;
    this.#reply = { ...place, id: `${this.#turn.promptId}:reply`, kind: 'reply', text: text.trim() };
  }

  call(place: Place, call: ToolCall): void {
    const actions = actionsOf(call);
    const kind = kindOfTool(call.name);
    if (actions.length === 0 && (kind === 'read' || kind === 'search')) this.#turn.searches++;
    for (const [index, action] of actions.entries()) {
      this.act(index === 0 ? place : { ...place, id: `${place.id}:${index}` }, action);
    }
  }

  act(place: Place, action: Action): void {
    this.#sink.add(this.#conversation, { ...place, ...action, searches: this.#turn.searches || undefined });
    this.#turn.searches = 0;
  }

  /** Gives the reply that is being held. */
  finish(): void {
    if (this.#reply) this.#sink.add(this.#conversation, this.#reply);
    this.#reply = undefined;
  }
}
