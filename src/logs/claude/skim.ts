import { LONG_RECORD_BYTES } from '../common/json.js';
import { kindOfTool } from '../common/tools.js';

/**
 * Most bytes of a log are in lines that teach nothing: file contents, progress, thinking. Skimming tells those from
 * their first bytes, undecoded. It relies on two facts of JSON: a quote inside a string is escaped, so `"type":"` is
 * always structure, and what comes before the first inner brace is at the top level. Whatever it is unsure of is decoded.
 */
export type Skimmed =
  // `tool` is a call that gives no event.
  { is: 'irrelevant' | 'tool' | 'unsure' } | { is: 'reply' | 'result'; bySubagent: boolean; undecoded: Undecoded };

/** A line's bytes, one to a character. They outlast the line, and are quick to make and to search. */
export type Undecoded = string;

const IRRELEVANT: Skimmed = { is: 'irrelevant' };
const TOOL: Skimmed = { is: 'tool' };
const UNSURE: Skimmed = { is: 'unsure' };

const HEAD_BYTES = 2048;
const ERROR_MARK_BYTES = 8192;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

const FIRST_SIGN = /^\{[^{[]*?"(?:type":"(?!user"|assistant")([\w-]+)"|attachment":\{"type":"(\w+)"|message":\{)/;
const DECODED_TYPES = new Set(['attachment', 'queue-operation']);
const IS_ERROR = /"is_error":true/;
const BY_ASSISTANT = /"role":"assistant"/;
const BY_SUBAGENT = /Sidechain":true/;
const BLOCK = /"type":"(?:text"|tool_use"(?:,"id":"[^"]*","name":"[^"]*")?)/g;
const TEXT_BLOCK = '"type":"text"';
const IN_SKILL = /SKILL\.md|skills[/\\]/;

export function skim(line: Buffer): Skimmed {
  if (line[0] !== OPEN_BRACE || line[line.length - 1] !== CLOSE_BRACE) return UNSURE;
  const head = line.toString('latin1', 0, HEAD_BYTES);
  const sign = FIRST_SIGN.exec(head);
  if (!sign) return UNSURE;
  const { 0: before, 1: type, 2: attachment } = sign;
  if (type) return DECODED_TYPES.has(type) ? UNSURE : IRRELEVANT;
  if (attachment)
    return attachment === 'queued_command' || (attachment === 'file' && IN_SKILL.test(head)) ? UNSURE : IRRELEVANT;

  const bySubagent = BY_SUBAGENT.test(before);
  if (head.startsWith('"role":"user","content":[{"', before.length)) {
    const start = before.length + 26;
    if (!head.startsWith('"tool_use_id"', start) && !head.startsWith('"type":"tool_result"', start)) return UNSURE;
    const undecoded = withoutResultCopy(line, head);
    const isSuccess = undecoded.length > start && !IS_ERROR.test(undecoded.slice(0, ERROR_MARK_BYTES));
    return isSuccess ? { is: 'result', bySubagent, undecoded } : UNSURE;
  }
  if (line.length > LONG_RECORD_BYTES || !BY_ASSISTANT.test(head)) return UNSURE;
  const whole = line.length > HEAD_BYTES ? line.toString('latin1') : head;
  const blocks = whole.match(BLOCK) ?? [];
  if (blocks.every((block) => block === TEXT_BLOCK))
    return blocks.length > 0 ? { is: 'reply', bySubagent, undecoded: whole } : IRRELEVANT;
  const name = blocks.length === 1 && /"name":"([^"]*)"$/.exec(blocks[0])?.[1];
  if (!name) return UNSURE;
  const kind = kindOfTool(name);
  const isKept = kind === 'read' ? IN_SKILL.test(whole) : kind ? kind !== 'search' : name === 'ExitPlanMode';
  return isKept ? UNSURE : TOOL;
}

/** Claude Code shows the agent no text as long as this. */
export const MAX_RESULT_BYTES = 2 ** 19;
const RESULT_COPY = Buffer.from('UseResult":');
const COPY_KEY_START = ',"tool';

/** A result's record up to `toolUseResult`, which repeats the output and holds whole files after an edit. */
export function withoutResultCopy(line: Buffer, head = ''): Undecoded {
  const copy = line.indexOf(RESULT_COPY) - COPY_KEY_START.length;
  const end = Math.min(copy < 0 ? line.length : copy, MAX_RESULT_BYTES);
  return end <= head.length ? head.slice(0, end) : line.toString('latin1', 0, end);
}
