import type { LessonLine } from '../common/lesson.js';
import { parseShell } from '../common/shell/parse.js';
import { oneLine } from '../common/text/cut.js';

// What each trigger matches. `plugin/hooks/match.awk` has the same rules, and a test holds the two together.

/** A pattern word: its literal parts, between which are wildcards. */
type Glob = string[];

export interface CommandPattern {
  /** A command that lacks one of these is not parsed. */
  keys: string[];
  env: Glob[];
  /** The program, then the plain words that must follow it in a row. */
  leading: Glob[];
  later: Glob[];
  /** It ends in `$`: there are no further arguments. */
  closed: boolean;
}

/** A command's word without its quotes. In `masked`, what was quoted at its start is hidden. */
type Word = { text: string; masked: string };

const [QUOTED_STAR, HIDDEN, WILDCARD] = ['\x01', '\x02', '\x03'];
const PIECE = /'([^']*)'?|"((?:\\.|[^"\\])*)"?|\\(.?)|[^'"\\]+/gs;
const PATTERN_WORD = /(?:'[^']*'?|"(?:\\.|[^"\\])*"?|\\.?|[^\s'"\\])+/gs;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const WRAPPER = /^(?:time|timeout|gtimeout|env|sudo|nohup|nice|command|exec|xargs)$/;
const WRAPPER_OPTION_WITH_VALUE = /^(?:sudo -[ug]|env -[uC]|g?timeout -s|xargs -I)$/;
/** A letter of a script that puts spaces between words. */
const LETTER = /[\w\u00c0-\u0dff\u1e00-\u1fff]/;
const MAX_GLOBS = 256;

/**
 * A pattern is shell words, and matches one simple command that the shell would run. Its leading plain words come first
 * and in a row; each other word matches some later one. `*` is a wildcard, `\*` an unquoted star, a last `$` the end.
 */
export function commandMatcher(trigger: { patterns: string[]; unless?: string[] }): (command: string) => boolean {
  const patterns = trigger.patterns.map(parsePattern);
  const unless = parseUnless(trigger.unless);
  const exceptions = unless.patterns.map(parsePattern);
  return (command) => {
    const possible = patterns.filter(({ keys }) => keys.every((key) => command.includes(key)));
    if (possible.length === 0) return false;
    const commands = parseShell(command).invocations.map(({ env, written }) => [...env, ...written].map(unquote));
    if (exceptions.some((pattern) => commands.some((words) => runs(pattern, words)))) return false;
    return commands.some(
      (words) =>
        possible.some((pattern) => runs(pattern, words)) &&
        !unless.globs.some((glob) => words.some(({ text }) => fits(glob, text))),
    );
  };
}

/** `*`, `**`, `?` and `{a,b}`. A glob with no slash matches the file's name in any folder. */
export function pathMatcher(globs: string[]): (path: string) => boolean {
  const wanted = expandGlobs(globs).map((glob) => glob.split('/'));
  const sameName = (glob: string, name: string): boolean =>
    follows([...glob], [...name], '*', (one, other) => one === '?' || one === other);
  return (path) => wanted.some((glob) => follows(glob, path.split(/[\\/]/), '**', sameName));
}

/** A phrase is literal, letter case aside, and is whole words where the script has spaces. */
export function promptMatcher(phrases: string[]): (prompt: string) => boolean {
  const wanted = phrases.map(foldPhrase).filter(Boolean);
  return (prompt) => {
    const text = foldPhrase(prompt);
    const splitsWord = (at: number): boolean => LETTER.test(text.charAt(at - 1)) && LETTER.test(text.charAt(at));
    return wanted.some((phrase) => {
      let at = text.indexOf(phrase);
      while (at >= 0 && (splitsWord(at) || splitsWord(at + phrase.length))) at = text.indexOf(phrase, at + 1);
      return at >= 0;
    });
  };
}

/** An error is literal, colours aside. */
export function errorMatcher(errors: string[]): (output: string) => boolean {
  const wanted = errors.filter((error) => error.trim() !== '');
  return (output) => {
    // biome-ignore lint/suspicious/noControlCharactersInRegex: a colour begins with one
    const plain = output.includes('\x1b') ? output.replace(/\x1b\[[0-9;]*[A-Za-z]/g, '') : output;
    return wanted.some((error) => plain.includes(error));
  };
}

/** Why a trigger cannot work, if it cannot. */
export function triggerProblem({ trigger, errors }: Pick<LessonLine, 'trigger' | 'errors'>): string | undefined {
  const each = (what: string, texts: string[], problem?: (text: string) => string | undefined): string | undefined =>
    texts.length === 0 || texts.some((text) => !text.trim())
      ? `it needs ${what}`
      : texts.flatMap((text) => (problem?.(text) ? `"${text}" ${problem(text)}` : []))[0];
  if (trigger.kind === 'command') return each('a command to match', trigger.patterns, patternProblem);
  if (trigger.kind === 'prompt') return each('a phrase to match', trigger.phrases);
  if (trigger.kind === 'output') return each('the text of an error', errors);
  if (trigger.kind === 'start') return undefined;
  const { command, file } = trigger.needs ?? {};
  return (
    each('a file to match', [...trigger.globs, ...(file ? [file] : [])], globProblem) ??
    (command ? each('a command to match', [command], patternProblem) : undefined)
  );
}

export function parsePattern(pattern: string): CommandPattern {
  const written: string[] = pattern.match(PATTERN_WORD) ?? [];
  const closed = written.at(-1) === '$';
  const words = closed ? written.slice(0, -1) : written;
  const program = firstOrEnd(words, (word) => !ASSIGNMENT.test(word));
  const later = firstOrEnd(words, (word, at) => at > program && /^-|\*/.test(word));
  const globs = words.map((word, at) => parseGlob(at === program ? word.replace(/^\.[\\/]/, '') : word));
  const end = words[program]?.includes('*') ? program + 1 : later;
  const keys = keysOf(pattern);
  return { keys, env: globs.slice(0, program), leading: globs.slice(program, end), later: globs.slice(end), closed };
}

/** One word is a glob for the words of the matching command. Several are a pattern for any command of its line. */
export function parseUnless(unless: string[] = []): { globs: Glob[]; patterns: string[] } {
  const count = (text: string): number => text.match(PATTERN_WORD)?.length ?? 0;
  return {
    globs: unless.filter((text) => count(text) === 1).map((text) => parseGlob(text.trim())),
    patterns: unless.filter((text) => count(text) > 1),
  };
}

/** Globs without braces, each from the project's top. */
export function expandGlobs(globs: string[]): string[] {
  const all = globs.map((glob) => glob.trim().replaceAll('\\', '/'));
  for (let at = 0; at < all.length && all.length <= MAX_GLOBS; ) {
    const [, before, choices, after] = /^(.*)\{([^{}]*,[^{}]*)\}(.*)$/.exec(all[at] ?? '') ?? [];
    if (choices) all.splice(at, 1, ...choices.split(',').map((choice) => before + choice + after));
    else at++;
  }
  return all.map((glob) =>
    (glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`).replace(/(^|\/)(\*\*)?$/, '$1**/*'),
  );
}

/** The words of a pattern or glob, longest first. Whatever matches must hold them all. */
export function keysOf(pattern: string): string[] {
  return (pattern.match(/\w+/g) ?? []).sort((a, b) => b.length - a.length);
}

export function foldPhrase(text: string): string {
  return oneLine(text).toLowerCase().replaceAll('ς', 'σ');
}

function patternProblem(pattern: string): string | undefined {
  const { env, leading, later } = parsePattern(pattern);
  if (/[|&;<>()\n]/.test(pattern.replace(/'[^']*'|"(?:\\.|[^"\\])*"|\\./gs, '').trim())) {
    return 'is not one simple command: leave out pipes, redirections and what joins commands';
  }
  if (!leading[0] || leading[0][0]?.startsWith('-')) return 'names no program: begin it with one, or with * for any';
  return [...env, ...leading, ...later].flat().join('') === '' ? 'matches every command' : undefined;
}

function globProblem(glob: string): string | undefined {
  if (/^(?:~|\.\.|[a-z]:)[\\/]/i.test(glob)) return "is not a path from the project's top folder";
  return expandGlobs([glob]).length > MAX_GLOBS ? 'has too many choices' : undefined;
}

function parseGlob(word: string): Glob {
  const marked = word.replace(PIECE, (piece) =>
    piece === '\\*' ? '*' : /^['"\\]/.test(piece) ? piece : piece.replaceAll('*', WILDCARD),
  );
  return unquote(marked).text.split(WILDCARD);
}

function unquote(written: string): Word {
  let [text, masked] = ['', ''];
  for (const { 0: piece, 1: single, 2: double, 3: escaped, index } of written.matchAll(PIECE)) {
    const quoted = single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped?.replace('\n', '');
    // Inside a word, a backslash before a letter parts the folders of a Windows path.
    const isPath = index > 0 && /\w/.test(escaped ?? '');
    const part = isPath ? `/${escaped}` : (quoted?.replaceAll('*', QUOTED_STAR) ?? piece);
    text += part;
    masked = quoted !== undefined && !isPath && (masked === '' || masked === HIDDEN) ? HIDDEN : masked + part;
  }
  return { text, masked };
}

/** Tries the command's program, and then each that a wrapper runs. */
function runs(pattern: CommandPattern, words: Word[]): boolean {
  let wrapper = '';
  for (let at = 0; at < words.length; at++) {
    const text = words[at]?.text ?? '';
    if (wrapper === 'command' && /^-[vV]/.test(text)) return false;
    if (WRAPPER_OPTION_WITH_VALUE.test(`${wrapper} ${text}`)) at++;
    else if (!ASSIGNMENT.test(text) && !(wrapper && /^-|^[0-9.]+[smhd]?$/.test(text))) {
      if (runsAt(pattern, words, at)) return true;
      wrapper = text.slice(text.lastIndexOf('/') + 1);
      if (!WRAPPER.test(wrapper)) return false;
    }
  }
  return false;
}

function runsAt({ env, leading, later, closed }: CommandPattern, words: Word[], start: number): boolean {
  const is = (glob: Glob, word?: Word): boolean => !!word && fits(glob, glob.length > 1 ? word.masked : word.text);
  const [[first = '', ...others] = [], ...subcommands] = leading;
  const program = words[start]?.text.replace(/\.(?:exe|cmd)$/, '');
  if (![program, words[start]?.text].some((name) => fits(['', `/${first}`, ...others], `/${name}`))) return false;
  let at = start + 1;
  while (subcommands[0] && words[at]?.text.startsWith('-')) {
    const [option, next] = [words[at++], words[at]];
    if (next && !option?.text.includes('=') && !next.text.startsWith('-') && !is(subcommands[0], next)) at++;
  }
  if (!subcommands.every((glob) => is(glob, words[at++]))) return false;
  const [before, rest] = [words.slice(0, start), words.slice(at)];
  return (
    env.every((glob) => before.some((word) => is(glob, word))) &&
    later.every((glob) => rest.some((word) => is(glob, word))) &&
    (!closed || rest.length <= later.length)
  );
}

function fits([first = '', ...parts]: Glob, text: string): boolean {
  const last = parts.pop();
  if (last === undefined || !text.startsWith(first)) return text === first;
  let at = first.length;
  for (const part of parts) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** Only the latest `star` is ever tried again, so no glob can make this slow. */
function follows(glob: string[], items: string[], star: string, same: (one: string, item: string) => boolean): boolean {
  let [at, afterStar, from] = [0, -1, 0];
  for (let item = 0; item < items.length; ) {
    if (glob[at] === star) [afterStar, from] = [++at, item];
    else if (at < glob.length && same(glob[at] ?? '', items[item] ?? '')) [at, item] = [at + 1, item + 1];
    else if (afterStar < 0) return false;
    else [at, item] = [afterStar, ++from];
  }
  return glob.slice(at).every((one) => one === star);
}

function firstOrEnd(words: string[], test: (word: string, at: number) => boolean): number {
  const at = words.findIndex(test);
  return at < 0 ? words.length : at;
}
