import { basename } from 'node:path';
import { digest } from '../../common/text/hash.js';
import { refusalReason } from '../common/exit-status.js';
import { fieldsOf, isBlank, stringOf } from '../common/json.js';
import { type Offer, type Place, Recorder, type Words } from '../common/recorder.js';
import { kindOfTool, type ToolCall } from '../common/tools.js';
import { readBytes } from '../lines.js';
import type { EventSink, LogFile, RawConversation, RawEvent } from '../reader.js';
import { parseUserText } from '../typed-text.js';
import { type Attendance, isHeadless, isScripted, notePrompt } from './attendance.js';
import { type Block, blocksOf, type ClaudeRecord, isFromPerson, outcomeOf, parseRecord, textOf } from './records.js';
import { MAX_RESULT_BYTES, skim, type Undecoded, withoutResultCopy } from './skim.js';

/** What one read hands to the next. It holds no text: the last lines are gone through again for that. */
export interface Carried {
  /** Where those lines begin. */
  from: number;
  session?: string;
  folder?: string;
  lastPrompt: string;
  attendance: Attendance;
  /** Digests of the records that prompts have followed. A second prompt after one of them is a rewind. */
  parents: string;
  /** A script's prompts, which are taken back if a person joins the conversation. */
  scripted: string[];
  /** Digest of a queued message → the event made of it, which gives way if the message is logged properly later. */
  delivered?: Record<string, string>;
}

interface OpenCall {
  id: string;
  place: Place;
  call: ToolCall;
  recorder: Recorder;
  from: number;
}

/** How things stood when a prompt was sent. */
interface Branch {
  uuid: string;
  given: number;
  offer: Offer;
}

const SKILL_BODY = /^Base directory for this skill: (.+)/m;
// A call that was never answered, after a crash, is not waited for without end.
const MAX_OPEN_CALLS = 64;
const LONG_RESULT_BYTES = 2048;
/** Results and replies enough to hold a failure that waits for its diagnosis, and the results before it. */
const LINES_AGAIN = 48;

/** Turns one file's lines into events. */
export class TranscriptParser {
  brokenLines = 0;
  readonly #file: LogFile;
  readonly #sink: EventSink;
  readonly #counted: number;
  readonly #isResumed: boolean;
  /** Set until the lines that an earlier read has given are over. */
  #carried: Carried | undefined;
  #state: Carried;
  #conversation: RawConversation;
  #recorder: Recorder;
  #open: OpenCall[] = [];
  #queued: { place: Place; key: string; text: string }[] = [];
  #lastSkill: Extract<RawEvent, { kind: 'skill' }> | undefined;
  #last: [RawConversation, RawEvent] | undefined;
  readonly #given: string[] = [];
  readonly #branches = new Map<string, Branch>();
  readonly #recentLines: number[] = [];
  #lastReplyAt = Infinity;
  #offset = 0;
  #isChained = false;
  #mustRestart = false;

  /** Lines before byte `counted` have been seen by an earlier read. */
  constructor(file: LogFile, sink: EventSink, counted: number, carried: Carried | undefined) {
    this.#file = file;
    this.#sink = sink;
    this.#counted = counted;
    this.#carried = carried;
    this.#isResumed = carried !== undefined;
    const { from = 0, folder, session } = carried ?? {};
    this.#state = { from, folder, session, lastPrompt: '', attendance: { prompts: 0 }, parents: '', scripted: [] };
    [this.#conversation, this.#recorder] = this.#begin();
  }

  take(line: Buffer, offset: number): void {
    if (offset >= this.#counted) this.#catchUp();
    const skimmed = skim(line);
    if (skimmed.is === 'irrelevant' || this.#mustRestart) return;
    this.#offset = offset;
    if (skimmed.is === 'tool') this.#takeOtherTool(line);
    else if (skimmed.is === 'reply') this.#takeReply(skimmed.undecoded, skimmed.bySubagent);
    else if (skimmed.is === 'result') this.#takeSuccess(line, skimmed.undecoded, skimmed.bySubagent);
    else this.#takeWhole(line);
  }

  /** Nothing, if a rewind reached behind this read, which must then start from the top. */
  finish(): Carried | undefined {
    if (this.#mustRestart) return undefined;
    this.#catchUp();
    const { promptId } = this.#recorder;
    this.#recorder.giveReply();
    for (const { recorder, place, call } of this.#open) recorder.call(place, call);
    // Whether a person was there is known only now.
    if (this.#last && !isHeadless(this.#state.attendance, this.#conversation.folder)) {
      this.#sink.add({ ...this.#last[0], headless: false }, this.#last[1]);
    }
    const pending = [...this.#open.map(({ from }) => from), ...this.#queued.map(({ place }) => place.position)];
    return { ...this.#state, lastPrompt: promptId, from: Math.min(this.#from(), this.#lastReplyAt, ...pending) };
  }

  #catchUp(): void {
    if (!this.#carried) return;
    this.#state = this.#carried;
    this.#recorder.promptId = this.#carried.lastPrompt;
    this.#carried = undefined;
  }

  #from(): number {
    return this.#recentLines.length < LINES_AGAIN ? this.#state.from : (this.#recentLines[0] ?? 0);
  }

  #noteLine(): void {
    if (this.#recentLines.push(this.#offset) > LINES_AGAIN) this.#recentLines.shift();
  }

  #takeReply(reply: Undecoded | ClaudeRecord, bySubagent: boolean | undefined): void {
    const offset = this.#offset;
    let said: ReturnType<Words>;
    const words: Words = () => {
      if (said) return said;
      const record = typeof reply === 'string' ? parseRecord(Buffer.from(reply, 'latin1')) : reply;
      if (record && !record.isApiErrorMessage && record.message?.model !== '<synthetic>') {
        said = { place: this.#placeOf(record, 0, offset), text: textOf(record.message?.content).trim() };
      }
      return said;
    };
    this.#noteLine();
    if (!bySubagent) this.#lastReplyAt = offset;
    this.#recorder.say(words, offset, bySubagent);
  }

  #takeOtherTool(line: Buffer): void {
    this.#state.attendance.usesTools = true;
    const record = this.#sink.wantsReads ? parseRecord(line.toString()) : undefined;
    if (!record) return;
    this.#enter(record);
    for (const { input } of blocksOf(record.message?.content))
      this.#recorder.read(this.#placeOf(record), fieldsOf(input));
  }

  #takeSuccess(line: Buffer, start: Undecoded, bySubagent: boolean): void {
    // With calls running in parallel, a long result may be that of a read.
    const isCut = start.length === MAX_RESULT_BYTES;
    const awaited = this.#open.filter(
      ({ id }) => start.length <= LONG_RESULT_BYTES || (isCut ? line : start).includes(id),
    );
    const needsCopy =
      isCut || start.length === line.length || awaited.some(({ call }) => kindOfTool(call.name) === 'question');
    const record =
      awaited.length > 0 && !needsCopy ? parseRecord(`${line.toString('utf8', 0, start.length)}}`) : undefined;
    if (awaited.length > 0 && !record?.message) this.#takeWhole(line);
    else {
      for (const block of blocksOf(record?.message?.content)) this.#takeResult(record ?? {}, block);
      this.#notePrinted(line.length, start, bySubagent);
    }
  }

  /** A result is searched as bytes, and decoded only when it holds what is looked for. */
  #notePrinted(length: number, start: Undecoded, bySubagent: boolean | undefined): void {
    const position = this.#offset;
    const text = (): string =>
      blocksOf(parseRecord(readBytes(this.#file.path, position, length))?.message?.content)
        .map(({ content }) => textOf(content))
        .join('\n');
    this.#noteLine();
    this.#recorder.printed({ position, mayHold: ({ asJson }) => start.includes(asJson), text }, bySubagent);
  }

  #takeWhole(line: Buffer): void {
    const record = parseRecord(line);
    if (!record) {
      this.brokenLines += Number(this.#offset >= this.#counted && !isBlank(line));
      return;
    }
    const { type, attachment } = record;
    if (type !== 'assistant' && type !== 'user' && type !== 'queue-operation' && !attachment) return;
    this.#enter(record);
    if (type === 'assistant') this.#takeAssistant(record);
    else if (type === 'user') this.#takeUser(record, line);
    else if (type === 'queue-operation') this.#takeQueueOperation(record);
    else if (attachment?.type === 'file') {
      // The person mentioned it with `@`.
      const input = { path: attachment.filename };
      this.#recorder.call(this.#placeOf(record), { name: 'Read', input, outcome: 'ok' });
    } else if (attachment?.type === 'queued_command' && (attachment.commandMode ?? 'prompt') === 'prompt') {
      if (isFromPerson(record)) this.#takePrompt(record, textOf(attachment.prompt));
    }
  }

  #takeAssistant(record: ClaudeRecord): void {
    for (const [index, block] of blocksOf(record.message?.content).entries()) {
      if (block.type === 'text') this.#takeReply(record, record.isSidechain);
      if (block.type !== 'tool_use') continue;
      this.#state.attendance.usesTools = true;
      const call: ToolCall = { name: stringOf(block.name), input: fieldsOf(block.input), outcome: 'unknown' };
      const place = this.#placeOf(record, index);
      this.#open.push({ id: stringOf(block.id), place, call, recorder: this.#recorder, from: this.#from() });
    }
    for (const { recorder, place, call } of this.#open.splice(0, this.#open.length - MAX_OPEN_CALLS))
      recorder.call(place, call);
  }

  #takeUser(record: ClaudeRecord, line: Buffer): void {
    const results = blocksOf(record.message?.content).filter((block) => block.type === 'tool_result');
    for (const result of results) this.#takeResult(record, result);
    const text = textOf(record.message?.content);
    if (results.length > 0) this.#notePrinted(line.length, withoutResultCopy(line), record.isSidechain);
    else if (record.isCompactSummary) return;
    else if (!isFromPerson(record) || text.startsWith('Base directory for')) this.#takeInjected(record, text);
    else if (text.startsWith('[Request interrupted')) this.#state.attendance.isCertain ||= !isScripted(record);
    else {
      this.#takeBack(record);
      this.#takePrompt(record, text);
    }
  }

  #takeResult(record: ClaudeRecord, result: Block): void {
    const output = textOf(result.content);
    const index = this.#open.findIndex(({ id }) => id === result.tool_use_id);
    const [open] = index < 0 ? [] : this.#open.splice(index, 1);
    const isQuestion = kindOfTool(open?.call.name ?? '') === 'question';
    if (open) {
      const hasAnswers = isQuestion && fieldsOf(record.toolUseResult).answers !== undefined;
      const [event] = open.recorder.call(open.place, {
        name: open.call.name,
        input: open.call.input,
        outcome: outcomeOf(record, result, output),
        output: hasAnswers ? JSON.stringify(record.toolUseResult) : output,
        endsAt: this.#offset,
      });
      if (event?.kind === 'skill' && event.via === 'tool' && event.outcome === 'ok') this.#lastSkill = event;
    }
    const reason = result.is_error && !record.isSidechain && refusalReason(output);
    // A question cannot be refused with a reason, so that one is the harness's. An earlier version stored it.
    if (reason && isQuestion) this.#retract([this.#placeOf(record).id, `${this.#placeOf(record).id}:reply`]);
    else if (reason) this.#takePrompt(record, reason);
  }

  /** A skill's body belongs to the call before it. One that names itself was preloaded, or typed by no person. */
  #takeInjected(record: ClaudeRecord, text: string): void {
    const { command } = parseUserText(text);
    const dir = SKILL_BODY.exec(text)?.[1]?.trim();
    if (!record.isSidechain) this.#state.attendance.hasProgram = true;
    if (command) {
      const event = { ...this.#placeOf(record), kind: 'skill', via: 'read', outcome: 'ok', ...command } as const;
      this.#give(this.#conversation, { ...event, dir, expanded: dir !== undefined });
      this.#lastSkill = dir ? undefined : event;
    } else if (
      this.#lastSkill &&
      (dir || record.isMeta) &&
      !/^(?:<local-command|<system-reminder|Caveat:|\[Image)/.test(text)
    ) {
      this.#give(this.#conversation, { ...this.#lastSkill, expanded: true, dir });
      this.#lastSkill = undefined;
    }
  }

  /** In older logs, a message typed during a turn is in its `enqueue` record and nowhere else. */
  #takeQueueOperation(record: ClaudeRecord): void {
    const text = textOf(record.content);
    if (record.operation === 'enqueue' && parseUserText(text).typed && !text.startsWith('/')) {
      const key = digest(text, 12);
      this.#queued.push({ key, text, place: { ...this.#placeOf(record), id: `${record.timestamp}:${key}` } });
    } else if (record.operation === 'popAll') {
      this.#queued = [];
    } else if (record.operation === 'remove' && !text) {
      for (const { key, text, place } of this.#queued.splice(0)) {
        this.#recorder.prompt({ ...this.#placeOf(record), id: place.id }, text, true);
        this.#state.delivered = { ...this.#state.delivered, [key]: place.id };
      }
    }
  }

  #takePrompt(record: ClaudeRecord, text: string): void {
    this.#dropQueued(text);
    const { attendance, scripted } = this.#state;
    const { typed, topic, command } = parseUserText(text);
    const place = this.#placeOf(record);
    this.#lastSkill = undefined;
    if (!typed && !topic && !command) {
      if (/^\s*<(?:scheduled|task|teammate)-/.test(text)) attendance.hasProgram = true;
      return;
    }
    const saidAt = this.#recorder.offer.said?.()?.place.at;
    notePrompt(attendance, record, saidAt && place.at - saidAt);
    if (command) {
      this.#recorder.beginTurn(place.id);
      this.#lastSkill = { ...place, kind: 'skill', via: 'typed', outcome: 'ok', ...command };
      this.#give(this.#conversation, this.#lastSkill);
    } else {
      this.#recorder.prompt(place, text);
      if (isScripted(record)) scripted.push(place.id);
    }
    if (attendance.isCertain) this.#retract(scripted.splice(0));
  }

  #dropQueued(text: string): void {
    const { delivered } = this.#state;
    // Several queued messages can arrive as one.
    this.#queued = this.#queued.filter((queued) => !text.includes(queued.text));
    const twin = delivered?.[digest(text, 12)];
    if (twin) {
      this.#recorder.giveReply();
      this.#retract([twin, `${twin}:reply`]);
    }
    this.#state.delivered = undefined;
  }

  /** A rewind leaves no mark but a second prompt with the same parent. All that followed the first is taken back. */
  #takeBack({ uuid, parentUuid }: ClaudeRecord): void {
    if (!uuid || parentUuid === undefined) return;
    const parent = digest(`${this.#conversation.id} ${parentUuid}`, 8);
    const branch = this.#branches.get(parent);
    const isKnown = this.#state.parents.includes(parent);
    if (branch?.uuid === uuid) return;
    this.#mustRestart = this.#isResumed && isKnown && !branch;
    this.#recorder.giveReply();
    // A prompt may have no parent for other reasons, so only a retyped first prompt is taken for a rewind.
    if (branch && (parentUuid || (this.#isChained && this.#state.attendance.prompts === 1))) {
      this.#retract(this.#given.splice(branch.given));
      this.#recorder.offer = branch.offer;
      this.#open = [];
      for (const [key, { given }] of this.#branches) if (given > branch.given) this.#branches.delete(key);
    }
    if (!isKnown) this.#state.parents += `${parent} `;
    this.#branches.set(parent, { uuid, given: this.#given.length, offer: this.#recorder.offer });
  }

  #enter(record: ClaudeRecord): void {
    const state = this.#state;
    this.#isChained ||= Boolean(record.parentUuid);
    state.attendance.entrypoint = stringOf(record.entrypoint) || state.attendance.entrypoint;
    state.folder ||= stringOf(record.cwd);
    this.#conversation.folder = state.folder;
    state.session = stringOf(record.sessionId) || state.session;
    if ((state.session ?? this.#conversation.id) === this.#conversation.id) return;
    this.#recorder.giveReply();
    [this.#conversation, this.#recorder] = this.#begin();
  }

  #begin(): [RawConversation, Recorder] {
    const { session = basename(this.#file.path, '.jsonl'), folder = '' } = this.#state;
    const conversation = { id: session, agent: 'claude', folder, headless: true };
    return [conversation, new Recorder({ add: (_, event) => this.#give(conversation, event) }, conversation)];
  }

  #give(conversation: RawConversation, event: RawEvent): void {
    this.#given.push(event.id);
    if (this.#carried) return;
    const { attendance } = this.#state;
    if (event.kind === 'prompt' && event.id.includes(':answer')) attendance.isCertain = true;
    conversation.headless = !attendance.isCertain;
    if (!event.bySubagent && event.kind !== 'read')
      this.#last = conversation.headless ? [conversation, event] : undefined;
    this.#sink.add(conversation, event);
  }

  #retract(ids: string[]): void {
    if (ids.length === 0 || this.#carried) return;
    if (this.#last && ids.includes(this.#last[1].id)) this.#last = undefined;
    this.#sink.retract(this.#conversation, ids);
  }

  /** A fork keeps a record's `uuid`, which is how shared history counts once. */
  #placeOf(record: ClaudeRecord, block = 0, offset = this.#offset): Place {
    return {
      id: `${stringOf(record.uuid) || `${this.#conversation.id}:${offset}`}:${block}`,
      at: Date.parse(record.timestamp ?? '') || Math.floor(this.#file.modifiedAt),
      position: offset + block,
      cwd: stringOf(record.cwd) || undefined,
      bySubagent: record.isSidechain === true,
    };
  }
}
