import type { LogEvent } from '../common/events.js';
import type { Context } from '../store/context.js';
import { type ConversationUpdate, saveUpdate } from '../store/event-writing.js';
import { getFact, setFact } from '../store/facts.js';
import { noteFolder } from '../store/folders.js';
import { Forgotten } from './forgotten.js';
import { folderPlacer, type Placed } from './projects/choice.js';
import type { EventSink, RawConversation, RawEvent } from './reader.js';
import { eventId, sanitise } from './sanitise.js';
import { foldTwins } from './twins.js';
import type { Skipped } from './watermark.js';

export interface NewCounts {
  conversations: number;
  prompts: number;
  commands: number;
}

/** What is left of an event after `sanitise`, with what the intake needs of the raw one. */
export interface Sanitised extends Pick<RawEvent, 'position' | 'cwd'> {
  event: LogEvent | undefined;
}

export interface FileSink extends EventSink {
  addSanitised(conversation: RawConversation, sanitised: Sanitised): void;
  skipped(): Skipped[];
  isAllForgotten(): boolean;
}

/** Set with every change to the stored conversations, and cleared once all that follows from them is up to date. */
export const UNSETTLED = 'reading-unsettled';

const BATCH_EVENTS = 2000;

/** Takes events from the readers, leaves out what may not be kept, and stores the rest in batches. */
export class Intake {
  readonly #context: Context;
  readonly #counts: NewCounts;
  readonly #place: (folder: string) => Placed;
  readonly #forgotten: Forgotten;
  readonly #newConversations = new Set<string>();
  readonly #newFolders = new Map<string, Placed>();
  #updates = new Map<string, ConversationUpdate>();
  #size = 0;

  constructor(context: Context, counts: NewCounts) {
    this.#context = context;
    this.#counts = counts;
    this.#place = folderPlacer(context);
    this.#forgotten = new Forgotten(context.db);
  }

  /** A sink for one file, which also lists the conversations that it turned away. */
  sinkFor(path: string, format: string): FileSink {
    let tookAny = false;
    const refused = new Map<string, Skipped>();
    const updateOf = (conversation: RawConversation): ConversationUpdate | undefined => {
      const placed = this.#place(conversation.folder);
      const reason = this.#isForgotten(conversation.id, placed) ? 'forgotten' : placed.refusal;
      tookAny ||= !reason;
      if (!reason) return this.#updateFor(conversation, placed, path, format);
      refused.set(conversation.id, { reason, folder: reason === 'forgotten' ? '' : placed.root, conversations: 1 });
      return undefined;
    };
    return {
      add: (conversation, raw) => {
        const update = updateOf(conversation);
        const event = update && sanitise(raw, { root: update.folder, home: this.#context.paths.home });
        if (update) this.#add(update, { event, position: raw.position, cwd: raw.cwd });
      },
      addSanitised: (conversation, sanitised) => {
        const update = updateOf(conversation);
        if (update) this.#add(update, sanitised);
      },
      retract: (conversation, ids) => {
        const update = updateOf(conversation);
        for (const id of ids.map(eventId)) {
          update?.events.delete(id);
          update?.retracted.push(id);
        }
      },
      skipped: () => [...refused.values()],
      isAllForgotten: () =>
        !tookAny && refused.size > 0 && [...refused.values()].every(({ reason }) => reason === 'forgotten'),
    };
  }

  flush(): void {
    if (this.#updates.size === 0) return;
    const { db } = this.#context;
    const saved = db.transaction(() => {
      setFact(db, UNSETTLED, true);
      // `harvest forget` may have run since these were taken in.
      this.#forgotten.refresh();
      const updates = [...this.#updates.values()].filter((update) => this.#mayStore(update));
      for (const folder of new Set(updates.map(({ folder }) => folder))) {
        if (folder) noteFolder(db, folder, this.#newFolders.get(folder)?.checkout);
      }
      return updates.map((update) => ({ id: update.id, ...saveUpdate(db, update) }));
    });
    for (const { id, isNewConversation, newEvents } of saved) {
      if (isNewConversation) this.#newConversations.add(id);
      this.#count(1, isNewConversation, newEvents);
    }
    this.#updates = new Map();
    this.#newFolders.clear();
    this.#size = 0;
  }

  /** Once all is stored: a rendering that turns out to be another form of a conversation is taken back. */
  finish(): void {
    const { db } = this.#context;
    if (!getFact(db, UNSETTLED)) return;
    for (const { twin, original, events } of foldTwins(db)) {
      if (this.#newConversations.has(twin) || this.#newConversations.has(original)) this.#count(-1, true, events);
    }
  }

  #count(sign: 1 | -1, isConversation: boolean, events: LogEvent[]): void {
    const add = (what: keyof NewCounts, count: number): void => {
      this.#counts[what] = Math.max(0, this.#counts[what] + sign * count);
    };
    add('conversations', Number(isConversation));
    add('prompts', events.filter((event) => event.kind === 'prompt' && event.text && !event.queued).length);
    add('commands', events.filter((event) => event.kind === 'command' && event.outcome !== 'denied').length);
  }

  #add(update: ConversationUpdate, { event, position, cwd }: Sanitised): void {
    // A conversation can wander into a project that is left out.
    const visited = cwd ? this.#place(cwd) : undefined;
    if (visited && (visited.refusal === 'excluded' || this.#forgotten.hasFolder(visited))) return;
    if (!event || this.#forgotten.hasEvent(event.id)) return;
    update.events.set(event.id, { event, position });
    if (++this.#size >= BATCH_EVENTS) this.flush();
  }

  #updateFor(conversation: RawConversation, placed: Placed, path: string, format: string): ConversationUpdate {
    const { id, agent, headless = false, rendered = false, anonymous } = conversation;
    const key = `${path}\n${id}`;
    let update = this.#updates.get(key);
    if (!update) {
      const source = { path, usual: !this.#context.logs };
      update = {
        id,
        agent,
        format,
        folder: '',
        headless,
        rendered,
        anonymous,
        source,
        events: new Map(),
        retracted: [],
      };
      this.#updates.set(key, update);
    }
    update.headless &&= headless;
    if (!update.folder && placed.root) {
      update.folder = placed.root;
      this.#newFolders.set(placed.root, placed);
    }
    return update;
  }

  #isForgotten(conversation: string, placed: Placed): boolean {
    return this.#forgotten.hasConversation(conversation) || this.#forgotten.hasFolder(placed);
  }

  #mayStore({ id, folder, anonymous, events }: ConversationUpdate): boolean {
    if (this.#isForgotten(id, this.#newFolders.get(folder) ?? { root: folder })) return false;
    return (
      !anonymous ||
      !this.#forgotten.hasRendering(
        id,
        [...events.values()].map(({ event }) => event),
      )
    );
  }
}
