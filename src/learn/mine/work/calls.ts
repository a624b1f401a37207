import { posix } from 'node:path';
import { type Invocation, parseShell } from '../../../common/shell/parse.js';
import { isLookingProgram, onlyShows } from '../../../common/shell/programs.js';
import * as tools from './tools.js';
import { unwrap } from './wrappers.js';

/**
 * How much a step says about a project. `look`: reading and searching. `routine`: what any agent does unprompted.
 * `known`: a general tool put to its usual use. `particular`: what a newcomer would have to be told.
 */
export type Role = 'look' | 'routine' | 'known' | 'particular';

/** One program run, with its spellings folded together. */
export interface Call {
  /** What it does, such as `npm lint` or `gh pr create`. */
  key: string;
  /** The key without the variables and the provider that it was run with. */
  base: string;
  /** The key with what stands before it: variables, wrappers and runners. */
  form: string;
  role: Role;
  /** Set when only its provider makes it particular: that provider, and the role that it has without. */
  provided?: { by: string; role: Role };
  /** A build, test or lint. */
  isCheck: boolean;
  /** It looks at a running system through a general tool, and only its target is particular. */
  isProbe: boolean;
  /** As written, variables included, without redirections. */
  written: string[];
  /** How many of those words name the command, and so can never be a placeholder. */
  named: number;
  /** Where a `cd` earlier in the line led. */
  cd?: string;
}

const SCRIPT_FILE = /\.(?:sh|bash|ps1|[cm]?[jt]s|py|rb|pl|php|swift)$/;
const TAKES_SUBCOMMAND = /(?:^|\/)(?:manage\.py|artisan|[\w-]+)$/;
const MAX_SCRIPT_LENGTH = 100;

export function callsOf(command: string): Call[] {
  const calls: Call[] = [];
  const exported: string[] = [];
  let cd: string | undefined;
  for (const invocation of parseShell(command).invocations) {
    const [program, target] = invocation.words;
    if (program === undefined || invocation.nested) continue;
    if (program === 'cd') cd = /^[~/]|^\.$/.test(target ?? '~') || !cd ? target : posix.join(cd, target ?? '');
    else if (program === 'export') exported.push(...invocation.written.slice(1).filter((word) => word.includes('=')));
    else calls.push(toCall(invocation, cd, exported));
  }
  return calls;
}

function toCall({ env, words, written, piped }: Invocation, cd: string | undefined, exported: string[]): Call {
  const { start, before, provider } = unwrap(words);
  const variables = [...exported, ...env, ...words.slice(0, start).filter((word) => /^[A-Z_]+=/.test(word))]
    .map((assignment) => assignment.slice(0, assignment.indexOf('=')))
    .filter((name) => !tools.PLAIN_VARIABLES.test(name));
  const core = words.slice(start);
  const { names, end } = nameOf(core);
  const isCheck = namesCheck(names);
  const plainRole = roleOf(names, core, isCheck, piped);
  const options = isCheck
    ? core.map((word) => word.split('=')[0] ?? '').filter((word) => tools.TELLING_OPTIONS.has(word))
    : [];
  const setting = plainRole === 'look' ? [] : [...variables.map((name) => `${name}=`), ...(provider ? [provider] : [])];
  const base = [...names, ...options].join(' ');
  const key = [...setting, base].join(' ');
  const isSetUp = (setting.length > 0 || options.length > 0) && names[0] !== 'git';
  const prefix = exported.length > 0 && setting.length > 0 ? ['export', ...exported, '&&', ...env] : env;
  return {
    key,
    base,
    form: [...before, ...(tools.INTERPRETERS.has(core[0] ?? '') && core[0] !== names[0] ? [core[0]] : []), key].join(
      ' ',
    ),
    role: isSetUp ? 'particular' : plainRole,
    provided: provider && variables.length + options.length === 0 ? { by: provider, role: plainRole } : undefined,
    isCheck,
    isProbe: variables.length === 0 && isProbing(names),
    written: [...prefix, ...written],
    named: prefix.length + start + end,
    cd,
  };
}

function namesCheck(names: string[]): boolean {
  const [program = '', task = ''] = names;
  if (tools.TASK_TOOLS.has(program)) return tools.CHECK_TASK.test(task);
  return names.some((name) => tools.CHECKS.has(posix.basename(name).toLowerCase()) || tools.CHECK_VARIANT.test(name));
}

function isProbing(names: string[]): boolean {
  if (names[0] === 'git' || tools.FINISHING.test(names.join(' '))) return false;
  return tools.WELL_KNOWN.has(names[0] ?? '') || tools.INSPECTING.has(names.at(-1) ?? '');
}

/** The program and subcommands, and the index of the first word after them. */
function nameOf(words: string[]): { names: string[]; end: number } {
  const [first = ''] = words;
  const program =
    /^\/|(?:^|\/)(?:\.?venv\/bin|node_modules\/\.bin|vendor\/bin)\/|^(?:\.\/)?bin\/(?:rails|rake|rspec|rubocop|kamal)$/.test(
      first,
    )
      ? posix.basename(first)
      : first.replace(/^\.\//, '');
  if (tools.TASK_TOOLS.has(program)) return taskOf(program, words);
  const names = [program];
  let end = 1;
  const take = (accepts: (word: string) => boolean): boolean => {
    let at = end;
    while (/^-/.test(words[at] ?? '')) {
      if (!tools.isKnownProgram(program) && !tools.EARLY_OPTIONS.has(words[at] ?? '')) return false;
      at += tools.EARLY_OPTIONS.has(words[at] ?? '') ? 2 : 1;
    }
    const word = words[at];
    if (word === undefined || word.length > MAX_SCRIPT_LENGTH || !accepts(word)) return false;
    names.push(tools.ALIASES[`${program} ${word}`] ?? word.replace(/^\.\//, ''));
    end = at + 1;
    return true;
  };
  const isPlain = (word: string): boolean => tools.PLAIN_WORD.test(word);
  const isScript = (word: string): boolean =>
    /^[\w./~-]+$/.test(word) && (SCRIPT_FILE.test(word) || word === 'artisan');

  if (tools.INTERPRETERS.has(program) && take(isScript)) names.shift();
  else if (tools.SCRIPT_MANAGERS.has(program)) {
    if (take((word) => word === 'run' || word === 'run-script')) names.pop();
    if (take(isScript)) names.shift();
    else take(isPlain);
    return { names, end };
  } else if (isLookingProgram(program) || (tools.CHORES.has(program) && !/^(?:pip3?|brew|apt)/.test(program))) {
    return { names: program === 'rm' ? [program, ...removedFolder(words)] : names, end };
  }
  const [name = ''] = names;
  const target =
    Object.hasOwn(tools.TARGETS, name) && words.slice(1).flatMap((word) => tools.TARGETS[name]?.exec(word) ?? [])[0];
  // Some build tools take their action after the options.
  const action =
    tools.CHECKS.has(name) &&
    words.some((word) => tools.TELLING_OPTIONS.has(word)) &&
    words.find((word) => word === 'test' || word === 'archive');
  if (target || action) return { names: [name, target || action || ''], end };
  if (
    TAKES_SUBCOMMAND.test(name) &&
    !tools.CHECKS.has(name) &&
    (tools.NESTED.has(name) || name === 'git' || !tools.WELL_KNOWN.has(name))
  ) {
    if (take(isPlain) && (tools.NESTED.has(name) || tools.NESTED.has(names.join(':')))) take(isPlain);
  }
  if (names.join(' ') === 'cargo run' && words.includes('xtask')) return { names: ['cargo', 'xtask'], end };
  if (names.join(' ') === 'go run') take((word) => !word.startsWith('-'));
  return { names, end };
}

/** Of several tasks, the last that is no check says what the line is for. The module that it runs in varies. */
function taskOf(program: string, words: string[]): { names: string[]; end: number } {
  const tasks = words.flatMap((word, index) => {
    const isTask =
      index > 0 && /^:?[a-z][\w:-]*$/.test(word) && !/^(?:--tests|-p|-pl|-x)$/.test(words[index - 1] ?? '');
    return isTask && word !== 'clean' ? [{ name: word.replace(/^(?::[\w-]+)*:/, ''), end: index + 1 }] : [];
  });
  const task = tasks.findLast(({ name }) => !tools.CHECK_TASK.test(name)) ?? tasks.at(-1);
  return task ? { names: [program, task.name], end: task.end } : { names: [program], end: 1 };
}

/** `rm -rf <path>` says nothing; the part of the path that stays the same does. */
function removedFolder(words: string[]): string[] {
  const target = words.slice(1).find((word) => !word.startsWith('-'));
  if (!target || !words.some((word) => /^-\w*[rR]/.test(word)) || /^[/$]/.test(target)) return [];
  return [target.replace(/^\.\//, '').split('/').filter(Boolean).slice(0, 2).join('/')];
}

function roleOf(names: string[], words: string[], isCheck: boolean, piped: boolean): Role {
  const [program = '', subcommand = ''] = names;
  const last = names.at(-1) ?? '';
  const isInlineScript = tools.INTERPRETERS.has(program) && names.length === 1;
  const asksAboutTool = words.some((word) => word === '--version' || word === '--help');
  if (isLookingProgram(program) || isInlineScript || asksAboutTool || !/^[\w.~]/.test(program)) return 'look';
  if (program === 'git' && subcommand === 'tag' && isTagging(words)) return 'particular';
  if (program === 'git') return onlyShows(names) ? 'look' : tools.EVERYDAY_GIT.has(subcommand) ? 'routine' : 'known';
  if (program === 'rm') return !subcommand ? 'routine' : tools.BUILD_OUTPUT.test(subcommand) ? 'known' : 'particular';
  if (tools.FINISHING.test(names.join(' ')) || (Object.hasOwn(tools.TARGETS, program) && subcommand))
    return 'particular';
  if (/^(?:\/tmp|~\/\.claude)\/|\.claude\/(?:skills|plugins)\//.test(program)) return 'routine';
  if (isCheck) return tools.CHECK_VARIANT.test(last) && !SCRIPT_FILE.test(last) ? 'known' : 'routine';
  const isPackageTool = tools.PACKAGE_TOOLS.has(program);
  if (
    tools.CHORES.has(program) ||
    (isPackageTool && (names.length === 1 || tools.CHORES.has(last.replace(/[A-Z].*/, ''))))
  )
    return 'routine';
  if (piped || tools.WELL_KNOWN.has(program) || tools.INSPECTING.has(last) || (isPackageTool && last === 'run'))
    return 'known';
  return 'particular';
}

function isTagging(words: string[]): boolean {
  return words.some((word) => /^v?\d+\.\d/.test(word)) && !words.some((word) => /^-(?:l|d|-list|-contains)/.test(word));
}
