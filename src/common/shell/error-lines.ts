import { unique } from '../collections.js';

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
    'no matches found|pending migration|migrations are pending',
  ].join('|'),
  'gim',
);
const ERROR =
  /\b(?:error|fatal|panic|exception|fail(?:ed|ure)?)\b|[a-z](?:Error|Exception)\b|^\s*[×✖✗✘]|^E {2,}|\.go:\d+:/i;

/** Says that something failed, but not why. */
const SUMMARY = new RegExp(
  [
    '^exit code|exited (?:with|\\()|exit status|failed with exit|run failed|command finished with|ELIFECYCLE|MSB3073|script failed',
    '^\\W*(?:found )?\\d+ (?:fail|error|problem|pass)|^\\W*(?:failed|tests?|tasks|test files|test result|test suite)\\b[: ]',
    '(?:build|test|install) fail(?:ed|ure)(?: in [\\dms ]+| with an exception)?\\W*$|^fail\\b|make.{0,5}: \\*\\*\\* \\[|some (?:errors|warnings) were',
    '^execution failed for task|^\\d+ (?:examples?|runs?|tests?),|^failed examples|^testing failed:|test failed, to rerun|^failure/error:',
    'unhandled error between|^traceback|for more information|complete log of|could not compile|failed to push some',
  ].join('|'),
  'i',
);
/** Source code, diffs, stack frames and passing tests, which mention errors without being one. */
const QUOTED =
  /^\W*\d+ +(?:\d+ +)?[|│]|: \d+ +(?:\d+ +)?[|│] |^[|│$>+-] |^at |^File "|^(?:throw|raise|return|import|const|if) |^\(pass\)|^[✓✔]|--error-on/;
/** What task runners and loggers put before a line. */
const PREFIX = /^(?:[\w@/.-]+:(?!\d)[\w:-]+: |\[[\d:.TZ -]+\] |npm (?:ERR!|error) |<tool_use_error>)+/;

// These go by shape, and so hold in any language.
/** `zsh: …`, `(eval):1: …`, `/bin/bash: line 1: …`, `./run.sh: 3: …`, and PowerShell's `Get-Item: …` or `x : … 'x' …`. */
const SHELL_COMPLAINT =
  /^(?:\(eval\)(?::\w+)?:\d+|(?:[\w/.-]{0,60}\/|-)?(?:ba|z|da|k|fi)?sh(?::\w+)?(?::\d+)?|[\w/.~-]{1,200}\.sh(?=: (?:\S+ )?\d+ ?: )|[A-Z][a-z]+-[A-Z][a-z]\w+(?= ?: .{20})|ParserError|([\w.\\/-]{1,80})(?= ?: [^'"\n]{1,40}['"]\1['"] .*[cC]mdlet)) ?: (?!warning|.*(?:job control|process group|setlocale))(?:(?:eval|-c): )?(?:(?:\S+ )?\d+ ?: )?/;
const COMPLAINT_LINES = new RegExp(`${SHELL_COMPLAINT.source}(.*)`, 'gm');
/** A compiler's or linter's finding: `a.cs(1,2): word CS0234: …`, `a.py:1:2: F401 …`, `a.ts:1:2 lint/style/x`, `F401 …`. */
const FINDING =
  /^(?:[^\s(][^(\n]{0,300}\(\d+,[\d,]+\) ?: \S|(?:[A-Z]:)?[^\s:]{1,300}\.\w+:\d+(?::\d+(?:: | - | (?=\S+\/))\S|: \S+: )|(?:\S+ ?: )?\p{L}+ [A-Z]{2,8}\d{3,5} ?: |[A-Z]{1,4}\d{3,4} \S+ \S|\S+\.\w+ ?: \p{L}+ ?: )/u;
/** `git: …`, `ld: …`. */
const BY_PROGRAM = /^([\w./+-]{1,60}) ?[:：] ?\S/;
/** The line above a message, on which a linter gives the place and the rule. */
const RULE_HEADING = /^\S+:\d+:\d+ (\S+\/\S+) /;
/** Where Clippy and rustc name the rule, below the message. */
const RULE_NOTE = /^\s*= .*(?:#\[\w+\(([\w:]+)\)\]|rust-clippy\/\S+#(\w+))/;
const WARNING = /\bwarn(?:ing)?\b(?!s)/i;
/** `0 fail`, `Errors: 0`. */
const NONE = /\b0 (?:\w+ )?(?:fail|error)\w*|\b(?:fail|error)\w*[:=] *0\b/gi;
/** Every finding has one of these, and so has a line that names its program. */
const MAY_BE_FINDING = /[:：]|[A-Z]\d{3}/;
const HEADS_MESSAGE = /(?:Error|Exception):$/;

const MAX_LINES = 5;
const MAX_LINE_LENGTH = 2000;
const LAST_LINES = 4;
const NOTE_DISTANCE = 14;

export function isSummary(line: string): boolean {
  return SUMMARY.test(line);
}

/** The lines in which a shell complains, and what each says after the shell's name. */
export function shellComplaints(command: string, output: string): { line: string; said: string }[] {
  const complaints: { line: string; said: string }[] = [];
  for (let match = COMPLAINT_LINES.exec(output); match; match = COMPLAINT_LINES.exec(output)) {
    const [line, , said = ''] = match;
    // An HTTP header has the shape of a cmdlet's complaint.
    const cmdlet = /^[A-Z][a-z]+-\w+(?= ?: )/.exec(line)?.[0];
    if (line.length <= MAX_LINE_LENGTH && (!cmdlet || isRunIn(command, cmdlet))) complaints.push({ line, said });
  }
  return complaints;
}

/** The distinct lines that blame the surroundings, from the end, where a tool gives its reason. */
export function causeLines(output: string): string[] {
  const lines: string[] = [];
  CAUSE.lastIndex = 0;
  for (let match = CAUSE.exec(output); match; match = CAUSE.exec(output)) {
    const end = output.indexOf('\n', match.index);
    CAUSE.lastIndex = end < 0 ? output.length : end;
    const line = bare(output.slice(output.lastIndexOf('\n', match.index) + 1, CAUSE.lastIndex));
    if (isMessage(line) && !isWarning(line)) lines.push(line);
  }
  return distinct(lines.reverse(), 3);
}

/** The lines of a run's output that say what went wrong, likeliest first. Only a failed run's last lines count as such. */
export function errorLines(command: string, output: string, hasFailed: boolean): string[] {
  const lines = output.split('\n');
  const complaints = shellComplaints(command, output).map(({ line }) => line);
  const [findings, errors, byProgram]: [string[], string[], string[]] = [[], [], []];
  for (const [index, whole] of lines.entries()) {
    const isError = ERROR.test(whole) && ERROR.test(whole.replace(NONE, ''));
    if (!isError && !MAY_BE_FINDING.test(whole)) continue;
    const line = bare((isError && HEADS_MESSAGE.test(whole) && lines[index + 1]) || whole);
    if (!isMessage(line) || isWarning(line)) continue;
    if (RULE_HEADING.test(line)) findings.push(withRule(bare(lines[index + 2] ?? ''), lines, index + 2));
    else if (isError) errors.push(withRule(line, lines, index));
    else if (FINDING.test(line)) findings.push(line);
    else if (isRunIn(command, BY_PROGRAM.exec(line)?.[1]?.split('/').at(-1))) byProgram.push(line);
  }
  errors.reverse();
  const summary = errors.find((line) => isSummary(line) && !/^exit code/i.test(line));
  const telling = [...distinct(complaints, 2), ...gradleReason(output), ...causeLines(output)];
  const reasons = errors.filter((line) => !isSummary(line));
  const located = reasons.filter((line) => FINDING.test(line)).reverse();
  const ranked = [
    ...telling,
    ...distinct(located, 3),
    ...distinct(reasons, 3),
    ...distinct(findings, 3),
    ...distinct(byProgram.reverse(), 2),
  ];
  const found = distinct(ranked, MAX_LINES - 1);
  const last =
    hasFailed && telling.length + located.length === 0 ? lastLines(lines, found.length > 0 ? 1 : LAST_LINES) : [];
  return unique([...found, ...last, ...(summary ? [summary] : [])]).slice(0, MAX_LINES);
}

/** The same for every run of one error: no places, numbers or ids, and nothing after the thing that a cause names. */
export function errorShape(line: string): string {
  return gistOf(line.replace(SHELL_COMPLAINT, (lead) => (/^[^:]*(?:sh|\(eval\)):/.test(lead) ? 'sh: ' : lead)))
    .replace(/^[^\s(:][^(:]*(?=\(\d+,[\d,]+\))|^[^\s:]+\.\w+(?=:\d)/, '<path>')
    .replace(/(?<=^sh: .*: )\S*[*?[]\S*$|(?<=^sh: )=\S*/, '<word>')
    .replace(/^(Blocked: [^:]*): .*/, '$1')
    .replace(PATH, '<path>')
    .replace(NUMBER, (number) => (/^[A-Z]+\d{3,5}$/.test(number) ? number : '<n>'))
    .replace(/([^\p{L}\p{N}])\1+/gu, '$1')
    .toLowerCase();
}

const PATH = /(?<![\p{L}\d_@/\\.~-])(?:~|[A-Z]:)?[/\\]?[\p{L}\d_.-]+(?:[/\\][\p{L}\d_.@*-]*)+/gu;
/** An error's code, such as `CS0234`, is matched only so that it is kept whole. */
const NUMBER = /\b[A-Z]+\d{3,5}\b|\b[\da-f]{7,}(?:-[\da-f]{4,})*\b|\d+(?:[.,]\d+)*(?: ?m?s\b)?/g;

/** `Cannot find module 'x'`, whichever tool said so and wherever; any other line as it is. */
function gistOf(line: string): string {
  CAUSE.lastIndex = 0;
  const cause = /['"`]/.test(line) && CAUSE.exec(line);
  return (cause && /^[\w ]{0,40}? ['"`][^'"`]{1,80}['"`]/.exec(line.slice(cause.index))?.[0]) || line;
}

function withRule(line: string, lines: string[], index: number): string {
  let rule = RULE_HEADING.exec(bare(lines[index - 2] ?? ''))?.[1];
  for (const below of line.startsWith('error: ') ? lines.slice(index + 1, index + NOTE_DISTANCE) : []) {
    if (rule || !below.trim()) break;
    rule = RULE_NOTE.exec(below)?.findLast(Boolean);
  }
  return rule ? `${line} (${rule})` : line;
}

function isRunIn(command: string, program = ''): boolean {
  return program !== '' && command.includes(program) && command.split(/[\s/;&|(]/).includes(program);
}

function lastLines(lines: string[], count: number): string[] {
  // One word alone may be a secret that no rule would recognise.
  const isSentence = (line: string): boolean => /\p{L}.* .*\p{L}|\p{Lo}{2}/u.test(line);
  return lines
    .slice(-40)
    .map(bare)
    .filter((line) => isMessage(line) && !isSummary(line) && isSentence(line.slice(0, 200).replace(NONE, '')))
    .slice(-count)
    .reverse();
}

/** Gradle nests its reasons under `>`, the deepest last. */
function gradleReason(output: string): string[] {
  const start = output.indexOf('* What went wrong:');
  const [block = ''] = start < 0 ? [] : output.slice(start).split('\n\n', 1);
  const reason = block.split('\n').findLast((line) => /^\s*> /.test(line));
  return reason && reason.length <= MAX_LINE_LENGTH ? [reason.replace(/^\s*> /, '')] : [];
}

/** The first lines of different shapes. */
function distinct(lines: string[], most: number): string[] {
  const given = unique(lines.slice(0, 40));
  if (given.length < 2) return given;
  const byShape = new Map<string, string>();
  for (const line of given) {
    const shape = errorShape(line);
    if (!byShape.has(shape) && byShape.set(shape, line).size === most) break;
  }
  return [...byShape.values()];
}

function bare(line: string): string {
  return line.trim().replace(PREFIX, '').replace('</tool_use_error>', '').trim();
}

function isWarning(line: string): boolean {
  const warning = line.search(WARNING);
  return warning >= 0 && !ERROR.test(line.slice(0, warning));
}

function isMessage(line: string): boolean {
  return line !== '' && line.length <= MAX_LINE_LENGTH && !QUOTED.test(line);
}
