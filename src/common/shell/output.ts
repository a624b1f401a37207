import { stripVTControlCharacters } from 'node:util';
import type { Outcome } from '../events.js';
import { causeLines, errorLines, isSummary } from './error-lines.js';
import { parseShell } from './parse.js';
import { onlyShows } from './programs.js';

export interface Judged {
  outcome: Outcome;
  /** It failed although its exit status was 0. */
  masked: boolean;
  /** Whole lines, not yet redacted: a failure's errors, likeliest cause first, or a success's closing line. */
  lines: string[];
  /** Error lines that a passing run printed. */
  chatter: string[];
}

const HEAD_CHARACTERS = 12_000;
const TAIL_CHARACTERS = 20_000;
const CLOSING_CHARACTERS = 1500;

// How tools of many toolchains say that the run as a whole failed, or passed.
const FAILED = new RegExp(
  [
    /^(?:\S+: )?[^\w\n]{0,80}(?:(?:Found|Tests?:?|Test (?:Files|Suites):?|Executed|with|\d+ \w+,?) +\(?){0,5}[1-9]\d* (?:fail(?:ed|ing|ures?)?|errors?)\b/,
    /exited with (?:code|status) [1-9]|exit status [1-9]|command exited \([1-9]|failed with exit code/,
    /(?:BUILD|TEST|INSTALL|ARCHIVE) FAIL(?:ED|URE)|test result: FAILED|could not compile|ELIFECYCLE/,
    /^(?:--- )?FAIL(?:ED)?\b|^g?make(?:\[\d+\])?: \*\*\*|^npm (?:ERR!|error)|^fatal: |^panic: |^Traceback \(most/,
    /\berror (?:TS|CS)\d+:|^error\[E\d+\]|:\d+: (?:fatal )?error: |^\S+\.go:\d+:\d+: /,
    /^Test (?:Case|Suite) '.*' failed|script failed \(code/,
    /command not found|(?:illegal|invalid|unrecognized|unknown) (?:option|subcommand|command)\b.{0,40}$/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'm',
);
const PASSED =
  /\b0 fail|with 0 failures|\b[1-9]\d* (?:passed|passing|successful)|SUCCEEDED|BUILD SUCCESS|TESTS PASSED|test result: ok|^ok\s|^PASS\b|[Bb]uilt in |No (?:issues|errors|problems)|All checks passed|^\s*Checked \d+ files|^https:\/\/\S+\/(?:pull|merge_requests|releases)\//m;
const UNCAUGHT = /^ {0,4}[\w\\.:]{0,80}[a-z](?:Error|Exception)(?:: |$)/m;
const MAY_HIDE_STATUS = /[|;\n]/;

/** What really happened, from the exit status and the output. An exit 0 that came through a pipe proves nothing. */
export function judgeOutput(command: string, status: Outcome, rawOutput: string): Judged {
  const judged: Judged = { outcome: status, masked: false, lines: [], chatter: [] };
  if (status === 'denied' || rawOutput === '') return judged;
  if (status === 'failed') return { ...judged, lines: errorLines(readable(rawOutput), true) };
  if (PLAIN_LOOK.test(command)) return judged;

  const output = readable(rawOutput);
  const hidesStatus = status === 'unknown' || MAY_HIDE_STATUS.test(command);
  const passed = lastLineMatching(output.slice(-CLOSING_CHARACTERS), PASSED);

  const looksFailed = ranNoTests(output) || (hidesStatus && (FAILED.test(output) || (!passed && showsTrouble(output))));
  if (!looksFailed) return { ...judged, lines: passed ? [passed] : [], chatter: passed ? chatterIn(output) : [] };
  const lines = errorLines(output, false);
  if (!isOwnError(command, lines)) return judged;
  return { outcome: 'failed', masked: status === 'ok', lines, chatter: [] };
}

/** With no closing line to go by, an uncaught exception or an error that blames the surroundings is a failure. */
function showsTrouble(output: string): boolean {
  return /error|exception/i.test(output) && (UNCAUGHT.test(output) || causeLines(output).length > 0);
}

function chatterIn(output: string): string[] {
  return /error/i.test(output) ? errorLines(output, false).filter((line) => !isSummary(line)) : [];
}

/** A filter that matches no test ends in success. */
function ranNoTests(output: string): boolean {
  return output.includes('Executed 0 tests') && !/Executed [1-9]|Test run with [1-9]/.test(output);
}

const PLAIN_LOOK = /^(?:git (?:diff|log|show|status)|ls|grep|rg|find|head|tail|wc|sed)\b[^|;&\n]*$/;

/** An error in a file or log that was being shown is not the command's own, unless it is about the command. */
function isOwnError(command: string, lines: string[]): boolean {
  const { invocations } = parseShell(command);
  if (invocations.some(({ words, piped, nested }) => !piped && !nested && !onlyShows(words))) return true;
  const programs = invocations.map(({ words }) => words[0]);
  return lines.some(
    (line) => programs.some((name) => line.startsWith(`${name}: `)) || /^error: (?:unexpected|unrecognized)/.test(line),
  );
}

function readable(output: string): string {
  const isLong = output.length > HEAD_CHARACTERS + TAIL_CHARACTERS;
  // Cut at line ends, so that no line is seen in part: half a secret would not be recognised.
  const head = isLong ? output.slice(0, output.lastIndexOf('\n', HEAD_CHARACTERS) + 1) : output;
  const tailStart = isLong ? output.indexOf('\n', output.length - TAIL_CHARACTERS) : -1;
  const text = tailStart < 0 ? head : head + output.slice(tailStart + 1);
  return text.includes('\x1b') ? stripVTControlCharacters(text) : text;
}

function lastLineMatching(text: string, pattern: RegExp): string | undefined {
  if (!pattern.test(text)) return undefined;
  return text
    .split('\n')
    .slice(text.length < CLOSING_CHARACTERS ? 0 : 1)
    .findLast((line) => pattern.test(line))
    ?.trim();
}
