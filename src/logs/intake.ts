import { memoised } from '../common/collections.js';
import { type Conversation, type LogEvent, sessionOf } from '../common/events.js';
import { digest } from '../common/text/hash.js';
import type { Context } from '../store/context.js';
import { partsOf } from '../store/conversations.js';
import { type ConversationUpdate, mute, saveUpdate } from '../store/event-writing.js';
import { getFact, setFact } from '../store/facts.js';
import { noteFolder } from '../store/folders.js';
import { Forgotten } from './forgotten.js';
import { folderPlacer, type Placed } from './projects/choice.js';
import { applyExclusions, type ReachTest, reachTest } from './projects/exclusion.js';
import { EventPlacer, type Sanitised } from './projects/where.js';
import type { EventSink, RawConversation } from './reader.js';
import { eventId } from './sanitise.js';
import { foldTwins } from './twins.js';
import type { Skipped } from './watermark.js';

export interface NewCounts {
  conversations: number;
  prompts: number;
  commands: number;
}

export interface FileSink extends EventSink {
  addSanitised(conversation: RawConversation, sanitised: Sanitised): void;
  skipped(): Skipped[];
  isAllForgotten(): boolean;
}

/** Set with every change to the stored conversations, and cleared once all that follows from them is up to date. */
export const UNSETTLED = 'reading-unsettled';

/** What one conversation did in one project. */
type Part = Pick<Conversation, 'id' | 'folder' | 'format'>;

const BATCH_EVENTS = 2000;

/** Takes events from the readers, leaves out what may not be kept, and stores the rest in batches. */
export class Intake {
  readonly #context: Context;
  readonly #counts: NewCounts;
  readonly #place: (folder: string) => Placed;
  readonly #forgotten: Forgotten;
  readonly #placer: EventPlacer;
  readonly #reaches: ReachTest | undefined;
  readonly #partsOf: (session: string) => Part[];
  /** When each conversation of this batch first reached into an excluded folder. */
  readonly #mutes = new Map<string, number>();
  readonly #newConversations = new Set<string>();
  readonly #newFolders = new Map<string, Placed>();
  readonly #updates = new Map<string, ConversationUpdate>();
  #size = 0;

  constructor(context: Context, counts: NewCounts) {
    this.#context = context;
    this.#counts = counts;
    this.#place = folderPlacer(context);
    this.#forgotten = new Forgotten(context);
    this.#reaches = reachTest(context);
    this.#placer = new EventPlacer(context.paths.home, this.#reaches !== undefined);
    this.#partsOf = memoised((session: string): Part[] => partsOf(context.db, session));
    applyExclusions(context);
  }

  /** A sink for one file, which also lists the conversations that it turned away. */
  sinkFor(path: string, format: string): FileSink {
    let tookAny = false;
    const refused = new Map<string, Skipped>();
    const locate = this.#placer.forFile();
    const addSanitised = (conversation: RawConversation, sanitised: Sanitised): void => {
      const { id, folder } = conversation;
      const start = this.#place(folder);
      const placed = start.root === sanitised.root ? start : this.#place(sanitised.root);
      const reason = this.#isForgotten(id, placed) ? 'forgotten' : placed.refusal;
      tookAny ||= !reason;
      if (reason === 'excluded') this.#mute(id, sanitised.at);
      if (!reason) this.#add(this.#updateFor(conversation, placed, path, format), sanitised);
      else if (reason === 'forgotten') refused.set(id, { reason, folder: '', conversations: 1 });
      else {
        const named = placed === start && reason === 'excluded' ? folder : placed.root;
        refused.set(`${id} ${placed.root}`, { reason, folder: named, conversations: 1 });
      }
    };
    return {
      wantsReads: this.#reaches !== undefined,
      add: (conversation, raw) => addSanitised(conversation, locate(conversation, raw)),
      addSanitised,
      retract: (conversation, rawIds) => {
        const ids = rawIds.map(eventId);
        for (const { folder } of this.#partsOf(conversation.id)) {
          const update = this.#updateFor(conversation, this.#place(folder), path, format);
          for (const id of ids) update.events.delete(id);
          update.retracted.push(...ids);
        }
      },
      skipped: () => [...refused.values()],
      isAllForgotten: () =>
        !tookAny && refused.size > 0 && [...refused.values()].every(({ reason }) => reason === 'forgotten'),
    };
  }

  flush(): void {
    if (this.#updates.size + this.#mutes.size === 0) return;
    const { db } = this.#context;
    const saved = db.transaction(() => {
      setFact(db, UNSETTLED, true);
      // `harvest forget` may have run since these were taken in.
      this.#forgotten.refresh();
      for (const [session, since] of this.#mutes) {
        const parts = this.#partsOf(session).filter(({ folder }) => this.#place(folder).refusal !== 'excluded');
        mute(db, session, since, parts);
      }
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
    this.#updates.clear();
    this.#newFolders.clear();
    this.#mutes.clear();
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

  #add(update: ConversationUpdate, { event, root, position, at, cwd, uncut }: Sanitised): void {
    const visited = cwd ? this.#place(cwd) : undefined;
    const isExcluded =
      visited?.refusal === 'excluded' ||
      (event && this.#reaches?.(event, root)) ||
      (uncut && this.#reaches?.({ id: '', at, kind: 'command', command: uncut, cwd, outcome: 'ok' }, root));
    if (isExcluded) {
      this.#mute(sessionOf(update.id), at);
      // It may have been stored before the folder was excluded, with the path cut off.
      if (event) update.retracted.push(event.id);
      return;
    }
    if (!event || this.#forgotten.hasEvent(event.id) || (visited && this.#forgotten.hasFolder(visited))) return;
    update.events.set(event.id, { event, position });
    if (++this.#size >= BATCH_EVENTS) this.flush();
  }

  #mute(session: string, at: number): void {
    this.#mutes.set(session, Math.min(Math.floor(at), this.#mutes.get(session) ?? Infinity));
  }

  /** The first part has the agent's own id. Another form of the conversation is matched by that, whatever its folder. */
  #partFor({ id: session, rendered }: RawConversation, root: string, format: string): Part {
    const parts = this.#partsOf(session);
    const first = parts.find(({ id }) => id === session);
    const isUndivided = rendered || !root || !first?.folder || first.format !== format;
    const part =
      parts.find(({ folder }) => folder === root) ??
      (isUndivided ? first : parts.find(({ folder }) => this.#placer.isSameProject(folder, root)));
    if (!part) parts.push({ id: first ? `${session}@${digest(root, 8)}` : session, folder: root, format });
    else if (part === first && isUndivided && root && !rendered) Object.assign(part, { folder: root, format });
    return part ?? (parts.at(-1) as Part);
  }

  #updateFor(conversation: RawConversation, placed: Placed, path: string, format: string): ConversationUpdate {
    const { agent, headless = false, rendered = false, anonymous } = conversation;
    const { id } = this.#partFor(conversation, placed.root, format);
    const key = `${path}\n${id}`;
    let update = this.#updates.get(key);
    if (!update) {
      const source = { path, usual: !this.#context.logs };
      const nothingYet = { folder: '', events: new Map(), retracted: [] };
      update = { id, agent, format, headless, rendered, anonymous, source, ...nothingYet };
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
    const held = anonymous && [...events.values()].map(({ event }) => event);
    return !held || !this.#forgotten.hasRendering(id, held);
  }
}
