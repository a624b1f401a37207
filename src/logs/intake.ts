import type { Context } from '../context.js';
import { folderPlacer, type Placed } from '../projects/choice.js';
import { type ConversationUpdate, forgottenDigests, saveUpdate } from '../store/event-writing.js';
import { setFact } from '../store/facts.js';
import { noteFolder } from '../store/folders.js';
import { digest } from '../text/hash.js';
import type { EventSink, RawConversation, RawEvent } from './reader.js';
import { eventId, sanitise } from './sanitise.js';
import type { Skipped } from './watermark.js';

export interface NewCounts {
  conversations: number;
  prompts: number;
  commands: number;
}

/** Set with every change to the stored conversations, and cleared once all that follows from them is up to date. */
export const UNSETTLED = 'reading-unsettled';

const BATCH_EVENTS = 2000;

/** Takes events from the readers, leaves out what may not be kept, and stores the rest in batches. */
export class Intake {
  readonly #context: Context;
  readonly #counts: NewCounts;
  readonly #place: (folder: string) => Placed;
  readonly #forgotten: Set<string>;
  readonly #newFolders = new Map<string, Placed>();
  #updates = new Map<string, ConversationUpdate>();
  #size = 0;

  constructor(context: Context, counts: NewCounts) {
    this.#context = context;
    this.#counts = counts;
    this.#place = folderPlacer(context);
    this.#forgotten = forgottenDigests(context.db);
  }

  /** A sink for one file, which also lists the conversations that it turned away. */
  sinkFor(path: string, format: string): EventSink & { skipped(): Skipped[] } {
    const refused = new Map<string, Skipped>();
    const updateOf = (conversation: RawConversation): ConversationUpdate | undefined => {
      const placed = this.#place(conversation.folder);
      const reason = placed.refusal ?? (this.#isForgotten(conversation.id, placed.root) ? 'forgotten' : undefined);
      if (!reason) return this.#updateFor(conversation, placed, path, format);
      refused.set(conversation.id, { reason, folder: reason === 'forgotten' ? '' : placed.root, conversations: 1 });
      return undefined;
    };
    return {
      add: (conversation, event) => {
        const update = updateOf(conversation);
        if (update) this.#add(update, event);
      },
      retract: (conversation, ids) => {
        const update = updateOf(conversation);
        for (const id of ids.map(eventId)) {
          update?.events.delete(id);
          update?.retracted.push(id);
        }
      },
      skipped: () => [...refused.values()],
    };
  }

  flush(): void {
    if (this.#updates.size === 0) return;
    const { db } = this.#context;
    const saved = db.transaction(() => {
      setFact(db, UNSETTLED, true);
      for (const [root, { checkout }] of this.#newFolders) noteFolder(db, root, checkout);
      return [...this.#updates.values()].map((update) => saveUpdate(db, update));
    });
    for (const { isNewConversation, newEvents } of saved) {
      this.#counts.conversations += Number(isNewConversation);
      for (const event of newEvents) {
        if (event.kind === 'prompt' && event.text && !event.queued) this.#counts.prompts++;
        if (event.kind === 'command' && event.outcome !== 'denied') this.#counts.commands++;
      }
    }
    this.#updates = new Map();
    this.#newFolders.clear();
    this.#size = 0;
  }

  #add(update: ConversationUpdate, raw: RawEvent): void {
    // A conversation can wander into a project that is left out.
    if (raw.cwd && this.#place(raw.cwd).refusal === 'excluded') return;
    const event = sanitise(raw, { root: update.folder, home: this.#context.paths.home });
    if (!event || this.#forgotten.has(event.id)) return;
    update.events.set(event.id, { event, position: raw.position });
    if (++this.#size >= BATCH_EVENTS) this.flush();
  }

  #updateFor(conversation: RawConversation, placed: Placed, path: string, format: string): ConversationUpdate {
    const { id, agent, headless = false, rendered = false } = conversation;
    const key = `${path}\n${id}`;
    let update = this.#updates.get(key);
    if (!update) {
      const source = { path, usual: !this.#context.logs };
      update = { id, agent, format, folder: '', headless, rendered, source, events: new Map(), retracted: [] };
      this.#updates.set(key, update);
    }
    update.headless &&= headless;
    if (!update.folder && placed.root) {
      update.folder = placed.root;
      this.#newFolders.set(placed.root, placed);
    }
    return update;
  }

  #isForgotten(conversation: string, root: string): boolean {
    return this.#forgotten.size > 0 && [conversation, root].some((name) => this.#forgotten.has(digest(name)));
  }
}
