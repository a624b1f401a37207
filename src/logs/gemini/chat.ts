import { contentText, type Fields, fieldsOf, listOf, stringOf, timeOf } from '../common/json.js';
import { eventIdsOf, type PlacedEntry, Recorder } from '../common/recorder.js';
import { folderWithin } from '../common/tools.js';
import type { EventSink, RawConversation } from '../reader.js';
import { entriesOf } from './messages.js';

export interface Session {
  id: string;
  /** For a subagent, its parent's. */
  conversation: RawConversation;
  isSubagent: boolean;
  startedAt: number;
}

interface Message {
  /** Of the line that first held it. */
  offset: number;
  at: number;
  /** It is read again when it is recorded, so that a long chat is never held. */
  load: () => Fields;
  entries: number;
  isPrompt: boolean;
  /** It had a line of its own, which a later read can start from. */
  standsAlone: boolean;
}

/** Replays a chat's lines, which add, repeat, replace and rewind messages. */
export class Chat {
  readonly session: Session;
  /** A line has changed messages that lie before the part being read. */
  needsWholeFile = false;
  readonly #isPartial: boolean;
  readonly #messages = new Map<string, Message>();
  readonly #dropped = new Map<string, Message>();

  constructor(session: Session, isPartial: boolean) {
    this.session = session;
    this.#isPartial = isPartial;
  }

  get promptOffsets(): number[] {
    return [...this.#messages.values()].flatMap(({ isPrompt, standsAlone, offset }) =>
      standsAlone && isPrompt ? offset : [],
    );
  }

  add(record: Fields, offset: number, load: () => Fields): void {
    const { messages } = fieldsOf(record.$set ?? record);
    if (typeof record.$rewindTo === 'string') this.#rewind(record.$rewindTo);
    else if (Array.isArray(messages))
      this.replaceAll(
        listOf(messages).map((message) => () => message),
        offset,
      );
    else if (record.type) this.#put(stringOf(record.id) || `@${offset}`, record, load, offset, true);
  }

  /** Events before `newFrom` were given by an earlier read. */
  record(sink: EventSink, newFrom = 0): void {
    const { conversation } = this.session;
    const dropped = eventIdsOf(this.#stepsOf(this.#dropped), conversation);
    if (dropped.length > 0) sink.retract(conversation, dropped);
    const add: EventSink['add'] = (_, event) => event.position >= newFrom && sink.add(conversation, event);
    new Recorder({ add }, conversation).record(this.#stepsOf(this.#messages));
  }

  #put(id: string, record: Fields, load: () => Fields, offset: number, standsAlone: boolean): void {
    const at = timeOf(record.timestamp) ?? this.session.startedAt;
    const [earliest] = this.#isPartial ? this.#messages.values() : [];
    this.needsWholeFile ||= this.#isPartial && at < (earliest?.at ?? at);
    const first = this.#messages.get(id) ?? { offset, at, standsAlone };
    const entries = entriesOf(record);
    this.#messages.set(id, { ...first, load, entries: entries.length, isPrompt: entries[0]?.kind === 'prompt' });
    this.#dropped.delete(id);
  }

  /** As in Gemini CLI, rewinding to a message that is not there leaves none. */
  #rewind(id: string): void {
    const ids = [...this.#messages.keys()];
    this.needsWholeFile ||= this.#isPartial && ids.indexOf(id) <= 0;
    this.#drop(ids.slice(Math.max(0, ids.indexOf(id))));
  }

  replaceAll(messages: (() => Fields)[], offset: number): void {
    this.needsWholeFile ||= this.#isPartial;
    const listed = new Set<string>();
    let isCompressed = false;
    for (const [index, load] of messages.entries()) {
      const record = load();
      const id = stringOf(record.id) || `#${index}`;
      listed.add(id);
      isCompressed ||= contentText(record.content).includes('<state_snapshot>');
      // A message that was seen before may come back with its tool output masked.
      const known = this.#messages.get(id);
      if (!known || known.entries < entriesOf(record).length) this.#put(id, record, load, offset, false);
    }
    // Compression also replaces the list, but what it sums up did happen.
    if (!isCompressed) this.#drop([...this.#messages.keys()].filter((id) => !listed.has(id)));
  }

  #drop(ids: string[]): void {
    for (const id of ids) {
      this.#dropped.set(id, this.#messages.get(id) as Message);
      this.#messages.delete(id);
    }
  }

  *#stepsOf(messages: Map<string, Message>): Generator<PlacedEntry> {
    const { id: session, conversation, isSubagent } = this.session;
    let position = 0;
    for (const [id, { at, offset, load }] of messages) {
      for (const [index, entry] of entriesOf(load()).entries()) {
        position = Math.max(position + 1, offset);
        const { command, dir_path, directory } = entry.kind === 'call' ? entry.call.input : ({} as Fields);
        const named = command ? stringOf(dir_path, directory) : '';
        const cwd = named ? folderWithin(conversation.folder, named) : undefined;
        yield {
          entry,
          place: { id: `${session}:${id}:${index}`, at, position, cwd, bySubagent: isSubagent || undefined },
        };
      }
    }
  }
}
