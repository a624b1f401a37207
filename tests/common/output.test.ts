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
