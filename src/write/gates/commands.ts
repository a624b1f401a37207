import { groupBy, memoised } from '../../common/collections.js';
import { type Call, ranCalls, shownCalls } from '../../common/shell/calls.js';
import { matchCall } from '../../common/shell/match.js';
import { isCommonProgram, isLookingProgram, PACKAGE_MANAGERS, takesSubcommand } from '../../common/shell/programs.js';
import { oneLine } from '../../common/text/cut.js';
import type { Grounds, RanCommand } from './grounds.js';
import { isKnownVerb } from './harmless.js';
import { passagesOf } from './passages.js';

/** A command in a text. */
export interface ShownCommand {
  text: string;
  /** `maybe`: words that start with a program's name, and may be a sentence. `flag`: an option that stands alone. */
  form: 'command' | 'maybe' | 'flag';
}

export type RanCall = Call & { run: RanCommand };

const SHELL_BLOCK =
  /^(?:(?:ba|z|fi|k)?sh|shell|shellscript|console|shell-session|terminal|powershell|pwsh|ps1|cmd|bat)$/;
const SCRIPT = /^\.{1,2}\/[\w./-]+$|\.(?:sh|bash|ps1)$/;
const ERROR_TEXT =
  /^\S+ (?:ERR|WARN|error|warn(?:ing)?|fatal)\b|^[\w .:-]+ (?:not found|failed|is not|cannot|exited with)\b/i;
const SOURCE_CODE =
  /^\S+ (?:[=+!]?==?|=>|\{|\*|const\b|default\b|function\b|class\b|type (?:\w+ =|[A-Z{])|interface\b|enum\b|async\b)|^[\w.]+\(|^(?:import|from|const|let|var|new|await|return|as|type|class|def|func|use|using|public|private|static|async|extends|if|for|no|not) /;
const ASSIGNMENTS = /^\(?(?:[A-Za-z_]\w*=(?:"[^"]*"|'[^']*'|\S*)\s+)*/;
/** What no word of a sentence looks like: an option, an operator, a path from the root or a variable. */
const SHELL_SYNTAX = /^(?:--?[a-zA-Z]|&&$|\|$|>>?$|[~/$]|\.{1,2}\/|\w+:\/\/)/;
/** Printable ASCII up to a sentence's punctuation, or up to text in another script. */
const CLAUSE = /(?:"[^"\n]{0,300}"|(?<= )\.(?= )|(?![,;:.!?](?:\s|$))[ -'*-~])+/g;
const QUOTED_COMMAND = /(?<!(?:^| )-\S* )(?<=^| )(["'])([a-z][\w-]* [^"']*)\1(?= |$)/g;
/** Plain words that nobody ran look like any message. Only the word before them can show that they are a command. */
const ORDERED = /(?:\b(?:(?:re-?)?run|execute)|(?:^|\. )then|运行|执行|実行)[:：]?\s*$/i;
const LONGEST_IN_PROSE = 24;

/** The calls that were run, by program. */
export const callsIn = memoised((grounds: Grounds): Map<string, RanCall[]> => {
  const calls = grounds.commands.flatMap((run) => ranCalls(run.command).map((call) => ({ ...call, run })));
  return groupBy(calls, ({ words }) => words[0] ?? '');
}, new WeakMap());

/** Every command in Markdown, told by its shape and by what was run. */
export function commandsIn(markdown: string, grounds: Grounds): ShownCommand[] {
  return passagesOf(markdown).flatMap(({ kind, text, language = '', before }): ShownCommand[] => {
    if (kind === 'prose') return inProse(text, grounds);
    const lines = text
      .replace(/\\\n\s*/g, ' ')
      .split('\n')
      .map((line) => line.trim());
    const prompted = lines.filter((line) => line.startsWith('$ ')).map((line) => line.slice(2));
    if (prompted.length > 0) return prompted.map((line) => ({ text: line, form: 'command' }));
    // A script is parsed whole, so that a here-document or a loop stays in one piece.
    if (SHELL_BLOCK.test(language)) return [{ text: text.trim(), form: 'command' }];
    return lines.flatMap((line) => {
      const form = kind === 'inline' && /^--[a-z]/.test(line) ? 'flag' : formOf(line, ORDERED.test(before), grounds);
      return form ? { text: line, form } : [];
    });
  });
}

/** Whether a command is one of these, in any spelling. A flag is, if one of them has it. */
export function isOneOf({ text, form }: ShownCommand, commands: string[]): boolean {
  if (commands.some((command) => oneLine(command) === oneLine(text))) return true;
  const others = commands.flatMap((command) => [...ranCalls(command), ...(shownCalls(command) ?? [])]);
  if (form === 'flag') return others.some(({ words }) => words.includes(flagOf(text)));
  const calls = shownCalls(text) ?? [];
  const isSame = (call: Call, other: Call): boolean =>
    matchCall(call, other) === 'same' ||
    (form === 'maybe' &&
      `${call.words.join(' ')} `.startsWith(`${other.words.join(' ')} `) &&
      !call.words.slice(other.words.length).some((word) => SHELL_SYNTAX.test(word)));
  return calls.length > 0 && calls.every((call) => others.some((other) => isSame(call, other)));
}

export function flagOf(text: string): string {
  return text.split(/[ =]/)[0] ?? '';
}

function formOf(text: string, isOrdered: boolean, grounds: Grounds): ShownCommand['form'] | undefined {
  if (text.startsWith('#')) return undefined;
  const ran = callsIn(grounds);
  const [first = '', ...rest] = text.replace(ASSIGNMENTS, '').split(/\s+/);
  const runs = ran.get(first.replace(/^\.\//, ''));
  if (/\$\([a-z]/.test(text) || grounds.commands.some(({ command }) => command === text)) return 'command';
  if (rest.length === 0) {
    if (first !== text) return 'command';
    if (first.startsWith('./') && SCRIPT.test(first) && !/\.(?!sh$)\w+$|\/$/.test(first)) return 'command';
    if (runs?.some(({ words }) => words.length === 1) && !isLookingProgram(first)) return 'command';
    return SCRIPT.test(first) || /^[A-Z_]+=|^(?:reboot|shutdown)$/.test(first) ? 'maybe' : undefined;
  }
  const hasSyntax = rest.some((word) => /^(?:--?[a-z]|&&$)/i.test(word));
  if (/^[<${]/.test(first)) return hasSyntax || /^<[\w -]+> [a-z]+$/.test(text) ? 'command' : undefined;
  if (/(?:&&|\|\|?|;)\s*(\S+) /.exec(`${text} `)?.slice(1).some(isCommonProgram) && !SOURCE_CODE.test(text))
    return 'command';
  if (runs?.some(({ words }) => words[1] === rest[0])) return 'command';
  if (!/^[a-z_.~/\\"'][\w./+~"'\\-]*$|^[A-Z][a-z]+-[A-Z]\w+$/.test(first) || SOURCE_CODE.test(text)) return undefined;
  const printed = grounds.outputs.flatMap((output) => output.toLowerCase().split(text.toLowerCase()).slice(0, -1));
  if (ERROR_TEXT.test(text)) return printed.length > 0 && !hasSyntax ? undefined : 'maybe';
  if (runs || SCRIPT.test(first) || isCommonProgram(first.replace(/.*\/|["'\\]/g, ''))) return 'command';
  // A message's own words, as against a command that it suggests.
  if (printed.some((before) => (hasSyntax ? /(?:^|\n)$/ : /(?<![`'"]|run |\$ )$/).test(before))) return undefined;

  return hasSyntax || isOrdered ? 'command' : 'maybe';
}

function inProse(prose: string, grounds: Grounds): ShownCommand[] {
  const found: ShownCommand[] = [];
  for (const clause of prose.match(CLAUSE) ?? []) {
    const tokens = clause.replace(QUOTED_COMMAND, '$2').match(/(?:"[^"]*"|\S)+/g) ?? [];
    for (let at = 0; at < tokens.length; at++) {
      const words = tokens.slice(at, at + LONGEST_IN_PROSE).map((word) => word.replace(/(?<=\w)\.$/, ''));
      const [first = ''] = words;
      const length = commandLength(words, tokens[at - 1] ?? '', grounds);
      if (length > 1) {
        found.push({ text: words.slice(0, length).join(' '), form: 'command' });
        at += length - 1;
      } else if (/^--[a-z]/.test(first)) found.push({ text: first, form: 'flag' });
      else if (/^[A-Z_]+=/.test(first)) found.push({ text: first, form: 'maybe' });
      else if (isCommonProgram(first) || SCRIPT.test(first)) {
        const end = Math.max(4, words.findLastIndex((word) => SHELL_SYNTAX.test(word)) + 2);
        found.push({ text: words.slice(0, end).join(' '), form: 'maybe' });
      }
    }
  }
  return found;
}

/**
 * How many of these words are surely a command. Outside backticks it has no marked end, so it goes as far as its run
 * did, or to its last option and that option's value.
 */
function commandLength(words: string[], before: string, grounds: Grounds): number {
  const bare = words.map((word) => word.replace(/^\.\/|["']|(?<=.)\/$|(?<=^--[\w-]+)=.*/g, ''));
  const [program = '', second = '', third = ''] = bare;
  const runs =
    callsIn(grounds)
      .get(program)
      ?.filter((call) => call.words.slice(1, 3).includes(second)) ?? [];
  const isScript = PACKAGE_MANAGERS.has(program) && second === 'run' && /^[a-z]/.test(third);
  const syntax = words.findIndex((word, index) => index > 0 && SHELL_SYNTAX.test(word));
  const hasSyntax = syntax > 0 && syntax <= 3;
  // "Add the --force flag" is a sentence, while a hyphen in the word before an option makes it a program's name.
  const startsOptions =
    syntax === 1 && /^-/.test(second) && (isCommonProgram(program) || /^[a-z]+[-_\d][\w-]*$/.test(program));
  if (startsOptions || (runs.length > 0 && (hasSyntax || !isLookingProgram(program)))) {
    const isPart = (word: string, index: number): boolean =>
      runs.some((call) => call.words.includes(bare[index] ?? '')) ||
      (hasSyntax &&
        (index <= syntax ||
          SHELL_SYNTAX.test(word) ||
          /^(?:&&|\||>)/.test(words[index - 1] ?? '') ||
          (runs.length === 0 && /^-/.test(words[index - 1] ?? ''))));
    const end = words.findIndex((word, index) => !isPart(word, index));
    return Math.max(isScript ? 3 : 0, end < 0 ? words.length : end);
  }
  if (!takesSubcommand(program)) return 0;
  if (isScript) return 3;
  return ORDERED.test(before) && (isKnownVerb(second) || second.includes(':')) ? 2 : 0;
}
