import { describe, expect, it } from 'vitest';
import { errorShape } from '../../src/common/shell/error-lines.js';
import { judgeOutput } from '../../src/common/shell/output.js';
import { parseShell } from '../../src/common/shell/parse.js';

describe('an exit 0 that came through a pipe', () => {
  it.each([
    ['pytest | tail', '=== 2 failed, 10 passed in 0.4s ==='],
    ['go test ./... 2>&1 | head', '--- FAIL: TestCart (0.00s)\nFAIL'],
    ['cargo build 2>&1 | tail', 'error: could not compile `shop` (lib) due to 1 previous error'],
    ['./gradlew test | tail', 'BUILD FAILED in 3s'],
    ['xcodebuild test | tail', 'Executed 0 tests, with 0 failures\n** TEST SUCCEEDED **'],
    ['npx tsc | head', "src/a.ts(1,1): error TS2304: Cannot find name 'b'."],
    ['make docs; echo done', 'make: *** [docs] Error 2\ndone'],
    ['jest | tail', '\u001b[31mTests: 1 failed\u001b[0m, 4 passed'],
  ])('is a failure for %s', (command, output) => {
    expect(judgeOutput(command, 'ok', output)).toMatchObject({ outcome: 'failed', masked: true });
  });

  it.each([
    ['pytest | tail', 'ERROR logged on purpose: could not connect\n=== 12 passed ==='],
    ['cat build.log | tail', 'BUILD FAILED in 3s'],
    ['git log --oneline | head', 'a1b2c3d fix: command not found on start'],
    ['biome check --error-on-warnings | tail', 'Checked 12 files in 4ms.'],
  ])('stands for %s', (command, output) => {
    expect(judgeOutput(command, 'ok', output).outcome).toBe('ok');
  });
});

it('puts the cause first, not the first error line', () => {
  const output = "# Unhandled error between tests\nerror: Cannot find module 'left-pad'\n1 fail";
  expect(judgeOutput('bun test', 'failed', output).lines[0]).toBe("error: Cannot find module 'left-pad'");
});

it('takes no count of zero for an error', () => {
  const output = 'error: no disk\n 0 fail\nTests run: 3, Failures: 0, Errors: 0';
  expect(judgeOutput('make', 'failed', output).lines.join()).not.toContain('0 fail');
  expect(judgeOutput('make', 'ok', 'Done with 0 errors').warnings).toEqual([]);
});

it('gives one shape to an error whatever its paths and numbers', () => {
  expect(errorShape('open /tmp/a1/x.db: locked by 412')).toBe(errorShape('open /var/b/y.db: locked by 9'));
});

it('parses quotes, pipes, substitutions and here-documents as a shell does', () => {
  const line = 'A=1 run "a && b" | tee "$(date)" && cat <<EOF\nrm -rf x\nEOF';
  expect(parseShell(line).invocations).toMatchObject([
    { env: ['A=1'], words: ['run', 'a && b'], feedsPipe: true },
    { words: ['tee', '$(date)'], piped: true },
    { words: ['date'], nested: true },
    { words: ['cat'] },
  ]);
});

describe("a shell's own complaint", () => {
  it.each([
    ['ls; echo ====', 'a\n(eval):1: === not found'],
    ['frob x | tail', 'bash: Zeile 1: frob: Kommando nicht gefunden.'],
    ['cd gone; ls', "sh: 1: cd: can't cd to gone"],
    ['frob | cat', 'fish: Commande inconnue : frob'],
    ['ls *.x | head', 'zsh: no matches found: *.x'],
    ['frob; ls', "frob: Die Benennung 'frob' wurde nicht als Name eines Cmdlet erkannt."],
    ['Get-Item x; ls', 'Get-Item: Der Pfad "x" kann nicht gefunden werden.'],
  ])('is a failure of %s', (command, output) => {
    expect(judgeOutput(command, 'ok', output)).toMatchObject({ outcome: 'failed', lines: [output.split('\n').at(-1)] });
  });

  it.each([
    ['cat ci.log | tail', 'bash: line 3: frob: command not found'],
    ['curl -I localhost | head', 'Content-Type: text/markdown; charset=utf-8'],
    ['make | tail', 'bash: warning: setlocale: LC_ALL: cannot change locale'],
  ])('is not seen in %s', (command, output) => {
    expect(judgeOutput(command, 'ok', output).outcome).toBe('ok');
  });
});

it.each([
  ['dotnet build', 'A.cs(1,2): Fehler CS0103: Der Name fehlt.\nVerstrichene Zeit 00:00:01', 'CS0103'],
  ['git pull', 'git: «pul» no es un comando\nmás texto aquí', 'no es un comando'],
  ['deploy', '準備中\n設定ファイルがありません', '設定ファイル'],
  ['ruff check', 'a.py:1:8: F401 `os` imported but unused\nFound 1 error.', 'F401'],
  ['biome check', 'a.ts:1:1 lint/style/useConst ━━━\n\n  × This let is never changed.', 'lint/style/useConst'],
  [
    'cargo clippy',
    'error: unneeded return\n --> a.rs:1:1\n  = note: `#[deny(clippy::needless_return)]`',
    'needless_return',
  ],
])('finds the telling line of %s in any language, with its rule', (command, output, telling) => {
  expect(judgeOutput(command, 'failed', output).lines[0]).toContain(telling);
});

it('gives one shape to every run of an error, and another to another code', () => {
  const shape = (file, code) => errorShape(`${file}: erro ${code}: O nome não existe`);
  expect(shape('Ação.cs(1,2)', 'CS0103')).toBe(shape('C:\\src\\B.cs(30,4)', 'CS0103'));
  expect(shape('A.cs(1,2)', 'CS0103')).not.toBe(shape('A.cs(1,2)', 'CS0246'));
  expect(errorShape('(eval):1: no matches found: a/*.c')).toBe(errorShape('zsh: no matches found: --x=*.h'));
});

describe('a run that passed', () => {
  it.each([
    ['cargo test nothing', 'running 0 tests\ntest result: ok. 0 passed; 0 failed; 12 filtered out'],
    ['npx mocha -g nothing', '  0 passing (1ms)'],
    ['go test -run Nothing ./cart', 'ok  \tshop/cart\t0.01s [no tests to run]'],
    ['mvn test', 'Tests run: 0, Failures: 0\nBUILD SUCCESS'],
    ['rspec -e nothing', '0 examples, 0 failures'],
  ])('has failed if %s ran no test', (command, output) => {
    expect(judgeOutput(command, 'ok', output)).toMatchObject({ outcome: 'failed', lines: [expect.any(String)] });
  });

  it.each([
    ['cargo test cart', 'test result: ok. 4 passed; 0 failed\nrunning 0 tests\ntest result: ok. 0 passed; 0 failed'],
    ['cargo test | tail -2', 'running 0 tests\ntest result: ok. 0 passed; 0 failed'],
    ['ctest', '100% tests passed, 0 tests failed out of 5'],
  ])('has not if %s may have run some', (command, output) => {
    expect(judgeOutput(command, 'ok', output).outcome).toBe('ok');
  });

  it("keeps a compiler's warnings", () => {
    const output = 'warning: unused import: `Cart`\n --> src/a.rs:1:5\nwarning: `shop` (lib) generated 2 warnings';
    expect(judgeOutput('cargo build', 'ok', output).warnings).toEqual(['warning: unused import: `Cart`']);
  });
});
