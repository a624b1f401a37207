import type { EventSink, RawConversation, RawEvent } from '../reader.js';
import { parseUserText } from '../typed-text.js';
import { refusalReason } from './exit-status.js';
import { questionsOf, typedAnswers } from './questions.js';
import { type Printed, Suggestions } from './suggestions.js';
import { actionsOf, describeCall, kindOfTool, pathOf, type ToolCall, type ToolEvent } from './tools.js';

/** One thing that happened in a conversation. `say` is the agent's text; `skill` is one that the person invoked. */
export type LoggedEntry =
  | { kind: 'prompt' | 'say'; text: string }
  | { kind: 'call'; call: ToolCall }
  | { kind: 'skill'; name: string; args?: string; dir?: string; expanded?: boolean };

export type Place = Pick<RawEvent, 'id' | 'at' | 'position' | 'cwd' | 'bySubagent'>;

export interface PlacedEntry {
  place: Place;
  entry: LoggedEntry;
}

/** Something that the agent said. Most of it is never needed, so a reader may leave it undecoded until it is. */
export type Words = () => { place: Place; text: string } | undefined;

/** What the agent had last said, and the call that it had made since. */
export interface Offer {
  said?: Words;
  did?: string;
}

/** What goes on between one agent and its tools. */
interface Work {
  suggestions: Suggestions;
  /** Failures that the agent has not spoken of yet. */
  failures: { event: RawEvent; endsAt: number; callsSince: number }[];
}

const SLASH_COMMAND = /^\/(?!(?:tmp|etc|usr|var|opt|home|bin)\s)([\w:-]+)(?:\s+|$)/;
/** Words that come more calls after a failure than this are about something else. */
const DIAGNOSIS_CALLS = 8;

/** Turns what happened, given in order, into events, and ties each to what led to it and what was said of it. */
export class Recorder {
  /** The prompt that the next reply belongs to. */
  promptId: string;
  offer: Offer = {};
  readonly #sink: Pick<EventSink, 'add'>;
  readonly #conversation: RawConversation;
  readonly #main: Work = { suggestions: new Suggestions(), failures: [] };
  readonly #subagent: Work = { suggestions: new Suggestions(), failures: [] };
  #reply: Words | undefined;

  constructor(sink: Pick<EventSink, 'add'>, conversation: RawConversation, promptId = '') {
    this.#sink = sink;
    this.#conversation = conversation;
    this.promptId = promptId;
  }

  record(steps: Iterable<PlacedEntry>): void {
    for (const step of steps) this.add(step);
    this.giveReply();
  }

  add({ place, entry }: PlacedEntry): void {
    if (entry.kind === 'call') {
      this.call(place, entry.call);
      const { name, outcome, output = '', endsAt = place.position } = entry.call;
      const result: Printed = { position: endsAt, mayHold: ({ text }) => output.includes(text), text: () => output };
      if (output) this.printed(result, place.bySubagent);
      const reason =
        outcome === 'denied' && !place.bySubagent && kindOfTool(name) !== 'question' && refusalReason(output);
      if (reason) this.prompt({ ...place, id: `${place.id}:refusal` }, reason, true);
    } else if (entry.kind === 'skill') this.#give(place, { ...entry, via: 'typed', outcome: 'ok' });
    else if (!entry.text.trim()) return;
    else if (entry.kind === 'say')
      this.say(() => ({ place, text: entry.text.trim() }), place.position, place.bySubagent);
    // A subagent talks to its parent, not to the person.
    else if (!place.bySubagent) this.prompt(place, entry.text.trim());
  }

  prompt(place: Place, text: string, queued?: boolean): void {
    this.beginTurn(place.id);
    const { typed, topic, command } = parseUserText(text);
    const { said, did } = typed ? this.offer : {};
    this.#give(place, { kind: 'prompt', text, queued, said: said?.()?.text, did });
    if (typed || topic) this.offer = {};
    if (typed || topic || command) this.#main.failures = [];
  }

  beginTurn(promptId: string): void {
    this.giveReply();
    this.promptId = promptId;
  }

  say(words: Words, position: number, bySubagent?: boolean): void {
    const work = bySubagent ? this.#subagent : this.#main;
    const ended = work.failures.filter(({ endsAt }) => endsAt < position);
    const diagnosis = ended.length > 0 && words()?.text;
    if (diagnosis) {
      for (const { event } of ended) this.#sink.add(this.#conversation, { ...event, diagnosis });
      work.failures = work.failures.filter((failure) => !ended.includes(failure));
    }
    if (bySubagent) return;
    this.#reply = words;
    this.offer = { said: words };
  }

  /** Gives the events that were made of it. */
  call(place: Place, call: ToolCall): RawEvent[] {
    const work = place.bySubagent ? this.#subagent : this.#main;
    const actions = actionsOf(call);
    work.failures = work.failures.filter(
      (each) => each.endsAt > place.position || ++each.callsSince <= DIAGNOSIS_CALLS,
    );
    if (!place.bySubagent) this.#noteOffer(place, call, actions.length > 0);
    if (actions.length === 0) this.read(place, call.input);
    return actions.map((action, index) => {
      if (action.kind === 'command') action.suggestedBy = work.suggestions.sourceOf(action.command, place.position);
      const event = this.#give(index === 0 ? place : { ...place, id: `${place.id}:${index}` }, action);
      const outcome = action.kind === 'command' ? action.judged.outcome : 'outcome' in action && action.outcome;
      if (outcome === 'failed') work.failures.push({ event, endsAt: call.endsAt ?? place.position, callsSince: 0 });
      return event;
    });
  }

  read(place: Place, input: ToolCall['input']): void {
    const path = pathOf(input);
    if (path) this.#give({ ...place, id: `${place.id}:read` }, { kind: 'read', path });
  }

  printed(result: Printed, bySubagent?: boolean): void {
    (bySubagent ? this.#subagent : this.#main).suggestions.add(result);
  }

  /** The last thing said before the next prompt is the reply. It takes its id from the prompt, so there is only one. */
  giveReply(): void {
    const { promptId } = this;
    const { place, text } = (promptId && this.#reply?.()) || {};
    if (place && text) this.#give({ ...place, id: `${promptId}:reply` }, { kind: 'reply', text });
    this.#reply = undefined;
  }

  #noteOffer(place: Place, call: ToolCall, isKept: boolean): void {
    const isQuestion = kindOfTool(call.name) === 'question';
    const asked = isQuestion ? questionsOf(call).join(' ') : call.input.plan;
    if (asked && typeof asked === 'string') this.offer = { said: () => ({ place, text: asked }) };
    else if (isKept) this.offer = { said: this.offer.said, did: describeCall(call) };
    for (const [index, { question, text }] of (isQuestion ? typedAnswers(call) : []).entries()) {
      this.offer = { said: () => ({ place, text: question }) };
      this.prompt({ ...place, id: `${place.id}:answer${index}` }, text, true);
    }
  }

  #give({ id, at, position, cwd, bySubagent }: Place, action: ToolEvent): RawEvent {
    // V8 is several times slower to add fields to an object that begins with a spread.
    const event = { id, at, position, cwd, bySubagent, ...action };
    this.#sink.add(this.#conversation, event);
    return event;
  }
}

/** The ids of the events that these steps give, for taking them back. */
export function eventIdsOf(steps: Iterable<PlacedEntry>, conversation: RawConversation): string[] {
  const ids: string[] = [];
  new Recorder({ add: (_, event) => ids.push(event.id) }, conversation).record(steps);
  return ids;
}

/** A file that the person put before the agent with `@`. It is an event only if it is a skill's. */
export function mentionsOf(paths: string[]): LoggedEntry[] {
  const calls = paths.map((path): ToolCall => ({ name: 'read', input: { path }, outcome: 'ok' }));
  return calls.filter((call) => actionsOf(call).length > 0).map((call) => ({ kind: 'call', call }));
}

/** For logs that keep a slash command as it was typed. A path such as `/etc/hosts` is none. */
export function slashCommandIn(text: string): Extract<LoggedEntry, { kind: 'skill' }> | undefined {
  const match = SLASH_COMMAND.exec(text);
  return match ? { kind: 'skill', name: match[1] ?? '', args: text.slice(match[0].length) || undefined } : undefined;
}
