import type { Outcome } from '../../common/events.js';
import { contentText, type Fields, fieldsOf, listOf, stringOf } from '../common/json.js';
import { type LoggedEntry, mentionsOf, slashCommandIn } from '../common/recorder.js';
import { kindOfTool, type ToolCall } from '../common/tools.js';

const INJECTED =
  /^(?:[/?]|<session_context>|<state_snapshot>|This is the Gemini CLI\.|System: Please continue\.|I ran the following shell command:)/;
const ADDED_AFTER = /--- Content from referenced files ---|<hook_context>/;
const NOT_FINISHED = /^Command (?:was (?:automatically )?cancelled|moved to background|is running in background)/;
const TRAILER = /^(?:Error|Exit Code|Signal|Background PIDs|Process Group PGID): /;

/** An agent's message always starts with its text, even an empty one, so that its calls keep their places. */
export function entriesOf(message: Fields): LoggedEntry[] {
  if (message.type === 'user') return userEntries(message);
  if (message.type !== 'gemini') return [];
  const spoken = Array.isArray(message.content)
    ? message.content.filter((part) => !fieldsOf(part).thought)
    : message.content;
  const calls = listOf(message.toolCalls).map((record): LoggedEntry => ({ kind: 'call', call: callOf(record) }));
  return [{ kind: 'say', text: contentText(spoken) }, ...calls];
}

function userEntries({ content, displayContent }: Fields): LoggedEntry[] {
  if (listOf(content).some((part) => part.functionResponse)) return [];
  const text = (contentText(displayContent) || contentText(content)).split(ADDED_AFTER, 1)[0]?.trim() ?? '';
  const slashCommand = slashCommandIn(text);
  if (slashCommand) return [slashCommand];
  const mentioned = [...contentText(content).matchAll(/^Content from @(.+):$/gm)].map(([, path = '']) => path);
  return text && !INJECTED.test(text) ? [{ kind: 'prompt', text }, ...mentionsOf(mentioned)] : [];
}

function callOf(record: Fields): ToolCall {
  const name = stringOf(record.name);
  const input = fieldsOf(record.args);
  const response = fieldsOf(fieldsOf(listOf([record.result].flat())[0]?.functionResponse).response);
  const text = stringOf(response.output, response.error, record.result).replace(
    /^<untrusted_context>\n|\n<\/untrusted_context>\s*$/g,
    '',
  );
  if (record.status === 'error') return { name, input, outcome: 'failed', output: text };
  // A call is cancelled both when it is refused and when it is stopped half way.
  if (record.status === 'cancelled') return { name, input, outcome: wasStopped(response) ? 'unknown' : 'denied' };
  if (record.status !== 'success') return { name, input, outcome: 'unknown' };
  return { name, input, ...(kindOfTool(name) === 'shell' ? shellResult(text) : { outcome: 'ok', output: text }) };
}

function wasStopped({ output, error }: Fields): boolean {
  return Boolean(output) || /cancelled tool execution|before it could complete/.test(stringOf(error));
}

/** `success` only says that the tool worked. The exit status is in the lines that close its output, if it is not 0. */
function shellResult(text: string): { outcome: Outcome; output: string } {
  const lines = text.trimEnd().split('\n');
  const end = lines.findLastIndex((line) => !TRAILER.test(line)) + 1;
  const trailer = lines.slice(end).join('\n');
  const code = [...trailer.matchAll(/^Exit Code: (\S+)/gm)].at(-1)?.[1];
  const start = lines.findIndex((line) => /^(?:Output|Stdout): /.test(line));
  // The command's own last line may well start with "Error:".
  const printed = [
    ...lines.slice(Math.max(0, start), end),
    ...lines.slice(end).filter((line) => /^Error: (?!\(none\))/.test(line)),
  ];
  const output = printed
    .join('\n')
    .replace(/^(?:Output|Stdout|Stderr): (?:\(empty\))?/gm, '')
    .trim();
  if (/^-?[1-9]/.test(code ?? '')) return { outcome: 'failed', output };
  const isOpen = !text || code === '(none)' || /^Signal: (?!\(none\)|0$)/m.test(trailer) || NOT_FINISHED.test(text);
  return { outcome: isOpen ? 'unknown' : 'ok', output };
}
