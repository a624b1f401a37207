import type { Outcome } from '../../common/events.js';
import { parseJson } from '../../common/files.js';
import { outcomeOfCode, outcomeShownIn } from '../common/exit-status.js';
import { contentText, type Fields, fieldsOf, stringOf } from '../common/json.js';
import { commandOf, type ToolCall } from '../common/tools.js';

export interface Result {
  outcome: Outcome;
  output: string;
  /** The id under which a command that outlasted its call is polled. */
  process?: string;
}

const OUTPUT_HEADER =
  /^(?:(?:Chunk ID|Wall time|Exit code|Process|Original token count|Total output lines|Script)\b.*\n){1,6}Output:\n?/;
const SCRIPTED_COMMAND =
  /tools\.(?:exec_command|shell_command)\(\s*\{[^{}]{0,400}?\b(?:cmd|command)["']?\s*:\s*(["'`])/g;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

/** A `function_call`, `custom_tool_call` or `local_shell_call`. */
export function callOf(item: Fields): ToolCall {
  const input = item.action ?? (typeof item.arguments === 'string' ? parseJson(item.arguments) : item.arguments);
  return { name: stringOf(item.name, 'shell'), input: fieldsOf(input ?? { input: item.input }), outcome: 'unknown' };
}

/** A call's output, as the model was given it: under a header, or as JSON in the oldest versions. */
export function resultOf(output: unknown): Result {
  const text = contentText(fieldsOf(output).content ?? output);
  const json = fieldsOf(text.startsWith('{') && parseJson(text));
  if (typeof json.output === 'string') {
    return { outcome: outcomeOfCode(fieldsOf(json.metadata).exit_code ?? json.exit_code), output: json.output };
  }
  const header = OUTPUT_HEADER.exec(text)?.[0];
  if (header === undefined) return { outcome: outcomeWithoutHeader(text), output: text };
  const process = /^Process running with session ID (\S+)/m.exec(header)?.[1];
  return { outcome: outcomeShownIn(header), output: text.slice(header.length), process };
}

/** An `exec_command_end` or `patch_apply_end` event, or the item that replaces it in a paginated rollout. */
export function finishedCallOf(item: Fields): ToolCall {
  const output = stringOf(item.aggregated_output) || `${stringOf(item.stdout)}\n${stringOf(item.stderr)}`.trim();
  const declined = item.status === 'declined' ? 'denied' : undefined;
  if (item.changes === undefined) {
    const outcome = declined ?? outcomeOfCode(item.exit_code);
    return { name: 'shell', input: { command: commandOf(item.command) }, outcome, output };
  }
  const files = Object.entries(fieldsOf(item.changes)).map(
    ([path, change]) => `*** ${fieldsOf(change).type === 'add' ? 'Add' : 'Update'} File: ${path}`,
  );
  const outcome = declined ?? (item.success === false || item.status === 'failed' ? 'failed' : 'ok');
  return { name: 'apply_patch', input: { patch: files.join('\n') }, outcome, output };
}

/** The commands that a call of the JavaScript `exec` tool spells out. One built at run time cannot be known. */
export function scriptedCommands(script: string): string[] {
  return [...script.matchAll(SCRIPTED_COMMAND)].flatMap((match) => {
    const start = match.index + match[0].length;
    let end = start;
    while (end < script.length && script[end] !== match[1]) end += script[end] === '\\' ? 2 : 1;
    const literal = script.slice(start, end);
    const isBuilt = (match[1] === '`' && literal.includes('${')) || /^\s*\+/.test(script.slice(end + 1, end + 20));
    return isBuilt ? [] : [literal.replace(/\\(.)/gs, (_, letter: string) => ESCAPES[letter] ?? letter)];
  });
}

function outcomeWithoutHeader(text: string): Outcome {
  const start = text.slice(0, 2000);
  if (/rejected by user|^approval policy is|^[^\n]*\bRejected\(/i.test(start)) return 'denied';
  if (/^(?:apply_patch verification failed|\w+ failed|failed (?:to|in sandbox)|execution error)/.test(start))
    return 'failed';
  return start.startsWith('Success.') ? 'ok' : outcomeShownIn(start);
}
