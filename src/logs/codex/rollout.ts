import { digest } from '../../common/text/hash.js';
import { contentText, type Fields, fieldsOf, stringOf, timeOf } from '../common/json.js';
import { eventIdsOf, type Place, type PlacedEntry, Recorder } from '../common/recorder.js';
import type { EventSink, LogFile } from '../reader.js';
import { type Thread, threadOf } from './thread.js';
import { CodexTurn } from './turn.js';
import { codexUserEntry } from './user-text.js';

/** All that is known at a point between two turns. */
export interface Checkpoint {
  offset: number;
  at: number;
  thread?: Thread;
  cwd?: string;
  turnId: string;
  /** Prompts under this turn id. Old versions have no such ids, and count on. */
  prompts: number;
  promptId?: string;
  /** Commands that scripts ran are reported by items, so the scripts need not be read. */
  reportsScripts?: boolean;
  /** A subagent is going through the history that it took over from its parent. */
  inherited?: boolean;
}

export interface Resumption {
  checkpoint: Checkpoint;
  /** Where the turn that was still open began. Its calls may yet get their results, so it is given again. */
  newFrom: number;
}

/** A turn longer than this is recorded in parts, so that memory and rereading stay bounded. */
const MAX_OPEN_STEPS = 1000;
const MAX_OPEN_BYTES = 16 * 2 ** 20;

/** Follows the lines of one rollout file, and records a turn at a time. */
export class Rollout {
  readonly #sink: EventSink;
  readonly #isResumed: boolean;
  readonly #state: Checkpoint;
  readonly #newFrom: number;
  #checkpoint: Checkpoint;
  /** Where the last turn that is over began. It is gone through again for what the next prompt answers. */
  #before: Checkpoint;
  #recorder: Recorder | undefined;
  #turn = new CodexTurn();
  #turnEnded = false;
  /** The events of each prompt in this read, for a rollback to take back. */
  readonly #given: string[][] = [];
  #mustRestart = false;

  constructor(file: LogFile, sink: EventSink, from?: Checkpoint, newFrom = 0) {
    this.#newFrom = newFrom;
    this.#sink = sink;
    this.#isResumed = (from?.offset ?? 0) > 0;
    this.#checkpoint = from ?? { offset: 0, at: Math.floor(file.modifiedAt), turnId: '', prompts: 0 };
    this.#before = this.#checkpoint;
    this.#state = structuredClone(this.#checkpoint);
  }

  add(record: Fields, offset: number): void {
    const state = this.#state;
    if (this.#turnEnded) this.#closeTurn(offset);
    state.at = timeOf(record.timestamp) ?? state.at;
    const payload = fieldsOf(record.payload ?? record);
    if (record.type === 'session_meta' || (!state.thread && 'instructions' in record)) this.#addMeta(payload);
    else if (this.#isOwn(record, payload)) {
      if (record.type === 'turn_context') state.cwd = stringOf(payload.cwd) || state.cwd;
      else if (record.type === 'event_msg') this.#addEvent(payload, offset);
      else if (record.type === 'response_item' || payload === record)
        this.#addItem(payload, offset, payload === record);
    }
  }

  /** Where the next read starts. Nothing, if a rollback reached behind this read, which must then start from the top. */
  finish(end: number): Resumption | undefined {
    if (this.#turnEnded) this.#closeTurn(end);
    else this.#record();
    return this.#mustRestart ? undefined : { checkpoint: this.#before, newFrom: this.#checkpoint.offset };
  }

  /** A fork's own header is followed by a copy of its parent's file, header included. */
  #addMeta(meta: Fields): void {
    const { thread } = this.#state;
    if (!thread) this.#state.thread = threadOf(meta);
    else if (meta.id === thread.id) return;
    else if (thread.isSubagent) this.#state.inherited = true;
    else thread.origin = threadOf(meta).origin;
  }

  #isOwn(record: Fields, payload: Fields): boolean {
    const { thread } = this.#state;
    if (!thread?.id) return false;
    if (thread.ownFrom !== undefined) return !(Number(record.ordinal) < thread.ownFrom);
    // Thread and turn ids are UUIDs of version 7, which sort by time.
    if (stringOf(payload.turn_id) > thread.id) this.#state.inherited = undefined;
    return !this.#state.inherited;
  }

  #addEvent(event: Fields, offset: number): void {
    const item = event.type === 'item_completed' ? fieldsOf(event.item) : event;
    switch (item.type) {
      case 'task_started':
      case 'turn_started':
        this.#closeTurn(offset);
        if (item.turn_id) Object.assign(this.#state, { turnId: stringOf(item.turn_id), prompts: 0 });
        break;
      case 'task_complete':
      case 'turn_complete':
      case 'turn_aborted':
        this.#turnEnded = true;
        break;
      case 'thread_rolled_back':
        this.#closeTurn(offset);
        this.#rollBack(Number(item.num_turns) || 0);
        this.#turnEnded = true;
        break;
      case 'user_message':
      case 'UserMessage':
        if ((item.kind ?? 'plain') === 'plain') this.#addPrompt(contentText(item.message ?? item.content), offset);
        break;
      case 'agent_message':
      case 'AgentMessage':
        this.#turn.add(this.#place('', offset), { kind: 'say', text: contentText(item.message ?? item.content) });
        break;
      case 'exec_command_end':
      case 'patch_apply_end':
      case 'CommandExecution':
      case 'FileChange': {
        const isUnasked = this.#turn.addFinished(this.#place(stringOf(item.call_id, item.id), offset), item);
        if (isUnasked && item.source !== 'user_shell') this.#state.reportsScripts = true;
      }
    }
  }

  /** Prompts are here too, mixed with injected context, so they are taken from here only where there are no events. */
  #addItem(item: Fields, offset: number, isBare: boolean): void {
    const type = stringOf(item.type);
    const place = this.#place(stringOf(item.call_id, item.id), offset);
    if (/^(?:function|custom_tool|local_shell)_call$/.test(type)) {
      const isLong = this.#turn.steps.length >= MAX_OPEN_STEPS || offset - this.#checkpoint.offset > MAX_OPEN_BYTES;
      if (isLong) this.#closeTurn(offset);
      this.#turn.addCall(place, item);
    } else if (type.endsWith('_call_output')) this.#turn.addOutput(place, item);
    else if (item.role === 'assistant') this.#turn.add(place, { kind: 'say', text: contentText(item.content) });
    else if (item.role === 'user') {
      const text = contentText(item.content);
      const entry = codexUserEntry(text);
      if (entry?.kind === 'skill') this.#turn.add(this.#place(this.#keyInTurn(entry.name), offset), entry);
      else if (isBare) this.#addBareText(text, offset);
    }
  }

  #addBareText(text: string, offset: number): void {
    const conversation = this.#state.thread?.conversation;
    if (conversation) conversation.folder ||= /(?:<cwd>|Current working directory: )([^<\n]+)/.exec(text)?.[1] ?? '';
    this.#addPrompt(text, offset);
  }

  #addPrompt(text: string, offset: number): void {
    const entry = codexUserEntry(text);
    if (entry?.kind !== 'prompt') return;
    // A prompt sent in the middle of a turn must not cut running commands off from their results.
    if (!this.#state.turnId) this.#closeTurn(offset);
    this.#state.prompts++;
    this.#turn.add(this.#place(this.#keyInTurn(text), offset), entry);
  }

  /** A fork writes its copies with new times, so the time cannot be part of an id. */
  #keyInTurn(text: string): string {
    return digest(`${this.#state.turnId} ${this.#state.prompts} ${text}`);
  }

  #place(key: string, position: number): Place {
    const { thread, at, cwd = thread?.conversation.folder || undefined } = this.#state;
    return {
      id: `${thread?.origin}:${key || position}`,
      at,
      position,
      cwd,
      bySubagent: thread?.isSubagent || undefined,
    };
  }

  #closeTurn(offset: number): void {
    this.#record();
    if (this.#turn.steps.length > 0) this.#before = this.#checkpoint;
    this.#turn = new CodexTurn();
    this.#turnEnded = false;
    this.#checkpoint = { ...structuredClone(this.#state), offset };
  }

  #record(): void {
    const { thread, promptId, reportsScripts } = this.#state;
    if (!thread || this.#mustRestart) return;
    const { conversation } = thread;
    const { steps, scripted } = this.#turn;
    const superseded = reportsScripts ? scripted : new Set<PlacedEntry>();
    if (superseded.size > 0) this.#sink.retract(conversation, eventIdsOf([...superseded], conversation));
    const add: EventSink['add'] = (_, event) => {
      if (event.kind === 'prompt' && !event.queued) this.#given.push([]);
      this.#given.at(-1)?.push(event.id);
      if (event.position >= this.#newFrom) this.#sink.add(conversation, event);
    };
    this.#recorder ??= new Recorder({ add }, conversation, promptId);
    this.#recorder.record(steps.filter((step) => !superseded.has(step)));
    this.#state.promptId = this.#recorder.promptId;
  }

  #rollBack(prompts: number): void {
    const { thread } = this.#state;
    if (prompts > this.#given.length && this.#isResumed) this.#mustRestart = true;
    else if (thread && prompts > 0) this.#sink.retract(thread.conversation, this.#given.splice(-prompts).flat());
    this.#state.promptId = this.#recorder = undefined;
  }
}
