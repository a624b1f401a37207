import { basename, dirname } from 'node:path';
import { digest } from '../../common/text/hash.js';
import { readBytes } from '../lines.js';
import type { EventSink, LogFile, RawConversation, RawEvent } from '../reader.js';
import { parseUserText } from '../typed-text.js';
import {
  type Block,
  blocksOf,
  type ClaudeRecord,
  denialReason,
  isFromPerson,
  isHeadless,
  outcomeOf,
  parseRecord,
  stringOf,
  textOf,
} from './records.js';
import { EDIT_TOOLS, SEARCH_TOOLS, skim, withoutResultCopy } from './skim.js';

/** What one read hands to the next. Unfinished business is kept as the place of its line, never as text. */
export interface Carried {
  folder?: string;
  prompts: number;
  lastPrompt?: string;
  searches: number;
  /** Lines to take again: calls with no result yet, a skill whose body may follow, messages still queued. */
  again: Line[];
  /** Digest of a queued message → the event made of it, which gives way if the message is logged properly later. */
  delivered?: Record<string, string>;
}

type Line = [offset: number, length: number, searches?: number];
type Call = Extract<RawEvent, { outcome: unknown }>;
type SkillCall = Extract<RawEvent, { kind: 'skill' }>;

interface Pending<Event> {
  event: Event;
  conversation: RawConversation;
  lines: Line[];
}

const SKILL_BODY = /^Base directory for this skill: (.+)/;
// A call that was never answered, after a crash, is not waited for without end.
const MAX_OPEN_CALLS = 64;
const LONG_RESULT_BYTES = 2048;

/** Turns one file's lines into events. */
export class TranscriptParser {
  brokenLines = 0;
  readonly #file: LogFile;
  readonly #sink: EventSink;
  readonly #state: Carried;
  #open: (Pending<Call> & { toolUseId: string })[] = [];
  #queued: (Pending<RawEvent> & { key: string })[] = [];
  #lastSkill: Pending<SkillCall> | undefined;
  #lastReply: Line | undefined;
  #line: Line = [0, 0];

  constructor(file: LogFile, sink: EventSink, carried: Carried | undefined) {
    this.#file = file;
    this.#sink = sink;
    this.#state = { prompts: 0, searches: 0, again: [], folder: carried?.folder };
    if (!carried) return;
    for (const [offset, length, searches = 0] of carried.again) {
      this.#state.searches = searches;
      this.take(readBytes(file.path, offset, length), offset);
    }
    const { prompts, lastPrompt, searches, delivered } = carried;
    Object.assign(this.#state, { prompts, lastPrompt, searches, delivered });
  }

  take(line: Buffer, offset: number): void {
    const skimmed = skim(line);
    if (skimmed.is === 'irrelevant') return;
    this.#line = [offset, line.length, this.#state.searches];
    if (skimmed.is === 'search') this.#state.searches++;
    else if (skimmed.is === 'reply') this.#noteReply(line);
    else if (skimmed.is !== 'result' || skimmed.isError) this.#takeWhole(line);
    else if (this.#open.length > 0) this.#takeSuccess(line);
  }

  finish(): Carried {
    this.#giveReply();
    for (const { conversation, event } of this.#open) this.#sink.add(conversation, event);
    const lines = [...this.#open, ...this.#queued, this.#lastSkill].flatMap((pending) => pending?.lines ?? []);
    const again = [...new Map(lines.map((line) => [line[0], line])).values()].sort((a, b) => a[0] - b[0]);
    return { ...this.#state, again };
  }

  #takeSuccess(line: Buffer): void {
    const start = withoutResultCopy(line);
    // With calls running in parallel, this may be the long answer to a read.
    if (start && start.length > LONG_RESULT_BYTES && !this.#open.some(({ toolUseId }) => start.includes(toolUseId)))
      return;
    const record = start && parseRecord(`${start.toString()}}`);
    if (record?.message) this.#takeUser(record);
    else this.#takeWhole(line);
  }

  #takeWhole(line: Buffer): void {
    const text = line.toString();
    const record = parseRecord(text);
    if (!record) this.brokenLines += Number(text.trim() !== '');
    else if (record.type === 'assistant') this.#takeAssistant(record, line);
    else if (record.type === 'user') this.#takeUser(record);
    else if (record.type === 'queue-operation') this.#takeQueueOperation(record);
    else if (record.attachment?.type === 'queued_command' && (record.attachment.commandMode ?? 'prompt') === 'prompt') {
      if (isFromPerson(record)) this.#givePrompt(record, textOf(record.attachment.prompt));
    }
  }

  #takeAssistant(record: ClaudeRecord, line: Buffer): void {
    for (const [index, block] of blocksOf(record.message?.content).entries()) {
      if (block.type === 'text') this.#noteReply(line);
      if (block.type !== 'tool_use') continue;
      const call = callOf(block);
      if (call) {
        const event = Object.assign(call, this.#baseOf(record, index), { searches: this.#state.searches }) as Call;
        const conversation = this.#conversationOf(record);
        this.#open.push({ toolUseId: block.id ?? '', event, conversation, lines: [this.#line] });
        this.#state.searches = 0;
      } else if (SEARCH_TOOLS.has(block.name ?? '')) this.#state.searches++;
    }
    for (const { conversation, event } of this.#open.splice(0, this.#open.length - MAX_OPEN_CALLS)) {
      this.#sink.add(conversation, event);
    }
  }

  #takeUser(record: ClaudeRecord): void {
    const content = record.message?.content;
    const results = blocksOf(content).filter((block) => block.type === 'tool_result');
    for (const result of results) this.#takeResult(record, result);
    if (results.length > 0) return;
    const text = textOf(content);
    if (record.isMeta || SKILL_BODY.test(text)) this.#takeInstructions(text);
    else if (isFromPerson(record)) this.#givePrompt(record, text);
  }

  #takeResult(record: ClaudeRecord, result: Block): void {
    const output = textOf(result.content);
    const index = this.#open.findIndex(({ toolUseId }) => toolUseId === result.tool_use_id);
    const [call] = index < 0 ? [] : this.#open.splice(index, 1);
    if (call) {
      const event = Object.assign(call.event, { outcome: outcomeOf(record, result, output), output });
      this.#sink.add(call.conversation, event);
      const isLoading = event.kind === 'skill' && event.via === 'tool' && event.outcome === 'ok';
      if (isLoading) this.#lastSkill = { ...call, event, lines: [...call.lines, this.#line] };
    }
    const reason = result.is_error && !record.isSidechain && denialReason(output);
    if (reason) this.#givePrompt(record, reason);
  }

  /** The body of a skill or slash command belongs to the call before it, and is no use of its own. */
  #takeInstructions(text: string): void {
    if (!this.#lastSkill || /^(?:<local-command|<system-reminder|Caveat:|\[Image)/.test(text)) return;
    const { conversation, event } = this.#lastSkill;
    this.#sink.add(conversation, { ...event, expanded: true, dir: SKILL_BODY.exec(text)?.[1]?.trim() });
    this.#lastSkill = undefined;
  }

  /** In older logs, a message typed during a turn is in its `enqueue` record and nowhere else. */
  #takeQueueOperation(record: ClaudeRecord): void {
    const text = textOf(record.content);
    if (record.operation === 'enqueue' && parseUserText(text).typed && !text.startsWith('/')) {
      const key = digest(text, 12);
      const event: RawEvent = {
        ...this.#baseOf(record),
        id: `${record.timestamp}:${key}`,
        kind: 'prompt',
        text,
        queued: true,
      };
      this.#queued.push({ key, event, conversation: this.#conversationOf(record), lines: [this.#line] });
    } else if (record.operation === 'popAll') {
      this.#queued = [];
    } else if (record.operation === 'remove' && !text) {
      const { at, position } = this.#baseOf(record);
      for (const { key, event } of this.#queued.splice(0)) {
        this.#startEpisode(record, { ...event, at, position });
        this.#state.delivered = { ...this.#state.delivered, [key]: event.id };
      }
    }
  }

  #givePrompt(record: ClaudeRecord, text: string): void {
    this.#dropQueued(record, text);
    const { typed, topic, command } = parseUserText(text);
    this.#lastSkill = undefined;
    if (command) {
      const event: SkillCall = { ...this.#baseOf(record), kind: 'skill', via: 'typed', outcome: 'ok', ...command };
      this.#startEpisode(record, event);
      this.#lastSkill = { event, conversation: this.#conversationOf(record), lines: [this.#line] };
    } else if (typed || topic) {
      this.#state.prompts++;
      this.#startEpisode(record, { ...this.#baseOf(record), kind: 'prompt', text });
    }
  }

  #dropQueued(record: ClaudeRecord, text: string): void {
    const { delivered } = this.#state;
    if (this.#queued.length === 0 && !delivered) return;
    const key = digest(text, 12);
    // Several queued messages can arrive as one.
    this.#queued = this.#queued.filter(({ event }) => event.kind === 'prompt' && !text.includes(event.text));
    const twin = delivered?.[key];
    if (twin) this.#sink.retract(this.#conversationOf(record), [twin, `${twin}:reply`]);
    this.#state.delivered = undefined;
  }

  #startEpisode(record: ClaudeRecord, event: RawEvent): void {
    this.#giveReply();
    this.#state.lastPrompt = event.id;
    this.#sink.add(this.#conversationOf(record), event);
  }

  #noteReply(line: Buffer): void {
    this.#lastReply = [this.#line[0], line.length];
  }

  #giveReply(): void {
    const [offset, length] = this.#lastReply ?? [];
    this.#lastReply = undefined;
    if (offset === undefined || !length || !this.#state.lastPrompt) return;
    const record = parseRecord(readBytes(this.#file.path, offset, length).toString());
    if (!record || record.isSidechain || record.isApiErrorMessage) return;
    const id = `${this.#state.lastPrompt}:reply`;
    const text = textOf(record.message?.content);
    this.#sink.add(this.#conversationOf(record), {
      ...this.#baseOf(record),
      id,
      position: offset,
      kind: 'reply',
      text,
    });
  }

  /** A fork keeps a record's `uuid`, which is how shared history counts once. */
  #baseOf(record: ClaudeRecord, block = 0): Pick<RawEvent, 'id' | 'at' | 'position' | 'cwd' | 'bySubagent'> {
    const [offset] = this.#line;
    return {
      id: `${stringOf(record.uuid) ?? `${this.#idOf(record)}:${offset}`}:${block}`,
      at: Date.parse(record.timestamp ?? '') || Math.floor(this.#file.modifiedAt),
      position: offset + block,
      cwd: stringOf(record.cwd),
      bySubagent: record.isSidechain === true,
    };
  }

  #conversationOf(record: ClaudeRecord): RawConversation {
    this.#state.folder ??= stringOf(record.cwd);
    return {
      id: this.#idOf(record),
      agent: 'claude',
      folder: this.#state.folder ?? '',
      // A queue record has no `entrypoint`, and one record by a person is enough to make a conversation theirs.
      headless: isHeadless(record.entrypoint, this.#state.prompts) || record.type === 'queue-operation',
    };
  }

  #idOf(record: ClaudeRecord): string {
    return stringOf(record.sessionId) ?? basename(this.#file.path, '.jsonl');
  }
}

function callOf({ name = '', input }: Block): Partial<Call> | undefined {
  const outcome = 'unknown';
  const command = name === 'Bash' && stringOf(input?.command);
  if (command) return { kind: 'command', command, outcome };
  const skill = name === 'Skill' && stringOf(input?.skill ?? input?.command);
  if (skill)
    return { kind: 'skill', via: 'tool', name: skill.replace(/^\//, ''), args: stringOf(input?.args), outcome };
  const path = stringOf(input?.file_path ?? input?.notebook_path);
  if (path && EDIT_TOOLS.has(name)) return { kind: 'edit', path, created: name === 'Write', outcome };
  if (!path || name !== 'Read' || basename(path) !== 'SKILL.md') return undefined;
  return { kind: 'skill', via: 'read', name: basename(dirname(path)), dir: dirname(path), outcome };
}
