import { posix, win32 } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { memoised, unique } from '../../common/collections.js';
import type { Outcome } from '../../common/events.js';
import { judgeNotice, judgeOutput } from '../../common/shell/output.js';
import { parseShell } from '../../common/shell/parse.js';
import type { RawEvent } from '../reader.js';
import { type Fields, stringOf } from './json.js';

export interface ToolCall {
  name: string;
  input: Fields;
  outcome: Outcome;
  output?: string;
  /** The position of its result, where the agent may speak while it runs. */
  endsAt?: number;
}

type WithoutPlace<Event> = Event extends unknown ? Omit<Event, 'id' | 'at' | 'position'> : never;

/** An event, before it is known where in the conversation it stands. */
export type ToolEvent = WithoutPlace<RawEvent>;

export type ToolKind = 'shell' | 'edit' | 'write' | 'patch' | 'skill' | 'read' | 'search' | 'question';

/** Every agent's names for its tools, in lower case and without separators. */
const TOOL_NAMES: Record<ToolKind, string> = {
  shell:
    'bash sandboxedbash shell powershell terminal execcommand shellcommand localshell containerexec runshellcommand runterminalcmd ' +
    'runterminalcommand runinterminal executecommand runcommand',
  edit: 'edit multiedit update replace editfile searchreplace strreplace notebookedit replacestringinfile',
  write: 'write writefile create createfile writetofile',
  patch: 'applypatch patch',
  skill: 'skill activateskill',
  read: 'read readfile view',
  search:
    'grep glob search ls list listdir listdirectory readmanyfiles grepsearch grepfiles searchfilecontent codebasesearch',
  question: 'askuserquestion askuser question requestuserinput',
};
const KINDS = new Map(
  Object.entries(TOOL_NAMES).flatMap(([kind, names]) => names.split(' ').map((name) => [name, kind as ToolKind])),
);

const SHELL = /(?:^|[\\/])(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd)(?:\.exe)?$/i;
const SCRIPT_FLAG = /^(?:-[a-z]?c|-command|\/c)$/i;
const PATCHED_FILE = /^\*\*\* (Add|Update|Delete) File: (.+)$/gm;
const FILE_VIEWER = /^(?:\S*\/)?(?:cat|sed|awk|head|tail|nl|bat|less|more|type|gc|get-content)$/i;
/** A SKILL.md anywhere, or another file of an installed skill. The group is the skill's folder. */
const SKILL_FILE =
  /^(.*[^./])\/SKILL(?:\.unlisted)?\.md$|^((?:.*\/)?\.?(?:claude|agents|codex|gemini|opencode)\/skills\/(?:auto\/(?:skills\/)?)?(?!auto\/)[^./][^/]*)\/./;

export const kindOfTool: (name: string) => ToolKind | undefined = memoised((name) =>
  KINDS.get(name.toLowerCase().replace(/^mcp__.*__(?=ask)|[^a-z]/g, '')),
);

/** The input of a call that a rendering shows by its main argument alone, as in `Bash(make)`. */
export function inputFor(name: string, argument: string): Fields {
  const kind = kindOfTool(name);
  return { [kind === 'shell' ? 'command' : kind === 'skill' ? 'skill' : 'path']: argument };
}

/** What a call did that is worth keeping. Most calls give one action, a patch one for each file, a search none. */
export function actionsOf(call: ToolCall): ToolEvent[] {
  const { name, input } = call;
  const kind = kindOfTool(name);
  if (kind === 'shell') return shellActions(commandOf(input.command ?? input.cmd), call.outcome, call.output);
  const notice = judgeNotice(call.outcome, call.output ?? '');
  const { outcome, output } = notice ? { outcome: notice.outcome, output: notice.lines[0] } : call;
  const path = pathOf(input);
  switch (kind) {
    case 'edit':
    case 'write':
      return path ? [{ kind: 'edit', path, outcome, output, created: kind === 'write' }] : [];
    case 'patch':
      return patchActions(stringOf(input.input, input.patchText, input.patch), outcome, output);
    case 'skill': {
      const skill = stringOf(input.skill, input.name, input.id, input.command).replace(/^\//, '');
      return skill ? [{ kind: 'skill', name: skill, via: 'tool', outcome, output, args: stringOf(input.args) }] : [];
    }
    case 'read':
      return skillReads([path], outcome);
    default:
      return [];
  }
}

/** A call in a few words, as the person saw it. */
export function describeCall(call: ToolCall): string {
  return commandOfCall(call) ?? `${call.name} ${stringOf(pathOf(call.input), call.input.skill)}`;
}

export function commandOfCall({ name, input }: ToolCall): string | undefined {
  return kindOfTool(name) === 'shell' ? commandOf(input.command ?? input.cmd) : undefined;
}

export function pathOf({ file_path, filePath, path, absolute_path, target_file, notebook_path }: Fields): string {
  return stringOf(file_path, filePath, path, absolute_path, target_file, notebook_path);
}

/** Where a call ran, from a folder that it names as a path, absolute or not, or as a `file://` URL. */
export function folderWithin(base: string | undefined, named: string): string | undefined {
  if (!named) return base;
  if (named.startsWith('file://')) return percentDecode(named.slice('file://'.length)).replace(/^\/(?=[a-z]:)/i, '');
  if (win32.isAbsolute(named)) return named;
  return base ? posix.join(base, named) : undefined;
}

/** A command as it would be typed: `["bash", "-lc", "make"]` is `make`. */
export function commandOf(command: unknown): string {
  if (!Array.isArray(command)) return stringOf(command).trim();
  const words = command.map((word) => stringOf(word));
  const flag = SHELL.test(words[0] ?? '') ? words.findIndex((word) => SCRIPT_FLAG.test(word)) : -1;
  if (flag > 0) return (words[flag + 1] ?? '').trim();
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}

function shellActions(command: string, outcome: Outcome, output: string | undefined): ToolEvent[] {
  if (!command) return [];
  if (/^apply_?patch\s/.test(command)) return patchActions(command, outcome, output);
  const judged = judgeOutput(command, outcome, output ?? '');
  const read = skillReads(/SKILL\.md|skills[/\\]/.test(command) ? printedFiles(command) : [], judged.outcome);
  return [{ kind: 'command', command, outcome, output, judged }, ...read];
}

function printedFiles(command: string): string[] {
  return parseShell(command).invocations.flatMap(({ words, written, writesTo }) => {
    const isPrinted = FILE_VIEWER.test(words[0] ?? '') && !words.some((word) => word.startsWith('-i'));
    // As written, since the backslashes of a Windows path are no escapes.
    return isPrinted && writesTo.every((file) => file === '/dev/null')
      ? written.map((word) => word.replace(/["']/g, ''))
      : [];
  });
}

function patchActions(patch: string, outcome: Outcome, output: string | undefined): ToolEvent[] {
  return [...patch.matchAll(PATCHED_FILE)].map(([, verb, path = '']) => ({
    kind: 'edit',
    path: path.trim(),
    outcome,
    output,
    created: verb === 'Add',
  }));
}

function skillReads(paths: string[], outcome: Outcome): ToolEvent[] {
  const dirs = paths.flatMap(
    (path) => (path.length < 1024 && SKILL_FILE.exec(path.replaceAll('\\', '/'))?.findLast(Boolean)) || [],
  );
  return unique(dirs).map((dir) => ({ kind: 'skill', name: posix.basename(dir), via: 'read', outcome, dir }));
}
