import { unique, uniqueBy } from '../collections.js';
import { digest } from '../text/hash.js';

/** Trouble with the surroundings or with how a tool was called, as opposed to a mistake in the code being written. */
const CAUSE = new RegExp(
  [
    'command not found|: not found$|(?:script|module|package|executable|binary|target|task|file) .{0,40}not found',
    'no such (?:file|module|table|column|host|container|service|command|option)|no module named|no rule to make',
    "(?:cannot|can't|could not|couldn't|unable to|failed to) (?:find|locate|resolve|load|open|connect|import|start|bind)",
    '(?:unrecognized|unknown|invalid|illegal|unexpected|unsupported|bad) (?:sub)?(?:option|command|argument|flag|skill)',
    'missing (?:script|required|env|credential|go\\.sum|[a-z]+_[a-z]+)|(?:is|are) (?:not (?:set|installed|running)|required)',
    'must be set|environment variable|permission denied|not permitted|access denied|unauthori[sz]ed|not logged in',
    'connection refused|already (?:in use|exists|running)|\\bE(?:NOENT|ACCES|ADDRINUSE|CONNREFUSED|RESOLVE|PERM)\\b',
    'not configured|configured to use|not a (?:git repo|tty|terminal)|externally.managed|out of (?:date|sync)|lock ?file',
    'requires (?:node|python|go|rust|java|ruby|php)|are ignored by|executed 0 tests|no tests? (?:ran|found|to run)',
    'no matches found|pending migration|migrations are pending|blocked: ',
  ].join('|'),
  'gim',
);
const ERROR =
  /\b(?:error|fatal|panic|exception|fail(?:ed|ure)?)\b|[a-z](?:Error|Exception)\b|^\s*[×✖✗✘]|^E {2,}|\.go:\d+:/i;

/** Says that something failed, but not why. */
const SUMMARY = new RegExp(
  [
    '^exit code|exited (?:with|\\()|exit status|failed with exit|run failed|command finished with|ELIFECYCLE|script failed',
    '^\\W*(?:found )?\\d+ (?:fail|error|problem|pass)|^\\W*(?:failed|tests?|tasks|test files|test result|test suite)\\b[: ]',
    '(?:build|test|install) fail(?:ed|ure)(?: in [\\dms ]+| with an exception)?\\W*$|^fail\\b|make.{0,5}: \\*\\*\\* \\[|some (?:errors|warnings) were',
    '^execution failed for task|^\\d+ (?:examples?|runs?|tests?),|^failed examples|^testing failed:|test failed, to rerun|^failure/error:',
    'unhandled error between|^traceback|for more information|complete log of|could not compile|failed to push some',
  ].join('|'),
  'i',
);
/** Source code, diffs, stack frames and passing tests, which mention errors without being one. */
const QUOTED =
  /^\W*\d+ +(?:\d+ +)?[|│]|^[|│$>+-] |^at |^File "|^(?:throw|raise|return|import|const|if) |^\(pass\)|^[✓✔]|--error-on/;
/** What task runners and loggers put before a line. */
const PREFIX = /^(?:[\w@/.-]+:[\w:-]+: |\[[\d:.TZ -]+\] |npm (?:ERR!|error) |<tool_use_error>)+/;

const HEADS_MESSAGE = /(?:Error|Exception):$/;

const MAX_LINES = 5;
const MAX_LINE_LENGTH = 2000;

export function namesCause(line: string): boolean {
  CAUSE.lastIndex = 0;
  return CAUSE.test(line);
}

export function isSummary(line: string): boolean {
  return SUMMARY.test(line);
}

/** The distinct lines that blame the surroundings, from the end, where a tool gives its reason. */
export function causeLines(output: string): string[] {
  const lines: string[] = [];
  CAUSE.lastIndex = 0;
  for (let match = CAUSE.exec(output); match; match = CAUSE.exec(output)) {
    const end = output.indexOf('\n', match.index);
    CAUSE.lastIndex = end < 0 ? output.length : end;
    const line = bare(output.slice(output.lastIndexOf('\n', match.index) + 1, CAUSE.lastIndex));
    if (isMessage(line)) lines.push(line);
  }
  return distinct(lines.reverse()).slice(0, 3);
}

/** The lines of a failed run's output that say why, likeliest first. */
export function errorLines(output: string, orLastLine: boolean): string[] {
  const lines = output.split('\n');
  const errors = lines
    .flatMap((line, index) => (ERROR.test(line) ? (HEADS_MESSAGE.test(line) && lines[index + 1]) || line : []))
    .map(bare)
    .filter(isMessage)
    .reverse();
  const reasons = distinct(errors.filter((line) => !isSummary(line))).slice(0, 3);
  const summary = errors.find((line) => isSummary(line) && !/^exit code/i.test(line));
  const found = unique([...gradleReason(output), ...causeLines(output), ...reasons]).slice(0, MAX_LINES - 1);
  if (found.length === 0 && orLastLine) {
    // One word alone may be a secret that no rule would recognise.
    const last = lines.map(bare).findLast((line) => isMessage(line) && line.includes(' ') && !isSummary(line));
    if (last) found.push(last);
  }
  return summary ? unique([...found, summary]) : found;
}

/** The same for every run of one error: no numbers, paths or ids, and nothing after the thing that a cause names. */
export function errorShape(line: string): string {
  return gistOf(line)
    .replace(/(?<![\w@/.~-])(?:~|\.{1,2})?\/?[\w.-]+(?:\/[\w.@*-]*)+/g, '<path>')
    .replace(/\b[0-9a-f]{7,}\b|\d+(?:\.\d+)*/g, '<n>')
    .toLowerCase();
}

/** `Cannot find module 'x'`, whichever tool said so and wherever; any other line as it is. */
export function gistOf(line: string): string {
  CAUSE.lastIndex = 0;
  const cause = CAUSE.exec(line);
  return (cause && /^[\w ]{0,40}? ['"`][^'"`]{1,80}['"`]/.exec(line.slice(cause.index))?.[0]) || line;
}

/** Enough of a shape to know it again. */
export function markOf(shape: string): string {
  return digest(shape, 6);
}

/** Gradle nests its reasons under `>`, the deepest last. */
function gradleReason(output: string): string[] {
  const start = output.indexOf('* What went wrong:');
  const [block = ''] = start < 0 ? [] : output.slice(start).split('\n\n', 1);
  const reason = block.split('\n').findLast((line) => /^\s*> /.test(line));
  return reason && reason.length <= MAX_LINE_LENGTH ? [reason.replace(/^\s*> /, '')] : [];
}

function distinct(lines: string[]): string[] {
  return uniqueBy(lines.slice(0, 40), errorShape);
}

function bare(line: string): string {
  return line.trim().replace(PREFIX, '').replace('</tool_use_error>', '').trim();
}

function isMessage(line: string): boolean {
  return line !== '' && line.length <= MAX_LINE_LENGTH && !QUOTED.test(line);
}
