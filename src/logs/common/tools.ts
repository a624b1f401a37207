import { posix } from 'node:path';
import { unique } from '../../common/collections.js';
import type { Outcome } from '../../common/events.js';
import type { RawEvent } from '../reader.js';
import { type Fields, stringOf } from './json.js';

export interface ToolCall {
  name: string;
  input: Fields;
  outcome: Outcome;
  output?: string;
}

type WithoutPlace<Event> = Event extends unknown ? Omit<Event, 'id' | 'at' | 'position'> : never;

/** An event, before it is known where in the conversation it stands. */
export type Action = WithoutPlace<RawEvent>;

export type ToolKind = 'shell' | 'edit' | 'write' | 'patch' | 'skill' | 'read' | 'search';

/** Every agent's names for its tools, in lower case and without separators. */
const TOOL_NAMES: Record<ToolKind, string> = {
  shell:
    'bash shell powershell terminal execcommand shellcommand localshell containerexec runshellcommand runterminalcmd ' +
    'runterminalcommand runinterminal executecommand runcommand',
  edit: 'edit multiedit update replace editfile searchreplace strreplace notebookedit replacestringinfile',
  write: 'write writefile create createfile writetofile',
  patch: 'applypatch patch',
  skill: 'skill activateskill',
  read: 'read readfile view',
  search:
    'grep glob search ls list listdir listdirectory readmanyfiles grepsearch grepfiles searchfilecontent codebasesearch',
};
const KINDS = new Map(
  Object.entries(TOOL_NAMES).flatMap(([kind, names]) => names.split(' ').map((name) => [name, kind as ToolKind])),
);

const SHELL = /(?:^|[\\/])(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd)(?:\.exe)?$/i;
const SCRIPT_FLAG = /^(?:-[a-z]?c|-command|\/c)$/i;
const PATCHED_FILE = /^\*\*\* (Add|Update|Delete) File: (.+)$/gm;
const FILE_VIEWER = /^\s*(?:cat|sed|head|nl|bat|less|type|get-content)\s/i;
const SKILL_FILE = /^(?:.*\/)?(?:skills|auto)\/(?:.*\/)?[\w.:-]+\/SKILL\.md$/;

export function kindOfTool(name: string): ToolKind | undefined {
  return KINDS.get(name.toLowerCase().replace(/[^a-z]/g, ''));
}

/** The input of a call that a rendering shows by its main argument alone, as in `Bash(make)`. */
export function inputFor(name: string, argument: string): Fields {
  const kind = kindOfTool(name);
  return { [kind === 'shell' ? 'command' : kind === 'skill' ? 'skill' : 'path']: argument };
}

/** What a call did that is worth keeping. Most calls give one action, a patch one for each file, a search none. */
export function actionsOf({ name, input, outcome, output }: ToolCall): Action[] {
  const kind = kindOfTool(name);
  const path = stringOf(input.file_path, input.filePath, input.path, input.absolute_path, input.target_file);
  switch (kind) {
    case 'shell':
      return shellActions(commandOf(input.command ?? input.cmd), outcome, output);
    case 'edit':
    case 'write':
      return path ? [{ kind: 'edit', path, outcome, output, created: kind === 'write' }] : [];
    case 'patch':
      return patchActions(stringOf(input.input, input.patchText, input.patch), outcome, output);
    case 'skill': {
      const skill = stringOf(input.skill, input.name, input.id, input.command);
      return skill ? [{ kind: 'skill', name: skill, via: 'tool', outcome, output, args: stringOf(input.args) }] : [];
    }
    case 'read':
      return skillReads([path], outcome);
    default:
      return [];
  }
}

/** A command as it would be typed: `["bash", "-lc", "make"]` is `make`. */
export function commandOf(command: unknown): string {
  if (!Array.isArray(command)) return stringOf(command).trim();
  const words = command.map((word) => stringOf(word));
  const flag = SHELL.test(words[0] ?? '') ? words.findIndex((word) => SCRIPT_FLAG.test(word)) : -1;
  if (flag > 0) return (words[flag + 1] ?? '').trim();
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}

function shellActions(command: string, outcome: Outcome, output: string | undefined): Action[] {
  if (!command) return [];
  if (/^apply_?patch\s/.test(command)) return patchActions(command, outcome, output);
  // Agents that have no tool for skills use one by printing its file.
  const viewers = command.includes('SKILL.md') ? command.split(/[;&|\n]/).filter((part) => FILE_VIEWER.test(part)) : [];
  const viewed = viewers.filter((part) => !/\s-i|\s>/.test(part)).flatMap((part) => part.split(/[\s'"]+/));
  return [{ kind: 'command', command, outcome, output }, ...skillReads(viewed, outcome)];
}

function patchActions(patch: string, outcome: Outcome, output: string | undefined): Action[] {
  return [...patch.matchAll(PATCHED_FILE)].map(([, verb, path = '']) => ({
    kind: 'edit',
    path: path.trim(),
    outcome,
    output,
    created: verb === 'Add',
  }));
}

function skillReads(paths: string[], outcome: Outcome): Action[] {
  return unique(paths)
    .filter((path) => path.length < 1024 && path.endsWith('SKILL.md'))
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => SKILL_FILE.test(path))
    .map((path) => posix.dirname(path))
    .map((dir) => ({ kind: 'skill', name: posix.basename(dir), via: 'read', outcome, dir }));
}
