import { parseJson } from '../../common/files.js';
import { outcomeShownIn } from '../common/exit-status.js';
import { contentText, type Fields, fieldsOf, isFields, listOf, stringOf } from '../common/json.js';
import { slashCommandIn } from '../common/recorder.js';
import type { RenderedEntry } from '../common/rendering.js';
import { inputFor, kindOfTool, type ToolCall } from '../common/tools.js';
import { dayIn, timeIn } from '../common/written-time.js';
import type { Fence, TextBlock } from './blocks.js';
import { commandsIn } from './shell-fence.js';
import type { ToolLabel } from './tool-labels.js';
import type { Turn } from './turns.js';

const BARE = /^(?:text|txt|)$/;
const OUTPUT_LANGUAGE = /^(?:text|txt|plain|plaintext|output|log|stdout|stderr|console|terminal|json|diff|)$/;
/** Lines that may stand between a call and its input or output. */
const FILLER =
  /^[\s*_#>-]*(?:(?:input|(?:tool )?(?:output|result)|error|stdout|stderr|command|tools used|输出|结果|出力|結果)[\s*_:：]*|<\/?(?:details|summary|sub)\b.*)?$/i;
const ADVICE =
  /\byou(?: can| could| may| might| should|(?:'ll| will)? (?:need|want) to)\b|\byourself\b|你可以|您可以|してください/i;
const API_BLOCK = /^(?:text|thinking|tool_use|tool_result|image)$/;

function textOf(blocks: TextBlock[]): string {
  const lines = blocks.map(({ raw }) => raw);
  const last = lines.findLastIndex((line) => !/^(?:-{3,}|\*{3}|<!--.*-->|<sub>.*<\/sub>|)$/.test(line.trim()));
  return lines.slice(0, last + 1).join('\n');
}

/** Turns a log's turns into entries, a piece of the file at a time. */
export class Collector {
  #day: string;
  readonly #entries: RenderedEntry[] = [];
  readonly #callsById = new Map<string, ToolCall>();
  /** Commands that only a shell fence shows. */
  readonly #fenced: Extract<RenderedEntry, { kind: 'call' }>[] = [];
  #labelsItsCommands = false;
  #afterBareCommand = false;
  #at: number | undefined;
  #words: TextBlock[] = [];
  /** A labelled call whose input is still to come. */
  #announced: ToolCall | undefined;
  /** The call that an output here would belong to. */
  #latest: ToolCall | undefined;

  /** Copilot CLI gives each call a card, from its ticked heading to the next rule. No line in it is the agent's words. */
  #inCard = false;

  constructor(day: string) {
    this.#day = day;
  }

  entriesOf(turns: Turn[]): RenderedEntry[] {
    for (const turn of turns) this.#add(turn);
    // In a log that labels its commands, a bare shell fence with no output is advice.
    for (const entry of this.#fenced.splice(0)) {
      const ran = entry.call.output !== undefined || entry.call.outcome !== 'unknown';
      entry.neverRan = !ran && (entry.neverRan || this.#labelsItsCommands);
    }
    this.#callsById.clear();
    return this.#entries.splice(0);
  }

  #add({ role, note, blocks }: Turn): void {
    this.#inCard = false;
    this.#day = dayIn(note) ?? this.#day;
    this.#at = timeIn(note, this.#day);
    const text = textOf(blocks);
    const parts = text.startsWith('[') ? listOf(parseJson(text)) : [];
    if (parts.some(({ type }) => API_BLOCK.test(stringOf(type)))) this.#addApiBlocks(parts, role === 'user');
    else if (role === 'user' && !/^[*_[ ]{0,4}tool[ _]result/i.test(text)) this.#addPrompt(text);
    else if (role === 'agent') for (const block of blocks) this.#addBlock(block);
    else if (role !== 'other') this.#addOutput(blocks.find((block) => block.kind === 'fence')?.body.join('\n') ?? text);
    this.#flushWords();
  }

  #addPrompt(text: string): void {
    this.#announced = this.#latest = undefined;
    const lines = text.split('\n');
    const isQuoted = lines.every((line) => line === '' || line.startsWith('>'));
    const typed = isQuoted ? text.replace(/^> ?/gm, '') : text;
    this.#entries.push({ ...(slashCommandIn(typed) ?? { kind: 'prompt', text: typed }), at: this.#at });
  }

  /** Some hooks write a message's content as the API has it, with tool results under the user's name. */
  #addApiBlocks(parts: Fields[], byUser: boolean): void {
    const text = contentText(parts.filter(({ type }) => type === 'text'));
    if (text) this.#entries.push({ kind: byUser ? 'prompt' : 'say', at: this.#at, text });
    for (const part of parts) {
      if (part.type === 'tool_use') {
        this.#callsById.set(stringOf(part.id), this.#addLabelled(stringOf(part.name), fieldsOf(part.input)));
      }
      const call = part.type === 'tool_result' && this.#callsById.get(stringOf(part.tool_use_id));
      if (!call) continue;
      call.output = contentText(part.content);
      const failure = outcomeShownIn(call.output) === 'denied' ? 'denied' : 'failed';
      call.outcome = part.is_error ? failure : 'ok';
    }
  }

  #addBlock(block: TextBlock): void {
    if (block.kind === 'tool') this.#addLabel(block.label, block.raw.startsWith('#'));
    else if (block.kind === 'fence') this.#addFence(block);
    else if (this.#inCard && this.#latest) this.#addCardLine(block.raw, this.#latest);
    else this.#addLine(block);
  }

  #addLabel({ name, argument, failed }: ToolLabel, isHeading: boolean): void {
    const call = this.#addLabelled(name, argument ? inputFor(name, argument) : {});
    // A tick says that the tool worked, which for a shell is not that the command did.
    if (failed) call.outcome = 'failed';
    else if (failed === false && kindOfTool(name) !== 'shell') call.outcome = 'ok';
    this.#announced = argument ? undefined : call;
    this.#inCard = isHeading && failed !== undefined;
  }

  #addCardLine(line: string, call: ToolCall): void {
    const { command } = call.input;
    if (line === '---') this.#inCard = false;
    else if (call.output !== undefined || /^<\/?(?:details|summary)/.test(line)) return;
    else if (typeof command === 'string') call.input = { command: `${command}\n${line}` };
    else if (line.startsWith('$ ')) this.#giveInput({ command: line.slice(2) });
    else if (kindOfTool(call.name) !== 'shell' && /^\*\*\S+\*\*$/.test(line))
      this.#giveInput(inputFor(call.name, line.slice(2, -2)));
  }

  #addLine(block: TextBlock): void {
    const line = block.raw.trim();
    if (line.length < 200 && FILLER.test(line)) {
      if (this.#words.length > 0) this.#words.push(block);
      return;
    }
    const status = this.#latest && line.length < 80 ? outcomeShownIn(line) : 'unknown';
    if (this.#latest && status !== 'unknown') this.#latest.outcome = status;
    else if (this.#announced && line.startsWith('$ ')) this.#giveInput({ command: line.slice(2) });
    // A line in bold or italics next to a call describes it.
    else if (!this.#latest || !/^(?:\*\*.*\*\*|_.*_)$/.test(line)) this.#addWords(block);
  }

  #addFence(fence: Fence): void {
    const body = fence.body.join('\n');
    // Output may well start with `$ `, as a package manager echoes its script.
    const awaitsOutput = this.#latest !== undefined && this.#latest.output === undefined;
    const isOutput = awaitsOutput && !this.#announced && BARE.test(fence.language) && !this.#afterBareCommand;
    const commands = isOutput ? [] : commandsIn(fence);
    this.#afterBareCommand = commands.length > 0 && BARE.test(fence.language);
    if (this.#announced && fence.closed) {
      const json = parseJson(body);
      const isShell = kindOfTool(this.#announced.name) === 'shell';
      this.#giveInput(isFields(json) ? json : isShell ? { command: commands[0]?.command ?? body } : {});
      if (isShell && commands[0]?.output) this.#addOutput(commands[0].output);
    } else if (commands.length > 0) {
      const isAdvice = ADVICE.test(this.#words.findLast(({ raw }) => raw.trim())?.raw ?? '');
      for (const { command, output } of commands) {
        const entry = this.#addCall('shell', { command });
        this.#fenced.push(Object.assign(entry, { neverRan: isAdvice }));
        if (output) this.#addOutput(output);
      }
    } else if (awaitsOutput && OUTPUT_LANGUAGE.test(fence.language)) {
      this.#addOutput(body);
    } else if (fence.closed) this.#addWords(fence);
  }

  #giveInput(input: Fields): void {
    if (this.#announced) this.#announced.input = input;
    this.#announced = undefined;
  }

  #addOutput(output: string): void {
    if (!this.#latest) return;
    this.#latest.output = output;
    const shown = outcomeShownIn(output);
    if (shown !== 'unknown') this.#latest.outcome = shown;
  }

  #addLabelled(name: string, input: Fields): ToolCall {
    this.#labelsItsCommands ||= kindOfTool(name) === 'shell';
    return this.#addCall(name, input).call;
  }

  #addCall(name: string, input: Fields): Extract<RenderedEntry, { kind: 'call' }> {
    this.#flushWords();
    this.#latest = { name, input, outcome: 'unknown' };
    const entry = { kind: 'call' as const, at: this.#at, call: this.#latest };
    this.#entries.push(entry);
    return entry;
  }

  #addWords(block: TextBlock): void {
    this.#announced = this.#latest = undefined;
    this.#words.push(block);
  }

  #flushWords(): void {
    if (this.#words.length > 0) this.#entries.push({ kind: 'say', at: this.#at, text: textOf(this.#words) });
    this.#words = [];
  }
}
