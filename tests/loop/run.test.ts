import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { checkout, sandbox } from '../support/sandbox.js';
import { plantedSecrets } from '../support/secrets.js';
import { runLoop, writeLoop } from './loops.js';

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
const outcome = async (running) => {
  const { exitCode, stdout } = await running;
  return { exitCode, ...JSON.parse(stdout) };
};

it('hands output on as data, byte for byte, and never as part of a command', async () => {
  const box = sandbox();
  const text = '$(mkdir ran); `mkdir ran` "\' ; mkdir ran\n日本語 someone@example.org';
  box.write('text', text);
  await runLoop(box, {
    phases: [
      { id: 'a', command: 'cat text' },
      { id: 'b', needs: ['a'], command: 'cat > stdin; cat "$LOOP_INPUTS/a" > file' },
    ],
  });
  expect([box.read('stdin'), box.read('file'), existsSync(join(box.root, 'ran'))]).toEqual([text, text, false]);
});

it('leaves no secret in the state folder, also when paused', async () => {
  const box = sandbox();
  box.write('secrets', plantedSecrets.map(({ text }) => text).join('\n'));
  const { trail, stop } = await runLoop(box, {
    phases: [
      { id: 'a', command: 'cat secrets' },
      {
        id: 'b',
        needs: ['a'],
        command: 'cat >&2',
        gate: { command: 'cat secrets; exit 1' },
        retry: 1,
        on_failure: 'pause',
      },
    ],
  });
  const stored = stop.why + filesUnder(box.state).map(box.read).join('\n');
  expect(plantedSecrets.filter(({ value }) => stored.includes(value))).toEqual([]);
  expect(JSON.parse(box.read(join(trail, 'run.json'))).masked).toEqual(['a']);
});

it('ends a phase at its own time limit, and the run at the limit for the whole', async () => {
  const box = sandbox();
  const phases = [
    { id: 'a', command: 'sleep 60', timeout: 0.2, on_failure: 'skip' },
    { id: 'b', command: 'sleep 60' },
  ];
  const { stop, trail } = await runLoop(box, { phases, limits: { timeout: 2 } });
  expect(stop.by).toBe('timeout');
  expect(box.read(join(trail, 'round-1/a/try-1/result.json'))).toContain('Timed out after 0.2s');
});

it('does not pass a gate that cannot run', async () => {
  const { stop } = await runLoop(sandbox(), {
    phases: [{ id: 'a', command: 'true', gate: { command: 'no-such-program' } }],
  });
  expect(stop).toEqual({ by: 'abort', why: expect.stringContaining('Exit status 127') });
});

it('refuses to start without claude when a later phase needs it', async () => {
  const box = sandbox();
  const phases = [
    { id: 'a', command: 'mkdir ran' },
    { id: 'b', prompt: 'Work.' },
  ];
  await expect(runLoop(box, { phases })).rejects.toThrow('There is no claude on PATH');
  expect(existsSync(join(box.root, 'ran'))).toBe(false);
});

it.each(['SIGINT', 'SIGKILL'])('resumes after %s without repeating finished phases', async (signal) => {
  const box = sandbox();
  const file = writeLoop(box, {
    phases: [
      { id: 'a', command: 'echo a >> log; echo from-a' },
      { id: 'b', needs: ['a'], command: 'cat >> log; if mkdir begun; then sleep 60; fi' },
    ],
  });
  const running = box.harvest(['loop', 'run', file, '--json']);
  await vi.waitUntil(() => existsSync(join(box.root, 'begun')), { timeout: 60_000 });
  const [name] = readdirSync(join(box.state, 'loops'));
  expect((await box.harvest(['loop', 'resume', name])).stderr).toContain('is still running');
  running.kill(signal);
  if (signal === 'SIGINT') expect(await outcome(running)).toMatchObject({ exitCode: 1, stoppedBy: 'interrupt' });
  await running;
  expect(await box.json(['loop', 'resume'], { cwd: box.home })).toMatchObject({ stoppedBy: 'goal', iterations: 1 });
  expect(box.read('log')).toBe('a\nfrom-a\nfrom-a\n');
});

it('pauses on `ask` with no terminal, and resumes a changed file only when told to', async () => {
  const box = sandbox();
  const plan = (max_iterations) => ({
    phases: [{ id: 'a', command: 'echo "line $LOOP_ROUND"' }],
    goal: { acceptance: { command: 'test "$(grep -c line)" = 2' }, data: 'ask', max_iterations },
  });
  const paused = await outcome(box.harvest(['loop', 'run', writeLoop(box, plan(2)), '--json']));
  expect(paused).toMatchObject({ exitCode: 1, stoppedBy: 'pause', iterations: 1, resumable: true });
  writeLoop(box, plan(99));
  const resume = ['loop', 'resume', paused.trail, '--data', 'accumulate'];
  expect(await box.harvest(resume)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--accept-changes') });
  expect(await box.json([...resume, '--accept-changes'])).toMatchObject({
    stoppedBy: 'goal',
    iterations: 2,
    trail: paused.trail,
  });
  expect(await box.harvest(['loop', 'resume'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('No loop is waiting'),
  });
});

it('starts nothing in a dry run', async () => {
  const box = sandbox();
  const { exitCode, stdout } = await box.harvest([
    'loop',
    'run',
    writeLoop(box, { phases: [{ id: 'a', command: 'mkdir ran' }] }),
    '--dry-run',
  ]);
  expect([exitCode, existsSync(join(box.root, 'ran')), existsSync(box.state)]).toEqual([0, false, false]);
  expect(stdout).toContain('a: $ mkdir ran');
});

it('is imported by the loop commands alone, and only when one runs', () => {
  const importers = filesUnder(join(checkout, 'src'))
    .filter((path) => !/src\/(cli\/)?loop\//.test(path))
    .flatMap((path) => readFileSync(path, 'utf8').match(/(?:from |import\()'[./]*(?:cli\/)?loop\//g) ?? []);
  expect(importers).toEqual(Array(3).fill("import('../loop/"));
});
