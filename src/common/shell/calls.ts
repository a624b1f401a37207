import { type Invocation, parseShell } from './parse.js';
import * as programs from './programs.js';

/** One simple command, with the differences that change nothing taken out. */
export interface Call {
  env: string[];
  words: string[];
  writesTo: string[];
}

/** Stands for a placeholder, which the shell would take for redirections. */
export const HOLE = '\ue000';

const PLACEHOLDER =
  /<\w+(?:\|\w+){1,9}>|(?<!<)<(?![\s<(])[^<>\n|&;]{0,60}[^\s<>|&;\d]\d*>|(?<![$%@])\{\{?[A-Za-z][\w -]*\}\}?|\[REDACTED[^\]]*\]|…|(?<![\w/.])\.{3}(?![\w.])/g;
const VARIABLE = /\$\{?[A-Za-z_]\w*\}?/g;
const FREE_TEXT_FLAG = /^(?:-a?m|--message|--title|--body|--notes|--subject|--description)$/;
const BARE_WORD = /^[a-z][\w:-]*$/;
const FILTERS = new Set(['tail', 'head', 'cat', 'wc', 'less', 'sort', 'uniq', 'grep']);
const PACKAGE_MANAGER_VERBS = /^(?:test|build|install|add|remove|update|link|publish|init|create|exec|audit|run|-.*)$/;

/** A line of a skill as the shell can parse it: without the escapes that keep it inert, and with holes for placeholders. */
export function withHoles(text: string): string {
  return text.replace(/\\([$!@])/g, '$1').replace(PLACEHOLDER, HOLE);
}

/** The calls in a line of a skill, without those that only change folder or trim output. Nothing when it is no shell. */
export function shownCalls(text: string): Call[] | undefined {
  const { invocations, broken } = parseShell(withHoles(text));
  if (broken) return undefined;
  const open = (word: string): string => word.replace(VARIABLE, HOLE);
  return invocations
    .filter((invocation) => !isFiller(invocation))
    .map(toCall)
    .map(({ env, words, writesTo }) => ({ env: env.map(open), words: words.map(open), writesTo }));
}

/** The calls in a command that was run. One behind a wrapper such as `timeout 60` is given with and without it. */
export function ranCalls(command: string): Call[] {
  const exported: string[] = [];
  return parseShell(command).invocations.flatMap((invocation) => {
    if (invocation.words[0] === 'export') exported.push(...invocation.words.slice(1));
    const env = [...exported, ...invocation.env];
    const start = wrappedAt(invocation.words);
    const forms = start > 0 ? [invocation.words, invocation.words.slice(start)] : [invocation.words];
    return forms.map((words) => toCall({ ...invocation, env, words }));
  });
}

/** Where the program behind a wrapper starts, or 0. An unknown program that is handed `git status` is a wrapper too. */
export function wrappedAt(words: string[]): number {
  const [program = ''] = words;
  if (programs.WRAPPERS.has(program) && program !== 'env' && words[1] !== '-v') {
    const start = words.findIndex((word, index) => index > 0 && !/^(?:-|\d)/.test(word));
    return Math.max(0, start);
  }
  if (programs.isCommonProgram(program) || !BARE_WORD.test(program)) return 0;
  const isCommand = (at: number): boolean => programs.takesSubcommand(words[at] ?? '') && at + 1 < words.length;
  return isCommand(1) ? 1 : BARE_WORD.test(words[1] ?? '') && isCommand(2) ? 2 : 0;
}

/** How many of the first words say what is run, as in `git push` or `npm run lint`. */
export function namingWords(words: string[]): number {
  const [program = '', first = '', second = ''] = words;
  if (programs.isLauncher(program)) {
    const start = words.findIndex((word, index) => index > 0 && !/^(?:-|\d)/.test(word));
    return start < 0 ? 1 : start + namingWords(words.slice(start));
  }
  if ((programs.isCommonProgram(program) && !programs.takesSubcommand(program)) || !BARE_WORD.test(first)) return 1;
  const hasSecond =
    programs.TWO_LEVEL_TOOLS.has(program) || /^(?:run|exec|dlx|x|compose|mod|stash|worktree)$/.test(first);
  return hasSecond && BARE_WORD.test(second) ? 3 : 2;
}

/** Whether the word at `index` says what is run, past the naming words: a program, its subcommand or its source code. */
export function saysWhatRuns(words: string[], index: number): boolean {
  const [program = '', before = ''] = [words[0], words[index - 1]];
  const runner = words.slice(0, 2).join(':');
  if (/^-(?:l?c|e|m)$/.test(before)) {
    return program === 'bun' || programs.SHELLS.has(program) || programs.INTERPRETERS.has(program);
  }
  if ((programs.RUNNERS.has(runner) || programs.FETCHERS.has(runner)) && index >= 2) {
    return index < 2 + namingWords(words.slice(2)) || saysWhatRuns(words.slice(2), index - 2);
  }
  // As in `kubectl -n staging rollout`.
  if (programs.takesSubcommand(program) && words[1]?.startsWith('-')) {
    const isOperand = (word: string, at: number): boolean =>
      at > 1 && ![word, words[at - 1]].some((one) => one?.startsWith('-'));
    if (index === words.findIndex(isOperand)) return BARE_WORD.test(words[index] ?? '');
  }
  const start = words.lastIndexOf('--', index) + 1;
  return start > 0 && programs.isCommonProgram(words[start] ?? '') && index < start + namingWords(words.slice(start));
}

function isFiller({ words, writesTo, piped }: Invocation): boolean {
  const [program, ...args] = words;
  if (writesTo.some((file) => file !== '/dev/null')) return false;
  if (program === undefined || ['cd', 'true', 'set', 'pwd'].includes(program)) return true;
  if (program === 'echo') return !args.some((word) => /\$\{?[A-Za-z]/.test(word));
  const operands = args.filter((word) => !/^(?:-|\+?\d+$)/.test(word));
  if (program === 'cat' && operands.length === 0) return true;
  return piped && FILTERS.has(program) && operands.length <= (program === 'grep' ? 1 : 0);
}

export function toCall(invocation: Invocation): Call {
  let words = invocation.words.flatMap((word) => /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? [word]);
  const git = words.indexOf('git');
  if (git >= 0 && words[git + 1] === '-C') words = words.toSpliced(git + 1, 2);
  const [program = '', first = '', second = ''] = words;
  if (/^(?:bun|pnpm|yarn)$/.test(program) && BARE_WORD.test(first) && !PACKAGE_MANAGER_VERBS.test(first)) {
    words = words.toSpliced(1, 0, 'run');
  } else if (/^(?:npm|pnpm|yarn)$/.test(program) && first === 'run' && second === 'test') {
    words = words.toSpliced(1, 1);
  }
  const takesText = words.slice(0, 2).some((word) => /^(?:git|gh|glab|hg|jj)$/.test(word));
  return {
    env: invocation.env.map((assignment) => assignment.replace(/["']/g, '')),
    words: words.map((word, index) =>
      takesText && FREE_TEXT_FLAG.test(words[index - 1] ?? '') ? 'TEXT' : word.replace(/^\.\/(?=.)|(?<=.)\/$/g, ''),
    ),
    writesTo: invocation.writesTo.filter((file) => file !== '/dev/null'),
  };
}
