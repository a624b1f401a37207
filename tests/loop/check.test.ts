import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { drawPlan } from '../../src/loop/plan/draw.js';
import { loadLoop } from '../../src/loop/plan/load.js';
import { checkout, sandbox } from '../support/sandbox.js';
import { writeLoop } from './loops.js';

const step = (id, more = {}) => ({ id, command: 'true', ...more });
const load = async (box, file) => loadLoop(await box.context(), file, box.root);

it('names the line of every mistake at once, and exits with 2', async () => {
  const box = sandbox();
  box.write(
    'bad.yaml',
    `mode: sequential
goal:
  statement: Done.
  acceptance: { command: true }
  max_iterations: 2
phases:
  - id: write
    skill: nowhere
    on_failure: skip
  - id: test
    needs: [write]
    command: npm test
    retries: 2
loops:
  - from: write
    back_to: test
`,
  );
  const { exitCode, stderr } = await box.harvest(['loop', 'check', 'bad.yaml']);
  expect(exitCode).toBe(2);
  expect(stderr.split('\n').slice(0, -1)).toEqual([
    expect.stringContaining('bad.yaml:8: phases.0.skill: unknown skill "nowhere"'),
    expect.stringContaining(
      'bad.yaml:9: phases.0.on_failure: "write" cannot be skipped, since "test" needs its output',
    ),
    expect.stringContaining('bad.yaml:13: phases.1.retries: unknown key; the keys here are id, command, prompt'),
    expect.stringContaining('bad.yaml:15: loops.0.max_iterations: a limit is required'),
    expect.stringContaining('bad.yaml:16: loops.0.back_to: a jump forward'),
  ]);
});

it.each([
  [{ mode: undefined }, 'mode: give one of sequential, parallel, mixed'],
  [{ phases: [step('a'), step('A')] }, 'an earlier phase is called "A" too'],
  [{ phases: [step('../a')] }, 'no space, dot or slash'],
  [{ phases: [{ id: 'a' }] }, 'nothing to do'],
  [{ phases: [step('a', { tools: ['Read'] })] }, 'a command phase calls no model'],
  [{ phases: [{ id: 'a', prompt: 'Work.', tools: ['default'] }] }, 'give a built-in tool'],
  [{ phases: [step('a', { needs: ['b'] }), step('b')] }, '"b" is not an earlier phase'],
  [{ phases: [step('a', { after: ['z'] })] }, 'no phase is called "z"; the phases are a'],
  [{ mode: 'parallel', phases: [step('a'), step('b', { needs: ['a'] })] }, 'use `mode: mixed`'],
  [{ phases: [step('a', { gate: {} })] }, 'give either `command` or `criteria`'],
  [{ phases: [step('a', { timeout: 'soon' })] }, 'as 90s, 10m or 2h'],
  [{ limits: { timeout: -1 } }, 'as 90s, 10m or 2h'],
  [{ goal: { max_iterations: undefined } }, 'a limit is required'],
  [
    { goal: { acceptance: { criteria: 'Good.' } }, phases: [step('a', { on_failure: 'skip' })] },
    'the goal needs its output',
  ],
  [
    { mode: 'mixed', phases: [step('a'), step('b')], loops: [{ from: 'b', back_to: 'a', max_iterations: 2 }] },
    'does not wait for',
  ],
])('refuses %j', async (plan, message) => {
  const box = sandbox();
  await expect(load(box, writeLoop(box, { phases: [step('a')], ...plan }))).rejects.toThrow(message);
});

it.each(['', 'words', '- a', 'phases: [~, 3]\ngoal: 1\nloops: x'])(
  'explains a file that is no loop: %j',
  async (text) => {
    const box = sandbox();
    await expect(load(box, box.write('odd.yaml', text))).rejects.toThrow(/odd\.yaml:\d+: /);
  },
);

it('reads a file with CRLF, a capital and a byte-order mark as it does a clean one', async () => {
  const box = sandbox();
  const clean = join(checkout, 'examples/loops/commands-only.yaml');
  const saved = box.write(
    'saved.yaml',
    `\ufeff${box.read(clean).replace('sequential', 'Sequential').replaceAll('\n', '\r\n')}`,
  );
  expect((await load(box, saved)).plan).toEqual((await load(box, clean)).plan);
});

it('finds skills in the project, the library and the home folder, and runs a linked one as the library’s', async () => {
  const box = sandbox();
  for (const folder of ['.claude/skills/local', 'home/.claude/skills/mine', join(box.library, 'ours')]) {
    box.write(join(folder, 'SKILL.md'), '---\ndescription: Does a job.\n---\nSteps.\n');
  }
  symlinkSync(join(box.library, 'ours'), join(box.root, '.claude/skills/ours'));
  mkdirSync(join(box.root, 'sub'));
  const phases = ['local', '/mine', 'ours', 'auto:ours'].map((skill, index) => ({ id: `p${index}`, skill }));
  const { skills } = loadLoop(await box.context(), writeLoop(box, { phases }), join(box.root, 'sub'));
  expect([...skills.values()].map(({ plugin, name }) => `${plugin}:${name}`)).toEqual([
    'harvest-loop:local',
    'harvest-loop:mine',
    'auto:ours',
    'auto:ours',
  ]);
});

it('draws phases that run together in one step, and each way back', async () => {
  const { name, plan } = await load(sandbox(), join(checkout, 'examples/loops/fix-and-review.yaml'));
  expect(drawPlan(name, plan)).toMatch(
    / 1 {2}fix: .* 2 {2}test: .*↺ back to fix on failure; at most 3 rounds.* \+ {2}review: .*goal Make/s,
  );
});
