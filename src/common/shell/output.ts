import { stripVTControlCharacters } from 'node:util';
import type { Outcome } from '../events.js';
import { causeLines, errorLines, isSummary, shellComplaints } from './error-lines.js';
import { parseShell } from './parse.js';
import { onlyShows } from './programs.js';

export interface Judged {
  outcome: Outcome;
  /** It failed although its exit status was 0. */
  masked: boolean;
  /** Whole lines, not yet redacted: a failure's errors, likeliest cause first, or a success's closing line. */
  lines: string[];
  /** Error lines that a passing run printed. */
  warnings: string[];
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
    /\berror [A-Z]{2,8}\d{3,5} ?:|\): (?:fatal )?error ?: |^error\[E\d+\]|:\d+: (?:fatal )?error: |^\S+\.go:\d+:\d+: /,
    /^Test (?:Case|Suite) '.*' failed|script failed \(code/,
    /^ +\+ FullyQualifiedErrorId +: (?!NativeCommandError)|━\n+(?:\S+: )? +× /,
    /command not found|(?:illegal|invalid|unrecognized|unknown) (?:option|subcommand|command)\b.{0,40}$/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'm',
);
const PASSED =
  /\b0 fail|with 0 failures|\b[1-9]\d* (?:passed|passing|successful)|SUCCEEDED|BUILD SUCCESS|TESTS PASSED|test result: ok|^ok\s|^PASS\b|[Bb]uilt in |No (?:issues|errors|problems)|All checks passed|^\s*Checked \d+ files|^https:\/\/\S+\/(?:pull|merge_requests|releases)\//m;
const NO_TESTS =
  /\b0 (?:passed|passing|tests?|examples)\b(?! (?:fail|skip|with))|Tests run: 0\b|no tests (?:ran|found|to run)/i;
const SOME_TESTS = /\b[1-9]\d* (?:pass|fail|tests?\b|examples?\b)|Tests run: [1-9]|^ok\s(?!.*no tests to run)/im;
const COMPILER_WARNING = /^(?:\S+ ?: )?warning(?: \w+\d|\[\w+\])?: (?!.*\d+ warnings?).{1,300}$/gm;
const UNCAUGHT = /^ {0,4}[\w\\.:]{0,80}[a-z](?:Error|Exception)(?:: |$)/m;
const MAY_HIDE_STATUS = /[|;\n]|\$\(/;
const MAY_COMPLAIN = /^[\w()/.:-]+ ?: /m;
/** Saves looking at each line of most passing runs. */
const MAY_WARN = /error|fatal|fail|exception|not found|no such|^[\w./-]+ ?: .*: |\d\): /im;

/** Our own hooks put this in their reason when they stop a call. */
const OWN_STOP = 'skill-harvester stopped this';
const BLOCKED =
  /^\s*(?:Error: )?(?:<tool_use_error>)?(?:PreToolUse:\S+ hook[\w ]{0,30}:? (?:\[[^\n]{0,300}?\]: )?|Permission for this action was denied by [^\n]{0,80}?Reason: |(?=Blocked: ))/;
const CANCELLED = /^\s*(?:Error: )?(?:<tool_use_error>)?(?:Sibling tool call errored|Cancelled: parallel tool call)/;

/** What a harness said in place of running a call, which counts for more than the status that it logged. */
export function judgeNotice(status: Outcome, output: string): Pick<Judged, 'outcome' | 'lines'> | undefined {
  if (CANCELLED.test(output)) return { outcome: 'unknown', lines: [] };
  const lead = BLOCKED.exec(output)?.[0];
  const mayBeStopped = lead ? true : status !== 'ok' && !/^(?:Error: )?Exit code/.test(output);
  if (mayBeStopped && output.includes(OWN_STOP)) return { outcome: 'denied', lines: [] };
  if (lead === undefined || (!lead && status === 'ok')) return undefined;
  const reason = readable(output.slice(lead.length)).replace('</tool_use_error>', '').split('\n');
  return { outcome: 'failed', lines: reason.filter((line) => line.trim()).slice(0, 2) };
}

/** What really happened, from the exit status and the output. An exit 0 that came through a pipe proves nothing. */
export function judgeOutput(command: string, status: Outcome, rawOutput: string): Judged {
  const judged: Judged = { outcome: status, masked: false, lines: [], warnings: [] };
  const notice = judgeNotice(status, rawOutput);
  if (notice) return { ...judged, ...notice };
  if (status === 'denied' || rawOutput === '') return judged;
  if (status === 'failed') return { ...judged, lines: errorLines(command, readable(rawOutput), true) };
  // What only shows text can fail in silence only by a line that names the shell or the program.
  const onlyLooks = roughCalls(command).length === 0;
  if (onlyLooks && !(MAY_HIDE_STATUS.test(command) && MAY_COMPLAIN.test(rawOutput))) return judged;

  const output = readable(rawOutput);
  const hidesStatus = status === 'unknown' || MAY_HIDE_STATUS.test(command);
  const passed = lastLineMatching(output.slice(-CLOSING_CHARACTERS), PASSED);
  const complaints = hidesStatus ? shellComplaints(command, output) : [];
  const failure = (lines: string[]): Judged => ({ ...judged, outcome: 'failed', masked: status === 'ok', lines });
  const own = complaints.find(({ line, said }) => line.startsWith('(eval)') || isAbout(command, said));
  // Its other parts may have shown files, whose errors are not its own.
  if (own) return failure(runsSomething(command) ? errorLines(command, output, false) : [own.line]);

  const noTests = onlyLooks ? undefined : noTestsLine(output);
  // Cargo gives a result for each test binary, so a pipe may have cut off those that did run.
  if (noTests?.startsWith('test result') && command.includes('|')) return { ...judged, warnings: [noTests] };
  if (noTests) return failure([noTests]);
  const looksFailed =
    hidesStatus && (FAILED.test(output) || (!passed && (complaints.length > 0 || showsTrouble(output))));
  if (looksFailed) {
    const lines = runsSomething(command) ? errorLines(command, output, false) : ownErrors(command, output);
    return lines ? failure(lines) : judged;
  }
  const warnings = !onlyLooks && MAY_WARN.test(output) ? errorLines(command, output, false) : [];
  const findings = onlyLooks || !output.includes('warning') ? [] : (output.match(COMPILER_WARNING) ?? []);
  return {
    ...judged,
    lines: passed ? [passed] : [],
    warnings: [...warnings.filter((line) => !isSummary(line)), ...findings.slice(0, 2)],
  };
}

/** A shell names the word that it stumbled on first or last. A search for the complaint itself has all its words. */
function isAbout(command: string, complaint: string): boolean {
  const words = complaint.match(/[^\s:'"`]+/g) ?? [];
  const typed = new Set(command.match(/[^\s:'"`;|&()]+/g));
  return (
    [words[0], words.at(-1)].some((word = '') => typed.has(word)) && !command.includes(words.slice(1, 3).join(' '))
  );
}

/** With no closing line to go by, a crossed line, an uncaught exception or an error that blames the surroundings is a failure. */
function showsTrouble(output: string): boolean {
  if (/^ *× \S/m.test(output)) return true;
  return /error|exception/i.test(output) && (UNCAUGHT.test(output) || causeLines(output).length > 0);
}

/** A filter that matches no test ends in success. */
function noTestsLine(output: string): string | undefined {
  const line = lastLineMatching(output.slice(-CLOSING_CHARACTERS), NO_TESTS);
  return line && !SOME_TESTS.test(output) && !FAILED.test(output) ? line : undefined;
}

/** The calls in a command that do more than show text, roughly: it saves parsing most commands. */
export function roughCalls(command: string): string[] {
  if (lastSplit[0] !== command) lastSplit = [command, splitRoughly(command)];
  return lastSplit[1];
}

let lastSplit: [string, string[]] = ['', []];

function splitRoughly(command: string): string[] {
  return command
    .replace(/<<-? ?['"]?(\w+)['"]?(.*)(?:\n[\s\S]*?(?:\n[ \t]*\1\b|$))?/g, '$2')
    .replace(/"[^"]*"|'[^']*'/g, (quoted) =>
      quoted.includes('$(') ? quoted : quoted.replace(/[;&|()\n<>][\s\S]*/, '\0'),
    )
    .split(/[;&|()\n]/)
    .map((call) => call.replace(/^\s*(?:(?:do|then|else|if|!|\w+=\S*)\s+)*|(?:\0|\d?[<>]).*/g, '').trimEnd())
    .filter((call) => call.length > 1 && !onlyShows(call.split(' ', 4)));
}

function runsSomething(command: string): boolean {
  return parseShell(command).invocations.some(({ words, piped, nested }) => !piped && !nested && !onlyShows(words));
}

/** An error in a file or log that was being shown is not the command's own, unless it is about the command. */
function ownErrors(command: string, output: string): string[] | undefined {
  const programs = parseShell(command).invocations.map(({ words }) => `${words[0]}: `);
  const leads = [...programs, 'error: unexpected', 'error: unrecognized'].filter((lead) => output.includes(lead));
  const lines = leads.length > 0 ? errorLines(command, output, false) : [];
  return lines.some((line) => leads.some((lead) => line.startsWith(lead))) ? lines : undefined;
}

/** Older harnesses append hooks' context to a call's output. */
export function withoutReminders(output: string): string {
  const start = output.indexOf('<system-reminder>');
  const end = output.lastIndexOf('</system-reminder>');
  return start < 0 || end < start ? output : output.slice(0, start) + output.slice(end + '</system-reminder>'.length);
}

function readable(whole: string): string {
  const output = withoutReminders(whole);
  const isLong = output.length > HEAD_CHARACTERS + TAIL_CHARACTERS;
  // Cut at line ends, so that no line is seen in part: half a secret would not be recognised.
  const head = isLong ? output.slice(0, output.lastIndexOf('\n', HEAD_CHARACTERS) + 1) : output;
  const tailStart = isLong ? output.indexOf('\n', output.length - TAIL_CHARACTERS) : -1;
  const text = tailStart < 0 ? head : head + output.slice(tailStart + 1);
  return (text.includes('\x1b') ? stripVTControlCharacters(text) : text).replaceAll('\r\n', '\n');
}

function lastLineMatching(text: string, pattern: RegExp): string | undefined {
  if (!pattern.test(text)) return undefined;
  return text
    .split('\n')
    .slice(text.length < CLOSING_CHARACTERS ? 0 : 1)
    .findLast((line) => pattern.test(line))
    ?.trim();
}
