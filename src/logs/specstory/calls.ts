import type { Outcome } from '../../common/events.js';
import { parseJson } from '../../common/files.js';
import { resultOf } from '../codex/calls.js';
import { outcomeShownIn } from '../common/exit-status.js';
import { fieldsOf } from '../common/json.js';
import { commandOf, inputFor, kindOfTool, type ToolCall } from '../common/tools.js';
import { blocksOf } from '../markdown/blocks.js';
import { commandsIn } from '../markdown/shell-fence.js';
import type { SpeakerSection } from './sections.js';

const TOOL_NAME = /^<tool-use [^>]*data-tool-name="([^"]+)"|^(?:<details>\s*<summary>)?Tool use: \*\*([^*]+)\*\*/;
const PATCHED_FILE = /^\*\*(Add|Modify|Update|Delete): `(.+)`\*\*$/gm;
const PATH_FORMS = [
  /(?:Edit|Read) file: ([^<\n]+)/,
  /^(?:<summary>)?(?:Tool use: \*\*\w+\*\*)? ?`([^`\n]+)`/m,
  /^- (?:file_?path|path): `(.+)`$/im,
  /^(?:The file|File created successfully at:) (\S+)/m,
];

/** The calls that a section shows, or nothing if it is the agent's own words. */
export function callsIn({ lines }: SpeakerSection, agent: string, isLast: boolean): ToolCall[] | undefined {
  const first = lines[0] ?? '';

  // Until late 2025, a Cursor call was only a block that opens with its command or its summary.
  const summary = first.startsWith('<details>') ? lines.slice(0, 3).join(' ') : first;
  const named = TOOL_NAME.exec(summary);
  const unnamed =
    first === '```bash' && agent === 'cursor'
      ? 'shell'
      : /^(?:<details>.{0,200})?(Read|Edit) file: /.exec(summary)?.[1];
  const name = named?.[1] ?? named?.[2] ?? unnamed;
  if (!name) return undefined;

  const text = lines.join('\n');
  const judge = (output: string | undefined): Pick<ToolCall, 'outcome' | 'output'> =>
    agent === 'claude' && first.startsWith('<') ? { outcome: claudeOutcome(output, isLast), output } : resultOf(output);
  const kind = kindOfTool(name);
  if (kind === 'shell') {
    const { command, after } = commandIn(lines);
    return [{ name, input: { command }, ...judge(outputIn(lines.slice(after))) }];
  }
  if (kind === 'patch') {
    const files = [...text.matchAll(PATCHED_FILE)].map(
      ([, verb, path]) => `*** ${verb === 'Add' ? verb : 'Update'} File: ${path}`,
    );
    return [{ name, input: { patch: files.join('\n') }, outcome: 'unknown' }];
  }
  const forms = kind === 'skill' ? [/^- (?:skill|name|command): `?([^`\n]+)/m] : PATH_FORMS;
  const argument = forms.map((form) => form.exec(text)?.[1]).find(Boolean) ?? '';
  const error = /<tool_use_error>([^<]*)|^The user doesn't want to proceed.*/m.exec(text);
  const outcome = error ? (error[1] === undefined ? 'denied' : 'failed') : 'ok';
  return [{ name, input: inputFor(name, argument.trim()), outcome, output: error?.[1] }];
}

/** The command, and the index of the line after it. Each agent, and each year of SpecStory, puts it elsewhere. */
function commandIn(lines: string[]): { command: string; after: number } {
  for (const [index, line] of lines.entries()) {
    if (/^(?:```|~~~)/.test(line)) {
      const [fence] = blocksOf(lines.slice(index));
      if (fence?.kind !== 'fence') break;
      const json = fence.language === 'json' ? fieldsOf(parseJson(fence.body.join('\n'))) : {};
      const command = /^(?:text|)$/.test(fence.language)
        ? ''
        : (commandsIn(fence)[0]?.command ?? commandOf(json.command ?? json.cmd));
      return { command: unwrapped(command), after: index + fence.body.length + 2 };
    }
    const opening = /^(?:(?:<details>)?(?:<summary>)?Tool use: \*\*[^*]+\*\* |- (?:command|cmd): )?`(?!``)/.exec(
      line,
    )?.[0];
    if (opening === undefined) continue;
    // A description may start with a code span too. Only a bullet's backticks close on a later line.
    const closes = (text: string): boolean => /`(?:<\/summary>)?$/.test(text.trimEnd());
    const end = line.startsWith('- ') ? lines.findIndex((text, at) => at >= index && closes(text)) : index;
    if (end < 0) break;
    if (!closes(lines[end] ?? '')) continue;
    const span = lines.slice(index, end + 1).join('\n');
    return { command: unwrapped(span.slice(opening.length, span.lastIndexOf('`'))), after: end + 1 };
  }
  return { command: '', after: lines.length };
}

/** Codex's argument lists are printed as `[bash -lc make test]`, or without the brackets. */
function unwrapped(command: string): string {
  const wrapper = /^(\[?)(?:\S*\/)?(?:ba|z)?sh -lc /.exec(command);
  return (wrapper ? command.slice(wrapper[0].length, wrapper[1] ? -1 : undefined) : command).trim();
}

/** From the first fence to the last, as output with fences of its own is not escaped. */
function outputIn(lines: string[]): string | undefined {
  const isFence = (line: string): boolean => line.startsWith('```');
  const start = lines.findIndex(isFence);
  return start < 0 ? undefined : lines.slice(start + 1, lines.findLastIndex(isFence)).join('\n');
}

/** Claude Code opens the result of every failed command with its exit status. */
function claudeOutcome(output: string | undefined, isLast: boolean): Outcome {
  if (output === undefined) return isLast ? 'unknown' : 'ok';
  const first = output.split('\n', 1)[0] ?? '';
  const shown = outcomeShownIn(first);
  if (shown !== 'unknown') return shown;
  if (/^(?:Error\b|Command timed out|<tool_use_error>Blocked)/.test(first)) return 'failed';
  return /^(?:<tool_use_error>|\[Request interrupted|Command running in background)/.test(first) ? 'unknown' : 'ok';
}
