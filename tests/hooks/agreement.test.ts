import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { tally, unique } from '../../src/common/collections.js';
import { parseShell } from '../../src/common/shell/parse.js';
import { briefingFiles, lessonRows } from '../../src/hooks/briefing.js';
import { commandMatcher, pathMatcher, promptMatcher } from '../../src/hooks/match.js';
import { checkout, corpus, hasCorpus, sandbox } from '../support/sandbox.js';
import { COMMANDS, PATHS, PROMPTS } from './cases.js';
import { AWKS, useAwk } from './support.js';

const DRIVER = `
NR == 1 { readBriefing(ENVIRON["BRIEFING"]) }
{
  split("", found)
  text = decode(substr($0, 2, length($0) - 2))
  if (ROWS["command"]) matchCommand("command", text, found)
  else if (ROWS["edit"]) matchPath("edit", text, found)
  else matchPrompt(text, found)
  for (n = 1; n <= ROWS["lesson"]; n++) if (n in found) printf "%d ", n - 1
  print "."
}`;
const MATCHERS = {
  command: commandMatcher,
  edit: ({ globs }) => pathMatcher(globs),
  prompt: ({ phrases }) => promptMatcher(phrases),
};

/** Runs one awk on all the texts. It gives the texts on which awk and match.ts differ, and the number of matches. */
function compare(awk, triggers, texts) {
  const box = sandbox();
  useAwk(box, awk);
  const lessons = triggers.map((trigger) => ({ line: { id: 'c', trigger }, skill: '', file: '', told: true }));
  const env = { LC_ALL: 'C', BRIEFING: box.write('briefing', briefingFiles(lessonRows(lessons))[0][1]) };
  const scripts = ['json', 'shell', 'match'].map((name) => join(checkout, `plugin/hooks/${name}.awk`));
  const args = [...scripts, box.write('driver.awk', DRIVER)].flatMap((path) => ['-f', path]);
  const input = texts.map((text) => `${JSON.stringify(text)}\n`).join('');
  const lines = execaSync(join(box.bin, 'awk'), args, { input, env, extendEnv: false }).stdout.split('\n');
  const matchers = triggers.map((trigger) => MATCHERS[trigger.kind](trigger));
  const wanted = texts.map((text) => matchers.flatMap((matches, n) => (matches(text) ? n : [])));
  return {
    differing: texts.filter((_, n) => lines[n] !== [...wanted[n], '.'].join(' ')),
    matches: wanted.flat().length,
  };
}

const sample = (arbitrary, numRuns) => unique(fc.sample(arbitrary, { seed: 16, numRuns }));
const joined = (pieces, maxLength, separator = '') =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength }).map((parts) => parts.join(separator));
const textsOf = (cases) => cases.flatMap(([, yes, no]) => [...yes, ...no]);
const commandTriggers = COMMANDS.map(([trigger]) => ({ kind: 'command', ...trigger }));

function generatedCommands() {
  const word = fc.constantFrom(
    ...String.raw`test push -C -m --force --run a=b 1.0 === "===" ''== *.ts --include=*.ts --include="*".ts te"st" \* \; a#b`.split(
      ' ',
    ),
    ...[
      '"a; make test"',
      "'$(make test)'",
      "$'it\\'s; pytest'",
      '"\\"; pytest"',
      `\${a:-"b; c"}`,
      '$((1 << 2))',
      '{a,b}',
    ],
    ...['2>&1', '>log', '<<<test', '&>log', '\\\n', 'é'],
  );
  const program = fc.constantFrom(
    'make',
    'make test',
    'git',
    'git push',
    'echo',
    'grep',
    'pytest',
    'npm test',
    '/b/jest',
  );
  const prefix = fc.constantFrom('', '', '', 'CI=1 ', 'timeout 5 ', 'sudo -u x ', 'env CI=1 ', 'command -v ');
  const simple = fc
    .tuple(prefix, program, fc.array(word, { maxLength: 3 }))
    .map(([a, b, c]) => [a + b, ...c].join(' '));
  const forms = fc.constantFrom(
    ...[
      'A && B',
      'A || B',
      'A | B',
      'A; B',
      'A & B',
      'A\nB',
      '( A ) && { B; }',
      'echo $( A ) "$( B )"',
      'x=$( A ) ; B',
    ],
    ...['for pytest in make test; do A; done; B', 'if A; then B; fi', 'while A\ndo B\ndone', 'f() { A; }; B'],
    ...[
      'case make in pytest) A;; (a|b) B;; esac',
      '[[ a < b && pytest ]] && A',
      'A # ; pytest\nB',
      'diff <( A ) >( B )',
    ],
    ...["cat <<'E1' &&\npytest '\nE1\nB", 'cat <<E2 | tee x\npytest "\nE2\nB', '(( 1 << 2 )); a=(pytest) ; A'],
  );
  const { line } = fc.letrec((tie) => ({
    line: fc.oneof(
      { maxDepth: 2 },
      simple,
      fc
        .tuple(forms, tie('line'), tie('line'))
        .map(([form, A, B]) => form.replace(/\b[AB]\b/g, (name) => ({ A, B })[name])),
    ),
  }));
  return sample(line, 500);
}

describe.each(AWKS)('%s agrees with match.ts', (awk) => {
  it('on commands', () => {
    const { differing, matches } = compare(awk, commandTriggers, [...textsOf(COMMANDS), ...generatedCommands()]);
    expect(differing).toEqual([]);
    expect(matches).toBeGreaterThan(200);
  });

  it('on paths', () => {
    const globs = sample(joined(['a', 'é', '.', '*', '?', '/', '**/', '{a,b+}', '[a]', '^$'], 4), 60);
    const triggers = [...PATHS.map(([glob]) => glob), ...globs].map((glob) => ({ kind: 'edit', globs: [glob] }));
    const paths = sample(joined(['a', 'aa', 'é', 'b+', '.a', '[a]', 'a.é', '^$'], 3, '/'), 80);
    const { differing, matches } = compare(awk, triggers, [...textsOf(PATHS), ...paths]);
    expect(differing).toEqual([]);
    expect(matches).toBeGreaterThan(100);
  });

  it('on prompts', () => {
    const pieces = ['a', 'B', ' ', 'É', 'я', 'Σ', '語', 'ệ', 'क', '-', '\n', '😀'];
    const phrases = [
      ...PROMPTS.map(([phrase]) => phrase),
      ...sample(joined(pieces, 2), 40).filter((one) => one.trim()),
    ];
    const triggers = phrases.map((phrase) => ({ kind: 'prompt', phrases: [phrase] }));
    const { differing, matches } = compare(awk, triggers, [...textsOf(PROMPTS), ...sample(joined(pieces, 6), 200)]);
    expect(differing).toEqual([]);
    expect(matches).toBeGreaterThan(100);
  });
});

function loggedCommands() {
  const logs = join(corpus, 'logs');
  const files = readdirSync(logs, { recursive: true }).filter((file) => file.endsWith('.jsonl'));
  const found = files.flatMap((file) => [
    ...readFileSync(join(logs, file), 'utf8').matchAll(/"input": ?\{\s?"command": ?("(?:[^"\\]|\\.)*")/g),
  ]);
  return unique(found.map(([, command]) => JSON.parse(command)));
}

// Only counts are compared, so that a failure prints nothing of the logs.
it.skipIf(!hasCorpus)('awk and match.ts agree on every command of the real sets', () => {
  const commands = loggedCommands();
  const begun = commands.flatMap((command) =>
    parseShell(command).invocations.flatMap(({ words }) => [words[0], words.slice(0, 2).join(' ')]),
  );
  const common = tally(begun.filter((words) => /^\w[\w. -]*$/.test(words ?? ''))).slice(0, 40);
  const patterns = [...common.map(([words]) => words), '* $', '* * $', '* -*', '* *\\**', '* */*', 'git * * * $'];
  const triggers = [...commandTriggers, ...patterns.map((pattern) => ({ kind: 'command', patterns: [pattern] }))];
  const { differing, matches } = compare(AWKS.find((awk) => awk.endsWith('mawk')) ?? AWKS[0], triggers, commands);
  expect(commands.length).toBeGreaterThan(1000);
  expect(matches).toBeGreaterThan(commands.length);
  expect(differing.length).toBe(0);
});
